// Each step turns the keys into calls, steps the world, and then reads what has happened to the hero.
#include "expedition_game.h"

#include "example.h"
#include "window.h"

#include <math.h>

enum {
    ACTIVE_WIDTH = 720, // px around the hero: the view, and a margin in which things come to life unseen
    FUSE_STEPS = 100,
    FLAMES_PER_STEP = 3,
    MAX_LISTED = 64 // contacts, hits or reactions
};

static const float WALK_SPEED = 70, JUMP_SPEED = 110, FLAME_SPEED = 240;            // px/s
static const float GRAVITY = 400, JET_THRUST = 640, SWIM_THRUST = 330;              // px/s^2
static const float SWIMMING_DEPTH = 8, GRENADE_RADIUS = 26, BOARDING_DISTANCE = 24; // px
static const float WHEEL_SPEED = 20, WHEEL_TORQUE = 1.1e6F; // rad/s, and mass * px^2/s^2

// The driver keeps the buggy level, as a damped spring would: in 1/s^2 and 1/s.
static const float LEVELLING = 60, LEVELLING_DAMPING = 10;

// What the hero bears without harm: a speed of impact in px/s, and a squeeze as a multiple of his weight.
static const float SAFE_SPEED = 280, SAFE_LOAD = 60;

static void store(silt_world *world, const game *game)
{
    must(silt_world_set_user_data(world, game, sizeof *game));
}

game game_of(const silt_world *world)
{
    game game;
    must(silt_world_get_user_data(world, &game, sizeof game, NULL));
    return game;
}

silt_world *game_create(void)
{
    game game = {.facing = 1, .fuel = FULL_FUEL, .breath = FULL_BREATH, .health = FULL_HEALTH};
    silt_world *world = level_create(&game.cast);
    must(silt_reactions_set_recording(world, true));
    store(world, &game);
    return world;
}

static silt_body_state state_of(const silt_world *world, silt_body body)
{
    silt_body_state state;
    must(silt_body_get(world, body, &state, sizeof state));
    return state;
}

silt_body_state game_hero(const silt_world *world, const game *game)
{
    return state_of(world, game->cast.hero);
}

bool game_is_swimming(const silt_world *world, const game *game)
{
    float depth;
    must(silt_query_depth(world, game->cast.hero, &depth));
    return depth > SWIMMING_DEPTH;
}

static float hero_mass(const silt_world *world, const game *game)
{
    silt_mass mass;
    must(silt_body_get_mass(world, game->cast.hero, &mass, sizeof mass));
    return mass.mass;
}

// Moving

static void move_on_foot(silt_world *world, game *game, uint32_t keys, int32_t way)
{
    const silt_body hero = game->cast.hero;
    silt_walker_state walker;
    must(silt_walker_get(world, hero, &walker, sizeof walker));
    must(silt_walker_walk(world, hero, WALK_SPEED * (float)way));
    const bool swimming = game_is_swimming(world, game);
    float thrust = 0;
    if (swimming) {
        thrust = SWIM_THRUST * (float)(!!(keys & KEY_DOWN) - !!(keys & KEY_UP));
        game->steps_swum++;
    } else if (keys & KEY_UP && game->fuel > 0) {
        must(silt_walker_jump(world, hero, JUMP_SPEED));
        thrust = -JET_THRUST;
        game->flying = 1;
        game->fuel--;
        game->steps_flown++;
    }
    if ((walker.grounded || swimming) && !game->flying && game->fuel < FULL_FUEL)
        game->fuel++;
    must(silt_body_apply_force(world, hero, (silt_vec){0, thrust * hero_mass(world, game)}, 0));
}

// With no key down, the motors act as brakes.
static void drive(silt_world *world, const game *game, int32_t way)
{
    for (int i = 0; i < 2; i++)
        if (silt_joint_exists(world, game->cast.axles[i]))
            must(silt_joint_set_motor(world, game->cast.axles[i], WHEEL_SPEED * (float)way, WHEEL_TORQUE));
    const silt_body_state chassis = state_of(world, game->cast.chassis);
    silt_mass mass;
    must(silt_body_get_mass(world, chassis.id, &mass, sizeof mass));
    must(silt_body_apply_force(world, chassis.id, (silt_vec){0, 0},
                               -mass.inertia *
                                   (LEVELLING * chassis.angle + LEVELLING_DAMPING * chassis.spin)));
}

