// Walking the pixels of a shape that lie in a disc of the world.
#include "coupling/destruction/carve.h"

#include "coupling/destruction/damage.h"

enum {
    QUADRANTS = 4
};

// How far the direction of debris is scattered, as a tangent, and its speed, as a fraction.
static const float ANGLE_SCATTER = 0.25F, SPEED_SCATTER = 0.4F;

// `offset` runs from the disc's centre to the pixel's, along the axes of the picture.
typedef void disc_visitor(void *context, cell at, vec offset);

static void visit_disc(const pose *pose, position center, float radius, disc_visitor *visit, void *context)
{
    const vec middle = world_to_picture(pose, center);
    const box part =
        box_intersect(pose->shape->bounds,
                      box_grow(cell_box((cell){floor_i(middle.x), floor_i(middle.y)}), (int32_t)radius + 1));
    for (int32_t y = part.y0; y < part.y1; y++) {
        for (int32_t left = part.x0; left < part.x1; left += TILE) {
            EACH_BIT (i, shape_bits(pose->shape, left, y) & bit_span(0, part.x1 - left)) {
                const vec offset = {(float)(left + i) + 0.5F - middle.x, (float)y + 0.5F - middle.y};
                if (vec_dot(offset, offset) <= square(radius))
                    visit(context, (cell){left + i, y}, offset);
            }
        }
    }
}

// The explosive pixel that a blast removed furthest from its centre, in one quadrant.
typedef struct farthest_charge {
    cell at;
    float distance_squared;
    uint32_t material; // air if there is none
} farthest_charge;

// The carving of one shape after another. A dig has no crater and no blast.
typedef struct carving {
    position center;
    float radius;
    const crater *crater;
    const silt_blast *blast;
    silt_tally *tally;

    damage damage;
    uint64_t key;
    uint32_t removed[SILT_MAX_MATERIALS];
    farthest_charge charges[QUADRANTS];
} carving;

static void dig_pixel(void *context, cell at, vec offset)
{
    (void)offset;
    carving *job = context;
    if (shape_pixel(job->damage.pose.shape, at).packed_color & PACKED_DESTRUCTIBLE)
        sl_damage_set(&job->damage, at, (pixel){0});
}

static void throw_pixel(carving *job, cell at, vec offset, pixel value)
{
    const uint64_t random = random_at(job->key, at.x, at.y);
    if (!happens(chance_of(job->blast->debris), random))
        return;
    const vec outward = vec_unit_or(vec_rotate(offset, job->damage.pose.turn), (vec){0, -1});
    const vec scattered = vec_add_scaled(outward, vec_perp(outward), ANGLE_SCATTER * random_signed(random));
    const float speed = job->blast->speed * job->radius * (1 + SPEED_SCATTER * random_signed(random >> 16));
    (void)sl_damage_chip(&job->damage, at, value, vec_scale(scattered, speed));
}

static void blast_pixel(void *context, cell at, vec offset)
{
    carving *job = context;
    const pixel value = shape_pixel(job->damage.pose.shape, at);
    const float distance_squared = vec_dot(offset, offset);
    if (!(value.packed_color & PACKED_DESTRUCTIBLE) ||
        distance_squared > job->crater->reach_squared[value.material])
        return;
    sl_damage_set(&job->damage, at, (pixel){0});
    job->removed[value.material]++;
    const silt_material *material = &job->damage.coupling->terrain->materials.defs[value.material];
    farthest_charge *charge = &job->charges[(offset.x < 0) + 2 * (offset.y < 0)];
    if (material->blast_radius > 0 && distance_squared >= charge->distance_squared)
        *charge = (farthest_charge){at, distance_squared, value.material};
    if (material->blast_radius == 0 && material->kind != SILT_KIND_GAS)
        throw_pixel(job, at, offset, value);
}

static bool carve_shape(carving *job, coupling *coupling, uint32_t slot)
{
    const uint32_t material_count = coupling->terrain->materials.count;
    for (uint32_t id = 0; id < material_count; id++)
        job->removed[id] = 0;
    for (int i = 0; i < QUADRANTS; i++)
        job->charges[i] = (farthest_charge){0};
    job->key = hash_join(step_key(coupling, RANDOM_BLAST), slot);
    sl_damage_begin(&job->damage, coupling, slot);
    visit_disc(&job->damage.pose, job->center, job->radius, job->blast ? blast_pixel : dig_pixel, job);
    // The next blasts start from the rim of this one, so the detonation runs outward through the explosive.
    for (int i = 0; i < QUADRANTS; i++)
        if (job->charges[i].material != SILT_AIR)
            sl_damage_light_fuse(&job->damage, job->charges[i].at, job->charges[i].material);
    if (!sl_damage_end(&job->damage))
        return false;
    for (uint32_t id = 0; id < material_count && job->tally; id++)
        job->tally->pixels[id] += job->removed[id];
    return true;
}

static bool carve_shapes(carving *job, coupling *coupling)
{
    slot_list slots = {0};
    bool whole = sl_list_destructible(coupling, box_around(job->center, job->radius), &slots);
    for (uint32_t i = 0; i < slots.count; i++)
        whole &= carve_shape(job, coupling, (uint32_t)slots.at[i]);
    ARRAY_FREE(coupling->heap, slots);
    sl_bodies_sort_if_stale(coupling->bodies);
    return whole;
}

bool sl_dig_shapes(coupling *coupling, position center, float radius)
{
    return coupling->bodies->shapes.count == 0 ||
           carve_shapes(&(carving){.center = center, .radius = radius}, coupling);
}

bool sl_blast_shapes(coupling *coupling, const crater *crater, const silt_blast *blast, silt_tally *removed)
{
    return coupling->bodies->shapes.count == 0 ||
           carve_shapes(&(carving){crater->center, crater->radius, crater, blast, .tally = removed},
                        coupling);
}

// Sums along the axes of the picture. They are doubles because a shape may have a million pixels.
typedef struct load_sum {
    float reach;
    double x, y;
} load_sum;

static void load_pixel(void *context, cell at, vec offset)
{
    (void)at;
    load_sum *sum = context;
    const vec push = vec_scale(vec_unit_or(offset, (vec){0, 0}), 1 - vec_length(offset) / sum->reach);
    sum->x += (double)push.x;
    sum->y += (double)push.y;
}

blast_load sl_blast_load(const bodies *bodies, const body *body, position center, float reach, float strength)
{
    const pose pose = pose_of(bodies, body);
    load_sum sum = {.reach = reach};
    visit_disc(&pose, center, reach, load_pixel, &sum);
    const vec impulse = vec_scale(vec_rotate((vec){(float)sum.x, (float)sum.y}, pose.turn), strength);
    // Every pixel's impulse lies on a line through the blast's centre, so their sum does too.
    return (blast_load){impulse, vec_cross(position_sub(center, body->at), impulse)};
}
