// A battlefield of 1600 x 1000, seen from above. Its scene makes dirt the ground that units walk over.
#include "scenery.h"

enum {
    BOULDERS = 26,
    COPSES = 9,
    TREES_IN_COPSE = 5,
    NO_MANS_LAND = 620 // px wide, in the middle: the armies form up on each side
};

static const uint32_t MEADOW[] = {0x1f3528, 0x24402c, 0x2b4830, 0x344c30};
static const uint32_t ROAD[] = {0x4c4434, 0x403c2e}, LEAVES[] = {0x3f8a50, 0x58a040, 0x88ac38};

// The corners of what is left of some houses: each is a place, and the lengths of its two walls.
static const vec2 RUINS[][2] = {{{700, 380}, {90, 60}},  {{880, 450}, {-50, -80}}, {{720, 620}, {70, -56}},
                                {{900, 570}, {-64, 74}}, {{770, 130}, {80, 50}},   {{840, 880}, {-90, -52}}};

static uint32_t meadow(uint32_t color, int x, int y)
{
    (void)color;
    const float along = (float)x, down = (float)y, rough = perlin_noise(along, down, 26);
    const float off_road = fabsf(down - 500 - 60 * perlin_noise(along, 0, 420)) + 4 * rough;
    if (off_road < 24)
        return ROAD[off_road > 17];
    const uint32_t count = LENGTH_OF(MEADOW);
    return sample_gradient(
        MEADOW, count,
        quantize(0.62F + 0.5F * perlin_noise(along, down, 230) + 0.1F * rough, (float)count - 1));
}

// A rounded thing, lit from the top left.
static void draw_mound(sheet *sheet, vec2 at, float radius, pen pen)
{
    const uint32_t color = pen.color;
    for (int layer = 0; layer < 3; layer++) {
        const float size = radius * (1 - 0.27F * (float)layer), lift = 0.14F * radius * (float)layer;
        pen.color = scale_color(color, 0.6F + 0.25F * (float)layer);
        draw_oval(sheet, (vec2){at.x - lift, at.y - lift}, (vec2){size, 0.85F * size}, size / 8, pen);
    }
}

static vec2 somewhere(const sheet *sheet, int item, int draw)
{
    return (vec2){(float)sheet->width / 2 + NO_MANS_LAND * (white_noise(item, draw) - 0.5F),
                  (float)sheet->height * white_noise(item, draw + 1)};
}

void draw_battlefield(sheet *sheet)
{
    draw_rect(sheet, (silt_rect){0, 0, sheet->width, sheet->height}, (pen){SILT_DIRT, .texture = meadow});
    for (int i = 0; i < BOULDERS; i++)
        draw_mound(sheet, somewhere(sheet, i, 0), 6 + 13 * white_noise(i, 2),
                   (pen){SILT_STONE, .color = 0x9098a8});
    for (int i = 0; i < COPSES * TREES_IN_COPSE; i++) {
        const vec2 copse = somewhere(sheet, i / TREES_IN_COPSE, 13);
        draw_mound(
            sheet,
            (vec2){copse.x + 56 * (white_noise(i, 5) - 0.5F), copse.y + 56 * (white_noise(i, 6) - 0.5F)},
            11 + 7 * white_noise(i, 7), (pen){SILT_WOOD, .color = LEAVES[(size_t)i % LENGTH_OF(LEAVES)]});
    }
    for (size_t i = 0; i < LENGTH_OF(RUINS); i++) {
        const vec2 corner = RUINS[i][0], walls = RUINS[i][1];
        draw_beam(sheet, corner, (vec2){corner.x + walls.x, corner.y}, 5, MASONRY);
        draw_beam(sheet, corner, (vec2){corner.x, corner.y + walls.y}, 5, MASONRY);
    }
}
