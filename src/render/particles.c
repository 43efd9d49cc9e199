// Drawing particles. Liquid ones are summed as soft blobs and the sum is cut at a level, so they merge into
// one body with a smooth surface, in the same colours as pixel liquid. Debris is drawn as specks.
#include "render/draw.h"

enum {
    PATCH_WIDTH = 256, // picture columns summed at a time
    // A gap takes its colour from up to this many columns to its left. A patch sums those too, so that it
    // does not matter where a picture or a patch begins.
    LEAD = 24,
    SPAN = 4 // columns of a blob that are added at once
};

// A blob's radius, in particle widths. Wide enough to bridge the gaps in liquid that is not evenly packed.
static const float BLOB_RADIUS = 1.7F;
// Liquid at rest sums to 1 inside and to one half at its surface. The cut is a little lower, so lone drops
// show.
static const float SURFACE_LEVEL = 0.25F, EDGE_SOFTNESS = 0.08F;
// Fast liquid is drawn paler, as if it had air in it. Slow liquid looks just like its pixels. In px/s.
static const float REST_SPEED = 60, FOAMING_SPEED = 480;

// In picture pixels; never so small that it could fall between them.
static float blob_radius(const canvas *canvas)
{
    return max_f(BLOB_RADIUS * (float)canvas->world->particles.size * canvas->view.zoom, 1.2F);
}

// The strips that a particle may show in.
static span strips_of(const canvas *canvas, uint32_t index)
{
    const particles *particles = &canvas->world->particles;
    const vec at = canvas_point(canvas, particle_position(&particles->motions.at[index]));
    const float reach = blob_radius(canvas), height = (float)canvas->view.height;
    if (particles->payloads.at[index].pixels == 0 || at.x < -reach - LEAD ||
        at.x > (float)canvas->view.width + reach || at.y < -reach || at.y >= height + reach)
        return (span){0, 0};
    return (span){(uint32_t)max_f(at.y - reach, 0) / STRIP_ROWS,
                  (uint32_t)min_f(at.y + reach, height - 1) / STRIP_ROWS + 1};
}

bool sl_bin_particles(canvas *canvas, heap *heap, uint32_t strips)
{
    const uint32_t count = canvas->world->particles.motions.count;
    if (!ARRAY_RESERVE_ZEROED(heap, canvas->bin_ends, strips + 1))
        return false;
    uint32_t *ends = canvas->bin_ends.at;
    for (uint32_t i = 0; i < count; i++)
        for (span own = strips_of(canvas, i); own.first < own.end; own.first++)
            ends[own.first + 1]++;
    for (uint32_t strip = 0; strip < strips; strip++)
        ends[strip + 1] += ends[strip];
    if (!ARRAY_RESERVE(heap, canvas->binned, ends[strips]))
        return false;
    for (uint32_t i = 0; i < count; i++)
        for (span own = strips_of(canvas, i); own.first < own.end; own.first++)
            canvas->binned.at[ends[own.first]++] = i;
    return true;
}

// What the blobs add up to in each picture pixel. The nearest gives the colour, so that two liquids keep a
// border.
typedef struct patch_row {
    float sum[LEAD + PATCH_WIDTH + SPAN], foam[LEAD + PATCH_WIDTH + SPAN],
        strongest[LEAD + PATCH_WIDTH + SPAN];
    uint32_t color[LEAD + PATCH_WIDTH + SPAN];
} patch_row;

typedef struct patch {
    box part;
    patch_row rows[STRIP_ROWS];
} patch;

static uint32_t particle_color(const canvas *canvas, particle_payload payload)
{
    const float glow = canvas->world->terrain.materials.defs[payload.material].glow;
    return glow > 0 ? glowing(payload.packed_color, (uint32_t)(glow * 16) * 16) : payload.packed_color;
}

// `left` is the first column's distance from the blob, and `rest` is 1 - dy^2 / r^2.
static inline void add_span(patch_row *row, int32_t first, float left, float rest, float per_radius,
                            float weight, float foam, uint32_t color)
{
    for (int32_t i = 0; i < SPAN; i++) {
        const float nearness = rest - square(left + (float)i) * per_radius;
        const float falloff = square((nearness + fabsf(nearness)) / 2), strongest = row->strongest[first + i];
        const uint32_t wins = -(uint32_t)(falloff > strongest);
        row->sum[first + i] += weight * falloff;
        row->foam[first + i] += weight * falloff * foam;
        row->color[first + i] = (color & wins) | (row->color[first + i] & ~wins);
        row->strongest[first + i] = max_f(falloff, strongest);
    }
}