// A walker stays upright, so a driver is an ordinary body that is welded to the chassis.
static void board_or_leave(silt_world *world, game *game)
{
    const silt_body_state chassis = state_of(world, game->cast.chassis);
    silt_body_def def;
    must(silt_body_get_def(world, game->cast.hero, &def, sizeof def));
    if (game->seat) {
        must(silt_joint_destroy(world, game->seat));
        game->seat = 0;
        def.type = SILT_BODY_WALKER;
        def.angle = 0;
        must(silt_body_set_def(world, game->cast.hero, &def));
        drive(world, game, 0);
    } else if (fabs(def.position.x - chassis.position.x) + fabs(def.position.y - chassis.position.y) <
               (double)BOARDING_DISTANCE) {
        def.type = SILT_BODY_DYNAMIC;
        must(silt_body_set_def(world, game->cast.hero, &def));
        silt_joint_def seat;
        silt_joint_def_init(&seat, sizeof seat, SILT_JOINT_WELD);
        seat.placement = SILT_PLACE_BY_OFFSETS;
        seat.body = game->cast.hero;
        seat.other = game->cast.chassis;
        seat.other_offset = (silt_vec){-3, -6};
        must(silt_joint_create(world, &seat, &game->seat));
    }
}

// Weapons

static silt_point muzzle_of(const silt_body_state *hero, const game *game)
{
    return (silt_point){fmin(fmax(hero->position.x + 12 * game->facing, 1), LEVEL_WIDTH - 1),
                        fmax(hero->position.y - 1, 1)};
}

static void spray_fire(silt_world *world, const game *game)
{
    const silt_body_state hero = game_hero(world, game);
    silt_particle flames[FLAMES_PER_STEP];
    for (uint32_t i = 0; i < FLAMES_PER_STEP; i++) {
        const float spread = (float)((game->step * FLAMES_PER_STEP + i) * 37 % 61) - 30;
        flames[i] = (silt_particle){
            .position = muzzle_of(&hero, game),
            .velocity = {hero.velocity.x + (float)game->facing * (FLAME_SPEED - 25 * (float)i), spread},
            .color = SILT_MATERIAL_COLOR,
            .material = SILT_FIRE,
            .pixels = 3};
    }
    must(silt_particles_emit(world, flames, sizeof *flames, FLAMES_PER_STEP, NULL));
}

static void throw_grenade(silt_world *world, game *game)
{
    const silt_body_state hero = game_hero(world, game);
    silt_body_def def;
    silt_body_def_init(&def, sizeof def);
    def.position = muzzle_of(&hero, game);
    def.velocity = (silt_vec){hero.velocity.x + 150 * (float)game->facing, -110};
    def.radius = 2;
    def.density = 3;
    def.restitution = 0.3F;
    def.rolling_resistance = 0.3F;
    def.color = 0x9ad04a;
    def.user_data = THING_GRENADE;
    for (int i = 0; i < MAX_GRENADES; i++) {
        if (game->grenades[i])
            continue;
        must(silt_body_create(world, &def, &game->grenades[i]));
        game->fuses[i] = FUSE_STEPS;
        return;
    }
}

static void burn_fuses(silt_world *world, game *game)
{
    for (int i = 0; i < MAX_GRENADES; i++) {
        if (!game->grenades[i] || --game->fuses[i] > 0)
            continue;
        // A blast may have thrown it out of the sky.
        if (silt_body_exists(world, game->grenades[i])) {
            silt_blast blast;
            silt_blast_init(&blast, sizeof blast, state_of(world, game->grenades[i]).position,
                            GRENADE_RADIUS);
            must(silt_body_destroy(world, game->grenades[i]));
            blast.fire = 0.05F;
            blast.smoke = 0.2F;
            must(silt_explode(world, &blast, NULL, NULL, 0, 0, NULL));
        }
        game->grenades[i] = 0;
    }
}

static void obey(silt_world *world, game *game, uint32_t keys)
{
    const uint32_t pressed = keys & ~game->keys;
    const int32_t way = !!(keys & KEY_RIGHT) - !!(keys & KEY_LEFT);
    game->keys = keys;
    game->facing = way != 0 ? way : game->facing;
    game->flying = 0;
    if (pressed & KEY_TAB)
        board_or_leave(world, game);
    if (game->seat) {
        drive(world, game, way);
        game->steps_driven++;
    } else {
        move_on_foot(world, game, keys, way);
    }
    if (keys & KEY_SPACE && !game_is_swimming(world, game))
        spray_fire(world, game);
    if (pressed & KEY_ENTER)
        throw_grenade(world, game);
}

