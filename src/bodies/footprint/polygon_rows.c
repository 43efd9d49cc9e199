// Each edge is drawn into the rows that it comes near. A pixel is inside if an odd number of edges pass on
// its left, and each layer then adds or removes the fringe within its margin of some edge.
//
// Points are measured from the centre of the pixel that holds the shape's centre, so pixels lie at whole
// numbers, and no rounding depends on which rows are drawn.
#include "bodies/footprint/polygon_rows.h"

#include "bodies/footprint/circle.h"
#include "bodies/shapes/edge_blocks.h"

// The layers that have a fringe. A wall may be 1 px thick, so its core is all of it.
enum {
    FRINGE_HALO,
    FRINGE_SKIN,
    FRINGE_EXACT,
    FRINGE_DEEP
};

// In px. The skin's margin depends on the edge.
static const float EXACT_MARGIN = 0.2F, DEEP_MARGIN = 1;
// In px. A grain that lies flat against an edge is this far outside the skin.
static const float SKIN_SLACK = 0.05F;
// What stands in for 0 in a divisor, so that an edge along the row has a span of everything or nothing.
static const float TINY = 1e-6F;
// In px: more than an edge's end can be off by, when it is found from the edge's length.
static const float ROUNDING = 0.25F;

typedef struct raster {
    const footprint *polygon;
    vec center;
    int32_t left, top, count;
    float reach;      // px: no edge has any effect further away, apart from that on what is inside
    uint64_t flipped; // the rows in which an odd number of edges pass wholly on the left
    // Rows are drawn in groups, so each of these has some to spare.
    uint64_t inside[TILE + LANES], wake[TILE + LANES];
    u64x4 fringes[TILE + 1];
} raster;

typedef struct row_range {
    int32_t first, end;
} row_range;

// Returns how many of the whole numbers from `first` on are less than a value, up to `max`.
static int32_t count_under(float value, int32_t first, int32_t max)
{
    return -floor_i(-clamp_f(value, (float)first, (float)(first + max))) - first;
}

// The same for a row's pixels, in each lane.
LANE_FUNCTION i32x8 count_pixels_under(f32x8 x, int32_t left)
{
    const f32x8 clamped = clamp8(x, splat((float)left), splat((float)(left + TILE)));
    const i32x8 whole = to_int(clamped);
    return whole - less(to_float(whole), clamped) - left;
}

static row_range rows_between(const raster *raster, float top, float bottom)
{
    return (row_range){count_under(top, raster->top, raster->count),
                       count_under(bottom, raster->top, raster->count)};
}

// A word for each of eight rows.
typedef struct eight_rows {
    u64x4 halves[2];
} eight_rows;

// Flips the pixels that have a segment on their left, in the rows from `first` on.
LANE_FUNCTION void flip_right_of(const raster *raster, vec from, vec to, int32_t first, eight_rows *rows)
{
    const f32x8 y = (f32x8){0, 1, 2, 3, 4, 5, 6, 7} + (float)(raster->top + first);
    const i32x8 crossed = less(y, splat(from.y)) ^ less(y, splat(to.y));
    const f32x8 x = from.x + (to.x - from.x) * (y - from.y) / (from.y == to.y ? 1 : to.y - from.y);
    const i32x8 firsts = choose_i(crossed, count_pixels_under(x, raster->left), splat_i(TILE));
    for (int half = 0; half < 2; half++)
        rows->halves[half] ^= bits_from(firsts, half);
}

static void add_crossings(raster *raster, vec from, vec to)
{
    const row_range crossed = rows_between(raster, min_f(from.y, to.y), max_f(from.y, to.y));
    for (int32_t i = crossed.first; i < crossed.end; i += LANES) {
        eight_rows rows;
        memcpy(&rows, &raster->inside[i], sizeof rows);
        flip_right_of(raster, from, to, i, &rows);
        memcpy(&raster->inside[i], &rows, sizeof rows);
    }
}

static float inverse_of(float value)
{
    return 1 / (fabsf(value) < TINY ? TINY : value);
}

// Adds the pixels within each margin of an edge's side, or of the corner at which it starts. Those of one row
// form a single span. The lanes hold the four margins for each of two rows.
static void add_fringes(raster *raster, vec from, vec to, vec normal)
{
    const float skin_margin = (fabsf(normal.x) + fabsf(normal.y)) / 2 - SKIN_SLACK;
    const f32x4 four = {HALO_MARGIN, skin_margin, EXACT_MARGIN, DEEP_MARGIN};
    const vec along = vec_perp(normal);
    const float per_normal = inverse_of(normal.x), per_along = inverse_of(along.x);
    const float length = vec_dot(vec_sub(to, from), along);
    const f32x8 margins = join(four, four), spread = margins * fabsf(per_normal);
    const row_range near =
        rows_between(raster, min_f(from.y, to.y) - HALO_MARGIN, max_f(from.y, to.y) + HALO_MARGIN);
    for (int32_t i = near.first; i < near.end; i += 2) {
        const f32x8 down = ((f32x8){0, 0, 0, 0, 1, 1, 1, 1} + (float)(raster->top + i)) - from.y;
        const f32x8 middle = down * -normal.y * per_normal, start = down * -along.y * per_along,
                    finish = (length - down * along.y) * per_along;
        const f32x8 left = max8(middle - spread, min8(start, finish)),
                    right = min8(middle + spread, max8(start, finish));
        const f32x8 squared = margins * margins - down * down;
        const f32x8 corner = choose(less(splat(0), squared), sqrt8(abs8(squared)), splat(-INFINITY));
        const i32x8 beside = less(left, right);
        const i32x8 firsts = count_pixels_under(from.x + choose(beside, min8(left, -corner), -corner),
                                                raster->left),
                    ends = count_pixels_under(from.x + choose(beside, max8(right, corner), corner),
                                              raster->left);
        for (int half = 0; half < 2; half++)
            raster->fringes[i + half] |= bit_spans(firsts, ends, half);
    }
}