static void add_blob(const canvas *canvas, patch *patch, vec at, vec velocity, particle_payload payload)
{
    const float radius = blob_radius(canvas), per_radius = 1 / square(radius);
    // The kernel (1 - d^2 / r^2)^2 covers pi r^2 / 3. Far out, a blob is larger than its particle, but must
    // show.
    const float weight = max_f((float)payload.pixels * square(canvas->view.zoom), 0.6F) * 3 / PI * per_radius;
    const uint32_t color = particle_color(canvas, payload);
    const box part = box_intersect(patch->part, box_about(at, radius));
    const float foam = clamp_f((vec_length(velocity) - REST_SPEED) / (FOAMING_SPEED - REST_SPEED), 0, 1);
    for (int32_t y = part.y0; y < part.y1; y++)
        for (int32_t x = part.x0; x < part.x1; x += SPAN)
            add_span(&patch->rows[y - patch->part.y0], x - patch->part.x0, (float)x + 0.5F - at.x,
                     1 - square((float)y + 0.5F - at.y) * per_radius, per_radius, weight, foam, color);
}

// Thin liquid foams most.
static uint32_t foamy_color(const patch_row *row, int32_t column)
{
    if (row->foam[column] == 0)
        return row->color[column];
    const float sum = row->sum[column], foam = row->foam[column] / sum;
    const uint32_t pale = glowing(row->color[column], (uint32_t)(foam * 170));
    return mix_colors(pale, 0xffffff, (uint32_t)(foam * clamp_f(1.2F - sum, 0.1F, 1) * 220));
}

static bool is_liquid(const canvas *canvas, particle_payload payload)
{
    return canvas->world->terrain.materials.kinds[payload.material] == SILT_KIND_LIQUID;
}

// Of the 64 pixels from `first` on, those that are well under the surface of particle liquid.
static uint64_t submerged_bits(const particles *particles, cell first)
{
    const int32_t reach = 2 * particles->size;
    return sl_particles_wet_bits(particles, first.x, first.y - reach) &
           sl_particles_wet_bits(particles, first.x - reach, first.y - reach) &
           sl_particles_wet_bits(particles, first.x + reach, first.y - reach);
}

// Particles bunch up, and leave gaps between the blobs that are no real bubbles. Those are painted over.
static void paint_row(const canvas *canvas, const patch *patch, int32_t y)
{
    cell window = {-2 * TILE, pixel_under(canvas->view.origin.y, canvas->view.zoom, y)};
    uint64_t submerged = 0;
    const patch_row *row = &patch->rows[y - patch->part.y0];
    int32_t source = -LEAD - 1; // the last column that a blob reached
    for (int32_t column = 0; column < LEAD; column++)
        source = row->sum[column] > 0 ? column : source;
    for (int32_t x = patch->part.x0 + LEAD; x < patch->part.x1; x++) {
        const int32_t column = x - patch->part.x0;
        source = row->sum[column] > 0 ? column : source;
        if (column - source > LEAD)
            continue;
        const cell at = {canvas->columns[x], window.y};
        float opacity = clamp_f((row->sum[column] - SURFACE_LEVEL) / EDGE_SOFTNESS + 0.5F, 0, 1);
        if (opacity < 1) {
            if (at.x >= window.x + TILE) {
                window.x = at.x;
                submerged = submerged_bits(&canvas->world->particles, window);
            }
            opacity = submerged >> (at.x - window.x) & 1 ? 1 : opacity;
        }
        if (opacity > 0 && !terrain_has(&canvas->world->terrain, MASK_SOLID, at))
            blend_color(canvas, x, y, foamy_color(row, source), (uint32_t)(opacity * 256));
    }
}

static void draw_liquid(const canvas *canvas, span bin, box part)
{
    const particles *particles = &canvas->world->particles;
    const float reach = blob_radius(canvas);
    patch patch;
    patch.part = part;
    bool any = false;
    for (uint32_t i = bin.first; i < bin.end; i++) {
        const uint32_t index = canvas->binned.at[i];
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

static void draw_speck(const strip *strip, vec at, particle_payload payload)
{
    const float half = max_f(sqrtf(payload.pixels) * strip->canvas->view.zoom, 1) / 2;
    const box part =
        box_intersect(strip->part, (box){floor_i(at.x - half + 0.5F), floor_i(at.y - half + 0.5F),
                                         floor_i(at.x + half + 0.5F), floor_i(at.y + half + 0.5F)});
    for (int32_t y = part.y0; y < part.y1; y++)
        for (int32_t x = part.x0; x < part.x1; x++)
            put_color(strip->canvas, x, y, particle_color(strip->canvas, payload) | 0xff000000);
}

void sl_draw_particles(const strip *strip, uint32_t index)
{
    const canvas *canvas = strip->canvas;
    const particles *particles = &canvas->world->particles;
    const span bin = {index > 0 ? canvas->bin_ends.at[index - 1] : 0, canvas->bin_ends.at[index]};
    for (int32_t left = 0; left < canvas->view.width; left += PATCH_WIDTH)
        draw_liquid(canvas, bin,
                    (box){left - LEAD, strip->part.y0, min_i(left + PATCH_WIDTH, canvas->view.width),
                          strip->part.y1});
    for (uint32_t i = bin.first; i < bin.end; i++) {
        const uint32_t particle = canvas->binned.at[i];
        if (!is_liquid(canvas, particles->payloads.at[particle]))
            draw_speck(strip, canvas_point(canvas, particle_position(&particles->motions.at[particle])),
                       particles->payloads.at[particle]);
    }
}
