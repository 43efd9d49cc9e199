// Checks a font file before stb_truetype reads it, because that trusts every offset and length.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Returns the offset of the file's first font, or -1 if it is no font, is cut short or is damaged.
int font_file_check(const uint8_t *bytes, size_t size);
