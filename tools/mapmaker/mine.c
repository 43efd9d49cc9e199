// The demo map, 1280 x 800: a water tower over flooded caves, a valley that funnels balls through glass pegs
// into bins, and a sand hopper over timbered galleries and a lava chamber. The numbers are positions and
// sizes in it.
#include "mine.h"

#include "ground.h"
#include "lighting.h"
#include "pens.h"
#include "props.h"

enum {
    WELL_X = 160,
    THROAT_X = 640,
    SHAFT_X = 1100,
    GALLERY_HEIGHT = 56,
    BIN_FLOOR = 768
};

static const vec2 SKYLINE[] = {{0, 178},   {110, 196}, {230, 196}, {340, 168},  {392, 178},  {618, 280},
                               {662, 280}, {888, 178}, {944, 170}, {1020, 198}, {1190, 198}, {1280, 176}};

// Each cave is an ellipse, given by its centre and its radii.
static const vec2 CAVES[][2] = {
    {{176, 302}, {112, 46}},  {{286, 424}, {92, 46}},   {{196, 644}, {168, 112}}, // the cascade
    {{640, 486}, {214, 150}}, {{640, 640}, {226, 112}},                           // the hall of pegs
    {{1086, 700}, {166, 68}},                                                     // the lava chamber
    {{62, 440}, {38, 22}},    {{408, 290}, {44, 30}},   {{934, 428}, {46, 34}},   // pockets
};

static const vec2 TUNNELS[][2] = {
    {{WELL_X, 186}, {WELL_X, 280}}, {{268, 308}, {310, 326}}, {{310, 326}, {326, 396}},
    {{214, 432}, {160, 452}},       {{160, 452}, {140, 550}},
};

static const silt_rect GALLERIES[] = {{830, 270, 420, GALLERY_HEIGHT}, {900, 506, 350, GALLERY_HEIGHT}};

static void carve(canvas *canvas)
{
    for (int i = 0; i < (int)LENGTH_OF(CAVES); i++)
        draw_oval(canvas, CAVES[i][0], CAVES[i][1], fminf(CAVES[i][1].y / 6, 11), CARVE);
    for (int i = 0; i < (int)LENGTH_OF(TUNNELS); i++)
        draw_line(canvas, TUNNELS[i][0], TUNNELS[i][1], 15, 4, CARVE);
    for (int i = 0; i < (int)LENGTH_OF(GALLERIES); i++)
        draw_rect(canvas, GALLERIES[i], CARVE);
    draw_line(canvas, (vec2){THROAT_X, 270}, (vec2){THROAT_X, 350}, 24, 1.5F, CARVE);
    draw_rect(canvas, (silt_rect){442, 640, 396, BIN_FLOOR - 640}, CARVE);
    draw_rect(canvas, (silt_rect){SHAFT_X - 18, 190, 36, 150}, CARVE);
    draw_line(canvas, (vec2){SHAFT_X, 384}, (vec2){SHAFT_X, 490}, 66, 7, CARVE);
    draw_line(canvas, (vec2){1150, 762}, (vec2){1190, 800}, 13, 5, CARVE);
}

// Draws a braced leg on each side of `x`, leaving the middle clear for what pours down.
static void build_trestle(canvas *canvas, float x, float top, float foot, pen pen)
{
    const int bays = 3;
    const float bay = (foot - top) / (float)bays;
    for (int side = -1; side <= 1; side += 2) {
        const float inner = x + 40 * (float)side, outer = x + 66 * (float)side;
        for (int i = 0; i < bays; i++) {
            const float y = top + bay * (float)i;
            draw_beam(canvas, (vec2){inner, y}, (vec2){outer, y + bay}, 1.6F, pen);
            draw_beam(canvas, (vec2){outer, y}, (vec2){inner, y + bay}, 1.6F, pen);
        }
        draw_beam(canvas, (vec2){inner, top}, (vec2){inner, foot}, 3, pen);
        draw_beam(canvas, (vec2){outer, top}, (vec2){outer, foot}, 3, pen);
    }
}

