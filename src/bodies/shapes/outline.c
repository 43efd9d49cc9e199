// An outline is made in three passes over each boundary of the pixels. The boundary is followed, as straight
// runs. Each stair of 1 px is then replaced by its midpoint, which turns a regular staircase into an exactly
// straight line. Last, the Douglas-Peucker method drops the vertices that matter little.
#include "bodies/shapes/outline.h"

#include <string.h>

enum {
    BLEND_LENGTH = 6, // px to each side over which a lone stair is spread; OUTLINE_REACH covers two of these
    RUN_PADDING = 2,  // smoothing looks at this many runs to each side
    SQUARE_RUN = 4    // px: a corner between runs this long is meant to be square, and is always kept
};

// In px. It is less than the error of drawing a curve with pixels.
static const float TOLERANCE = 0.5F;

// In px. The first vertex between the two ends of a polygon is kept at this distance, or a thin diagonal line
// would have no inside.
static const float FIRST_TOLERANCE = 0.1F;

// A straight piece of the boundary, between two corners of pixels.
typedef struct run {
    cell from;
    int32_t length;
    uint8_t heading;  // an index into HEADINGS
    bool ends_convex; // it ends in a clockwise turn
    bool is_stair;    // it is 1 px long, and its two corners turn opposite ways
} run;

typedef struct vertex {
    vec at;
    bool kept;
} vertex;

// Clockwise from the right. The pixels are on the right-hand side of a run.
static const cell HEADINGS[4] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

// From a corner to the pixel that is ahead and on the right, for each heading.
static const cell AHEAD_RIGHT[4] = {{0, 0}, {-1, 0}, {-1, -1}, {0, -1}};

static bool has_ahead_right(const bitmap *bitmap, cell corner, uint32_t heading)
{
    const cell offset = AHEAD_RIGHT[heading % 4];
    return bitmap_has(bitmap, (cell){corner.x + offset.x, corner.y + offset.y});
}

// Returns the 64 pixels of a row that lie in the same word as the pixel `x`.
static uint64_t word_at(const bitmap *bitmap, int32_t x, int32_t y)
{
    return (uint32_t)y < (uint32_t)bitmap->height && (uint32_t)x < (uint32_t)bitmap->words * 64
               ? bitmap->rows[y * bitmap->words + (x >> 6)]
               : 0;
}

// These return the length of the run that begins at a corner. It may be cut short at the end of a word.

static int32_t run_rightward(tracer *tracer, const bitmap *bitmap, cell at)
{
    const uint64_t tops = word_at(bitmap, at.x, at.y) & ~word_at(bitmap, at.x, at.y - 1);
    const uint64_t run = lowest_bit_run(tops & -bit(at.x & 63));
    tracer->visited.at[at.y * bitmap->words + (at.x >> 6)] |= run;
    return highest_bit(run) + 1 - (at.x & 63);
}

static int32_t run_leftward(const bitmap *bitmap, cell at)
{
    const int32_t x = at.x - 1;
    const uint64_t bottoms = word_at(bitmap, x, at.y - 1) & ~word_at(bitmap, x, at.y);
    return 63 - highest_bit(~(bottoms << (63 - (x & 63))) | 1);
}

// Follows a boundary from the left end of one of its top sides.
static bool follow_boundary(tracer *tracer, const bitmap *bitmap, cell start)
{
    if (!ARRAY_RESIZE(tracer->heap, tracer->runs, RUN_PADDING))
        return false;
    cell at = start;
    uint32_t heading = 0;
    do {
        run run = {.from = at, .heading = (uint8_t)heading};
        bool turns_left;
        do {
            int32_t length = 1;
            if (heading % 2 == 0)
                length = heading == 0 ? run_rightward(tracer, bitmap, at) : run_leftward(bitmap, at);
            at = (cell){at.x + HEADINGS[heading].x * length, at.y + HEADINGS[heading].y * length};
            run.length += length;
            turns_left = has_ahead_right(bitmap, at, heading + 3);
        } while (!turns_left && has_ahead_right(bitmap, at, heading));
        run.ends_convex = !turns_left;
        heading = (heading + (turns_left ? 3 : 1)) % 4;
        if (!ARRAY_PUSH(tracer->heap, tracer->runs, run))
            return false;
    } while (at.x != start.x || at.y != start.y || heading != 0);
    return true;
}

