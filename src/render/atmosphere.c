// The kernel that turns the fields into colours. Clouds cover the picture, light falls on both, and flames
// lie on top.
//
// The field of gas is blurred and interpolated, which leaves only soft blobs. Their detail comes from
// textures that drift upward. These eat into the cool edge of a fire, which leaves tongues, and emboss a
// cloud.
#include "render/atmosphere.h"

#include "render/color_lanes.h"
#include "render/noise.h"
#include "terrain/read.h"

enum {
    // Cells of gas. A tile is interpolated from one more on each side, and those are blurred from one more.
    WINDOW = GAS_CELLS + 2,
    GROUPS = TILE / LANES,
    SWAY_ROWS = 4,
    EMBOSS_ROWS = 3, // A cloud's shade is the slope of its texture over this many rows.
    HAZE = 22        // Light is caught by a colour as if that were this much brighter, out of 128.
};

// In samples per second: how fast the two layers of each texture rise.
static const double TONGUE_SPEEDS[2] = {75, 115}, BILLOW_SPEEDS[2] = {34, 20};
// Tongues sway from side to side by this many samples for each SWAY_ROWS, in a wave that rises with them.
static const int32_t SWAY[] = {0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1};

// A flame's temperature is 0 at its edge and about 1 where it is white. It is the root of the heat times a
// gain, less what the texture eats away.
static const float MIN_FLAME_GAIN = 0.85F, FLAME_GAIN_RANGE = 1.25F, EROSION = 0.42F;
static const float TONGUE_CONTRAST = 1.3F;
static const float ROLLING_BIAS = 0.14F; // Billows are darker than tongues by this much, on average.
static const float FLAME_EDGE = 7;       // Opacity rises by this much for each unit of temperature.
// A channel that is full in the flame's colour starts at this level. Each rises with the temperature, and a
// weaker one starts lower, so fire runs from red through orange and yellow to white.
static const float COOLEST_LEVEL = 0.62F, LEVEL_PER_DEGREE = 1.3F, WEAK_CHANNEL_LAG = 1.5F;
// Only the hotter tongues lick over a solid, so that it stays visible.
static const float COOLEST_OVER_SOLID = 0.15F, EDGE_OVER_SOLID = 2.2F;

static const float CLOUD_GAIN = 5.5F; // the thickness of a full cell, where 1 is opaque
static const float CLOUD_EROSION = 0.045F,
                   MAX_BILLOW = 1.6F; // The texture eats this much, less on its humps.
static const float MAX_CLOUD_OPACITY = 0.96F, MIN_CLOUD_SHADE = 0.62F, CLOUD_RELIEF = 0.5F;

// Where a sample is fewer picture pixels high than this, pairs of rows are drawn alike. It hardly shows.
static const float MIN_FINE_ZOOM = 1.25F;

// Less than this, summed over four cells, hardly shows.
static const float MIN_HEAT = 0.016F, MIN_DENSITY = 0.01F;

// The blurred gas around a tile. Row and column 0 are the cells before its first.
typedef struct gas_window {
    f32x8 cells[WINDOW + 2][WINDOW];
} gas_window;

// One row of a tile, ready to be laid on the picture.
typedef struct overlay {
    color_row cloud, light, flame;
    uint64_t clouded, burning; // a bit for each sample whose group may show any
    bool has_light;
} overlay;

// What the rows of one tile share.
typedef struct tile_job {
    const canvas *canvas;
    cell at;
    int32_t first_group, end_group;
    int32_t tongue_rise[2], billow_rise[2];
    const page *page; // whose solid and liquid pixels hide the gas
    bool has_gas, has_light;
    row_picks picks;
    gas_window gas;
} tile_job;

static const gas_tile *gas_of(const fields *fields, cell at)
{
    const field_tile *tile = field_tile_at(fields, at);
    return tile ? tile->gas : NULL;
}

