// Writing and reading the frame, a block at a time.
#include "state/frame.h"

#include "base/digest.h"
#include "base/error.h"

#include <silt/snapshot.h>

#include <errno.h>
#include <string.h>
#include <zstd.h>

enum {
    FORMAT_VERSION = 2,
    BLOCK_SIZE = 1 << 18,
    MAX_STORED = BLOCK_SIZE + BLOCK_SIZE / 64, // zstd adds less than this to what it cannot compress
    COMPRESSION_LEVEL = 3
};

static const uint8_t SIGNATURE[SILT_SNAPSHOT_SIGNATURE_SIZE] = {0x89, 'S', 'I', 'L', 'T', '\r', '\n', 0x1a};

// Each header is followed by its checksum.

typedef struct file_header {
    uint8_t signature[SILT_SNAPSHOT_SIGNATURE_SIZE];
    uint32_t version, kind;
} file_header;

// A header of all zeros follows the last block.
typedef struct block_header {
    uint32_t stored_size, plain_size;
    uint64_t checksum; // of the stored bytes
} block_header;

enum {
    HEADER_SIZE = 16
};

_Static_assert(sizeof(file_header) == HEADER_SIZE && sizeof(block_header) == HEADER_SIZE, "no padding");
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are stored as they lie in memory");

typedef struct workspace {
    uint8_t plain[BLOCK_SIZE], stored[MAX_STORED];
} workspace;

static const char *noun(uint32_t kind)
{
    return kind == FRAME_REGION ? "region" : "snapshot";
}

