#include "coupling/displace.h"

#include "base/random.h"
#include "bodies/step.h"
#include "coupling/intruders.h"

enum {
    MIN_BLOCK_BODIES = 6,
    MAX_BLOCK_BODIES = 64,
    MAX_SPRAY_DISTANCE = 6, // px: a grain that had further to go was too deep to be thrown
    SPRAY_CLEARANCE = 12    // px of a thrown grain's way that must be free of bodies
};

// In px/s. A body that strikes powder faster than this throws the grains at the surface, as debris.
static const float SPRAY_SPEED = 90;
// The fractions of that speed at which they leave along the body's path, and up and away from it.
static const float SPRAY_CARRY = 0.3F, SPRAY_LIFT = 0.5F;

static bool is_near_loose(const coupling *coupling, const body *body)
{
    return !(body->flags & BODY_INTANGIBLE) &&
           sl_terrain_may_have(coupling->terrain, 1 << MASK_LOOSE, body_bounds(coupling->bodies, body));
}

bool sl_reserve_arrivals(coupling *coupling, uint32_t count)
{
    return ARRAY_RESERVE(coupling->heap, coupling->arrivals, (size_t)coupling->arrivals.count + count);
}

void sl_note_arrival(coupling *coupling, uint32_t slot)
{
    if (is_near_loose(coupling, bodies_at(coupling->bodies, slot)))
        coupling->arrivals.at[coupling->arrivals.count++] = (arrival){bodies_id(coupling->bodies, slot)};
}

void sl_note_departure(coupling *coupling, uint32_t slot)
{
    coupling->quiet_steps = 0; // Stuck particles may have room now.
    const body *body = bodies_at(coupling->bodies, slot);
    if (is_near_loose(coupling, body))
        sl_terrain_wake(coupling->terrain, body_bounds(coupling->bodies, body));
}

// A pixel of liquid that has been taken from under a body against a debt. Nothing else can enter its place,
// so it can be put back if the debt is not paid.
typedef struct withdrawal {
    cell at;
    uint32_t slot;
} withdrawal;

typedef struct displacement {
    coupling *coupling;
    bool arrived;
    index_array slots;
    uint32_t block_size;
    ARRAY(withdrawal) withdrawals; // one for each debt
    cover_reader reader;
    bool failed;
} displacement;

static void find_in_block(void *context, uint32_t block)
{
    const displacement *job = context;
    const coupling *coupling = job->coupling;
    const span own = block_span(block, job->block_size, job->slots.count);
    sl_find_intruders(coupling, &job->slots.at[own.first], own.end - own.first, job->arrived,
                      &coupling->intruder_blocks.at[block]);
}

static bool open_pixel(displacement *job, cell at)
{
    const bool opened = sl_batch_open(coupling_batch(job->coupling), tile_of(at));
    job->failed |= !opened;
    return opened;
}

static void withdraw(displacement *job, part_handle lake, cell at, uint32_t slot)
{
    coupling *coupling = job->coupling;
    const lake_debt debt = {.part = lake,
                            .near = at,
                            .value = terrain_pixel(coupling->terrain, at),
                            .count = 1,
                            .takes_gas = true};
    if (!open_pixel(job, at) ||
        !ARRAY_RESERVE(coupling->heap, job->withdrawals, job->withdrawals.count + 1) ||
        !ARRAY_PUSH(coupling->heap, coupling->accounts.debts, debt)) {
        job->failed = true;
        return;
    }
    job->withdrawals.at[job->withdrawals.count++] = (withdrawal){at, slot};
    batch_set_covered(coupling_batch(coupling), at, (pixel){0});
}

