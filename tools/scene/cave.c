// Generates a whole world of caverns, tunnels and lakes from the scene's seed.
//
// Noise is too slow to evaluate for a hundred million pixels. It is sampled on a coarse lattice, and the
// detail comes from one small, repeating pattern of stones. The sizes, weights and colours were chosen by
// eye.
#include "scene/cave.h"

#include "common/cobbles.h"
#include "common/color.h"
#include "common/noise.h"
#include "scene/lakes.h"

#include <stdlib.h>

enum {
    MAX_AREA = 1 << 30, // pixels, which take 5 GiB
    NODE_SPACING = 8,   // px between the lattice's nodes
    BORDER = 5,         // nodes around the world, as far as a stone's centre can lie from its pixels
    PATTERN_SIZE = 512, // px
    PATTERN_STONES = 20,
    BAND_ROWS = SILT_TILE_SIZE,
    MOSS_DEPTH = 4,       // px on a level floor
    SOIL_DEPTH = 40,      // px below the sky
    SHADOW_DEPTH = 150,   // px into the rock at which it is darkest
    FULL_BRIGHTNESS = 128 // leaves a colour unchanged
};

static const uint32_t STRATA[] = {0xb07444, 0xc89058, 0x9c5c40, 0x806068, 0x5c7090,
                                  0x3f7f88, 0x4c5c98, 0x6850a0, 0x80447c, 0x984048};
static const uint32_t MOSSES[] = {0x6cb848, 0x58a858, 0x48b8a0, 0x78c8e8, 0xb890f0, 0xf08848};
static const uint32_t CRYSTALS[] = {0xffd860, 0x90f0b0, 0x70e8ff, 0xd090ff, 0xff80b0};
static const uint32_t SHADOW = 0x2a2238, SOIL = 0x6e4630;

static const float LAVA_LEVEL = 0.72F; // the fraction of the height below which lakes are lava
// Thresholds on noise from -1 to 1, set so that sand, oil and crystal are rare.
static const float SAND_NOISE = 0.45F, OIL_NOISE = -0.6F;
static const float VEIN_NOISE = 0.3F, CRYSTAL_NOISE = 0.62F;

// The rock at one node of the lattice.
typedef struct lattice_node {
    float depth; // px into the rock, roughly; negative in the open
    uint32_t color : 24, material : 8;
} lattice_node;

// One pixel of the repeating pattern.
typedef struct detail {
    int8_t to_centre[2]; // the offset to the centre of the pixel's stone
    uint8_t brightness;  // relative to FULL_BRIGHTNESS
    int8_t relief;       // px by which it stands out of a wall
} detail;

typedef struct cave {
    float sky, scale, lake_depth;
    int32_t width, height, columns;
    vec2 origin; // an offset into the noise, which the seed sets
    lattice_node *lattice;
    detail *pattern;
    silt_pixel *band;
    silt_material materials[SILT_BUILTIN_MATERIALS];
} cave;

static const field CAVE_FIELDS[] = {
    FIELD("sky", read_float, cave, sky, RANGE(0, SILT_MAX_WORLD_SIZE)),
    FIELD("scale", read_float, cave, scale, RANGE(0.1, 10)),
    FIELD("lake_depth", read_float, cave, lake_depth, RANGE(0, SILT_MAX_WORLD_SIZE)),
    {0},
};

// Each `layer` is unrelated to the others. Features are `size` px wide, and flatter than they are wide.
static float noise(const cave *cave, vec2 at, int layer, float size)
{
    size *= cave->scale;
    const float shift = 37.3F * (float)layer * size;
    return perlin_noise(at.x + cave->origin.x + shift, 1.5F * at.y + cave->origin.y + shift, size);
}