// zstd's contexts come from the C library. The functions that would take the host's allocator are
// experimental, and zstd forbids them where it may be a shared library.
static bool make_workspace(frame *frame, void *codec)
{
    frame->codec = codec;
    frame->workspace = codec ? sl_alloc(frame->heap, sizeof(workspace)) : NULL;
    if (!frame->workspace)
        frame->status = FAIL_MEMORY();
    return frame->workspace;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

// Writing

static void emit(writer *writer, const void *bytes, size_t size)
{
    frame *frame = &writer->frame;
    if (frame->status != SILT_OK)
        return;
    if (frame->file && fwrite(bytes, 1, size, frame->file) < size)
        frame->status = FAIL(SILT_ERROR_IO, "cannot write it: %s", strerror(errno));
    if (!frame->file && frame->offset + size <= writer->capacity)
        memcpy(writer->buffer + frame->offset, bytes, size);
    frame->offset += size;
}

static void emit_header(writer *writer, const void *header)
{
    writer->frame.chain = sl_digest(writer->frame.chain, header, HEADER_SIZE);
    emit(writer, header, HEADER_SIZE);
    emit(writer, &writer->frame.chain, sizeof writer->frame.chain);
}

static void emit_block(writer *writer)
{
    frame *frame = &writer->frame;
    if (frame->status != SILT_OK || frame->filled == 0)
        return;
    uint8_t *stored = frame->workspace->stored;
    const size_t size = ZSTD_compressCCtx(frame->codec, stored, MAX_STORED, frame->workspace->plain,
                                          frame->filled, COMPRESSION_LEVEL);
    // There is room for any result, so zstd can only have run out of memory.
    if (ZSTD_isError(size)) {
        frame->status = FAIL(SILT_ERROR_MEMORY, "cannot compress it: %s", ZSTD_getErrorName(size));
        return;
    }
    emit_header(writer, &(block_header){(uint32_t)size, frame->filled, sl_digest(0, stored, size)});
    emit(writer, stored, size);
    frame->filled = 0;
}

void sl_writer_begin(writer *writer)
{
    frame *frame = &writer->frame;
    if (!make_workspace(frame, ZSTD_createCCtx()))
        return;
    file_header header = {.version = FORMAT_VERSION, .kind = frame->kind};
    memcpy(header.signature, SIGNATURE, sizeof SIGNATURE);
    emit_header(writer, &header);
}

void sl_write(writer *writer, const void *bytes, size_t size)
{
    frame *frame = &writer->frame;
    for (size_t done = 0; done < size && frame->status == SILT_OK;) {
        const size_t piece = smaller(size - done, BLOCK_SIZE - frame->filled);
        memcpy(frame->workspace->plain + frame->filled, (const uint8_t *)bytes + done, piece);
        frame->filled += (uint32_t)piece;
        done += piece;
        if (frame->filled == BLOCK_SIZE)
            emit_block(writer);
    }
}

silt_status sl_writer_end(writer *writer)
{
    frame *frame = &writer->frame;
    emit_block(writer);
    emit_header(writer, &(block_header){0});
    ZSTD_freeCCtx(frame->codec);
    sl_free(frame->heap, frame->workspace, sizeof(workspace));
    if (frame->status == SILT_OK && !frame->file && frame->offset > writer->capacity)
        return FAIL(SILT_ERROR_BUFFER, "the %s has %zu bytes, and there is room for %zu", noun(frame->kind),
                    frame->offset, writer->capacity);
    return frame->status;
}

// Reading

bool sl_has_signature(const void *bytes, size_t size)
{
    size_t wrong = 0;
    for (size_t i = 0; i < smaller(size, sizeof SIGNATURE); i++)
        wrong += ((const uint8_t *)bytes)[i] != SIGNATURE[i];
    const size_t tolerated = size >= sizeof SIGNATURE ? 1 : 0;
    return size > 0 && wrong <= tolerated;
}

static silt_status damaged(const reader *reader, const char *cause)
{
    return FAIL(SILT_ERROR_FORMAT, "the %s is damaged: %s", noun(reader->frame.kind), cause);
}

// Returns how many of the bytes there were.
static size_t fetch_some(reader *reader, void *bytes, size_t size)
{
    frame *frame = &reader->frame;
    size = frame->file ? fread(bytes, 1, size, frame->file) : smaller(size, reader->size - frame->offset);
    if (!frame->file && size > 0)
        memcpy(bytes, reader->buffer + frame->offset, size);
    frame->offset += size;
    return size;
}

static silt_status ended_early(const reader *reader)
{
    const frame *frame = &reader->frame;
    if (frame->file && ferror(frame->file))
        return FAIL(SILT_ERROR_IO, "cannot read it: %s", strerror(errno));
    return FAIL(SILT_ERROR_TRUNCATED, "the %s is cut short: it ends after %zu bytes", noun(frame->kind),
                frame->offset);
}

static silt_status fetch(reader *reader, void *bytes, size_t size)
{
    return fetch_some(reader, bytes, size) == size ? SILT_OK : ended_early(reader);
}

static silt_status check_header(reader *reader, const void *header)
{
    uint64_t checksum;
    TRY(fetch(reader, &checksum, sizeof checksum));
    reader->frame.chain = sl_digest(reader->frame.chain, header, HEADER_SIZE);
    return checksum == reader->frame.chain ? SILT_OK : damaged(reader, "a header's checksum is wrong");
}

static silt_status fetch_file_header(reader *reader)
{
    const frame_kind kind = reader->frame.kind;
    file_header header;
    const size_t size = fetch_some(reader, &header, sizeof header);
    if (size > 0 && !sl_has_signature(&header, size))
        return FAIL(SILT_ERROR_FORMAT, "it is not a Silt %s", noun(kind));
    if (size < sizeof header)
        return ended_early(reader);
    TRY(check_header(reader, &header));
    if (header.version > FORMAT_VERSION)
        return FAIL(SILT_ERROR_VERSION,
                    "a newer Silt wrote the %s: it has version %u, and this one reads up to %d", noun(kind),
                    header.version, FORMAT_VERSION);
    if (header.version == 0 || memcmp(header.signature, SIGNATURE, sizeof SIGNATURE) != 0 ||
        (header.kind != FRAME_SNAPSHOT && header.kind != FRAME_REGION))
        return damaged(reader, "its header makes no sense");
    if (header.kind != kind)
        return FAIL(SILT_ERROR_FORMAT, "it is a %s, not a %s", noun(header.kind), noun(kind));
    reader->version = header.version;
    return SILT_OK;
}

// Some builds of zstd also read its early formats, which no Silt has written.
static bool is_one_zstd_frame(const uint8_t *stored, size_t size)
{
    const uint32_t magic = ZSTD_MAGICNUMBER;
    return size >= sizeof magic && memcmp(stored, &magic, sizeof magic) == 0 &&
           ZSTD_findFrameCompressedSize(stored, size) == size;
}

// Reads the next block. At the end mark it leaves `filled` at 0.
static silt_status fetch_block(reader *reader)
{
    frame *frame = &reader->frame;
    block_header header;
    TRY(fetch(reader, &header, sizeof header));
    TRY(check_header(reader, &header));
    frame->filled = reader->taken = 0;
    if (header.stored_size == 0)
        return SILT_OK;
    if (header.stored_size > MAX_STORED || header.plain_size == 0 || header.plain_size > BLOCK_SIZE)
        return damaged(reader, "a block's size is out of range");
    uint8_t *stored = frame->workspace->stored;
    TRY(fetch(reader, stored, header.stored_size));
    if (sl_digest(0, stored, header.stored_size) != header.checksum)
        return damaged(reader, "a block's checksum is wrong");
    if (!is_one_zstd_frame(stored, header.stored_size) ||
        ZSTD_decompressDCtx(frame->codec, frame->workspace->plain, header.plain_size, stored,
                            header.stored_size) != header.plain_size)
        return damaged(reader, "a block does not decompress");
    frame->filled = header.plain_size;
    return SILT_OK;
}

void sl_reader_begin(reader *reader)
{
    frame *frame = &reader->frame;
    frame->status = fetch_file_header(reader);
    if (frame->status == SILT_OK)
        (void)make_workspace(frame, ZSTD_createDCtx());
}

static silt_status read_plain(reader *reader, uint8_t *bytes, size_t size)
{
    frame *frame = &reader->frame;
    for (size_t done = 0; done < size;) {
        if (reader->taken == frame->filled)
            TRY(fetch_block(reader));
        if (frame->filled == 0)
            return damaged(reader, "it holds less than it announces");
        const size_t piece = smaller(size - done, frame->filled - reader->taken);
        memcpy(bytes + done, frame->workspace->plain + reader->taken, piece);
        reader->taken += (uint32_t)piece;
        done += piece;
    }
    return SILT_OK;
}

silt_status sl_read(reader *reader, void *bytes, size_t size)
{
    if (reader->frame.status == SILT_OK)
        reader->frame.status = read_plain(reader, bytes, size);
    return reader->frame.status;
}

silt_status sl_reader_refuse(reader *reader, silt_status status)
{
    if (status != SILT_OK)
        reader->frame.status = status;
    return status;
}

static silt_status expect_end(reader *reader)
{
    if (reader->taken == reader->frame.filled)
        TRY(fetch_block(reader));
    uint8_t byte;
    if (reader->frame.filled > 0 || fetch_some(reader, &byte, 1) > 0)
        return damaged(reader, "there are bytes after its end");
    return SILT_OK;
}

silt_status sl_reader_end(reader *reader, silt_status status)
{
    if (status == SILT_OK)
        status = reader->frame.status == SILT_OK ? expect_end(reader) : reader->frame.status;
    else if (reader->frame.status == SILT_OK && status != SILT_ERROR_MEMORY)
        status = damaged(reader, sl_error_message());
    ZSTD_freeDCtx(reader->frame.codec);
    sl_free(reader->frame.heap, reader->frame.workspace, sizeof(workspace));
    reader->frame.codec = NULL;
    reader->frame.workspace = NULL;
    return status;
}
