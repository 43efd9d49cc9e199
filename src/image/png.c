// Decodes PNG files. stb_image does the decoding, but it checks no CRC or Adler-32, reads a truncated file as
// black and believes any size, so all of that is checked here first. An image with a palette keeps its
// indices.
#include "image/png.h"

#include "base/error.h"
#include "image/sized_block.h"
#include "image/stb.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

enum {
    SIGNATURE_SIZE = 8,
    CHUNK_FRAME = 12, // A chunk's length and type come before its data, and its CRC after.
    HEADER_SIZE = 13,
    HEADER_END = SIGNATURE_SIZE + CHUNK_FRAME + HEADER_SIZE,
    // Byte offsets in the file.
    AT_WIDTH = 16,
    AT_HEIGHT = 20,
    AT_DEPTH = 24,
    AT_COLOR_TYPE = 25,

    INFLATE_BUFFER_SIZE = 1 << 15,
    DEFLATE_BEST_RATIO = 1032, // No deflate stream expands by more than this factor.
    SURPLUS_ALLOWED = 1 << 20  // Bytes allowed beyond the pixels, because some encoders pad their data.
};

enum {
    COLOR_GREY = 0,
    COLOR_RGB = 2,
    COLOR_PALETTE = 3,
    COLOR_GREY_ALPHA = 4,
    COLOR_RGBA = 6
};

// What the chunks hold.
typedef struct png_chunks {
    bytes palette, alphas;
    size_t data_start; // The offset of the first IDAT chunk in the file.
    size_t data_size;  // The total size of the data in all IDAT chunks.
} png_chunks;

static bool is_type(const uint8_t *chunk, const char *type)
{
    return memcmp(chunk + 4, type, 4) == 0;
}

static silt_status check_chunk(bytes file, size_t start, bytes *data)
{
    const uint8_t *chunk = file.at + start;
    if (file.size - start < CHUNK_FRAME || read_be32(chunk) > file.size - start - CHUNK_FRAME)
        return FAIL(SILT_ERROR_FORMAT, "the PNG is cut short, in the chunk at byte %zu", start);
    *data = (bytes){chunk + 8, read_be32(chunk)};
    if (crc32_z(0, chunk + 4, 4 + data->size) != read_be32(data->at + data->size))
        return FAIL(SILT_ERROR_FORMAT, "the PNG is damaged: the chunk at byte %zu has a wrong CRC", start);
    if (is_type(chunk, "CgBI"))
        return FAIL(SILT_ERROR_FORMAT, "this PNG was rewritten for iOS: use the original");
    const bool is_header = is_type(chunk, "IHDR"), is_first = start == SIGNATURE_SIZE;
    if (is_header != is_first || (is_header && data->size != HEADER_SIZE))
        return FAIL(SILT_ERROR_FORMAT, "the PNG is damaged: it must start with its one header");
    return SILT_OK;
}

static silt_status scan_chunks(bytes file, png_chunks *found)
{
    for (size_t start = SIGNATURE_SIZE;;) {
        bytes data;
        TRY(check_chunk(file, start, &data));
        const uint8_t *chunk = file.at + start;
        if (is_type(chunk, "IEND"))
            return found->data_size ? SILT_OK : FAIL(SILT_ERROR_FORMAT, "the PNG has no pixel data");
        if (is_type(chunk, "PLTE"))
            found->palette = data;
        if (is_type(chunk, "tRNS"))
            found->alphas = data;
        if (is_type(chunk, "IDAT") && !found->data_size)
            found->data_start = start;
        if (is_type(chunk, "IDAT"))
            found->data_size += data.size;
        start += CHUNK_FRAME + data.size;
    }
}

static void *allocate_for_zlib(void *heap, unsigned count, unsigned size)
{
    return sl_sized_alloc(heap, (size_t)count * size);
}

static void release_for_zlib(void *heap, void *memory)
{
    sl_sized_free(heap, memory);
}

// Inflates one chunk and discards the result. Returns zlib's status, or stops once `max_size` is exceeded.
static int inflate_chunk(z_stream *stream, const uint8_t *chunk, size_t max_size)
{
    uint8_t discarded[INFLATE_BUFFER_SIZE];
    stream->next_in = chunk + 8;
    stream->avail_in = read_be32(chunk);
    int result;
    do {
        stream->next_out = discarded;
        stream->avail_out = sizeof discarded;
        result = inflate(stream, Z_NO_FLUSH);
    } while (result == Z_OK && stream->avail_out == 0 && stream->total_out <= max_size);
    stream->next_out = NULL;
    return result == Z_BUF_ERROR ? Z_OK : result; // That only asks for the next chunk.
}

