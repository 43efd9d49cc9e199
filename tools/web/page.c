// Runs the sandbox's frames from the browser's event loop, and moves its camera with two fingers.
#include "web/page.h"

#include <emscripten.h>

typedef struct page {
    sandbox *sandbox;
    void (*draw_frame)(sandbox *sandbox);
    SDL_FPoint middle; // between the two fingers, in screen pixels
    float span;        // the distance between them, or 0 unless there are two
} page;

static SDL_FPoint finger_position(const sandbox *sandbox, SDL_TouchID screen, int index)
{
    int width, height;
    SDL_GetRendererOutputSize(sandbox->painter.renderer, &width, &height);
    const SDL_Finger *finger = SDL_GetTouchFinger(screen, index);
    return (SDL_FPoint){finger->x * (float)width, finger->y * (float)height};
}

// One finger acts as the mouse. A second one ends its stroke, and the two then pan and zoom, or scroll the
// sidebar.
static void follow_fingers(page *page)
{
    const SDL_TouchID screen = SDL_GetNumTouchDevices() > 0 ? SDL_GetTouchDevice(0) : 0;
    if (SDL_GetNumTouchFingers(screen) != 2) {
        page->span = 0;
        return;
    }
    sandbox *sandbox = page->sandbox;
    const SDL_FPoint a = finger_position(sandbox, screen, 0), b = finger_position(sandbox, screen, 1);
    const SDL_FPoint middle = {roundf((a.x + b.x) / 2), roundf((a.y + b.y) / 2)};
    const float span = fmaxf(hypotf(a.x - b.x, a.y - b.y), 1);
    sandbox->toolbox.pressed = false;
    if (page->span > 0 && middle.x < SIDEBAR_WIDTH * sandbox->painter.scale) {
        sandbox->sidebar_scroll -= (middle.y - page->middle.y) / sandbox->painter.scale;
    } else if (page->span > 0) {
        camera_pan(&sandbox->camera, middle.x - page->middle.x, middle.y - page->middle.y);
        camera_zoom(&sandbox->camera, span / page->span, middle);
    }
    page->middle = middle;
    page->span = span;
}

static void run_frame(void *context)
{
    page *page = context;
    follow_fingers(page);
    page->draw_frame(page->sandbox);
    SDL_RenderPresent(page->sandbox->painter.renderer);
}

void page_run(sandbox *sandbox, void (*draw_frame)(struct sandbox *sandbox))
{
    static page page;
    page = (struct page){.sandbox = sandbox, .draw_frame = draw_frame};
    emscripten_set_main_loop_arg(run_frame, &page, 0, true);
}

void page_open(const char *path)
{
    SDL_Event event = {.drop = {.type = SDL_DROPFILE, .file = SDL_strdup(path)}};
    if (event.drop.file && SDL_PushEvent(&event) != 1)
        SDL_free(event.drop.file);
}
