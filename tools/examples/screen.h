// A picture for a game to draw on, shown in a window unless the game runs headless.
#pragma once

#include "window.h"

#include <silt/silt.h>

#define SCREEN_OPTIONS                                                                                       \
    "  --headless      play it out without a window, and check the outcome\n"                                \
    "  --picture FILE  save the last frame as a PNG\n"

typedef struct screen {
    bool headless;
    const char *picture_path;
    int32_t width, height;
    uint8_t *rgba;
    struct window *window;
} screen;

// Reads the command line, and ends the program if that asks for help or is wrong.
screen screen_open(int argc, char **argv, const char *help, int32_t width, int32_t height);

// Saves the picture, if that was asked for.
void screen_close(screen *screen);

// Colours are 0xRRGGBB.
void screen_draw_world(screen *screen, silt_world *world, uint32_t background);
void screen_fill(screen *screen, silt_rect rect, uint32_t color);
void screen_line(screen *screen, silt_point from, silt_point to, uint32_t color);
