// Fuzzes the readers of snapshots and regions. What they accept must step, and load again once it is saved.
//
// Most inputs are what the blocks hold, and get a frame here. The rest are whole files, whose checksums are
// repaired.
#include "fuzz.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    HEADER = 16,
    SEALED_HEADER = HEADER + 8,
    ZSTD_OVERHEAD = 9 + 3, // of a frame with one block that is not compressed
    MOST_CONTENT = 1 << 17,
    OVERHEAD = 3 * SEALED_HEADER + ZSTD_OVERHEAD
};

static uint8_t *put(uint8_t *out, uint64_t value, size_t size)
{
    memcpy(out, &value, size);
    return out + size;
}

// `file` must be zeroed.
static void frame(uint8_t *file, const uint8_t *content, size_t size, uint64_t version, uint64_t kind)
{
    put(put(put(file, UINT64_C(0x1a0a0d544c495389), 8), version, 4), kind, 4);
    put(put(file + SEALED_HEADER, size + ZSTD_OVERHEAD, 4), size, 4);
    uint8_t *zstd = put(put(put(file + 2 * SEALED_HEADER, 0xfd2fb528, 4), 0xa0, 1), size, 4);
    memcpy(put(zstd, size << 3 | 1, 3), content, size);
}

static void repair_checksums(uint8_t *file, size_t size)
{
    uint64_t chain = 0;
    for (size_t at = 0; at + SEALED_HEADER <= size;) {
        uint32_t stored = 0;
        if (at > 0)
            memcpy(&stored, file + at, sizeof stored);
        if (stored > 0 && stored <= size - at - SEALED_HEADER)
            put(file + at + 8, XXH3_64bits(file + at + SEALED_HEADER, stored), 8);
        chain = XXH3_64bits_withSeed(file + at, HEADER, chain);
        put(file + at + HEADER, chain, 8);
        at += SEALED_HEADER + (size_t)stored;
    }
}

static void exercise(silt_world *world, const silt_host *host)
{
    static uint8_t saved[MOST_BYTES];
    size_t size;
    silt_checkpoint checkpoint;
    const uint64_t hash = silt_world_hash(world);
    if (silt_checkpoint_take(world, &checkpoint) != SILT_OK || silt_world_step(world) != SILT_OK ||
        silt_world_step(world) != SILT_OK || silt_snapshot_save(world, saved, sizeof saved, &size) != SILT_OK)
        return;
    silt_world *again = NULL;
    const silt_status status = silt_snapshot_load(saved, size, host, &again);
    require(status == SILT_OK || status == SILT_ERROR_MEMORY, "what was saved loads");
    require(!again || silt_world_hash(again) == silt_world_hash(world), "loading keeps the hash");
    silt_world_destroy(again);
    if (silt_checkpoint_restore(world, checkpoint) == SILT_OK)
        require(silt_world_hash(world) == hash, "restoring brings the hash back");
}

static void read_file(const uint8_t *file, size_t size, uint8_t mode)
{
    meter meter = {.most_bytes = MOST_BYTES};
    silt_host host = metered_host(&meter, 1);
    host.memory_budget = mode & INPUT_UNDER_BUDGET ? 0 : SILT_NO_BUDGET;
    silt_world *world = mode & INPUT_IS_REGION ? small_world(&host) : NULL;
    const uint64_t before = silt_world_hash(world);
    if ((world ? silt_region_import(world, 0, 0, file, size)
               : silt_snapshot_load(file, size, &host, &world)) == SILT_OK)
        exercise(world, &host);
    else
        require(silt_world_hash(world) == before, "a failure changes nothing");
    silt_world_destroy(world);
    require(meter.bytes == 0, "all memory is given back");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2 || size > MOST_CONTENT)
        return 0;
    const uint8_t mode = *data++;
    const size_t file_size = --size + (mode & INPUT_IS_FRAMED ? 0 : OVERHEAD);
    uint8_t *file = calloc(file_size, 1);
    require(file, "there is memory for the input");
    if (mode & INPUT_IS_FRAMED)
        memcpy(file, data, size);
    else
        frame(file, data, size, mode & INPUT_IS_VERSION_1 ? 1 : 2, mode & INPUT_IS_REGION ? 2 : 1);
    repair_checksums(file, file_size);
    read_file(file, file_size, mode);
    free(file);
    return 0;
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

// A byte put in or taken out shifts every later field, and the first check then refuses the input. So most
// mutations only overwrite, and more often near the start, where the records come before the pixels.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    static const uint8_t TELLING[] = {0,    1,    2,    3,    4,    0x3f, 0x40, 0x47,
                                      0x4b, 0x60, 0x7e, 0x7f, 0x80, 0xcb, 0xfe, 0xff};
    if (size < 2 || rand_r(&seed) % 4 == 0)
        return LLVMFuzzerMutate(data, size, most);
    const size_t reach = 1 + (size_t)rand_r(&seed) % size;
    uint8_t *byte = &data[(size_t)rand_r(&seed) % reach];
    const int roll = rand_r(&seed);
    *byte = roll & 1 ? TELLING[(size_t)(roll >> 1) % sizeof TELLING] : *byte ^ 1 << (roll >> 1) % 8;
    return size;
}
