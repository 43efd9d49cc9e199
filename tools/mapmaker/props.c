// The things that stand and hang in the maps. The figures here are sizes in pixels, chosen by eye.
#include "scenery.h"

static const uint32_t LAMPLIGHT = 0xffb450;

static pen shaded(pen pen, float brightness)
{
    pen.color = scale_color(pen.color, brightness);
    return pen;
}

static vec2 moved(vec2 from, float dx, float dy)
{
    return (vec2){from.x + dx, from.y + dy};
}

static vec2 landing(const sheet *sheet, vec2 at, int direction)
{
    return (vec2){at.x, sheet_reach(sheet, at, direction)};
}

static float luck(vec2 at, int draw)
{
    return white_noise((int)at.x + 31 * draw, (int)at.y);
}

static void draw_box(sheet *sheet, vec2 foot, int half_width, int height, pen pen)
{
    draw_rect(sheet, (silt_rect){(int)foot.x - half_width, (int)foot.y - height, 2 * half_width, height},
              pen);
}

void draw_beam(sheet *sheet, vec2 from, vec2 to, float radius, pen pen)
{
    draw_line(sheet, from, to, radius, 0, shaded(pen, 0.65F));
    draw_line(sheet, moved(from, -0.5F, -0.5F), moved(to, -0.5F, -0.5F), radius - 0.7F, 0, pen);
    draw_line(sheet, moved(from, -radius / 2, -radius / 2), moved(to, -radius / 2, -radius / 2), radius / 4,
              0, shaded(pen, 1.3F));
}

void plant_pine(sheet *sheet, vec2 at, float height)
{
    const vec2 foot = landing(sheet, at, 1);
    const pen needles = shaded((pen){SILT_WOOD, .color = 0x2a7454}, 0.85F + 0.4F * luck(at, 0));
    draw_beam(sheet, moved(foot, 0, 2), moved(foot, 0, -height / 2), 1.5F + height / 50,
              shaded(TIMBER, 0.7F));
    const int tiers = 5;
    for (int tier = 0; tier < tiers; tier++) {
        const vec2 base = moved(foot, 0, -height * (0.16F + 0.14F * (float)tier));
        const vec2 tip = moved(base, 0, -height * 0.28F);
        const float half = height * (0.25F - 0.038F * (float)tier);
        draw_triangle(sheet, moved(base, -half, 1), moved(base, half, 1), tip, shaded(needles, 0.65F));
        draw_triangle(sheet, moved(base, -half, 0), moved(base, half / 3, -2), tip, needles);
        draw_triangle(sheet, moved(base, -half, 0), moved(base, -half / 2, -2), tip, shaded(needles, 1.35F));
    }
}

void plant_oak(sheet *sheet, vec2 at, float height)
{
    static const uint32_t LEAVES[] = {0x58a040, 0xd89030, 0x88ac38, 0xc85c34};
    const vec2 foot = landing(sheet, at, 1), crown = moved(foot, 0, -height * 0.66F);
    const pen leaves = {SILT_WOOD, .color = LEAVES[(size_t)(luck(at, 0) * 1000) % LENGTH_OF(LEAVES)]};
    draw_beam(sheet, moved(foot, 0, 2), crown, 1.5F + height / 36, shaded(TIMBER, 0.75F));
    for (int layer = 0; layer < 3; layer++) {
        const float radius = height * (0.17F - 0.045F * (float)layer), lift = height * 0.04F * (float)layer;
        for (int clump = 0; clump < 7; clump++) {
            const float angle = (float)clump + luck(at, clump), reach = clump ? height * 0.2F : 0;
            draw_oval(sheet, moved(crown, reach * cosf(angle) - lift / 2, 0.8F * reach * sinf(angle) - lift),
                      (vec2){radius, radius * 0.85F}, 1.6F, shaded(leaves, 0.6F + 0.3F * (float)layer));
        }
    }
}

void plant_grass(sheet *sheet, int from_x, int to_x)
{
    for (int x = from_x; x < to_x; x++) {
        const int ground = (int)sheet_reach(sheet, (vec2){(float)x, 0}, 1);
        const int height = 2 + (int)(4 * white_noise(x, 1) * white_noise(x / 5, 2) * 1.6F);
        draw_rect(sheet, (silt_rect){x, ground - height, 1, height},
                  (pen){SILT_WOOD, .color = white_noise(x, 3) < 0.5F ? 0x78c050 : 0x56a044});
        if (white_noise(x, 4) < 0.04F)
            draw_rect(sheet, (silt_rect){x, ground - height - 2, 1, 2},
                      (pen){SILT_WOOD, .color = x % 2 ? 0xffe070 : 0xff90a8});
    }
}

void plant_mushroom(sheet *sheet, vec2 at, float height, uint32_t color)
{
    const vec2 foot = landing(sheet, at, 1), top = moved(foot, height * (luck(at, 0) - 0.5F) / 2, -height);
    const pen cap = {SILT_WOOD, .color = color};
    shine(sheet, foot, (vec2){2 * height, 2 * height}, scale_color(color, 0.6F));
    draw_beam(sheet, foot, top, 1.2F + height / 14, (pen){SILT_WOOD, .color = 0xd0d8c8});
    draw_oval(sheet, top, (vec2){height / 2, height / 5}, 0, shaded(cap, 0.6F));
    draw_oval(sheet, moved(top, 0, -height / 10), (vec2){height / 2.2F, height / 4.6F}, 0, cap);
    draw_oval(sheet, moved(top, -height / 7, -height / 5), (vec2){height / 7, height / 14}, 0,
              shaded(cap, 1.7F));
}

