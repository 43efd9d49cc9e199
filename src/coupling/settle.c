// Particles into pixels. A particle that finds no room keeps its pixels and waits.
#include "base/random.h"
#include "coupling/exchange.h"
#include "terrain/write.h"

#include <stdlib.h>

enum {
    MAX_COLUMNS = 2 * MAX_PARTICLE_SIZE + 3,
    RETRY_STEPS = 16,   // a particle that has waited this long looks for room only this often
    LONGEST_ROLL = 48,  // hops
    SEEP_BUDGET = 20000 // pixels in a step
};

// Where the next pixel would lie in each column around a particle.
typedef struct landing {
    bool near_bodies;
    cover_search cover;
    int32_t count;
    cell spots[MAX_COLUMNS];
    bool firm[MAX_COLUMNS]; // it would have something under it
} landing;

// Smoke and flame make way. Debris sinks through liquid, which it will lift out of its way.
static bool can_take(const coupling *coupling, landing *landing, cell at, bool liquid)
{
    return is_fluid(coupling->terrain, at) && !(liquid && terrain_has(coupling->terrain, MASK_LIQUID, at)) &&
           (!landing->near_bodies || sl_is_uncovered(coupling, &landing->cover, at));
}

static void add_column(const coupling *coupling, landing *landing, cell at, bool liquid)
{
    const terrain *terrain = coupling->terrain;
    const int32_t reach = coupling->config->gravity.y > 0 ? 3 * coupling->particles->size + 2 : 0,
                  start = at.y;
    while (start - at.y < reach && is_fluid(terrain, at) && !can_take(coupling, landing, at, liquid))
        at.y--;
    if (!can_take(coupling, landing, at, liquid))
        return;
    while (at.y - start < reach && can_take(coupling, landing, (cell){at.x, at.y + 1}, liquid))
        at.y++;
    landing->firm[landing->count] = !can_take(coupling, landing, (cell){at.x, at.y + 1}, liquid);
    landing->spots[landing->count++] = at;
}

static bool stop_at_once(void *context, const body *body)
{
    (void)context, (void)body;
    return false;
}

// Nearer columns come first, so that they win ties.
static landing survey_landing(const coupling *coupling, cell at, bool liquid)
{
    const box around = box_grow(cell_box(at), 4 * coupling->particles->size + 4);
    landing landing = {.near_bodies = !sl_bodies_visit(coupling->bodies, around, stop_at_once, NULL),
                       .cover.skin = liquid ? 0 : BODY_SKIN};
    add_column(coupling, &landing, at, liquid);
    bool open[2] = {true, true};
    const int32_t first = random_at(*coupling->step, at.x, at.y) & 1 ? 1 : -1;
    for (int32_t distance = 1; distance <= coupling->particles->size + 1; distance++) {
        for (int side = 0; side < 2; side++) {
            const cell next = {at.x + (side ? -first : first) * distance, at.y};
            open[side] = open[side] && is_fluid(coupling->terrain, next);
            if (open[side])
                add_column(coupling, &landing, next, liquid);
        }
    }
    return landing;
}

// The lowest spot with something under it, or else the nearest. -1 if none is left.
static int32_t best_spot(const landing *landing)
{
    int32_t best = -1;
    for (int32_t i = 0; i < landing->count; i++)
        if (best < 0 ||
            (landing->firm[i] && (!landing->firm[best] || landing->spots[i].y > landing->spots[best].y)))
            best = i;
    return best;
}

// Writes a pixel, and finds another place for the liquid or gas that was there.
static bool place_pixel(coupling *coupling, cell at, pixel value)
{
    terrain *terrain = coupling->terrain;
    const pixel old = terrain_pixel(terrain, at);
    if (!sl_terrain_make_writable(terrain, at))
        return false;
    if (old.material != SILT_AIR) {
        cell room;
        if (!sl_find_surface(coupling, at, &room) || !sl_terrain_set(terrain, room, old))
            return false;
    }
    return sl_terrain_set(terrain, at, value);
}

// The first spot that lies over a drop, or at least 45 degrees under the nearest one. -1 if there is none.
static int32_t way_down(const landing *landing)
{
    for (int32_t i = 0; i < landing->count; i++) {
        const cell spot = landing->spots[i], own = landing->spots[0];
        if (!landing->firm[i] || (i > 0 && spot.y - own.y >= abs(spot.x - own.x)))
            return i;
    }
    return -1;
}

