// The table of tools, and those that act on pixels and particles.
#include "hand.h"

static const float DAB_SPACING = 0.4F;  // of the radius: near enough that a stroke's edge looks straight
static const int MAX_DABS = 2048;       // in one gesture, which may span a whole world when zoomed out
static const uint32_t SPECK_PIXELS = 6; // digging clears away islands smaller than this
static const float BLAST_PER_BRUSH = 1.5F, BLAST_DEBRIS = 0.5F;
static const int32_t POURED_ROWS = 2; // of particles a step
static const float LIGHT_PER_BRUSH = 40;

// Digs if `brush` is null.
static silt_status sweep(silt_world *world, const gesture *gesture, const silt_brush *brush)
{
    const silt_point from = gesture->from, to = gesture->to;
    const double spans = ceil(distance_between(from, to) / (gesture->radius * DAB_SPACING));
    const int dabs = (int)SDL_clamp(spans, 1, MAX_DABS);
    silt_status status = SILT_OK;
    for (int i = 1; i <= dabs && status == SILT_OK; i++) {
        const silt_point at = {from.x + (to.x - from.x) * i / dabs, from.y + (to.y - from.y) * i / dabs};
        status = brush ? silt_terrain_paint_circle(world, at, gesture->radius, brush)
                       : silt_terrain_dig(world, at, gesture->radius);
    }
    return status;
}

static silt_rect square_about(silt_point centre, float reach)
{
    const int32_t side = (int32_t)(2 * reach);
    return (silt_rect){(int32_t)lround(centre.x - reach), (int32_t)lround(centre.y - reach), side, side};
}

static silt_status dig(hand *hand, stage *stage, const gesture *gesture)
{
    (void)hand;
    const silt_status status = sweep(stage_world(stage), gesture, NULL);
    const silt_rect around = square_about(gesture->to, gesture->radius + (float)SPECK_PIXELS);
    return status == SILT_OK ? silt_terrain_remove_islands(stage_world(stage), around, SPECK_PIXELS, NULL)
                             : status;
}

static silt_status paint(hand *hand, stage *stage, const gesture *gesture)
{
    (void)hand;
    const uint32_t kind = stage->survey.materials[gesture->material].kind;
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, gesture->material);
    // What flows is poured around the walls, or filling a jar would break it.
    brush.only_air = kind != SILT_KIND_SOLID && kind != SILT_KIND_AIR;
    return sweep(stage_world(stage), gesture, &brush);
}

static silt_status erase(hand *hand, stage *stage, const gesture *gesture)
{
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, SILT_AIR);
    silt_status status = sweep(stage_world(stage), gesture, &brush);
    if (status == SILT_OK)
        status = silt_particles_drain(stage_world(stage), square_about(gesture->to, gesture->radius), NULL);
    return status == SILT_OK ? erase_bodies(hand, stage, gesture) : status;
}

static silt_status blast(hand *hand, stage *stage, const gesture *gesture)
{
    (void)hand;
    silt_blast blast;
    silt_blast_init(&blast, sizeof blast, gesture->to, gesture->radius * BLAST_PER_BRUSH);
    blast.debris = BLAST_DEBRIS;
    return gesture->begins ? silt_explode(stage_world(stage), &blast, NULL, NULL, 0, 0, NULL) : SILT_OK;
}

// A tap as wide as the brush. It waits for what it last poured to leave, so that a pause does not pile it up.
static silt_status pour(hand *hand, stage *stage, const gesture *gesture)
{
    (void)hand;
    const silt_world_config *config = &stage->survey.config;
    const int32_t size = (int32_t)config->particle_size,
                  columns = (int32_t)ceilf(2 * gesture->radius / (float)size);
    const silt_rect tap = {(int32_t)lround(gesture->to.x - gesture->radius), (int32_t)lround(gesture->to.y),
                           columns * size, POURED_ROWS * size};
    uint32_t lingering = 0;
    const silt_status status = silt_particles_count(stage_world(stage), tap, &lingering, NULL);
    if (status != SILT_OK || lingering >= (uint32_t)columns)
        return status;
    const uint32_t kind = stage->survey.materials[gesture->material].kind;
    const uint32_t material = kind == SILT_KIND_GAS || kind == SILT_KIND_AIR ? SILT_WATER : gesture->material;
    const silt_vec velocity = {0, (float)tap.height / config->step_seconds};
    return silt_particles_fill(stage_world(stage), tap, material, velocity, NULL);
}

static silt_status shine(hand *hand, stage *stage, const gesture *gesture)
{
    if (!hand->lamp.lit)
        notice_news(stage->notice, "Esc puts the light out");
    hand->lamp.lit = true;
    hand->lamp.at = gesture->to;
    hand->lamp.reach = gesture->radius * LIGHT_PER_BRUSH;
    return SILT_OK;
}

static const char *const LINKS[] = {[SILT_JOINT_ROD] = "Link rod",
                                    [SILT_JOINT_ROPE] = "Link rope",
                                    [SILT_JOINT_SPRING] = "Link spring",
                                    [SILT_JOINT_MOTOR] = "Link motor",
                                    NULL};

const tool TOOLS[] = {
    [TOOL_DIG] = {SDLK_1, "Dig", "Remove what is destructible", .use = dig},
    [TOOL_PAINT] = {SDLK_2, "Paint", "Lay down the chosen material", .use = paint},
    {SDLK_3, "Erase", "Remove everything, steel and bodies too", .use = erase},
    {SDLK_4, "Balls", "Pour small bodies", .use = pour_balls},
    {SDLK_5, "Boulder", "Drop one body as large as the brush", .use = drop_boulder},
    {SDLK_6, "Drag", "Pull or throw the nearest body", .use = drag_body},
    {SDLK_7, "Blast", "Set off an explosion", .use = blast},
    [TOOL_POUR] = {SDLK_8, "Pour", "Pour the chosen material as particles", .use = pour},
    {SDLK_9, "Link", "Drag between bodies; 9 again for other kinds", link_bodies, LINKS, .aims = true},
    {SDLK_0, "Light", "Shine a light, which passes through glass", shine, .harmless = true},
    {SDLK_e, "Shoot", "Press, and drag to aim", shoot, .aims = true},
    {SDLK_m, "Walker", "Place one; A and D walk it", .use = place_walker},
};
const int TOOL_COUNT = LENGTH_OF(TOOLS);

void hand_use(hand *hand, stage *stage, const gesture *gesture)
{
    const tool *tool = &TOOLS[gesture->tool];
    if (gesture->begins && !tool->harmless)
        notice_check(stage->notice, history_begin_stroke(&hand->history, stage_world(stage)));
    notice_check(stage->notice, tool->use(hand, stage, gesture));
}

void hand_reset(hand *hand)
{
    hand->history.count = 0;
    hand->pressed = hand->lamp.lit = false;
    hand->held = hand->walker = 0;
}
