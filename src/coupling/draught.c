// How deep a body lies in liquid.
//
// Pixel liquid has no pressure to ask, so the rows beside the body are asked instead. A row is wet if enough
// of its free pixels, those neither solid nor under a body, are liquid. Judging by a share keeps a drop on a
// neighbour, or a gap in a raft, from jolting the body.
#include "coupling/exchange.h"
#include "terrain/disc.h"
#include "terrain/edit.h"

enum {
    SHORE = 32,          // px looked at on each side, at most
    NARROWEST_SHORE = 8, // and at least; a body's diameter is added to this
    MAX_ROWS = 64,
    FEWEST_FREE = 3 // a row with fewer free pixels is as wet as its neighbour
};

// The shares of liquid between which a row goes from dry to wet.
static const float DRY_SHARE = 0.15F, WET_SHARE = 0.35F;

// One row of a body. A mask has the pixels up to `left` in its low half, and from `right` on in its high
// half.
typedef struct slice {
    int32_t y, left, right;
    float width, height;
    int32_t open; // pixels, before bodies cover any
    uint64_t free, liquid;
    uint32_t material; // of that liquid
} slice;

typedef struct survey {
    slice slices[MAX_ROWS + 1];
    int32_t count, shore;
} survey;

static uint64_t both_shores(uint64_t left, uint64_t right)
{
    return (left & UINT32_MAX) | right << SHORE;
}

static uint64_t shore_bits(const terrain *terrain, mask_kind mask, const slice *slice)
{
    return both_shores(terrain_bits(terrain, mask, slice->left + 1 - SHORE, slice->y),
                       terrain_bits(terrain, mask, slice->right, slice->y));
}

// Falling liquid bears nothing. The pixel nearest to the body speaks for its side.
static void look_at_shores(const terrain *terrain, slice *slice, int32_t shore)
{
    const uint64_t open = ~shore_bits(terrain, MASK_SOLID, slice) & bit_span(SHORE - shore, SHORE + shore);
    const uint64_t left = runs_touching(bit(SHORE - 1), open & UINT32_MAX),
                   right = runs_touching(1, open >> SHORE);
    const uint64_t liquid = shore_bits(terrain, MASK_LIQUID, slice);
    const uint64_t sides[2] = {liquid & left, liquid & right << SHORE};
    slice->free = both_shores(left, right);
    slice->open = count_bits(slice->free);
    for (int side = 0; side < 2; side++) {
        if (!sides[side])
            continue;
        const int32_t x = side ? slice->right + lowest_bit(sides[1]) - SHORE
                               : slice->left + highest_bit(sides[0]) + 1 - SHORE;
        const pixel nearest = terrain_pixel(terrain, (cell){x, slice->y});
        if (packed_state(nearest.packed_color) <= 1) {
            slice->liquid |= sides[side];
            slice->material = nearest.material;
        }
    }
}

static void cut_slices(const terrain *terrain, const body *body, survey *survey)
{
    const cell home = position_pixel(body->at);
    const vec subpixel = position_fraction(body->at);
    const float radius = body->radius;
    const int32_t stride = 1 + (int32_t)(2 * radius) / MAX_ROWS;
    survey->count = 0;
    survey->shore = min_i(NARROWEST_SHORE + (int32_t)(2 * radius), SHORE);
    for (int32_t row = floor_i(subpixel.y - radius); (float)row < subpixel.y + radius; row += stride) {
        const float top = max_f((float)row - subpixel.y, -radius);
        const float bottom = min_f((float)(row + stride) - subpixel.y, radius);
        const float half = sqrtf(max_f(square(radius) - square((top + bottom) / 2), 0));
        slice *slice = &survey->slices[survey->count++];
        *slice = (struct slice){.y = home.y + row + stride / 2,
                                .left = home.x + floor_i(subpixel.x - half),
                                .right = home.x + floor_i(subpixel.x + half),
                                .width = 2 * half,
                                .height = bottom - top};
        look_at_shores(terrain, slice, survey->shore);
    }
}