// Smoothing

// The runs are padded at both ends with copies from the other, so no index need wrap around.
static const run *run_at(const tracer *tracer, uint32_t index)
{
    return &tracer->runs.at[index];
}

static void add_vertex(tracer *tracer, const run *run, float along, bool kept)
{
    const cell heading = HEADINGS[run->heading];
    tracer->vertices.at[tracer->vertices.count++] = (vertex){
        {(float)run->from.x + (float)heading.x * along, (float)run->from.y + (float)heading.y * along}, kept};
}

// True of a long run, and of a short one that caps two long ones, as the end of a plank does.
static bool has_square_corners(const tracer *tracer, uint32_t index)
{
    const run *before = run_at(tracer, index - 1), *own = run_at(tracer, index);
    return own->length >= SQUARE_RUN ||
           (before->ends_convex == own->ends_convex && before->length >= SQUARE_RUN &&
            run_at(tracer, index + 1)->length >= SQUARE_RUN);
}

static void smooth_run(tracer *tracer, uint32_t index)
{
    const run *own = run_at(tracer, index);
    const bool stair_before = run_at(tracer, index - 1)->is_stair;
    const bool stair_after = run_at(tracer, index + 1)->is_stair;
    if (own->is_stair) {
        add_vertex(tracer, own, 0.5F, false);
        return;
    }
    if (!stair_before)
        add_vertex(tracer, own, 0,
                   has_square_corners(tracer, index) && has_square_corners(tracer, index - 1));
    const bool is_cap = run_at(tracer, index - 1)->ends_convex == own->ends_convex;
    if (own->length > BLEND_LENGTH * (stair_before + stair_after)) {
        if (stair_before)
            add_vertex(tracer, own, BLEND_LENGTH, false);
        if (stair_after)
            add_vertex(tracer, own, (float)(own->length - BLEND_LENGTH), false);
    } else if (is_cap && stair_before && stair_after) {
        add_vertex(tracer, own, (float)own->length / 2, false); // the top of a hill, or the bottom of a dip
    }
}

static bool smooth_boundary(tracer *tracer)
{
    const uint32_t end = tracer->runs.count, count = end - RUN_PADDING;
    tracer->vertices.count = 0;
    if (!ARRAY_RESERVE(tracer->heap, tracer->vertices, 2 * (size_t)count) ||
        !ARRAY_RESERVE(tracer->heap, tracer->runs, end + RUN_PADDING))
        return false;
    run *runs = tracer->runs.at;
    for (uint32_t i = RUN_PADDING, before = end - 1; i < end; before = i++)
        runs[i].is_stair = (runs[i].length == 1) & (runs[i].ends_convex != runs[before].ends_convex);
    memcpy(runs, &runs[count], RUN_PADDING * sizeof *runs);
    memcpy(&runs[end], &runs[RUN_PADDING], RUN_PADDING * sizeof *runs);
    for (uint32_t i = RUN_PADDING; i < end; i++)
        smooth_run(tracer, i);
    return true;
}

// Cutting at the sides of a square

typedef struct limits {
    float min, max;
} limits;

static bool is_within(vec at, limits limits)
{
    return min_f(at.x, at.y) > limits.min && max_f(at.x, at.y) < limits.max;
}

// True if a segment lies wholly beyond one side of the square.
static bool passes_by(vec from, vec to, limits limits)
{
    return min_f(max_f(from.x, to.x), max_f(from.y, to.y)) < limits.min ||
           max_f(min_f(from.x, to.x), min_f(from.y, to.y)) > limits.max;
}

static void narrow_to_limits(float from, float to, limits limits, float *enter, float *leave)
{
    if (from == to) {
        *leave = from > limits.min && from < limits.max ? *leave : -1;
        return;
    }
    const float first = (limits.min - from) / (to - from), second = (limits.max - from) / (to - from);
    *enter = max_f(*enter, min_f(first, second));
    *leave = min_f(*leave, max_f(first, second));
}

