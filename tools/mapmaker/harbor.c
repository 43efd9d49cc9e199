// Draws the harbour map of 1280 x 640 px, a boat of 150 x 76 and a car of 72 x 28. The numbers are positions
// and sizes in them.
#include "harbor.h"

#include "ground.h"
#include "lighting.h"
#include "pens.h"
#include "props.h"

static const pen LIT_WINDOW = {SILT_GLASS, .color = 0xffc850};

static void build_tower(canvas *canvas, int left, int top)
{
    draw_rect(canvas, (silt_rect){left, top, 44, 400 - top}, MASONRY);
    draw_rect(canvas, (silt_rect){left - 8, top, 60, 24}, MASONRY);
    for (int x = left - 8; x < left + 52; x += 16)
        draw_rect(canvas, (silt_rect){x, top - 10, 12, 10}, MASONRY);
    for (int y = top + 44; y < 310; y += 56) {
        draw_rect(canvas, (silt_rect){left + 16, y, 12, 16}, LIT_WINDOW);
        draw_oval(canvas, (vec2){(float)left + 22, (float)y}, (vec2){6, 6}, 0, LIT_WINDOW);
    }
}

void draw_harbor(canvas *canvas)
{
    static const vec2 SKYLINE[] = {{0, 370},   {150, 380}, {440, 380}, {490, 560},
                                   {660, 590}, {790, 560}, {840, 380}, {1280, 380}};
    draw_ground(canvas, SKYLINE, (int)LENGTH_OF(SKYLINE), 760);
    bake_ambient_light(canvas);
    build_cottage(canvas, (vec2){70, 0}, 52, 0x5078c0);
    plant_pine(canvas, (vec2){18, 0}, 84);
    plant_oak(canvas, (vec2){1200, 0}, 80);
    plant_pine(canvas, (vec2){1254, 0}, 96);
    plant_grass(canvas, 1130, canvas->width);
    draw_rect(canvas, (silt_rect){410, 380, 50, 60}, MASONRY);
    draw_rect(canvas, (silt_rect){820, 380, 50, 60}, MASONRY);
    build_tower(canvas, 890, 110);
    draw_rect(canvas, (silt_rect){440, 490, 400, 110}, WATER);
}

// The hull is open, so that it floats on the air in it and can be holed.
void draw_boat(canvas *canvas)
{
    static const vec2 HULL[] = {{4, 42}, {22, 71}, {122, 71}, {145, 40}};
    for (int i = 1; i < (int)LENGTH_OF(HULL); i++)
        draw_beam(canvas, HULL[i - 1], HULL[i], 4, (pen){SILT_WOOD, 0xc85040, .texture = TIMBER.texture});
    draw_beam(canvas, (vec2){72, 68}, (vec2){72, 8}, 2, TIMBER);
    draw_triangle(canvas, (vec2){73, 7}, (vec2){73, 21}, (vec2){96, 14}, (pen){SILT_WOOD, .color = 0xf1f3f5});
}

// Its wheels are circles, which the scene adds.
void draw_car(canvas *canvas)
{
    const pen paint = {SILT_WOOD, .color = 0xf0b030};
    draw_beam(canvas, (vec2){7, 20}, (vec2){65, 20}, 7, paint);
    draw_rect(canvas, (silt_rect){14, 1, 30, 14}, paint);
    draw_triangle(canvas, (vec2){43, 1}, (vec2){43, 15}, (vec2){56, 15}, paint);
    draw_rect(canvas, (silt_rect){17, 4, 11, 9}, GLASS);
    draw_rect(canvas, (silt_rect){31, 4, 12, 9}, GLASS);
    draw_triangle(canvas, (vec2){42, 4}, (vec2){42, 13}, (vec2){50, 13}, GLASS);
    draw_rect(canvas, (silt_rect){67, 17, 4, 4}, LIT_WINDOW);
}
