// The mask of a shape comes from lines through the grid's cells, along each axis. A face is covered by as
// much of the line between its two cells as lies in the shape, which keeps the shape's volume. A wall too
// thin to cover any face closes the one that is nearest, or it would hold no pressure.
#include "coupling/polygon_collider.h"

#include "bodies/footprint/polygon.h"
#include "bodies/shapes/edge_blocks.h"
#include "particles/block.h"

// In px. A particle is put this far outside, so that rounding leaves it there.
static const float CLEARANCE = 0.02F;
// In px. A particle this far under an edge as the step starts still counts as having come from outside it.
static const float SLOP = 0.25F;
// In cells. A thicker stretch covers some face fully by itself.
static const float THIN_WALL = 2;

enum {
    LINES_PER_CELL = 3, // evenly spaced, so the middle one runs through the centres
    MAX_CROSSINGS = 16  // that are kept for one line near a block
};

// Where a line enters or leaves the shape.
typedef struct crossing {
    float at; // cells from the block's corner
    bool enters;
} crossing;

// The sums along the lines through one row or column of a block.
typedef struct strip {
    f32x8 near_faces, far_faces, cells; // the faces before and after each cell
    int32_t inside;                     // how many of the lines are in the shape as they come near the block
    uint32_t count;
    crossing crossings[MAX_CROSSINGS]; // of the line through the centres
} strip;

static void clear_strip(strip *strip)
{
    strip->near_faces = strip->far_faces = strip->cells = splat(0);
    strip->inside = 0;
    strip->count = 0;
}

static void add_crossing(strip *strip, crossing crossing, bool central)
{
    const f32x8 beyond = (f32x8){0, 1, 2, 3, 4, 5, 6, 7} - crossing.at;
    const float weight = (crossing.enters ? 1.0F : -1.0F) / LINES_PER_CELL;
    strip->near_faces += weight * clamp8(beyond + 0.5F, splat(0), splat(1));
    strip->cells += weight * clamp8(beyond + 1, splat(0), splat(1));
    strip->far_faces += weight * clamp8(beyond + 1.5F, splat(0), splat(1));
    if (central && crossing.at > -THIN_WALL - 1 && crossing.at < BLOCK + THIN_WALL + 1 &&
        strip->count < MAX_CROSSINGS)
        strip->crossings[strip->count++] = crossing;
}

// Returns how many of a block's lines lie before a place, which is in cells from its corner.
static int32_t lines_before(float at)
{
    return -floor_i(0.5F - clamp_f(at, 0, BLOCK) * LINES_PER_CELL);
}

// Adds an edge to the strips that run along x. It is measured in cells from the block's corner.
static void add_edge(strip strips[BLOCK], vec from, vec to, bool enters)
{
    const int32_t first = lines_before(min_f(from.y, to.y)), end = lines_before(max_f(from.y, to.y));
    if (first == end || min_f(from.x, to.x) > BLOCK + THIN_WALL + 1)
        return;
    if (max_f(from.x, to.x) < -THIN_WALL - 1) {
        for (int32_t line = first; line < end; line++)
            strips[line / LINES_PER_CELL].inside += enters ? 1 : -1;
        return;
    }
    const float per_height = 1 / (to.y - from.y);
    for (int32_t line = first; line < end; line++) {
        const float y = ((float)line + 0.5F) * (1.0F / LINES_PER_CELL);
        const float x = from.x + (to.x - from.x) * clamp_f((y - from.y) * per_height, 0, 1);
        add_crossing(&strips[line / LINES_PER_CELL], (crossing){x, enters},
                     line % LINES_PER_CELL == LINES_PER_CELL / 2);
    }
}

static void close_thin_walls(strip *strip)
{
    for (const crossing *in = strip->crossings; in < strip->crossings + strip->count; in++) {
        float out = INFINITY;
        for (const crossing *other = strip->crossings; in->enters && other < strip->crossings + strip->count;
             other++)
            out = !other->enters && other->at >= in->at ? min_f(out, other->at) : out;
        if (out - in->at >= THIN_WALL)
            continue;
        const int32_t face = floor_i((in->at + out) / 2 + 0.5F);
        if (face >= 0 && face < BLOCK)
            strip->near_faces[face] = 1;
        if (face > 0 && face <= BLOCK)
            strip->far_faces[face - 1] = 1;
    }
}

static void finish_strip(strip *strip)
{
    const float inside = (float)strip->inside / LINES_PER_CELL;
    strip->near_faces += inside;
    strip->cells += inside;
    strip->far_faces += inside;
    close_thin_walls(strip);
}

// Sums of thirds leave a little over 0 or under 1, which must not count as a boundary.
static f32x8 tidy(f32x8 cover)
{
    return choose(less(splat(0.999F), cover), splat(1), only(less(splat(0.001F), cover), cover));
}

// Returns at least those of eight edges that cross a block's strips, along either axis, before their far end.
static uint32_t edges_in_strips(const edge_block *block, vec turn, vec corner, float cell_width)
{
    const edge_ends ends = turned_ends(block, turn);
    const f32x8 far = splat((BLOCK + THIN_WALL + 2) * cell_width), near = splat(-cell_width);
    return lane_bits(
        less(max8(min8(ends.from_x, ends.to_x) - corner.x, min8(ends.from_y, ends.to_y) - corner.y), far) &
        less(near, max8(max8(ends.from_x, ends.to_x) - corner.x, max8(ends.from_y, ends.to_y) - corner.y)));
}

