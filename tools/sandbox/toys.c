// The tools that make, move, join and remove bodies.
#include "common/texture.h"
#include "hand.h"

static const float MIN_BALL_RADIUS = 2.5F, MAX_BALL_RADIUS = 5;
static const float BRUSH_RADIUS_PER_BALL = 8; // a wider brush pours more balls a frame
static const float BALL_RESTITUTION = 0.3F;
static const double DRAG_SECONDS = 0.05; // a held body closes on the pointer in about this time
static const double MAX_DRAG_SPEED = 4000;
static const float MOTOR_RIM_SPEED = 150, MOTOR_RIM_ACCELERATION = 4000; // px/s and px/s^2
static const float SHOT_SPEED = 700, SHOT_RADIUS = 1.5F, SHOT_DENSITY = 4, SHOT_SECONDS = 5;
static const float WALKER_RADIUS = 8, WALKER_SPEED = 110, WALKER_JUMP_SPEED = 230;
static const uint32_t SHOT_COLOR = 0xffe9a8, WALKER_COLOR = 0xffffff;

static const uint32_t BALL_COLORS[] = {0xff6b6b, 0xffa94d, 0xffe066, 0x69db7c, 0x4dd4e8, 0x9d8cff, 0xf783c8};

// From 0 to 1.
static float random_share(hand *hand)
{
    return grain((int)(hand->random++ & INT32_MAX), 0);
}

typedef struct search {
    const silt_world *world;
    silt_point place;
    silt_body nearest;
    double gap;
} search;

static bool keep_nearest(void *context, silt_body body, uint64_t user_data)
{
    (void)user_data;
    search *search = context;
    silt_body_state state = {0};
    silt_body_get(search->world, body, &state, sizeof state);
    const double gap = distance_between(state.position, search->place) - state.radius;
    if (gap < search->gap) {
        search->nearest = body;
        search->gap = gap;
    }
    return true;
}

// Gives the body whose edge is nearest to `place`, if that is within `range`.
static silt_body body_near(const stage *stage, silt_point place, float range)
{
    search search = {stage_world(stage), place, .gap = range};
    silt_visit_circle(search.world, place, range, SILT_ALL_CATEGORIES, keep_nearest, &search);
    return search.nearest;
}

silt_status erase_bodies(hand *hand, stage *stage, const gesture *gesture)
{
    (void)hand;
    LIST(silt_body) bodies = {0};
    silt_status status;
    do
        status = silt_query_circle(stage_world(stage), gesture->to, gesture->radius, SILT_ALL_CATEGORIES,
                                   bodies.at, bodies.capacity, &bodies.count);
    while (LIST_GREW(bodies, status));
    for (uint32_t i = 0; i < bodies.count && status == SILT_OK; i++)
        status = silt_body_destroy(stage_world(stage), bodies.at[i]);
    free(bodies.at);
    return status;
}

static bool is_open(const stage *stage, silt_point place)
{
    const silt_world_config *world = &stage->survey.config;
    if (place.x < 0 || place.y < 0 || place.x >= world->width || place.y >= world->height)
        return false;
    silt_pixel pixel = {0};
    silt_terrain_read(stage_world(stage), (silt_rect){(int32_t)place.x, (int32_t)place.y, 1, 1}, &pixel,
                      sizeof pixel);
    return !(pixel.flags & SILT_PIXEL_SOLID);
}

static silt_body_def new_body(stage *stage, uint32_t type, silt_point place, float radius, uint32_t color)
{
    silt_body_def def;
    silt_body_def_init(&def, sizeof def);
    def.type = type;
    def.position = place;
    def.radius = radius;
    def.color = color;
    def.user_data = scene_new_index(stage->scene);
    return def;
}

static silt_status add_ball(hand *hand, stage *stage, silt_point place, float radius)
{
    const size_t color_count = LENGTH_OF(BALL_COLORS);
    const uint32_t color = BALL_COLORS[(size_t)(random_share(hand) * (float)color_count)];
    silt_body_def def = new_body(stage, SILT_BODY_DYNAMIC, place, radius, color);
    def.restitution = BALL_RESTITUTION;
    return silt_body_create(stage_world(stage), &def, NULL);
}

silt_status pour_balls(hand *hand, stage *stage, const gesture *gesture)
{
    const int tries = (int)ceilf(gesture->radius / BRUSH_RADIUS_PER_BALL);
    silt_status status = SILT_OK;
    for (int i = 0; i < tries && status == SILT_OK; i++) {
        const double angle = 2 * M_PI * random_share(hand),
                     reach = gesture->radius * sqrtf(random_share(hand));
        const silt_point place = {gesture->to.x + reach * cos(angle), gesture->to.y + reach * sin(angle)};
        const float radius = MIN_BALL_RADIUS + (MAX_BALL_RADIUS - MIN_BALL_RADIUS) * random_share(hand);
        if (is_open(stage, place) && !body_near(stage, place, radius))
            status = add_ball(hand, stage, place, radius);
    }
    return status;
}

silt_status drop_boulder(hand *hand, stage *stage, const gesture *gesture)
{
    const bool fits = gesture->begins && is_open(stage, gesture->to);
    return fits ? add_ball(hand, stage, gesture->to, gesture->radius) : SILT_OK;
}

