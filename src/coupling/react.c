// Reactions in which a particle takes part.
#include "base/random.h"
#include "coupling/exchange.h"
#include "terrain/write.h"

enum {
    SOAK = 2 // px beyond its own size that a particle reaches
};

// Like the cellular step, this sets off at most one blast in a tile.
static void light_fuse(const coupling *coupling, fuses *lit, uint32_t material, cell at)
{
    const float radius = coupling->terrain->materials.defs[material].blast_radius;
    if (radius == 0 || lit->count == COUNT_OF(lit->places))
        return;
    for (uint32_t i = 0; i < lit->count; i++)
        if (box_holds(tile_pixels(tile_of(at)), lit->places[i]))
            return;
    lit->places[lit->count] = at;
    lit->radii[lit->count++] = radius;
}

// Turns some of a particle's pixels into another material. A gas becomes pixels at once, if there is room.
static void transmute(coupling *coupling, fuses *lit, uint32_t index, uint32_t count, uint32_t into)
{
    particles *particles = coupling->particles;
    const particle_motion motion = particles->motions.at[index];
    if (into == particles->payloads.at[index].material)
        return;
    light_fuse(coupling, lit, particles->payloads.at[index].material, particle_pixel(&motion));
    particles_take_pixels(particles, index, count);
    if (into == SILT_AIR)
        return;
    const pixel value = sl_material_pixel(&coupling->terrain->materials, into, particle_pixel(&motion));
    particles_add(particles, motion,
                  (particle_payload){.packed_color = value.packed_color,
                                     .material = (uint8_t)into,
                                     .pixels = (uint8_t)count});
    if (coupling->terrain->materials.kinds[into] == SILT_KIND_GAS)
        sl_deposit(coupling, particles->motions.count - 1);
}

// True if one side of a reaction is indestructible and would be eaten, or changed against its own flag.
static bool resists(const coupling *coupling, const silt_reaction *reaction, int side, pixel own)
{
    const bool guarded = reaction->between[side] == SILT_ANY_DESTRUCTIBLE ||
                         (reaction->into[side] != own.material &&
                          coupling->terrain->materials.defs[own.material].flags & SILT_PIXEL_DESTRUCTIBLE);
    return guarded && !(own.packed_color & PACKED_DESTRUCTIBLE);
}

// Checks that a reaction happens now, and that there is room for its products.
static bool reacts(coupling *coupling, pixel a, pixel b, uint64_t place, silt_reaction *reaction)
{
    const uint64_t random = hash_join(hash_join(coupling->config->seed, ~*coupling->step), place);
    return sl_particles_reaction(coupling->particles, a.material, b.material, reaction) &&
           happens(chance_of(reaction->chance), random) && !resists(coupling, reaction, 0, a) &&
           !resists(coupling, reaction, 1, b) &&
           coupling->particles->living + 2 <= coupling->config->particle_limit &&
           sl_particles_reserve(coupling->particles, 2);
}

static pixel carried_by(const particles *particles, uint32_t index)
{
    return (pixel){particles->payloads.at[index].packed_color, particles->payloads.at[index].material};
}

// The particle stands for a square of pixels, and soaks into cracks that it cannot enter, so the pixels
// around the one that it met get their chance too.
void sl_react_with_pixels(coupling *coupling, fuses *lit, uint32_t index, cell met)
{
    terrain *terrain = coupling->terrain;
    const int32_t size = coupling->particles->size + 2 * SOAK;
    const uint32_t material = terrain_pixel(terrain, met).material;
    for (int32_t i = 0;
         i < size * size && coupling->particles->payloads.at[index].pixels > 0 && material != SILT_AIR; i++) {
        const cell at = {met.x + i % size - size / 2, met.y + i / size - size / 2};
        const pixel old = terrain_pixel(terrain, at);
        silt_reaction reaction;
        if (old.material != material ||
            !reacts(coupling, carried_by(coupling->particles, index), old, random_at(index, at.x, at.y),
                    &reaction) ||
            !sl_way_is_clear(terrain, met, at, material))
            continue;
        if (reaction.into[1] != material) {
            if (!sl_terrain_set(terrain, at, sl_material_pixel(&terrain->materials, reaction.into[1], at)))
                continue;
            light_fuse(coupling, lit, material, at);
        }
        transmute(coupling, lit, index, 1, reaction.into[0]);
    }
}

void sl_react_with_particle(coupling *coupling, fuses *lit, uint32_t a, uint32_t b)
{
    const particles *particles = coupling->particles;
    const uint32_t count = min_u(particles->payloads.at[a].pixels, particles->payloads.at[b].pixels);
    silt_reaction reaction;
    if (count > 0 && reacts(coupling, carried_by(particles, a), carried_by(particles, b),
                            (uint64_t)a << 32 | b, &reaction)) {
        transmute(coupling, lit, a, count, reaction.into[0]);
        transmute(coupling, lit, b, count, reaction.into[1]);
    }
}
