// Draws particles. Liquid ones are metaballs: soft blobs are summed and the sum is cut at a threshold, so
// they merge into one body with a smooth surface, in the same colours as pixel liquid. Debris is drawn as
// squares, and so is gas unless an effect draws it.
#include "render/particles.h"

#include "render/glow.h"
#include "render/water.h"
#include "render/waterline.h"
#include "terrain/read.h"

#include <stdalign.h>

enum {
    PATCH_WIDTH = 256, // The picture columns that are summed at a time, so that the sums stay in the cache.
    BLOB_LANES = 4,    // The columns of a blob that are added at once, which compilers turn into one vector.
    SIGHT = 31,        // px: how far from a particle walls are looked for, so that a row fits in one word.
    // A patch also sums the columns to its left that its gaps can take their colour from.
    PATCH_ROW_SIZE = GAP_FILL_COLUMNS + PATCH_WIDTH + BLOB_LANES
};

// Liquid at rest sums to 1 inside and to one half at its surface. The threshold is lower, so that lone drops
// show.
static const float SURFACE_LEVEL = 0.25F;
// Opacity rises from 0 to 1 over this range of the sum, which antialiases the surface.
static const float EDGE_SOFTNESS = 0.08F;
// The surface line lies where the sum is below this.
static const float RIM_LEVEL = 0.45F;
// A blob stands for at least this area, in picture pixels, so that it shows in a zoomed-out view.
static const float MIN_BLOB_AREA = 0.6F;
// A stretched blob narrows to keep its area, but only to this fraction, or fast liquid would fall into
// streaks.
static const float MIN_BLOB_WIDTH = 0.6F;

// Fast liquid is drawn paler, as if it had air in it, and slow liquid looks just like its pixels. Foam rises
// from 0 to 1 between these speeds, in px/s.
static const float REST_SPEED = 60, FOAMING_SPEED = 480;
// Full foam adds this much glow and this much white, out of COLOR_ONE. Both leave some of the liquid's hue.
static const float FOAM_GLOW = 170, FOAM_WHITENESS = 220;
// Thin liquid foams most: the white fades as the sum rises to DENSE_LEVEL, but a small fraction always
// remains.
static const float DENSE_LEVEL = 1.2F, MIN_THINNESS = 0.1F;

// What the blobs add up to in each pixel of a row. The strongest blob gives the colour, so that two liquids
// keep a sharp border.
typedef struct patch_row {
    float sum[PATCH_ROW_SIZE], foam[PATCH_ROW_SIZE], strongest[PATCH_ROW_SIZE];
    uint32_t color[PATCH_ROW_SIZE]; // The material takes the place of the alpha.
} patch_row;

typedef struct patch {
    alignas(CACHE_LINE) atomic_flag in_use;
    box part;
    alignas(CACHE_LINE) patch_row rows[STRIP_ROWS];
} patch;

bool sl_patch_pool_init(patch_pool *pool, heap *heap, uint32_t count)
{
    pool->patches = sl_alloc(heap, count * sizeof(patch));
    pool->count = pool->patches ? count : 0;
    for (uint32_t i = 0; i < pool->count; i++)
        atomic_flag_clear(&pool->patches[i].in_use);
    return pool->patches != NULL;
}

void sl_patch_pool_free(patch_pool *pool, heap *heap)
{
    sl_free(heap, pool->patches, pool->count * sizeof(patch));
}

// There is a patch for each job that can run at once, so one is always free.
static patch *borrow_patch(const patch_pool *pool)
{
    uint32_t i = 0;
    while (atomic_flag_test_and_set_explicit(&pool->patches[i].in_use, memory_order_acquire))
        i = (i + 1) % pool->count;
    return &pool->patches[i];
}

static uint32_t particle_color(const canvas *canvas, particle_payload payload, cell at)
{
    return shaded_color(canvas, (pixel){payload.packed_color, payload.material}, at);
}

// The kernel (1 - q)^2, where q = xx dx^2 + 2 xy dx dy + yy dy^2 is 1 on an ellipse around the particle.
typedef struct blob {
    float xx, xy, yy;
    float weight, foam;
    uint32_t color;
} blob;