// A glass vessel whose floor slopes down to a spout at `x`. It ends at y = `rim` + `wall` + `cone`.
static void build_hopper(canvas *canvas, float x, float wall, float cone, pen content)
{
    const float rim = 18, half = 74, spout = 5, shoulder = rim + wall, end = shoulder + cone;
    const vec2 left = {x - half, shoulder}, right = {x + half, shoulder};
    content.only_air = false;
    draw_rect(canvas, (silt_rect){(int)left.x, (int)rim + 8, (int)(2 * half), (int)wall - 7}, content);
    draw_triangle(canvas, left, right, (vec2){x, end + 2}, content);
    for (int side = -1; side <= 1; side += 2) {
        const vec2 corner = side < 0 ? left : right;
        draw_beam(canvas, (vec2){corner.x, rim}, corner, 3, GLASS);
        draw_beam(canvas, corner, (vec2){x + (spout + 1) * (float)side, end}, 3.5F, IRON);
        draw_beam(canvas, (vec2){corner.x - 2, rim}, (vec2){corner.x + 2, rim}, 3, IRON);
    }
}

static void furnish_cascade(canvas *canvas)
{
    build_trestle(canvas, WELL_X, 122, 200, TIMBER);
    build_hopper(canvas, WELL_X, 96, 16, WATER);
    bake_point_light(canvas, (vec2){196, 700}, (vec2){250, 150}, 0x104c80);
    hang_stalactites(canvas, (vec2){180, 640}, 150, 60);
    hang_stalactites(canvas, (vec2){70, 640}, 40, 40);
    hang_stalactites(canvas, (vec2){86, 300}, 50, 22);
    hang_stalactites(canvas, (vec2){190, 300}, 60, 26);
    hang_stalactites(canvas, (vec2){226, 420}, 70, 26);
    grow_crystals(canvas, (vec2){270, 700}, 1, 74, 0x50e0f0);
    grow_crystals(canvas, (vec2){76, 660}, 1, 48, 0x50e0f0);
    plant_mushroom(canvas, (vec2){92, 304}, 24, 0x50e8b0);
    plant_mushroom(canvas, (vec2){112, 304}, 16, 0x50e8b0);
    plant_mushroom(canvas, (vec2){354, 424}, 22, 0xff78b8);
    draw_rect(canvas, (silt_rect){50, 332, 216, 30}, WATER);
    draw_rect(canvas, (silt_rect){190, 458, 208, 26}, WATER);
    draw_rect(canvas, (silt_rect){10, 716, 380, 60}, WATER);
    draw_rect(canvas, (silt_rect){14, 434, 100, 40}, OIL);
}

static void furnish_hall(canvas *canvas)
{
    const int peg_rows = 7, peg_spacing = 48, bins = 11, bin_width = 36;
    bake_point_light(canvas, (vec2){THROAT_X, 560}, (vec2){340, 330}, 0x305890);
    hang_stalactites(canvas, (vec2){456, 480}, 110, 50);
    hang_stalactites(canvas, (vec2){716, 480}, 110, 50);
    for (int row = 0; row < peg_rows; row++) {
        for (int peg = 0; peg <= row + 1; peg++) {
            const vec2 at = {(float)(THROAT_X + (2 * peg - row - 1) * peg_spacing / 2.0),
                             (float)(392 + 28 * row)};
            draw_oval(canvas, at, (vec2){6.4F, 6.4F}, 0, (pen){SILT_GLASS, .color = 0x5898b0});
            draw_oval(canvas, (vec2){at.x - 1, at.y - 1}, (vec2){4.4F, 4.4F}, 0, GLASS);
            draw_oval(canvas, (vec2){at.x - 2, at.y - 2}, (vec2){1.5F, 1.5F}, 0,
                      (pen){SILT_GLASS, .color = 0xffffff});
        }
    }
    for (int wall = 1; wall < bins; wall++) {
        const float x = (float)(442 + wall * bin_width);
        draw_beam(canvas, (vec2){x, 600}, (vec2){x, BIN_FLOOR}, 2, GLASS);
    }
    draw_beam(canvas, (vec2){440, BIN_FLOOR + 2}, (vec2){840, BIN_FLOOR + 2}, 4, IRON);
    grow_crystals(canvas, (vec2){402, 290}, 1, 36, 0xc070ff);
    grow_crystals(canvas, (vec2){424, 290}, -1, 22, 0xc070ff);
    grow_crystals(canvas, (vec2){930, 428}, 1, 42, 0x58f090);
    grow_crystals(canvas, (vec2){952, 428}, -1, 22, 0x58f090);
}

