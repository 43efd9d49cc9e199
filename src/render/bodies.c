// Draws each circle as an antialiased disc, lit from above, with a dot that shows its rotation.
#include "render/bodies.h"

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

static bool draw_body(void *context, const body *body)
{
    const strip *strip = context;
    const canvas *canvas = strip->canvas;
    const vec center = canvas_point(canvas, body->at);
    const float radius = max_f(body->radius * canvas->view.zoom, MIN_DISC_RADIUS);
    const bool dotted = radius >= MIN_DOTTED_RADIUS;
    const vec dot = dotted ? vec_scale(vec_from_angle(body->angle), DOT_DISTANCE * radius) : (vec){0, 0};
    const float shade_gradient = SHADE_PER_RADIUS / radius;
    const uint32_t color = swap_red_blue(canvas->world->bodies.cold.at[body->slot].color);
    const box part = box_intersect(strip->part, canvas_box_around(center, radius));
    for (int32_t y = part.y0; y < part.y1; y++) {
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
    return true;
}

void sl_draw_bodies(const strip *strip)
{
    struct strip context = *strip;
    sl_bodies_visit_except(&strip->canvas->world->bodies, BODY_SENSOR | BODY_SHAPE,
                           box_grow(strip->pixels, 1), draw_body, &context);
}
