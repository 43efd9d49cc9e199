// The state of the shapes. A file has each distinct shape once, in the order of the first slot that has it.
#include "bodies/shapes/state.h"

#include "base/check.h"
#include "bodies/shapes/draft.h"
#include "bodies/store/bodies.h"

// How far a stored mass or radius may be from the one that the pixels give, as a fraction.
static const float TOLERANCE = 1e-5F;

typedef struct stored_shape {
    cell corner, size;
    shape_mass mass;
} stored_shape;

typedef struct stored_use {
    uint32_t slot, shape;
} stored_use;

#define RECORD stored_shape
static const field SHAPE_FIELDS[] = {
    {FIELD("corner", corner), RANGE(0, SILT_MAX_SHAPE_SIZE)},
    {FIELD("size", size), RANGE(1, SILT_MAX_SHAPE_SIZE)},
    {FIELD("center", mass.center), RANGE(0, SILT_MAX_SHAPE_SIZE)},
    {FIELD("rim_radius", mass.rim_radius), RANGE(SILT_MIN_RADIUS, MAX_SHAPE_RADIUS)},
    {FIELD("density", mass.density), RANGE(1e-7, 1e4)}, // the range of materials, with room for rounding
    {FIELD("uniform", mass.uniform), RANGE(0, 1)},
};
#undef RECORD

#define RECORD pixel
static const field PIXEL_FIELDS[] = {
    {FIELD("color", packed_color)},
    {FIELD("material", material), RANGE(0, SILT_MAX_MATERIALS - 1)},
};
#undef RECORD

#define RECORD stored_use
static const field USE_FIELDS[] = {
    {FIELD("slot", slot)},
    {FIELD("shape", shape)},
};
#undef RECORD

enum {
    USE_SECTION,
    SHAPE_SECTION,
    PIXEL_SECTION
};

// Hashing and versioning

static shape_table *table_of(void *owner)
{
    return &((bodies *)owner)->shapes;
}

static uint64_t hash_shapes(void *owner)
{
    return table_of(owner)->hash;
}

static bool capture_shapes(void *owner, void *version, const void *earlier)
{
    (void)earlier;
    return sl_shape_table_capture(table_of(owner), (trie_node **)version);
}

static void release_shapes(void *owner, void *version)
{
    sl_shape_table_release(table_of(owner), *(trie_node **)version);
}

static void revert_shapes(void *owner, const void *version)
{
    sl_shape_table_revert(table_of(owner), *(trie_node *const *)version);
}

static void stop_versioning_shapes(void *owner)
{
    sl_shape_table_stop_versioning(table_of(owner));
}

static const version_hooks SHAPE_VERSIONS = {
    .size = sizeof(trie_node *),
    .capture = capture_shapes,
    .release = release_shapes,
    .revert = revert_shapes,
    .stop = stop_versioning_shapes,
};

// Saving

typedef struct listing {
    uint32_t shape_count;
    uint64_t pixel_count;
    stored_use *uses; // this and the next two are written unless they are null
    stored_shape *shapes;
    pixel *pixels;
} listing;

static void list_shape(listing *listing, shape *shape)
{
    const box bounds = shape->bounds;
    const cell size = {bounds.x1 - bounds.x0, bounds.y1 - bounds.y0};
    shape->number = listing->shape_count++;
    listing->pixel_count += (uint64_t)size.x * (uint64_t)size.y;
    if (listing->shapes)
        *listing->shapes++ = (stored_shape){{bounds.x0, bounds.y0}, size, shape->mass};
    if (!listing->pixels || listing->pixel_count > UINT32_MAX)
        return;
    for (int32_t y = bounds.y0; y < bounds.y1; y++)
        for (int32_t x = bounds.x0; x < bounds.x1; x++)
            *listing->pixels++ = shape_pixel(shape, (cell){x, y});
}

static listing list_all(const bodies *bodies, listing listing)
{
    const uint32_t slots = min_u(bodies->places.count, bodies->shapes.entries.capacity);
    for (uint32_t slot = 0; slot < slots; slot++)
        if (bodies_shape(bodies, slot))
            bodies_shape(bodies, slot)->number = UINT32_MAX;
    for (uint32_t slot = 0; slot < slots; slot++) {
        shape *shape = bodies_shape(bodies, slot);
        if (shape && shape->number == UINT32_MAX)
            list_shape(&listing, shape);
        if (shape && listing.uses)
            *listing.uses++ = (stored_use){slot, shape->number};
    }
    return listing;
}

static uint32_t count_uses(const void *owner)
{
    return ((const bodies *)owner)->shapes.count;
}

static void list_uses(const void *owner, void *records)
{
    list_all(owner, (listing){.uses = records});
}

static uint32_t count_shapes(const void *owner)
{
    return list_all(owner, (listing){0}).shape_count;
}

static void list_shapes(const void *owner, void *records)
{
    list_all(owner, (listing){.shapes = records});
}

static uint32_t count_pixels(const void *owner)
{
    const uint64_t count = list_all(owner, (listing){0}).pixel_count;
    return count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
}

static void list_pixels(const void *owner, void *records)
{
    list_all(owner, (listing){.pixels = records});
}

// Loading

typedef struct loader {
    bodies *bodies;
    const record_list *lists;
    uint32_t pixels_read;
    ARRAY(shape *) shapes;
} loader;

