// Draws the dam map, of 1280 x 640 px. The numbers are positions and sizes in it.
#include "dam.h"

#include "ground.h"
#include "lighting.h"
#include "pens.h"
#include "props.h"

static void furnish_dam_caves(canvas *canvas)
{
    hang_stalactites(canvas, (vec2){90, 530}, 230, 36);
    bake_point_light(canvas, (vec2){210, 580}, (vec2){220, 100}, 0xff7030);
    draw_rect(canvas, (silt_rect){30, 566, 360, 60}, LAVA);
    grow_crystals(canvas, (vec2){470, 556}, 1, 34, 0x70e0ff);
    grow_crystals(canvas, (vec2){508, 556}, -1, 22, 0x70e0ff);
    grow_crystals(canvas, (vec2){1196, 560}, 1, 30, 0xd080ff);
    plant_mushroom(canvas, (vec2){1160, 560}, 18, 0x40d8b0);
}

void draw_dam(canvas *canvas)
{
    static const vec2 SKYLINE[] = {{0, 92},    {64, 104},  {170, 300},  {420, 372},  {520, 384}, {640, 500},
                                   {800, 540}, {930, 530}, {1060, 440}, {1150, 420}, {1280, 330}};
    draw_ground(canvas, SKYLINE, (int)LENGTH_OF(SKYLINE), 760);
    draw_oval(canvas, (vec2){210, 540}, (vec2){150, 56}, 9, CARVE);
    draw_oval(canvas, (vec2){484, 556}, (vec2){54, 32}, 6, CARVE);
    draw_oval(canvas, (vec2){1180, 556}, (vec2){56, 32}, 6, CARVE);
    bake_ambient_light(canvas);
    furnish_dam_caves(canvas);
    plant_grass(canvas, 0, 70);
    plant_grass(canvas, 510, 640);
    plant_grass(canvas, 1040, canvas->width);
    plant_pine(canvas, (vec2){20, 0}, 78);
    plant_pine(canvas, (vec2){56, 0}, 54);
    build_cottage(canvas, (vec2){1128, 0}, 52, 0xc05040);
    plant_oak(canvas, (vec2){1192, 0}, 76);
    plant_pine(canvas, (vec2){1236, 0}, 96);
    plant_pine(canvas, (vec2){1268, 0}, 70);
    draw_rect(canvas, (silt_rect){430, 108, 28, 290}, MASONRY);
    draw_triangle(canvas, (vec2){457, 150}, (vec2){457, 398}, (vec2){512, 398}, MASONRY);
    draw_beam(canvas, (vec2){427, 107}, (vec2){461, 107}, 4, MASONRY);
    draw_rect(canvas, (silt_rect){0, 126, 430, 260}, WATER);
}
