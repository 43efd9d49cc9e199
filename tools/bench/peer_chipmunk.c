// Chipmunk2D as a peer.
#include "bench/peers.h"

#include <chipmunk/chipmunk.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Its spatial hash beats its tree on these scenes, with cells a little wider than the largest circle.
static const double HASH_CELL = 12, AREA_PER_HASH_SLOT = 25;

typedef struct simulation {
    cpSpace *space;
    uint32_t count; // the walls come first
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
    (void)snprintf(note, PEER_NOTE_SIZE,
                   "Chipmunk %s from %s, assertions %s; spatial hash, 10 iterations, no sleep",
                   cpVersionString, peer_library("cpSpaceStep"), has_assertions() ? "on" : "off");
}

// Chipmunk multiplies the two shapes' values, where Silt takes the geometric mean of the frictions.
static void add_shape(simulation *sim, cpShape *shape, double friction, double restitution)
{
    cpShapeSetFriction(shape, sqrt(friction));
    cpShapeSetElasticity(shape, sqrt(restitution));
    sim->shapes[sim->count++] = cpSpaceAddShape(sim->space, shape);
}

static bool takes(const circle_box *box, uint32_t threads)
{
    return !box->particle_size && threads == 1;
}

static void *create(const circle_box *box, uint32_t threads)
{
    (void)threads;
    simulation *sim = calloc(1, sizeof *sim + (PEER_WALLS + (size_t)box->count) * sizeof(cpShape *));
    if (!sim)
        return NULL;
    (void)has_assertions();
    sim->space = cpSpaceNew();
    cpSpaceSetGravity(sim->space, cpv(0, box->gravity));
    cpSpaceUseSpatialHash(sim->space, HASH_CELL,
                          (int)((double)box->width * box->height / AREA_PER_HASH_SLOT));
    for (int side = 0; side < PEER_WALLS; side++) {
        const silt_rect wall = peer_wall(box, side);
        const cpBB bounds = cpBBNew(wall.x, wall.y, wall.x + wall.width, wall.y + wall.height);
        add_shape(sim, cpBoxShapeNew2(cpSpaceGetStaticBody(sim->space), bounds, 0), WALL_FRICTION,
                  box->restitution);
    }
    for (const circle *circle = box->circles; circle < box->circles + box->count; circle++) {
        const double mass = cpAreaForCircle(0, circle->radius);
        cpBody *body = cpBodyNew(mass, cpMomentForCircle(mass, 0, circle->radius, cpvzero));
        cpBodySetPosition(body, cpv(circle->at.x, circle->at.y));
        cpBodySetVelocity(body, cpv(circle->velocity.x, circle->velocity.y));
        cpSpaceAddBody(sim->space, body);
        add_shape(sim, cpCircleShapeNew(body, circle->radius, cpvzero), box->friction, box->restitution);
    }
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
        if (i >= PEER_WALLS)
            cpBodyFree(cpShapeGetBody(sim->shapes[i]));
        cpShapeFree(sim->shapes[i]);
    }
    free(sim);
}

const peer CHIPMUNK_PEER = {"chipmunk", describe, takes, create, step, position, destroy};
