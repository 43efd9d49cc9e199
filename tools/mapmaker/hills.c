// Draws the hills map, of 1280 x 800 px. The numbers are positions and sizes in it.
#include "hills.h"

#include "ground.h"
#include "lighting.h"
#include "pens.h"
#include "props.h"

// A cavern with a rolling floor that walkers can climb, and a pond at its right end.
static void carve_hill_cavern(canvas *canvas)
{
    for (int x = 30; x < 1250; x++) {
        const float along = (float)x, end = fminf(fminf(along - 30, 1250 - along) / 70, 1);
        const float floor = 706 + 17 * sinf(along / 95) + 50 * fmaxf(1 - fabsf(along - 1150) / 90, 0);
        const float roof = 452 + 26 * perlin_noise(along, 0, 150) + 8 * perlin_noise(along, 0, 34);
        const float middle = 620, openness = sqrtf(end * (2 - end));
        const float top = middle + (roof - middle) * openness, bottom = middle + (floor - middle) * openness;
        draw_rect(canvas, (silt_rect){x, (int)top, 1, (int)bottom - (int)top}, CARVE);
    }
}

// The scene makes wood a backdrop, so the car drives past them.
static void plant_hill_trees(canvas *canvas)
{
    static const float TREE_XS[] = {22, 236, 292, 352, 470, 822, 930, 1000, 1058, 1190, 1256};
    plant_grass(canvas, 0, 552);
    plant_grass(canvas, 768, canvas->width);
    for (int i = 0; i < (int)LENGTH_OF(TREE_XS); i++) {
        const vec2 position = {TREE_XS[i], 0};
        const float height = 64 + 46 * white_noise(i, 8);
        if (i % 3 == 1)
            plant_oak(canvas, position, height);
        else
            plant_pine(canvas, position, height);
    }
}

void draw_hills(canvas *canvas)
{
    static const vec2 SKYLINE[] = {{0, 200},   {70, 250},  {200, 256}, {350, 206},  {470, 240},  {560, 244},
                                   {760, 244}, {850, 262}, {990, 196}, {1130, 252}, {1220, 250}, {1280, 196}};
    draw_ground(canvas, SKYLINE, (int)LENGTH_OF(SKYLINE), 860);
    draw_oval(canvas, (vec2){660, 256}, (vec2){100, 110}, 3, CARVE);
    carve_hill_cavern(canvas);
    bake_ambient_light(canvas);
    draw_rect(canvas, (silt_rect){560, 312, 200, 70}, WATER);
    draw_rect(canvas, (silt_rect){1070, 716, 170, 60}, WATER);
    plant_hill_trees(canvas);
    hang_stalactites(canvas, (vec2){110, 560}, 260, 44);
    hang_stalactites(canvas, (vec2){800, 560}, 280, 44);
    grow_crystals(canvas, (vec2){450, 560}, -1, 40, 0xd080ff);
    grow_crystals(canvas, (vec2){740, 560}, -1, 30, 0x80f090);
    grow_crystals(canvas, (vec2){1222, 640}, 1, 44, 0x70e0ff);
    plant_mushroom(canvas, (vec2){56, 630}, 26, 0xff70a0);
    hang_lamp(canvas, (vec2){590, 560});
}
