// Arithmetic on colours, which are 0xRRGGBB.
#pragma once

#include <stdint.h>

uint32_t scale_color(uint32_t color, float brightness);
uint32_t lerp_color(uint32_t from, uint32_t to, float fraction);

// Interpolates along a list of colours. `fraction` is 0 for the first and 1 for the last.
uint32_t sample_gradient(const uint32_t *colors, uint32_t count, float fraction);