static blob blob_of(const canvas *canvas, vec velocity, particle_payload payload)
{
    const float radius = blob_radius(canvas), half_length = blob_half_length(canvas, velocity);
    const float half_width = max_f(radius * max_f(radius / half_length, MIN_BLOB_WIDTH), min_f(radius, 1));
    const float along = 1 / square(half_length), across = 1 / square(half_width);
    const vec heading = vec_unit_or(velocity, (vec){0, 1});
    // A round kernel integrates to pi r^2 / 3, so the weight makes it integrate to the area of its pixels.
    const float area = max_f((float)payload.pixels * square(canvas->view.zoom), MIN_BLOB_AREA);
    return (blob){
        .xx = across + (along - across) * square(heading.x),
        .xy = (along - across) * heading.x * heading.y,
        .yy = across + (along - across) * square(heading.y),
        .weight = area * 3 / (PI * square(radius)),
        .foam = clamp_f((vec_length(velocity) - REST_SPEED) / (FOAMING_SPEED - REST_SPEED), 0, 1),
        .color = (particle_color(canvas, payload, (cell){0, 0}) & PACKED_RGB) | (uint32_t)payload.material
                                                                                    << 24,
    };
}

// Adds a blob to the first `count` of BLOB_LANES columns. In this row its kernel's base is `peak` at its
// highest, and `left` is the first column's offset from there. The loop has no branches, so that it is
// vectorized.
static inline void add_blob_columns(patch_row *row, int32_t first, int32_t count, float left, float peak,
                                    blob blob)
{
    for (int32_t i = 0; i < BLOB_LANES; i++) {
        const float kernel_base = (peak - square(left + (float)i) * blob.xx) * (float)(i < count);
        const float positive_part = (kernel_base + fabsf(kernel_base)) / 2;
        const float falloff = square(positive_part), strongest = row->strongest[first + i];
        const uint32_t strongest_mask = -(uint32_t)(falloff > strongest);
        row->sum[first + i] += blob.weight * falloff;
        row->foam[first + i] += blob.weight * falloff * blob.foam;
        row->color[first + i] = (blob.color & strongest_mask) | (row->color[first + i] & ~strongest_mask);
        row->strongest[first + i] = max_f(falloff, strongest);
    }
}

// The pixels that a particle's blob can reach without crossing a wall, in a square with the particle at
// column and row SIGHT.
typedef struct open_area {
    cell corner;
    uint64_t rows[2 * SIGHT + 1];
} open_area;

// Floods outward from the particle's row, upward and downward. Returns false if no wall is near, or if the
// view is zoomed so far out that a wall is too thin to see.
static bool find_open_area(const canvas *canvas, cell pixel, vec velocity, open_area *area)
{
    const terrain *terrain = &canvas->world->terrain;
    const int32_t reach = (int32_t)min_f(blob_half_length(canvas, velocity) / canvas->view.zoom + 1, SIGHT);
    if (blob_radius(canvas) > SIGHT * canvas->view.zoom ||
        !sl_terrain_may_have(terrain, 1 << MASK_SOLID, box_grow(cell_box(pixel), reach)))
        return false;
    *area = (open_area){.corner = {pixel.x - SIGHT, pixel.y - SIGHT}};
    const uint64_t window = bit_span(SIGHT - reach, SIGHT + reach + 1);
    for (int32_t step = -1; step <= 1; step += 2) {
        uint64_t reached = bit(SIGHT);
        for (int32_t i = 0; i <= reach && reached; i++) {
            const uint64_t solid = terrain_bits(terrain, MASK_SOLID, area->corner.x, pixel.y + i * step);
            reached = solid & window ? runs_touching(reached, window & ~solid) : window;
            area->rows[SIGHT + i * step] = reached;
        }
    }
    return true;
}

// Narrows the columns of `line`, which is one row of the picture, to those in an open area.
static box clip_to_open_area(const canvas *canvas, const open_area *area, box line)
{
    const int32_t row = world_pixel_under(canvas->view.origin.y, canvas->view.zoom, line.y0) - area->corner.y;
    const uint64_t open = row >= 0 && row <= 2 * SIGHT ? area->rows[row] : 0;
    if (!open)
        return (box){0};
    const cell first = {area->corner.x + lowest_bit(open), 0},
               end = {area->corner.x + highest_bit(open) + 1, 0};
    line.x0 = max_i(line.x0, floor_i(canvas_point(canvas, pixel_corner(first)).x + 0.5F));
    line.x1 = min_i(line.x1, floor_i(canvas_point(canvas, pixel_corner(end)).x + 0.5F));
    return line;
}