static span rasterize(const collider *body, vec corner, float cell_width, mask_row *rows)
{
    const shape *shape = body->form;
    strip across[BLOCK], down[BLOCK];
    for (int32_t i = 0; i < BLOCK; i++) {
        clear_strip(&across[i]);
        clear_strip(&down[i]);
    }
    for (uint32_t index = 0; index < shape->edge_count; index += LANES) {
        EACH_BIT (lane, edges_in_strips(&shape->blocks[index / LANES], body->turn, corner, cell_width) &
                            used_lanes(shape->edge_count, index)) {
            const edge *side = &shape->edges[index + (uint32_t)lane];
            const vec from = vec_scale(vec_sub(vec_rotate(side->from, body->turn), corner), 1 / cell_width),
                      to = vec_scale(vec_sub(vec_rotate(side->to, body->turn), corner), 1 / cell_width);
            // The outline runs clockwise, so it goes up on the left and rightward on top.
            add_edge(across, from, to, to.y < from.y);
            add_edge(down, (vec){from.y, from.x}, (vec){to.y, to.x}, to.x > from.x);
        }
    }
    for (int32_t i = 0; i < BLOCK; i++) {
        finish_strip(&across[i]);
        finish_strip(&down[i]);
    }
    span covered = {BLOCK, 0};
    for (uint32_t y = 0; y < BLOCK; y++) {
        f32x8 up, under;
        for (int32_t x = 0; x < BLOCK; x++) {
            up[x] = down[x].near_faces[y];
            under[x] = down[x].far_faces[y];
        }
        rows[y] = (mask_row){{[LEFT] = tidy(across[y].near_faces),
                              [RIGHT] = tidy(across[y].far_faces),
                              [UP] = tidy(up),
                              [DOWN] = tidy(under)},
                             tidy(across[y].cells)};
        const f32x8 any =
            rows[y].faces[LEFT] + rows[y].faces[RIGHT] + rows[y].faces[UP] + rows[y].faces[DOWN];
        if (lane_bits(less(splat(0), any)))
            covered = (span){min_u(covered.first, y), y + 1};
    }
    return covered.end > 0 ? covered : (span){0, 0};
}

// True if a pixel of the shape is near the box of two points of its local frame.
static bool is_near_pixels(const shape *shape, vec from, vec to)
{
    const box path = box_union(cell_box(local_to_pixel(shape, from)), cell_box(local_to_pixel(shape, to)));
    const box near = box_intersect(box_grow(path, 1), shape->bounds);
    for (int32_t y = near.y0; y < near.y1; y++)
        for (int32_t x = near.x0; x < near.x1; x += TILE)
            if (shape_bits(shape, x, y) & bit_span(0, near.x1 - x))
                return true;
    return false;
}

// Returns those of eight edges that a path enters by, and the fraction of the path at which it does.
static uint32_t entered_edges(const edge_block *block, vec from, vec to, f32x8 *fractions)
{
    const edge_offsets start = offsets_from(block, from), end = offsets_from(block, to);
    const i32x8 crossed = ~less(start.out, splat(-SLOP)) & less(end.out, splat(0));
    const f32x8 ahead = max8(start.out, splat(0));
    *fractions = ahead / choose(crossed, ahead - end.out, splat(1));
    const f32x8 where = start.along + (end.along - start.along) * *fractions;
    // The edges overlap a little, so that no path slips between two.
    return lane_bits(crossed & less(splat(-CLEARANCE / 2), where) &
                     less(where, block->length + CLEARANCE / 2));
}

// Returns the first edge that a path of the local frame enters by, or null.
static const edge *first_entry(const shape *shape, vec from, vec to, float *fraction)
{
    const vec min = vec_offset(vec_min(from, to), -SLOP - CLEARANCE),
              max = vec_offset(vec_max(from, to), SLOP + CLEARANCE);
    const edge *first = NULL;
    for (uint32_t index = 0; index < shape->edge_count; index += LANES) {
        const edge_block *block = &shape->blocks[index / LANES];
        if (!block_meets(block, min, max))
            continue;
        f32x8 fractions;
        EACH_BIT (lane, entered_edges(block, from, to, &fractions) & used_lanes(shape->edge_count, index)) {
            if (!first || fractions[lane] < *fraction) {
                first = &shape->edges[index + (uint32_t)lane];
                *fraction = fractions[lane];
            }
        }
    }
    return first;
}

static bool sweep(const collider *body, vec from, vec to, outline_hit *hit)
{
    const shape *shape = body->form;
    from = vec_unrotate(from, vec_unrotate(body->turn, body->turned));
    to = vec_unrotate(to, body->turn);
    if (!is_near_pixels(shape, from, to))
        return false;
    hit->fraction = 0;
    const edge *entry = first_entry(shape, from, to, &hit->fraction);
    if (entry) {
        hit->normal = vec_rotate(entry->normal, body->turn);
        hit->depth = CLEARANCE - vec_dot(vec_sub(to, entry->from), entry->normal);
        return true;
    }
    if (!shape_has(shape, local_to_pixel(shape, from)))
        return false;
    const outline_distance start = sl_nearest_on_outline(shape, from);
    hit->normal = vec_rotate(start.normal, body->turn);
    hit->depth = CLEARANCE - start.distance - vec_dot(vec_sub(to, from), start.normal);
    return start.distance < 0 && hit->depth > CLEARANCE;
}

static float distance(const collider *body, vec offset)
{
    return sl_nearest_on_outline(body->form, vec_unrotate(offset, body->turn)).distance;
}

const collider_geometry KERNEL(sl_polygon_geometry) = {rasterize, sweep, distance};
