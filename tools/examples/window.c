// The games' window, in SDL2.
#include "window.h"

#include "example.h"

#include <SDL.h>

static const double FRAME_MS = 1000.0 / 60;

struct window {
    SDL_Window *frame;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    int pitch;
    double due_ms; // when the next frame is due
};

// With no display, SDL falls back on a driver that shows nothing.
static bool has_display(void)
{
    return SDL_Init(SDL_INIT_VIDEO) == 0 && strcmp(SDL_GetCurrentVideoDriver(), "offscreen") != 0 &&
           strcmp(SDL_GetCurrentVideoDriver(), "dummy") != 0;
}

struct window *window_open(int32_t width, int32_t height)
{
    if (!has_display()) {
        SDL_Quit();
        return NULL;
    }
    struct window *window = calloc(1, sizeof *window);
    if (!window)
        exit_with_error("out of memory");
    if (SDL_CreateWindowAndRenderer(width, height, SDL_WINDOW_RESIZABLE, &window->frame, &window->renderer) ==
        0)
        window->texture = SDL_CreateTexture(window->renderer, SDL_PIXELFORMAT_RGBA32,
                                            SDL_TEXTUREACCESS_STREAMING, width, height);
    if (!window->texture)
        exit_with_error(SDL_GetError());
    SDL_RenderSetLogicalSize(window->renderer, width, height);
    SDL_StopTextInput();
    window->pitch = 4 * width;
    return window;
}

void window_close(struct window *window)
{
    SDL_DestroyRenderer(window->renderer);
    SDL_DestroyWindow(window->frame);
    SDL_Quit();
    free(window);
}

// These are in the order of the KEY_ bits.
static const SDL_Scancode KEYS[] = {SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT, SDL_SCANCODE_UP,
                                    SDL_SCANCODE_DOWN, SDL_SCANCODE_SPACE, SDL_SCANCODE_RETURN,
                                    SDL_SCANCODE_TAB,  SDL_SCANCODE_R};

// A key that was tapped between two frames counts as down for one.
static bool read_keys(uint32_t *keys)
{
    *keys = 0;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        const SDL_Scancode key = event.type == SDL_KEYDOWN ? event.key.keysym.scancode : SDL_SCANCODE_UNKNOWN;
        if (event.type == SDL_QUIT || key == SDL_SCANCODE_ESCAPE)
            return false;
        for (size_t i = 0; i < SDL_arraysize(KEYS); i++)
            *keys |= (uint32_t)(key == KEYS[i]) << i;
    }
    for (size_t i = 0; i < SDL_arraysize(KEYS); i++)
        *keys |= (uint32_t)SDL_GetKeyboardState(NULL)[KEYS[i]] << i;
    return true;
}

bool window_show(struct window *window, const uint8_t *rgba, const char *title, uint32_t *keys)
{
    SDL_SetWindowTitle(window->frame, title);
    SDL_UpdateTexture(window->texture, NULL, rgba, window->pitch);
    SDL_RenderClear(window->renderer);
    SDL_RenderCopy(window->renderer, window->texture, NULL, NULL);
    SDL_RenderPresent(window->renderer);
    const double now = (double)SDL_GetTicks64();
    window->due_ms = SDL_max(window->due_ms + FRAME_MS, now);
    SDL_Delay((Uint32)(window->due_ms - now));
    return read_keys(keys);
}
