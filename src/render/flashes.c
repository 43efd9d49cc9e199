// A blast is drawn as heat, smoke and light that are added to the fields, so it burns and billows as gas
// does.
#include "render/flashes.h"

#include "coupling/aftermath.h"

// Sizes are in radii of the blast, and times in seconds.
static const float FIRST_BALL = 1.15F, LAST_BALL = 2, SWELL_SECONDS = 0.07F; // It is half grown by this time.
static const float BALL_RISE = 1.3F;                                         // radii per second
static const float BALL_SECONDS = 0.62F, BALL_HEAT = 1.9F, PUFF_DENSITY = 1.5F;
static const float LIGHT_RADIUS = 4, LIGHT_SECONDS = 0.3F, LIGHT_STRENGTH = 9;
// The shock wave is a ring of haze, and RING_WIDTH is a fraction of its own radius.
static const float LAST_RING = 3.4F, RING_SECONDS = 0.2F, RING_WIDTH = 0.09F, RING_DENSITY = 0.07F;
// Sparks fly out at up to this many radii a second, and fall at this many a second squared.
static const float SPARK_SPEED = 8.5F, SPARK_FALL = 12, SPARK_SECONDS = 0.45F, SPARK_HEAT = 0.5F;
enum {
    SPARKS = 14,
    SPARK_TRAIL = 4 // cells of gas
};
// The rim of a ball has lobes, which take up to this fraction off its radius.
static const float LOBE_DEPTH = 0.3F;
// In px: light spreads at least this far, since its cells are coarse.
static const float MIN_LIGHT_RADIUS = 48;

// Each is 1, and then red, green and blue.
static const f32x4 BALL_COLOR = {1, 1, 0.63F, 0.16F}, PUFF_COLOR = {1, 0.3F, 0.28F, 0.27F},
                   FLASH_COLOR = {1, 1, 0.86F, 0.6F}, RING_COLOR = {1, 1, 0.95F, 0.85F};

static float light_radius(const flash *flash)
{
    return max_f(LIGHT_RADIUS * flash->radius, MIN_LIGHT_RADIUS);
}

box sl_flash_reach(const flash *flash)
{
    return box_around(pixel_center(flash->at), light_radius(flash));
}

// A disc in the cells of one of the grids.
typedef struct disc {
    cell origin;
    vec center; // from the middle of the cell `origin`
    float radius;
    box cells; // that it touches, within the fields
} disc;

static disc disc_in_grid(const fields *fields, int32_t cell_shift, cell pixel, float rise, float radius)
{
    const int32_t shift = fields->shift + cell_shift, cells = TILE >> cell_shift;
    const float scale = 1 / (float)(1 << shift);
    const cell origin = {pixel.x >> shift, pixel.y >> shift};
    const vec center = {(float)(pixel.x - (origin.x << shift)) * scale - 0.5F,
                        ((float)(pixel.y - (origin.y << shift)) - rise) * scale - 0.5F};
    const box within = {fields->tiles.x0 * cells, fields->tiles.y0 * cells, fields->tiles.x1 * cells,
                        fields->tiles.y1 * cells};
    const box around =
        box_grow(cell_box((cell){origin.x, origin.y + floor_i(center.y)}), (int32_t)(radius * scale) + 1);
    return (disc){origin, center, radius * scale, box_intersect(around, within)};
}

// Returns a cell's offset from the centre, in radii.
static vec offset_in(const disc *disc, cell at)
{
    const vec offset = {(float)(at.x - disc->origin.x), (float)(at.y - disc->origin.y)};
    return vec_scale(vec_sub(offset, disc->center), 1 / max_f(disc->radius, MIN_NORMALIZABLE_LENGTH));
}