static void add_blob(const canvas *canvas, patch *patch, vec at, uint32_t index)
{
    const particle_motion *motion = &canvas->world->particles.motions.at[index];
    const blob blob = blob_of(canvas, motion->velocity, canvas->world->particles.payloads.at[index]);
    const float slant = blob.xy / blob.xx, narrowing = blob.yy - blob.xy * slant;
    const float half_row = 1 / sqrtf(blob.xx), half_height = 1 / sqrtf(narrowing);
    const int32_t top = max_i(patch->part.y0, floor_i(at.y - half_height + 0.5F)),
                  bottom = min_i(patch->part.y1, floor_i(at.y + half_height + 0.5F));
    open_area area;
    const bool walled =
        top < bottom && find_open_area(canvas, particle_pixel(motion), motion->velocity, &area);
    half_plane wall;
    const bool by_shape =
        top < bottom && sl_find_shape_wall(canvas, particle_position(motion),
                                           blob_half_length(canvas, motion->velocity), &wall);
    for (int32_t y = top; y < bottom; y++) {
        const float dy = (float)y + 0.5F - at.y, middle = at.x - slant * dy;
        box line = {max_i(patch->part.x0, floor_i(middle - half_row + 0.5F)), y,
                    min_i(patch->part.x1, floor_i(middle + half_row + 0.5F)), y + 1};
        if (walled)
            line = clip_to_open_area(canvas, &area, line);
        if (by_shape && line.x0 < line.x1)
            line = sl_clip_to_half_plane(wall, line);
        for (int32_t x = line.x0; x < line.x1; x += BLOB_LANES)
            add_blob_columns(&patch->rows[y - patch->part.y0], x - patch->part.x0, line.x1 - x,
                             (float)x + 0.5F - middle, 1 - narrowing * square(dy), blob);
    }
}

static uint32_t foamy_color(const patch_row *row, int32_t column, uint32_t color)
{
    if (row->foam[column] == 0)
        return color;
    const float sum = row->sum[column], foam = row->foam[column] / sum;
    const uint32_t pale = add_glow(color, (uint32_t)(foam * FOAM_GLOW));
    const float thinness = clamp_f(DENSE_LEVEL - sum, MIN_THINNESS, 1);
    return mix_colors(pale, COLOR_WHITE, (uint32_t)(foam * thinness * FOAM_WHITENESS));
}

static bool is_liquid(const canvas *canvas, particle_payload payload)
{
    return canvas->world->terrain.materials.kinds[payload.material] == SILT_KIND_LIQUID;
}

// Returns a bit for each of the 64 pixels from `first` on, which is set if the pixel is in particle liquid,
// and has more of that or a wall within one pressure cell on every side. A wet cell's square alone may reach
// into the air, or through a thin wall.
static uint64_t submerged_bits(const silt_world *world, cell first)
{
    static const cell SIDES[] = {{0, -1}, {0, 1}, {-1, 0}, {1, 0}};
    const int32_t reach = 2 * world->particles.size;
    uint64_t submerged = sl_particles_wet_bits(&world->particles, first.x, first.y);
    for (const cell *side = SIDES; side < SIDES + COUNT_OF(SIDES) && submerged; side++) {
        uint64_t open = submerged & ~sl_particles_wet_bits(&world->particles, first.x + side->x * reach,
                                                           first.y + side->y * reach);
        for (int32_t i = 1; i <= reach && open; i++) {
            const cell at = {first.x + side->x * i, first.y + side->y * i};
            open &= ~terrain_bits(&world->terrain, MASK_SOLID, at.x, at.y) &
                    ~terrain_bits(&world->terrain, MASK_LIQUID, at.x, at.y);
        }
        submerged &= ~open;
    }
    return submerged;
}

// Paints a pixel with the liquid of the column `source`. It is `at_rim` if it is near the edge of the liquid.
static void paint_liquid(const canvas *canvas, const patch_row *row, int32_t source, cell picture, cell at,
                         bool at_rim, float opacity)
{
    const uint32_t material = row->color[source] >> 24;
    uint32_t color = row->color[source], cover = color_fraction(opacity);
    if (canvas->styles.traits[material] & TRAIT_WATER) {
        const bool joins_pixels = terrain_has(&canvas->world->terrain, MASK_LIQUID, at);
        color = deepened(canvas, color, material, at);
        if (at_rim && !joins_pixels)
            color = surface_color(color);
        if (!(canvas->view.layers & SILT_DRAW_BACKGROUND))
            cover = joins_pixels ? 0 : cover * WATER_OPACITY / COLOR_ONE;
    }
    blend_color(canvas, picture.x, picture.y, foamy_color(row, source, color), cover);
}

