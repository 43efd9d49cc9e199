// Draws the props. The numbers are sizes in px and factors of brightness, chosen by eye.
#include "props.h"

#include "lighting.h"
#include "pens.h"

static const uint32_t LAMPLIGHT = 0xffb450;

static pen shaded(pen pen, float brightness)
{
    pen.color = scale_color(pen.color, brightness);
    return pen;
}

static vec2 offset(vec2 from, float dx, float dy)
{
    return (vec2){from.x + dx, from.y + dy};
}

static vec2 find_surface(const canvas *canvas, vec2 at, int direction)
{
    return (vec2){at.x, canvas_find_surface(canvas, at, direction)};
}

static float random_at(vec2 at, int stream)
{
    return white_noise((int)at.x + 31 * stream, (int)at.y);
}

static void draw_box(canvas *canvas, vec2 foot, int half_width, int height, pen pen)
{
    draw_rect(canvas, (silt_rect){(int)foot.x - half_width, (int)foot.y - height, 2 * half_width, height},
              pen);
}

void draw_beam(canvas *canvas, vec2 from, vec2 to, float radius, pen pen)
{
    draw_line(canvas, from, to, radius, 0, shaded(pen, 0.65F));
    draw_line(canvas, offset(from, -0.5F, -0.5F), offset(to, -0.5F, -0.5F), radius - 0.7F, 0, pen);
    draw_line(canvas, offset(from, -radius / 2, -radius / 2), offset(to, -radius / 2, -radius / 2),
              radius / 4, 0, shaded(pen, 1.3F));
}

void plant_pine(canvas *canvas, vec2 at, float height)
{
    const vec2 foot = find_surface(canvas, at, 1);
    const pen needles = shaded((pen){SILT_WOOD, .color = 0x2a7454}, 0.85F + 0.4F * random_at(at, 0));
    draw_beam(canvas, offset(foot, 0, 2), offset(foot, 0, -height / 2), 1.5F + height / 50,
              shaded(TIMBER, 0.7F));
    const int tiers = 5;
    for (int tier = 0; tier < tiers; tier++) {
        const vec2 base = offset(foot, 0, -height * (0.16F + 0.14F * (float)tier));
        const vec2 tip = offset(base, 0, -height * 0.28F);
        const float half = height * (0.25F - 0.038F * (float)tier);
        draw_triangle(canvas, offset(base, -half, 1), offset(base, half, 1), tip, shaded(needles, 0.65F));
        draw_triangle(canvas, offset(base, -half, 0), offset(base, half / 3, -2), tip, needles);
        draw_triangle(canvas, offset(base, -half, 0), offset(base, -half / 2, -2), tip,
                      shaded(needles, 1.35F));
    }
}

void plant_oak(canvas *canvas, vec2 at, float height)
{
    static const uint32_t LEAVES[] = {0x58a040, 0xd89030, 0x88ac38, 0xc85c34};
    const vec2 foot = find_surface(canvas, at, 1), crown = offset(foot, 0, -height * 0.66F);
    const pen leaves = {SILT_WOOD, .color = LEAVES[(size_t)(random_at(at, 0) * 1000) % LENGTH_OF(LEAVES)]};
    draw_beam(canvas, offset(foot, 0, 2), crown, 1.5F + height / 36, shaded(TIMBER, 0.75F));
    for (int layer = 0; layer < 3; layer++) {
        const float radius = height * (0.17F - 0.045F * (float)layer), lift = height * 0.04F * (float)layer;
        for (int clump = 0; clump < 7; clump++) {
            const float angle = (float)clump + random_at(at, clump), distance = clump ? height * 0.2F : 0;
            draw_oval(canvas,
                      offset(crown, distance * cosf(angle) - lift / 2, 0.8F * distance * sinf(angle) - lift),
                      (vec2){radius, radius * 0.85F}, 1.6F, shaded(leaves, 0.6F + 0.3F * (float)layer));
        }
    }
}

void plant_grass(canvas *canvas, int from_x, int to_x)
{
    for (int x = from_x; x < to_x; x++) {
        const int ground = (int)canvas_find_surface(canvas, (vec2){(float)x, 0}, 1);
        const int height = 2 + (int)(4 * white_noise(x, 1) * white_noise(x / 5, 2) * 1.6F);
        draw_rect(canvas, (silt_rect){x, ground - height, 1, height},
                  (pen){SILT_WOOD, .color = white_noise(x, 3) < 0.5F ? 0x78c050 : 0x56a044});
        if (white_noise(x, 4) < 0.04F)
            draw_rect(canvas, (silt_rect){x, ground - height - 2, 1, 2},
                      (pen){SILT_WOOD, .color = x % 2 ? 0xffe070 : 0xff90a8});
    }
}

void plant_mushroom(canvas *canvas, vec2 at, float height, uint32_t color)
{
    const vec2 foot = find_surface(canvas, at, 1),
               top = offset(foot, height * (random_at(at, 0) - 0.5F) / 2, -height);
    const pen cap = {SILT_WOOD, .color = color};
    bake_point_light(canvas, foot, (vec2){2 * height, 2 * height}, scale_color(color, 0.6F));
    draw_beam(canvas, foot, top, 1.2F + height / 14, (pen){SILT_WOOD, .color = 0xd0d8c8});
    draw_oval(canvas, top, (vec2){height / 2, height / 5}, 0, shaded(cap, 0.6F));
    draw_oval(canvas, offset(top, 0, -height / 10), (vec2){height / 2.2F, height / 4.6F}, 0, cap);
    draw_oval(canvas, offset(top, -height / 7, -height / 5), (vec2){height / 7, height / 14}, 0,
              shaded(cap, 1.7F));
}

