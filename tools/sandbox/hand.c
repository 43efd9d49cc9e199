// What each tool does to the world.
#include "hand.h"

static const float DAB_SPACING = 0.4F; // of the radius: near enough that a stroke's edge looks straight
static const int MAX_DABS = 2048;      // in one gesture, which may span a whole world when zoomed out
static const float MIN_BALL_RADIUS = 2.5F, MAX_BALL_RADIUS = 5;
static const float BRUSH_RADIUS_PER_BALL = 8; // a wider brush pours more balls a frame
static const float BALL_RESTITUTION = 0.3F;
static const double DRAG_SECONDS = 0.05; // a held body closes on the pointer in about this time
static const double MAX_DRAG_SPEED = 4000;

static const uint32_t BALL_COLORS[] = {0xff6b6b, 0xffa94d, 0xffe066, 0x69db7c, 0x4dd4e8, 0x9d8cff, 0xf783c8};

// From 0 to 1.
static float random_share(hand *hand)
{
    hand->random = hand->random * 1664525 + 1013904223;
    return (float)(hand->random >> 8) / (float)(1 << 24);
}

static silt_status sweep(hand *hand, stage *stage, const gesture *gesture, const silt_brush *brush)
{
    const silt_point from = gesture->from, to = gesture->to;
    const double spans = ceil(distance_between(from, to) / (gesture->radius * DAB_SPACING));
    const int dabs = (int)SDL_clamp(spans, 1, MAX_DABS);
    silt_status status = SILT_OK;
    for (int i = 1; i <= dabs && status == SILT_OK; i++) {
        const silt_point at = {from.x + (to.x - from.x) * i / dabs, from.y + (to.y - from.y) * i / dabs};
        status = history_dab(&hand->history, stage_world(stage), at, gesture->radius, brush);
    }
    return status;
}

static silt_status dig(hand *hand, stage *stage, const gesture *gesture)
{
    return sweep(hand, stage, gesture, NULL);
}

static silt_status paint(hand *hand, stage *stage, const gesture *gesture)
{
    const uint32_t kind = stage->survey.materials[gesture->material].kind;
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, gesture->material);
    // What flows is poured around the walls, or filling a jar would break it.
    brush.only_air = kind != SILT_KIND_SOLID && kind != SILT_KIND_AIR;
    return sweep(hand, stage, gesture, &brush);
}

static double gap_to(const silt_body_state *body, silt_point place)
{
    return distance_between(body->position, place) - body->radius;
}

// Gives the body whose edge is nearest to `place`, if that is within `range`.
static const silt_body_state *body_near(const survey *survey, silt_point place, double range)
{
    const silt_body_state *nearest = NULL;
    for (uint32_t i = 0; i < survey->body_count; i++) {
        const double gap = gap_to(&survey->bodies[i], place);
        if (gap < range) {
            nearest = &survey->bodies[i];
            range = gap;
        }
    }
    return nearest;
}

static silt_status erase(hand *hand, stage *stage, const gesture *gesture)
{
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, SILT_AIR);
    silt_status status = sweep(hand, stage, gesture, &brush);
    for (uint32_t i = 0; i < stage->survey.body_count && status == SILT_OK; i++)
        if (gap_to(&stage->survey.bodies[i], gesture->to) < gesture->radius)
            status = history_destroy_body(&hand->history, stage_world(stage), stage->survey.bodies[i].id);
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

static silt_status add_ball(hand *hand, stage *stage, silt_point place, float radius)
{
    silt_body_def def;
    silt_body_def_init(&def, sizeof def);
    def.position = place;
    def.radius = radius;
    def.restitution = BALL_RESTITUTION;
    const size_t color_count = LENGTH_OF(BALL_COLORS);
    def.color = BALL_COLORS[(size_t)(random_share(hand) * (float)color_count)];
    return history_create_body(&hand->history, stage_world(stage), &def);
}

static silt_status pour_balls(hand *hand, stage *stage, const gesture *gesture)
{
    const int tries = (int)ceilf(gesture->radius / BRUSH_RADIUS_PER_BALL);
    silt_status status = SILT_OK;
    for (int i = 0; i < tries && status == SILT_OK; i++) {
        const double angle = 2 * M_PI * random_share(hand),
                     reach = gesture->radius * sqrtf(random_share(hand));
        const silt_point place = {gesture->to.x + reach * cos(angle), gesture->to.y + reach * sin(angle)};
        const float radius = MIN_BALL_RADIUS + (MAX_BALL_RADIUS - MIN_BALL_RADIUS) * random_share(hand);
        if (is_open(stage, place) && !body_near(&stage->survey, place, radius))
            status = add_ball(hand, stage, place, radius);
    }
    return status;
}

static silt_status drop_boulder(hand *hand, stage *stage, const gesture *gesture)
{
    const bool fits = gesture->begins && is_open(stage, gesture->to);
    return fits ? add_ball(hand, stage, gesture->to, gesture->radius) : SILT_OK;
}

// A body is pulled by its velocity, so that walls still stop it and it flies on when let go.
static silt_status pull(stage *stage, const silt_body_def *def, silt_body body, silt_point target)
{
    if (stage->paused || def->type != SILT_BODY_DYNAMIC)
        return is_open(stage, target) ? silt_body_set_position(stage_world(stage), body, target) : SILT_OK;
    const double seconds = fmax(DRAG_SECONDS, distance_between(def->position, target) / MAX_DRAG_SPEED);
    const silt_vec velocity = {(float)((target.x - def->position.x) / seconds),
                               (float)((target.y - def->position.y) / seconds)};
    return silt_body_set_velocity(stage_world(stage), body, velocity, 0);
}

static silt_status drag(hand *hand, stage *stage, const gesture *gesture)
{
    if (gesture->begins) {
        const silt_body_state *body = body_near(&stage->survey, gesture->to, gesture->radius);
        hand->held = body ? body->id : 0;
        return body ? history_keep_body(&hand->history, stage_world(stage), body->id) : SILT_OK;
    }
    if (!silt_body_exists(stage_world(stage), hand->held))
        return SILT_OK;
    silt_body_def def;
    const silt_status status = silt_body_get_def(stage_world(stage), hand->held, &def, sizeof def);
    return status == SILT_OK ? pull(stage, &def, hand->held, gesture->to) : status;
}

const tool TOOLS[] = {
    [TOOL_DIG] = {SDLK_1, "Dig", "Remove what is destructible", dig},
    [TOOL_PAINT] = {SDLK_2, "Paint", "Lay down the chosen material", paint},
    {SDLK_3, "Erase", "Remove everything, steel and bodies too", erase},
    {SDLK_4, "Balls", "Pour small bodies", pour_balls},
    {SDLK_5, "Boulder", "Drop one body as large as the brush", drop_boulder},
    {SDLK_6, "Drag", "Pull or throw the nearest body", drag},
};
const int TOOL_COUNT = LENGTH_OF(TOOLS);

void hand_use(hand *hand, stage *stage, const gesture *gesture)
{
    hand->history.stroke += gesture->begins;
    notice_check(stage->notice, TOOLS[gesture->tool].use(hand, stage, gesture));
}

void hand_reset(hand *hand)
{
    history_clear(&hand->history);
    hand->pressed = false;
    hand->held = 0;
}
