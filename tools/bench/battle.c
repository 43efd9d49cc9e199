// Two armies of 5,000 exchange fire. Every unit chooses a target on every step, and none dies, so the work
// stays the same. The time is that of the step and of all the armies' commands.
#include "bench/studies.h"

#include "common/army.h"
#include "common/noise.h"

enum {
    SIDES = 2,
    RANKS = 10,
    FILES = 500,
    UNITS = SIDES * RANKS * FILES,
    PITCH = 10, // px
    GAP = 200,  // px between the fronts
    MARGIN = 50,
    // A shot flies for about a second, so this keeps two in the air for each unit.
    RELOAD = 29,
    SHOT_SPEED = 250,
    WARM_UP_STEPS = 90
};

static const float UNIT_RADIUS = 3, UNIT_DENSITY = 100, UNIT_DAMPING = 4;

typedef struct battle {
    silt_world *world;
    army armies[SIDES];
    uint64_t next_index;
    uint64_t steps, shots; // summed over the steps
} battle;

static silt_status draw_up(battle *battle, int side)
{
    army *army = &battle->armies[side];
    army_init(army);
    army->category = 1U << side;
    army->enemies = 1U << (SIDES - 1 - side);
    army->stops = 0;
    army->range = army->sight = GAP + 2 * RANKS * PITCH;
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
    for (int i = 0; i < RANKS * FILES && status == SILT_OK; i++) {
        const int rank = i % RANKS, file = i / RANKS;
        const double play = PITCH - 2 * UNIT_RADIUS;
        unit.position =
            (silt_point){MARGIN + side * (RANKS * PITCH + GAP) + rank * PITCH + play * white_noise(i, side),
                         MARGIN + file * PITCH + play * white_noise(i, SIDES + side)};
        unit.user_data = battle->next_index++;
        status = silt_body_create(battle->world, &unit, NULL);
    }
    return status;
}

static silt_status fight(void *context)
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

silt_status study_battle(inquiry *inquiry)
{
    battle battle = {0};
    silt_status status = inquiry_create_field(inquiry, SIDES * (MARGIN + RANKS * PITCH) + GAP,
                                              FILES * PITCH + 2 * MARGIN, &battle.world);
    for (int side = 0; side < SIDES && status == SILT_OK; side++)
        status = draw_up(&battle, side);
    for (int step = 0; step < WARM_UP_STEPS && status == SILT_OK; step++)
        status = fight(&battle);
    battle.steps = battle.shots = 0;
    finding *row = inquiry_add(inquiry, OWN_ENGINE, UNITS);
    if (status == SILT_OK)
        status = inquiry_time(inquiry, row, fight, &battle);
    row->evidence =
        (evidence){"shots_in_flight", "", " shots in flight", 0, (double)battle.shots / (double)battle.steps};
    row->hash = silt_world_hash(battle.world);
    silt_world_destroy(battle.world);
    return status;
}
