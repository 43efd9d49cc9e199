// Chipmunk2D as a peer.
#include "bench/peers.h"

#include "common/basics.h"

#include <chipmunk/chipmunk.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// On these scenes Chipmunk's spatial hash is faster than its tree, given cells a little wider than the
// largest circle.
static const double HASH_CELL = 12, AREA_PER_HASH_SLOT = 25;

typedef struct simulation {
    cpSpace *space;
    uint32_t walls, count; // the walls come first
    cpShape *shapes[];
} simulation;

// A build with assertions announces itself on standard output, once, where it would spoil a report. That is
// also the only way to know such a build.
static bool has_assertions(void)
{
    static bool asked, announced;
    if (asked)
        return announced;
    asked = true;
    FILE *capture = tmpfile();
    const int saved = dup(STDOUT_FILENO);
    if (capture && saved >= 0 && fflush(stdout) == 0 && dup2(fileno(capture), STDOUT_FILENO) >= 0) {
        cpSpaceFree(cpSpaceNew());
        (void)fflush(stdout);
        announced = lseek(STDOUT_FILENO, 0, SEEK_CUR) > 0;
        (void)dup2(saved, STDOUT_FILENO);
    }
    if (capture)
        (void)fclose(capture);
    if (saved >= 0)
        (void)close(saved);
    return announced;
}

static void describe(char note[PEER_NOTE_SIZE])
{
    (void)snprintf(
        note, PEER_NOTE_SIZE,
        "Chipmunk %s from %s, assertions %s; spatial hash, 10 iterations, no sleep; queries on the "
        "fastest of its tree and three hashes",
        cpVersionString, peer_library("cpSpaceStep"), has_assertions() ? "on" : "off");
}

// Chipmunk multiplies the two shapes' values, where Silt takes the geometric mean of the frictions.
static void add_shape(simulation *sim, cpShape *shape, double friction, double restitution)
{
    cpShapeSetFriction(shape, sqrt(friction));
    cpShapeSetElasticity(shape, sqrt(restitution));
    sim->shapes[sim->count++] = cpSpaceAddShape(sim->space, shape);
}

static bool supports(const circle_box *box, uint32_t threads)
{
    return !box->particle_size && box->form == FORM_CIRCLE && threads == 1;
}

static simulation *create_space(uint32_t walls, uint32_t circles)
{
    simulation *sim = calloc(1, sizeof *sim + (walls + (size_t)circles) * sizeof(cpShape *));
    (void)has_assertions();
    if (sim) {
        sim->space = cpSpaceNew();
        sim->walls = walls;
    }
    return sim;
}

static cpShape *create_circle(const simulation *sim, const circle *circle)
{
    const double mass = cpAreaForCircle(0, circle->radius);
    cpBody *body = cpBodyNew(mass, cpMomentForCircle(mass, 0, circle->radius, cpvzero));
    cpBodySetPosition(body, cpv(circle->at.x, circle->at.y));
    cpBodySetVelocity(body, cpv(circle->velocity.x, circle->velocity.y));
    return cpCircleShapeNew(cpSpaceAddBody(sim->space, body), circle->radius, cpvzero);
}

static void *create(const circle_box *box, uint32_t threads)
{
    (void)threads;
    simulation *sim = create_space(PEER_WALLS, box->count);
    if (!sim)
        return NULL;
    cpSpaceSetGravity(sim->space, cpv(0, box->gravity));
    cpSpaceUseSpatialHash(sim->space, HASH_CELL,
                          (int)((double)box->width * box->height / AREA_PER_HASH_SLOT));
    for (int side = 0; side < PEER_WALLS; side++) {
        const silt_rect wall = peer_wall(box, side);
        const cpBB bounds = cpBBNew(wall.x, wall.y, wall.x + wall.width, wall.y + wall.height);
        add_shape(sim, cpBoxShapeNew2(cpSpaceGetStaticBody(sim->space), bounds, 0), WALL_FRICTION,
                  box->restitution);
    }
    for (const circle *circle = box->circles; circle < box->circles + box->count; circle++)
        add_shape(sim, create_circle(sim, circle), box->friction, box->restitution);
    return sim;
}

static void step(void *context)
{
    const simulation *sim = context;
    cpSpaceStep(sim->space, PEER_STEP_SECONDS);
}

static silt_point position(const void *context, uint32_t index)
{
    const simulation *sim = context;
    const cpVect at = cpBodyGetPosition(cpShapeGetBody(sim->shapes[PEER_WALLS + index]));
    return (silt_point){at.x, at.y};
}

static void destroy(void *context)
{
    simulation *sim = context;
    cpSpaceFree(sim->space);
    for (uint32_t i = 0; i < sim->count; i++) {
        if (i >= sim->walls)
            cpBodyFree(cpShapeGetBody(sim->shapes[i]));
        cpShapeFree(sim->shapes[i]);
    }
    free(sim);
}

// The indices to try: 0 is the tree, and the rest are cell sizes for the spatial hash.
static const double QUERY_CELLS[] = {0, 12, 30, 80};

static void *create_index(const circle *circles, uint32_t count, uint32_t kind)
{
    enum {
        SLOTS_PER_CIRCLE = 10 // as its manual advises
    };
    simulation *sim = create_space(0, count);
    if (!sim)
        return NULL;
    if (QUERY_CELLS[kind] > 0)
        cpSpaceUseSpatialHash(sim->space, QUERY_CELLS[kind], (int)count * SLOTS_PER_CIRCLE);
    for (uint32_t i = 0; i < count; i++) {
        cpShape *shape = create_circle(sim, &circles[i]);
        cpShapeSetFilter(shape, cpShapeFilterNew(CP_NO_GROUP, circles[i].category, CP_ALL_CATEGORIES));
        cpShapeSetUserData(shape, &sim->shapes[i]);
        add_shape(sim, shape, 0, 0);
    }
    return sim;
}

static uint32_t index_of(const simulation *sim, const cpShape *shape)
{
    return shape ? (uint32_t)((cpShape **)cpShapeGetUserData(shape) - sim->shapes) : NO_CIRCLE;
}

static uint32_t cast(void *index, silt_point from, silt_point to)
{
    const simulation *sim = index;
    cpSegmentQueryInfo hit;
    return index_of(sim, cpSpaceSegmentQueryFirst(sim->space, cpv(from.x, from.y), cpv(to.x, to.y), 0,
                                                  CP_SHAPE_FILTER_ALL, &hit));
}

static uint32_t nearest(void *index, silt_point at, float range_to_edge, uint32_t mask)
{
    const simulation *sim = index;
    const cpShapeFilter filter = cpShapeFilterNew(CP_NO_GROUP, CP_ALL_CATEGORIES, mask);
    cpPointQueryInfo found;
    return index_of(sim,
                    cpSpacePointQueryNearest(sim->space, cpv(at.x, at.y), range_to_edge, filter, &found));
}

static const peer_queries QUERIES = {LENGTH_OF(QUERY_CELLS), create_index, cast, nearest, destroy};

const peer CHIPMUNK_PEER = {"chipmunk", describe, supports, create, step, position, destroy, &QUERIES, NULL};
