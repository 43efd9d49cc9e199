// The dam, 1280 x 640, and the hills, 1280 x 800. The figures are places in them.
#include "scenery.h"

static void furnish_dam_caves(sheet *sheet)
{
    hang_stalactites(sheet, (vec2){90, 530}, 230, 36);
    shine(sheet, (vec2){210, 580}, (vec2){220, 100}, 0xff7030);
    draw_rect(sheet, (silt_rect){30, 566, 360, 60}, LAVA);
    grow_crystals(sheet, (vec2){470, 556}, 1, 34, 0x70e0ff);
    grow_crystals(sheet, (vec2){508, 556}, -1, 22, 0x70e0ff);
    grow_crystals(sheet, (vec2){1196, 560}, 1, 30, 0xd080ff);
    plant_mushroom(sheet, (vec2){1160, 560}, 18, 0x40d8b0);
}

void draw_dam(sheet *sheet)
{
    static const vec2 SKYLINE[] = {{0, 92},    {64, 104},  {170, 300},  {420, 372},  {520, 384}, {640, 500},
                                   {800, 540}, {930, 530}, {1060, 440}, {1150, 420}, {1280, 330}};
    draw_ground(sheet, SKYLINE, (int)LENGTH_OF(SKYLINE), 760);
    draw_oval(sheet, (vec2){210, 540}, (vec2){150, 56}, 9, CARVE);
    draw_oval(sheet, (vec2){484, 556}, (vec2){54, 32}, 6, CARVE);
    draw_oval(sheet, (vec2){1180, 556}, (vec2){56, 32}, 6, CARVE);
    model_ground(sheet);
    furnish_dam_caves(sheet);
    plant_grass(sheet, 0, 70);
    plant_grass(sheet, 510, 640);
    plant_grass(sheet, 1040, sheet->width);
    plant_pine(sheet, (vec2){20, 0}, 78);
    plant_pine(sheet, (vec2){56, 0}, 54);
    build_cottage(sheet, (vec2){1128, 0}, 52, 0xc05040);
    plant_oak(sheet, (vec2){1192, 0}, 76);
    plant_pine(sheet, (vec2){1236, 0}, 96);
    plant_pine(sheet, (vec2){1268, 0}, 70);
    draw_rect(sheet, (silt_rect){430, 108, 28, 290}, MASONRY);
    draw_triangle(sheet, (vec2){457, 150}, (vec2){457, 398}, (vec2){512, 398}, MASONRY);
    draw_beam(sheet, (vec2){427, 107}, (vec2){461, 107}, 4, MASONRY);
    draw_rect(sheet, (silt_rect){0, 126, 430, 260}, WATER);
}

// A cavern with a rolling floor, gentle enough for legs, and a pond at its right end.
static void carve_hill_cavern(sheet *sheet)
{
    for (int x = 30; x < 1250; x++) {
        const float along = (float)x, end = fminf(fminf(along - 30, 1250 - along) / 70, 1);
        const float floor = 706 + 17 * sinf(along / 95) + 50 * fmaxf(1 - fabsf(along - 1150) / 90, 0);
        const float roof = 452 + 26 * perlin_noise(along, 0, 150) + 8 * perlin_noise(along, 0, 34);
        const float middle = 620, openness = sqrtf(end * (2 - end));
        const float top = middle + (roof - middle) * openness, bottom = middle + (floor - middle) * openness;
        draw_rect(sheet, (silt_rect){x, (int)top, 1, (int)bottom - (int)top}, CARVE);
    }
}

// The scene makes wood a backdrop, so the car drives past them.
static void plant_hill_trees(sheet *sheet)
{
    static const float PLACES[] = {22, 236, 292, 352, 470, 822, 930, 1000, 1058, 1190, 1256};
    plant_grass(sheet, 0, 552);
    plant_grass(sheet, 768, sheet->width);
    for (int i = 0; i < (int)LENGTH_OF(PLACES); i++)
        (i % 3 == 1 ? plant_oak : plant_pine)(sheet, (vec2){PLACES[i], 0}, 64 + 46 * white_noise(i, 8));
}

void draw_hills(sheet *sheet)
{
    static const vec2 SKYLINE[] = {{0, 200},   {70, 250},  {200, 256}, {350, 206},  {470, 240},  {560, 244},
                                   {760, 244}, {850, 262}, {990, 196}, {1130, 252}, {1220, 250}, {1280, 196}};
    draw_ground(sheet, SKYLINE, (int)LENGTH_OF(SKYLINE), 860);
    draw_oval(sheet, (vec2){660, 256}, (vec2){100, 110}, 3, CARVE);
    carve_hill_cavern(sheet);
    model_ground(sheet);
    draw_rect(sheet, (silt_rect){560, 312, 200, 70}, WATER);
    draw_rect(sheet, (silt_rect){1070, 716, 170, 60}, WATER);
    plant_hill_trees(sheet);
    hang_stalactites(sheet, (vec2){110, 560}, 260, 44);
    hang_stalactites(sheet, (vec2){800, 560}, 280, 44);
    grow_crystals(sheet, (vec2){450, 560}, -1, 40, 0xd080ff);
    grow_crystals(sheet, (vec2){740, 560}, -1, 30, 0x80f090);
    grow_crystals(sheet, (vec2){1222, 640}, 1, 44, 0x70e0ff);
    plant_mushroom(sheet, (vec2){56, 630}, 26, 0xff70a0);
    hang_lamp(sheet, (vec2){590, 560});
}
