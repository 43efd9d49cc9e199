// Push vectors.
//
// The depth of a contact is the true distance to the nearest solid pixel. Its normal is not the direction to
// that pixel's corner, which would make every slope a staircase. Instead the surface is followed a few pixels
// each way and a line is fitted to it. The trace stops at a wall or a cliff, so a floor stays level right up
// to a corner, and a ball can tip over an edge.
#include "terrain/contact.h"

#include "base/lanes.h"
#include "terrain/row_scan.h"

enum {
    SMOOTHING_RADIUS = 6, // px; under 4 a ball rolls wrongly on shallow stairs
    STEEPEST_RISE = 2,    // px in one column; more is a wall or a cliff
    MAX_CANDIDATES = 64,  // two for each row of a circle 32 px across; a larger circle keeps the nearest
    TRACE_HEIGHT = SMOOTHING_RADIUS * STEEPEST_RISE + 1 // px: how far above or below its start a trace looks
};

_Static_assert(2 * TRACE_HEIGHT < WINDOW_HEIGHT, "a trace stays within one window");
_Static_assert(STEEPEST_RISE == 2, "the table of rises is written for this");

// The corners of a pixel staircase stand this far out of its mean line, in px.
static const float ROUGHNESS = 1.0F;
// Normals whose dot product is over this belong to one surface: they are within 3 degrees.
static const float SAME_SURFACE_COSINE = 0.9986F;

// A pixel is on the same side of the circle as a contact if the cosine between the contact's normal and the
// pixel's direction is over this, which is within 73 degrees. Otherwise it may be an opposite wall.
static const float SAME_SIDE_COSINE = 0.3F;

// A section is the six pixels across a surface, from two under a known height to three over it, as bits in
// the order of their coordinates. These tables give the height of its surface, which is 3 or -3 at a wall or
// a cliff. Rough ground would make branches unpredictable.
#define RISE(under2, under1, at, over1, over2, over3)                                                        \
    ((over1) ? 1 + (over2) + ((over2) & (over3))                                                             \
             : (at)-1 - !((at) | (under1)) - !((at) | (under1) | (under2)))
#define RISE_FORWARD(s) RISE((s)&1, (s) >> 1 & 1, (s) >> 2 & 1, (s) >> 3 & 1, (s) >> 4 & 1, (s) >> 5 & 1)
#define RISE_BACKWARD(s) RISE((s) >> 5 & 1, (s) >> 4 & 1, (s) >> 3 & 1, (s) >> 2 & 1, (s) >> 1 & 1, (s)&1)
#define FOUR(rise, s) rise(s), rise((s) + 1), rise((s) + 2), rise((s) + 3)
#define SIXTEEN(rise, s) FOUR(rise, s), FOUR(rise, (s) + 4), FOUR(rise, (s) + 8), FOUR(rise, (s) + 12)
#define ALL_SECTIONS(rise) SIXTEEN(rise, 0), SIXTEEN(rise, 16), SIXTEEN(rise, 32), SIXTEEN(rise, 48)
static const int16_t RISES_FORWARD[] = {ALL_SECTIONS(RISE_FORWARD)},
                     RISES_BACKWARD[] = {ALL_SECTIONS(RISE_BACKWARD)};

// The pixels around a point of a surface, which is in their middle.
typedef struct surface_frame {
    uint32_t rows[WINDOW_HEIGHT];
    int32_t up; // 1 or -1: the way out of the surface along the axis across it
} surface_frame;

// Moves `height` to the top solid pixel at `along` px from the middle, and returns false if that is not near
// it.
LANE_FUNCTION bool follow_surface(const surface_frame *frame, bool floor_like, int32_t along, int32_t *height)
{
    const int32_t first = TRACE_HEIGHT + *height * frame->up - STEEPEST_RISE - (frame->up < 0),
                  place = SMOOTHING_RADIUS + along;
    const uint32_t section = floor_like
                                 ? lane_bits((i32x8)((u32x8)load8_i(&frame->rows[first]) << (31 - place)))
                                 : frame->rows[place] >> first;
    const int32_t rise = (frame->up < 0 ? RISES_BACKWARD : RISES_FORWARD)[section % COUNT_OF(RISES_FORWARD)];
    *height += rise;
    return rise * rise <= STEEPEST_RISE * STEEPEST_RISE;
}

