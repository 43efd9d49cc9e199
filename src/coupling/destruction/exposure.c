// Gathering the shapes that are reactive, that move, or that lie near reactive pixels and particles.
#include "coupling/destruction/exposure.h"

#include "base/sort.h"

enum {
    PIXEL_REACH = 2, // px from a shape at which a pixel of the terrain may touch it
    // In px. Particles share a search for shapes while they stay near the square that the first of them is
    // in.
    PATCH_SIDE = 32,
    PATCH_MARGIN = 8,
    CACHED_MATERIALS = 32
};

typedef struct survey {
    const coupling *coupling;
    const behaviors *behaviors;
    slot_list *exposures;
    slot_list near;       // scratch
    material_set threats; // the materials of particles that some shape may react with
    // A cache for reactants_of. No particle is made of air, so an entry of zeros is empty.
    material_set reactants[CACHED_MATERIALS];
    uint32_t cached_materials[CACHED_MATERIALS];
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

// Returns the materials that one reacts with, whichever of the two is the starter.
static const material_set *reactants_of(survey *survey, uint32_t material)
{
    material_set *reactants = &survey->reactants[material % CACHED_MATERIALS];
    uint32_t *cached = &survey->cached_materials[material % CACHED_MATERIALS];
    if (*cached == material)
        return reactants;
    *cached = material;
    *reactants = (material_set){0};
    for (uint32_t id = 0; id < survey->coupling->terrain->materials.count; id++)
        if (reaction_between(survey->behaviors, material, id)->chance > 0 ||
            reaction_between(survey->behaviors, id, material)->chance > 0)
            material_set_add(reactants, id);
    return reactants;
}

// Lists the shapes near a patch, and returns their materials.
static material_set list_near_patch(survey *survey, box patch)
{
    survey->failed |= !sl_list_destructible(
        survey->coupling, box_grow(patch, particle_reach(survey->coupling->particles)), &survey->near);
    material_set all = {0};
    for (uint32_t i = 0; i < survey->near.count; i++)
        material_set_unite(&all, materials_of(survey, survey->near.at[i]));
    return all;
}

// The particles are sorted by place, so most have the same shapes near them as the one before.
static void expose_to_particles(survey *survey)
{
    const particles *particles = survey->coupling->particles;
    const float reach = (float)particle_reach(particles) + 1;
    box patch = {0};
    material_set in_patch = {0};
    for (uint32_t index = 0; index < particles->payloads.count; index++) {
        const particle_payload *payload = &particles->payloads.at[index];
        if (!material_set_has(&survey->threats, payload->material) || payload->pixels == 0)
            continue;
        const cell at = particle_pixel(&particles->motions.at[index]);
        if (!box_holds(patch, at)) {
            const cell corner = {at.x & -PATCH_SIDE, at.y & -PATCH_SIDE};
            patch = box_grow((box){corner.x, corner.y, corner.x + PATCH_SIDE, corner.y + PATCH_SIDE},
                             PATCH_MARGIN);
            in_patch = list_near_patch(survey, patch);
        }
        if (survey->near.count == 0 ||
            !material_sets_meet(reactants_of(survey, payload->material), &in_patch))
            continue;
        for (uint32_t i = 0; i < survey->near.count; i++) {
            const body *body = bodies_at(survey->coupling->bodies, (uint32_t)survey->near.at[i]);
            if (body_distance(body, pixel_center(at)) <= reach &&
                material_sets_meet(reactants_of(survey, payload->material), materials_of(survey, body->slot)))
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
