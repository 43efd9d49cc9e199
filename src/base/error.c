#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MESSAGE_SIZE = 1024
};

// Points may lie well outside any world, but must stay clear of overflow in 32-bit pixel arithmetic.
static const double FARTHEST_POINT = 1e8;

// Kept per thread, like errno: queries fail on many threads at once, and creation fails without a world.
static _Thread_local char message[MESSAGE_SIZE];

const char *silt_error_message(void)
{
    return message;
}

void sl_set_message(const char *format, ...)
{
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(message, text, strlen(text) + 1);
}

void sl_set_range_message(const char *name, double value, double min, double max)
{
    sl_set_message("%s is %.7g, not from %.7g to %.7g", name, value, min, max);
}

silt_status sl_check_point(const char *name, silt_point point)
{
    TRY(sl_check_range(name, point.x, -FARTHEST_POINT, FARTHEST_POINT));
    return sl_check_range(name, point.y, -FARTHEST_POINT, FARTHEST_POINT);
}

silt_status sl_check_vec(const char *name, silt_vec vec, double max)
{
    TRY(sl_check_range(name, vec.x, -max, max));
    return sl_check_range(name, vec.y, -max, max);
}

silt_status sl_struct_in(const char *name, void *defaults, size_t known_size, const void *given)
{
    if (!given)
        return FAIL(SILT_ERROR_ARGUMENT, "%s is null", name);
    uint32_t size;
    memcpy(&size, given, sizeof size);
    // The size of a pointer is an easy slip, and every field that the caller set would be ignored.
    if (size <= sizeof(void *) || size > known_size)
        return FAIL(
            SILT_ERROR_ARGUMENT,
            "%s has struct_size %u, where this library knows %zu: give its init function the struct's sizeof",
            name, size, known_size);
    memcpy((char *)defaults + sizeof size, (const char *)given + sizeof size, size - sizeof size);
    return SILT_OK;
}

void sl_struct_out(void *out, size_t size, const void *known, size_t known_size)
{
    const uint32_t struct_size = (uint32_t)size;
    if (!out || size < sizeof struct_size)
        return;
    sl_record_out(out, size, 0, known, known_size);
    memcpy(out, &struct_size, sizeof struct_size);
}

silt_status sl_check_buffer(const void *array, size_t stride, uint32_t capacity, uint32_t count)
{
    if (capacity > 0 && (!array || stride == 0))
        return FAIL(SILT_ERROR_ARGUMENT, "the buffer is null, or its stride is 0");
    if (count > capacity)
        return FAIL(SILT_ERROR_BUFFER, "the buffer holds %u records, and %u are needed", capacity, count);
    return SILT_OK;
}

silt_status sl_records_out(void *array, size_t stride, uint32_t capacity, uint32_t *given, const void *known,
                           size_t known_size, uint32_t count)
{
    if (!given)
        return FAIL(SILT_ERROR_ARGUMENT, "count is null");
    *given = count;
    TRY(sl_check_buffer(array, stride, capacity, count));
    for (size_t i = 0; i < count; i++)
        sl_record_out(array, stride, i, (const char *)known + i * known_size, known_size);
    return SILT_OK;
}
