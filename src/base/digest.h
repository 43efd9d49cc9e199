// Hashing memory, for the state hash and for checksums.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Returns the 64-bit XXH3 hash of the bytes.
uint64_t sl_digest(uint64_t seed, const void *bytes, size_t size);
