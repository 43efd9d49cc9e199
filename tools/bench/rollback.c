// What rollback costs in a world of 100 million pixels with one active screen.
//
// It repeats a game's worst frame: take a checkpoint, step, restore, step again and hash. Copy-on-write moves
// some of the work into the steps, so those are timed too. Then it takes the same steps with no checkpoints,
// as the baseline.
#include "bench/rollback.h"

#include "common/attempt.h"
#include "common/basics.h"

#include <math.h>
#include <stdlib.h>

enum {
    SIDE = 10000,
    BALL_COLUMNS = 100,
    BALL_ROWS = 20,
    WARM_UP_STEPS = 20, // steps, in which the fresh rock falls asleep
    RING_SIZE = 8,      // checkpoints that are held at a time
    TILE_BYTES = SILT_TILE_SIZE * SILT_TILE_SIZE * sizeof(silt_pixel),
    BODY_BYTES = 152, // as the world holds it, without its contacts
    PARTICLE_BYTES = 24
};

static const silt_rect SCREEN = {4000, 4000, 1920, 1080};

typedef enum task {
    TASK_STEP,
    TASK_CHECKPOINT,
    TASK_RESTORE,
    TASK_HASH,
    TASK_FIRST_TRY,
    TASK_REPLAY,
    TASK_SAVE,
    TASK_LOAD,
    TASK_COUNT
} task;

static const char *const TASK_NAMES[TASK_COUNT] = {"step",      "checkpoint", "restore", "hash",
                                                   "first try", "replay",     "save",    "load"};

// Rock of four shades in blocks of 4 px, so that no two tiles are alike and none is shared.
static silt_status write_rock(silt_world *world)
{
    silt_pixel(*rows)[SIDE] = calloc(SILT_TILE_SIZE, sizeof *rows);
    silt_status status = rows ? SILT_OK : SILT_ERROR_MEMORY;
    for (int32_t top = 0; top < SIDE && status == SILT_OK; top += SILT_TILE_SIZE) {
        for (uint32_t y = 0; y < SILT_TILE_SIZE; y++) {
            for (uint32_t x = 0; x < SIDE; x++) {
                const uint32_t block = ((top + y) / 4 * SIDE + x / 4) * 0x9e3779b1U;
                const uint8_t shade = (uint8_t)(80 + 10 * ((block ^ block >> 15) * 0x85ebca6bU >> 30));
                rows[y][x] =
                    (silt_pixel){shade, shade, shade, SILT_PIXEL_SOLID | SILT_PIXEL_DESTRUCTIBLE, SILT_STONE};
            }
        }
        status = silt_terrain_write(world, (silt_rect){0, top, SIDE, SILT_TILE_SIZE}, *rows, sizeof *rows);
    }
    free(rows);
    return status;
}

// Sand falls on the left of the screen, balls in the middle, and a dam breaks on the right.
static silt_status fill_screen(silt_world *world)
{
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, SILT_AIR);
    ATTEMPT(silt_terrain_paint_rect(world, SCREEN, &brush));
    brush.material = SILT_SAND;
    brush.fill = 0.3F;
    ATTEMPT(silt_terrain_paint_rect(world, (silt_rect){SCREEN.x, SCREEN.y, 640, 400}, &brush));
    silt_body_def ball;
    silt_body_def_init(&ball, sizeof ball);
    for (int row = 0; row < BALL_ROWS; row++) {
        for (int column = 0; column < BALL_COLUMNS; column++) {
            ball.position = (silt_point){SCREEN.x + 660 + 9 * column + row % 2, SCREEN.y + 860 + 9 * row};
            ATTEMPT(silt_body_create(world, &ball, NULL));
        }
    }
    const silt_rect lake = {SCREEN.x + SCREEN.width - 200, SCREEN.y + SCREEN.height - 200, 200, 200};
    return silt_particles_fill(world, lake, SILT_WATER, (silt_vec){0, 0}, NULL);
}

typedef struct stopwatch {
    uint64_t last_ns, totals_ns[TASK_COUNT];
} stopwatch;

// Adds the time since the last lap to `task`, and passes on the task's `status`.
static silt_status lap(stopwatch *watch, task task, silt_status status)
{
    const uint64_t now_ns = monotonic_ns();
    watch->totals_ns[task] += now_ns - watch->last_ns;
    watch->last_ns = now_ns;
    return status;
}

static silt_status release_all(silt_world *world, const silt_checkpoint *checkpoints, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ATTEMPT(silt_checkpoint_release(world, checkpoints[i]));
    return SILT_OK;
}

static silt_status time_rollbacks(silt_world *world, bench_row *rows, stopwatch *watch)
{
    silt_checkpoint ring[RING_SIZE] = {0};
    watch->last_ns = monotonic_ns();
    for (uint32_t step = 0; step < rows->steps; step++) {
        silt_checkpoint *newest = &ring[step % RING_SIZE];
        ATTEMPT(silt_checkpoint_release(world, *newest));
        ATTEMPT(lap(watch, TASK_CHECKPOINT, silt_checkpoint_take(world, newest)));
        ATTEMPT(lap(watch, TASK_FIRST_TRY, silt_world_step(world)));
        ATTEMPT(lap(watch, TASK_RESTORE, silt_checkpoint_restore(world, *newest)));
        ATTEMPT(lap(watch, TASK_REPLAY, silt_world_step(world)));
        rows[TASK_REPLAY].hash = silt_world_hash(world);
        lap(watch, TASK_HASH, SILT_OK);
    }
    return release_all(world, ring, RING_SIZE);
}

