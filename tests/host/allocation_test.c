// In a busy world, a call that is refused memory either says so or gives its full result.
//
// Refusing every allocation of every call for many seeds would take minutes. So each call is first run with
// many seeds, and each allocation is told apart by its call stack. Then the first, the second and the last
// allocation from each stack are refused, in the first run that has them.
#include "state/calls.h"
#include "support/busy.h"

#include <execinfo.h>
#include <stdlib.h>
#include <string.h>

enum {
    SEEDS = 24,
    MAX_FRAMES = 48,
    MAX_ALLOCATIONS = 1 << 14, // in one call
    MAX_SITES = 1 << 12,
    LAKE_SIZE = 256 // px
};

static const uint64_t ALL_THE_REST = UINT64_MAX / 2;

// A world fresh from a snapshot has no room to spare, so a call makes every allocation that it can.
typedef struct rig {
    saved file;
    bool strained; // a checkpoint shares the world's pages, and they are packed
    meter meter;
    silt_allocator metered;
    bool recording;
    uint32_t allocation_count, tried_count;
    uint64_t stacks[MAX_ALLOCATIONS]; // a hash of each allocation's call stack
    uint64_t tried[MAX_SITES];
} rig;

// What a call did.
typedef struct outcome {
    silt_status status;
    uint64_t hash, next_hash; // after the call, and after one more step
} outcome;

static void *allocate(void *context, size_t size, size_t alignment)
{
    rig *rig = context;
    if (rig->recording && rig->allocation_count < MAX_ALLOCATIONS) {
        void *frames[MAX_FRAMES];
        const size_t count = (size_t)backtrace(frames, MAX_FRAMES);
        rig->stacks[rig->allocation_count++] = XXH3_64bits(frames, count * sizeof *frames);
    }
    return rig->metered.allocate(rig->metered.context, size, alignment);
}

static void release(void *context, void *memory, size_t size)
{
    const rig *rig = context;
    rig->metered.release(rig->metered.context, memory, size);
}

static silt_world *set_up(rig *rig)
{
    silt_host host = metered_host(&rig->meter, 1);
    rig->metered = host.allocator;
    host.allocator = (silt_allocator){allocate, release, rig};
    host.memory_budget = rig->strained ? 0 : SILT_NO_BUDGET;
    silt_world *world = NULL;
    OK(silt_snapshot_load(rig->file.bytes, rig->file.size, &host, &world));
    if (rig->strained)
        take(world);
    return world;
}

static void tear_down(const rig *rig, silt_world *world)
{
    silt_world_destroy(world);
    cr_assert_eq(rig->meter.bytes, 0, "memory leaks");
}

static outcome finish(rig *rig, silt_world *world, silt_status status)
{
    outcome outcome = {.status = status, .hash = silt_world_hash(world)};
    run(world, 1);
    outcome.next_hash = silt_world_hash(world);
    tear_down(rig, world);
    return outcome;
}

// Whether a recorded allocation is of a kind that has not been refused yet. It then counts as tried.
static bool is_new(rig *rig, uint32_t index)
{
    uint32_t earlier = 0, later = 0;
    for (uint32_t i = 0; i < rig->allocation_count; i++) {
        earlier += rig->stacks[i] == rig->stacks[index] && i < index;
        later += rig->stacks[i] == rig->stacks[index] && i > index;
    }
    if (earlier > 1 && later > 0)
        return false;
    const uint64_t site = rig->stacks[index] + (earlier > 1 ? 2 : earlier);
    for (uint32_t i = 0; i < rig->tried_count; i++)
        if (rig->tried[i] == site)
            return false;
    cr_assert_lt(rig->tried_count, MAX_SITES);
    rig->tried[rig->tried_count++] = site;
    return true;
}

// NOLINTBEGIN(readability-non-const-parameter): these are calls

static silt_status step(silt_world *world, uint64_t *seed)
{
    (void)seed;
    return silt_world_step(world);
}

static silt_status stamp(silt_world *world, uint64_t *seed)
{
    enum {
        SIDE = 80
    };
    static uint8_t rgba[SIDE][SIDE * 4];
    memset(rgba, 200, sizeof rgba);
    silt_image *image;
    OK(silt_image_from_rgba(rgba[0], SIDE, SIDE, sizeof *rgba, NULL, &image));
    silt_stamp stamp;
    silt_stamp_init(&stamp, sizeof stamp);
    stamp.x = pick(seed, 0, LAKE_SIZE);
    stamp.y = pick(seed, 0, LAKE_SIZE);
    stamp.palette = 1;
    const silt_status status = silt_terrain_stamp(world, image, &stamp, NULL);
    silt_image_destroy(image);
    return status;
}