// Makes a particle of one pixel, or returns false if the world has no room for one.
static bool make_particle(displacement *job, cell at, pixel value, vec velocity, uint32_t limit)
{
    particles *particles = job->coupling->particles;
    if (particles->living >= min_u(limit, job->coupling->config->particle_limit))
        return false;
    if (!sl_particles_reserve(particles, 1)) {
        job->failed = true;
        return false;
    }
    particles_add(particles, particle_at(pixel_center(at), vec_clamp(velocity, MAX_PARTICLE_SPEED)),
                  (particle_payload){.packed_color = value.packed_color & PACKED_STATELESS,
                                     .material = (uint8_t)value.material,
                                     .pixels = 1});
    return true;
}

// A grain that was thrown into a heap of bodies would give up its place, and then never find another.
static bool has_room_to_fly(displacement *job, cell from, vec velocity)
{
    const vec direction = vec_unit_or(velocity, (vec){0, -1});
    for (int32_t distance = 2; distance <= SPRAY_CLEARANCE; distance += 2)
        if (is_covered(
                &job->reader,
                position_pixel(position_add(pixel_center(from), vec_scale(direction, (float)distance))),
                false))
            return false;
    return true;
}

static bool throw_grain(displacement *job, const loose_intruder *grain, pixel value)
{
    const coupling *coupling = job->coupling;
    const eviction *plan = &grain->eviction;
    const body *body = bodies_at(coupling->bodies, grain->slot);
    const vec velocity = body_surface_velocity(body, plan->from);
    const float speed = vec_dot(velocity, plan->normal);
    if (job->arrived || !coupling->config->splash || plan->kind != SILT_KIND_POWDER || speed < SPRAY_SPEED ||
        plan->from.y - plan->to.y > MAX_SPRAY_DISTANCE)
        return false;
    const uint64_t random =
        random_at(hash_join(coupling->config->seed, *coupling->step), plan->from.x, plan->from.y);
    const vec away = {(float)plan->side * (1 + random_signed(random)) / 2,
                      -(3 + random_signed(random >> 16)) / 4};
    const vec carried = {velocity.x, min_f(velocity.y, 0)};
    const vec thrown = vec_add_scaled(vec_scale(carried, SPRAY_CARRY), away, SPRAY_LIFT * speed);
    return has_room_to_fly(job, plan->to, thrown) &&
           make_particle(job, plan->to, value, thrown, coupling->config->splash_budget);
}

// The pixel trades places with what is at the end of its way. If that is liquid, the lake is then owed it.
static bool evict(displacement *job, loose_intruder *intruder)
{
    const terrain *terrain = job->coupling->terrain;
    const write_batch *batch = coupling_batch(job->coupling);
    eviction *plan = &intruder->eviction;
    // Bodies that overlap may both have listed the pixel.
    if (kind_at(terrain, plan->from) != plan->kind || !sl_resume_eviction(&job->reader, plan) ||
        !open_pixel(job, plan->from) || !open_pixel(job, plan->to))
        return false;
    pixel value = terrain_pixel(terrain, plan->from);
    // A grain stays out of the solid mask until the cellular step has seen whether anything holds it up.
    // Its landing would wake the body, which therefore must not sleep yet.
    if (plan->kind == SILT_KIND_POWDER) {
        value.packed_color = packed_with_state(value.packed_color, 1);
        if (bodies_set_of(job->coupling->bodies, intruder->slot) == SET_AWAKE)
            bodies_at(job->coupling->bodies, intruder->slot)->still_steps = 0;
    }
    const pixel occupant = terrain_pixel(terrain, plan->to);
    const bool into_lake = terrain->materials.kinds[occupant.material] == SILT_KIND_LIQUID;
    if (!into_lake && throw_grain(job, intruder, value)) {
        batch_set(batch, plan->from, (pixel){0});
        return true;
    }
    if (occupant.material != value.material) {
        batch_set(batch, plan->to, value);
        batch_set(batch, plan->from, occupant);
    }
    if (into_lake && is_covered(&job->reader, plan->from, false))
        withdraw(job, part_at(terrain, plan->to), plan->from, intruder->slot);
    return true;
}