static silt_status time_plain_steps(silt_world *world, bench_row *rows, stopwatch *watch)
{
    watch->last_ns = monotonic_ns();
    for (uint32_t step = 0; step < rows->steps; step++)
        ATTEMPT(lap(watch, TASK_STEP, silt_world_step(world)));
    rows[TASK_STEP].hash = silt_world_hash(world);
    return SILT_OK;
}

// Adds the size of what changed: the tiles written since the last call, the awake bodies and the particles.
static silt_status add_changed_bytes(silt_world *world, uint64_t *bytes)
{
    silt_rect tile;
    for (uint32_t count = 1; count > 0; *bytes += count * TILE_BYTES)
        ATTEMPT(silt_terrain_take_changes(world, &tile, 1, &count));
    silt_stats stats;
    ATTEMPT(silt_world_get_stats(world, &stats, sizeof stats));
    *bytes += stats.awake_bodies * BODY_BYTES + stats.particles * PARTICLE_BYTES;
    return SILT_OK;
}

// Measures the memory that checkpoints add. Only the second half of them counts, because the first half uses
// up the world's spare blocks.
static silt_status measure_checkpoint_memory(silt_world *world, bench_row *row)
{
    silt_checkpoint held[2 * RING_SIZE];
    silt_memory halfway, memory;
    uint64_t changed_bytes = 0;
    for (size_t i = 0; i < LENGTH_OF(held); i++) {
        ATTEMPT(silt_world_step(world));
        ATTEMPT(silt_checkpoint_take(world, &held[i]));
        ATTEMPT(add_changed_bytes(world, &changed_bytes));
        ATTEMPT(silt_world_get_memory(world, i < RING_SIZE ? &halfway : &memory, sizeof memory));
        changed_bytes = i < RING_SIZE ? 0 : changed_bytes;
    }
    row->metric = (metric){"bytes_per_changed_byte", "adds ", "x the changes", 2,
                           ((double)memory.bytes - (double)halfway.bytes) / (double)changed_bytes};
    return release_all(world, held, LENGTH_OF(held));
}

// The loaded world replaces the saved one, so that two are never in memory at once.
static silt_status time_snapshot(silt_world **world, const silt_host *host, bench_row *rows, stopwatch *watch)
{
    // The buffer is generous, but its untouched pages cost nothing.
    const size_t capacity = (size_t)SIDE * SIDE;
    uint8_t *bytes = malloc(capacity);
    size_t size = 0;
    watch->last_ns = monotonic_ns();
    silt_status status =
        lap(watch, TASK_SAVE, bytes ? silt_snapshot_save(*world, bytes, capacity, &size) : SILT_ERROR_MEMORY);
    silt_world_destroy(*world);
    *world = NULL;
    watch->last_ns = monotonic_ns();
    if (status == SILT_OK)
        status = lap(watch, TASK_LOAD, silt_snapshot_load(bytes, size, host, world));
    free(bytes);
    rows[TASK_SAVE].metric = (metric){"file_mib", "", " MiB", 1, (double)size / BYTES_PER_MIB};
    rows[TASK_LOAD].hash = silt_world_hash(*world);
    return status;
}

static silt_status time_round(bench_context *bench, silt_world **world, stopwatch *watch)
{
    silt_world_config config;
    silt_world_config_init(&config, sizeof config);
    config.width = config.height = SIDE;
    config.sleep = 0;
    ATTEMPT(bench_create_world(bench, &config, world));
    ATTEMPT(write_rock(*world));
    ATTEMPT(fill_screen(*world));
    for (int step = 0; step < WARM_UP_STEPS; step++)
        ATTEMPT(silt_world_step(*world));

    // The first hash and the first checkpoint read the whole world, once.
    silt_checkpoint start;
    silt_world_hash(*world);
    ATTEMPT(silt_checkpoint_take(*world, &start));
    ATTEMPT(measure_checkpoint_memory(*world, &bench->rows[TASK_CHECKPOINT]));
    ATTEMPT(silt_checkpoint_restore(*world, start));
    ATTEMPT(time_rollbacks(*world, bench->rows, watch));
    ATTEMPT(silt_checkpoint_restore(*world, start));
    ATTEMPT(silt_checkpoint_release(*world, start));
    ATTEMPT(time_plain_steps(*world, bench->rows, watch));
    return time_snapshot(world, &bench->host, bench->rows, watch);
}

silt_status bench_rollback(bench_context *bench)
{
    bench_row *rows = bench->rows;
    for (task task = 0; task < TASK_COUNT; task++)
        bench_add_row(bench, TASK_NAMES[task], (uint64_t)SIDE * SIDE)->ms_per_step = INFINITY;
    rows[TASK_SAVE].steps = rows[TASK_LOAD].steps = 1;
    for (uint32_t round = 0; round < bench->repeat; round++) {
        stopwatch watch = {0};
        silt_world *world = NULL;
        const silt_status status = time_round(bench, &world, &watch);
        silt_world_destroy(world);
        ATTEMPT(status);
        for (task task = 0; task < TASK_COUNT; task++)
            rows[task].ms_per_step =
                fmin(rows[task].ms_per_step, (double)watch.totals_ns[task] / NS_PER_MS / rows[task].steps);
    }
    for (task task = TASK_STEP + 1; task < TASK_COUNT; task++)
        compare_rows(&rows[task], &rows[TASK_STEP]);
    return SILT_OK;
}
