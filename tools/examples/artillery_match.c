// The rules of the artillery game: turns, walking, ropes, shots and damage.
#include "artillery_match.h"

#include "example.h"

#include <math.h>

const uint32_t TEAM_COLORS[2] = {0xe5604d, 0x4d86e5};

enum {
    TURN_STEPS = 30 * 60,
    FUSE_STEPS = 150,
    MAX_SETTLING_STEPS = 4 * 60, // a lake may slosh for longer than anyone wants to watch
    MAX_ISLAND_PIXELS = 24,      // pixels; a blast clears away loose islands up to this size
    SOLDIER_CATEGORY = 1,
    SHOT_CATEGORY = 2
};

static const float WALK_SPEED = 60, JUMP_SPEED = 170, SAFE_LANDING = 330;          // px/s
static const float MAX_ROPE_LENGTH = 380, MIN_ROPE_LENGTH = 20, REEL_PER_STEP = 2; // px
static const float BLAST_RADIUS = 34;
static const float BLAST_DAMAGE = 60, SOAKING_DAMAGE = 10, DAMAGE_PER_SPEED = 0.1F;

static silt_body create_soldier(silt_world *world, uint32_t index)
{
    silt_body_def def;
    silt_body_def_init(&def, sizeof def);
    def.type = SILT_BODY_WALKER;
    def.radius = SOLDIER_RADIUS;
    def.density = 0.8F;
    def.category = SOLDIER_CATEGORY;
    def.color = TEAM_COLORS[index % 2];
    def.reports = SILT_REPORT_HITS | SILT_REPORT_LIQUID;
    def.user_data = index;

    // Cast a circle of the soldier's size downward to find where it stands.
    const uint32_t rank = index / 2;
    const double x = WIDTH / 2.0 + (index % 2 ? 1 : -1) * (220 + 130.0 * rank);
    silt_ray drop;
    silt_ray_init(&drop, sizeof drop, (silt_point){x, 250}, (silt_point){x, HEIGHT});
    drop.radius = def.radius;
    silt_hit ground;
    must(silt_cast(world, &drop, &ground, sizeof ground));
    def.position = ground.center;
    silt_body body;
    must(silt_body_create(world, &def, &body));
    return body;
}

void match_start(match *match)
{
    *match = (struct match){.last_of_team = {0, SOLDIERS - 1}, .grenade = true};
    silt_world_config config;
    silt_world_config_init(&config, sizeof config);
    config.width = WIDTH;
    config.height = HEIGHT;
    config.gravity.y = GRAVITY;
    must(silt_world_create(&config, NULL, &match->world));
    paint_land(match->world);
    for (uint32_t i = 0; i < SOLDIERS; i++)
        match->soldiers[i] = (soldier){create_soldier(match->world, i), FULL_HEALTH, i % 2 ? -1 : 1, 0.8F};
}

uint32_t match_team_size(const match *match, uint32_t team)
{
    uint32_t count = 0;
    for (uint32_t i = team; i < SOLDIERS; i += 2)
        count += match->soldiers[i].body != 0;
    return count;
}

static silt_point position_of(const match *match, silt_body body)
{
    silt_body_state state;
    must(silt_body_get(match->world, body, &state, sizeof state));
    return state.position;
}

silt_point soldier_position(const match *match, const soldier *soldier)
{
    return position_of(match, soldier->body);
}

silt_vec soldier_aim(const soldier *soldier)
{
    return (silt_vec){soldier->facing * cosf(soldier->elevation), -sinf(soldier->elevation)};
}

static void enter_phase(match *match, phase phase)
{
    match->phase = phase;
    match->phase_steps = match->charge = 0;
}

// The rope

bool match_find_rope_anchor(const match *match, const soldier *soldier, silt_point *anchor)
{
    const silt_point from = soldier_position(match, soldier);
    const silt_vec aim = soldier_aim(soldier);
    silt_ray ray;
    silt_ray_init(
        &ray, sizeof ray, from,
        (silt_point){from.x + (double)(aim.x * MAX_ROPE_LENGTH), from.y + (double)(aim.y * MAX_ROPE_LENGTH)});
    ray.stops = SILT_STOP_SOLID;
    ray.mask = 0;
    silt_hit hit;
    must(silt_cast(match->world, &ray, &hit, sizeof hit));
    *anchor = hit.point;
    return hit.what == SILT_HIT_PIXEL;
}

static void release_rope(match *match)
{
    if (silt_joint_exists(match->world, match->rope))
        must(silt_joint_destroy(match->world, match->rope));
    match->rope = 0;
}

static void cast_rope(match *match, const soldier *soldier)
{
    silt_joint_def rope;
    silt_joint_def_init(&rope, sizeof rope, SILT_JOINT_ROPE);
    rope.body = soldier->body;
    if (!match_find_rope_anchor(match, soldier, &rope.anchor))
        return;
    must(silt_joint_create(match->world, &rope, &match->rope));
    match->swings++;
}

static void reel(match *match, float inward)
{
    silt_joint_def rope;
    must(silt_joint_get_def(match->world, match->rope, &rope, sizeof rope));
    const float length = fminf(fmaxf(rope.length - inward * REEL_PER_STEP, MIN_ROPE_LENGTH), MAX_ROPE_LENGTH);
    must(silt_joint_set_length(match->world, match->rope, length));
}

// Shots

