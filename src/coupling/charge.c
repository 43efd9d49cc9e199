// The area of a crater is in proportion to the explosive in it. A larger crater holds more explosive, so the
// two are found in turn until they agree.
#include "coupling/charge.h"

#include "bodies/query/overlap.h"
#include "bodies/shapes/pose.h"
#include "coupling/destruction/damage.h"
#include "terrain/read.h"

enum {
    MAX_ROUNDS = 8
};

// This many pixels of an explosive make a crater of its `blast_radius`.
static const float PIXELS_PER_CHARGE = 80;
// In px: the range of a material's blast radius. A larger store goes off in several blasts.
static const float MAX_CHARGE_RADIUS = 256;
// The rounds stop when one adds less than this fraction to the radius.
static const float MIN_GROWTH = 0.05F;
// The fractions of the crater that an explosive fills.
static const float CHARGE_FIRE = 0.15F, CHARGE_SMOKE = 0.25F;

// The sums are whole numbers, so the order of the bodies does not matter.
typedef struct weighing {
    const coupling *coupling;
    cell center;
    float radius;
    int64_t weight; // of each pixel, the square of its blast radius
    int64_t moment_x, moment_y;
} weighing;

static void weigh_pixel(weighing *sum, cell at, pixel value)
{
    const float radius = sum->coupling->terrain->materials.defs[value.material].blast_radius;
    const cell offset = {at.x - sum->center.x, at.y - sum->center.y};
    if (radius == 0 || !(value.packed_color & PACKED_DESTRUCTIBLE) ||
        square((float)offset.x) + square((float)offset.y) > square(sum->radius))
        return;
    const int64_t weight = (int64_t)square(radius);
    sum->weight += weight;
    sum->moment_x += weight * offset.x;
    sum->moment_y += weight * offset.y;
}

static bool weigh_shape(void *context, const body *body)
{
    weighing *sum = context;
    if (!is_destructible(body))
        return true;
    const pose pose = pose_of(sum->coupling->bodies, body);
    const vec middle = world_to_picture(&pose, pixel_center(sum->center));
    const box part =
        box_intersect(pose.shape->bounds, box_grow(cell_box((cell){floor_i(middle.x), floor_i(middle.y)}),
                                                   (int32_t)sum->radius + 1));
    for (cell at = {part.x0, part.y0}; at.y < part.y1; at.y++)
        for (at.x = part.x0; at.x < part.x1; at.x++)
            weigh_pixel(sum, position_pixel(picture_pixel_center(&pose, at)), shape_pixel(pose.shape, at));
    return true;
}

static weighing weigh(const coupling *coupling, cell center, float radius)
{
    weighing sum = {.coupling = coupling, .center = center, .radius = radius};
    const box around = box_around(pixel_center(center), radius);
    const box part = box_intersect(around, coupling->terrain->bounds);
    for (int32_t y = part.y0; y < part.y1; y++) {
        for (int32_t left = part.x0; left < part.x1; left += TILE) {
            const int32_t count = min_i(TILE, part.x1 - left);
            pixel row[TILE];
            sl_terrain_read_row(coupling->terrain, (cell){left, y}, count, row);
            for (int32_t i = 0; i < count; i++)
                weigh_pixel(&sum, (cell){left + i, y}, row[i]);
        }
    }
    if (coupling->bodies->shapes.count > 0)
        (void)sl_bodies_visit(coupling->bodies, around, weigh_shape, &sum);
    return sum;
}

silt_blast sl_blast_of_charge(const coupling *coupling, silt_blast blast, cell pixel, float radius)
{
    for (int round = 0; round < MAX_ROUNDS; round++) {
        const weighing sum = weigh(coupling, pixel, radius);
        const float grown = min_f(sqrtf((float)sum.weight / PIXELS_PER_CHARGE), MAX_CHARGE_RADIUS);
        if (sum.weight == 0 || grown <= radius * (1 + MIN_GROWTH))
            break;
        pixel = (cell){pixel.x + (int32_t)(sum.moment_x / sum.weight),
                       pixel.y + (int32_t)(sum.moment_y / sum.weight)};
        radius = grown;
    }
    blast.center = position_to_point(pixel_center(pixel));
    blast.radius = radius;
    blast.fire = CHARGE_FIRE;
    blast.smoke = CHARGE_SMOKE;
    return blast;
}
