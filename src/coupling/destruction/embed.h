// Setting a shape into the terrain, with every one of its pixels.
#pragma once

#include "coupling/coupling.h"

typedef enum embedding {
    EMBEDDED,
    EMBED_UNSUPPORTED, // it touches no solid pixel, and `needs_support` was set
    EMBED_NO_ROOM,
    EMBED_NO_MEMORY
} embedding;

// Writes a shape's pixels into the terrain and destroys its body, or else changes nothing. No solid pixel and
// no place under another body is written, and no loose pixel is lost.
embedding sl_embed_shape(coupling *coupling, uint32_t slot, bool needs_support);
