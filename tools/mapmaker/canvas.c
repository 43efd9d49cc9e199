// Fills rectangles, triangles, lines and ellipses on a canvas.
#include "canvas.h"

map_pixel *canvas_at(const canvas *canvas, int x, int y)
{
    const bool inside = x >= 0 && y >= 0 && x < canvas->width && y < canvas->height;
    return inside ? &canvas->pixels[y * canvas->width + x] : NULL;
}

bool canvas_has_material(const canvas *canvas, int x, int y, uint8_t material)
{
    const map_pixel *pixel = canvas_at(canvas, x, y);
    return pixel && pixel->material == material;
}

float canvas_find_surface(const canvas *canvas, vec2 at, int direction)
{
    int y = (int)at.y;
    while (canvas_has_material(canvas, (int)at.x, y, SILT_AIR))
        y += direction;
    return (float)y;
}

void draw_pixel(canvas *canvas, int x, int y, pen pen)
{
    map_pixel *target = canvas_at(canvas, x, y);
    if (target && (!pen.only_air || target->material == SILT_AIR))
        *target = (map_pixel){pen.texture ? pen.texture(pen.color, x, y) : pen.color, pen.material};
}

void draw_rect(canvas *canvas, silt_rect rect, pen pen)
{
    for (int y = rect.y; y < rect.y + rect.height; y++)
        for (int x = rect.x; x < rect.x + rect.width; x++)
            draw_pixel(canvas, x, y, pen);
}

static bool is_left_of(vec2 from, vec2 to, int x, int y)
{
    return (to.x - from.x) * ((float)y - from.y) < (to.y - from.y) * ((float)x - from.x);
}

// A point is inside if it is on the same side of all three edges.
static bool is_in_triangle(vec2 a, vec2 b, vec2 c, int x, int y)
{
    const bool side = is_left_of(a, b, x, y);
    return is_left_of(b, c, x, y) == side && is_left_of(c, a, x, y) == side;
}

void draw_triangle(canvas *canvas, vec2 a, vec2 b, vec2 c, pen pen)
{
    const int x0 = (int)fminf(a.x, fminf(b.x, c.x)), x1 = (int)fmaxf(a.x, fmaxf(b.x, c.x));
    const int y0 = (int)fminf(a.y, fminf(b.y, c.y)), y1 = (int)fmaxf(a.y, fmaxf(b.y, c.y));
    for (int y = y0; y <= y1; y++)
        for (int x = x0; x <= x1; x++)
            if (is_in_triangle(a, b, c, x, y))
                draw_pixel(canvas, x, y, pen);
}

static float edge_noise(int x, int y, float roughness)
{
    const float broad = perlin_noise((float)x, (float)y, 5 * roughness + 1);
    return roughness * (broad + perlin_noise((float)y, (float)x, 1.7F * roughness + 1) / 3);
}

void draw_line(canvas *canvas, vec2 from, vec2 to, float radius, float roughness, pen pen)
{
    const float extent = radius + 2 * roughness + 1, dx = to.x - from.x, dy = to.y - from.y;
    for (int y = (int)(fminf(from.y, to.y) - extent); y <= (int)(fmaxf(from.y, to.y) + extent); y++) {
        for (int x = (int)(fminf(from.x, to.x) - extent); x <= (int)(fmaxf(from.x, to.x) + extent); x++) {
            const vec2 p = {(float)x - from.x, (float)y - from.y};
            const float along = fminf(fmaxf((p.x * dx + p.y * dy) / fmaxf(dx * dx + dy * dy, 1), 0), 1);
            if (hypotf(p.x - along * dx, p.y - along * dy) < radius + edge_noise(x, y, roughness))
                draw_pixel(canvas, x, y, pen);
        }
    }
}

void draw_oval(canvas *canvas, vec2 centre, vec2 radii, float roughness, pen pen)
{
    const float min_radius = fminf(radii.x, radii.y), extent = 1 + (2 * roughness + 1) / min_radius;
    for (int y = (int)(centre.y - radii.y * extent); y <= (int)(centre.y + radii.y * extent); y++)
        for (int x = (int)(centre.x - radii.x * extent); x <= (int)(centre.x + radii.x * extent); x++)
            if (hypotf(((float)x - centre.x) / radii.x, ((float)y - centre.y) / radii.y) <
                1 + edge_noise(x, y, roughness) / min_radius)
                draw_pixel(canvas, x, y, pen);
}
