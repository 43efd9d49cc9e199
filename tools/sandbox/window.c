// Opens the window, lays it out for its size and pixel density, and draws it.
#include "window.h"

#include "overlays.h"
#include "sandbox.h"

enum {
    VIEW_WIDTH = 1280, // points; the demo map fits it pixel for pixel
    VIEW_HEIGHT = 800,
    MIN_WIDTH = 640,
    MIN_HEIGHT = 480,
    TITLE_BAR_HEIGHT = 48, // window units left free for the title bar
    HIGH_DPI = 170,        // from this density up, the interface is drawn at twice the size
    MAX_SCALE = 4          // the largest SILT_SCALE that is accepted
};

// Without a display, SDL silently falls back on a driver that shows nothing, so check which one it chose.
bool window_find_display(void)
{
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (SDL_Init(SDL_INIT_VIDEO) == 0) {
        const char *driver = SDL_GetCurrentVideoDriver();
        if (getenv("SDL_VIDEODRIVER") || (strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0))
            return true;
    }
    fprintf(stderr, "silt-sandbox: there is no display to open a window on. Set DISPLAY or WAYLAND_DISPLAY,\n"
                    "or write a picture without one: silt run INPUT --steps 300 --picture FILE\n");
    return false;
}

// Window units per point. Wayland and macOS scale windows themselves; X11 leaves it to the program.
static float wanted_scale(int display)
{
    const char *chosen = getenv("SILT_SCALE");
    const float scale = chosen ? (float)system_parse_double(chosen, NULL) : 0;
    if (scale >= 1 && scale <= MAX_SCALE)
        return scale;
    float dpi = 0;
    const bool is_x11 = strcmp(SDL_GetCurrentVideoDriver(), "x11") == 0;
    return is_x11 && SDL_GetDisplayDPI(display, NULL, &dpi, NULL) == 0 && dpi >= HIGH_DPI ? 2 : 1;
}

bool window_open(sandbox *sandbox)
{
    const float scale = sandbox->window_units_per_point = wanted_scale(0);
    int width = (int)((SIDEBAR_WIDTH + VIEW_WIDTH) * scale),
        height = (int)((VIEW_HEIGHT + STATUS_HEIGHT) * scale);
    SDL_Rect desktop;
    if (SDL_GetDisplayUsableBounds(0, &desktop) == 0) {
        width = SDL_min(width, desktop.w);
        height = SDL_min(height, desktop.h - TITLE_BAR_HEIGHT);
    }
    sandbox->window = SDL_CreateWindow("Silt", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                                       SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    painter *painter = &sandbox->painter;
    painter->renderer =
        sandbox->window ? SDL_CreateRenderer(sandbox->window, -1, SDL_RENDERER_PRESENTVSYNC) : NULL;
    painter->font = painter->renderer ? font_open(painter->renderer) : NULL;
    if (!painter->font) {
        fprintf(stderr, "silt-sandbox: cannot open a window: %s\n",
                painter->renderer ? "no memory" : SDL_GetError());
        return false;
    }
    SDL_SetWindowMinimumSize(sandbox->window, (int)(MIN_WIDTH * scale), (int)(MIN_HEIGHT * scale));
    SDL_SetRenderDrawBlendMode(painter->renderer, SDL_BLENDMODE_BLEND);
    // Keys are commands here; an input method must not take them for text.
    SDL_StopTextInput();
    window_lay_out(sandbox);
    return true;
}

void window_close(sandbox *sandbox)
{
    canvas_close(&sandbox->canvas);
    font_close(sandbox->painter.font);
    if (sandbox->painter.renderer)
        SDL_DestroyRenderer(sandbox->painter.renderer);
    if (sandbox->window)
        SDL_DestroyWindow(sandbox->window);
}

void window_lay_out(sandbox *sandbox)
{
    int width = 1, height = 1, window_width = 1;
    SDL_GetRendererOutputSize(sandbox->painter.renderer, &width, &height);
    SDL_GetWindowSize(sandbox->window, &window_width, NULL);
    sandbox->pixels_per_window_unit = (float)SDL_max(width, 1) / (float)SDL_max(window_width, 1);
    const float scale = sandbox->painter.scale =
        sandbox->pixels_per_window_unit * sandbox->window_units_per_point;

    const int left = (int)lroundf(SIDEBAR_WIDTH * scale), bottom = (int)lroundf(STATUS_HEIGHT * scale);
    const SDL_Rect viewport = {left, 0, SDL_max(width - left, 1), SDL_max(height - bottom, 1)};
    sandbox->area = (SDL_FRect){SIDEBAR_WIDTH, 0, (float)viewport.w / scale, (float)viewport.h / scale};
    camera_set_viewport(&sandbox->camera, viewport, &sandbox->simulation.info.config);
}

static void update_title(const sandbox *sandbox)
{
    char title[256];
    snprintf(title, sizeof title, "%.200s%s - Silt", base_name(sandbox->simulation.path),
             sandbox->simulation.paused ? " (paused)" : "");
    if (strcmp(title, SDL_GetWindowTitle(sandbox->window)) != 0)
        SDL_SetWindowTitle(sandbox->window, title);
}

void window_draw(sandbox *sandbox)
{
    update_title(sandbox);
    if (!camera_equals(&sandbox->camera, &sandbox->canvas.camera))
        paint_rect(&sandbox->painter, sandbox->area, COLOR_BACKGROUND);
    canvas_show(&sandbox->canvas, sandbox->painter.renderer, &sandbox->camera);
    light_draw(&sandbox->toolbox.light, sandbox->painter.renderer, &sandbox->camera);
    overlays_draw(sandbox);
    sandbox->button_count = 0;
    sidebar_draw(sandbox);
    status_bar_draw(sandbox);
    panels_draw(sandbox);
}