// Adds a vertex wherever the polygon crosses the square. Those, and all vertices outside, are kept.
static bool cut_at_limits(tracer *tracer, limits limits)
{
    const uint32_t count = tracer->vertices.count;
    tracer->cut.count = 0;
    if (!ARRAY_RESERVE(tracer->heap, tracer->cut, 3 * (size_t)count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const vertex own = tracer->vertices.at[i];
        const vec to = tracer->vertices.at[i + 1 < count ? i + 1 : 0].at, along = vec_sub(to, own.at);
        tracer->cut.at[tracer->cut.count++] = (vertex){own.at, own.kept || !is_within(own.at, limits)};
        if (passes_by(own.at, to, limits) || (is_within(own.at, limits) && is_within(to, limits)))
            continue;
        float enter = 0, leave = 1;
        narrow_to_limits(own.at.x, to.x, limits, &enter, &leave);
        narrow_to_limits(own.at.y, to.y, limits, &enter, &leave);
        if (enter < leave && enter > 0)
            tracer->cut.at[tracer->cut.count++] = (vertex){vec_add_scaled(own.at, along, enter), true};
        if (enter < leave && leave < 1)
            tracer->cut.at[tracer->cut.count++] = (vertex){vec_add_scaled(own.at, along, leave), true};
    }
    const __typeof__(tracer->cut) cut = tracer->cut;
    tracer->cut = tracer->vertices;
    tracer->vertices = cut;
    return true;
}

// Simplifying. Indices run past the last vertex, and wrap around.

static vertex *vertex_at(const tracer *tracer, uint32_t index)
{
    const uint32_t count = tracer->vertices.count;
    return &tracer->vertices.at[index < count ? index : index % max_u(count, 1)];
}

static uint32_t next_kept(const tracer *tracer, uint32_t index)
{
    do
        index++;
    while (!vertex_at(tracer, index)->kept);
    return index;
}

// Keeps the vertex between two that is furthest from their chord, if it is beyond the tolerance.
static bool keep_furthest(const tracer *tracer, uint32_t first, uint32_t last, float tolerance)
{
    const vec from = vertex_at(tracer, first)->at, chord = vec_sub(vertex_at(tracer, last)->at, from);
    const float squared_length = vec_dot(chord, chord), scale = squared_length > 0 ? 1 / squared_length : 0;
    float best = square(tolerance);
    vertex *furthest = NULL;
    for (uint32_t i = first + 1; i < last; i++) {
        const vec offset = vec_sub(vertex_at(tracer, i)->at, from);
        const vec away = vec_add_scaled(offset, chord, -clamp_f(vec_dot(offset, chord) * scale, 0, 1));
        if (vec_dot(away, away) > best) {
            best = vec_dot(away, away);
            furthest = vertex_at(tracer, i);
        }
    }
    if (furthest)
        furthest->kept = true;
    return furthest;
}

// Returns the first vertex that is kept. If fewer than two are, it keeps the polygon's two ends.
static uint32_t choose_anchors(const tracer *tracer)
{
    const uint32_t count = tracer->vertices.count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        kept += tracer->vertices.at[i].kept;
    if (kept == 0)
        keep_furthest(tracer, 0, count, 0);
    const uint32_t first = next_kept(tracer, count - 1) - count;
    if (kept < 2) {
        keep_furthest(tracer, first, first + count, 0);
        const uint32_t opposite = next_kept(tracer, first);
        keep_furthest(tracer, first, opposite, FIRST_TOLERANCE);
        keep_furthest(tracer, opposite, first + count, FIRST_TOLERANCE);
    }
    return first;
}

static void simplify(tracer *tracer)
{
    const uint32_t count = tracer->vertices.count, start = choose_anchors(tracer);
    for (uint32_t first = start; first < start + count;) {
        const uint32_t last = next_kept(tracer, first);
        if (last == first + 1 || !keep_furthest(tracer, first, last, TOLERANCE))
            first = last;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const vertex own = tracer->vertices.at[i];
        tracer->vertices.at[kept] = own;
        kept += own.kept;
    }
    tracer->vertices.count = kept;
}

static vec normal_at(const tracer *tracer, uint32_t index)
{
    const vec back = vec_sub(vertex_at(tracer, index)->at, vertex_at(tracer, index + 1)->at);
    return vec_unit_or(vec_perp(back), (vec){0, -1});
}

static bool add_edges(tracer *tracer, const limits *limits)
{
    const uint32_t count = tracer->vertices.count;
    if (!ARRAY_RESERVE(tracer->heap, tracer->edges, (size_t)tracer->edges.count + count))
        return false;
    vec before = {0, 0}, normal = {0, 0};
    bool follows = false; // the last edge was added, so those two normals are known
    for (uint32_t i = 0; i < count; i++) {
        const vec from = vertex_at(tracer, i)->at, to = vertex_at(tracer, i + 1)->at;
        if ((from.x == to.x && from.y == to.y) ||
            (limits && !is_within(vec_scale(vec_add(from, to), 0.5F), *limits))) {
            follows = false;
            continue;
        }
        if (!follows) {
            before = normal_at(tracer, i + count - 1);
            normal = normal_at(tracer, i);
        }
        const vec after = normal_at(tracer, i + 1);
        tracer->edges.at[tracer->edges.count++] = (edge){from, to, normal, before, after};
        before = normal;
        normal = after;
        follows = true;
    }
    return true;
}

// True if the boundary that has been followed lies wholly beyond one side of the square.
static bool misses_square(const tracer *tracer, limits limits)
{
    box corners = cell_box(tracer->runs.at[RUN_PADDING].from);
    for (uint32_t i = RUN_PADDING; i < tracer->runs.count; i++)
        corners = box_union(corners, cell_box(tracer->runs.at[i].from));
    return passes_by((vec){(float)corners.x0, (float)corners.y0}, (vec){(float)corners.x1, (float)corners.y1},
                     limits);
}

static bool trace_polygon(tracer *tracer, const bitmap *bitmap, cell start, const limits *limits)
{
    if (!follow_boundary(tracer, bitmap, start))
        return false;
    if (limits && misses_square(tracer, *limits))
        return true;
    if (!smooth_boundary(tracer) || (limits && !cut_at_limits(tracer, *limits)))
        return false;
    simplify(tracer);
    return add_edges(tracer, limits);
}

static bool trace(tracer *tracer, const bitmap *bitmap, const limits *limits)
{
    const int32_t words = bitmap->words, total = words * bitmap->height;
    tracer->edges.count = 0;
    if (!ARRAY_RESERVE(tracer->heap, tracer->visited, total))
        return false;
    memset(tracer->visited.at, 0, (size_t)total * sizeof *tracer->visited.at);
    for (int32_t i = 0; i < total; i++) {
        const uint64_t tops = bitmap->rows[i] & ~(i < words ? 0 : bitmap->rows[i - words]);
        while (tops & ~tracer->visited.at[i]) {
            const cell start = {i % words * 64 + lowest_bit(tops & ~tracer->visited.at[i]), i / words};
            if (!trace_polygon(tracer, bitmap, start, limits))
                return false;
        }
    }
    return true;
}

bool sl_trace_outline(tracer *tracer, const bitmap *bitmap)
{
    return trace(tracer, bitmap, NULL);
}

bool sl_trace_outline_within(tracer *tracer, const bitmap *bitmap, float min, float max)
{
    return trace(tracer, bitmap, &(limits){min, max});
}

void sl_tracer_free(tracer *tracer)
{
    ARRAY_FREE(tracer->heap, tracer->visited);
    ARRAY_FREE(tracer->heap, tracer->runs);
    ARRAY_FREE(tracer->heap, tracer->vertices);
    ARRAY_FREE(tracer->heap, tracer->cut);
    ARRAY_FREE(tracer->heap, tracer->edges);
}
