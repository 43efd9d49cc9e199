// Arranges rocks and boxes, and makes their pixels.
#include "bench/shapes.h"

#include "common/noise.h"

#include <math.h>
#include <stdlib.h>

enum {
    // Lengths are in px.
    GRAVITY = 400,
    ROCKS = 2000,
    ROCK_COLUMNS = 43,
    ROCK_KINDS = 40,
    PYRAMID_ROWS = 40,
    BOX_SIDE = 20,
    BOX_SPACING = BOX_SIDE + 1
};

void arrange_rubble(circle_box *box, uint32_t scale)
{
    const uint32_t columns = ROCK_COLUMNS * scale;
    *box = (circle_box){.width = (int32_t)columns * BENCH_PICTURE + BENCH_PICTURE / 2,
                        .height = (ROCKS / ROCK_COLUMNS + 3) * BENCH_PICTURE,
                        .gravity = GRAVITY,
                        .friction = 0.6F,
                        .pixel_walls = true,
                        .form = FORM_ROCK,
                        .count = ROCKS * scale};
    box->circles = calloc(box->count, sizeof *box->circles);
    for (uint32_t i = 0; box->circles && i < box->count; i++) {
        const uint32_t column = i % columns, row = i / columns;
        const int kind = (int)(i % ROCK_KINDS);
        box->circles[i] =
            (circle){.at = {20.0 + BENCH_PICTURE * column, box->height - 20.0 - BENCH_PICTURE * row},
                     .radius = 6 + 6 * white_noise(kind, 0),
                     .angle = 6 * white_noise((int)i, 1) - 3,
                     .lumps = {6 * white_noise(kind, 2), 6 * white_noise(kind, 3)}};
    }
}

void arrange_pyramid(circle_box *box, uint32_t scale)
{
    const int32_t pitch = (PYRAMID_ROWS + 2) * BOX_SPACING;
    *box = (circle_box){.width = pitch * (int32_t)scale,
                        .height = (PYRAMID_ROWS + 2) * BOX_SIDE,
                        .gravity = GRAVITY,
                        .friction = 0.6F,
                        .pixel_walls = true,
                        .form = FORM_BOX,
                        .count = PYRAMID_ROWS * (PYRAMID_ROWS + 1) / 2 * scale};
    circle *next = box->circles = calloc(box->count, sizeof *box->circles);
    for (int32_t left = 0; next && left < box->width; left += pitch)
        for (int32_t row = 0; row < PYRAMID_ROWS; row++)
            for (int32_t column = 0; column < PYRAMID_ROWS - row; column++)
                *next++ = (circle){.at = {left + BOX_SPACING * (1.5 + column + row / 2.0),
                                          box->height - BOX_SIDE * (row + 0.5)},
                                   .radius = BOX_SIDE / 2.0F};
}

double rock_reach(const circle *rock, double direction)
{
    return rock->radius *
           (1 + 0.15 * sin(3 * direction + rock->lumps[0]) + 0.1 * sin(5 * direction + rock->lumps[1]));
}

bool form_covers(body_form form, const circle *body, double x, double y)
{
    if (form == FORM_BOX)
        return fmax(fabs(x), fabs(y)) < body->radius;
    return hypot(x, y) < rock_reach(body, atan2(y, x));
}

silt_status create_bench_shape(silt_world *world, const silt_body_def *def, body_form form,
                               const circle *body)
{
    silt_pixel pixels[BENCH_PICTURE * BENCH_PICTURE] = {{0}};
    for (int y = 0; y < BENCH_PICTURE; y++)
        for (int x = 0; x < BENCH_PICTURE; x++)
            if (form_covers(form, body, x + 0.5 - BENCH_PICTURE / 2.0, y + 0.5 - BENCH_PICTURE / 2.0))
                pixels[y * BENCH_PICTURE + x] =
                    (silt_pixel){130, 130, 135, SILT_PIXEL_SOLID | SILT_PIXEL_DESTRUCTIBLE, SILT_STONE};
    silt_shape_def shape;
    silt_shape_def_init(&shape, sizeof shape);
    shape.width = shape.height = BENCH_PICTURE;
    shape.pixels = pixels;
    return silt_shape_create(world, def, &shape, NULL);
}

void read_bench_shape(const silt_shape_state *state, circle *body)
{
    const double cosine = cos((double)state->angle), sine = sin((double)state->angle);
    body->at = (silt_point){state->origin.x + BENCH_PICTURE / 2.0 * (cosine - sine),
                            state->origin.y + BENCH_PICTURE / 2.0 * (sine + cosine)};
    body->angle = state->angle;
}
