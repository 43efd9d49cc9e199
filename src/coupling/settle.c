#include "coupling/settle.h"

#include "coupling/currents.h"
#include "coupling/deposit.h"
#include "coupling/room.h"

enum {
    PARTICLES_PER_BLOCK = 8,
    STUCK = UINT8_MAX,            // the `rest_steps` of a particle that has waited in vain
    EAGER_STEPS = 16,             // a particle that has waited this long looks for room less often
    RETRY_PERIOD = 8,             // steps between its tries
    SEEP_PERIOD = 32,             // steps between a stuck particle's tries to seep, a multiple of the above
    SLEEP_STEPS = 2 * SEEP_PERIOD // of quiet, in which every stuck particle has had its turn
};

typedef enum outcome {
    OUTCOME_NONE, // it stays a particle for now
    OUTCOME_LAND,
    OUTCOME_JOIN // it is in liquid that it cannot sink through, and lands only if that is no lake
} outcome;

// What is to become of one particle.
typedef struct plan {
    uint32_t index;
    outcome outcome;
    landing landing;
} plan;

typedef struct settling {
    coupling *coupling;
    index_array resting;
    ARRAY(plan) plans; // one for each of those
    bool failed;
} settling;

static bool is_turn(const coupling *coupling, uint32_t index, uint32_t period)
{
    return (*coupling->step + index) % period == 0;
}

static void move_to(const coupling *coupling, uint32_t index, cell to)
{
    particle_motion *motion = &coupling->particles->motions.at[index];
    const cell from = particle_pixel(motion);
    if (from.x != to.x || from.y != to.y)
        *motion = particle_at(pixel_center(to), (vec){0, 0});
}

// Liquid that a wave is about to move stays particles, and powder stays in a current that can carry it.
static bool is_kept_moving(const coupling *coupling, uint32_t kind, cell at)
{
    if (!coupling->config->splash || terrain_has(coupling->terrain, MASK_LIQUID, at))
        return false;
    return kind == SILT_KIND_LIQUID ? sl_is_drawn_on(coupling->particles, at)
                                    : kind == SILT_KIND_POWDER && sl_carries_powder(coupling->particles, at);
}

// Powder does not wait until it is stuck, since nothing presses it out of a heap of bodies as it does liquid.
static bool finds_way_out(const coupling *coupling, cover_reader *reader, uint32_t index, cell at,
                          cell *way_out)
{
    const particle_payload *payload = &coupling->particles->payloads.at[index];
    if (payload->rest_steps < WAITING + EAGER_STEPS || !is_turn(coupling, index, SEEP_PERIOD))
        return false;
    if (coupling->terrain->materials.kinds[payload->material] == SILT_KIND_POWDER &&
        sl_sift(reader, at, hash_join(step_key(coupling, RANDOM_LANDING), index), way_out))
        return true;
    return payload->rest_steps == STUCK && sl_seep(reader, at, way_out);
}

// It changes the particle itself, and nothing else.
static outcome plan_particle(const coupling *coupling, cover_reader *reader, uint32_t index, landing *landing)
{
    const terrain *terrain = coupling->terrain;
    particle_payload *payload = &coupling->particles->payloads.at[index];
    const uint32_t kind = terrain->materials.kinds[payload->material];
    cell at = particle_pixel(&coupling->particles->motions.at[index]), way_out;
    if (finds_way_out(coupling, reader, index, at, &way_out)) {
        at = way_out;
    } else if (terrain_has(terrain, MASK_SOLID, at)) {
        if (!sl_dig_out(reader, at, &way_out)) {
            payload->rest_steps = (uint8_t)max_u(payload->rest_steps, WAITING);
            return OUTCOME_NONE;
        }
        at = way_out;
        move_to(coupling, index, at);
        payload->rest_steps = 0;
        if (!coupling->config->settle || kind == SILT_KIND_LIQUID)
            return OUTCOME_NONE;
    } else if (is_kept_moving(coupling, kind, at)) {
        payload->rest_steps = 0;
        return OUTCOME_NONE;
    }
    payload->rest_steps = (uint8_t)max_u(payload->rest_steps, WAITING);
    const bool joins = kind != SILT_KIND_SOLID && kind != SILT_KIND_POWDER &&
                       terrain_has(terrain, MASK_LIQUID, at) && !sl_can_take(reader, payload->material, at);
    landing->count = 0;
    if (!joins || !part_at(terrain, at).tile)
        sl_find_landing(coupling, reader, payload->material, &at, landing);
    move_to(coupling, index, at);
    return joins ? OUTCOME_JOIN : OUTCOME_LAND;
}

static void plan_block(void *context, uint32_t block)
{
    const settling *settling = context;
    cover_reader reader;
    cover_reader_init(&reader, &settling->coupling->cover);
    const span own = block_span(block, PARTICLES_PER_BLOCK, settling->plans.count);
    for (uint32_t i = own.first; i < own.end; i++) {
        plan *plan = &settling->plans.at[i];
        plan->index = settling->resting.at[i];
        plan->outcome = plan_particle(settling->coupling, &reader, plan->index, &plan->landing);
    }
}

