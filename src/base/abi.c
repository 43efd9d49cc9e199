#include "base/abi.h"

#include "base/error.h"

silt_status sl_struct_in(const char *name, void *defaults, size_t known_size, const void *given)
{
    if (!given)
        return FAIL(SILT_ERROR_ARGUMENT, "%s is null", name);
    uint32_t size;
    memcpy(&size, given, sizeof size);
    if (size < MIN_SIZE_OF_SIZED_STRUCT || size > known_size)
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

silt_status sl_check_records(const char *name, const void *records, size_t stride, size_t min_size,
                             uint32_t count)
{
    if (count > 0 && (!records || stride < min_size))
        return FAIL(SILT_ERROR_ARGUMENT, "%s is null, or its stride is under %zu bytes", name, min_size);
    return SILT_OK;
}
