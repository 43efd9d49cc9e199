// Shapes for drawing maps.
#include "sheet.h"

dot *sheet_at(const sheet *sheet, int x, int y)
{
    const bool inside = x >= 0 && y >= 0 && x < sheet->width && y < sheet->height;
    return inside ? &sheet->dots[y * sheet->width + x] : NULL;
}

bool sheet_is(const sheet *sheet, int x, int y, uint8_t material)
{
    const dot *dot = sheet_at(sheet, x, y);
    return dot && dot->material == material;
}

float sheet_reach(const sheet *sheet, vec2 at, int direction)
{
    int y = (int)at.y;
    while (sheet_is(sheet, (int)at.x, y, SILT_AIR))
        y += direction;
    return (float)y;
}

void draw_dot(sheet *sheet, int x, int y, pen pen)
{
    dot *target = sheet_at(sheet, x, y);
    if (target && (!pen.behind || target->material == SILT_AIR))
        *target = (dot){pen.texture ? pen.texture(pen.color, x, y) : pen.color, pen.material};
}

void draw_rect(sheet *sheet, silt_rect rect, pen pen)
{
    for (int y = rect.y; y < rect.y + rect.height; y++)
        for (int x = rect.x; x < rect.x + rect.width; x++)
            draw_dot(sheet, x, y, pen);
}

static bool is_left_of(vec2 from, vec2 to, int x, int y)
{
    return (to.x - from.x) * ((float)y - from.y) < (to.y - from.y) * ((float)x - from.x);
}

void draw_triangle(sheet *sheet, vec2 a, vec2 b, vec2 c, pen pen)
{
    const int x0 = (int)fminf(a.x, fminf(b.x, c.x)), x1 = (int)fmaxf(a.x, fmaxf(b.x, c.x));
    const int y0 = (int)fminf(a.y, fminf(b.y, c.y)), y1 = (int)fmaxf(a.y, fmaxf(b.y, c.y));
    for (int y = y0; y <= y1; y++)
        for (int x = x0; x <= x1; x++)
            if ((is_left_of(a, b, x, y) + is_left_of(b, c, x, y) + is_left_of(c, a, x, y)) % 3 == 0)
                draw_dot(sheet, x, y, pen);
}

static float wander(int x, int y, float roughness)
{
    const float broad = perlin_noise((float)x, (float)y, 5 * roughness + 1);
    return roughness * (broad + perlin_noise((float)y, (float)x, 1.7F * roughness + 1) / 3);
}

void draw_line(sheet *sheet, vec2 from, vec2 to, float radius, float roughness, pen pen)
{
    const float reach = radius + 2 * roughness + 1, dx = to.x - from.x, dy = to.y - from.y;
    for (int y = (int)(fminf(from.y, to.y) - reach); y <= (int)(fmaxf(from.y, to.y) + reach); y++) {
        for (int x = (int)(fminf(from.x, to.x) - reach); x <= (int)(fmaxf(from.x, to.x) + reach); x++) {
            const vec2 p = {(float)x - from.x, (float)y - from.y};
            const float along = fminf(fmaxf((p.x * dx + p.y * dy) / fmaxf(dx * dx + dy * dy, 1), 0), 1);
            if (hypotf(p.x - along * dx, p.y - along * dy) < radius + wander(x, y, roughness))
                draw_dot(sheet, x, y, pen);
        }
    }
}

void draw_oval(sheet *sheet, vec2 centre, vec2 radii, float roughness, pen pen)
{
    const float least = fminf(radii.x, radii.y), reach = 1 + (2 * roughness + 1) / least;
    for (int y = (int)(centre.y - radii.y * reach); y <= (int)(centre.y + radii.y * reach); y++)
        for (int x = (int)(centre.x - radii.x * reach); x <= (int)(centre.x + radii.x * reach); x++)
            if (hypotf(((float)x - centre.x) / radii.x, ((float)y - centre.y) / radii.y) <
                1 + wander(x, y, roughness) / least)
                draw_dot(sheet, x, y, pen);
}
