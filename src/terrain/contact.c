// Push vectors.
//
// The depth of a contact is the true distance to the nearest solid pixel. Its normal is not the direction to
// that pixel's corner, which would make every slope a staircase. Instead the surface is followed a few pixels
// each way and a line is fitted to it. The trace stops at a wall or a cliff, so a floor stays level right up
// to a corner, and a ball can tip over an edge.
#include "terrain/contact.h"

#include "terrain/row_scan.h"

enum {
    SMOOTHING_RADIUS = 6, // px; under 4 a ball rolls wrongly on shallow stairs
    STEEPEST_RISE = 2,    // px in one column; more is a wall or a cliff
    MAX_CANDIDATES = 64,  // two for each row of a circle 32 px across; a larger circle keeps the nearest
    TRACE_HEIGHT = SMOOTHING_RADIUS * STEEPEST_RISE + 1 // px: how far above or below its start a trace looks
};

_Static_assert(2 * TRACE_HEIGHT < WINDOW_HEIGHT, "a trace stays within one window");

// The corners of a pixel staircase stand this far out of its mean line, in px.
static const float ROUGHNESS = 1.0F;
// Normals whose dot product is over this belong to one surface: they are within 3 degrees.
static const float SAME_SURFACE_COSINE = 0.9986F;

// A pixel is on the same side of the circle as a contact if the cosine between the contact's normal and the
// pixel's direction is over this, which is within 73 degrees. Otherwise it may be an opposite wall.
static const float SAME_SIDE_COSINE = 0.3F;

// The pixels around a point of a surface, in a window that has that point at `origin`. The surface is
// followed `along` one axis, and `up` leads out of it.
typedef struct surface_frame {
    uint64_t rows[WINDOW_HEIGHT];
    cell origin, along, up;
} surface_frame;

// Moves `height` to the top solid pixel of a column, if that is near it. Rough ground would make branches
// unpredictable, so all the pixels that may matter are read.
static inline bool follow_surface(const surface_frame *frame, int32_t along, int32_t *height)
{
    const int32_t lowest = *height - STEEPEST_RISE;
    const cell first = {frame->origin.x + along * frame->along.x + lowest * frame->up.x,
                        frame->origin.y + along * frame->along.y + lowest * frame->up.y};
    uint32_t solid = 0;
    for (int32_t i = 0; i < 2 * (STEEPEST_RISE + 1); i++)
        solid |= (uint32_t)(frame->rows[first.y + i * frame->up.y] >> (first.x + i * frame->up.x) & 1) << i;
    const int32_t rise = lowest_bit(~(uint64_t)(solid >> (STEEPEST_RISE + 1)));
    const int32_t drop = STEEPEST_RISE + 1 - highest_bit((solid << 1 & bit_span(0, STEEPEST_RISE + 2)) | 1);
    const int32_t change = rise - (int32_t)only_if(rise == 0, (uint32_t)drop);
    *height += change;
    return change * change <= STEEPEST_RISE * STEEPEST_RISE;
}

// A fast path for level floors, which two rows of bits are enough to recognize.
static bool is_level(const terrain *terrain, mask_kind mask, cell pixel, int32_t up)
{
    uint64_t rows[2] = {0};
    const int32_t top = min_i(pixel.y, pixel.y + up);
    terrain_read_window(
        terrain, mask, (box){pixel.x - SMOOTHING_RADIUS, top, pixel.x + SMOOTHING_RADIUS + 1, top + 2}, rows);
    return (rows[up < 0] & ~rows[up > 0]) == bit_span(0, 2 * SMOOTHING_RADIUS + 1);
}

vec sl_terrain_normal(const terrain *terrain, mask_kind mask, cell pixel, vec toward)
{
    const bool floor_like = fabsf(toward.y) >= fabsf(toward.x);
    const cell up = floor_like ? (cell){0, toward.y < 0 ? -1 : 1} : (cell){toward.x < 0 ? -1 : 1, 0};
    if (floor_like && is_level(terrain, mask, pixel, up.y))
        return (vec){0, (float)up.y};
    const cell half =
        floor_like ? (cell){SMOOTHING_RADIUS, TRACE_HEIGHT} : (cell){TRACE_HEIGHT, SMOOTHING_RADIUS};
    surface_frame frame;
    frame.origin = half;
    frame.along = (cell){floor_like, !floor_like};
    frame.up = up;
    terrain_read_window(terrain, mask,
                        (box){pixel.x - half.x, pixel.y - half.y, pixel.x + half.x + 1, pixel.y + half.y + 1},
                        frame.rows);

    // Least squares, with weights that fade toward the ends so that the normal turns smoothly.
    int32_t ahead = 0, behind = 0, moment = 0, norm = 0, reach = 1;
    for (; reach <= SMOOTHING_RADIUS; reach++) {
        if (!follow_surface(&frame, reach, &ahead) || !follow_surface(&frame, -reach, &behind))
            break;
        const int32_t weight = reach * ((SMOOTHING_RADIUS + 1) * (SMOOTHING_RADIUS + 1) - reach * reach);
        moment += weight * (ahead - behind);
        norm += weight * 2 * reach;
    }
    if (reach == 1)
        return toward;
    const float slope = (float)moment / (float)norm;
    return vec_unit_or(
        (vec){(float)up.x - slope * (float)frame.along.x, (float)up.y - slope * (float)frame.along.y},
        toward);
}

