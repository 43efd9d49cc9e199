// Draws a joint as a line between its ends: a rod as a bar, a rope as a cord and a spring as a zigzag. A kind
// whose ends are close together also has a stud on its first body. Motors are not drawn.
#include "render/joints.h"

#include "bodies/joints/kinds.h"
#include "bodies/joints/measure.h"

// Sizes are in world pixels, and colours are in memory order.
typedef struct stroke {
    float half_width, amplitude;
    uint32_t color;
    float stud_radius;
} stroke;

static const stroke STROKES[JOINT_KIND_COUNT] = {
    [SILT_JOINT_ROD] = {1, 0, 0xd0c0b0, 0},          [SILT_JOINT_ROPE] = {0.6F, 0, 0x78b0d8, 0},
    [SILT_JOINT_SPRING] = {0.5F, 2.5F, 0x74c6f0, 0}, [SILT_JOINT_HINGE] = {0.6F, 0, 0xe8e0d8, 1.5F},
    [SILT_JOINT_WELD] = {0.6F, 0, 0x787068, 1.2F},   [SILT_JOINT_SLIDER] = {0.8F, 0, 0xd0c0b0, 1.5F},
    [SILT_JOINT_WHEEL] = {0.8F, 0, 0x74c6f0, 1.5F},  [SILT_JOINT_GRAB] = {0.4F, 0, 0xffffff, 1.2F},
};
static const float MIN_HALF_WIDTH = 0.35F; // Picture pixels. A joint stays visible in a zoomed-out view.
static const float COILS = 7; // This many periods read as a spring both stretched and compressed.
static const float MIN_SLOPE =
    0.01F; // A flatter line is tested in every column, to avoid dividing by almost 0.

enum {
    STROKE_REACH = 4, // World pixels. No stroke reaches this far from its joint's axis,
    EDGE_REACH = 2    // and its antialiased edge adds fewer than this many picture pixels.
};

// A triangle wave with a period of 1 and an amplitude of 1, which starts at 0.
static float zigzag(float phase)
{
    return 4 * fabsf(phase + 0.75F - floorf(phase + 0.75F) - 0.5F) - 1;
}

// Narrows `part` to the columns in which row `y` comes within `reach` of a line.
static box row_near(box part, int32_t y, vec from, vec axis, float reach)
{
    if (fabsf(axis.y) < MIN_SLOPE)
        return part;
    const float crossing = from.x + ((float)y + 0.5F - from.y) * axis.x / axis.y,
                spread = reach / fabsf(axis.y);
    part.x0 = floor_i(clamp_f(crossing - spread, (float)part.x0, (float)part.x1));
    part.x1 = floor_i(clamp_f(crossing + spread + 1, (float)part.x0, (float)part.x1));
    return part;
}

static void draw_line(const strip *strip, vec from, vec to, stroke stroke)
{
    const float zoom = strip->canvas->view.zoom,
                length = max_f(vec_length(vec_sub(to, from)), MIN_NORMALIZABLE_LENGTH);
    const float half_width = max_f(stroke.half_width * zoom, MIN_HALF_WIDTH),
                amplitude = stroke.amplitude * zoom;
    const float reach = half_width + amplitude + 1;
    const box first = canvas_box_around(from, reach), last = canvas_box_around(to, reach);
    const box part = box_intersect(strip->part, (box){min_i(first.x0, last.x0), min_i(first.y0, last.y0),
                                                      max_i(first.x1, last.x1), max_i(first.y1, last.y1)});
    if (box_is_empty(part))
        return;
    const vec axis = vec_unit_or(vec_sub(to, from), (vec){1, 0});
    // This factor turns a distance measured across the joint's axis into the distance to the zigzag's slanted
    // line.
    const float slant_cosine = 1 / sqrtf(1 + square(4 * COILS * amplitude / length));
    for (int32_t y = part.y0; y < part.y1; y++) {
        const box row = row_near(part, y, from, axis, reach);
        for (int32_t x = row.x0; x < row.x1; x++) {
            const vec offset = vec_sub((vec){(float)x + 0.5F, (float)y + 0.5F}, from);
            const float along = vec_dot(offset, axis), across = vec_dot(offset, vec_perp(axis));
            const float clamped_along = clamp_f(along, 0, length);
            const vec from_line = {along - clamped_along,
                                   (across - amplitude * zigzag(COILS * clamped_along / length)) *
                                       slant_cosine};
            const float cover =
                min_f(min_f(half_width + 0.5F - vec_length(from_line), reach - fabsf(across)), 1);
            if (cover > 0)
                blend_color(strip->canvas, x, y, stroke.color, color_fraction(cover));
        }
    }
}

bool sl_find_joints_in_view(silt_world *world, const canvas *canvas, joint_list *joints)
{
    const box near = box_grow(canvas_pixels(canvas, EDGE_REACH), STROKE_REACH);
    return sl_joint_grid_search(&world->joint_grid, &world->bodies, near, joints);
}

void sl_draw_joints(const strip *strip, const joint_list *joints)
{
    const bodies *bodies = &strip->canvas->world->bodies;
    for (uint32_t i = 0; i < joints->count; i++) {
        const joint *joint = &bodies->components.joints.at[joints->at[i]];
        const stroke style = STROKES[joint->kind];
        if (style.half_width == 0)
            continue;
        const vec from = canvas_point(strip->canvas, sl_joint_end(bodies, joint, 0));
        const vec to = canvas_point(strip->canvas, sl_joint_end(bodies, joint, 1));
        if (from.x != to.x || from.y != to.y)
            draw_line(strip, from, to, style);
        if (style.stud_radius > 0)
            draw_line(strip, from, from, (stroke){.half_width = style.stud_radius, .color = style.color});
    }
}
