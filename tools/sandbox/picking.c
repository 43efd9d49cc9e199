// Measures to the rim of each circle in range, and to the pixels of each shape.
#include "picking.h"

typedef struct pick_query {
    const silt_world *world;
    silt_point position;
    float range;
    body_point nearest;
    double gap;
} pick_query;

static void keep_if_nearer(pick_query *query, body_point point, double gap)
{
    if (gap < query->gap) {
        query->nearest = point;
        query->gap = gap;
    }
}

static void try_shape(pick_query *query, const silt_shape_state *shape)
{
    const double dx = query->position.x - shape->origin.x, dy = query->position.y - shape->origin.y;
    const double cosine = cosf(shape->angle), sine = sinf(shape->angle);
    const silt_point at = {dx * cosine + dy * sine, dy * cosine - dx * sine};
    const int reach = (int)query->range + 2;
    const SDL_Rect around = {(int)at.x - reach, (int)at.y - reach, 2 * reach + 1, 2 * reach + 1};
    const SDL_Rect bounds = {shape->bounds.x, shape->bounds.y, shape->bounds.width, shape->bounds.height};
    SDL_Rect part;
    if (!SDL_IntersectRect(&around, &bounds, &part))
        return;
    silt_pixel row[SILT_MAX_SHAPE_SIZE] = {0};
    for (int y = part.y; y < part.y + part.h; y++) {
        silt_shape_read(query->world, shape->id, (silt_rect){part.x, y, part.w, 1}, row, sizeof row);
        for (int x = part.x; x < part.x + part.w; x++) {
            const silt_point nearest = {SDL_clamp(at.x, x, x + 1), SDL_clamp(at.y, y, y + 1)};
            if (row[x - part.x].material != SILT_AIR)
                keep_if_nearer(query, (body_point){shape->id, {(float)nearest.x, (float)nearest.y}},
                               distance_between(at, nearest));
        }
    }
}

static bool try_body(void *context, silt_body body, uint64_t user_data)
{
    (void)user_data;
    pick_query *query = context;
    silt_shape_state shape;
    silt_body_state circle;
    if (silt_body_is_shape(query->world, body) &&
        silt_shape_get(query->world, body, &shape, sizeof shape) == SILT_OK)
        try_shape(query, &shape);
    else if (silt_body_get(query->world, body, &circle, sizeof circle) == SILT_OK)
        keep_if_nearer(query, (body_point){.body = body},
                       distance_between(circle.position, query->position) - circle.radius);
    return true;
}

body_point pick_body(const silt_world *world, silt_point position, float range)
{
    pick_query query = {world, position, range, .gap = range};
    silt_visit_circle(world, position, range, SILT_ALL_CATEGORIES, try_body, &query);
    return query.nearest;
}

silt_vec body_point_offset(const silt_world *world, body_point point)
{
    silt_shape_state shape;
    if (!silt_body_is_shape(world, point.body) ||
        silt_shape_get(world, point.body, &shape, sizeof shape) != SILT_OK)
        return (silt_vec){0, 0};
    return (silt_vec){point.in_picture.x - shape.center.x, point.in_picture.y - shape.center.y};
}
