// Draws a battlefield of 1600 x 1000 px, seen from above. Its scene makes dirt passable, so that units walk
// over it.
#include "battlefield.h"

#include "pens.h"
#include "props.h"

enum {
    BOULDERS = 26,
    COPSES = 9,
    TREES_IN_COPSE = 5,
    NO_MANS_LAND = 620 // px wide, in the middle: the armies form up on each side
};

static const uint32_t MEADOW[] = {0x1f3528, 0x24402c, 0x2b4830, 0x344c30};
static const uint32_t ROAD[] = {0x4c4434, 0x403c2e}, LEAVES[] = {0x3f8a50, 0x58a040, 0x88ac38};

// Each ruin is the corner of a house: its position, and the signed lengths of its two walls.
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

// Draws a boulder or a tree's crown, lit from the top left.
static void draw_mound(canvas *canvas, vec2 at, float radius, pen pen)
{
    const uint32_t color = pen.color;
    for (int layer = 0; layer < 3; layer++) {
        const float size = radius * (1 - 0.27F * (float)layer), lift = 0.14F * radius * (float)layer;
        pen.color = scale_color(color, 0.6F + 0.25F * (float)layer);
        draw_oval(canvas, (vec2){at.x - lift, at.y - lift}, (vec2){size, 0.85F * size}, size / 8, pen);
    }
}

static vec2 random_position(const canvas *canvas, int item, int stream)
{
    return (vec2){(float)canvas->width / 2 + NO_MANS_LAND * (white_noise(item, stream) - 0.5F),
                  (float)canvas->height * white_noise(item, stream + 1)};
}

void draw_battlefield(canvas *canvas)
{
    draw_rect(canvas, (silt_rect){0, 0, canvas->width, canvas->height}, (pen){SILT_DIRT, .texture = meadow});
    for (int i = 0; i < BOULDERS; i++)
        draw_mound(canvas, random_position(canvas, i, 0), 6 + 13 * white_noise(i, 2),
                   (pen){SILT_STONE, .color = 0x9098a8});
    for (int i = 0; i < COPSES * TREES_IN_COPSE; i++) {
        const vec2 copse = random_position(canvas, i / TREES_IN_COPSE, 13);
        draw_mound(
            canvas,
            (vec2){copse.x + 56 * (white_noise(i, 5) - 0.5F), copse.y + 56 * (white_noise(i, 6) - 0.5F)},
            11 + 7 * white_noise(i, 7), (pen){SILT_WOOD, .color = LEAVES[(size_t)i % LENGTH_OF(LEAVES)]});
    }
    for (size_t i = 0; i < LENGTH_OF(RUINS); i++) {
        const vec2 corner = RUINS[i][0], walls = RUINS[i][1];
        draw_beam(canvas, corner, (vec2){corner.x + walls.x, corner.y}, 5, MASONRY);
        draw_beam(canvas, corner, (vec2){corner.x, corner.y + walls.y}, 5, MASONRY);
    }
}
