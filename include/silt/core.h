/// The types and conventions that the whole API shares.
///
/// Errors. A function that can fail returns a silt_status, and silt_error_message describes the cause. A
/// failed call changes nothing, except for a step that runs out of memory and a call that reaches the
/// particle limit. A function's comment names the failures that are particular to it. These apply to all:
///  - SILT_ERROR_ARGUMENT, if a value is NaN, infinite or out of range, or a required pointer is null;
///  - SILT_ERROR_STALE, if it is given the id of a body, joint or checkpoint that does not exist;
///  - SILT_ERROR_MEMORY, if it needs memory and the allocator refuses.
///
/// Ownership. You destroy the worlds and images that you create, and a world owns everything in it. Silt
/// copies what you pass in. The only pointers that it keeps are those in a silt_allocator or a silt_executor.
///
/// Structs. A struct may gain fields in a later release, so Silt needs to know how large yours is. If a
/// struct starts with `struct_size`, fill it by calling its init function with its `sizeof`, and then change
/// the fields you care about. Zero never selects a default. Where Silt fills a struct for you, pass its
/// `sizeof` as `size`. For an array of structs, pass the `sizeof` of one element as `stride`. Set `reserved`
/// fields to 0.
///
/// Buffers. A function that lists things into your buffer always stores their number in `count`. If that is
/// more than `capacity`, it fails with SILT_ERROR_BUFFER. To ask for the count alone, pass a null buffer and
/// a capacity of 0. The exception is silt_terrain_take_changes, which takes as many items as fit from a
/// queue.
///
/// Threads. You may call Silt from any thread, but it does not lock a world for you. The last line of each
/// function's comment puts it in one of three classes:
///  - "any thread": it uses no existing world, and may run at the same time as any other call.
///  - "shared access": it only reads the world. It may run at the same time as other calls of this class on
///    that world, but not at the same time as one that needs exclusive access, such as a step.
///  - "exclusive access": no other call on the same world may run at the same time.
///
/// The last two classes apply to an image or a file in the same way. Separate worlds share nothing, so calls
/// on different worlds never conflict.
#ifndef SILT_CORE_H
#define SILT_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The DLL's exports come from a list, so one declaration serves both it and the archive.
#if defined(_WIN32) || !defined(__GNUC__)
#define SILT_API
#else
#define SILT_API __attribute__((visibility("default")))
#endif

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

/// SILT_OK, or one of the errors below.
typedef int32_t silt_status;
enum {
    SILT_OK = 0,
    SILT_ERROR_ARGUMENT = 1,  ///< A value is null, not finite or out of range.
    SILT_ERROR_STALE = 2,     ///< An id refers to something that no longer exists.
    SILT_ERROR_LIMIT = 3,     ///< The call would exceed a documented limit.
    SILT_ERROR_MEMORY = 4,    ///< The allocator returned null.
    SILT_ERROR_IO = 5,        ///< A file could not be read or written.
    SILT_ERROR_FORMAT = 6,    ///< A file is damaged, or is in a format that Silt does not read.
    SILT_ERROR_BUFFER = 7,    ///< Your buffer is too small. The call reports the size needed.
    SILT_ERROR_TRUNCATED = 8, ///< The data of a snapshot or a region ends too early.
    SILT_ERROR_VERSION = 9    ///< The file was written by a newer release of Silt.
};

/// One simulation, with its terrain, bodies and particles. See world.h.
typedef struct silt_world silt_world;

/// A position in the world, in px.
typedef struct silt_point {
    double x, y;
} silt_point;

/// A vector, such as a velocity, a force or a direction.
typedef struct silt_vec {
    float x, y;
} silt_vec;

/// A rectangle of whole pixels. It covers [x, x + width) x [y, y + height).
typedef struct silt_rect {
    int32_t x, y, width, height;
} silt_rect;

/// A custom allocator. If both functions are null, Silt uses the C library's. One world never calls its
/// allocator from two threads at once, but may call it from a worker thread. An allocator that serves several
/// worlds in parallel must be thread-safe. `context` must stay valid until the world or image is destroyed.
/// Only the compressor's working memory and the C library's file buffers bypass it, while a call saves or
/// loads.
typedef struct silt_allocator {
    /// Returns `size` bytes aligned to `alignment`, which is a power of two up to 64. Returns null on
    /// failure.
    void *(*allocate)(void *context, size_t size, size_t alignment);
    /// Frees a block that `allocate` returned. `size` is the size that was requested for it.
    void (*release)(void *context, void *memory, size_t size);
    void *context; ///< Passed to both functions.
} silt_allocator;

/// Returns the library's version, such as "1.2.3", as a static string.
/// Threads: any thread.
SILT_API const char *silt_version_string(void);

/// Returns a number that rises whenever a release changes the results of the simulation. Builds with the same
/// revision give bit-identical results, so players should compare it before a lockstep game.
/// Threads: any thread.
SILT_API uint32_t silt_simulation_revision(void);

/// Returns a description of the last failure on the calling thread. Silt owns the string, which stays valid
/// until another call fails on this thread.
/// Threads: any thread, because each thread has its own message.
SILT_API const char *silt_error_message(void);

SILT_END_DECLS

#endif
