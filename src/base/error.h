// Reporting failures, and checking what callers pass in.
#pragma once

#include <silt/core.h>

#include <string.h>

// Returns from the calling function if `call` fails.
#define TRY(call)                                                                                            \
    do {                                                                                                     \
        const silt_status try_status = (call);                                                               \
        if (try_status != SILT_OK)                                                                           \
            return try_status;                                                                               \
    } while (0)

// Records the message for silt_error_message, and gives `status`.
#define FAIL(status, ...) (sl_set_message(__VA_ARGS__), (silt_status)(status))
#define FAIL_MEMORY() FAIL(SILT_ERROR_MEMORY, "out of memory")

// Returns an error from the calling function if an argument is null.
#define REQUIRE(pointer)                                                                                     \
    do {                                                                                                     \
        if (!(pointer))                                                                                      \
            return FAIL(SILT_ERROR_ARGUMENT, "%s is null", #pointer);                                        \
    } while (0)

// Arguments may include silt_error_message() itself, to put something before it.
void sl_set_message(const char *format, ...) __attribute__((format(printf, 1, 2)));

__attribute__((cold)) void sl_set_range_message(const char *name, double value, double min, double max);

// Refuses NaN too.
static inline silt_status sl_check_range(const char *name, double value, double min, double max)
{
    if (value >= min && value <= max)
        return SILT_OK;
    sl_set_range_message(name, value, min, max);
    return SILT_ERROR_ARGUMENT;
}

silt_status sl_check_point(const char *name, silt_point point);
silt_status sl_check_vec(const char *name, silt_vec vec, double max);

// A caller built against an older header passes a shorter struct. These copy the part that both sides know.

// Copies a struct that starts with its size over `defaults`.
silt_status sl_struct_in(const char *name, void *defaults, size_t known_size, const void *given);
// Copies such a struct to the caller, and sets its size.
void sl_struct_out(void *out, size_t size, const void *known, size_t known_size);
// Copies a plain record to place `index` of the caller's array.
static inline void sl_record_out(void *array, size_t stride, size_t index, const void *known,
                                 size_t known_size)
{
    // The usual case has a constant size, and so needs no call.
    if (stride >= known_size)
        memcpy((char *)array + index * stride, known, known_size);
    else
        memcpy((char *)array + index * stride, known, stride);
}

// Checks an array for `count` records to be written to.
silt_status sl_check_buffer(const void *array, size_t stride, uint32_t capacity, uint32_t count);

// Copies `count` records to the caller's array if they fit, and tells the caller how many there are.
silt_status sl_records_out(void *array, size_t stride, uint32_t capacity, uint32_t *given, const void *known,
                           size_t known_size, uint32_t count);