// Debris rolls off anything steep, or it would build towers. Gives false if it is still on its way down.
static bool roll(coupling *coupling, uint32_t index, landing *landing)
{
    particle_motion *motion = &coupling->particles->motions.at[index];
    for (int32_t hop = 0; hop < LONGEST_ROLL; hop++) {
        const int32_t way = way_down(landing);
        if (way < 0)
            return true;
        *motion = particle_at(pixel_center(landing->spots[way]), (vec){0, 0});
        *landing = survey_landing(coupling, landing->spots[way], false);
    }
    return false;
}

void sl_deposit(coupling *coupling, uint32_t index)
{
    particles *particles = coupling->particles;
    const particle_payload *payload = &particles->payloads.at[index];
    const uint32_t kind = coupling->terrain->materials.kinds[payload->material];
    const pixel value = {packed_with_state(payload->packed_color, kind == SILT_KIND_SOLID ? RUBBLE : 0),
                         payload->material};
    const bool liquid = kind == SILT_KIND_LIQUID;
    cell at = particle_pixel(&particles->motions.at[index]);
    if (terrain_has(coupling->terrain, MASK_SOLID, at) ||
        (liquid && !sl_has_room(coupling, at) && !sl_find_surface(coupling, at, &at)))
        return;

    landing landing = survey_landing(coupling, at, liquid);
    if (!liquid && kind != SILT_KIND_GAS && coupling->config->gravity.y > 0 &&
        !roll(coupling, index, &landing))
        return;
    for (int32_t best; payload->pixels > 0 && (best = best_spot(&landing)) >= 0;) {
        cell *spot = &landing.spots[best];
        if (can_take(coupling, &landing, *spot, liquid) && place_pixel(coupling, *spot, value)) {
            particles_take_pixels(particles, index, 1);
            spot->y--;
            landing.firm[best] = coupling->config->gravity.y > 0;
        } else {
            landing.count--;
            landing.spots[best] = landing.spots[landing.count];
            landing.firm[best] = landing.firm[landing.count];
        }
    }
}

typedef struct settling {
    coupling *coupling;
    int32_t seep_budget;
    fuses lit;
} settling;

// Particles have no size of their own, so sand or debris can close over more of them than would fit. Those
// seep out. Behind a real wall they wait.
static void come_to_rest(settling *settling, uint32_t index)
{
    coupling *coupling = settling->coupling;
    particle_payload *payload = &coupling->particles->payloads.at[index];
    if (payload->rest_steps >= WAITING + RETRY_STEPS && hash_join(*coupling->step, index) % RETRY_STEPS != 0)
        return;
    particle_motion *motion = &coupling->particles->motions.at[index];
    cell room;
    if (terrain_has(coupling->terrain, MASK_SOLID, particle_pixel(motion)) &&
        sl_dig_out(coupling->terrain, particle_pixel(motion), &room)) {
        *motion = particle_at(pixel_center(room), (vec){0, 0});
        if (!coupling->config->settle ||
            coupling->terrain->materials.kinds[payload->material] == SILT_KIND_LIQUID)
            return;
    }
    sl_deposit(coupling, index);
    payload->rest_steps = (uint8_t)max_u(payload->rest_steps, WAITING);
    if (payload->pixels == 0 || payload->rest_steps < UINT8_MAX || settling->seep_budget <= 0)
        return;
    if (sl_seep(coupling, particle_pixel(motion), &settling->seep_budget, &room)) {
        *motion = particle_at(pixel_center(room), (vec){0, 0});
        sl_deposit(coupling, index);
    } else {
        payload->rest_steps = WAITING;
    }
}

static void run_command(void *context, const particle_command *command)
{
    settling *settling = context;
    coupling *coupling = settling->coupling;
    if (coupling->particles->payloads.at[command->index].pixels == 0)
        return;
    if (command->kind == COMMAND_REACT_WITH_PIXEL)
        sl_react_with_pixels(coupling, &settling->lit, command->index, command->at);
    else if (command->kind == COMMAND_REACT_WITH_PARTICLE)
        sl_react_with_particle(coupling, &settling->lit, command->index, command->other);
    else
        come_to_rest(settling, command->index);
}

void sl_run_particle_commands(coupling *coupling)
{
    settling settling = {.coupling = coupling, .seep_budget = SEEP_BUDGET};
    sl_particles_visit_commands(coupling->particles, run_command, &settling);
    for (uint32_t i = 0; i < settling.lit.count; i++)
        sl_detonate(coupling, settling.lit.places[i], settling.lit.radii[i]);
}
