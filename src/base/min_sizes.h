// The smallest size or stride that the API accepts for each struct, in bytes.
//
// A released program passes the sizes that it was compiled with, so none of these numbers may ever change.
// They are literals, because a `sizeof` would rise when its struct gains a field. tests/adoption/abi.py
// enforces both rules. A struct that Silt only writes needs no entry: it is cut off at the caller's size,
// whatever that is.
#pragma once

enum {
    // For every struct that starts with `struct_size`. Passing the size of a pointer is an easy mistake that
    // would discard every field, so 8 bytes are refused.
    MIN_SIZE_OF_SIZED_STRUCT = 9,

    MIN_SIZE_OF_BODY_STATE = 64, // silt_bodies_set reads up to and including `spin`.
    MIN_SIZE_OF_CONTACT = 56,    // Contacts are sorted in the caller's array, by all of these bytes.
    MIN_SIZE_OF_HEALTH = 12,     // `reserved` may be left out.
    MIN_SIZE_OF_PAIR = 16,       // Pairs are sorted in the caller's array, by their ids.
    MIN_SIZE_OF_PARTICLE = 32,
    MIN_SIZE_OF_SEEKER = 32,

    // The `health_stride` that silt_targeting_init sets. A program that uses later fields of silt_health sets
    // its own.
    DEFAULT_SIZE_OF_HEALTH = 16
};
