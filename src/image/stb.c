// Compiles stb_image in, and feeds it bytes and memory.
#include "image/stb.h"

#include "base/error.h"

#include <string.h>

// Not every function that stb_image declares is defined or used, which compilers report outside its header.
#pragma GCC diagnostic ignored "-Wunused-function"

enum {
    MAX_LIVE_BLOCKS = 16 // an interlaced PNG, the hungriest, holds 4 at once
};

typedef struct decoding {
    heap *heap;
    bytes parts[2];
    size_t cap;
    bool capped, refused;
    // Some of stb_image's failures forget a block.
    void *live[MAX_LIVE_BLOCKS];
} decoding;

// Its allocator hooks take no context.
static _Thread_local decoding *current;

uint8_t *sl_sized_alloc(heap *heap, size_t size)
{
    uint8_t *block = sl_alloc(heap, CACHE_LINE + size);
    if (!block)
        return NULL;
    memcpy(block, &size, sizeof size);
    return block + CACHE_LINE;
}

static size_t size_of_block(const uint8_t *memory)
{
    size_t size;
    memcpy(&size, memory - CACHE_LINE, sizeof size);
    return size;
}

void sl_sized_free(heap *heap, uint8_t *memory)
{
    if (memory)
        sl_free(heap, memory - CACHE_LINE, CACHE_LINE + size_of_block(memory));
}

// Puts `wanted` in the place of `old` among the live blocks, where null is a free place.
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
    if (size > current->cap) {
        current->capped = true;
        return NULL;
    }
    uint8_t *memory = sl_sized_alloc(current->heap, size);
    if (memory && replace_live(NULL, memory))
        return memory;
    sl_sized_free(current->heap, memory);
    current->refused = true;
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
        memcpy(memory, old, size < size_of_block(old) ? size : size_of_block(old));
        hook_release(old);
    }
    return memory;
}

#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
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
#include <stb_image.h>

// Copies if `out` is not null.
static size_t take(decoding *decoding, char *out, size_t wanted)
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
    return (int)take(context, out, (size_t)size);
}

static void hook_skip(void *context, int size)
{
    (void)take(context, NULL, (size_t)size);
}

static int hook_at_end(void *context)
{
    const decoding *decoding = context;
    return decoding->parts[0].size + decoding->parts[1].size == 0;
}

static silt_status explain_failure(const decoding *decoding)
{
    if (decoding->refused)
        return FAIL_MEMORY();
    if (decoding->capped)
        return FAIL(SILT_ERROR_FORMAT, "the image is damaged: it holds far more data than its size needs");
    const char *reason = stbi_failure_reason();
    return FAIL(SILT_ERROR_FORMAT, "the image is damaged (%s)",
                reason ? reason : "its pixels cannot be decoded");
}

silt_status sl_stb_decode(silt_image *image, bytes head, bytes rest, size_t cap)
{
    static const stbi_io_callbacks HOOKS = {hook_read, hook_skip, hook_at_end};
    decoding decoding = {.heap = &image->heap, .parts = {head, rest}, .cap = cap};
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
