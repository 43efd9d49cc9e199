// Storing routes and following them. A route only sets its body's velocity, so that contacts see the body
// move.
#include "bodies/actors/routes.h"

#include "bodies/solver/stepper.h"

bool sl_route_set(bodies *bodies, route wanted, const silt_point *points)
{
    components *components = &bodies->components;
    if (!ARRAY_RESERVE(bodies->heap, components->routes, components->routes.count + (wanted.count > 0)) ||
        !ARRAY_RESERVE(bodies->heap, components->route_points,
                       (size_t)components->route_points.count + wanted.count))
        return false;
    const uint32_t place =
        sl_table_lower_bound(components->routes.at, sizeof(route), components->routes.count, wanted.slot);
    const route *old = TABLE_FIND(components->routes, wanted.slot);
    const uint32_t removed = old ? old->count : 0;
    if (removed == 0 && wanted.count == 0)
        return true;
    wanted.first = place < components->routes.count ? components->routes.at[place].first
                                                    : components->route_points.count;
    sl_table_splice(components->route_points.at, sizeof(position), &components->route_points.count,
                    wanted.first, removed, NULL, wanted.count);
    for (uint32_t i = 0; points && i < wanted.count; i++)
        components->route_points.at[wanted.first + i] = position_from_point(points[i]);
    for (uint32_t i = place; i < components->routes.count; i++)
        components->routes.at[i].first += wanted.count - removed;
    sl_table_splice(components->routes.at, sizeof(route), &components->routes.count, place, removed > 0,
                    &wanted, wanted.count > 0);
    return true;
}

void sl_route_remove(bodies *bodies, uint32_t slot)
{
    // An empty route needs no memory, so this cannot fail.
    (void)sl_route_set(bodies, (route){.slot = slot}, NULL);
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

void sl_follow_routes(const stepper *stepper)
{
    bodies *bodies = stepper->bodies;
    const float seconds = stepper->rules.seconds;
    // The loop runs backward because it removes the routes that have ended.
    for (uint32_t i = bodies->components.routes.count; i-- > 0;) {
        route *route = &bodies->components.routes.at[i];
        if (bodies_set_of(bodies, route->slot) != SET_AWAKE)
            continue;
        body *body = bodies_at(bodies, route->slot);
        const bool ended = route_has_ended(route);
        const position goal = follow(&bodies->components, route, body->at, route->speed * seconds);
        body->velocity = vec_scale(position_sub(goal, body->at), 1 / seconds);
        if (ended)
            sl_route_remove(bodies, route->slot);
    }
}
