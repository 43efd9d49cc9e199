// Tests each body that the grid finds near an area for an exact overlap.
#include "bodies/query/area.h"

#include "bodies/query/overlap.h"
#include "bodies/query/shape_distance.h"

typedef struct area_search {
    const bodies *bodies;
    query_area area;
    silt_body_visitor *visit;
    void *context;
} area_search;

static double distance_to_interval(double value, double min, double max)
{
    if (value < min)
        return min - value;
    return value > max ? value - max : 0;
}

static bool overlaps_shape(const bodies *bodies, const query_area *area, const body *body)
{
    const pose pose = pose_of(bodies, body);
    if (area->min.x == area->max.x)
        return sl_shape_overlaps_circle(&pose, position_from_point(area->min), area->radius);
    return sl_shape_overlaps_box(
        &pose, (box){(int32_t)area->min.x, (int32_t)area->min.y, (int32_t)area->max.x, (int32_t)area->max.y});
}

static bool visit_if_overlapping(void *context, const body *body)
{
    const area_search *search = context;
    const query_area *area = &search->area;
    const silt_point at = position_to_point(body->at);
    const double x = distance_to_interval(at.x, area->min.x, area->max.x),
                 y = distance_to_interval(at.y, area->min.y, area->max.y);
    const double reach = (double)area->radius + (double)body->radius;
    if (!(body->category & area->mask) || x * x + y * y >= reach * reach)
        return true;
    if (body->flags & BODY_SHAPE && !overlaps_shape(search->bodies, area, body))
        return true;
    return search->visit(search->context, bodies_id(search->bodies, body->slot),
                         search->bodies->cold.at[body->slot].user_data);
}

void sl_bodies_visit_area(const bodies *bodies, query_area area, silt_body_visitor *visit, void *context)
{
    const box pixels = box_union(box_around(position_from_point(area.min), area.radius),
                                 box_around(position_from_point(area.max), area.radius));
    sl_bodies_visit_except(bodies, BODY_PROJECTILE, pixels, visit_if_overlapping,
                           &(area_search){bodies, area, visit, context});
}
