// Writes the files that fixture_test.c opens: `ninja -C build fixture`. Once a version of the format is
// released its files must never be written again. A new version gets new ones beside them.
#include "inventory.h"
#include "showcase.h"

enum {
    STEPS = 100 // by which some bodies sleep, and a joint has broken
};

static silt_status write_files(silt_world *world, FILE *region, FILE *inventory)
{
    static uint8_t bytes[1 << 16];
    size_t size;
    ATTEMPT(showcase_play(world, STEPS));
    ATTEMPT(silt_snapshot_save_file(world, FIXTURE "2.silt"));
    ATTEMPT(
        silt_region_export(world, (silt_rect){0, 0, DIORAMA_SIZE, DIORAMA_SIZE}, bytes, sizeof bytes, &size));
    fwrite(bytes, 1, size, region);
    // This is of the world that was saved, so that it owes nothing to the reader.
    ATTEMPT(inventory_of_showcase(world, inventory));
    return inventory_of_diorama(bytes, size, inventory);
}

static bool closes(FILE *file)
{
    const bool written = file && !ferror(file);
    return file && fclose(file) == 0 && written;
}

int main(void)
{
    FILE *region = fopen(FIXTURE "2.region", "wb"), *inventory = fopen(FIXTURE "2.txt", "w");
    silt_host host;
    silt_host_init(&host, sizeof host);
    silt_world *world = NULL;
    bool done = region && inventory && showcase_create(&host, &world) == SILT_OK &&
                write_files(world, region, inventory) == SILT_OK;
    done &= closes(region);
    done &= closes(inventory);
    silt_world_destroy(world);
    fprintf(stderr, "%s " FIXTURE "2.*. %s\n", done ? "Wrote" : "Could not write", silt_error_message());
    return !done;
}
