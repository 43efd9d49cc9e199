// Two armies of 5,000 fight over a field of rocks, seen from above. In every step each unit chooses a target
// that it can see. It prefers tanks, and skips targets that its own side's other shots will kill.
#include "common/basics.h"
#include "example.h"
#include "screen.h"

#include <math.h>

static const char HELP[] = "usage: battle [--headless] [--picture FILE]\n\n"
                           "Two armies of 5,000 fight until one is routed. Escape leaves.\n\n" SCREEN_OPTIONS
                           "\nExample:\n  battle --headless --picture battle.png\n";

enum {
    WIDTH = 1400,
    HEIGHT = 800,
    ROWS = 100,
    ARMY_SIZE = 50 * ROWS,
    UNITS = 2 * ARMY_SIZE,
    ROUTED = ARMY_SIZE / 4, // an army with this few units has lost
    RELOAD_STEPS = 24,
    MAX_STEPS = 3600 // steps
};

// Each side has three categories. The second side's are the first side's, shifted left by SIDE_SHIFT.
enum {
    SOLDIER = 1,
    TANK = 2,
    SHOT = 4,
    SIDE_SHIFT = 3
};

static const float RANGE = 170, SHOT_SPEED = 420, MARCH_SPEED = 55; // px and px/s
static const float DAMPING = 4;
static const uint32_t COLORS[2] = {0xe5604d, 0x58a6f0}, SHOT_COLORS[2] = {0xffd9a0, 0xd0f4ff};

// The first `count` units are alive. `units` is in the form that silt_find_targets takes.
typedef struct army {
    uint32_t count;
    silt_health units[ARMY_SIZE];
    silt_point center;
} army;

typedef struct battle {
    silt_world *world;
    army armies[2];
    float *healths[UNITS]; // by a unit's user data
    uint32_t step, fired, landed;

    // Working arrays for the army that is being commanded.
    silt_body ids[ARMY_SIZE], targets[ARMY_SIZE];
    silt_body_state states[ARMY_SIZE];
    silt_seeker seekers[ARMY_SIZE];
    silt_body_def shots[ARMY_SIZE];
} battle;

static void scatter_rocks(silt_world *world)
{
    silt_brush rock;
    silt_brush_init(&rock, sizeof rock, SILT_STONE);
    for (int i = 0; i < 60; i++) {
        const int cluster = i / 3;
        const silt_point at = {560 + cluster * 113 % 280 + 7 * (i % 3), 30 + cluster * 39 + i * 17 % 13};
        must(silt_terrain_paint_circle(world, at, (float)(6 + i * 7 % 9), &rock));
    }
}

static void create_army(battle *battle, uint32_t side)
{
    army *army = &battle->armies[side];
    for (uint32_t i = 0; i < ARMY_SIZE; i++) {
        const uint32_t column = i / ROWS, row = i % ROWS;
        const bool tank = (row + 7 * column) % 45 == side;
        silt_body_def def;
        silt_body_def_init(&def, sizeof def);
        def.position = (silt_point){WIDTH / 2.0 + (side ? 1 : -1) * (190 + 8.0 * column),
                                    20 + 7.6 * row + 3.0 * (column % 2)};
        def.radius = tank ? 4.5F : 2;
        def.friction = 0;
        def.damping = DAMPING;
        def.category = (tank ? TANK : SOLDIER) << side * SIDE_SHIFT;
        def.color = COLORS[side];
        def.user_data = side * ARMY_SIZE + i;
        must(silt_body_create(battle->world, &def, &army->units[i].body));
        army->units[i].health = tank ? 30 : 3;
        battle->healths[def.user_data] = &army->units[i].health;
    }
    army->count = ARMY_SIZE;
    army->center = (silt_point){WIDTH / 2.0, HEIGHT / 2.0};
}

static silt_vec toward(silt_point from, silt_point to, float length)
{
    const double scale = (double)length / fmax(hypot(to.x - from.x, to.y - from.y), 1e-3);
    return (silt_vec){(float)((to.x - from.x) * scale), (float)((to.y - from.y) * scale)};
}

static uint32_t enemies_of(uint32_t side, uint32_t kinds)
{
    return kinds << !side * SIDE_SHIFT;
}

static void choose_targets(battle *battle, uint32_t side)
{
    army *own = &battle->armies[side];
    const army *enemy = &battle->armies[!side];
    for (uint32_t i = 0; i < own->count; i++)
        battle->ids[i] = own->units[i].body;
    must(silt_bodies_get(battle->world, battle->ids, own->count, battle->states, sizeof *battle->states));
    own->center = (silt_point){0, 0};
    for (uint32_t i = 0; i < own->count; i++) {
        const silt_body_state *unit = &battle->states[i];
        const bool loaded = (unit->user_data * 7 + battle->step) % RELOAD_STEPS == 0;
        battle->seekers[i] = (silt_seeker){.position = unit->position, .range = RANGE, .damage = loaded};
        own->center.x += unit->position.x / own->count;
        own->center.y += unit->position.y / own->count;
    }
    silt_targeting rules;
    silt_targeting_init(&rules, sizeof rules, enemies_of(side, TANK));
    rules.masks[1] = enemies_of(side, SOLDIER);
    rules.stops = SILT_STOP_OPAQUE;
    rules.healths = enemy->units;
    rules.health_count = enemy->count;
    must(silt_find_targets(battle->world, &rules, battle->seekers, sizeof *battle->seekers, own->count,
                           battle->targets));
}

