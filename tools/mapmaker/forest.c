// Draws the forest map, of 640 x 400 px. The numbers are positions and sizes in it.
#include "forest.h"

#include "ground.h"
#include "lighting.h"
#include "pens.h"
#include "props.h"

void draw_forest(canvas *canvas)
{
    static const vec2 SKYLINE[] = {{0, 300}, {150, 286}, {300, 304}, {470, 270}, {640, 292}};
    draw_ground(canvas, SKYLINE, (int)LENGTH_OF(SKYLINE), 620);
    draw_oval(canvas, (vec2){440, 346}, (vec2){70, 24}, 5, CARVE);
    draw_line(canvas, (vec2){372, 286}, (vec2){400, 340}, 7, 2, CARVE);
    bake_ambient_light(canvas);
    draw_rect(canvas, (silt_rect){350, 344, 180, 40}, OIL);
    plant_grass(canvas, 0, 360);
    plant_grass(canvas, 386, canvas->width);

    // Find the soil first, or a tree would be planted on the crown of an earlier one.
    for (int tree = 0; tree < 17; tree++) {
        vec2 at = {(float)(22 + 37 * tree) + 10 * white_noise(tree, 5), 256};
        if (at.x > 356 && at.x < 390)
            at.x = 352;
        while (!canvas_has_material(canvas, (int)at.x, (int)at.y + 1, SILT_DIRT))
            at.y++;
        if (tree % 3 == 1)
            plant_oak(canvas, at, 84 + 40 * white_noise(tree, 6));
        else
            plant_pine(canvas, at, 104 + 70 * white_noise(tree, 6));
    }
}