// The CRCs cover only what was written. The Adler-32 also finds damage from before the chunks were made.
static silt_status check_stream(heap *heap, bytes file, const png_chunks *found, size_t max_size)
{
    z_stream stream = {.zalloc = allocate_for_zlib, .zfree = release_for_zlib, .opaque = heap};
    int result = inflateInit(&stream);
    for (const uint8_t *chunk = file.at + found->data_start;
         result == Z_OK && stream.total_out <= max_size && !is_type(chunk, "IEND");
         chunk += CHUNK_FRAME + read_be32(chunk))
        if (is_type(chunk, "IDAT"))
            result = inflate_chunk(&stream, chunk, max_size);
    (void)inflateEnd(&stream);
    if (result == Z_MEM_ERROR)
        return FAIL_MEMORY();
    if (stream.total_out > max_size)
        return FAIL(SILT_ERROR_FORMAT, "the PNG is damaged: it holds far more data than its size needs");
    if (result != Z_STREAM_END)
        return FAIL(SILT_ERROR_FORMAT,
                    "the PNG is damaged: its pixel data is incomplete or has a wrong checksum");
    return SILT_OK;
}

// Returns 0 for a combination that PNG does not allow.
static uint32_t bits_per_pixel(uint32_t color_type, uint32_t depth)
{
    const bool packed = depth == 1 || depth == 2 || depth == 4, whole = depth == 8 || depth == 16;
    switch (color_type) {
    case COLOR_GREY:
        return packed || whole ? depth : 0;
    case COLOR_PALETTE:
        return packed || depth == 8 ? depth : 0;
    case COLOR_GREY_ALPHA:
        return whole ? 2 * depth : 0;
    case COLOR_RGB:
        return whole ? 3 * depth : 0;
    case COLOR_RGBA:
        return whole ? 4 * depth : 0;
    default:
        return 0;
    }
}

// stb_image returns only colours, and two indices may have the same colour. So it is given a header which
// says that the image is grey. It then returns the indices, scaled up to fill a byte.
static silt_status decode_indexed(silt_image *image, bytes file, const png_chunks *found,
                                  size_t max_allocation)
{
    const size_t count = found->palette.size / 3;
    if (count == 0 || count > PALETTE_SIZE || found->palette.size % 3 != 0)
        return FAIL(SILT_ERROR_FORMAT, "the PNG is damaged: its palette is missing or has a wrong length");
    for (size_t i = 0; i < count; i++) {
        const uint8_t *color = &found->palette.at[3 * i];
        image->palette[i] =
            rgba_of(color[0], color[1], color[2], i < found->alphas.size ? found->alphas.at[i] : UINT8_MAX);
    }

    uint8_t head[HEADER_END];
    memcpy(head, file.at, sizeof head);
    head[AT_COLOR_TYPE] = COLOR_GREY;
    image->indexed = true;
    TRY(sl_stb_decode(image, (bytes){head, sizeof head},
                      (bytes){file.at + found->data_start, file.size - found->data_start}, max_allocation));
    const size_t area = image_area(image);
    for (size_t i = 0; i < area; i++)
        image->pixels[i] >>= 8 - head[AT_DEPTH];
    return SILT_OK;
}

silt_status sl_png_decode(silt_image *image, bytes file)
{
    png_chunks found = {0};
    TRY(scan_chunks(file, &found));
    const uint32_t depth = file.at[AT_DEPTH], color_type = file.at[AT_COLOR_TYPE];
    const uint32_t bits = bits_per_pixel(color_type, depth);
    if (!bits)
        return FAIL(SILT_ERROR_FORMAT, "the PNG is damaged: there is no colour type %u of depth %u",
                    color_type, depth);
    TRY(sl_image_set_size(image, read_be32(file.at + AT_WIDTH), read_be32(file.at + AT_HEIGHT)));
    const size_t area = image_area(image);
    if (area * bits / 8 > found.data_size * DEFLATE_BEST_RATIO)
        return FAIL(SILT_ERROR_FORMAT, "the PNG is damaged: it has too little data for %d x %d pixels",
                    image->width, image->height);
    if (depth == 16 && area > SILT_MAX_IMAGE_AREA / 2)
        return FAIL(SILT_ERROR_LIMIT, "a PNG of 16 bits may have at most %d pixels: save it with 8",
                    SILT_MAX_IMAGE_AREA / 2);

    // stb_image doubles its buffers until they fit the compressed data, and the rows with their filter bytes.
    const size_t rows_size = area * RGBA_SIZE * (depth == 16 ? 2 : 1) + 2 * (size_t)image->height;
    const size_t max_allocation = 2 * (rows_size + found.data_size) + SURPLUS_ALLOWED;
    TRY(check_stream(&image->heap, file, &found, rows_size + SURPLUS_ALLOWED));
    if (color_type == COLOR_PALETTE)
        return decode_indexed(image, file, &found, max_allocation);
    return sl_stb_decode(image, file, (bytes){0}, max_allocation);
}
