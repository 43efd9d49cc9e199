// LiquidFun as a peer. It is C++, and its names clash with those of Box2D 3, so it stays in this file.
extern "C" {
#include "bench/peers.h"
}

#include <Box2D/Box2D.h>
#include <cstdio>
#include <new>

namespace
{

constexpr float PX_PER_METRE = 10;
constexpr int VELOCITY_ITERATIONS = 8, POSITION_ITERATIONS = 3;

// It sorts particles by a tag of 12 bits an axis, counted in diameters from the origin.
constexpr float MAX_WIDTH_IN_DIAMETERS = 4000;

// Its particles are at rest density when they are less than a diameter apart.
float diameter_of(const circle_box *box)
{
    return static_cast<float>(box->particle_size) / b2_particleStride;
}

struct simulation {
    b2World world;
    silt_point middle; // of the box: LiquidFun's origin
    b2ParticleSystem *particles = nullptr;
    int iterations = 1;

    explicit simulation(const circle_box *box)
        : world(b2Vec2(0, box->gravity / PX_PER_METRE)), middle{box->width / 2.0, box->height / 2.0}
    {
    }

    b2Vec2 to_metres(double x, double y) const
    {
        return {static_cast<float>((x - middle.x) / PX_PER_METRE),
                static_cast<float>((y - middle.y) / PX_PER_METRE)};
    }
};

void describe(char note[PEER_NOTE_SIZE])
{
    (void)std::snprintf(
        note, PEER_NOTE_SIZE,
        "%s from %s, build flags unknown; the particle iterations that it recommends, %g px to "
        "the metre",
        b2_liquidFunVersionString, peer_library("b2_liquidFunVersion"), PX_PER_METRE);
}

bool supports(const circle_box *box, uint32_t threads)
{
    return box->particle_size && threads == 1 && box->width <= MAX_WIDTH_IN_DIAMETERS * diameter_of(box);
}

void add_walls(simulation *sim, const circle_box *box)
{
    const b2BodyDef def;
    b2Body *ground = sim->world.CreateBody(&def);
    for (int side = 0; side < PEER_WALLS; side++) {
        const silt_rect wall = peer_wall(box, side);
        b2PolygonShape shape;
        shape.SetAsBox(wall.width / (2 * PX_PER_METRE), wall.height / (2 * PX_PER_METRE),
                       sim->to_metres(wall.x + wall.width / 2.0, wall.y + wall.height / 2.0), 0);
        ground->CreateFixture(&shape, 0);
    }
}

void *create(const circle_box *box, uint32_t /* threads */)
{
    auto *sim = new (std::nothrow) simulation(box);
    if (!sim)
        return nullptr;
    add_walls(sim, box);
    b2ParticleSystemDef def;
    def.radius = diameter_of(box) / 2 / PX_PER_METRE;
    sim->particles = sim->world.CreateParticleSystem(&def);
    sim->iterations = sim->world.CalculateReasonableParticleIterations(PEER_STEP_SECONDS);
    for (const circle *circle = box->circles; circle < box->circles + box->count; circle++) {
        b2ParticleDef particle;
        particle.position = sim->to_metres(circle->at.x, circle->at.y);
        sim->particles->CreateParticle(particle);
    }
    return sim;
}

void step(void *context)
{
    auto *sim = static_cast<simulation *>(context);
    sim->world.Step(PEER_STEP_SECONDS, VELOCITY_ITERATIONS, POSITION_ITERATIONS, sim->iterations);
}

silt_point position(const void *context, uint32_t index)
{
    const auto *sim = static_cast<const simulation *>(context);
    const b2Vec2 at = sim->particles->GetPositionBuffer()[index];
    return {at.x * PX_PER_METRE + sim->middle.x, at.y * PX_PER_METRE + sim->middle.y};
}

void destroy(void *context)
{
    delete static_cast<simulation *>(context);
}

} // namespace

const peer LIQUIDFUN_PEER = {"liquidfun", describe, supports, create, step,
                             position,    destroy,  nullptr,  nullptr};