// Blurs a row of cells across. `y` counts from the tile's first, and may lie in the next tile up or down.
static bool blur_across(const tile_job *job, int32_t y, f32x8 out[WINDOW])
{
    f32x8 raw[WINDOW + 2] = {0};
    const int32_t tile_y = job->at.y + (y >> (TILE_SHIFT - GAS_SHIFT)), row = y & (GAS_CELLS - 1);
    const gas_tile *left = gas_of(&job->canvas->fields, (cell){job->at.x - 1, tile_y}),
                   *middle = gas_of(&job->canvas->fields, (cell){job->at.x, tile_y}),
                   *right = gas_of(&job->canvas->fields, (cell){job->at.x + 1, tile_y});
    if (left)
        memcpy(&raw[0], &left->cells[row][GAS_CELLS - 2], 2 * sizeof *raw);
    if (middle)
        memcpy(&raw[2], middle->cells[row], GAS_CELLS * sizeof *raw);
    if (right)
        memcpy(&raw[2 + GAS_CELLS], right->cells[row], 2 * sizeof *raw);
    // Flames are blurred less than clouds.
    const f32x8 side = {0.17F, 0.17F, 0.17F, 0.17F, 0.3F, 0.3F, 0.3F, 0.3F}, own = 1 - 2 * side;
    f32x8 sum = splat(0);
    for (int32_t x = 0; x < WINDOW; x++) {
        out[x] = (raw[x] + raw[x + 2]) * side + raw[x + 1] * own;
        sum += out[x];
    }
    return sum[GAS_HEAT] + sum[GAS_DENSITY] > MIN_DENSITY / 2;
}

static bool is_near_gas(const tile_job *job)
{
    for (int32_t i = 0; i < 9; i++)
        if (gas_of(&job->canvas->fields, (cell){job->at.x + i % 3 - 1, job->at.y + i / 3 - 1}))
            return true;
    return false;
}

// The row of the window that lies at or above a row of the tile.
static int32_t window_row(int32_t y)
{
    return (y + (1 << GAS_SHIFT) / 2) >> GAS_SHIFT;
}

// Fills the window for the rows of the tile from `top` to `bottom`. Returns false if it is empty.
static bool blur_gas(tile_job *job, int32_t top, int32_t bottom)
{
    const int32_t first = window_row(top), end = window_row(bottom) + 2;
    bool any = false;
    for (int32_t row = first; row < end + 2; row++)
        any |= blur_across(job, row - 2, job->gas.cells[row]);
    // Heat is carried upward, so a flame has a sharp base and a long tip.
    const f32x8 above = {0.06F, 0.06F, 0.06F, 0.06F, 0.3F, 0.3F, 0.3F, 0.3F};
    const f32x8 below = {0.44F, 0.44F, 0.44F, 0.44F, 0.3F, 0.3F, 0.3F, 0.3F}, own = 1 - above - below;
    f32x8(*cells)[WINDOW] = job->gas.cells;
    for (int32_t row = first; row < end && any; row++)
        for (int32_t x = 0; x < WINDOW; x++)
            cells[row][x] = cells[row][x] * above + cells[row + 1][x] * own + cells[row + 2][x] * below;
    return any;
}

// Interpolates one amount for eight samples, from the four cells that they lie among.
LANE_FUNCTION f32x8 amount_lanes(const f32x8 *cells, int lane)
{
    return cells[0][lane] * (f32x8){0.375F, 0.125F, 0, 0, 0, 0, 0, 0} +
           cells[1][lane] * (f32x8){0.625F, 0.875F, 0.875F, 0.625F, 0.375F, 0.125F, 0, 0} +
           cells[2][lane] * (f32x8){0, 0, 0.125F, 0.375F, 0.625F, 0.875F, 0.875F, 0.625F} +
           cells[3][lane] * (f32x8){0, 0, 0, 0, 0, 0, 0.125F, 0.375F};
}

typedef struct rgb_lanes {
    f32x8 red, green, blue;
} rgb_lanes;

// The same for the colour that follows that amount. It varies slowly, so it is found only at each end.
LANE_FUNCTION rgb_lanes color_lanes(const f32x8 *cells, int lane)
{
    const f32x8 left = cells[0] + cells[1], right = cells[2] + cells[3];
    const f32x8 along = ((f32x8){0, 1, 2, 3, 4, 5, 6, 7} + 0.5F) / LANES;
    const f32x8 scale = 1 / (left[lane] * (1 - along) + right[lane] * along);
    const f32x8 of_left = (1 - along) * scale, of_right = along * scale;
    return (rgb_lanes){left[lane + 1] * of_left + right[lane + 1] * of_right,
                       left[lane + 2] * of_left + right[lane + 2] * of_right,
                       left[lane + 3] * of_left + right[lane + 3] * of_right};
}

