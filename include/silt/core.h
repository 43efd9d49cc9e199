/// The types and conventions that the whole API shares.
///
/// A call that can fail returns a silt_status. A failed call changes nothing, but for a step that runs out of
/// memory and a call that reaches the particle limit. NaN and infinity are refused everywhere.
///
/// A struct that starts with `struct_size` may grow in later versions. Fill it with its init function,
/// passing `sizeof`, then change the fields you care about; zero never selects a default. Arrays of
/// records go with a `stride`: the `sizeof` of one record as your program was compiled. A `size` beside
/// a struct to be filled is its `sizeof` too. Set `reserved` fields to 0.
///
/// A call that lists things into a buffer always gives their `count`, and fails with SILT_ERROR_BUFFER if
/// that is over `capacity`. With a capacity of 0 the buffer may be null. silt_terrain_take_changes is
/// no such call: it empties a queue, as far as the buffer allows.
#ifndef SILT_CORE_H
#define SILT_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SILT_API __attribute__((visibility("default")))

// clang-format off
#ifdef __cplusplus
#define SILT_BEGIN_DECLS extern "C" {
#define SILT_END_DECLS }
#else
#define SILT_BEGIN_DECLS
#define SILT_END_DECLS
#endif
// clang-format on

SILT_BEGIN_DECLS

typedef int32_t silt_status;
enum {
    SILT_OK = 0,
    SILT_ERROR_ARGUMENT = 1,  ///< A value is null, not finite or out of range.
    SILT_ERROR_STALE = 2,     ///< An id names something that no longer exists.
    SILT_ERROR_LIMIT = 3,     ///< A documented limit would be passed.
    SILT_ERROR_MEMORY = 4,    ///< The allocator refused.
    SILT_ERROR_IO = 5,        ///< A file could not be read or written.
    SILT_ERROR_FORMAT = 6,    ///< A file is damaged, or of a kind that Silt does not read.
    SILT_ERROR_BUFFER = 7,    ///< Your buffer is too small. The call reports the size needed.
    SILT_ERROR_TRUNCATED = 8, ///< A snapshot or a region is cut short.
    SILT_ERROR_VERSION = 9    ///< A newer release wrote the file.
};

typedef struct silt_world silt_world;

/// A place in the world, in px.
typedef struct silt_point {
    double x, y;
} silt_point;

/// A velocity, force or direction.
typedef struct silt_vec {
    float x, y;
} silt_vec;

/// The pixels [x, x + width) x [y, y + height).
typedef struct silt_rect {
    int32_t x, y, width, height;
} silt_rect;

/// The host's allocator. A world never calls it from two threads at once, but may call it from a worker.
/// With both functions null, Silt uses the C library's.
typedef struct silt_allocator {
    /// Returns `size` bytes aligned to `alignment`, a power of two up to 64, or null.
    void *(*allocate)(void *context, size_t size, size_t alignment);
    void (*release)(void *context, void *memory, size_t size);
    void *context;
} silt_allocator;

/// The library's version, such as "1.2.3".
SILT_API const char *silt_version_string(void);

/// Two builds with the same revision step a world to the same bits. Compare it before a lockstep game.
SILT_API uint32_t silt_simulation_revision(void);

/// Names the cause of the last call that failed on this thread. Valid until another one fails there.
SILT_API const char *silt_error_message(void);

SILT_END_DECLS

#endif