static silt_status keep_and_look(silt_world *world, uint64_t *seed)
{
    static uint8_t bytes[LAKE_SIZE * LAKE_SIZE * 16];
    silt_view view;
    silt_view_init(&view, sizeof view, LAKE_SIZE, LAKE_SIZE);
    view.origin.y = pick(seed, 0, LAKE_SIZE / 2);
    silt_checkpoint checkpoint;
    ATTEMPT(silt_draw(world, &view, bytes, (size_t)LAKE_SIZE * 4));
    ATTEMPT(silt_checkpoint_take(world, &checkpoint));
    ATTEMPT(silt_checkpoint_restore(world, checkpoint));
    return silt_snapshot_save(world, bytes, sizeof bytes, &(size_t){0});
}

// NOLINTEND(readability-non-const-parameter)

static void refuse(rig *rig, const call *call, uint64_t seed, uint32_t granted, uint64_t refused,
                   outcome full)
{
    silt_world *world = set_up(rig);
    const uint64_t before = silt_world_hash(world);
    meter_refuse(&rig->meter, granted, refused);
    const silt_status status = call->make(world, &(uint64_t){seed});
    meter_refuse(&rig->meter, 0, 0);
    if (status == SILT_ERROR_MEMORY) {
        // A step that says that it ran out of memory may have done a part of its work.
        cr_expect(call->make == step || silt_world_hash(world) == before,
                  "%s failed at allocation %u, and changed the world", call->name, granted);
        tear_down(rig, world);
        return;
    }
    const outcome got = finish(rig, world, status);
    cr_expect(got.status == full.status && got.hash == full.hash && got.next_hash == full.next_hash,
              "%s hid the refusal of allocation %u", call->name, granted);
}

static void try_seed(rig *rig, const call *call, uint64_t seed)
{
    silt_world *world = set_up(rig);
    (void)silt_world_hash(world);
    rig->allocation_count = 0;
    rig->recording = true;
    const silt_status status = call->make(world, &(uint64_t){seed});
    rig->recording = false;

    outcome full = {0};
    for (uint32_t i = 0; i < rig->allocation_count; i++) {
        if (!is_new(rig, i))
            continue;
        if (world)
            full = finish(rig, world, status);
        world = NULL;
        refuse(rig, call, seed, i, 1, full);
        refuse(rig, call, seed, i, ALL_THE_REST, full);
    }
    silt_world_destroy(world);
}

static void try_call(rig *rig, const call *call, uint64_t seeds)
{
    for (uint64_t seed = 1; seed <= seeds; seed++)
        try_seed(rig, call, seed * 7919);
}

// Destroys the world.
static void try_every_call(silt_world *world, bool strained)
{
    static rig rig;
    rig = (struct rig){.file = save(world), .strained = strained};
    silt_world_destroy(world);
    for (int32_t i = 0; i < CALL_COUNT; i++)
        try_call(&rig, &CALLS[i], SEEDS);
    try_call(&rig, &(call){"stamp", stamp}, 4);
    try_call(&rig, &(call){"keep_and_look", keep_and_look}, 1);
    try_call(&rig, &(call){"step", step}, 1);
    cr_expect_gt(rig.tried_count, 100);
    free(rig.file.bytes);
}

static silt_world *busy_world(void)
{
    const silt_host host = host_with(1, SILT_NO_BUDGET);
    silt_world *world;
    OK(busy_create(&host, &world));
    for (int i = 0; i < 45; i++)
        OK(busy_step(world));
    return world;
}

// Nearly any place here is in water or in sand, so whatever is put there displaces some.
static silt_world *lake_world(void)
{
    silt_world *world = new_world(LAKE_SIZE, LAKE_SIZE);
    paint(world, SILT_WATER, 0, 40, LAKE_SIZE, 150);
    paint(world, SILT_SAND, 0, 190, LAKE_SIZE, LAKE_SIZE - 190);
    for (int i = 0; i < 12; i++) {
        silt_body_def def = ball(18 + 20 * i, 30 + 18 * i, 7);
        def.density = i % 2 ? 0.5F : 2;
        def.type = i % 5 == 4 ? SILT_BODY_STATIC : SILT_BODY_DYNAMIC;
        add(world, def);
    }
    run(world, 5);
    return world;
}

Test(allocation, busy_world_hides_no_refusal)
{
    try_every_call(busy_world(), false);
}

Test(allocation, busy_world_with_shared_and_packed_pages_hides_no_refusal)
{
    try_every_call(busy_world(), true);
}

Test(allocation, lake_with_shared_and_packed_pages_hides_no_refusal)
{
    try_every_call(lake_world(), true);
}
