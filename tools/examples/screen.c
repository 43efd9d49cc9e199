// Reads the games' command line, and draws into their picture.
#include "screen.h"

#include "common/picture.h"
#include "example.h"

#include <errno.h>
#include <math.h>

screen screen_open(int argc, char **argv, const char *help, int32_t width, int32_t height)
{
    screen screen = {.width = width, .height = height};
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--headless") == 0)
            screen.headless = true;
        else if (strcmp(argv[i], "--picture") == 0 && i + 1 < argc)
            screen.picture_path = argv[++i];
        else
            handle_standard_options(2, argv + i - 1, help);
    }
    screen.rgba = calloc((size_t)width * (size_t)height, 4);
    if (!screen.rgba)
        exit_with_error("out of memory");
    if (!screen.headless)
        screen.window = window_open(width, height);
    if (!screen.headless && !screen.window) {
        fputs("There is no display, or this was built without SDL2, so it runs headless.\n", stderr);
        screen.headless = true;
    }
    return screen;
}

void screen_close(screen *screen)
{
    if (screen->window)
        window_close(screen->window);
    if (screen->picture_path &&
        !picture_save(screen->picture_path, screen->rgba, screen->width, screen->height)) {
        fprintf(stderr, "%s: ", screen->picture_path);
        exit_with_error(strerror(errno));
    }
    free(screen->rgba);
}

void screen_draw_world(screen *screen, silt_world *world, uint32_t background)
{
    silt_view view;
    silt_view_init(&view, sizeof view, screen->width, screen->height);
    view.background = 0xff000000 | background;
    must(silt_draw(world, &view, screen->rgba, (size_t)screen->width * 4));
}

void screen_fill(screen *screen, silt_rect rect, uint32_t color)
{
    const uint8_t bytes[] = {color >> 16 & 0xff, color >> 8 & 0xff, color & 0xff, 0xff};
    for (int32_t y = rect.y < 0 ? 0 : rect.y; y < rect.y + rect.height && y < screen->height; y++)
        for (int32_t x = rect.x < 0 ? 0 : rect.x; x < rect.x + rect.width && x < screen->width; x++)
            memcpy(screen->rgba + ((size_t)y * screen->width + x) * 4, bytes, sizeof bytes);
}

void screen_line(screen *screen, silt_point from, silt_point to, uint32_t color)
{
    const int dots = 1 + (int)hypot(to.x - from.x, to.y - from.y);
    for (int i = 0; i <= dots; i++) {
        const double x = from.x + (to.x - from.x) * i / dots, y = from.y + (to.y - from.y) * i / dots;
        screen_fill(screen, (silt_rect){(int32_t)x - 1, (int32_t)y - 1, 2, 2}, color);
    }
}
