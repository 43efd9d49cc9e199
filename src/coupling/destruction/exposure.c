// Gathering the shapes that are reactive, that move, or that lie near reactive pixels and particles.
#include "coupling/destruction/exposure.h"

#include "base/sort.h"

enum {
    PIXEL_REACH = 2, // px from a shape at which a pixel of the terrain may touch it
    PATCH_SHIFT = 4  // Particles in one square of 16 px share a search for shapes.
};

typedef struct survey {
    const coupling *coupling;
    const behaviors *behaviors;
    slot_list *exposures;
    slot_list near;       // scratch
    material_set threats; // the materials of particles that some shape may react with
    bool failed;
} survey;

material_set sl_reactive_materials(const coupling *coupling)
{
    const behaviors *behaviors = sl_sand_behaviors(coupling->sand);
    material_set reactive = {0};
    for (uint32_t id = 0; id < coupling->terrain->materials.count; id++)
        if (behaviors->of[id].planes >> PLANE_REACTIVE & 1)
            material_set_add(&reactive, id);
    return reactive;
}

// Returns the materials that the given ones start reactions with.
static material_set partners_of(const survey *survey, material_set starters)
{
    material_set partners = {0};
    for (uint32_t word = 0; word < COUNT_OF(starters.words); word++) {
        EACH_BIT (index, starters.words[word]) {
            const uint32_t starter = word * 64 + (uint32_t)index;
            for (uint32_t id = 0; id < survey->coupling->terrain->materials.count; id++)
                if (reaction_between(survey->behaviors, starter, id)->chance > 0)
                    material_set_add(&partners, id);
        }
    }
    return partners;
}

static void expose(survey *survey, uint64_t slot, uint32_t particle)
{
    survey->failed |= !ARRAY_PUSH(survey->coupling->heap, *survey->exposures, slot << 32 | particle);
}

static const material_set *materials_of(const survey *survey, uint64_t slot)
{
    return &bodies_shape(survey->coupling->bodies, (uint32_t)slot)->materials;
}

// Returns the materials of the shapes that it lists.
static material_set expose_reacting(survey *survey)
{
    const bodies *bodies = survey->coupling->bodies;
    material_set all = {0};
    for (uint32_t i = 0; i < bodies->components.reacting.count; i++) {
        const uint32_t slot = bodies->components.reacting.at[i].slot;
        if (!is_destructible(bodies_at(bodies, slot)))
            continue;
        expose(survey, slot, NO_PARTICLE);
        material_set_unite(&all, materials_of(survey, slot));
    }
    return all;
}

// A solid starter that does not decay sleeps, and a body that lands on it does not wake it.
static void expose_moving(survey *survey)
{
    const materials *materials = &survey->coupling->terrain->materials;
    material_set sleepers = {0};
    for (uint32_t id = 0; id < materials->count; id++)
        if (materials->kinds[id] <= SILT_KIND_POWDER && survey->behaviors->of[id].starts_reactions &&
            !survey->behaviors->of[id].aging)
            material_set_add(&sleepers, id);
    const material_set partners = partners_of(survey, sleepers);
    if (!material_sets_meet(&partners, &partners))
        return;
    const body_set *awake = &survey->coupling->bodies->sets[SET_AWAKE];
    for (uint32_t i = 0; i < awake->bodies.count; i++) {
        const body *body = &awake->bodies.at[i];
        if (!(body->flags & BODY_REMOVED) && is_destructible(body) &&
            material_sets_meet(&partners, materials_of(survey, body->slot)))
            expose(survey, body->slot, NO_PARTICLE);
    }
}

static void expose_near_tile(void *context, cell tile)
{
    survey *survey = context;
    const coupling *coupling = survey->coupling;
    survey->failed |=
        !sl_list_destructible(coupling, box_grow(tile_pixels(tile), PIXEL_REACH), &survey->near);
    if (survey->near.count == 0)
        return;
    const material_set partners = partners_of(survey, sl_sand_reactive_materials(coupling->sand, tile));
    for (uint32_t i = 0; i < survey->near.count; i++)
        if (material_sets_meet(&partners, materials_of(survey, survey->near.at[i])))
            expose(survey, survey->near.at[i], NO_PARTICLE);
}

// The particles are sorted by place, so most have the same shapes near them as the one before.
static void expose_to_particles(survey *survey)
{
    const particles *particles = survey->coupling->particles;
    const bodies *bodies = survey->coupling->bodies;
    const int32_t reach = particle_reach(particles);
    box patch = {0};
    for (uint32_t index = 0; index < particles->payloads.count; index++) {
        const particle_payload *payload = &particles->payloads.at[index];
        if (!material_set_has(&survey->threats, payload->material) || payload->pixels == 0)
            continue;
        const cell at = particle_pixel(&particles->motions.at[index]);
        if (!box_holds(patch, at)) {
            const cell corner = {at.x & -(1 << PATCH_SHIFT), at.y & -(1 << PATCH_SHIFT)};
            patch = (box){corner.x, corner.y, corner.x + (1 << PATCH_SHIFT), corner.y + (1 << PATCH_SHIFT)};
            survey->failed |= !sl_list_destructible(survey->coupling, box_grow(patch, reach), &survey->near);
        }
        for (uint32_t i = 0; i < survey->near.count; i++) {
            const body *body = bodies_at(bodies, (uint32_t)survey->near.at[i]);
            if (vec_length(position_sub(pixel_center(at), body->at)) <= body->radius + (float)reach + 1)
                expose(survey, body->slot, index);
        }
    }
}

bool sl_list_exposures(const coupling *coupling, slot_list *exposures)
{
    survey survey = {coupling, sl_sand_behaviors(coupling->sand), .exposures = exposures};
    survey.threats = partners_of(&survey, expose_reacting(&survey));
    for (uint32_t id = 0; id < coupling->terrain->materials.count; id++)
        if (survey.behaviors->of[id].starts_reactions)
            material_set_add(&survey.threats, id);
    expose_moving(&survey);
    sl_sand_visit_reactive_tiles(coupling->sand, expose_near_tile, &survey);
    expose_to_particles(&survey);
    ARRAY_FREE(coupling->heap, survey.near);
    sl_sort_numbers(exposures->at, exposures->count);
    return !survey.failed;
}