// Turns one row of sums into colours. Particles bunch up and leave gaps between the blobs that are not real
// bubbles, so gaps under the surface are painted over.
static void paint_row(const canvas *canvas, const patch *patch, int32_t y)
{
    // `submerged` caches the 64 pixels from `window` on. It starts far to the left, so the first use fills
    // it.
    cell window = {-2 * TILE, world_pixel_under(canvas->view.origin.y, canvas->view.zoom, y)};
    uint64_t submerged = 0;
    const patch_row *row = &patch->rows[y - patch->part.y0];
    int32_t source = -GAP_FILL_COLUMNS - 1; // The last column that a blob reached.
    for (int32_t column = 0; column < GAP_FILL_COLUMNS; column++)
        source = row->sum[column] > 0 ? column : source;
    for (int32_t x = patch->part.x0 + GAP_FILL_COLUMNS; x < patch->part.x1; x++) {
        const int32_t column = x - patch->part.x0;
        source = row->sum[column] > 0 ? column : source;
        if (column - source > GAP_FILL_COLUMNS)
            continue;
        const cell at = {canvas->columns[x], window.y};
        float opacity = clamp_f((row->sum[column] - SURFACE_LEVEL) / EDGE_SOFTNESS + 0.5F, 0, 1);
        bool at_rim = row->sum[column] < RIM_LEVEL;
        if (at_rim) {
            if (at.x >= window.x + TILE) {
                window.x = at.x;
                submerged = submerged_bits(canvas->world, window);
            }
            at_rim = !(submerged & bit(at.x - window.x));
            opacity = at_rim ? opacity : 1;
        }
        if (opacity > 0 && !terrain_has(&canvas->world->terrain, MASK_SOLID, at))
            paint_liquid(canvas, row, source, (cell){x, y}, at, at_rim, opacity);
    }
}

static void draw_liquid(const canvas *canvas, const particle_bins *bins, span bin, patch *patch, box part)
{
    const particles *particles = &canvas->world->particles;
    patch->part = part;
    bool any = false;
    for (uint32_t i = bin.first; i < bin.end; i++) {
        const uint32_t index = bins->indices.at[i];
        const vec at = canvas_point(canvas, particle_position(&particles->motions.at[index]));
        const float reach = blob_half_length(canvas, particles->motions.at[index].velocity);
        if (at.x < (float)part.x0 - reach || at.x > (float)part.x1 + reach ||
            !is_liquid(canvas, particles->payloads.at[index]))
            continue;
        if (!any)
            memset(patch->rows, 0, sizeof patch->rows);
        any = true;
        add_blob(canvas, patch, at, index);
    }
    for (int32_t y = part.y0; y < part.y1 && any; y++)
        paint_row(canvas, patch, y);
}

static void draw_debris(const strip *strip, const particle_motion *motion, particle_payload payload)
{
    const vec at = canvas_point(strip->canvas, particle_position(motion));
    const cell place = particle_pixel(motion);
    const uint32_t color = tinted(particle_color(strip->canvas, payload, place),
                                  sl_find_tint(strip->canvas, cell_box(place)), place.y);
    const float half = max_f(sqrtf(payload.pixels) * strip->canvas->view.zoom, 1) / 2;
    const box part =
        box_intersect(strip->part, (box){floor_i(at.x - half + 0.5F), floor_i(at.y - half + 0.5F),
                                         floor_i(at.x + half + 0.5F), floor_i(at.y + half + 0.5F)});
    for (int32_t y = part.y0; y < part.y1; y++)
        for (int32_t x = part.x0; x < part.x1; x++)
            put_color(strip->canvas, x, y, color | OPAQUE_ALPHA);
}

void sl_draw_particles(const strip *strip, const particle_bins *bins, const patch_pool *patches,
                       uint32_t strip_index)
{
    const canvas *canvas = strip->canvas;
    const particles *particles = &canvas->world->particles;
    const span bin = particle_bin(bins, strip_index);
    if (bin.first == bin.end)
        return;
    patch *patch = borrow_patch(patches);
    for (int32_t left = 0; left < canvas->view.width; left += PATCH_WIDTH)
        draw_liquid(canvas, bins, bin, patch,
                    (box){left - GAP_FILL_COLUMNS, strip->part.y0,
                          min_i(left + PATCH_WIDTH, canvas->view.width), strip->part.y1});
    atomic_flag_clear_explicit(&patch->in_use, memory_order_release);
    for (uint32_t i = bin.first; i < bin.end; i++) {
        const uint32_t particle = bins->indices.at[i];
        const particle_payload payload = particles->payloads.at[particle];
        if (!is_liquid(canvas, payload) && !(canvas->styles.traits[payload.material] & TRAIT_HIDDEN))
            draw_debris(strip, &particles->motions.at[particle], payload);
    }
}