LANE_FUNCTION i32x8 flame_lanes(const tile_job *job, const f32x8 *cells, cell at, int32_t sway, f32x8 billow,
                                i32x8 solid)
{
    // The second layer is sheared, so that the pattern does not repeat across a wide fire.
    const texture *tongues = &job->canvas->fields.noise->tongues;
    const f32x8 sum =
        texture_lanes(tongues, at.x + sway, at.y + job->tongue_rise[0]) +
        texture_lanes(tongues, at.x + NOISE_SIZE / 3 - sway, at.y + at.x / LANES + job->tongue_rise[1]);
    // Fire that is mixed with thick smoke rolls with it.
    const f32x8 rolling = clamp8(amount_lanes(cells, GAS_DENSITY) * 2 - 0.5F, splat(0), splat(1));
    const f32x8 grain = clamp8((sum + (billow + ROLLING_BIAS - sum) * rolling - 1) * TONGUE_CONTRAST + 0.5F,
                               splat(0), splat(1));
    const f32x8 temperature =
        sqrt8(amount_lanes(cells, GAS_HEAT)) * (MIN_FLAME_GAIN + FLAME_GAIN_RANGE * grain) -
        EROSION * (1.25F - grain);
    if (!lane_bits(less(splat(0), temperature)))
        return splat_i(0);
    const rgb_lanes hue = color_lanes(cells, GAS_HEAT);
    const f32x8 level = COOLEST_LEVEL - WEAK_CHANNEL_LAG + LEVEL_PER_DEGREE * temperature;
    const f32x8 opacity =
        choose(solid, (temperature - COOLEST_OVER_SOLID) * EDGE_OVER_SOLID, temperature * FLAME_EDGE);
    return pack_lanes(level + WEAK_CHANNEL_LAG * hue.red, level + WEAK_CHANNEL_LAG * hue.green,
                      level + WEAK_CHANNEL_LAG * hue.blue, opacity);
}

LANE_FUNCTION f32x8 billow_lanes(const tile_job *job, cell at)
{
    const texture *billows = &job->canvas->fields.noise->billows;
    return texture_lanes(billows, at.x, at.y + job->billow_rise[0]) +
           texture_lanes(billows, at.x + NOISE_SIZE / 3 + job->billow_rise[1] / 4,
                         at.y + at.x / (2 * LANES) + job->billow_rise[1]);
}

LANE_FUNCTION i32x8 cloud_lanes(const tile_job *job, const f32x8 *cells, cell at, f32x8 grain, i32x8 solid)
{
    const f32x8 slope = grain - billow_lanes(job, (cell){at.x - 1, at.y - EMBOSS_ROWS});
    const f32x8 amount = amount_lanes(cells, GAS_DENSITY);
    const f32x8 depth = clamp8(amount * CLOUD_GAIN * grain * grain - CLOUD_EROSION * (MAX_BILLOW - grain),
                               splat(0), splat(1));
    const f32x8 shade = MIN_CLOUD_SHADE + (1 - MIN_CLOUD_SHADE) * grain + CLOUD_RELIEF * slope;
    const rgb_lanes color = color_lanes(cells, GAS_DENSITY);
    return pack_lanes(color.red * shade, color.green * shade, color.blue * shade,
                      only(~solid, MAX_CLOUD_OPACITY * depth * (2 - depth)));
}