static vec add_angles(vec a, vec b)
{
    return (vec){a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

// Returns 1 at the centre of a ball and 0 from its rim on. Waves of three and five periods make the lobes.
static float fullness(vec offset, vec turn)
{
    const vec once = vec_unit_or(offset, (vec){1, 0}), twice = add_angles(once, once);
    const vec thrice = add_angles(twice, once);
    const float wave =
        fabsf(add_angles(thrice, turn).x) + fabsf(add_angles(add_angles(thrice, twice), turn).y);
    return max_f(1 - vec_dot(offset, offset) / square(1 - LOBE_DEPTH * (1 - wave / 2)), 0);
}

static void add_to_cell(fields *fields, cell at, int lane, f32x4 amount)
{
    field_tile *tile =
        field_tile_at(fields, (cell){at.x >> (TILE_SHIFT - GAS_SHIFT), at.y >> (TILE_SHIFT - GAS_SHIFT)});
    if (amount[0] > 0 && tile && sl_fields_gas(fields, tile))
        tile->gas->cells[at.y & (GAS_CELLS - 1)][at.x & (GAS_CELLS - 1)].f[lane == GAS_DENSITY] += amount;
}

static uint64_t flash_random(const flash *flash)
{
    return random_at(flash->step, flash->at.x, flash->at.y);
}

static void add_shock_wave(fields *fields, const flash *flash, float age)
{
    const float left = 1 - age / RING_SECONDS;
    const disc disc = disc_in_grid(fields, GAS_SHIFT, flash->at, 0,
                                   (LAST_RING - (LAST_RING - FIRST_BALL) * square(left)) * flash->radius);
    for (cell at = {0, disc.cells.y0}; at.y < disc.cells.y1 && left > 0; at.y++) {
        for (at.x = disc.cells.x0; at.x < disc.cells.x1; at.x++) {
            const float near = 1 - fabsf(vec_length(offset_in(&disc, at)) - 1 + RING_WIDTH) / RING_WIDTH;
            add_to_cell(fields, at, GAS_DENSITY, RING_COLOR * (RING_DENSITY * left * near));
        }
    }
}

static void add_sparks(fields *fields, const flash *flash, float age)
{
    const float heat = SPARK_HEAT * (1 - age / SPARK_SECONDS),
                cell_size = (float)(1 << (fields->shift + GAS_SHIFT));
    for (uint64_t i = 0; i < SPARKS && heat > 0 && flash->radius > SPARK_TRAIL * cell_size / 2; i++) {
        const uint64_t random = hash_join(flash_random(flash), i);
        const vec launch = vec_scale(vec_from_angle(PI * (0.42F * random_signed(random) - 0.5F)),
                                     SPARK_SPEED * (0.8F + 0.2F * random_signed(random >> 16)));
        const vec offset = vec_scale((vec){launch.x, launch.y + SPARK_FALL * age / 2}, age * flash->radius);
        const vec back =
            vec_scale(vec_unit_or((vec){launch.x, launch.y + SPARK_FALL * age}, launch), -cell_size);
        for (int32_t behind = 0; behind < SPARK_TRAIL; behind++) {
            const cell at = position_pixel(
                position_add(pixel_center(flash->at), vec_add_scaled(offset, back, (float)behind)));
            add_to_cell(fields,
                        (cell){at.x >> (fields->shift + GAS_SHIFT), at.y >> (fields->shift + GAS_SHIFT)},
                        GAS_HEAT, BALL_COLOR * (heat / (float)(1 + behind)));
        }
    }
}

static void add_fireball(fields *fields, const flash *flash, float age)
{
    const float size = FIRST_BALL + (LAST_BALL - FIRST_BALL) * age / (age + SWELL_SECONDS);
    const disc disc =
        disc_in_grid(fields, GAS_SHIFT, flash->at, BALL_RISE * age * flash->radius, size * flash->radius);
    const float cooling = max_f(1 - age / BALL_SECONDS, 0), heat = BALL_HEAT * square(cooling);
    const float density = PUFF_DENSITY * square(1 - age / FLASH_SECONDS);
    const vec turn = vec_from_angle(PI * random_signed(flash_random(flash)));
    for (cell at = {0, disc.cells.y0}; at.y < disc.cells.y1; at.y++) {
        for (at.x = disc.cells.x0; at.x < disc.cells.x1; at.x++) {
            const float full = fullness(offset_in(&disc, at), turn);
            add_to_cell(fields, at, GAS_HEAT, BALL_COLOR * (heat * full * sqrtf(full)));
            add_to_cell(fields, at, GAS_DENSITY, PUFF_COLOR * (density * full));
        }
    }
}

static uint32_t flashes_shown(const canvas *canvas)
{
    return canvas->view.effects & SILT_EFFECT_FLASHES ? canvas->world->coupling.flashes.count : 0;
}

void sl_add_fireballs(canvas *canvas)
{
    const coupling *coupling = &canvas->world->coupling;
    for (uint32_t i = 0; i < flashes_shown(canvas); i++) {
        const flash *flash = &coupling->flashes.at[i];
        const float age = min_f(flash_age(coupling, flash), FLASH_SECONDS);
        add_fireball(&canvas->fields, flash, age);
        add_shock_wave(&canvas->fields, flash, age);
        add_sparks(&canvas->fields, flash, age);
    }
}

void sl_add_flash_light(const canvas *canvas, f32x4 *cells)
{
    const fields *fields = &canvas->fields;
    const coupling *coupling = &canvas->world->coupling;
    const int32_t width = grid_size(fields, LIGHT_CELLS).x;
    for (uint32_t i = 0; i < flashes_shown(canvas); i++) {
        const flash *flash = &coupling->flashes.at[i];
        const float left = 1 - flash_age(coupling, flash) / LIGHT_SECONDS;
        const disc disc = disc_in_grid(fields, LIGHT_SHIFT, flash->at, 0, light_radius(flash));
        for (cell at = {0, disc.cells.y0}; at.y < disc.cells.y1 && left > 0; at.y++) {
            for (at.x = disc.cells.x0; at.x < disc.cells.x1; at.x++) {
                const float near = max_f(1 - vec_length(offset_in(&disc, at)), 0) * left;
                cells[(at.y - fields->tiles.y0 * LIGHT_CELLS) * width + at.x -
                      fields->tiles.x0 * LIGHT_CELLS] += FLASH_COLOR * (LIGHT_STRENGTH * square(near) * near);
            }
        }
    }
}