static lattice_node sample_node(const cave *cave, vec2 at)
{
    const float broad = noise(cave, at, 1, 900), medium = noise(cave, at, 2, 300),
                fine = noise(cave, at, 3, 80);
    // Each of these is a rough distance into the rock from one kind of hollow, and is negative inside it.
    const float cavern = 340 * (0.27F - broad - 0.28F * medium);
    const float gallery = 480 * fabsf(noise(cave, at, 4, 1300) + 0.12F * medium) - 8 - 60 * medium;
    const float tunnel = 220 * fabsf(noise(cave, at, 5, 640)) + 2 + 36 * medium;
    const float below =
        at.y - cave->sky * (1 + 0.45F * noise(cave, (vec2){at.x, 0}, 6, 1500) + 0.1F * medium);
    const float hollow = cave->scale * (fminf(cavern, fminf(gallery, tunnel)) + 17 * fine);
    const float depth = cave->sky > 0 ? fminf(hollow, below) : hollow;
    const float level = at.y / (float)cave->height + 0.035F * broad + 0.02F * medium;
    if (below < SOIL_DEPTH && cave->sky > 0)
        return (lattice_node){depth, SOIL, SILT_DIRT};

    const uint32_t rock = sample_gradient(STRATA, LENGTH_OF(STRATA), level);
    const uint32_t shaded = lerp_color(rock, SHADOW, 0.62F * sqrtf(fminf(fmaxf(depth, 0) / SHADOW_DEPTH, 1)));
    const float vein =
        depth < SHADOW_DEPTH ? noise(cave, at, 7, 300) + 0.25F * fine - depth / SHADOW_DEPTH / 2 : 0;
    if (vein < VEIN_NOISE)
        return (lattice_node){depth, shaded, SILT_STONE};
    const uint32_t crystal = sample_gradient(CRYSTALS, LENGTH_OF(CRYSTALS), level + 0.3F * medium);
    return vein > CRYSTAL_NOISE
               ? (lattice_node){depth, crystal, SILT_GLASS}
               : (lattice_node){depth, lerp_color(shaded, crystal, 1.4F * (vein - VEIN_NOISE)), SILT_STONE};
}

static void make_pattern(detail *pattern)
{
    for (int y = 0; y < PATTERN_SIZE; y++) {
        for (int x = 0; x < PATTERN_SIZE; x++) {
            // The stones are flattened a little more, so that two periods of them fill the height.
            const float stretch = 2 / COBBLE_SQUASH;
            const int row = (int)((float)y * stretch);
            const cobble stone = cobble_at(x, row, (float)PATTERN_SIZE / PATTERN_STONES, PATTERN_STONES);
            pattern[y * PATTERN_SIZE + x] =
                (detail){{(int8_t)(stone.centre.x - (float)x), (int8_t)(stone.centre.y / stretch - (float)y)},
                         (uint8_t)(FULL_BRIGHTNESS * cobble_brightness(stone, row)),
                         (int8_t)fminf(stone.inset, 3)};
        }
    }
}

static const lattice_node *node_near(const cave *cave, int32_t x, int32_t y)
{
    return &cave->lattice[(size_t)((y + BORDER * NODE_SPACING) / NODE_SPACING) * cave->columns +
                          (x + BORDER * NODE_SPACING) / NODE_SPACING];
}

static silt_pixel pixel_of(const cave *cave, uint32_t material, uint32_t color, uint32_t brightness)
{
    const uint32_t r = (color >> 16 & 0xff) * brightness / FULL_BRIGHTNESS,
                   g = (color >> 8 & 0xff) * brightness / FULL_BRIGHTNESS,
                   b = (color & 0xff) * brightness / FULL_BRIGHTNESS;
    return (silt_pixel){r < 0xff ? r : 0xff, g < 0xff ? g : 0xff, b < 0xff ? b : 0xff,
                        (uint8_t)cave->materials[material].flags, (uint8_t)material};
}

static void fill_rock_row(const cave *cave, int32_t y, silt_pixel *row)
{
    const detail *details = &cave->pattern[y % PATTERN_SIZE * PATTERN_SIZE];
    const uint32_t moss = sample_gradient(MOSSES, LENGTH_OF(MOSSES), (float)y / (float)cave->height);
    // The depth is interpolated between lattice nodes. Moss grows where it increases downward, which is on
    // floors.
    const float down = (float)(y % NODE_SPACING) / NODE_SPACING;
    for (int32_t left = 0; left < cave->width; left += NODE_SPACING) {
        const lattice_node *above = node_near(cave, left, y), *below = above + cave->columns;
        const float rise = below[0].depth - above[0].depth, first = above[0].depth + rise * down;
        const float slope =
            (above[1].depth + (below[1].depth - above[1].depth) * down - first) / NODE_SPACING;
        const float moss_depth = MOSS_DEPTH * rise / NODE_SPACING;
        for (int32_t x = left; x < left + NODE_SPACING && x < cave->width; x++) {
            const detail detail = details[x % PATTERN_SIZE];
            const float depth = first + slope * (float)(x - left) + (float)detail.relief;
            const lattice_node *stone = node_near(cave, x + detail.to_centre[0], y + detail.to_centre[1]);
            if (depth < 0)
                row[x] = (silt_pixel){0};
            else if (depth < moss_depth)
                row[x] = pixel_of(cave, SILT_DIRT, moss, detail.brightness);
            else
                row[x] = pixel_of(cave, stone->material, stone->color, detail.brightness);
        }
    }
}

