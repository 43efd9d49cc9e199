// Two armies of 5,000 exchange fire. Every unit chooses a target on every step and none dies, so the load is
// constant. The time covers the step and both armies' commands.
#include "bench/battle.h"

#include "common/army.h"
#include "common/noise.h"

enum {
    SIDES = 2,
    COLUMNS = 10,
    ROWS = 500,
    UNITS = SIDES * COLUMNS * ROWS,
    SPACING = 10, // px
    GAP = 200,    // px between the fronts
    MARGIN = 50,
    // A shot flies for about a second, so this keeps two in the air for each unit.
    RELOAD = 29,
    SHOT_SPEED = 250,
    WARM_UP_STEPS = 90 // until the number of shots in flight is steady
};

// Units are heavy and damped, so that hits do not break up the formation.
static const float UNIT_RADIUS = 3, UNIT_DENSITY = 100, UNIT_DAMPING = 4;

typedef struct battle {
    silt_world *world;
    army armies[SIDES];
    uint64_t next_index;
    uint64_t steps, shots; // summed over the steps
} battle;

static silt_status create_army(battle *battle, int side)
{
    army *army = &battle->armies[side];
    army_init(army);
    army->category = 1U << side;
    army->enemies = 1U << (SIDES - 1 - side);
    army->stops = 0;
    army->range = army->sight = GAP + 2 * COLUMNS * SPACING;
    army->reload = RELOAD;
    army->shot_speed = SHOT_SPEED;
    army->frailty = 0;

    silt_body_def unit;
    silt_body_def_init(&unit, sizeof unit);
    unit.radius = UNIT_RADIUS;
    unit.density = UNIT_DENSITY;
    unit.damping = UNIT_DAMPING;
    unit.category = army->category;
    silt_status status = SILT_OK;
    for (int i = 0; i < COLUMNS * ROWS && status == SILT_OK; i++) {
        const int column = i % COLUMNS, row = i / COLUMNS;
        const double jitter = SPACING - 2 * UNIT_RADIUS;
        unit.position = (silt_point){MARGIN + side * (COLUMNS * SPACING + GAP) + column * SPACING +
                                         jitter * white_noise(i, side),
                                     MARGIN + row * SPACING + jitter * white_noise(i, SIDES + side)};
        unit.user_data = battle->next_index++;
        status = silt_body_create(battle->world, &unit, NULL);
    }
    return status;
}

static silt_status step_battle(void *context)
{
    battle *battle = context;
    silt_status status = silt_world_step(battle->world);
    for (int side = 0; side < SIDES && status == SILT_OK; side++)
        status = army_command(&battle->armies[side], battle->world, &battle->next_index);
    silt_stats stats = {0};
    (void)silt_world_get_stats(battle->world, &stats, sizeof stats);
    battle->shots += stats.bodies - UNITS;
    battle->steps++;
    return status;
}

silt_status bench_battle(bench_context *bench)
{
    battle battle = {0};
    silt_status status = bench_create_top_down_world(bench, SIDES * (MARGIN + COLUMNS * SPACING) + GAP,
                                                     ROWS * SPACING + 2 * MARGIN, &battle.world);
    for (int side = 0; side < SIDES && status == SILT_OK; side++)
        status = create_army(&battle, side);
    for (int step = 0; step < WARM_UP_STEPS && status == SILT_OK; step++)
        status = step_battle(&battle);
    battle.steps = battle.shots = 0;
    bench_row *row = bench_add_row(bench, SILT_ENGINE_NAME, UNITS);
    if (status == SILT_OK)
        status = bench_time(bench, row, step_battle, &battle);
    row->metric =
        (metric){"shots_in_flight", "", " shots in flight", 0, (double)battle.shots / (double)battle.steps};
    row->hash = silt_world_hash(battle.world);
    silt_world_destroy(battle.world);
    return status;
}
