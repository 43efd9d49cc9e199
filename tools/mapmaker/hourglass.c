// Draws the hourglass map, of 640 x 400 px. The numbers are positions and sizes in it.
#include "hourglass.h"

#include "ground.h"
#include "lighting.h"
#include "pens.h"
#include "props.h"

enum {
    GLASS_X = 320,
    WAIST_Y = 192,
    BULB_HEIGHT = 160
};

// Returns the hourglass's inner half-width. Its walls are steeper than sand's angle of repose.
static int bulb_radius(int y)
{
    const float along = fabsf((float)(y - WAIST_Y)) / BULB_HEIGHT;
    return (int)(2 + 84 * sinf(2.1F * along * sqrtf(sqrtf(along))));
}

void draw_hourglass(canvas *canvas)
{
    static const vec2 SKYLINE[] = {{0, 352}, {180, 368}, {460, 368}, {640, 348}};
    const int top = WAIST_Y - BULB_HEIGHT, bottom = WAIST_Y + BULB_HEIGHT, wall = 4;
    draw_ground(canvas, SKYLINE, (int)LENGTH_OF(SKYLINE), 800);
    bake_ambient_light(canvas);
    plant_grass(canvas, 0, canvas->width);
    plant_pine(canvas, (vec2){60, 0}, 96);
    plant_pine(canvas, (vec2){118, 0}, 64);
    plant_oak(canvas, (vec2){552, 0}, 92);
    for (int y = top; y < bottom; y++) {
        const int radius = bulb_radius(y);
        draw_rect(canvas, (silt_rect){GLASS_X - radius - wall, y, 2 * (radius + wall), 1}, GLASS);
        draw_rect(canvas, (silt_rect){GLASS_X - radius, y, 2 * radius, 1}, CARVE);
    }
    for (int y = top + 36; y < WAIST_Y; y++)
        draw_rect(canvas, (silt_rect){GLASS_X - bulb_radius(y), y, 2 * bulb_radius(y), 1}, BANDED_SAND);
    for (int side = -1; side <= 1; side += 2) {
        const float x = (float)(GLASS_X + 108 * side), y = (float)(WAIST_Y + (BULB_HEIGHT + 7) * side);
        draw_beam(canvas, (vec2){x, (float)top}, (vec2){x, (float)bottom}, 5, TIMBER);
        draw_beam(canvas, (vec2){x, WAIST_Y}, (vec2){x, WAIST_Y}, 9, (pen){SILT_STEEL, .color = 0xd0a040});
        draw_beam(canvas, (vec2){GLASS_X - 120, y}, (vec2){GLASS_X + 120, y}, 10, TIMBER);
    }
}
