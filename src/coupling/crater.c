#include "coupling/crater.h"

enum {
    VENT_RAYS = 32,
    VENT_REACH = 3 // radii from the centre that a ray goes
};

// In radii: a ray that passes through this much liquid counts half as much as one through air.
static const float HALVING_DEPTH = 0.25F;
// A vent has its full length once the open rays lean this much to one side. On flat ground they lean 2 / pi.
static const float FULL_LEAN = 0.25F;

void sl_crater_init(crater *crater, const coupling *coupling, const silt_blast *blast)
{
    crater->coupling = coupling;
    crater->center = position_from_point(blast->center);
    crater->radius = blast->radius;
    const materials *materials = &coupling->terrain->materials;
    for (uint32_t id = 0; id < materials->count; id++) {
        const float excess = materials->defs[id].hardness - blast->power;
        const float fraction = excess > 0 ? 1 - excess / (1 - blast->power) : 1;
        crater->reach_squared[id] = fraction > 0 ? square(fraction * blast->radius) : -1;
    }
}

// True of a solid pixel that the blast leaves standing.
static bool stands(const crater *crater, cell at)
{
    const terrain *terrain = crater->coupling->terrain;
    return terrain_has(terrain, MASK_SOLID, at) && !crater_removes(crater, at, terrain_pixel(terrain, at));
}

// Returns how freely matter can leave along a ray, from 0 to 1.
static float openness(const crater *crater, vec direction)
{
    const coupling *coupling = crater->coupling;
    const int32_t length = (int32_t)(VENT_REACH * crater->radius) + 1;
    float liquid = 0; // px
    for (int32_t distance = 1; distance <= length; distance++) {
        const cell at = position_pixel(position_add(crater->center, vec_scale(direction, (float)distance)));
        // A wall beyond the crater matters less the further away it is.
        if (stands(crater, at))
            return square(max_f((float)distance - crater->radius, 0) / (float)length) /
                   (1 + liquid / (HALVING_DEPTH * crater->radius));
        if ((float)distance > crater->radius && box_holds(coupling->terrain->bounds, at) &&
            (terrain_has(coupling->terrain, MASK_LIQUID, at) ||
             sl_particles_liquid_at(coupling->particles, at) != SILT_AIR))
            liquid++;
    }
    return 1 / (1 + liquid / (HALVING_DEPTH * crater->radius));
}

vec sl_find_vent(const crater *crater)
{
    vec sum = {0, 0};
    float total = 1; // Counting one more ray keeps the roughness of a closed cavity from making a vent.
    for (int32_t i = 0; i < VENT_RAYS; i++) {
        const vec direction = vec_from_angle(2 * PI * ((float)i + 0.5F) / VENT_RAYS - PI);
        const float weight = openness(crater, direction);
        sum = vec_add_scaled(sum, direction, weight);
        total += weight;
    }
    return vec_clamp(vec_scale(sum, 1 / (total * FULL_LEAN)), 1);
}

box sl_liquid_over_crater(const crater *crater, cover_reader *reader, int32_t x, int32_t max_depth)
{
    const terrain *terrain = crater->coupling->terrain;
    cell at = position_pixel(crater->center);
    const int32_t middle = at.y;
    for (; at.x != x; at.x += at.x < x ? 1 : -1)
        if (stands(crater, at))
            return (box){0};
    const vec offset = position_sub(pixel_center(at), crater->center);
    const int32_t rim = middle - (int32_t)sqrtf(max_f(square(crater->radius) - square(offset.x), 0));
    for (; at.y > rim || crater_removes(crater, at, terrain_pixel(terrain, at)); at.y--)
        if (stands(crater, at))
            return (box){0};
    const int32_t bottom = at.y + 1;
    while (bottom - at.y <= max_depth && terrain_has(terrain, MASK_LIQUID, at))
        at.y--;
    if (terrain_has(terrain, MASK_SOLID, at) || terrain_has(terrain, MASK_LIQUID, at) ||
        is_covered(reader, at, false))
        return (box){0};
    return (box){x, at.y + 1, x + 1, bottom};
}