// Where a point of the shape was a step ago.
static vec point_before(const raster *raster, vec point)
{
    const footprint *polygon = raster->polygon;
    const vec before = vec_sub(vec_unrotate(vec_sub(point, raster->center), polygon->turned), polygon->moved);
    return vec_add(point, vec_clamp(vec_sub(vec_add(before, raster->center), point), MAX_SWEEP));
}

// Adds the pixels that an edge has passed over, if it is one that advances.
static void add_wake(raster *raster, vec from, vec to, vec normal)
{
    const vec old_from = point_before(raster, from), old_to = point_before(raster, to);
    if (vec_dot(vec_sub(from, old_from), normal) <= 0 && vec_dot(vec_sub(to, old_to), normal) <= 0)
        return;
    const row_range passed = rows_between(raster, min_f(min_f(from.y, to.y), min_f(old_from.y, old_to.y)),
                                          max_f(max_f(from.y, to.y), max_f(old_from.y, old_to.y)));
    const vec corners[] = {from, to, old_to, old_from};
    for (int32_t i = passed.first; i < passed.end; i += LANES) {
        eight_rows rows = {0};
        for (size_t side = 0; side < COUNT_OF(corners); side++)
            flip_right_of(raster, corners[side], corners[(side + 1) % COUNT_OF(corners)], i, &rows);
        for (int half = 0; half < 2; half++) {
            uint64_t *wake = &raster->wake[i + half * LANES / 2];
            store_words(wake, load_words(wake) | rows.halves[half]);
        }
    }
}

static void add_edge(raster *raster, const edge *side)
{
    const vec turn = raster->polygon->pose.turn;
    const vec from = vec_add(vec_rotate(side->from, turn), raster->center),
              to = vec_add(vec_rotate(side->to, turn), raster->center);
    if (max_f(from.x, to.x) < (float)raster->left - raster->reach) {
        const row_range crossed = rows_between(raster, from.y, to.y);
        raster->flipped ^= sl_low_bits[crossed.first] ^ sl_low_bits[crossed.end];
        return;
    }
    const vec normal = vec_rotate(side->normal, turn);
    add_crossings(raster, from, to);
    add_fringes(raster, from, to, normal);
    if (raster->polygon->sweep > 0)
        add_wake(raster, from, to, normal);
}

// Returns at least those of eight edges that come near the rows, or pass on their left.
static uint32_t edges_that_matter(const raster *raster, const edge_block *block)
{
    const edge_ends ends = turned_ends(block, raster->polygon->pose.turn);
    const float reach = raster->reach + ROUNDING, top = (float)raster->top - raster->center.y;
    return lane_bits(
        less(splat(top - reach), max8(ends.from_y, ends.to_y)) &
        less(min8(ends.from_y, ends.to_y), splat(top + (float)(raster->count - 1) + reach)) &
        less(min8(ends.from_x, ends.to_x), splat((float)(raster->left + TILE) - raster->center.x + reach)));
}

void KERNEL(sl_polygon_rows)(const footprint *polygon, cell first, int32_t count, footprint_row *rows)
{
    const shape *shape = polygon->pose.shape;
    const cell home = position_pixel(polygon->pose.at);
    raster raster; // only the rows in use are cleared
    raster.polygon = polygon;
    raster.center = circle_offset(polygon->pose.at);
    raster.left = first.x - home.x;
    raster.top = first.y - home.y;
    raster.count = count;
    raster.reach = HALO_MARGIN + polygon->sweep;
    raster.flipped = 0;
    memset(raster.inside, 0, (size_t)(count + LANES) * sizeof *raster.inside);
    memset(raster.wake, 0, (size_t)(count + LANES) * sizeof *raster.wake);
    memset(raster.fringes, 0, (size_t)(count + 1) * sizeof *raster.fringes);
    for (uint32_t index = 0; index < shape->edge_count; index += LANES)
        EACH_BIT (lane, edges_that_matter(&raster, &shape->blocks[index / LANES]) &
                            used_lanes(shape->edge_count, index))
            add_edge(&raster, &shape->edges[index + (uint32_t)lane]);

    for (int32_t i = 0; i < count; i++) {
        const uint64_t inside = raster.inside[i] ^ -(raster.flipped >> i & 1), core = inside | raster.wake[i];
        const u64x4 fringes = raster.fringes[i];
        rows[i] = (footprint_row){{[LAYER_HALO] = core | fringes[FRINGE_HALO],
                                   [LAYER_SKIN] = core | fringes[FRINGE_SKIN],
                                   [LAYER_EXACT] = core | fringes[FRINGE_EXACT],
                                   [LAYER_CORE] = core,
                                   [LAYER_PORE] = core,
                                   [LAYER_PORE_CORE] = core,
                                   [LAYER_DEEP] = inside & ~fringes[FRINGE_DEEP]}};
    }
}