static void timber_gallery(canvas *canvas, silt_rect gallery)
{
    const int bay = 70;
    const float roof = (float)gallery.y + 2, floor = (float)(gallery.y + gallery.height);
    for (int left = gallery.x; left < gallery.x + gallery.width; left += bay) {
        const float x0 = (float)left + 2, x1 = (float)(left + bay) - 2;
        if (x0 - 30 < SHAFT_X && SHAFT_X < x1 + 30)
            continue;
        draw_beam(canvas, (vec2){x0, floor}, (vec2){x1, floor}, 2, IRON);
        draw_beam(canvas, (vec2){x0, roof + 13}, (vec2){x0 + 13, roof}, 2, TIMBER);
        draw_beam(canvas, (vec2){x1, roof + 13}, (vec2){x1 - 13, roof}, 2, TIMBER);
        draw_beam(canvas, (vec2){x0, roof}, (vec2){x0, floor}, 2.8F, TIMBER);
        draw_beam(canvas, (vec2){x1, roof}, (vec2){x1, floor}, 2.8F, TIMBER);
        draw_beam(canvas, (vec2){x0, roof}, (vec2){x1, roof}, 3.2F, TIMBER);
        hang_lamp(canvas, (vec2){(x0 + x1) / 2, roof + 20});
    }
}

static void furnish_galleries(canvas *canvas)
{
    build_trestle(canvas, SHAFT_X, 76, 202, IRON);
    build_hopper(canvas, SHAFT_X, 52, 64, BANDED_SAND);
    for (int i = 0; i < (int)LENGTH_OF(GALLERIES); i++)
        timber_gallery(canvas, GALLERIES[i]);
    for (int side = -1; side <= 1; side += 2) {
        const float x = (float)(SHAFT_X + 18 * side);
        draw_beam(canvas, (vec2){x, 196}, (vec2){x, 270}, 3, TIMBER);
    }
    // The chutes are steeper than sand's angle of repose.
    draw_beam(canvas, (vec2){1074, 352}, (vec2){1112, 404}, 3, TIMBER);
    draw_beam(canvas, (vec2){1160, 408}, (vec2){1108, 476}, 3, TIMBER);
    place_cart(canvas, (vec2){936, 316}, GRAVEL);
    place_cart(canvas, (vec2){1212, 552}, GRAVEL);
    for (int keg = 0; keg < 3; keg++) {
        place_keg(canvas, (vec2){(float)(848 + 17 * keg), 316});
        place_keg(canvas, (vec2){(float)(918 + 17 * keg), 552});
    }

    bake_point_light(canvas, (vec2){1086, 724}, (vec2){270, 160}, 0xff5010);
    hang_stalactites(canvas, (vec2){970, 690}, 240, 44);
    draw_rect(canvas, (silt_rect){890, 714, 390, 86}, LAVA);
}

void draw_mine(canvas *canvas)
{
    static const vec2 PINES[] = {{22, 84},  {56, 62},  {268, 70},  {366, 58},
                                 {912, 64}, {990, 78}, {1206, 66}, {1252, 92}};
    draw_ground(canvas, SKYLINE, (int)LENGTH_OF(SKYLINE), 800);
    carve(canvas);
    bake_ambient_light(canvas);
    plant_grass(canvas, 0, WELL_X - 24);
    plant_grass(canvas, WELL_X + 24, 390);
    plant_grass(canvas, 892, SHAFT_X - 24);
    plant_grass(canvas, SHAFT_X + 24, canvas->width);
    for (int i = 0; i < (int)LENGTH_OF(PINES); i++)
        plant_pine(canvas, (vec2){PINES[i].x, 0}, PINES[i].y);
    plant_oak(canvas, (vec2){318, 0}, 76);
    plant_oak(canvas, (vec2){950, 0}, 58);
    furnish_cascade(canvas);
    furnish_hall(canvas);
    furnish_galleries(canvas);
}