static void shade_gas(const tile_job *job, int32_t y, overlay *out)
{
    const int32_t in_tile = y & (TILE - 1), row = window_row(in_tile), side = 1 << GAS_SHIFT;
    const float down = ((float)((in_tile + side / 2) & (side - 1)) + 0.5F) / (float)side;
    f32x8 cells[WINDOW];
    for (int32_t x = 2 * job->first_group; x < 2 * job->end_group + 2; x++)
        cells[x] = job->gas.cells[row][x] * (1 - down) + job->gas.cells[row + 1][x] * down;
    const uint64_t solid = job->page->masks[MASK_SOLID][in_tile] | job->page->masks[MASK_LIQUID][in_tile];
    const int32_t sway = SWAY[(uint32_t)(y + job->tongue_rise[0]) / SWAY_ROWS % COUNT_OF(SWAY)];
    for (int32_t group = job->first_group; group < job->end_group; group++) {
        const f32x8 *own = &cells[(size_t)2 * (size_t)group], sum = own[0] + own[1] + own[2] + own[3];
        const cell at = {job->at.x * TILE + group * LANES, y};
        const i32x8 on_solid = lane_mask(solid >> group * LANES & 0xff);
        const bool burns = sum[GAS_HEAT] > MIN_HEAT, clouded = sum[GAS_DENSITY] > MIN_DENSITY;
        const f32x8 billow = clouded ? billow_lanes(job, at) : splat(0);
        store8_i(&out->flame.at[(size_t)group * LANES],
                 burns ? flame_lanes(job, own, at, sway, billow, on_solid) : splat_i(0));
        store8_i(&out->cloud.at[(size_t)group * LANES],
                 clouded ? cloud_lanes(job, own, at, billow, on_solid) : splat_i(0));
        out->burning |= (uint64_t)only_if(burns, UINT8_MAX) << group * LANES;
        out->clouded |= (uint64_t)only_if(clouded, UINT8_MAX) << group * LANES;
    }
}

// Loads the light of a row of cells, from the one before the tile's first.
LANE_FUNCTION i32x8 light_cells(const tile_job *job, int32_t row)
{
    const fields *fields = &job->canvas->fields;
    const int32_t width = grid_size(fields, LIGHT_CELLS).x;
    return load8_i(&fields->light.at[(row - fields->tiles.y0 * LIGHT_CELLS) * width +
                                     (job->at.x - fields->tiles.x0) * LIGHT_CELLS - 1]);
}

static bool is_lit(const tile_job *job, int32_t top, int32_t bottom)
{
    const int32_t half = 1 << (LIGHT_SHIFT - 1);
    i32x8 any = {0};
    for (int32_t row = (top - half) >> LIGHT_SHIFT; row <= (bottom + half) >> LIGHT_SHIFT; row++)
        any |= light_cells(job, row);
    return ~lane_bits(is_zero_i(any)) & ((1U << (LIGHT_CELLS + 2)) - 1);
}

static void shade_light(const tile_job *job, int32_t y, overlay *out)
{
    const int32_t side = 1 << LIGHT_SHIFT, from_middle = y - side / 2, row = from_middle >> LIGHT_SHIFT;
    const i32x8 cells = mix_lanes(light_cells(job, row), light_cells(job, row + 1),
                                  splat_i((from_middle & (side - 1)) * COLOR_ONE / side));
    out->has_light = ~lane_bits(is_zero_i(cells)) & ((1U << (LIGHT_CELLS + 2)) - 1);
    // The groups begin at the edge and at the middle of a cell in turn.
    for (int32_t group = job->first_group; group < job->end_group && out->has_light; group++) {
        const i32x8 along = ((i32x8){0, 1, 2, 3, 4, 5, 6, 7} + (group % 2 ? 0 : LANES)) * (COLOR_ONE / side);
        store8_i(&out->light.at[(size_t)group * LANES],
                 mix_lanes(splat_i(cells[(group + 1) / 2]), splat_i(cells[(group + 1) / 2 + 1]), along));
    }
}

// A colour gains in proportion to itself and to the room that it has left, so it never saturates.
LANE_FUNCTION channel_pairs light_channels(channel_pairs own, channel_pairs light)
{
    return own + ((UINT8_MAX - own) * (light * ((own >> 1) + HAZE) >> 7) >> 8);
}

LANE_FUNCTION i32x8 light_lanes(i32x8 colors, i32x8 light)
{
    return (i32x8)(light_channels(red_and_blue(colors), red_and_blue(light)) |
                   light_channels(green_and_alpha(colors), green_and_alpha(light)) << 8);
}

static void lay_row(const overlay *overlay, const row_picks *picks, uint8_t *row, int32_t count)
{
    for (int32_t i = 0; i < count; i += LANES) {
        // Eight pixels lie in at most two groups.
        const uint64_t ends = bit(picks->indices[i]) | bit(picks->indices[i + LANES - 1]);
        i32x8 colors = load_pixels(row + (size_t)i * BYTES_PER_PIXEL, count - i);
        if (overlay->clouded & ends)
            colors = blend_lanes(colors, pick_colors(&overlay->cloud, picks, i));
        if (overlay->has_light)
            colors = light_lanes(colors, pick_colors(&overlay->light, picks, i));
        if (overlay->burning & ends)
            colors = blend_lanes(colors, pick_colors(&overlay->flame, picks, i));
        store_pixels(row + (size_t)i * BYTES_PER_PIXEL, count - i, colors);
    }
}

