// Draws the bodies in a fixed order. A circle is an antialiased disc, lit from above, with a dot that shows
// its rotation.
#include "render/bodies.h"

#include "render/shapes.h"
#include "render/water.h"
#include "render/waterline.h"

static const float MIN_DISC_RADIUS = 0.6F; // Picture pixels. A smaller disc could fall between pixel centres.
static const float MIN_DOTTED_RADIUS = 4;  // Picture pixels. On a smaller disc the dot would only be noise.

// These are fractions of the radius, which keep the dot well inside the rim.
static const float DOT_DISTANCE = 0.6F, DOT_RADIUS = 0.17F;

// Shade is the fraction of black that is mixed into the body's colour.
static const float CENTER_SHADE = 0.15F;    // This leaves room for the top to be brighter than the centre.
static const float SHADE_PER_RADIUS = 0.2F; // The gain from the centre to the bottom, enough to look round.
static const float SIDE_LIGHT =
    0.4F; // The gradient across, relative to that down: the light is at the top left.
static const float DOT_SHADE = 0.35F; // The dot is dark enough to show on the shaded side too.

// The fraction of a pixel that a disc covers, given the offset between their centres.
static float disc_coverage(vec offset, float radius)
{
    return clamp_f(radius + 0.5F - vec_length(offset), 0, 1);
}

static void draw_circle(const strip *strip, const body *body)
{
    const canvas *canvas = strip->canvas;
    const vec center = canvas_point(canvas, body->at);
    const float radius = max_f(body->radius * canvas->view.zoom, MIN_DISC_RADIUS);
    const bool dotted = radius >= MIN_DOTTED_RADIUS;
    const vec dot = dotted ? vec_scale(vec_from_angle(body->angle), DOT_DISTANCE * radius) : (vec){0, 0};
    const float shade_gradient = SHADE_PER_RADIUS / radius;
    const tint tint = sl_find_tint(canvas, box_around(body->at, body->radius));
    const uint32_t own_color = swap_red_blue(canvas->world->bodies.cold.at[body->slot].color);
    const box part = box_intersect(strip->part, canvas_box_around(center, radius));
    for (int32_t y = part.y0; y < part.y1; y++) {
        const uint32_t color = tinted(own_color, tint, strip->rows[y - strip->part.y0]);
        for (int32_t x = part.x0; x < part.x1; x++) {
            const vec offset = vec_sub((vec){(float)x + 0.5F, (float)y + 0.5F}, center);
            const float in_dot = dotted ? disc_coverage(vec_sub(offset, dot), DOT_RADIUS * radius) : 0;
            const float shade = clamp_f(CENTER_SHADE + shade_gradient * (offset.y + SIDE_LIGHT * offset.x) +
                                            DOT_SHADE * in_dot,
                                        0, 1);
            blend_color(canvas, x, y, mix_colors(color, COLOR_BLACK, color_fraction(shade)),
                        color_fraction(disc_coverage(offset, radius)));
        }
    }
}

// From its high bits down, an entry holds a body's set, its slot and its place.
typedef struct draw_list {
    const bodies *bodies;
    heap *heap;
    uint32_t kind; // BODY_SHAPE to list shapes, or 0 to list circles
    ARRAY(uint64_t) entries;
} draw_list;

static bool list_body(void *context, const body *body)
{
    draw_list *list = context;
    if ((body->flags & BODY_SHAPE) != list->kind)
        return true;
    const body_place place = list->bodies->places.at[body->slot];
    const uint64_t order = (place >> PLACE_SET_SHIFT << PLACE_SET_SHIFT) | body->slot;
    return ARRAY_PUSH(list->heap, list->entries, order << 32 | place);
}

// The order of the grid depends on the world's history, so it must not decide which body covers which.
static bool draw_in_order(const strip *strip, bool shapes, int32_t margin)
{
    const bodies *bodies = &strip->canvas->world->bodies;
    draw_list list = {.bodies = bodies, .heap = bodies->heap, .kind = shapes ? BODY_SHAPE : 0};
    const bool listed =
        sl_bodies_visit_except(bodies, BODY_SENSOR, box_grow(strip->pixels, margin), list_body, &list);
    sl_sort_numbers(list.entries.at, list.entries.count);
    for (uint32_t i = 0; listed && i < list.entries.count; i++)
        sl_draw_liquid_under(strip, bodies_at_place(bodies, (body_place)list.entries.at[i]));
    for (uint32_t i = 0; listed && i < list.entries.count; i++) {
        const body *body = bodies_at_place(bodies, (body_place)list.entries.at[i]);
        if (shapes)
            sl_draw_shape(strip, body);
        else
            draw_circle(strip, body);
    }
    ARRAY_FREE(list.heap, list.entries);
    return listed;
}

bool sl_draw_shapes(const strip *strip)
{
    const int32_t picture_pixel = (int32_t)(1 / strip->canvas->view.zoom) + 1;
    return strip->canvas->world->bodies.shapes.count == 0 || draw_in_order(strip, true, picture_pixel);
}

bool sl_draw_circles(const strip *strip)
{
    return draw_in_order(strip, false, 1);
}