// Finds the slope by least squares, with weights that fade toward the ends so that the normal turns smoothly.
// Returns false if the surface cannot be followed at all.
LANE_FUNCTION bool fit_slope(const surface_frame *frame, bool floor_like, float *slope)
{
    int32_t ahead = 0, behind = 0, moment = 0, norm = 0;
    for (int32_t reach = 1; reach <= SMOOTHING_RADIUS; reach++) {
        if (!follow_surface(frame, floor_like, reach, &ahead) ||
            !follow_surface(frame, floor_like, -reach, &behind))
            break;
        const int32_t weight = reach * ((SMOOTHING_RADIUS + 1) * (SMOOTHING_RADIUS + 1) - reach * reach);
        moment += weight * (ahead - behind);
        norm += weight * 2 * reach;
    }
    *slope = (float)moment / (float)max_i(norm, 1);
    return norm > 0;
}

LANE_FUNCTION vec trace_normal(const terrain *terrain, mask_kind mask, cell pixel, vec toward,
                               bool floor_like)
{
    const cell half =
        floor_like ? (cell){SMOOTHING_RADIUS, TRACE_HEIGHT} : (cell){TRACE_HEIGHT, SMOOTHING_RADIUS};
    uint64_t rows[WINDOW_HEIGHT];
    sl_terrain_read_window(
        terrain, mask, (box){pixel.x - half.x, pixel.y - half.y, pixel.x + half.x + 1, pixel.y + half.y + 1},
        rows);
    surface_frame frame;
    frame.up = (floor_like ? toward.y : toward.x) < 0 ? -1 : 1;
    const float up = (float)frame.up;
    if (floor_like && (rows[half.y] & ~rows[half.y + frame.up]) == bit_span(0, 2 * half.x + 1))
        return (vec){0, up};
    // The lanes of the last section reach two rows beyond the trace.
    store8_i(&frame.rows[WINDOW_HEIGHT - LANES], splat_i(0));
    for (int32_t y = 0; y <= 2 * half.y; y++)
        frame.rows[y] = (uint32_t)rows[y];
    float slope;
    if (!fit_slope(&frame, floor_like, &slope))
        return toward;
    return vec_unit_or(floor_like ? (vec){0 - slope, up} : (vec){up, 0 - slope}, toward);
}

vec sl_terrain_normal(const terrain *terrain, mask_kind mask, cell pixel, vec toward)
{
    return fabsf(toward.y) >= fabsf(toward.x) ? trace_normal(terrain, mask, pixel, toward, true)
                                              : trace_normal(terrain, mask, pixel, toward, false);
}

// A solid pixel that may be a contact.
typedef struct candidate {
    vec offset; // from the pixel's nearest point to the circle's centre
    float distance_squared;
    cell pixel;
} candidate;

typedef struct candidates {
    uint32_t count;
    candidate at[MAX_CANDIDATES + 2]; // with room for those of one more row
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

// Keeps a pixel if it is within reach, which no branch could predict. Returns the new count.
static inline uint32_t add_candidate(candidate *at, uint32_t count, vec offset, cell pixel, float reach)
{
    const float distance_squared = vec_dot(offset, offset);
    at[count] = (candidate){offset, distance_squared, pixel};
    return count + (distance_squared <= square(reach));
}

// The nearest solid pixel to each side in every row within reach.
static void find_candidates(const terrain *terrain, position center, float reach, candidates *found)
{
    const cell middle = position_pixel(center);
    const vec subpixel = position_fraction(center);
    const int32_t end = floor_i(subpixel.y + reach) + 1, furthest = (int32_t)reach + 1;
    for (int32_t top = floor_i(subpixel.y - reach); top < end; top += WINDOW_HEIGHT) {
        row_scan scan;
        open_row_scan(&scan, terrain, (cell){middle.x, middle.y + top}, min_i(end - top, WINDOW_HEIGHT),
                      reach);
        EACH_BIT (row, scan.occupied) {
            const float dy = axis_offset(top + row, subpixel.y);
            const int32_t y = scan.top + row, right = scan_right(&scan, row, furthest),
                          left = scan_left(&scan, row, furthest);
            const vec from_right = {min_f(subpixel.x - (float)right, 0), dy},
                      from_left = {subpixel.x - (float)(1 - left), dy};
            const uint32_t count =
                add_candidate(found->at, found->count, from_right, (cell){middle.x + right, y}, reach);
            // A pixel straight over or under the centre is found from both sides.
            found->count = count + only_if(left > 0, add_candidate(found->at, count, from_left,
                                                                   (cell){middle.x - left, y}, reach) -
                                                         count);
            for (; found->count > MAX_CANDIDATES; found->count--)
                found->at[farthest_candidate(found)] = found->at[found->count - 1];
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
        found->at[kept] = found->at[i];
        kept += (height > 0) & !(near & same_side & (height < ROUGHNESS));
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
        terrain_prefetch_material(terrain, nearest.pixel); // for the contact's friction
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
