// Takes the place of window.c where SDL2 is not installed, so that the games run headless.
#include "window.h"

#include <stddef.h>

struct window *window_open(int32_t width, int32_t height)
{
    (void)width, (void)height;
    return NULL;
}

void window_close(struct window *window)
{
    (void)window;
}

bool window_show(struct window *window, const uint8_t *rgba, const char *title, uint32_t *keys)
{
    (void)window, (void)rgba, (void)title;
    *keys = 0;
    return false;
}