static silt_vec velocity_between(silt_point from, silt_point to, double seconds)
{
    return (silt_vec){(float)((to.x - from.x) / seconds), (float)((to.y - from.y) / seconds)};
}

// A body is pulled by its velocity, so that walls still stop it and it flies on when let go.
silt_status drag_body(hand *hand, stage *stage, const gesture *gesture)
{
    silt_world *world = stage_world(stage);
    if (gesture->begins)
        hand->held = body_near(stage, gesture->to, gesture->radius);
    silt_body_def def;
    if (gesture->begins || silt_body_get_def(world, hand->held, &def, sizeof def) != SILT_OK)
        return SILT_OK;
    if (stage->paused || def.type != SILT_BODY_DYNAMIC)
        return is_open(stage, gesture->to) ? silt_body_set_position(world, hand->held, gesture->to) : SILT_OK;
    const double seconds = fmax(DRAG_SECONDS, distance_between(def.position, gesture->to) / MAX_DRAG_SPEED);
    return silt_body_set_velocity(world, hand->held, velocity_between(def.position, gesture->to, seconds), 0);
}

static silt_status size_motor(const silt_world *world, silt_joint_def *motor, bool clockwise)
{
    silt_body_def wheel = {.radius = 1};
    const silt_status status = silt_body_get_def(world, motor->body, &wheel, sizeof wheel);
    const float mass = wheel.density * (float)M_PI * wheel.radius * wheel.radius;
    motor->motor_speed = (clockwise ? MOTOR_RIM_SPEED : -MOTOR_RIM_SPEED) / wheel.radius;
    motor->motor_torque = mass * MOTOR_RIM_ACCELERATION * wheel.radius;
    return status;
}

// The first body is picked as the stroke begins, since it may have moved off by its end.
silt_status link_bodies(hand *hand, stage *stage, const gesture *gesture)
{
    silt_world *world = stage_world(stage);
    if (gesture->begins)
        hand->held = body_near(stage, gesture->to, gesture->radius);
    if (!gesture->ends)
        return SILT_OK;
    const silt_body first = silt_body_exists(world, hand->held) ? hand->held : 0;
    const silt_body second = body_near(stage, gesture->to, gesture->radius);
    if (!first && !second) {
        notice_news(stage->notice, "Drag from a body to another, or to a place");
        return SILT_OK;
    }
    silt_joint_def def;
    silt_joint_def_init(&def, sizeof def, (uint32_t)gesture->variant);
    def.body = first ? first : second;
    def.other = second == def.body ? 0 : second;
    const silt_point place = first ? gesture->to : gesture->start;
    def.anchor = (silt_point){SDL_clamp(place.x, 0, stage->survey.config.width),
                              SDL_clamp(place.y, 0, stage->survey.config.height)};
    const silt_status status =
        def.kind == SILT_JOINT_MOTOR ? size_motor(world, &def, gesture->to.x >= gesture->start.x) : SILT_OK;
    return status == SILT_OK ? silt_joint_create(world, &def, NULL) : status;
}

silt_status shoot(hand *hand, stage *stage, const gesture *gesture)
{
    (void)hand;
    const double length = distance_between(gesture->start, gesture->to);
    if (length < 1 || !is_open(stage, gesture->start) || (stage->paused && !gesture->ends))
        return SILT_OK;
    silt_body_def def = new_body(stage, SILT_BODY_PROJECTILE, gesture->start, SHOT_RADIUS, SHOT_COLOR);
    def.velocity = velocity_between(gesture->start, gesture->to, length / SHOT_SPEED);
    def.density = SHOT_DENSITY;
    def.lifetime = SHOT_SECONDS;
    def.shooter = body_near(stage, gesture->start, SHOT_RADIUS);
    return silt_body_create(stage_world(stage), &def, NULL);
}

static bool is_walker(const silt_world *world, silt_body body, silt_walker_state *state)
{
    return silt_walker_get(world, body, state, sizeof *state) == SILT_OK;
}

silt_status place_walker(hand *hand, stage *stage, const gesture *gesture)
{
    if (!gesture->begins || !is_open(stage, gesture->to))
        return SILT_OK;
    notice_news(stage->notice, "Walk with A and D, and jump with W");
    const silt_status status = walker_stride(hand, stage_world(stage), 0);
    hand->walker = body_near(stage, gesture->to, 1);
    if (status != SILT_OK || is_walker(stage_world(stage), hand->walker, &(silt_walker_state){0}))
        return status;
    const silt_body_def def = new_body(stage, SILT_BODY_WALKER, gesture->to, WALKER_RADIUS, WALKER_COLOR);
    return silt_body_create(stage_world(stage), &def, &hand->walker);
}

silt_status walker_stride(const hand *hand, silt_world *world, int direction)
{
    silt_walker_state state;
    const float speed = WALKER_SPEED * (float)direction;
    const bool changes = is_walker(world, hand->walker, &state) && state.speed != speed;
    return changes ? silt_walker_walk(world, hand->walker, speed) : SILT_OK;
}

silt_status walker_leap(const hand *hand, silt_world *world)
{
    silt_walker_state state;
    return is_walker(world, hand->walker, &state) ? silt_walker_jump(world, hand->walker, WALKER_JUMP_SPEED)
                                                  : SILT_OK;
}
