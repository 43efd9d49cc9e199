// The particles work with any geometry. These tests give them a plank with round ends, and move it by hand.
#pragma GCC diagnostic ignored "-Wpsabi" // No vector is passed between files here.
#include "pools.h"

#include "particles/block.h"
#include "world/world.h"

static const float HALF_LENGTH = 24, HALF_THICKNESS = 5, SECONDS = 1.0F / RATE;

static struct {
    collider body;
    float angle;
} plank;

// Returns the offset of a point from the nearest point of the plank's axis.
static vec from_axis(vec offset, float angle)
{
    const vec axis = vec_from_angle(angle);
    return vec_add_scaled(offset, axis, -clamp_f(vec_dot(offset, axis), -HALF_LENGTH, HALF_LENGTH));
}

static float distance(const collider *body, vec offset)
{
    (void)body;
    return vec_length(from_axis(offset, plank.angle)) - HALF_THICKNESS;
}

static float covered(vec corner, float cell_width, float x, float y)
{
    return clamp_f(0.5F - distance(NULL, vec_add_scaled(corner, (vec){x, y}, cell_width)) / cell_width, 0, 1);
}

static span rasterize(const collider *body, vec corner, float cell_width, mask_row *rows)
{
    (void)body;
    for (int row = 0; row < BLOCK; row++) {
        for (int column = 0; column < BLOCK; column++) {
            const float x = (float)column, y = (float)row;
            rows[row].faces[LEFT][column] = covered(corner, cell_width, x, y + 0.5F);
            rows[row].faces[RIGHT][column] = covered(corner, cell_width, x + 1, y + 0.5F);
            rows[row].faces[UP][column] = covered(corner, cell_width, x + 0.5F, y);
            rows[row].faces[DOWN][column] = covered(corner, cell_width, x + 0.5F, y + 1);
            rows[row].cells[column] = covered(corner, cell_width, x + 0.5F, y + 0.5F);
        }
    }
    return (span){0, BLOCK};
}

// Nothing here is fast enough to cross the plank in one step, so testing the end of the path is enough.
static bool sweep(const collider *body, vec from, vec to, outline_hit *hit)
{
    (void)from;
    const float clearance = 0.02F, depth = -distance(body, to);
    *hit = (outline_hit){0, vec_unit_or(from_axis(to, plank.angle), (vec){0, -1}), depth + clearance};
    return depth > 0;
}

static const collider_geometry PLANK_GEOMETRY = {rasterize, sweep, distance};

static bool find_plank(const collider_source *source, box pixels, colliders *found, pebbles *apart)
{
    (void)apart;
    const particles *particles = source->context;
    return box_is_empty(box_intersect(pixels, box_around(plank.body.at, plank.body.extent))) ||
           ARRAY_PUSH(particles->terrain->heap, *found, plank.body);
}

static void push_plank(const immersion *liquid)
{
    plank.body.velocity = vec_add_scaled(plank.body.velocity, liquid->impulse, plank.body.inverse_mass);
    plank.body.spin += liquid->angular_impulse * plank.body.inverse_inertia;
}

static void step_with_plank(silt_world *world, int steps)
{
    const collider_source source = {.find = find_plank, .context = &world->particles, .slot_count = 1};
    for (int step = 0; step < steps; step++) {
        const step_rules rules = {.key = (uint64_t)step, .gravity = {0, (float)GRAVITY}, .seconds = SECONDS};
        plank.body.moved = (vec){0, 0};
        plank.body.velocity.y += plank.body.fixed ? 0 : rules.gravity.y * SECONDS;
        cr_assert(sl_particles_solve_pressure(&world->particles, &rules, source));
        if (sl_particles_immersion_count(&world->particles) > 0 &&
            sl_particles_immersion(&world->particles, 0))
            push_plank(sl_particles_immersion(&world->particles, 0));
        plank.body.moved = vec_scale(plank.body.velocity, SECONDS);
        plank.body.at = position_add(plank.body.at, plank.body.moved);
        plank.angle += plank.body.spin * SECONDS;
        cr_assert(sl_particles_move(&world->particles, false, source));
    }
}

static void place_plank(cell at, float angle)
{
    plank.body = (collider){
        .at = pixel_corner(at), .extent = HALF_LENGTH + HALF_THICKNESS, .geometry = &PLANK_GEOMETRY};
    plank.angle = angle;
}

Test(collider, pressure_turns_a_tilted_plank_level_at_its_draught)
{
    silt_world *world = new_tank(160, 120, 2);
    pour(world, SILT_WATER, 0, 70, 160, 50);
    const float area = 4 * HALF_LENGTH * HALF_THICKNESS + PI * square(HALF_THICKNESS), mass = area / 2;
    place_plank((cell){80, 48}, 0.6F);
    plank.body.inverse_mass = 1 / mass;
    plank.body.inverse_inertia = 3 / (mass * square(plank.body.extent));
    step_with_plank(world, 12 * RATE);
    NEAR(plank.angle, 0, 0.08);
    NEAR(position_to_point(plank.body.at).y, 70 - mass / 160, 2);
    silt_world_destroy(world);
}

Test(collider, turning_paddle_drives_the_water_round)
{
    silt_world *world = new_tank(96, 128, 2);
    pour(world, SILT_WATER, 0, 32, 96, 96);
    place_plank((cell){48, 84}, 0);
    plank.body.fixed = true;
    plank.body.spin = 2;
    step_with_plank(world, 2 * RATE);
    double turning = 0, inertia = 0;
    for (uint32_t i = 0; i < world->particles.motions.count; i++) {
        const particle_motion *motion = &world->particles.motions.at[i];
        const vec arm = position_sub(particle_position(motion), plank.body.at);
        if (vec_length(arm) < HALF_LENGTH) {
            turning += vec_dot(vec_perp(arm), motion->velocity);
            inertia += vec_dot(arm, arm);
        }
    }
    NEAR(turning / inertia, 2, 1);
    silt_world_destroy(world);
}
