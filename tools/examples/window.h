// The games' window. window.c implements it with SDL2, and no_window.c stands in where that is not installed.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    KEY_LEFT = 1,
    KEY_RIGHT = 2,
    KEY_UP = 4,
    KEY_DOWN = 8,
    KEY_SPACE = 16,
    KEY_ENTER = 32,
    KEY_TAB = 64,
    KEY_R = 128
};

// Returns null if there is no display.
struct window *window_open(int32_t width, int32_t height);
void window_close(struct window *window);

// Shows a picture, waits for the rest of the frame at 60 Hz, and sets the KEY_ bits of the keys that are
// down. Returns false when the player quits.
bool window_show(struct window *window, const uint8_t *rgba, const char *title, uint32_t *keys);
