// Fuzzes the PNG, BMP and TGA readers, and stamps what they accept.
#include "fuzz.h"

#include <zlib.h>

enum {
    PNG_SIGNATURE_SIZE = 8,
    CHUNK_OVERHEAD = 12 // length, type and CRC
};

static uint32_t big_endian(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static void repair_crcs(uint8_t *png, size_t size)
{
    for (size_t at = PNG_SIGNATURE_SIZE; at + CHUNK_OVERHEAD <= size;) {
        const size_t length = big_endian(png + at);
        if (length > size - at - CHUNK_OVERHEAD)
            return;
        const uLong crc = crc32(0, png + at + 4, (uInt)length + 4);
        at += CHUNK_OVERHEAD + length;
        for (size_t i = 0; i < 4; i++)
            png[at - 1 - i] = (uint8_t)(crc >> 8 * i);
    }
}

static void stamp(const silt_image *image, const silt_host *host)
{
    silt_world *world = small_world(host);
    silt_stamp stamp;
    silt_stamp_init(&stamp, sizeof stamp);
    stamp.air_color = SILT_AIR_COLOR_NONE;
    stamp.indices = &(silt_stamp_rule){1, SILT_SAND};
    stamp.index_count = 1;
    if (silt_terrain_stamp(world, image, &stamp, NULL) == SILT_ERROR_ARGUMENT) {
        stamp.index_count = 0;
        require(silt_terrain_stamp(world, image, &stamp, NULL) == SILT_OK, "a decoded image can be stamped");
    }
    silt_world_destroy(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *bytes = malloc(size);
    require(bytes, "there is memory for the input");
    memcpy(bytes, data, size);
    if (size > PNG_SIGNATURE_SIZE && memcmp(bytes + 1, "PNG", 3) == 0)
        repair_crcs(bytes, size);

    meter meter = {.most_bytes = MOST_BYTES};
    const silt_host host = metered_host(&meter, 1);
    silt_image *image = NULL;
    if (silt_image_decode(bytes, size, &host.allocator, &image) == SILT_OK) {
        meter.most_bytes = 0;
        stamp(image, &host);
    }
    silt_image_destroy(image);
    require(meter.bytes == 0, "all memory is given back");
    free(bytes);
    return 0;
}
