// A camera crosses a world a million pixels wide, with only the strips around it in memory.
//
// A strip is generated when it first comes near, and goes to a file when it falls behind. On the way out the
// camera digs a shaft in each and drops a ball in. On the way back it finds them as it left them.
#include "example.h"

static const char HELP[] = "usage: stream\n\n"
                           "Keeps the strips of a large world around a camera, and the rest in a file.\n\n"
                           "Example:\n  stream\n";

enum {
    STRIP = 256, // px wide
    HEIGHT = 512,
    STRIPS = SILT_MAX_WORLD_SIZE / STRIP,
    LOADED_RADIUS = 2, // strips that are in memory on each side of the camera's
    START = 4000,
    JOURNEY = 40, // strips
    STEPS_PER_STRIP = 30,
    SHAFT_BOTTOM = 300,
    MAX_STRIP_BYTES = 1 << 20 // bytes: more than its pixels take uncompressed
};

#define MIB 1048576.0

// Where each strip was last written in the file. A strip that was never written has a size of 0.
typedef struct store {
    FILE *file;
    long offsets[STRIPS], end;
    size_t sizes[STRIPS];
    uint8_t bytes[MAX_STRIP_BYTES];
} store;

static silt_rect strip_rect(int strip)
{
    return (silt_rect){strip * STRIP, 0, STRIP, HEIGHT};
}

static void generate(silt_world *world, int strip)
{
    silt_brush dirt, stones;
    silt_brush_init(&dirt, sizeof dirt, SILT_DIRT);
    silt_brush_init(&stones, sizeof stones, SILT_STONE);
    stones.fill = 0.2F;
    const int32_t surface = 180 + strip * 37 % 60;
    const silt_rect ground = {strip * STRIP, surface, STRIP, HEIGHT - surface};
    must(silt_region_drop(world, strip_rect(strip), SILT_AIR));
    must(silt_terrain_paint_rect(world, ground, &dirt));
    must(silt_terrain_paint_rect(world, ground, &stones));
}

static void load_strip(silt_world *world, store *store, int strip)
{
    const size_t size = store->sizes[strip];
    if (size == 0) {
        generate(world, strip);
        return;
    }
    if (fseek(store->file, store->offsets[strip], SEEK_SET) != 0 ||
        fread(store->bytes, size, 1, store->file) != 1)
        exit_with_error("cannot read a strip from the file");
    must(silt_region_import(world, strip * STRIP, 0, store->bytes, size));
}

// A strip is dropped only once it is safely written. Steel takes its place, so that nothing falls off the
// end.
static void unload_strip(silt_world *world, store *store, int strip)
{
    size_t size;
    must(silt_region_export(world, strip_rect(strip), store->bytes, sizeof store->bytes, &size));
    if (fseek(store->file, store->end, SEEK_SET) != 0 || fwrite(store->bytes, size, 1, store->file) != 1 ||
        fflush(store->file) != 0)
        exit_with_error("cannot write a strip to the file");
    store->offsets[strip] = store->end;
    store->sizes[strip] = size;
    store->end += (long)size;
    must(silt_region_drop(world, strip_rect(strip), SILT_STEEL));
}

// Moves the window of strips, and the wall at each end of it, when the camera has entered `strip`.
static void follow(silt_world *world, store *store, int strip, int direction)
{
    const int ahead = strip + direction * LOADED_RADIUS, behind = strip - direction * (LOADED_RADIUS + 1);
    load_strip(world, store, ahead);
    must(silt_region_drop(world, strip_rect(ahead + direction), SILT_STEEL));
    unload_strip(world, store, behind);
    must(silt_region_drop(world, strip_rect(behind - direction), SILT_AIR));
}

static void dig_shaft_and_drop_ball(silt_world *world, int strip)
{
    const double middle = (strip + 0.5) * STRIP;
    for (int y = 160; y <= SHAFT_BOTTOM - 12; y += 8)
        must(silt_terrain_dig(world, (silt_point){middle, y}, 12));
    silt_body_def ball;
    silt_body_def_init(&ball, sizeof ball);
    ball.position = (silt_point){middle, 250};
    ball.user_data = (uint64_t)strip; // unlike the body's id, this survives export and import
    must(silt_body_create(world, &ball, NULL));
}

// Reads the strip's ball as a renderer would: in floats, measured from the camera.
static bool ball_is_in_shaft(const silt_world *world, int strip)
{
    const silt_point camera = {(strip + 0.5) * STRIP, SHAFT_BOTTOM};
    silt_sprite sprite;
    uint32_t count;
    must(silt_bodies_read_sprites(world, camera, strip_rect(strip), &sprite, sizeof sprite, 1, &count));
    silt_body_state ball = {0};
    if (count == 1)
        must(silt_body_get(world, sprite.body, &ball, sizeof ball));
    return ball.user_data == (uint64_t)strip && sprite.position.y > -8 && sprite.position.y < 0;
}

// Steps the world for a while. Returns the larger of `peak_bytes` and the memory that the world then holds.
static uint64_t simulate(silt_world *world, uint64_t peak_bytes)
{
    for (int step = 0; step < STEPS_PER_STRIP; step++)
        must(silt_world_step(world));
    // A game would redraw these. Until they are taken, the world keeps a note of each.
    silt_rect changed;
    for (uint32_t count = 1; count > 0;)
        must(silt_terrain_take_changes(world, &changed, 1, &count));
    silt_memory memory;
    must(silt_world_get_memory(world, &memory, sizeof memory));
    return memory.bytes > peak_bytes ? memory.bytes : peak_bytes;
}

int main(int argc, char **argv)
{
    handle_standard_options(argc, argv, HELP);
    static store store;
    store.file = tmpfile();
    if (!store.file)
        exit_with_error("cannot make a temporary file");
    silt_world_config config;
    silt_world_config_init(&config, sizeof config);
    config.width = STRIPS * STRIP;
    config.height = HEIGHT;
    silt_world *world;
    must(silt_world_create(&config, NULL, &world));
    for (int strip = START - LOADED_RADIUS; strip <= START + LOADED_RADIUS; strip++)
        load_strip(world, &store, strip);

    uint64_t peak_bytes = 0;
    int strip = START, found = 0;
    while (strip < START + JOURNEY) {
        dig_shaft_and_drop_ball(world, strip);
        peak_bytes = simulate(world, peak_bytes);
        follow(world, &store, ++strip, 1);
    }
    while (strip > START) {
        follow(world, &store, --strip, -1);
        peak_bytes = simulate(world, peak_bytes);
        found += ball_is_in_shaft(world, strip);
    }
    printf("Found %d of %d balls at the bottom of their shafts.\n", found, JOURNEY);
    printf("The journey crossed %.1f MiB of pixels. The world held at most %.1f MiB, and the file has %.1f "
           "MiB.\n",
           (double)JOURNEY * STRIP * HEIGHT * sizeof(silt_pixel) / MIB, (double)peak_bytes / MIB,
           (double)store.end / MIB);
    silt_world_destroy(world);
    fclose(store.file);
    return found == JOURNEY ? EXIT_SUCCESS : EXIT_FAILURE;
}
