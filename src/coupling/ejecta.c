#include "coupling/ejecta.h"

#include "base/random.h"
#include "terrain/edit.h"

#include <stdatomic.h>

enum {
    MAX_PLUME_DEPTH = 16, // radii of liquid that a blast can raise
    COLUMNS_PER_BLOCK = 64
};

// A blast that throws no more pixels of ground than this throws each alone, in its own colour.
static const float FINEST_DEBRIS = 40000;
// How far the direction of a piece is scattered, as a tangent, and its speed, as a fraction.
static const float ANGLE_SCATTER = 0.25F, SPEED_SCATTER = 0.4F;
// The tangent of the half angle of the cone in which debris leaves by a vent.
static const float CONE_SPREAD = 0.35F;
// The speed of the middle of a shallow plume, as a multiple of the blast's push.
static const float PLUME_SPEED = 1.6F;

typedef struct excavation {
    const crater *crater;
    const silt_blast *blast;
    vec vent;
    uint64_t key;
    box bounds;          // of the crater
    ARRAY(box) plume;    // the liquid that is raised, for each column of the bounds
    box reach;           // holds the crater and the plume
    patch_array patches; // two for each tile: its squares, and then its single grains
    cell_map tiles;      // numbers those pairs
    atomic_uint_least64_t removed[SILT_MAX_MATERIALS];
    bool failed;
} excavation;

static const terrain *terrain_of(const excavation *job)
{
    return job->crater->coupling->terrain;
}

static bool is_explosive(const excavation *job, pixel value)
{
    return terrain_of(job)->materials.defs[value.material].blast_radius > 0;
}

// Returns the plume's part of a column, which may be empty.
static box plume_at(const excavation *job, int32_t x)
{
    const uint32_t column = (uint32_t)(x - job->bounds.x0);
    return column < job->plume.count ? job->plume.at[column] : (box){0};
}

static int32_t max_plume_depth(const excavation *job)
{
    return (int32_t)(MAX_PLUME_DEPTH * job->crater->radius);
}

static void measure_plume(void *context, uint32_t block)
{
    const excavation *job = context;
    cover_reader reader;
    cover_reader_init(&reader, &job->crater->coupling->cover);
    const span own = block_span(block, COLUMNS_PER_BLOCK, job->plume.count);
    for (uint32_t i = own.first; i < own.end; i++) {
        const int32_t x = job->bounds.x0 + (int32_t)i;
        const float across = position_sub(pixel_center((cell){x, 0}), job->crater->center).x;
        job->plume.at[i] = fabsf(across) < job->crater->radius
                               ? sl_liquid_over_crater(job->crater, &reader, x, max_plume_depth(job))
                               : (box){0};
    }
}

// Only a blast that touches liquid has a plume. That changes the form of liquid by itself, as a splash does.
static bool find_plume(excavation *job)
{
    const coupling *coupling = job->crater->coupling;
    if (!coupling->config->splash || coupling->config->gravity.y <= 0 ||
        job->blast->push * job->blast->speed == 0 || coupling->particles->living >= splash_limit(coupling) ||
        !sl_terrain_may_have(coupling->terrain, 1 << MASK_LIQUID, box_grow(job->bounds, 1)))
        return true;
    if (!ARRAY_RESIZE(coupling->heap, job->plume, job->bounds.x1 - job->bounds.x0))
        return false;
    sl_jobs_run(coupling->jobs, "coupling.blast", measure_plume, job,
                divide_up(job->plume.count, COLUMNS_PER_BLOCK));
    int64_t area = 0;
    for (uint32_t i = 0; i < job->plume.count; i++)
        area += job->plume.at[i].y1 - job->plume.at[i].y0;
    const int64_t size = coupling->particles->size;
    if (area > (splash_limit(coupling) - coupling->particles->living) * size * size)
        job->plume.count = 0;
    for (uint32_t i = 0; i < job->plume.count; i++)
        if (!box_is_empty(job->plume.at[i]))
            job->reach = box_union(job->reach, job->plume.at[i]);
    return true;
}

// A plume is fastest in the middle, and slower the more liquid it has to raise.
static vec plume_velocity(const excavation *job, vec offset, box column)
{
    const float across = offset.x / job->crater->radius;
    const float load = (float)(column.y1 - column.y0) / (float)max_i(max_plume_depth(job), 1);
    const float speed = PLUME_SPEED * job->blast->push * job->blast->speed * job->crater->radius;
    return (vec){0, -speed * (1 - square(across) / 2) * (1 - load / 2)};
}

static vec ejecta_velocity(const void *context, position at)
{
    const excavation *job = context;
    const cell pixel = position_pixel(at);
    const vec offset = position_sub(at, job->crater->center);
    const box column = plume_at(job, pixel.x);
    if (box_holds(column, pixel))
        return plume_velocity(job, offset, column);

    // Debris flies outward where nothing confines the blast, and otherwise in a cone around the vent.
    const vec vent = box_is_empty(column) ? job->vent : (vec){0, -1};
    const vec outward = vec_unit_or(offset, (vec){0, -1}), across = vec_perp(vent);
    const vec cone = vec_add_scaled(vent, across, CONE_SPREAD * vec_dot(outward, across));
    const vec heading = vec_unit_or(vec_add_scaled(cone, outward, 1 - vec_length(vent)), outward);
    const uint64_t random = random_at(job->key, pixel.x, pixel.y);
    const vec scattered = vec_add_scaled(heading, vec_perp(heading), ANGLE_SCATTER * random_signed(random));
    return vec_scale(scattered, job->blast->speed * job->crater->radius *
                                    (1 + SPEED_SCATTER * random_signed(random >> 16)));
}

