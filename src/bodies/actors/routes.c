// Kinematic bodies on routes. A route only sets the body's velocity, so that contacts see it move.
#include "bodies/stepper.h"

// Moves `at` along a route by `distance` px.
static position follow(const components *components, route *route, position at, float distance)
{
    const uint32_t period = route_period(route);
    // More than a lap in one step is given up, or a route of no length would never end.
    for (uint32_t legs = 0; legs < period && !route_has_ended(route); legs++) {
        const uint32_t index = route->leg < route->count ? route->leg : period - route->leg;
        const position goal = components->route_points.at[route->first + index];
        const vec way = position_sub(goal, at);
        const float length = vec_length(way);
        if (length > distance)
            return position_add(at, vec_scale(way, distance / length));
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
    for (uint32_t i = bodies->components.routes.count; i-- > 0;) {
        route *route = &bodies->components.routes.at[i];
        if (bodies_set_of(bodies, route->slot) != SET_AWAKE)
            continue;
        body *body = bodies_at(bodies, route->slot);
        const bool ended = route_has_ended(route);
        const position goal = follow(&bodies->components, route, body->at, route->speed * seconds);
        body->velocity = vec_scale(position_sub(goal, body->at), 1 / seconds);
        if (ended)
            (void)sl_route_set(bodies, (struct route){.slot = route->slot}, NULL);
    }
}