// Water lies in the upper two thirds and lava at the bottom, with sand and oil here and there.
static lake_fill choose_lake_fill(const void *context, int32_t x, int32_t y)
{
    const cave *cave = context;
    const vec2 at = {(float)x, (float)y};
    const float kind = noise(cave, at, 8, 3000), level = at.y / (float)cave->height + 0.1F * kind;
    uint8_t material = SILT_WATER;
    if (level > LAVA_LEVEL)
        material = SILT_LAVA;
    else if (kind > SAND_NOISE)
        material = SILT_SAND;
    else if (kind < OIL_NOISE)
        material = SILT_OIL;
    const float depth = cave->lake_depth * (0.7F + 0.3F * noise(cave, at, 9, 900));
    return (lake_fill){depth < 1 ? SILT_AIR : material, (int32_t)depth};
}

static void fill_run(const cave *cave, const open_run *run, int32_t y, silt_pixel *row)
{
    const silt_material *material = &cave->materials[run->material];
    for (int32_t x = run->from; x < run->to && run->material != SILT_AIR; x++)
        row[x] =
            pixel_of(cave, run->material, material->color,
                     (uint32_t)(FULL_BRIGHTNESS * (1 + material->color_noise * (2 * white_noise(x, y) - 1))));
}

static bool write_rows(reader *in, const node *value, const cave *cave)
{
    lake_filler filler = {.doc = &in->doc, .choose = choose_lake_fill, .context = cave};
    bool ok = true;
    for (int32_t y = cave->height - 1; ok && y >= 0; y--) {
        silt_pixel *row = &cave->band[(size_t)(y % BAND_ROWS) * cave->width];
        fill_rock_row(cave, y, row);
        ok = lake_filler_add_row(&filler, row, cave->width, y);
        for (size_t i = 0; ok && i < filler.run_count; i++)
            fill_run(cave, &filler.runs[i], y, row);
        if (ok && y % BAND_ROWS == 0)
            ok = expect_ok(in, value,
                           silt_terrain_write(in->world, (silt_rect){0, y, cave->width, BAND_ROWS},
                                              cave->band, (size_t)cave->width * sizeof *row));
    }
    lake_filler_free(&filler);
    return ok;
}

static bool generate(reader *in, const node *value, cave *cave)
{
    const int32_t rows = cave->height / NODE_SPACING + 2 * BORDER + 1;
    cave->columns = cave->width / NODE_SPACING + 2 * BORDER + 1;
    cave->lattice = calloc((size_t)rows * cave->columns, sizeof(lattice_node));
    cave->pattern = calloc((size_t)PATTERN_SIZE * PATTERN_SIZE, sizeof(detail));
    cave->band = calloc((size_t)cave->width * BAND_ROWS, sizeof(silt_pixel));
    if (!cave->lattice || !cave->pattern || !cave->band)
        return FAIL_AT(in, value, "out of memory");
    for (int32_t row = 0; row < rows; row++)
        for (int32_t column = 0; column < cave->columns; column++)
            cave->lattice[(size_t)row * cave->columns + column] =
                sample_node(cave, (vec2){(float)((column - BORDER) * NODE_SPACING),
                                         (float)((row - BORDER) * NODE_SPACING)});
    make_pattern(cave->pattern);
    return write_rows(in, value, cave);
}

bool load_cave(reader *in, const node *value)
{
    silt_world_config config;
    if (!expect_ok(in, value, silt_world_get_config(in->world, &config, sizeof config)))
        return false;
    if ((int64_t)config.width * config.height > MAX_AREA)
        return FAIL_AT(in, value, "a cave may have at most %d pixels, and size is %d x %d", MAX_AREA,
                       config.width, config.height);
    const int seed = (int)((config.seed ^ config.seed >> 32) & INT32_MAX);
    cave cave = {.scale = 1,
                 .lake_depth = 200,
                 .width = config.width,
                 .height = config.height,
                 .origin = {1e5F * white_noise(seed, 0), 1e5F * white_noise(seed, 1)}};
    for (uint32_t id = 0; id < SILT_BUILTIN_MATERIALS; id++)
        (void)silt_material_get(in->world, id, &cave.materials[id], sizeof(silt_material));
    const bool ok = read_fields(in, "cave", CAVE_FIELDS, value, &cave) && generate(in, value, &cave);
    free(cave.lattice);
    free(cave.pattern);
    free(cave.band);
    return ok;
}