// A solid pixel that may be a contact.
typedef struct candidate {
    vec offset; // from the pixel's nearest point to the circle's centre
    float distance_squared;
    cell pixel;
} candidate;

typedef struct candidates {
    uint32_t count;
    candidate at[MAX_CANDIDATES];
} candidates;

static uint32_t extreme_candidate(const candidates *found, float sign)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < found->count; i++)
        if (sign * found->at[i].distance_squared > sign * found->at[best].distance_squared)
            best = i;
    return best;
}

static uint32_t nearest_candidate(const candidates *found)
{
    return extreme_candidate(found, -1);
}

static uint32_t farthest_candidate(const candidates *found)
{
    return extreme_candidate(found, 1);
}

static inline void add_candidate(candidates *found, vec offset, cell pixel)
{
    const candidate new = {offset, vec_dot(offset, offset), pixel};
    if (found->count < MAX_CANDIDATES) {
        found->at[found->count++] = new;
        return;
    }
    candidate *farthest = &found->at[farthest_candidate(found)];
    if (new.distance_squared < farthest->distance_squared)
        *farthest = new;
}

// The nearest solid pixel to each side in every row within reach.
static void find_candidates(const terrain *terrain, position center, float reach, candidates *found)
{
    const cell center_pixel = position_pixel(center);
    const vec subpixel = position_fraction(center);
    const int32_t end = floor_i(subpixel.y + reach) + 1;
    for (int32_t top = floor_i(subpixel.y - reach); top < end; top += WINDOW_HEIGHT) {
        row_scan scan;
        open_row_scan(&scan, terrain, (cell){center_pixel.x, center_pixel.y + top},
                      min_i(end - top, WINDOW_HEIGHT), reach);
        EACH_BIT (row, scan.occupied) {
            const float dy = axis_offset(top + row, subpixel.y);
            const float half = sqrtf(max_f(square(reach) - square(dy), 0));
            const int32_t y = scan.top + row, right = scan_right(&scan, row, floor_i(subpixel.x + half));
            if (right >= 0)
                add_candidate(found, (vec){axis_offset(right, subpixel.x), dy},
                              (cell){center_pixel.x + right, y});
            const int32_t left = right == 0 ? -1 : scan_left(&scan, row, -floor_i(subpixel.x - half));
            if (left >= 0)
                add_candidate(found, (vec){axis_offset(-left, subpixel.x), dy},
                              (cell){center_pixel.x - left, y});
        }
    }
}

// Drops the candidates that a contact already accounts for: those behind its surface, and its own roughness.
static void drop_covered(candidates *found, candidate contact, vec normal)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < found->count; i++) {
        const vec apart = vec_sub(contact.offset, found->at[i].offset);
        const float height = vec_dot(apart, normal);
        const bool near = vec_dot(apart, apart) <= SMOOTHING_RADIUS * SMOOTHING_RADIUS;
        const bool same_side =
            vec_dot(found->at[i].offset, normal) > SAME_SIDE_COSINE * sqrtf(found->at[i].distance_squared);
        if (height > 0 && !(near && same_side && height < ROUGHNESS))
            found->at[kept++] = found->at[i];
    }
    found->count = kept;
}

// The fallback direction for a centre that lies exactly on the edge of a pixel.
static vec away_from_pixel(position center, cell pixel)
{
    const cell center_pixel = position_pixel(center);
    return vec_unit_or((vec){(float)(center_pixel.x - pixel.x), (float)(center_pixel.y - pixel.y)},
                       (vec){0, -1});
}

uint32_t sl_terrain_push_vectors(const terrain *terrain, position center, float radius, float margin,
                                 push_vector pushes[MAX_PUSHES])
{
    candidates found;
    found.count = 0;
    find_candidates(terrain, center, radius + margin, &found);
    uint32_t count = 0;
    while (found.count > 0 && count < MAX_PUSHES) {
        const candidate nearest = found.at[nearest_candidate(&found)];
        const vec toward = vec_unit_or(nearest.offset, away_from_pixel(center, nearest.pixel));
        const vec normal = sl_terrain_normal(terrain, MASK_SOLID, nearest.pixel, toward);
        drop_covered(&found, nearest, normal);
        bool known = false;
        for (uint32_t i = 0; i < count; i++)
            known |= vec_dot(pushes[i].normal, normal) > SAME_SURFACE_COSINE;
        if (!known)
            pushes[count++] = (push_vector){normal, sqrtf(nearest.distance_squared) - radius, nearest.pixel};
    }
    return count;
}
