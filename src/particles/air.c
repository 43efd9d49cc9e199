// A gas or a light powder tends to the velocity that its pixels would have, so it looks the same in both
// forms.
#include "particles/air.h"

// Per second: how quickly they take on that velocity. A jet of gas carries for its speed divided by this.
static const float GAS_DRAG = 2, LIGHT_POWDER_DRAG = 4;
// In px/s: how fast pixels of a gas of buoyancy 1 rise.
static const float GAS_RISE_SPEED = 45;
// Per second: eddies turn a jet aside by up to this many radians, which spreads it into a cone.
static const float TURBULENCE = 3.5F;
// In px/s. Gas becomes pixels once its velocity is this close to theirs.
static const float GAS_SETTLING_SPEED = 50;
// Per second: spray of density 1 gains this fraction of the wind's velocity, and denser spray gains less.
static const float SPRAY_WIND_GAIN = 0.8F;
// In px/s. A particle that rises or falls more slowly may be lying on something, so the wind leaves it alone.
static const float MIN_FLYING_SPEED = 30;

static vec drift_velocity(const step_rules *rules, const silt_material *material)
{
    const float sinking =
        material->kind == SILT_KIND_GAS ? -GAS_RISE_SPEED * material->buoyancy : material->fall_speed;
    return (vec){rules->wind.x, rules->wind.y + (rules->gravity.y > 0 ? sinking : 0)};
}

// The move adds gravity, so this takes it off beforehand.
static vec carry(const step_rules *rules, const silt_material *material, vec velocity, uint64_t random)
{
    const bool is_gas = material->kind == SILT_KIND_GAS;
    const vec drift = drift_velocity(rules, material), slip = vec_sub(velocity, drift);
    const vec turned =
        vec_add_scaled(slip, vec_perp(slip), TURBULENCE * rules->seconds * random_signed(random));
    const float kept = 1 - fraction_lost(is_gas ? GAS_DRAG : LIGHT_POWDER_DRAG, rules->seconds);
    return vec_add_scaled(vec_add_scaled(drift, turned, kept), rules->gravity, -rules->seconds);
}

bool sl_drag_by_air(const fluid *fluid, const particle_run *run)
{
    const step_rules *rules = &fluid->rules;
    const particles *particles = fluid->particles;
    const bool blows = (rules->wind.x != 0 || rules->wind.y != 0) && !run->needed_blocks;
    bool has_gas = false;
    for (uint32_t i = run->particles.first; i < run->particles.end; i++) {
        const uint32_t id = particles->payloads.at[i].material;
        if (!fluid->materials.of[id].airborne && !blows)
            continue;
        const silt_material *material = &particles->terrain->materials.defs[id];
        vec *velocity = &particles->motions.at[i].velocity;
        has_gas |= material->kind == SILT_KIND_GAS;
        if (fluid->materials.of[id].airborne)
            *velocity = carry(rules, material, *velocity, hash_join(rules->key, i));
        else if (fabsf(velocity->y) > MIN_FLYING_SPEED)
            *velocity = vec_add_scaled(*velocity, rules->wind,
                                       SPRAY_WIND_GAIN * rules->seconds / max_f(material->density, 1));
    }
    return has_gas;
}

static void age(const move_worker *worker, uint32_t index)
{
    const fluid *fluid = worker->fluid;
    const materials *materials = &fluid->particles->terrain->materials;
    particle_payload *payload = &fluid->particles->payloads.at[index];
    const silt_material *material = &materials->defs[payload->material];
    const aging aging = sl_aging(material, fluid->rules.seconds);
    if (!happens(aging.chance, hash_join(fluid->rules.key, index)))
        return;
    const uint32_t state = packed_state(payload->packed_color);
    if (state < aging.last_age) {
        payload->packed_color = packed_with_state(payload->packed_color, state + 1);
    } else if (material->decays_into == SILT_AIR) {
        payload->pixels = 0;
        worker->space->lost++;
    } else {
        const cell at = particle_pixel(&fluid->particles->motions.at[index]);
        payload->packed_color = sl_material_pixel(materials, material->decays_into, at).packed_color;
        payload->material = (uint8_t)material->decays_into;
    }
}

// The commands are in the order of their particles. `next` is the first that has not been passed.
static bool is_settling(const workspace *space, uint32_t index, uint32_t *next)
{
    bool found = false;
    for (; *next < space->commands.count && space->commands.at[*next].index <= index; ++*next)
        found |= space->commands.at[*next].index == index && space->commands.at[*next].kind == COMMAND_SETTLE;
    return found;
}

void sl_age_gas(const move_worker *worker, span particles, uint32_t first_command)
{
    const fluid *fluid = worker->fluid;
    for (uint32_t i = particles.first; i < particles.end; i++) {
        const particle_payload *payload = &fluid->particles->payloads.at[i];
        const silt_material *material = &fluid->particles->terrain->materials.defs[payload->material];
        if (material->kind != SILT_KIND_GAS || payload->pixels == 0)
            continue;
        age(worker, i);
        const vec slip =
            vec_sub(fluid->particles->motions.at[i].velocity, drift_velocity(&fluid->rules, material));
        // Gas that a wall has stopped may be far from its drift in a strong wind.
        const bool slow = vec_length(slip) < GAS_SETTLING_SPEED || payload->rest_steps > 0;
        if (slow && fluid->settle && !is_settling(worker->space, i, &first_command))
            defer_command(worker, (particle_command){.kind = COMMAND_SETTLE, .index = i});
    }
}
