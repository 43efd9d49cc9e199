// Draws particles. Liquid ones are metaballs: soft blobs are summed and the sum is cut at a threshold, so
// they merge into one body with a smooth surface, in the same colours as pixel liquid. Debris is drawn as
// squares.
#include "render/particles.h"

#include "terrain/read.h"

enum {
    PATCH_WIDTH = 256, // The picture columns that are summed at a time, so that the sums fit on the stack.
    BLOB_LANES = 4,    // The columns of a blob that are added at once, which compilers turn into one vector.
    // A patch also sums the columns to its left that its gaps can take their colour from.
    PATCH_ROW_SIZE = GAP_FILL_COLUMNS + PATCH_WIDTH + BLOB_LANES
};

// Liquid at rest sums to 1 inside and to one half at its surface. The threshold is lower, so that lone drops
// show.
static const float SURFACE_LEVEL = 0.25F;
// Opacity rises from 0 to 1 over this range of the sum, which antialiases the surface.
static const float EDGE_SOFTNESS = 0.08F;
// A blob stands for at least this area, in picture pixels, so that it shows in a zoomed-out view.
static const float MIN_BLOB_AREA = 0.6F;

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
    uint32_t color[PATCH_ROW_SIZE];
} patch_row;

typedef struct patch {
    box part;
    patch_row rows[STRIP_ROWS];
} patch;

static uint32_t particle_color(const canvas *canvas, particle_payload payload)
{
    const silt_material *material = &canvas->world->terrain.materials.defs[payload.material];
    return material->glow > 0 ? add_material_glow(payload.packed_color, material, FULL_LIFE)
                              : payload.packed_color;
}

// Adds the kernel (1 - d^2 / r^2)^2 to BLOB_LANES columns. `left` is the first column's offset from the
// blob's centre, and `row_term` is 1 - dy^2 / r^2. The loop has no branches, so that it is vectorized.
static inline void add_blob_columns(patch_row *row, int32_t first, float left, float row_term,
                                    float inverse_radius_squared, float weight, float foam, uint32_t color)
{
    for (int32_t i = 0; i < BLOB_LANES; i++) {
        const float kernel_base = row_term - square(left + (float)i) * inverse_radius_squared;
        const float positive_part = (kernel_base + fabsf(kernel_base)) / 2;
        const float falloff = square(positive_part), strongest = row->strongest[first + i];
        const uint32_t strongest_mask = -(uint32_t)(falloff > strongest);
        row->sum[first + i] += weight * falloff;
        row->foam[first + i] += weight * falloff * foam;
        row->color[first + i] = (color & strongest_mask) | (row->color[first + i] & ~strongest_mask);
        row->strongest[first + i] = max_f(falloff, strongest);
    }
}

static void add_blob(const canvas *canvas, patch *patch, vec at, vec velocity, particle_payload payload)
{
    const float radius = blob_radius(canvas), inverse_radius_squared = 1 / square(radius);
    // The kernel integrates to pi r^2 / 3, so this weight makes the blob integrate to the area of its pixels.
    const float weight = max_f((float)payload.pixels * square(canvas->view.zoom), MIN_BLOB_AREA) * 3 / PI *
                         inverse_radius_squared;
    const uint32_t color = particle_color(canvas, payload);
    const box part = box_intersect(patch->part, canvas_box_around(at, radius));
    const float foam = clamp_f((vec_length(velocity) - REST_SPEED) / (FOAMING_SPEED - REST_SPEED), 0, 1);
    for (int32_t y = part.y0; y < part.y1; y++)
        for (int32_t x = part.x0; x < part.x1; x += BLOB_LANES)
            add_blob_columns(&patch->rows[y - patch->part.y0], x - patch->part.x0, (float)x + 0.5F - at.x,
                             1 - square((float)y + 0.5F - at.y) * inverse_radius_squared,
                             inverse_radius_squared, weight, foam, color);
}