void grow_crystals(sheet *sheet, vec2 at, int direction, float size, uint32_t color)
{
    static const float LEANS[] = {-0.95F, 0.9F, -0.45F, 0.5F, 0};
    const vec2 root = moved(landing(sheet, at, direction), 0, 3 * (float)direction);
    shine(sheet, root, (vec2){2.2F * size, 2.2F * size}, scale_color(color, 0.8F));
    for (int i = 0; i < (int)LENGTH_OF(LEANS); i++) {
        const float lean = LEANS[i] + 0.3F * (luck(at, i) - 0.5F), length = size * (1 - 0.45F * fabsf(lean));
        const vec2 axis = {length * sinf(lean), -length * cosf(lean) * (float)direction};
        const vec2 tip = moved(root, axis.x, axis.y);
        for (int side = -1; side <= 1; side += 2) {
            const float out = 0.15F * (float)(side * direction);
            const vec2 shoulder = moved(root, 0.75F * axis.x - out * axis.y, 0.75F * axis.y + out * axis.x);
            const pen facet = {SILT_GLASS, .color = side < 0 ? lerp_color(color, 0xffffff, 0.4F)
                                                             : scale_color(color, 0.8F)};
            draw_triangle(sheet, root, shoulder, tip, facet);
        }
    }
}

void hang_stalactites(sheet *sheet, vec2 from, float width, float longest)
{
    const int spacing = 13;
    for (int x = 0; x < (int)width; x += spacing) {
        const vec2 at = moved(from, (float)x + 6 * luck(from, x), 0),
                   root = moved(landing(sheet, at, -1), 0, -6);
        const dot *rock = sheet_at(sheet, (int)root.x, (int)root.y);
        if (!rock || rock->material != SILT_STONE)
            continue;
        const float length = 10 + longest * luck(at, 1) * luck(at, 2), half = 3 + length / 9;
        const pen stone = {SILT_STONE, rock->color, .behind = true};
        draw_triangle(sheet, moved(root, -half, 0), root, moved(root, 0, length), shaded(stone, 1.3F));
        draw_triangle(sheet, moved(root, half, 0), root, moved(root, 0, length), shaded(stone, 0.9F));
    }
}

void hang_lamp(sheet *sheet, vec2 at)
{
    const vec2 hook = landing(sheet, at, -1), flame = moved(hook, 0, 13);
    shine(sheet, moved(flame, 0, 6), (vec2){72, 64}, LAMPLIGHT);
    draw_line(sheet, hook, flame, 0.8F, 0, IRON);
    draw_box(sheet, moved(flame, 0, 6), 4, 12, shaded(IRON, 0.8F));
    draw_box(sheet, moved(flame, 0, 4), 3, 8, (pen){SILT_GLASS, .color = 0xffc850});
    draw_box(sheet, moved(flame, 0, 3), 1, 5, (pen){SILT_GLASS, .color = 0xfffbe0});
}

void build_cottage(sheet *sheet, vec2 at, int width, uint32_t roof)
{
    const vec2 foot = landing(sheet, at, 1), eaves = moved(foot, 0, -0.55F * (float)width);
    const float half = (float)width / 2;
    const pen tiles = {SILT_WOOD, roof, .texture = MASONRY.texture};
    draw_box(sheet, moved(foot, 0, 8), width / 2 + 1, 12, shaded(MASONRY, 0.8F));
    draw_box(sheet, moved(foot, 0, -4), width / 2, (int)(foot.y - eaves.y) - 3,
             (pen){SILT_WOOD, .color = 0xe8dcc0});
    draw_box(sheet, moved(eaves, half / 2, 0), 3, width * 2 / 5, MASONRY);
    draw_triangle(sheet, moved(eaves, -half - 6, 2), moved(eaves, half + 6, 2), moved(eaves, 0, -0.9F * half),
                  tiles);
    draw_box(sheet, moved(foot, -half / 2, -4), 4, 15, shaded(TIMBER, 0.7F));
    draw_box(sheet, moved(foot, half / 3, -9), 6, 11, shaded(TIMBER, 0.6F));
    draw_box(sheet, moved(foot, half / 3, -10), 5, 9, (pen){SILT_GLASS, .color = 0xffc850});
}

void place_cart(sheet *sheet, vec2 at, pen load)
{
    const vec2 foot = landing(sheet, at, 1), bed = moved(foot, 0, -6);
    draw_box(sheet, bed, 16, 14, (pen){SILT_STEEL, .color = 0xa04838});
    draw_box(sheet, moved(bed, 0, -12), 18, 3, shaded(IRON, 1.3F));
    for (int side = -1; side <= 1; side += 2) {
        draw_box(sheet, moved(bed, 6 * (float)side, 0), 1, 12, (pen){SILT_STEEL, .color = 0x783028});
        draw_oval(sheet, moved(foot, 9 * (float)side, -5), (vec2){4.6F, 4.6F}, 0, IRON);
        draw_oval(sheet, moved(foot, 9 * (float)side, -5), (vec2){2, 2}, 0, shaded(IRON, 0.5F));
    }
    draw_triangle(sheet, moved(bed, -16, -15), moved(bed, 16, -15), moved(bed, 0, -24), load);
}

void place_keg(sheet *sheet, vec2 at)
{
    const vec2 foot = landing(sheet, at, 1);
    draw_box(sheet, foot, 7, 18, (pen){SILT_WOOD, .color = 0xb84030});
    draw_box(sheet, moved(foot, 0, -3), 8, 12, (pen){SILT_WOOD, .color = 0xd05038});
    draw_box(sheet, moved(foot, 0, -3), 5, 12, GUNPOWDER);
}