// What has happened

static void hurt(game *game, harm kind, float amount)
{
    amount = fminf(fmaxf(amount, 0), game->health);
    game->health -= amount;
    game->harms[kind] += amount;
}

// A grenade and gunpowder hurt in the same way.
static void feel_blast(const silt_world *world, game *game, uint32_t index, const silt_event *event)
{
    game->powder_blasts += event->material == SILT_GUNPOWDER;
    game->grenade_blasts += event->material == SILT_AIR;
    silt_blast_hit *hits = calloc(event->reached + 1, sizeof *hits);
    uint32_t count;
    must(silt_event_get_blast_hits(world, index, hits, sizeof *hits, event->reached, &count));
    for (uint32_t i = 0; i < count; i++)
        if (hits[i].body == game->cast.hero)
            hurt(game, HARM_BLAST, 2 * event->radius * hits[i].exposure);
    free(hits);
}

static void feel_touch(silt_world *world, game *game, const silt_event *event)
{
    hurt(game, HARM_FALL, (event->speed - SAFE_SPEED) / 4);
    if (event->other_user_data == THING_MEDKIT && game->health > 0 && silt_body_exists(world, event->other)) {
        must(silt_body_destroy(world, event->other));
        game->health = FULL_HEALTH;
        game->medkits++;
    }
}

static void read_events(silt_world *world, game *game)
{
    for (uint32_t i = 0; i < silt_event_count(world); i++) {
        silt_event event;
        must(silt_event_get(world, i, &event, sizeof event));
        if (event.kind == SILT_EVENT_BLAST)
            feel_blast(world, game, i, &event);
        else if (event.kind == SILT_EVENT_TOUCH_BEGAN)
            feel_touch(world, game, &event);
        else if (event.kind == SILT_EVENT_SENSOR_ENTERED)
            game->won = 1;
    }
}

static void feel_materials(const silt_world *world, game *game)
{
    silt_tally touching;
    must(silt_body_get_materials(world, game->cast.hero, &touching));
    hurt(game, HARM_FIRE, 0.04F * (float)(touching.pixels[SILT_FIRE] + touching.pixels[SILT_EMBER]));
    if (touching.pixels[SILT_AIR] > 0)
        game->breath = FULL_BREATH;
    else if (game->breath > 0)
        game->breath--;
    else
        hurt(game, HARM_DROWNING, 0.3F);
}

// The squeeze is the part of the contacts' forces that cancels out. A landing has none.
static void feel_contacts(const silt_world *world, game *game)
{
    silt_contact contacts[MAX_LISTED];
    uint32_t count;
    must(silt_body_get_contacts(world, game->cast.hero, contacts, sizeof *contacts, MAX_LISTED, &count));
    float total = 0, x = 0, y = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += contacts[i].force;
        x += contacts[i].force * contacts[i].normal.x;
        y += contacts[i].force * contacts[i].normal.y;
    }
    if (total - sqrtf(x * x + y * y) > SAFE_LOAD * GRAVITY * hero_mass(world, game))
        hurt(game, HARM_CRUSHING, 1);
}

static void count_burning(const silt_world *world, game *game, silt_rect near)
{
    silt_reaction_tally tallies[MAX_LISTED];
    uint32_t count;
    must(silt_reactions_tally(world, near, tallies, sizeof *tallies, MAX_LISTED, &count));
    for (uint32_t i = 0; i < count; i++)
        if (tallies[i].between[0] == SILT_WOOD && tallies[i].into[0] != SILT_WOOD)
            game->pixels_burnt += (uint32_t)tallies[i].count;
}

void game_step(silt_world *world, uint32_t keys)
{
    game game = game_of(world);
    const silt_rect near = {(int32_t)game_hero(world, &game).position.x - ACTIVE_WIDTH / 2, 0, ACTIVE_WIDTH,
                            LEVEL_HEIGHT};
    must(silt_world_set_active_regions(world, &near, 1));
    obey(world, &game, game.health > 0 && !game.won ? keys : 0);
    burn_fuses(world, &game);
    must(silt_body_move_to(world, game.cast.press, level_press_position(++game.step), 0));

    must(silt_world_step(world));

    read_events(world, &game);
    feel_materials(world, &game);
    feel_contacts(world, &game);
    count_burning(world, &game, near);
    store(world, &game);
}