// Draws the part of the picture that shows one tile of samples.
static void draw_tile(const strip *strip, tile_job *job, overlay *overlay, box part)
{
    const canvas *canvas = strip->canvas;
    const int32_t shift = canvas->fields.shift, *rows = &strip->rows[part.y0 - strip->part.y0];
    const int32_t row_step = canvas->view.zoom * (float)(1 << shift) < MIN_FINE_ZOOM ? 2 : 1;
    const cell first = {canvas->columns[part.x0] >> shift, rows[0] >> shift & -row_step},
               last = {canvas->columns[part.x1 - 1] >> shift, rows[part.y1 - part.y0 - 1] >> shift};
    job->at = tile_of(first);
    job->page =
        shift == 0 ? terrain_page(&canvas->world->terrain, job->at.x, job->at.y) : canvas->world->terrain.air;
    job->first_group = (first.x & (TILE - 1)) / LANES;
    job->end_group = (last.x & (TILE - 1)) / LANES + 1;
    job->has_gas =
        canvas->fields.noise && is_near_gas(job) && blur_gas(job, first.y & (TILE - 1), last.y & (TILE - 1));
    job->has_light = canvas->fields.light.at && is_lit(job, first.y, last.y);
    if (!job->has_gas && !job->has_light)
        return;
    find_picks(&canvas->columns[part.x0], part.x1 - part.x0, shift, &job->picks);
    for (int32_t i = 0; i < part.y1 - part.y0; i++) {
        const int32_t y = rows[i] >> shift & -row_step;
        if (i == 0 || y != (rows[i - 1] >> shift & -row_step)) {
            overlay->clouded = overlay->burning = 0;
            overlay->has_light = false;
            if (job->has_gas)
                shade_gas(job, y, overlay);
            if (job->has_light)
                shade_light(job, y, overlay);
        }
        if (overlay->clouded || overlay->has_light || overlay->burning)
            lay_row(overlay, &job->picks, row_at(canvas, part.y0 + i) + (size_t)part.x0 * BYTES_PER_PIXEL,
                    part.x1 - part.x0);
    }
}

// Returns the run of some coordinates that lie in the world.
static span within(const int32_t *coordinates, int32_t count, int32_t limit)
{
    span inside = {0, (uint32_t)count};
    while (inside.first < inside.end && coordinates[inside.first] < 0)
        inside.first++;
    while (inside.first < inside.end && coordinates[inside.end - 1] >= limit)
        inside.end--;
    return inside;
}

// How far a texture has risen. It repeats, so the distance stays small however old the world is.
static int32_t risen(const silt_world *world, double speed)
{
    return (int32_t)fmod((double)world->step * (double)world->config.step_seconds * speed, 4 * NOISE_SIZE);
}

void KERNEL(sl_draw_atmosphere)(void *context, uint32_t block)
{
    (void)block;
    const strip *strip = context;
    const canvas *canvas = strip->canvas;
    const int32_t top = strip->part.y0, shift = TILE_SHIFT + canvas->fields.shift;
    const span rows = within(strip->rows, strip->part.y1 - top, canvas->world->terrain.bounds.y1);
    const span columns = within(canvas->columns, canvas->view.width, canvas->world->terrain.bounds.x1);
    tile_job job = {.canvas = canvas};
    overlay overlay = {0};
    for (int layer = 0; layer < 2; layer++) {
        job.tongue_rise[layer] = risen(canvas->world, TONGUE_SPEEDS[layer]);
        job.billow_rise[layer] = risen(canvas->world, BILLOW_SPEEDS[layer]);
    }
    for (int32_t y = (int32_t)rows.first, y_end; y < (int32_t)rows.end; y = y_end) {
        y_end = end_of_square(strip->rows, y, (int32_t)rows.end, shift);
        for (int32_t x = (int32_t)columns.first, x_end; x < (int32_t)columns.end; x = x_end) {
            x_end = end_of_square(canvas->columns, x, min_i((int32_t)columns.end, x + MAX_PICKS), shift);
            draw_tile(strip, &job, &overlay, (box){x, top + y, x_end, top + y_end});
        }
    }
}
