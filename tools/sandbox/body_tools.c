// Creates, drags, joins, shoots and removes bodies under the brush.
#include "body_tools.h"

#include "common/color.h"
#include "common/noise.h"

// Lengths are in px and speeds in px/s. The values were chosen by feel, for the maps that ship with Silt.
static const float MIN_BALL_RADIUS = 2.5F, MAX_BALL_RADIUS = 5;
static const float BRUSH_RADIUS_PER_BALL = 8; // a wider brush pours more balls a frame
static const float BALL_RESTITUTION = 0.3F;
static const double DRAG_SECONDS = 0.05; // a held body closes on the pointer in about this time
static const double MAX_DRAG_SPEED = 4000;
static const float DRAG_SPIN_KEPT = 0.9F; // in each frame, so that a held body soon stops swinging
static const int MIN_CRATE_SIDE = 4, CRATE_SIDE_PER_BOARD = 7;
static const float CRATE_SEAM_SHADE = 0.55F, CRATE_PANEL_SHADE = 0.8F;
static const float MOTOR_RIM_SPEED = 150, MOTOR_RIM_ACCELERATION = 4000; // px/s and px/s^2
static const float SHOT_SPEED = 700, SHOT_RADIUS = 1.5F, SHOT_DENSITY = 4, SHOT_SECONDS = 5;
static const float WALKER_RADIUS = 8, WALKER_SPEED = 110, WALKER_JUMP_SPEED = 230;
static const uint32_t SHOT_COLOR = 0xffe9a8, WALKER_COLOR = 0xffffff, CRATE_COLOR = 0xd09a58;

static const uint32_t BALL_COLORS[] = {0xff6b6b, 0xffa94d, 0xffe066, 0x69db7c, 0x4dd4e8, 0x9d8cff, 0xf783c8};

// Returns a random number from 0 to 1.
static float random_fraction(toolbox *toolbox)
{
    return white_noise((int)(toolbox->random++ & INT32_MAX), 0);
}

static silt_body body_near(const simulation *simulation, silt_point position, float range)
{
    return pick_body(simulation_world(simulation), position, range).body;
}

silt_status erase_bodies(toolbox *toolbox, simulation *simulation, const stroke_sample *sample)
{
    (void)toolbox;
    ARRAY(silt_body) bodies = {0};
    silt_status status;
    do
        status = silt_query_circle(simulation_world(simulation), sample->to, sample->radius,
                                   SILT_ALL_CATEGORIES, bodies.items, bodies.capacity, &bodies.count);
    while (ARRAY_GROW_TO_RETRY(bodies, status));
    for (uint32_t i = 0; i < bodies.count && status == SILT_OK; i++)
        status = silt_body_destroy(simulation_world(simulation), bodies.items[i]);
    free(bodies.items);
    return status;
}

static bool is_in_world(const simulation *simulation, silt_point position)
{
    const silt_world_config *world = &simulation->info.config;
    return position.x >= 0 && position.y >= 0 && position.x < world->width && position.y < world->height;
}

static bool is_free_space(const simulation *simulation, silt_point position)
{
    if (!is_in_world(simulation, position))
        return false;
    silt_pixel pixel = {0};
    silt_terrain_read(simulation_world(simulation),
                      (silt_rect){(int32_t)position.x, (int32_t)position.y, 1, 1}, &pixel, sizeof pixel);
    return !(pixel.flags & SILT_PIXEL_SOLID);
}

static silt_body_def new_body(simulation *simulation, uint32_t type, silt_point position, float radius,
                              uint32_t color)
{
    silt_body_def def;
    silt_body_def_init(&def, sizeof def);
    def.type = type;
    def.position = position;
    def.radius = radius;
    def.color = color;
    def.user_data = scene_new_index(simulation->scene);
    return def;
}

static silt_status add_ball(toolbox *toolbox, simulation *simulation, silt_point position, float radius)
{
    const size_t color_count = LENGTH_OF(BALL_COLORS);
    const uint32_t color = BALL_COLORS[(size_t)(random_fraction(toolbox) * (float)color_count)];
    silt_body_def def = new_body(simulation, SILT_BODY_DYNAMIC, position, radius, color);
    def.restitution = BALL_RESTITUTION;
    return silt_body_create(simulation_world(simulation), &def, NULL);
}

silt_status pour_balls(toolbox *toolbox, simulation *simulation, const stroke_sample *sample)
{
    const int tries = (int)ceilf(sample->radius / BRUSH_RADIUS_PER_BALL);
    silt_status status = SILT_OK;
    for (int i = 0; i < tries && status == SILT_OK; i++) {
        const double angle = 2 * M_PI * random_fraction(toolbox),
                     distance = sample->radius * sqrtf(random_fraction(toolbox));
        const silt_point position = {sample->to.x + distance * cos(angle),
                                     sample->to.y + distance * sin(angle)};
        const float radius = MIN_BALL_RADIUS + (MAX_BALL_RADIUS - MIN_BALL_RADIUS) * random_fraction(toolbox);
        if (is_free_space(simulation, position) && !body_near(simulation, position, radius))
            status = add_ball(toolbox, simulation, position, radius);
    }
    return status;
}