void grow_crystals(canvas *canvas, vec2 at, int direction, float size, uint32_t color)
{
    static const float LEANS[] = {-0.95F, 0.9F, -0.45F, 0.5F, 0};
    const vec2 root = offset(find_surface(canvas, at, direction), 0, 3 * (float)direction);
    bake_point_light(canvas, root, (vec2){2.2F * size, 2.2F * size}, scale_color(color, 0.8F));
    for (int i = 0; i < (int)LENGTH_OF(LEANS); i++) {
        const float lean = LEANS[i] + 0.3F * (random_at(at, i) - 0.5F),
                    length = size * (1 - 0.45F * fabsf(lean));
        const vec2 axis = {length * sinf(lean), -length * cosf(lean) * (float)direction};
        const vec2 tip = offset(root, axis.x, axis.y);
        for (int side = -1; side <= 1; side += 2) {
            const float out = 0.15F * (float)(side * direction);
            const vec2 shoulder = offset(root, 0.75F * axis.x - out * axis.y, 0.75F * axis.y + out * axis.x);
            const pen facet = {SILT_GLASS, .color = side < 0 ? lerp_color(color, 0xffffff, 0.4F)
                                                             : scale_color(color, 0.8F)};
            draw_triangle(canvas, root, shoulder, tip, facet);
        }
    }
}

void hang_stalactites(canvas *canvas, vec2 from, float width, float longest)
{
    const int spacing = 13;
    for (int x = 0; x < (int)width; x += spacing) {
        const vec2 at = offset(from, (float)x + 6 * random_at(from, x), 0),
                   root = offset(find_surface(canvas, at, -1), 0, -6);
        const map_pixel *rock = canvas_at(canvas, (int)root.x, (int)root.y);
        if (!rock || rock->material != SILT_STONE)
            continue;
        const float length = 10 + longest * random_at(at, 1) * random_at(at, 2), half = 3 + length / 9;
        const pen stone = {SILT_STONE, rock->color, .only_air = true};
        draw_triangle(canvas, offset(root, -half, 0), root, offset(root, 0, length), shaded(stone, 1.3F));
        draw_triangle(canvas, offset(root, half, 0), root, offset(root, 0, length), shaded(stone, 0.9F));
    }
}

void hang_lamp(canvas *canvas, vec2 at)
{
    const vec2 hook = find_surface(canvas, at, -1), flame = offset(hook, 0, 13);
    bake_point_light(canvas, offset(flame, 0, 6), (vec2){72, 64}, LAMPLIGHT);
    draw_line(canvas, hook, flame, 0.8F, 0, IRON);
    draw_box(canvas, offset(flame, 0, 6), 4, 12, shaded(IRON, 0.8F));
    draw_box(canvas, offset(flame, 0, 4), 3, 8, (pen){SILT_GLASS, .color = 0xffc850});
    draw_box(canvas, offset(flame, 0, 3), 1, 5, (pen){SILT_GLASS, .color = 0xfffbe0});
}

void build_cottage(canvas *canvas, vec2 at, int width, uint32_t roof)
{
    const vec2 foot = find_surface(canvas, at, 1), eaves = offset(foot, 0, -0.55F * (float)width);
    const float half = (float)width / 2;
    const pen tiles = {SILT_WOOD, roof, .texture = MASONRY.texture};
    draw_box(canvas, offset(foot, 0, 8), width / 2 + 1, 12, shaded(MASONRY, 0.8F));
    draw_box(canvas, offset(foot, 0, -4), width / 2, (int)(foot.y - eaves.y) - 3,
             (pen){SILT_WOOD, .color = 0xe8dcc0});
    draw_box(canvas, offset(eaves, half / 2, 0), 3, width * 2 / 5, MASONRY);
    draw_triangle(canvas, offset(eaves, -half - 6, 2), offset(eaves, half + 6, 2),
                  offset(eaves, 0, -0.9F * half), tiles);
    draw_box(canvas, offset(foot, -half / 2, -4), 4, 15, shaded(TIMBER, 0.7F));
    draw_box(canvas, offset(foot, half / 3, -9), 6, 11, shaded(TIMBER, 0.6F));
    draw_box(canvas, offset(foot, half / 3, -10), 5, 9, (pen){SILT_GLASS, .color = 0xffc850});
}

void place_cart(canvas *canvas, vec2 at, pen cargo)
{
    const vec2 foot = find_surface(canvas, at, 1), bed = offset(foot, 0, -6);
    draw_box(canvas, bed, 16, 14, (pen){SILT_STEEL, .color = 0xa04838});
    draw_box(canvas, offset(bed, 0, -12), 18, 3, shaded(IRON, 1.3F));
    for (int side = -1; side <= 1; side += 2) {
        draw_box(canvas, offset(bed, 6 * (float)side, 0), 1, 12, (pen){SILT_STEEL, .color = 0x783028});
        draw_oval(canvas, offset(foot, 9 * (float)side, -5), (vec2){4.6F, 4.6F}, 0, IRON);
        draw_oval(canvas, offset(foot, 9 * (float)side, -5), (vec2){2, 2}, 0, shaded(IRON, 0.5F));
    }
    draw_triangle(canvas, offset(bed, -16, -15), offset(bed, 16, -15), offset(bed, 0, -24), cargo);
}

void place_keg(canvas *canvas, vec2 at)
{
    const vec2 foot = find_surface(canvas, at, 1);
    draw_box(canvas, foot, 7, 18, (pen){SILT_WOOD, .color = 0xb84030});
    draw_box(canvas, offset(foot, 0, -3), 8, 12, (pen){SILT_WOOD, .color = 0xd05038});
    draw_box(canvas, offset(foot, 0, -3), 5, 12, GUNPOWDER);
}