static uint32_t foamy_color(const patch_row *row, int32_t column)
{
    if (row->foam[column] == 0)
        return row->color[column];
    const float sum = row->sum[column], foam = row->foam[column] / sum;
    const uint32_t pale = add_glow(row->color[column], (uint32_t)(foam * FOAM_GLOW));
    const float thinness = clamp_f(DENSE_LEVEL - sum, MIN_THINNESS, 1);
    return mix_colors(pale, COLOR_WHITE, (uint32_t)(foam * thinness * FOAM_WHITENESS));
}

static bool is_liquid(const canvas *canvas, particle_payload payload)
{
    return canvas->world->terrain.materials.kinds[payload.material] == SILT_KIND_LIQUID;
}

// Returns a bit for each of the 64 pixels from `first` on, which is set if the pixel is at least one pressure
// cell under the surface of particle liquid.
static uint64_t submerged_bits(const particles *particles, cell first)
{
    const int32_t reach = 2 * particles->size;
    return sl_particles_wet_bits(particles, first.x, first.y - reach) &
           sl_particles_wet_bits(particles, first.x - reach, first.y - reach) &
           sl_particles_wet_bits(particles, first.x + reach, first.y - reach);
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
        if (opacity < 1) {
            if (at.x >= window.x + TILE) {
                window.x = at.x;
                submerged = submerged_bits(&canvas->world->particles, window);
            }
            if (submerged & bit(at.x - window.x))
                opacity = 1;
        }
        if (opacity > 0 && !terrain_has(&canvas->world->terrain, MASK_SOLID, at))
            blend_color(canvas, x, y, foamy_color(row, source), color_fraction(opacity));
    }
}

static void draw_liquid(const canvas *canvas, const particle_bins *bins, span bin, box part)
{
    const particles *particles = &canvas->world->particles;
    const float reach = blob_radius(canvas);
    patch patch;
    patch.part = part;
    bool any = false;
    for (uint32_t i = bin.first; i < bin.end; i++) {
        const uint32_t index = bins->indices.at[i];
        const vec at = canvas_point(canvas, particle_position(&particles->motions.at[index]));
        if (at.x < (float)part.x0 - reach || at.x > (float)part.x1 + reach ||
            !is_liquid(canvas, particles->payloads.at[index]))
            continue;
        if (!any)
            memset(patch.rows, 0, sizeof patch.rows);
        any = true;
        add_blob(canvas, &patch, at, particles->motions.at[index].velocity, particles->payloads.at[index]);
    }
    for (int32_t y = part.y0; y < part.y1 && any; y++)
        paint_row(canvas, &patch, y);
}

static void draw_debris(const strip *strip, vec at, particle_payload payload)
{
    const float half = max_f(sqrtf(payload.pixels) * strip->canvas->view.zoom, 1) / 2;
    const box part =
        box_intersect(strip->part, (box){floor_i(at.x - half + 0.5F), floor_i(at.y - half + 0.5F),
                                         floor_i(at.x + half + 0.5F), floor_i(at.y + half + 0.5F)});
    for (int32_t y = part.y0; y < part.y1; y++)
        for (int32_t x = part.x0; x < part.x1; x++)
            put_color(strip->canvas, x, y, particle_color(strip->canvas, payload) | OPAQUE_ALPHA);
}

void sl_draw_particles(const strip *strip, const particle_bins *bins, uint32_t strip_index)
{
    const canvas *canvas = strip->canvas;
    const particles *particles = &canvas->world->particles;
    const span bin = particle_bin(bins, strip_index);
    for (int32_t left = 0; left < canvas->view.width; left += PATCH_WIDTH)
        draw_liquid(canvas, bins, bin,
                    (box){left - GAP_FILL_COLUMNS, strip->part.y0,
                          min_i(left + PATCH_WIDTH, canvas->view.width), strip->part.y1});
    for (uint32_t i = bin.first; i < bin.end; i++) {
        const uint32_t particle = bins->indices.at[i];
        if (!is_liquid(canvas, particles->payloads.at[particle]))
            draw_debris(strip, canvas_point(canvas, particle_position(&particles->motions.at[particle])),
                        particles->payloads.at[particle]);
    }
}