silt_status drop_boulder(toolbox *toolbox, simulation *simulation, const stroke_sample *sample)
{
    const bool fits = sample->begins && is_free_space(simulation, sample->to);
    return fits ? add_ball(toolbox, simulation, sample->to, sample->radius) : SILT_OK;
}

// A crate is a frame and a diagonal brace, in front of darker boards.
static silt_pixel crate_pixel(int x, int y, int side)
{
    const int board = side / CRATE_SIDE_PER_BOARD + 1, from_brace = abs(x + y + 1 - side);
    const int from_edge = SDL_min(SDL_min(x, side - 1 - x), SDL_min(y, side - 1 - y));
    float shade = x % board == 0 ? CRATE_SEAM_SHADE : CRATE_PANEL_SHADE;
    if (from_edge == 0 || from_edge == board)
        shade = CRATE_SEAM_SHADE;
    else if (from_edge < board || from_brace < board - 1)
        shade = 1;
    const uint32_t color = scale_color(CRATE_COLOR, shade);
    return (silt_pixel){(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color,
                        SILT_PIXEL_SOLID | SILT_PIXEL_DESTRUCTIBLE, SILT_WOOD};
}

silt_status drop_crate(toolbox *toolbox, simulation *simulation, const stroke_sample *sample)
{
    (void)toolbox;
    if (!sample->begins || !is_free_space(simulation, sample->to))
        return SILT_OK;
    const int side = SDL_max(2 * (int)sample->radius, MIN_CRATE_SIDE);
    silt_pixel *pixels = calloc((size_t)side * (size_t)side, sizeof *pixels);
    if (!pixels) {
        notify_error(simulation->notification, "There is no memory for a crate");
        return SILT_OK;
    }
    for (int i = 0; i < side * side; i++)
        pixels[i] = crate_pixel(i % side, i / side, side);
    silt_shape_def shape;
    silt_shape_def_init(&shape, sizeof shape);
    shape.width = shape.height = side;
    shape.pixels = pixels;
    const silt_body_def def =
        new_body(simulation, SILT_BODY_DYNAMIC, sample->to, sample->radius, CRATE_COLOR);
    const silt_status status = silt_shape_create(simulation_world(simulation), &def, &shape, NULL);
    free(pixels);
    return status;
}

static silt_vec velocity_between(silt_point from, silt_point to, double seconds)
{
    return (silt_vec){(float)((to.x - from.x) / seconds), (float)((to.y - from.y) / seconds)};
}

// Gives the point of a body that is at `arm` from its centre a velocity, by one impulse there.
static silt_status drive_point(silt_world *world, silt_body body, const silt_body_def *def, silt_vec arm,
                               silt_vec velocity)
{
    silt_mass mass;
    const silt_status status = silt_body_get_mass(world, body, &mass, sizeof mass);
    if (status != SILT_OK)
        return status;
    // The change in spin follows from the effective mass at the point. The centre's velocity is then the
    // rest.
    const float spin = def->spin * DRAG_SPIN_KEPT;
    const silt_vec change = {velocity.x - def->velocity.x + spin * arm.y,
                             velocity.y - def->velocity.y - spin * arm.x};
    const float turned = spin + (arm.x * change.y - arm.y * change.x) /
                                    (mass.inertia / mass.mass + arm.x * arm.x + arm.y * arm.y);
    return silt_body_set_velocity(
        world, body, (silt_vec){velocity.x + turned * arm.y, velocity.y - turned * arm.x}, turned);
}

// Dragging sets the velocity of the point that is held, so that walls still stop the body, a shape swings
// from that point, and it flies on when released. A joint would be left behind in checkpoints and snapshots.
silt_status drag_body(toolbox *toolbox, simulation *simulation, const stroke_sample *sample)
{
    silt_world *world = simulation_world(simulation);
    if (sample->begins)
        toolbox->held = pick_body(world, sample->to, sample->radius);
    const silt_body body = toolbox->held.body;
    silt_body_def def;
    if (sample->begins || silt_body_get_def(world, body, &def, sizeof def) != SILT_OK)
        return SILT_OK;
    const silt_vec offset = body_point_offset(world, toolbox->held);
    const float cosine = cosf(def.angle), sine = sinf(def.angle);
    const silt_vec arm = {offset.x * cosine - offset.y * sine, offset.x * sine + offset.y * cosine};
    const silt_point goal = {sample->to.x - arm.x, sample->to.y - arm.y};
    if (simulation->paused || def.type != SILT_BODY_DYNAMIC)
        return is_free_space(simulation, sample->to) && is_in_world(simulation, goal)
                   ? silt_body_set_position(world, body, goal)
                   : SILT_OK;
    const double seconds = fmax(DRAG_SECONDS, distance_between(def.position, goal) / MAX_DRAG_SPEED);
    return drive_point(world, body, &def, arm, velocity_between(def.position, goal, seconds));
}

static silt_status configure_motor(const silt_world *world, silt_joint_def *motor, bool clockwise)
{
    silt_body_state wheel = {.radius = 1};
    silt_mass mass = {0};
    silt_status status = silt_body_get(world, motor->body, &wheel, sizeof wheel);
    if (status == SILT_OK)
        status = silt_body_get_mass(world, motor->body, &mass, sizeof mass);
    motor->motor_speed = (clockwise ? MOTOR_RIM_SPEED : -MOTOR_RIM_SPEED) / wheel.radius;
    motor->motor_torque = mass.mass * MOTOR_RIM_ACCELERATION * wheel.radius;
    return status;
}

// The first body is picked as the stroke begins, since it may have moved off by its end.
silt_status link_bodies(toolbox *toolbox, simulation *simulation, const stroke_sample *sample)
{
    silt_world *world = simulation_world(simulation);
    if (sample->begins)
        toolbox->held = pick_body(world, sample->to, sample->radius);
    if (!sample->ends)
        return SILT_OK;
    const body_point last = pick_body(world, sample->to, sample->radius);
    const silt_body first = silt_body_exists(world, toolbox->held.body) ? toolbox->held.body : 0,
                    second = last.body;
    if (!first && !second) {
        notify_info(simulation->notification, "Drag from a body to another, or to a place");
        return SILT_OK;
    }
    silt_joint_def def;
    silt_joint_def_init(&def, sizeof def, (uint32_t)sample->variant);
    // A drag that touches only one body joins it to the world, at the drag's other end.
    def.body = first ? first : second;
    def.other = second == def.body ? 0 : second;
    def.offset = body_point_offset(world, first ? toolbox->held : last);
    if (def.other)
        def.other_offset = body_point_offset(world, last);
    const silt_point position = first ? sample->to : sample->start;
    if (def.placement != SILT_PLACE_AT_BODY)
        def.anchor = (silt_point){SDL_clamp(position.x, 0, simulation->info.config.width),
                                  SDL_clamp(position.y, 0, simulation->info.config.height)};
    const silt_status status = def.kind == SILT_JOINT_MOTOR
                                   ? configure_motor(world, &def, sample->to.x >= sample->start.x)
                                   : SILT_OK;
    return status == SILT_OK ? silt_joint_create(world, &def, NULL) : status;
}

silt_status shoot(toolbox *toolbox, simulation *simulation, const stroke_sample *sample)
{
    (void)toolbox;
    const double length = distance_between(sample->start, sample->to);
    if (length < 1 || !is_free_space(simulation, sample->start) || (simulation->paused && !sample->ends))
        return SILT_OK;
    silt_body_def def = new_body(simulation, SILT_BODY_PROJECTILE, sample->start, SHOT_RADIUS, SHOT_COLOR);
    def.velocity = velocity_between(sample->start, sample->to, length / SHOT_SPEED);
    def.density = SHOT_DENSITY;
    def.lifetime = SHOT_SECONDS;
    def.shooter = body_near(simulation, sample->start, SHOT_RADIUS);
    return silt_body_create(simulation_world(simulation), &def, NULL);
}

static bool is_walker(const silt_world *world, silt_body body, silt_walker_state *state)
{
    return silt_walker_get(world, body, state, sizeof *state) == SILT_OK;
}

silt_status place_walker(toolbox *toolbox, simulation *simulation, const stroke_sample *sample)
{
    if (!sample->begins || !is_free_space(simulation, sample->to))
        return SILT_OK;
    notify_info(simulation->notification, "Walk with A and D, and jump with W");
    const silt_status status = walker_set_direction(toolbox, simulation_world(simulation), 0);
    toolbox->walker = body_near(simulation, sample->to, 1);
    if (status != SILT_OK ||
        is_walker(simulation_world(simulation), toolbox->walker, &(silt_walker_state){0}))
        return status;
    const silt_body_def def = new_body(simulation, SILT_BODY_WALKER, sample->to, WALKER_RADIUS, WALKER_COLOR);
    return silt_body_create(simulation_world(simulation), &def, &toolbox->walker);
}

silt_status walker_set_direction(const toolbox *toolbox, silt_world *world, int direction)
{
    silt_walker_state state;
    const float speed = WALKER_SPEED * (float)direction;
    const bool changes = is_walker(world, toolbox->walker, &state) && state.speed != speed;
    return changes ? silt_walker_walk(world, toolbox->walker, speed) : SILT_OK;
}

silt_status walker_jump(const toolbox *toolbox, silt_world *world)
{
    silt_walker_state state;
    return is_walker(world, toolbox->walker, &state)
               ? silt_walker_jump(world, toolbox->walker, WALKER_JUMP_SPEED)
               : SILT_OK;
}
