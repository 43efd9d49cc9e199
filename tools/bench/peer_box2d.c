// Box2D 3 as a peer.
#include "bench/peers.h"

#include "bench/shapes.h"

#include <box2d/box2d.h>
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SUBSTEPS = 4,
    ROCK_CORNERS = 16, // about as many as Silt traces
    MAX_WORKERS = 32
};

// Its tolerances are tuned for bodies of about a metre.
static const float PX_PER_METRE = 10;

typedef struct simulation {
    b2WorldId world;
    b2BodyId bodies[];
} simulation;

static void describe(char note[PEER_NOTE_SIZE])
{
    const b2Version version = b2GetVersion();
    // A shared build exports this function only if its assertions are on.
    const bool shared = dlsym(RTLD_DEFAULT, "b2World_Step"),
               asserts = dlsym(RTLD_DEFAULT, "b2InternalAssert");
    const char *assertions = asserts ? "on" : shared ? "off" : "unknown";
    (void)snprintf(note, PEER_NOTE_SIZE,
                   "Box2D %d.%d.%d from %s, assertions %s, SIMD level unknown; %d substeps, %g px to the "
                   "metre, no sleep",
                   version.major, version.minor, version.revision, peer_library("b2World_Step"), assertions,
                   SUBSTEPS, PX_PER_METRE);
}

static b2Vec2 metres(double x, double y)
{
    return (b2Vec2){(float)(x / PX_PER_METRE), (float)(y / PX_PER_METRE)};
}

static void add_walls(b2WorldId world, const circle_box *box)
{
    const b2BodyDef def = b2DefaultBodyDef();
    const b2BodyId ground = b2CreateBody(world, &def);
    b2ShapeDef shape = b2DefaultShapeDef();
    shape.material.friction = WALL_FRICTION;
    for (int side = 0; side < PEER_WALLS; side++) {
        const silt_rect wall = peer_wall(box, side);
        const b2Vec2 half = metres(wall.width / 2.0, wall.height / 2.0);
        const b2Polygon polygon =
            b2MakeOffsetBox(half.x, half.y, b2Add(metres(wall.x, wall.y), half), b2Rot_identity);
        b2CreatePolygonShape(ground, &shape, &polygon);
    }
}

static b2Vec2 rock_corner(const circle *rock, int index)
{
    const double direction = 2 * M_PI * index / ROCK_CORNERS, reach = rock_reach(rock, direction);
    return metres(reach * cos(direction), reach * sin(direction));
}

// A rock is cut into wedges around its centre, each as wide as it can be while it stays convex.
static void add_wedges(b2BodyId body, const b2ShapeDef *shape, const circle *rock)
{
    for (int first = 0; first < ROCK_CORNERS;) {
        b2Vec2 points[B2_MAX_POLYGON_VERTICES] = {
            {0, 0}, rock_corner(rock, first), rock_corner(rock, first + 1)};
        int count = 3;
        for (; count < B2_MAX_POLYGON_VERTICES && first + count - 1 <= ROCK_CORNERS; count++) {
            points[count] = rock_corner(rock, first + count - 1);
            if (b2Cross(b2Sub(points[count - 1], points[count - 2]),
                        b2Sub(points[count], points[count - 1])) < 0)
                break;
        }
        const b2Hull hull = b2ComputeHull(points, count);
        const b2Polygon polygon = b2MakePolygon(&hull, 0);
        b2CreatePolygonShape(body, shape, &polygon);
        first += count - 2;
    }
}

static b2BodyId add_circle(b2WorldId world, const circle_box *box, const circle *circle)
{
    b2BodyDef def = b2DefaultBodyDef();
    def.type = b2_dynamicBody;
    def.position.x = metres(circle->at.x, circle->at.y).x;
    def.position.y = metres(circle->at.x, circle->at.y).y;
    def.rotation = b2MakeRot(circle->angle);
    def.linearVelocity = metres(circle->velocity.x, circle->velocity.y);
    const b2BodyId body = b2CreateBody(world, &def);
    b2ShapeDef shape = b2DefaultShapeDef();
    shape.material.friction = box->friction;
    shape.material.restitution = box->restitution;
    const float radius = circle->radius / PX_PER_METRE;
    const b2Polygon square = b2MakeSquare(radius);
    if (box->form == FORM_ROCK)
        add_wedges(body, &shape, circle);
    else if (box->form == FORM_BOX)
        b2CreatePolygonShape(body, &shape, &square);
    else
        b2CreateCircleShape(body, &shape, &(b2Circle){.radius = radius});
    return body;
}

// Box2D starts threads of its own only from version 3.2.
static bool supports(const circle_box *box, uint32_t threads)
{
    const b2Version version = b2GetVersion();
    return !box->particle_size && threads <= (version.major == 3 && version.minor < 2 ? 1 : MAX_WORKERS);
}

static void *create(const circle_box *box, uint32_t threads)
{
    simulation *sim = calloc(1, sizeof *sim + box->count * sizeof(b2BodyId));
    if (!sim)
        return NULL;
    b2WorldDef def = b2DefaultWorldDef();
    def.gravity = metres(0, box->gravity);
    def.enableSleep = false;
    def.workerCount = (int)threads;
    sim->world = b2CreateWorld(&def);
    add_walls(sim->world, box);
    for (uint32_t i = 0; i < box->count; i++)
        sim->bodies[i] = add_circle(sim->world, box, &box->circles[i]);
    return sim;
}

static void step(void *context)
{
    const simulation *sim = context;
    b2World_Step(sim->world, PEER_STEP_SECONDS, SUBSTEPS);
}

static silt_point position(const void *context, uint32_t index)
{
    const b2BodyId body = ((const simulation *)context)->bodies[index];
    return (silt_point){b2Body_GetPosition(body).x * PX_PER_METRE, b2Body_GetPosition(body).y * PX_PER_METRE};
}

static float angle(const void *context, uint32_t index)
{
    return b2Rot_GetAngle(b2Body_GetRotation(((const simulation *)context)->bodies[index]));
}

static void destroy(void *context)
{
    simulation *sim = context;
    b2DestroyWorld(sim->world);
    free(sim);
}

const peer BOX2D_PEER = {"box2d", describe, supports, create, step, position, destroy, NULL, angle};