static void commit_block(displacement *job, const intruders *found)
{
    coupling *coupling = job->coupling;
    for (const lake_intruder *in = found->in_lakes.at; in < ARRAY_END(found->in_lakes); in++) {
        const pixel value = terrain_pixel(coupling->terrain, in->at);
        if (value.material == handle_part(in->part)->material)
            withdraw(job, in->part, in->at, in->slot);
    }
    for (uint32_t i = 0; i < found->loose.count; i++)
        evict(job, &found->loose.at[i]);
    for (uint32_t i = 0; i < found->holes.count; i++)
        job->failed |= !ARRAY_PUSH(coupling->heap, coupling->accounts.holes, found->holes.at[i]);
    job->failed |= found->failed;
}

// Pays the debts, and puts back what the lakes had no room for. Only the unpaid ones stay in the lists.
static void settle_withdrawals(displacement *job)
{
    lake_accounts *accounts = &job->coupling->accounts;
    sl_settle_accounts(accounts);
    uint32_t unpaid = 0;
    for (uint32_t i = 0; i < job->withdrawals.count; i++) {
        const lake_debt debt = accounts->debts.at[i];
        const withdrawal taken = job->withdrawals.at[i];
        if (debt.count > 0 || debt.gas.material != SILT_AIR)
            batch_set_covered(coupling_batch(job->coupling), taken.at,
                              debt.count > 0 ? debt.value : debt.gas);
        accounts->debts.at[unpaid] = debt;
        job->withdrawals.at[unpaid] = taken;
        unpaid += debt.count;
    }
    accounts->debts.count = job->withdrawals.count = unpaid;
    accounts->holes.count = 0;
    job->failed |= !sl_mover_end(accounts->mover);
}

// A lake with no room may only be a pocket in powder or in another liquid, through which its liquid can seep.
// If one of its pixels finds no way, the rest are not tried. New debts take the places of the old.
static void seep_from_full_lakes(displacement *job)
{
    coupling *coupling = job->coupling;
    const uint32_t count = job->withdrawals.count;
    const lake *sealed = NULL;
    coupling->accounts.debts.count = job->withdrawals.count = 0;
    for (uint32_t i = 0; i < count && !job->failed; i++) {
        const withdrawal taken = job->withdrawals.at[i];
        const lake *full = handle_part(coupling->accounts.debts.at[i].part)->lake;
        const body *body = bodies_at(coupling->bodies, taken.slot);
        loose_intruder drop = {.slot = taken.slot};
        const footprint footprint = (job->arrived ? footprint_placed : footprint_of)(coupling->bodies, body);
        if (full != sealed && sl_plan_eviction(&job->reader, &footprint, taken.at, full, &drop.eviction) &&
            evict(job, &drop))
            continue;
        sealed = full;
        // Sealed liquid stops a dynamic body. Nothing stops a kinematic one, so there the liquid becomes a
        // particle, which is pushed along until it finds room.
        if (!job->arrived && body->inverse_mass == 0 && coupling->config->splash &&
            open_pixel(job, taken.at) &&
            make_particle(job, taken.at, terrain_pixel(coupling->terrain, taken.at),
                          body_surface_velocity(body, taken.at), UINT32_MAX))
            batch_set(coupling_batch(coupling), taken.at, (pixel){0});
    }
}

static void commit(displacement *job)
{
    coupling *coupling = job->coupling;
    lake_accounts *accounts = &coupling->accounts;
    accounts->debts.count = accounts->holes.count = 0;
    cover_reader_init(&job->reader, &coupling->cover);
    for (uint32_t i = 0; i < coupling->intruder_blocks.count; i++)
        commit_block(job, &coupling->intruder_blocks.at[i]);
    settle_withdrawals(job);
    if (job->withdrawals.count > 0) {
        seep_from_full_lakes(job);
        settle_withdrawals(job);
    }
    for (uint32_t i = 0; i < coupling->intruder_blocks.count; i++) {
        const tile_notes *uncovered = &coupling->intruder_blocks.at[i].uncovered;
        for (const cell *at = uncovered->at; at < ARRAY_END(*uncovered); at++)
            sl_terrain_wake_tile(coupling->terrain, *at);
    }
}