static silt_body_def aim(const battle *battle, uint32_t side, silt_point from, silt_body target)
{
    silt_body_state victim;
    must(silt_body_get(battle->world, target, &victim, sizeof victim));
    silt_body_def shot;
    silt_body_def_init(&shot, sizeof shot);
    shot.type = SILT_BODY_PROJECTILE;
    shot.position = from;
    shot.velocity = toward(from, victim.position, SHOT_SPEED);
    shot.radius = 0.7F;
    shot.density = 0.2F;
    shot.lifetime = 1.5F * RANGE / SHOT_SPEED;
    shot.category = SHOT << side * SIDE_SHIFT;
    shot.mask = enemies_of(side, SOLDIER | TANK);
    shot.color = SHOT_COLORS[side];
    return shot;
}

// Units that have a target stand and fire. The rest march toward the enemy.
static void give_orders(battle *battle, uint32_t side)
{
    uint32_t shots = 0;
    for (uint32_t i = 0; i < battle->armies[side].count; i++) {
        const silt_body_state *unit = &battle->states[i];
        if (battle->targets[i] && battle->seekers[i].damage > 0)
            battle->shots[shots++] = aim(battle, side, unit->position, battle->targets[i]);
        if (battle->targets[i])
            continue;
        const float mass = (float)M_PI * unit->radius * unit->radius;
        const silt_point goal = {battle->armies[!side].center.x,
                                 (battle->armies[!side].center.y + 2 * unit->position.y) / 3};
        must(silt_body_apply_force(battle->world, unit->id,
                                   toward(unit->position, goal, mass * DAMPING * MARCH_SPEED), 0));
    }
    must(silt_bodies_create(battle->world, battle->shots, sizeof *battle->shots, shots, NULL));
    battle->fired += shots;
}

static void apply_hits(battle *battle)
{
    for (uint32_t i = 0; i < silt_event_count(battle->world); i++) {
        silt_event hit;
        must(silt_event_get(battle->world, i, &hit, sizeof hit));
        if (hit.other)
            *battle->healths[hit.other_user_data] -= 1;
        else
            must(silt_terrain_dig(battle->world, hit.point, 1.5F));
        battle->landed += hit.other != 0;
    }
}

static void remove_dead_units(battle *battle, army *army)
{
    for (uint32_t i = army->count; i-- > 0;) {
        if (army->units[i].health > 0)
            continue;
        silt_body_state last;
        must(silt_body_get(battle->world, army->units[--army->count].body, &last, sizeof last));
        must(silt_body_destroy(battle->world, army->units[i].body));
        army->units[i] = army->units[army->count];
        battle->healths[last.user_data] = &army->units[i].health;
    }
}

static bool is_decided(const battle *battle)
{
    return battle->armies[0].count <= ROUTED || battle->armies[1].count <= ROUTED;
}

static void fight(battle *battle)
{
    for (uint32_t side = 0; side < 2 && !is_decided(battle); side++) {
        choose_targets(battle, side);
        give_orders(battle, side);
    }
    must(silt_world_step(battle->world));
    apply_hits(battle);
    remove_dead_units(battle, &battle->armies[0]);
    remove_dead_units(battle, &battle->armies[1]);
    battle->step++;
}

static void draw(screen *screen, const battle *battle)
{
    screen_draw_world(screen, battle->world, 0x222b24);
    for (int side = 0; side < 2; side++) {
        const int32_t length = (int32_t)(battle->armies[side].count * (WIDTH / 2) / ARMY_SIZE);
        screen_fill(screen, (silt_rect){WIDTH / 2 - (side ? 0 : length), 0, length, 5}, COLORS[side]);
    }
}

int main(int argc, char **argv)
{
    screen screen = screen_open(argc, argv, HELP, WIDTH, HEIGHT);
    static battle battle;
    silt_world_config config;
    silt_world_config_init(&config, sizeof config);
    config.width = WIDTH;
    config.height = HEIGHT;
    config.gravity = (silt_vec){0, 0};
    must(silt_world_create(&config, NULL, &battle.world));
    scatter_rocks(battle.world);
    create_army(&battle, 0);
    create_army(&battle, 1);

    char status[128];
    uint64_t fighting_ns = 0;
    for (bool running = true; running;) {
        const uint64_t start = monotonic_ns();
        fight(&battle);
        fighting_ns += monotonic_ns() - start;
        snprintf(status, sizeof status, "Red %u, Blue %u after %u steps of %.1f ms; %u of %u shots landed",
                 battle.armies[0].count, battle.armies[1].count, battle.step,
                 (double)fighting_ns / NS_PER_MS / battle.step, battle.landed, battle.fired);
        running = !screen.headless || (!is_decided(&battle) && battle.step < MAX_STEPS);
        if (!screen.headless || !running)
            draw(&screen, &battle);
        uint32_t keys;
        running = running && (screen.headless || window_show(screen.window, screen.rgba, status, &keys));
    }
    puts(status);
    silt_world_destroy(battle.world);
    screen_close(&screen);
    return !screen.headless || is_decided(&battle) ? EXIT_SUCCESS : EXIT_FAILURE;
}