static void launch(match *match, const soldier *soldier)
{
    const silt_vec aim = soldier_aim(soldier);
    const float speed = MAX_SHOT_SPEED * (float)match->charge / FULL_CHARGE;
    silt_body_def def;
    silt_body_def_init(&def, sizeof def);
    def.type = match->grenade ? SILT_BODY_DYNAMIC : SILT_BODY_PROJECTILE;
    def.position = soldier_position(match, soldier);
    def.velocity = (silt_vec){aim.x * speed, aim.y * speed};
    def.radius = SHOT_RADIUS;
    def.density = 3;
    def.restitution = 0.3F;
    def.rolling_resistance = 0.6F;
    def.color = 0x303830;
    def.category = SHOT_CATEGORY;
    def.mask = match->grenade ? 0 : SOLDIER_CATEGORY; // a grenade bounces only off the land
    def.shooter = soldier->body;
    must(silt_body_create(match->world, &def, &match->shot));
    must(silt_walker_walk(match->world, soldier->body, 0));
    release_rope(match);
    enter_phase(match, PHASE_FLYING);
}

static void explode(match *match, silt_point at)
{
    silt_blast blast;
    silt_blast_init(&blast, sizeof blast, at, BLAST_RADIUS);
    silt_blast_hit hits[SOLDIERS];
    uint32_t count;
    must(silt_explode(match->world, &blast, NULL, hits, sizeof *hits, SOLDIERS, &count));
    for (uint32_t i = 0; i < count; i++) {
        silt_body_state state;
        must(silt_body_get(match->world, hits[i].body, &state, sizeof state));
        match->soldiers[state.user_data].health -= BLAST_DAMAGE * hits[i].exposure;
    }
    const int32_t reach = 2 * (int32_t)BLAST_RADIUS;
    const silt_rect around = {(int32_t)at.x - reach, (int32_t)at.y - reach, 2 * reach, 2 * reach};
    must(silt_terrain_remove_islands(match->world, around, MAX_ISLAND_PIXELS, NULL));
    match->craters++;
    enter_phase(match, PHASE_SETTLING);
}

// The turn

static float axis(uint32_t keys, uint32_t negative, uint32_t positive)
{
    return (float)(!!(keys & positive) - !!(keys & negative));
}

static void apply_keys(match *match, soldier *soldier, uint32_t keys)
{
    const uint32_t pressed = keys & ~match->keys;
    const float across = axis(keys, KEY_LEFT, KEY_RIGHT), up = axis(keys, KEY_DOWN, KEY_UP);
    soldier->facing = across != 0 ? across : soldier->facing;
    must(silt_walker_walk(match->world, soldier->body, across * WALK_SPEED));
    if (pressed & KEY_ENTER)
        must(silt_walker_jump(match->world, soldier->body, JUMP_SPEED));
    if (match->rope)
        reel(match, up);
    else
        soldier->elevation = fminf(fmaxf(soldier->elevation + up * AIM_RATE, -MAX_ELEVATION), MAX_ELEVATION);
    if (pressed & KEY_R && match->rope)
        release_rope(match);
    else if (pressed & KEY_R)
        cast_rope(match, soldier);
    match->grenade ^= !!(pressed & KEY_TAB);
    if (keys & KEY_SPACE && match->charge < FULL_CHARGE)
        match->charge++;
    else if (match->charge > 0)
        launch(match, soldier);
}

static void read_events(match *match)
{
    for (uint32_t i = 0; i < silt_event_count(match->world); i++) {
        silt_event event;
        must(silt_event_get(match->world, i, &event, sizeof event));
        if (event.body == match->shot) {
            explode(match, event.point);
        } else if (event.kind == SILT_EVENT_HIT) {
            match->soldiers[event.user_data].health -=
                DAMAGE_PER_SPEED * fmaxf(event.speed - SAFE_LANDING, 0);
        } else if (event.kind == SILT_EVENT_LIQUID_ENTERED) {
            match->soldiers[event.user_data].health -= SOAKING_DAMAGE;
            match->soakings++;
        }
    }
}

static void end_turn(match *match)
{
    release_rope(match);
    must(silt_walker_walk(match->world, match->soldiers[match->active].body, 0));
    for (soldier *soldier = match->soldiers; soldier < match->soldiers + SOLDIERS; soldier++) {
        if (soldier->body && soldier->health <= 0) {
            must(silt_body_destroy(match->world, soldier->body));
            soldier->body = 0;
        }
    }
    if (match_team_size(match, 0) == 0 || match_team_size(match, 1) == 0) {
        enter_phase(match, PHASE_OVER);
        return;
    }
    uint32_t *next = &match->last_of_team[++match->turn % 2];
    do
        *next = (*next + 2) % SOLDIERS;
    while (!match->soldiers[*next].body);
    match->active = *next;
    enter_phase(match, PHASE_MOVING);
}

static bool turn_is_over(const match *match)
{
    if (match->phase == PHASE_MOVING)
        return match->phase_steps > TURN_STEPS || match->soldiers[match->active].health <= 0;
    return match->phase == PHASE_SETTLING &&
           (silt_world_at_rest(match->world) || match->phase_steps > MAX_SETTLING_STEPS);
}

void match_step(match *match, uint32_t keys)
{
    if (match->phase == PHASE_MOVING)
        apply_keys(match, &match->soldiers[match->active], keys);
    match->keys = keys;
    must(silt_world_step(match->world));
    match->phase_steps++;
    read_events(match);
    if (match->phase == PHASE_FLYING && match->grenade && match->phase_steps == FUSE_STEPS) {
        const silt_point at = position_of(match, match->shot);
        must(silt_body_destroy(match->world, match->shot));
        explode(match, at);
    }
    if (turn_is_over(match))
        end_turn(match);
}
