#include "base/shared_copy.h"

#include <string.h>

enum {
    PIECE_SIZE = 4096 // bytes: some 40 joints, and large enough that allocating it costs less than filling it
};

typedef struct piece {
    uint32_t refs, size;
    unsigned char bytes[];
} piece;

static bool piece_equals(const piece *piece, const void *bytes, size_t size)
{
    return piece->size == size && memcmp(piece->bytes, bytes, size) == 0;
}

static piece *make_piece(heap *heap, const void *bytes, uint32_t size, piece *earlier)
{
    if (earlier && piece_equals(earlier, bytes, size)) {
        earlier->refs++;
        return earlier;
    }
    piece *made = sl_alloc(heap, sizeof *made + size);
    if (made) {
        *made = (piece){1, size};
        memcpy(made->bytes, bytes, size);
    }
    return made;
}

bool sl_shared_copy_make(heap *heap, const void *bytes, size_t size, const shared_copy *earlier,
                         shared_copy *made)
{
    if (!ARRAY_RESERVE(heap, made->pieces, (size + PIECE_SIZE - 1) / PIECE_SIZE))
        return false;
    for (uint32_t i = 0; made->size < size; i++) {
        const uint32_t length = size - made->size < PIECE_SIZE ? (uint32_t)(size - made->size) : PIECE_SIZE;
        piece *piece = make_piece(heap, (const char *)bytes + made->size, length,
                                  i < earlier->pieces.count ? earlier->pieces.at[i] : NULL);
        if (!piece)
            return false;
        made->pieces.at[made->pieces.count++] = piece;
        made->size += length;
    }
    return true;
}

void sl_shared_copy_free(heap *heap, shared_copy *copy)
{
    for (uint32_t i = 0; i < copy->pieces.count; i++) {
        piece *piece = copy->pieces.at[i];
        if (--piece->refs == 0)
            sl_free(heap, piece, sizeof *piece + piece->size);
    }
    ARRAY_FREE(heap, copy->pieces);
}

bool sl_shared_copy_equals(const shared_copy *copy, const void *bytes, size_t size)
{
    bool equal = copy->size == size;
    for (size_t i = 0; equal && i < copy->pieces.count; i++)
        equal =
            piece_equals(copy->pieces.at[i], (const char *)bytes + i * PIECE_SIZE, copy->pieces.at[i]->size);
    return equal;
}

void sl_shared_copy_read(const shared_copy *copy, void *bytes)
{
    for (size_t i = 0; i < copy->pieces.count; i++)
        memcpy((char *)bytes + i * PIECE_SIZE, copy->pieces.at[i]->bytes, copy->pieces.at[i]->size);
}
