// The frame around a snapshot or a region: a header, then blocks that are compressed and checksummed one by
// one, so that neither side ever holds more than a block. docs/formats.md describes it.
//
// The first failure sticks. Writes after it do nothing, so callers need not check each one.
#pragma once

#include "base/array.h"

#include <stdio.h>

typedef enum frame_kind {
    FRAME_SNAPSHOT = 1,
    FRAME_REGION = 2
} frame_kind;

// What a writer and a reader have in common.
typedef struct frame {
    heap *heap;
    FILE *file; // null for a buffer
    frame_kind kind;
    silt_status status;
    uint64_t chain; // the last header's checksum, which seeds the next
    size_t offset;  // in the file or the buffer
    struct workspace *workspace;
    void *codec;
    uint32_t filled; // how many bytes the uncompressed block holds
} frame;

// Set `frame`'s first three fields, and the buffer if there is no file.
typedef struct writer {
    frame frame;
    uint8_t *buffer;
    size_t capacity;
} writer;

void sl_writer_begin(writer *writer);
void sl_write(writer *writer, const void *bytes, size_t size);

// Afterwards `frame.offset` is the file's size, even if that was over the buffer's capacity.
silt_status sl_writer_end(writer *writer);

typedef struct reader {
    frame frame;
    const uint8_t *buffer;
    size_t size;
    uint32_t taken;   // how many bytes of the uncompressed block have been read
    uint32_t version; // of the file's format
} reader;

// Whether bytes start with the signature, with a part of it, or with it but for one wrong byte.
bool sl_has_signature(const void *bytes, size_t size);

void sl_reader_begin(reader *reader);
silt_status sl_read(reader *reader, void *bytes, size_t size);

// Returns `status`. If that is a failure, sl_reader_end reports it as it is, and not as damage.
silt_status sl_reader_refuse(reader *reader, silt_status status);

// `status` is the outcome of parsing. If that refused a value, the bytes are reported as damaged.
silt_status sl_reader_end(reader *reader, silt_status status);
