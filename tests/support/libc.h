// What the tests need of the C library, where that of Windows differs from POSIX.
#pragma once

#include <stdio.h>
#include <stdlib.h>

static inline void *allocate_aligned(size_t size, size_t alignment)
{
#ifdef _WIN32
    return _aligned_malloc(size, alignment);
#else
    void *memory;
    return posix_memalign(&memory, alignment, size) == 0 ? memory : NULL;
#endif
}

static inline void free_aligned(void *memory)
{
#ifdef _WIN32
    _aligned_free(memory);
#else
    free(memory);
#endif
}

// Closes a file from tmpfile, and returns the text that was written to it, or null. The caller frees that.
static inline char *take_text(FILE *file)
{
    const long size = ftell(file);
    char *text = size >= 0 && fseek(file, 0, SEEK_SET) == 0 ? calloc((size_t)size + 1, 1) : NULL;
    if (text)
        text[fread(text, 1, (size_t)size, file)] = '\0';
    (void)fclose(file);
    return text;
}
