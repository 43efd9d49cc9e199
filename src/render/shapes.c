// Each pixel of the picture looks up what the shape has under it, so a turned shape has no holes. It averages
// over its own area, which smooths the edges and still shows square pixels in a close view.
#include "render/shapes.h"

#include "bodies/query/shape_distance.h"
#include "render/glow.h"
#include "render/water.h"

// Picture pixels. In a zoomed-out view a shape fades out over this distance, so a thin one stays visible.
static const float FADE_DISTANCE = 0.75F;

// A row that crosses a shape's picture at a smaller slope is not clipped, to avoid dividing by almost 0.
static const float MIN_SLOPE = 1e-3F;

// `opacity` is out of COLOR_ONE.
typedef struct sample {
    uint32_t color, opacity;
} sample;

static sample sample_pixel(const canvas *canvas, const shape *shape, cell at)
{
    const pixel value = shape_pixel(shape, at);
    if (value.material == SILT_AIR)
        return (sample){0, 0};
    return (sample){shaded_color(canvas, value, at), COLOR_ONE};
}

// Colours are weighted by their opacity, so that the air adds no dark fringe.
static sample mix_samples(sample a, sample b, uint32_t fraction)
{
    const uint32_t of_a = a.opacity * (COLOR_ONE - fraction), of_b = b.opacity * fraction;
    if (of_a == 0 || of_b == 0)
        return (sample){of_a ? a.color : b.color, (of_a + of_b) / COLOR_ONE};
    const uint32_t share = a.opacity == b.opacity ? fraction : of_b * COLOR_ONE / (of_a + of_b);
    return (sample){mix_colors(a.color, b.color, share), (of_a + of_b) / COLOR_ONE};
}

// Averages a pixel with the one to its right, which has `fraction` of the weight.
static sample sample_pair(const canvas *canvas, const shape *shape, cell left, uint32_t fraction)
{
    const sample first = sample_pixel(canvas, shape, left);
    if (fraction == 0)
        return first;
    return mix_samples(first, sample_pixel(canvas, shape, (cell){left.x + 1, left.y}), fraction);
}

// For a zoom of 1 or more. The picture's pixel is then a square that covers at most 2 x 2 of the shape's.
static sample sample_magnified(const canvas *canvas, const shape *shape, vec point)
{
    const float zoom = canvas->view.zoom, half = 0.5F / zoom;
    const cell first = {floor_i(point.x - half), floor_i(point.y - half)};
    const uint32_t across = color_fraction(clamp_f((point.x + half - (float)(first.x + 1)) * zoom, 0, 1));
    const uint32_t down = color_fraction(clamp_f((point.y + half - (float)(first.y + 1)) * zoom, 0, 1));
    const sample upper = sample_pair(canvas, shape, first, across);
    if (down == 0)
        return upper;
    return mix_samples(upper, sample_pair(canvas, shape, (cell){first.x, first.y + 1}, across), down);
}

static sample sample_minified(const canvas *canvas, const shape *shape, vec point)
{
    const cell under = {floor_i(point.x), floor_i(point.y)};
    if (shape_has(shape, under))
        return sample_pixel(canvas, shape, under);
    const float reach = FADE_DISTANCE / canvas->view.zoom;
    shape_point nearest;
    if (!sl_shape_nearest(shape, point, reach, &nearest))
        return (sample){0, 0};
    return (sample){sample_pixel(canvas, shape, nearest.pixel).color,
                    color_fraction(1 - nearest.distance / reach)};
}

// Narrows a row to the columns in which one coordinate of the shape's picture is from `min` to `max`. That
// coordinate is `start` in column 0, and grows by `slope` for each column.
static box clip_row(box row, float start, float slope, float min, float max)
{
    if (fabsf(slope) < MIN_SLOPE)
        return row;
    const float first = (min - start) / slope, second = (max - start) / slope;
    return (box){floor_i(clamp_f(min_f(first, second), (float)row.x0, (float)row.x1)), row.y0,
                 floor_i(clamp_f(max_f(first, second) + 1, (float)row.x0, (float)row.x1)), row.y1};
}

static void draw_row(const canvas *canvas, const pose *pose, box row, tint tint, int32_t world_y)
{
    const shape *shape = pose->shape;
    const float scale = 1 / canvas->view.zoom;
    const vec offset = vec_sub((vec){0.5F, (float)row.y0 + 0.5F}, canvas_point(canvas, pose->at));
    const vec start = vec_add(vec_unrotate(vec_scale(offset, scale), pose->turn), shape->mass.center);
    const vec slope = vec_unrotate((vec){scale, 0}, pose->turn);
    const box bounds = box_grow(shape->bounds, (int32_t)scale + 1);
    row = clip_row(row, start.x, slope.x, (float)bounds.x0, (float)bounds.x1);
    row = clip_row(row, start.y, slope.y, (float)bounds.y0, (float)bounds.y1);
    for (int32_t x = row.x0; x < row.x1; x++) {
        const vec point = vec_add_scaled(start, slope, (float)x);
        const sample found =
            scale > 1 ? sample_minified(canvas, shape, point) : sample_magnified(canvas, shape, point);
        if (found.opacity > 0)
            blend_color(canvas, x, row.y0, tinted(found.color, tint, world_y), found.opacity);
    }
}

void sl_draw_shape(const strip *strip, const body *body)
{
    const canvas *canvas = strip->canvas;
    const pose pose = pose_of(&canvas->world->bodies, body);
    const box pixels = pose_bounds(&pose);
    const box part = box_intersect(
        strip->part,
        box_union(canvas_box_around(canvas_point(canvas, pixel_corner((cell){pixels.x0, pixels.y0})), 1),
                  canvas_box_around(canvas_point(canvas, pixel_corner((cell){pixels.x1, pixels.y1})), 1)));
    const tint tint = sl_find_tint(canvas, box_grow(pixels, 1));
    for (int32_t y = part.y0; y < part.y1 && part.x0 < part.x1; y++)
        draw_row(canvas, &pose, (box){part.x0, y, part.x1, y + 1}, tint, strip->rows[y - strip->part.y0]);
}