// Counts what will be removed from a tile, and chooses the pixels that fly.
static void choose_in_tile(void *context, uint32_t number)
{
    excavation *job = context;
    const terrain *terrain = terrain_of(job);
    const box pixels = tile_pixels(job->tiles.cells.at[number]);
    const int32_t size = job->crater->coupling->particles->size;
    patch *squares = &job->patches.at[(size_t)2 * number], *grains = squares + 1;
    *squares = (patch){.origin = {pixels.x0, pixels.y0}, .size = size};
    *grains = (patch){.origin = squares->origin, .size = 1};
    const bool fine = PI * square(job->crater->radius) * job->blast->debris <= FINEST_DEBRIS;
    const chance flies = chance_of(job->blast->debris);
    const box part = box_intersect(pixels, job->reach);
    uint32_t removed[SILT_MAX_MATERIALS] = {0};
    for (int32_t y = part.y0; y < part.y1; y++) {
        pixel row[TILE];
        sl_terrain_read_row(terrain, (cell){part.x0, y}, part.x1 - part.x0, row);
        for (cell at = {part.x0, y}; at.x < part.x1; at.x++) {
            const pixel value = row[at.x - part.x0];
            const uint32_t kind = terrain->materials.kinds[value.material];
            patch *chosen = fine && kind != SILT_KIND_LIQUID ? grains : squares;
            bool thrown = value.packed_color & PACKED_DESTRUCTIBLE && box_holds(plume_at(job, at.x), at);
            if (crater_removes(job->crater, at, value)) {
                removed[value.material]++;
                thrown = kind != SILT_KIND_GAS && !is_explosive(job, value) &&
                         happens(flies, random_at(~job->key, at.x & -chosen->size, at.y & -chosen->size));
            }
            chosen->rows[y - pixels.y0] |= (uint64_t)thrown << (at.x - pixels.x0);
        }
    }
    for (uint32_t id = 0; id < terrain->materials.count; id++)
        if (removed[id] > 0)
            atomic_fetch_add(&job->removed[id], removed[id]);
}

static void carve_row(const void *context, cell first, int32_t count, pixel *row)
{
    const excavation *job = context;
    const uint32_t number = cell_map_find(&job->tiles, tile_of(first));
    const uint64_t thrown =
        number == NOT_IN_MAP ? 0 : job->patches.at[(size_t)2 * number].rows[first.y % TILE];
    for (int32_t i = 0; i < count; i++) {
        const cell at = {first.x + i, first.y};
        if (crater_removes(job->crater, at, row[i]) && is_explosive(job, row[i]))
            row[i] = sl_material_pixel(&terrain_of(job)->materials, SILT_FIRE, at);
        else if (crater_removes(job->crater, at, row[i]) || thrown >> at.x % TILE & 1)
            row[i] = (pixel){0};
    }
}

static void list_tile(void *context, tile *tile)
{
    excavation *job = context;
    if (!terrain_is_air(terrain_of(job), tile->page))
        job->failed |= sl_cell_map_add(&job->tiles, terrain_of(job)->heap, tile->at) == NOT_IN_MAP;
}

static silt_status excavate(excavation *job, packing *staged)
{
    const coupling *coupling = job->crater->coupling;
    if (!find_plume(job))
        return FAIL_MEMORY();
    sl_terrain_visit(coupling->terrain, tiles_of(job->reach), list_tile, job);
    if (job->failed || !ARRAY_RESIZE(coupling->heap, job->patches, 2 * job->tiles.cells.count))
        return FAIL_MEMORY();
    sl_jobs_run(coupling->jobs, "coupling.blast", choose_in_tile, job, job->tiles.cells.count);
    packing packing = {
        .limit = coupling->config->particle_limit, .velocity = ejecta_velocity, .context = job};
    if (!sl_stage_particles(coupling, &packing, &job->patches))
        return FAIL_MEMORY();
    staged->staged = packing.staged;
    const edit carving = {.bounds = job->reach, .only_removes = true, .context = job, .rewrite = carve_row};
    return sl_terrain_edit(coupling->terrain, &carving);
}

silt_status sl_excavate(const crater *crater, const silt_blast *blast, vec vent, silt_tally *removed,
                        packing *staged)
{
    const coupling *coupling = crater->coupling;
    const box bounds = box_intersect(box_around(crater->center, crater->radius), coupling->terrain->bounds);
    excavation job = {.crater = crater,
                      .blast = blast,
                      .vent = vent,
                      .key = step_key(coupling, RANDOM_BLAST),
                      .bounds = bounds,
                      .reach = bounds};
    const silt_status status = box_is_empty(bounds) ? SILT_OK : excavate(&job, staged);
    for (uint32_t id = 0; id < SILT_MAX_MATERIALS && removed && status == SILT_OK; id++)
        removed->pixels[id] = job.removed[id];
    ARRAY_FREE(coupling->heap, job.plume);
    ARRAY_FREE(coupling->heap, job.patches);
    sl_cell_map_free(&job.tiles, coupling->heap);
    return status;
}
