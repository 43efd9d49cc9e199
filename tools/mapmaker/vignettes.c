// The small maps, each 640 x 400. The figures are places in them.
#include "scenery.h"

enum {
    GLASS_X = 320,
    WAIST_Y = 192,
    BULB_HEIGHT = 160
};

// The hourglass's inner half-width, which widens from the waist more steeply than sand will lie.
static int bulb_radius(int y)
{
    const float along = fabsf((float)(y - WAIST_Y)) / BULB_HEIGHT;
    return (int)(2 + 84 * sinf(2.1F * along * sqrtf(sqrtf(along))));
}

void draw_hourglass(sheet *sheet)
{
    static const vec2 SKYLINE[] = {{0, 352}, {180, 368}, {460, 368}, {640, 348}};
    const int top = WAIST_Y - BULB_HEIGHT, bottom = WAIST_Y + BULB_HEIGHT, wall = 4;
    draw_ground(sheet, SKYLINE, (int)LENGTH_OF(SKYLINE), 800);
    model_ground(sheet);
    plant_grass(sheet, 0, sheet->width);
    plant_pine(sheet, (vec2){60, 0}, 96);
    plant_pine(sheet, (vec2){118, 0}, 64);
    plant_oak(sheet, (vec2){552, 0}, 92);
    for (int y = top; y < bottom; y++) {
        const int radius = bulb_radius(y);
        draw_rect(sheet, (silt_rect){GLASS_X - radius - wall, y, 2 * (radius + wall), 1}, GLASS);
        draw_rect(sheet, (silt_rect){GLASS_X - radius, y, 2 * radius, 1}, CARVE);
    }
    for (int y = top + 36; y < WAIST_Y; y++)
        draw_rect(sheet, (silt_rect){GLASS_X - bulb_radius(y), y, 2 * bulb_radius(y), 1}, BANDED_SAND);
    for (int side = -1; side <= 1; side += 2) {
        const float x = (float)(GLASS_X + 108 * side), y = (float)(WAIST_Y + (BULB_HEIGHT + 7) * side);
        draw_beam(sheet, (vec2){x, (float)top}, (vec2){x, (float)bottom}, 5, TIMBER);
        draw_beam(sheet, (vec2){x, WAIST_Y}, (vec2){x, WAIST_Y}, 9, (pen){SILT_STEEL, .color = 0xd0a040});
        draw_beam(sheet, (vec2){GLASS_X - 120, y}, (vec2){GLASS_X + 120, y}, 10, TIMBER);
    }
}

void draw_forest(sheet *sheet)
{
    static const vec2 SKYLINE[] = {{0, 300}, {150, 286}, {300, 304}, {470, 270}, {640, 292}};
    draw_ground(sheet, SKYLINE, (int)LENGTH_OF(SKYLINE), 620);
    draw_oval(sheet, (vec2){440, 346}, (vec2){70, 24}, 5, CARVE);
    draw_line(sheet, (vec2){372, 286}, (vec2){400, 340}, 7, 2, CARVE);
    model_ground(sheet);
    draw_rect(sheet, (silt_rect){350, 344, 180, 40}, OIL);
    plant_grass(sheet, 0, 360);
    plant_grass(sheet, 386, sheet->width);

    // Each tree is planted from below the crowns of those before it.
    for (int tree = 0; tree < 17; tree++) {
        vec2 at = {(float)(22 + 37 * tree) + 10 * white_noise(tree, 5), 256};
        if (at.x > 356 && at.x < 390)
            at.x = 352;
        while (!sheet_is(sheet, (int)at.x, (int)at.y + 1, SILT_DIRT))
            at.y++;
        if (tree % 3 == 1)
            plant_oak(sheet, at, 84 + 40 * white_noise(tree, 6));
        else
            plant_pine(sheet, at, 104 + 70 * white_noise(tree, 6));
    }
}