static bool cover_slices(void *context, const body *body)
{
    survey *survey = context;
    const disc disc = {position_to_point(body->at), body->radius};
    const box bounds = sl_disc_bounds(disc);
    for (slice *slice = survey->slices; slice < &survey->slices[survey->count] && slice->y < bounds.y1;
         slice++) {
        if (slice->y < bounds.y0)
            continue;
        const box row = sl_disc_row(disc, slice->y);
        const int32_t left = slice->left + 1 - SHORE;
        if (!box_is_empty(row))
            slice->free &= ~both_shores(bit_span(row.x0 - left, row.x1 - left),
                                        bit_span(row.x0 - slice->right, row.x1 - slice->right));
    }
    return true;
}

static bool is_submerged(const survey *survey)
{
    for (int32_t i = 0; i < survey->count; i++)
        if ((float)count_bits(survey->slices[i].liquid) < WET_SHARE * 2 * (float)survey->shore)
            return false;
    return true;
}

// What a row says. Both shares are from 0 to 1.
typedef struct verdict {
    bool known;
    float wetness;
    float of_pixels; // how much of the liquid is pixels
    uint32_t material;
} verdict;

static verdict judge(const particles *particles, const slice *slice)
{
    const int32_t free = count_bits(slice->free), pixels = count_bits(slice->liquid & slice->free);
    if (free < FEWEST_FREE)
        return (verdict){0};
    const uint64_t wet =
        pixels == free ? 0
                       : both_shores(sl_particles_wet_bits(particles, slice->left + 1 - SHORE, slice->y),
                                     sl_particles_wet_bits(particles, slice->right, slice->y));
    const float liquid = (float)count_bits((slice->liquid | wet) & slice->free);
    return (verdict){true, clamp_f((liquid / (float)free - DRY_SHARE) / (WET_SHARE - DRY_SHARE), 0, 1),
                     (float)pixels / max_f(liquid, 1), slice->material};
}

draught sl_measure_draught(const coupling *coupling, const body *body)
{
    survey survey;
    cut_slices(coupling->terrain, body, &survey);
    if (!is_submerged(&survey)) {
        const box own = box_around(body->at, body->radius + 1);
        sl_bodies_visit(coupling->bodies, (box){own.x0 - survey.shore, own.y0, own.x1 + survey.shore, own.y1},
                        cover_slices, &survey);
    }

    verdict verdicts[COUNT_OF(survey.slices)], last = {0};
    uint32_t material = SILT_WATER; // particles do not say theirs
    for (int32_t i = survey.count; i-- > 0;) {
        verdicts[i] = judge(coupling->particles, &survey.slices[i]);
        last = verdicts[i].known ? verdicts[i] : last;
        material = verdicts[i].material != SILT_AIR ? verdicts[i].material : material;
    }

    draught draught = {0};
    for (int32_t i = 0; i < survey.count; i++) {
        const slice *slice = &survey.slices[i];
        const float above = last.wetness;
        last = verdicts[i].known ? verdicts[i] : last;
        const float area = last.wetness * slice->width * slice->height;
        if (last.material != SILT_AIR && area > 0)
            draught.material = material = last.material;
        draught.area += area;
        draught.pixel_area += area * last.of_pixels;
        draught.mass += area * coupling->terrain->materials.defs[material].density;
        draught.viscosity += area * coupling->terrain->materials.defs[material].viscosity;
        const float crowding = (float)slice->open / (float)max_i(count_bits(slice->free), FEWEST_FREE);
        draught.waterline =
            max_f(draught.waterline, (last.wetness - above) * slice->width * max_f(crowding, 1));
        draught.depth += last.wetness * slice->height;
    }
    return draught;
}

float sl_measure_depth(const coupling *coupling, const body *body, uint32_t *material)
{
    const bool near =
        coupling->particles->pressure_cache.count > 0 ||
        sl_terrain_may_have(coupling->terrain, 1 << MASK_LIQUID, box_around(body->at, body->radius + 1));
    const draught found = near ? sl_measure_draught(coupling, body) : (draught){0};
    *material = found.material;
    return found.depth;
}
