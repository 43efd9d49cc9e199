// Compiles stb_image into the library, with hooks that supply its input and its memory.
#include "image/stb.h"

#include "base/error.h"
#include "image/sized_block.h"

#include <string.h>

// Not every function that stb_image declares is defined or used, which compilers report outside its header.
#pragma GCC diagnostic ignored "-Wunused-function"

enum {
    MAX_LIVE_BLOCKS = 16 // An interlaced PNG needs the most, and it holds only 4 at once.
};

typedef struct decoding {
    heap *heap;
    bytes parts[2]; // The input that has not been read yet.
    size_t max_allocation;
    bool exceeded_max, out_of_memory;
    // stb_image leaks a block on some of its error paths, so every block is tracked here.
    void *live[MAX_LIVE_BLOCKS];
} decoding;

// The decoding in progress on this thread. stb_image's allocator hooks take no context.
static _Thread_local decoding *current;

// Replaces one entry in the list of live blocks. A null entry is a free one.
static bool replace_live(const void *old, void *wanted)
{
    for (size_t i = 0; i < MAX_LIVE_BLOCKS; i++) {
        if (current->live[i] == old) {
            current->live[i] = wanted;
            return true;
        }
    }
    return false;
}

static void *hook_allocate(size_t size)
{
    if (size > current->max_allocation) {
        current->exceeded_max = true;
        return NULL;
    }
    uint8_t *memory = sl_sized_alloc(current->heap, size);
    if (memory && replace_live(NULL, memory))
        return memory;
    sl_sized_free(current->heap, memory);
    current->out_of_memory = true;
    return NULL;
}

static void hook_release(void *memory)
{
    if (memory && replace_live(memory, NULL))
        sl_sized_free(current->heap, memory);
}

static void *hook_resize(void *old, size_t size)
{
    void *memory = hook_allocate(size);
    if (memory && old) {
        const size_t old_size = sl_sized_block_size(old);
        memcpy(memory, old, size < old_size ? size : old_size);
        hook_release(old);
    }
    return memory;
}

#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_MAX_DIMENSIONS MAX_IMAGE_SIDE
#define STBI_ASSERT(condition) ((void)0)
#define STBI_MALLOC hook_allocate
#define STBI_REALLOC hook_resize
#define STBI_FREE hook_release
// The analyser would follow calls into code that is not ours to mend.
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#if __has_include(<stb_image.h>)
#include <stb_image.h>
#else
#include <stb/stb_image.h>
#endif

// Consumes up to `wanted` bytes of input and returns their number. They are copied to `out` unless it is
// null.
static size_t consume_input(decoding *decoding, char *out, size_t wanted)
{
    size_t taken = 0;
    for (bytes *part = decoding->parts; part < decoding->parts + COUNT_OF(decoding->parts); part++) {
        const size_t count = wanted - taken < part->size ? wanted - taken : part->size;
        if (count == 0)
            continue;
        if (out)
            memcpy(out + taken, part->at, count);
        *part = (bytes){part->at + count, part->size - count};
        taken += count;
    }
    return taken;
}

static int hook_read(void *context, char *out, int size)
{
    return (int)consume_input(context, out, (size_t)size);
}

static void hook_skip(void *context, int size)
{
    (void)consume_input(context, NULL, (size_t)size);
}

static int hook_at_end(void *context)
{
    const decoding *decoding = context;
    return decoding->parts[0].size + decoding->parts[1].size == 0;
}

static silt_status explain_failure(const decoding *decoding)
{
    if (decoding->out_of_memory)
        return FAIL_MEMORY();
    if (decoding->exceeded_max)
        return FAIL(SILT_ERROR_FORMAT, "the image is damaged: it holds far more data than its size needs");
    const char *reason = stbi_failure_reason();
    return FAIL(SILT_ERROR_FORMAT, "the image is damaged (%s)",
                reason ? reason : "its pixels cannot be decoded");
}

silt_status sl_stb_decode(silt_image *image, bytes head, bytes rest, size_t max_allocation)
{
    static const stbi_io_callbacks HOOKS = {hook_read, hook_skip, hook_at_end};
    decoding decoding = {.heap = &image->heap, .parts = {head, rest}, .max_allocation = max_allocation};
    current = &decoding;
    int width = 0, height = 0, channels;
    uint8_t *pixels = stbi_load_from_callbacks(&HOOKS, &decoding, &width, &height, &channels,
                                               image->indexed ? 1 : RGBA_SIZE);
    if (pixels && width == image->width && height == image->height && replace_live(pixels, NULL))
        image->pixels = pixels;
    for (size_t i = 0; i < MAX_LIVE_BLOCKS; i++)
        hook_release(decoding.live[i]);
    current = NULL;
    return image->pixels ? SILT_OK : explain_failure(&decoding);
}