// Debris must not stack on what has landed since it was planned, so it then looks again.
static void renew_landing(deposits *deposits, plan *plan)
{
    const coupling *coupling = deposits->coupling;
    landing *landing = &plan->landing;
    if (landing->count == 0 || coupling->terrain->materials.kinds[landing->material] == SILT_KIND_LIQUID ||
        sl_can_take(&deposits->reader, landing->material, sl_best_spot(landing)->at))
        return;
    cell at = particle_pixel(&coupling->particles->motions.at[plan->index]), open = at;
    landing->count = 0;
    if (terrain_has(coupling->terrain, MASK_SOLID, at) && !sl_dig_out(&deposits->reader, at, &open))
        return;
    sl_find_landing(coupling, &deposits->reader, landing->material, &open, landing);
}

static bool carry_out(const settling *settling)
{
    coupling *coupling = settling->coupling;
    deposits deposits;
    if (!sl_deposits_begin(&deposits, coupling))
        return false;
    for (plan *plan = settling->plans.at; plan < ARRAY_END(settling->plans); plan++) {
        const cell at = particle_pixel(&coupling->particles->motions.at[plan->index]);
        if (plan->outcome == OUTCOME_NONE ||
            (plan->outcome == OUTCOME_JOIN && sl_join_lake(&deposits, plan->index, at)))
            continue;
        renew_landing(&deposits, plan);
        sl_deposit(&deposits, plan->index, &plan->landing);
    }
    return sl_deposits_end(&deposits);
}

static void list_particle(settling *settling, uint32_t index)
{
    const coupling *coupling = settling->coupling;
    const particle_payload *payload = &coupling->particles->payloads.at[index];
    if (payload->pixels == 0 ||
        (payload->rest_steps >= WAITING + EAGER_STEPS && !is_turn(coupling, index, RETRY_PERIOD)))
        return;
    settling->failed |= !ARRAY_PUSH(coupling->heap, settling->resting, index);
}

static void list_command(void *context, const particle_command *command)
{
    if (command->kind == COMMAND_SETTLE)
        list_particle(context, command->index);
}

// Has the cover drawn once, on the pool, for the tiles that the particles lie in.
static bool prepare_cover(const settling *settling)
{
    coupling *coupling = settling->coupling;
    if (coupling->bodies->count == 0)
        return true;
    const int32_t reach = coupling->particles->size + 2;
    box requested = {0};
    for (uint32_t i = 0; i < settling->resting.count; i++) {
        const cell at = particle_pixel(&coupling->particles->motions.at[settling->resting.at[i]]);
        const box pixels = box_grow(cell_box(at), reach);
        if (!box_contains(requested, tiles_of(pixels)) && !sl_cover_request(&coupling->cover, pixels))
            return false;
        requested = tiles_of(pixels);
    }
    return sl_cover_rasterize(&coupling->cover);
}

static bool settle_listed(settling *settling)
{
    const coupling *coupling = settling->coupling;
    if (!ARRAY_RESIZE(coupling->heap, settling->plans, settling->resting.count) || !prepare_cover(settling) ||
        !sl_lakes_update(&coupling->sand->lakes))
        return false;
    sl_jobs_run(coupling->jobs, "coupling.settle", plan_block, settling,
                divide_up(settling->plans.count, PARTICLES_PER_BLOCK));
    return carry_out(settling);
}

bool sl_settle_particles(coupling *coupling, uint32_t first_product)
{
    const particles *particles = coupling->particles;
    settling settling = {.coupling = coupling};
    sl_particles_visit_commands(particles, list_command, &settling);
    for (uint32_t i = first_product; i < particles->payloads.count; i++)
        if (coupling->terrain->materials.kinds[particles->payloads.at[i].material] == SILT_KIND_GAS)
            list_particle(&settling, i);
    const bool whole = !settling.failed && (settling.resting.count == 0 || settle_listed(&settling));
    ARRAY_FREE(coupling->heap, settling.resting);
    ARRAY_FREE(coupling->heap, settling.plans);
    return whole;
}

bool sl_all_are_stuck(const particles *particles)
{
    for (uint32_t i = 0; i < particles->payloads.count; i++)
        if (particles->payloads.at[i].pixels > 0 && particles->payloads.at[i].rest_steps != STUCK)
            return false;
    return particles->living > 0;
}

bool sl_update_particle_sleep(coupling *coupling)
{
    const bool quiet = !coupling->terrain->lists[LIST_AWAKE] &&
                       coupling->bodies->sets[SET_AWAKE].living == 0 && sl_all_are_stuck(coupling->particles);
    coupling->quiet_steps = quiet ? min_u(coupling->quiet_steps + 1, SLEEP_STEPS) : 0;
    return coupling->quiet_steps == SLEEP_STEPS;
}