// Asks for the cover where the bodies are, and where the slower ones have just been.
static bool request_cover(const displacement *job)
{
    coupling *coupling = job->coupling;
    box requested = {0};
    for (uint32_t i = 0; i < job->slots.count; i++) {
        const body *body = bodies_at(coupling->bodies, job->slots.at[i]);
        const float moved = min_f(max_f(fabsf(body->moved.x), fabsf(body->moved.y)), TILE / 2.0F);
        const box pixels = box_grow(body_bounds(coupling->bodies, body), (int32_t)moved + 1);
        if (box_contains(requested, tiles_of(pixels)))
            continue;
        requested = tiles_of(pixels);
        if (!sl_cover_request(&coupling->cover, pixels))
            return false;
    }
    return true;
}

void sl_free_intruder_blocks(coupling *coupling)
{
    for (uint32_t i = 0; i < coupling->intruder_blocks.capacity; i++)
        sl_intruders_free(&coupling->intruder_blocks.at[i], coupling->heap);
    ARRAY_FREE(coupling->heap, coupling->intruder_blocks);
}

static bool prepare(displacement *job)
{
    coupling *coupling = job->coupling;
    job->block_size = bodies_per_block(coupling, job->slots.count, MIN_BLOCK_BODIES, MAX_BLOCK_BODIES);
    const uint32_t blocks = divide_up(job->slots.count, job->block_size);
    if (!request_cover(job) || !sl_cover_rasterize(&coupling->cover) ||
        !sl_lakes_update(&coupling->sand->lakes) ||
        !ARRAY_RESERVE_ZEROED(coupling->heap, coupling->intruder_blocks, blocks))
        return false;
    coupling->intruder_blocks.count = blocks;
    return true;
}

// Displaces the pixels in the job's bodies, and frees the job.
static bool displace(displacement *job)
{
    coupling *coupling = job->coupling;
    if (job->slots.count > 0 && prepare(job)) {
        sl_jobs_run(coupling->jobs, "coupling.displace", find_in_block, job, coupling->intruder_blocks.count);
        commit(job);
    } else {
        job->failed |= job->slots.count > 0;
    }
    ARRAY_FREE(coupling->heap, job->withdrawals);
    ARRAY_FREE(coupling->heap, job->slots);
    return !job->failed;
}

static bool add_body(void *context, const body *body)
{
    displacement *job = context;
    job->failed |= !ARRAY_PUSH(job->coupling->heap, job->slots, body->slot);
    return true;
}

bool sl_displace_by_arrivals(coupling *coupling)
{
    displacement job = {.coupling = coupling, .arrived = true};
    for (uint32_t i = 0; i < coupling->arrivals.count; i++) {
        const uint32_t slot = bodies_slot(coupling->bodies, coupling->arrivals.at[i].id);
        const bool repeated = i > 0 && coupling->arrivals.at[i].id == coupling->arrivals.at[i - 1].id;
        if (slot != NO_SLOT && !repeated && is_near_loose(coupling, bodies_at(coupling->bodies, slot)))
            add_body(&job, bodies_at(coupling->bodies, slot));
    }
    ARRAY_FREE(coupling->heap, coupling->arrivals);
    const bool whole = displace(&job);
    sl_cover_clear(&coupling->cover);
    return whole;
}

bool sl_displace_by_motion(coupling *coupling)
{
    displacement job = {.coupling = coupling};
    sl_bodies_visit_coupled(coupling->bodies, add_body, &job);
    if (job.slots.count < coupling->intruder_blocks.capacity / OVERSIZE_FACTOR || job.slots.count == 0)
        sl_free_intruder_blocks(coupling);
    return displace(&job);
}
