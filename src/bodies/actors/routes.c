// Storing routes and following them. A route only sets its body's velocity, so that contacts see the body
// move.
#include "bodies/actors/routes.h"

#include "bodies/solver/stepper.h"

bool sl_routes_reserve(bodies *bodies, uint32_t routes, size_t points, uint32_t slots)
{
    components *components = &bodies->components;
    return TABLE_RESERVE(bodies->heap, components->routes, routes, slots) &&
           sl_table_reserve_pool(TABLE_VIEW(components->routes), ARRAY_VIEW(components->route_points),
                                 bodies->heap, points);
}

bool sl_route_set(bodies *bodies, route wanted, const silt_point *points)
{
    if (!sl_routes_reserve(bodies, wanted.count > 0, wanted.count, wanted.slot + 1))
        return false;
    sl_route_remove(bodies, wanted.slot);
    if (wanted.count == 0)
        return true;
    components *components = &bodies->components;
    wanted.first = components->route_points.count;
    components->route_points.count += wanted.count;
    for (uint32_t i = 0; points && i < wanted.count; i++)
        components->route_points.at[wanted.first + i] = position_from_point(points[i]);
    (void)TABLE_INSERT(components->routes, &wanted);
    return true;
}

void sl_route_remove(bodies *bodies, uint32_t slot)
{
    TABLE_REMOVE(bodies->components.routes, slot);
}

void sl_route_remove_if_arrived(bodies *bodies, uint32_t slot)
{
    const route *route = TABLE_FIND(bodies->components.routes, slot);
    if (route && route->is_target && route_has_ended(route))
        sl_route_remove(bodies, slot);
}

// Returns the point `distance` px further along a route than `at`, and advances the route's leg.
static position follow(const components *components, route *route, position at, float distance)
{
    const uint32_t period = route_period(route);
    // A body goes at most one lap in a step. Otherwise this loop would never end on a route of zero length.
    for (uint32_t legs = 0; legs < period && !route_has_ended(route); legs++) {
        const uint32_t index = route->leg < route->count ? route->leg : period - route->leg;
        const position goal = components->route_points.at[route->first + index];
        const vec offset = position_sub(goal, at);
        const float length = vec_length(offset);
        if (length > distance)
            return position_add(at, vec_scale(offset, distance / length));
        at = goal;
        distance -= length;
        route->leg = (route->leg + 1) % period;
    }
    return at;
}

void sl_follow_routes(stepper *stepper)
{
    bodies *bodies = stepper->bodies;
    const float seconds = stepper->rules.seconds;
    if (!sl_bodies_list_awake(bodies, TABLE_VIEW(bodies->components.routes), &stepper->listed))
        return;
    for (uint32_t i = 0; i < stepper->listed.count; i++) {
        route *route = TABLE_FIND(bodies->components.routes, stepper->listed.at[i]);
        body *body = bodies_at(bodies, route->slot);
        const bool ended = route_has_ended(route);
        const position goal = follow(&bodies->components, route, body->at, route->speed * seconds);
        body->velocity = vec_scale(position_sub(goal, body->at), 1 / seconds);
        if (ended && route->is_target)
            body->spin = 0;
        if (ended)
            sl_route_remove(bodies, route->slot);
    }
}