static silt_status read_pixels(loader *loader, box bounds, shape_draft *draft)
{
    const record_list *list = &loader->lists[PIXEL_SECTION];
    if (bounds.x1 > SILT_MAX_SHAPE_SIZE || bounds.y1 > SILT_MAX_SHAPE_SIZE ||
        (uint32_t)((bounds.x1 - bounds.x0) * (bounds.y1 - bounds.y0)) > list->count - loader->pixels_read)
        return FAIL(SILT_ERROR_FORMAT, "a shape is too large, or lacks some of its pixels");
    for (int32_t y = bounds.y0; y < bounds.y1; y++) {
        for (int32_t x = bounds.x0; x < bounds.x1; x++) {
            const pixel value = ((const pixel *)list->at)[loader->pixels_read++];
            if (value.material >= loader->bodies->terrain->materials.count ||
                (value.material == SILT_AIR && value.packed_color != 0))
                return FAIL(SILT_ERROR_FORMAT, "a shape has a pixel of no material");
            if (!sl_draft_set(draft, (cell){x, y}, value))
                return FAIL_MEMORY();
        }
    }
    return SILT_OK;
}

static silt_status read_shape(loader *loader, const stored_shape *stored)
{
    const box bounds = {stored->corner.x, stored->corner.y, stored->corner.x + stored->size.x,
                        stored->corner.y + stored->size.y};
    shape_draft draft = {.pool = &loader->bodies->shapes.pool};
    shape *made = NULL;
    silt_status status = read_pixels(loader, bounds, &draft);
    if (status == SILT_OK && !sl_draft_finish_with_mass(&draft, stored->mass, &made))
        status = FAIL_MEMORY();
    sl_draft_free(&draft);
    TRY(status);
    loader->shapes.at[loader->shapes.count++] = made;
    const cell center = {floor_i(stored->mass.center.x), floor_i(stored->mass.center.y)};
    if (!made || !box_contains(made->bounds, bounds) || !box_holds(bounds, center) ||
        stored->mass.rim_radius < SILT_MIN_RADIUS || stored->mass.rim_radius > 2 * made->radius ||
        stored->mass.density <= 0)
        return FAIL(SILT_ERROR_FORMAT, "a shape's pixels do not suit its size or its mass");
    return SILT_OK;
}

static silt_status read_shapes(loader *loader)
{
    bodies *bodies = loader->bodies;
    const record_list *shapes = &loader->lists[SHAPE_SECTION], *uses = &loader->lists[USE_SECTION];
    if (!ARRAY_RESERVE(bodies->heap, loader->shapes, shapes->count) ||
        !sl_shape_table_reserve(&bodies->shapes, uses->count > 0 ? bodies->places.count : 0))
        return FAIL_MEMORY();
    for (uint32_t i = 0; i < shapes->count; i++)
        TRY(read_shape(loader, (const stored_shape *)shapes->at + i));
    if (loader->pixels_read != loader->lists[PIXEL_SECTION].count)
        return FAIL(SILT_ERROR_FORMAT, "it has pixels that belong to no shape");
    for (uint32_t i = 0, min = 0; i < uses->count; i++) {
        const stored_use use = ((const stored_use *)uses->at)[i];
        if (use.slot < min || use.slot >= bodies->places.count || use.shape >= loader->shapes.count)
            return FAIL(SILT_ERROR_FORMAT, "its body_shapes are out of order, or name what does not exist");
        sl_shape_table_set(&bodies->shapes, use.slot, loader->shapes.at[use.shape]);
        min = use.slot + 1;
    }
    return SILT_OK;
}

static silt_status load_shapes(void *owner, const record_list lists[])
{
    loader loader = {.bodies = owner, .lists = lists};
    const silt_status status = read_shapes(&loader);
    for (uint32_t i = 0; i < loader.shapes.count; i++)
        sl_shape_release(&loader.bodies->shapes.pool, loader.shapes.at[i]);
    ARRAY_FREE(loader.bodies->heap, loader.shapes);
    return status;
}

static bool suits_its_shape(const bodies *bodies, uint32_t slot)
{
    const shape *shape = bodies_shape(bodies, slot);
    const body *body = bodies->places.at[slot] == NO_PLACE ? NULL : bodies_at(bodies, slot);
    if (!body || !(body->flags & BODY_SHAPE))
        return !shape;
    if (!shape || body->flags & BODY_PROJECTILE || fabsf(body->radius / shape->radius - 1) > TOLERANCE)
        return false;
    const float mass = bodies->cold.at[slot].density * (float)shape->pixel_count;
    return body->inverse_mass == 0 || fabsf(body->inverse_mass * mass - 1) <= TOLERANCE;
}

static silt_status check_shapes(void *owner)
{
    const bodies *bodies = owner;
    for (uint32_t slot = 0; slot < bodies->places.count; slot++)
        if (!suits_its_shape(bodies, slot))
            return FAIL(SILT_ERROR_FORMAT, "body %u does not suit its shape", slot);
    return SILT_OK;
}

static const state_section SECTIONS[] = {
    [USE_SECTION] = {"body_shapes", SILT_PART_BODIES, HOOKED(stored_use, USE_FIELDS, SILT_MAX_BODIES),
                     .hash = hash_shapes, .versions = &SHAPE_VERSIONS, .count = count_uses, .list = list_uses,
                     .load = load_shapes, .check = check_shapes},
    // The hooks above hash, version and load these two as well.
    [SHAPE_SECTION] = {"shapes", SILT_PART_BODIES, HOOKED(stored_shape, SHAPE_FIELDS, SILT_MAX_BODIES),
                       .count = count_shapes, .list = list_shapes},
    [PIXEL_SECTION] = {"shape_pixels", SILT_PART_BODIES, HOOKED(pixel, PIXEL_FIELDS, ANY_COUNT),
                       .count = count_pixels, .list = list_pixels},
};

const state_module sl_shapes_state = {SECTIONS, COUNT_OF(SECTIONS)};
