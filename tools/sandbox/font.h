// Glyphs as textures: from a font of the system's, or from a built-in 3x5 alphabet if there is none.
#pragma once

#include "util.h"

typedef struct font font;

typedef struct glyph {
    SDL_Texture *texture; // white, with the shape in its alpha; null for a space
    SDL_Rect box;         // relative to the pen position, which is on the baseline
    float advance;
} glyph;

// Returns null only if memory runs out. SILT_FONT may name a TrueType file, or be "none" for the built-in
// alphabet.
font *font_open(SDL_Renderer *renderer);
void font_close(font *font);

// `size` is the em, in screen pixels. The glyph is valid until the next call.
const glyph *font_glyph(font *font, uint32_t codepoint, int size);
