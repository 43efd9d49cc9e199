// Sets up and measures each liquid experiment, through the public API.
#include "validate/experiments.h"

#include <math.h>
#include <stdlib.h>

#define GRAVITY 400.0 // px/s^2, the library's default

enum {
    STEPS_PER_SECOND = 60,
    BISECTION_STEPS = 40,    // enough for twelve digits
    COARSE_PARTICLE_SIZE = 4 // px: the particle size for experiments with no narrow gaps
};

const surge_point MARTIN_MOYCE[MEASURED_SURGE_POINTS] = {
    {1.19, 1.44}, {1.43, 1.67}, {1.63, 1.89}, {1.83, 2.11}, {1.98, 2.33}, {2.20, 2.56}, {2.32, 2.78},
    {2.51, 3.00}, {2.65, 3.22}, {2.83, 3.44}, {2.98, 3.67}, {3.11, 3.89}, {3.33, 4.11},
};

// A world with solid edges. Once a call fails, `status` keeps the failure and later calls are skipped.
typedef struct tank {
    silt_world *world;
    silt_status status;
    silt_particle *particles; // as last read
    uint32_t count;
} tank;

#define ATTEMPT(tank, call) ((tank)->status = (tank)->status == SILT_OK ? (call) : (tank)->status)

// Unless `exchange` is set, particles never settle into pixels, and pixels never lift into particles.
static tank open_tank(int32_t width, int32_t height, uint32_t particle_size, bool exchange)
{
    silt_world_config config;
    silt_world_config_init(&config, sizeof config);
    config.width = width;
    config.height = height;
    config.particle_size = particle_size;
    config.settle = config.splash = exchange;
    tank tank = {0};
    ATTEMPT(&tank, silt_world_create(&config, NULL, &tank.world));
    return tank;
}

static silt_status close_tank(tank *tank)
{
    silt_world_destroy(tank->world);
    free(tank->particles);
    return tank->status;
}

static void pour(tank *tank, silt_rect rect)
{
    ATTEMPT(tank, silt_particles_fill(tank->world, rect, SILT_WATER, (silt_vec){0, 0}, NULL));
}

static void paint(tank *tank, uint32_t material, silt_rect rect)
{
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, material);
    ATTEMPT(tank, silt_terrain_paint_rect(tank->world, rect, &brush));
}

static void run(tank *tank, int steps)
{
    for (int step = 0; step < steps; step++)
        ATTEMPT(tank, silt_world_step(tank->world));
}

static void read_particles(tank *tank, silt_rect rect)
{
    uint32_t count = 0;
    ATTEMPT(tank, silt_particles_count(tank->world, rect, &count, NULL));
    free(tank->particles);
    tank->particles = calloc(count + 1, sizeof *tank->particles);
    tank->count = 0;
    ATTEMPT(tank, tank->particles ? silt_particles_read(tank->world, rect, tank->particles,
                                                        sizeof *tank->particles, count, &tank->count)
                                  : SILT_ERROR_MEMORY);
}

// Returns the mean position and horizontal velocity of the particles in a rectangle.
static silt_particle mean_particle(tank *tank, silt_rect rect)
{
    read_particles(tank, rect);
    silt_particle mean = {0};
    for (uint32_t i = 0; i < tank->count; i++) {
        mean.position.x += tank->particles[i].position.x / tank->count;
        mean.position.y += tank->particles[i].position.y / tank->count;
        mean.velocity.x += tank->particles[i].velocity.x / (float)tank->count;
    }
    return mean;
}

static int rightmost_first(const void *a, const void *b)
{
    const double left = ((const silt_particle *)a)->position.x,
                 right = ((const silt_particle *)b)->position.x;
    return (left < right) - (left > right);
}

silt_status break_dam(surge_point points[SURGE_POINTS])
{
    const int32_t width = 200;
    const silt_rect all = {0, 0, 8 * width, 3 * width};
    tank tank = open_tank(all.width, all.height, COARSE_PARTICLE_SIZE, false);
    pour(&tank, (silt_rect){0, width, width, 2 * width});
    for (int step = 0; step < SURGE_POINTS; step++) {
        read_particles(&tank, all);
        if (tank.status != SILT_OK)
            break;
        // The leading thousandth of the particles is spray, so the front is measured behind it.
        qsort(tank.particles, tank.count, sizeof *tank.particles, rightmost_first);
        points[step] = (surge_point){
            step * sqrt(2 * GRAVITY / width) / STEPS_PER_SECOND,
            (tank.particles[tank.count / 1000].position.x + COARSE_PARTICLE_SIZE / 2.0) / width};
        run(&tank, 1);
    }
    return close_tank(&tank);
}

double front_at(const surge_point points[SURGE_POINTS], double time)
{
    int after = 1;
    while (after < SURGE_POINTS - 1 && points[after].time < time)
        after++;
    const surge_point a = points[after - 1], b = points[after];
    return a.front + (b.front - a.front) * (time - a.time) / (b.time - a.time);
}

// The water starts with a step in its surface, and is timed by its centre of mass over two periods.
silt_status slosh(int32_t width, int32_t depth, outcome *period)
{
    const int32_t half = width / 2, tilt = 2 * COARSE_PARTICLE_SIZE, crossings = 5;
    const double wave_number = M_PI / width;
    period->expected = 2 * M_PI / sqrt(GRAVITY * wave_number * tanh(wave_number * depth));
    const silt_rect all = {0, 0, width, 2 * depth};
    tank tank = open_tank(all.width, all.height, COARSE_PARTICLE_SIZE, false);
    pour(&tank, (silt_rect){0, depth - tilt, half, depth + tilt});
    pour(&tank, (silt_rect){half, depth + tilt, half, depth - tilt});

    double centre_offset = mean_particle(&tank, all).position.x - half, first = 0, last = 0;
    int seen = 0;
    for (int step = 0; seen < crossings && step < crossings * period->expected * STEPS_PER_SECOND; step++) {
        run(&tank, 1);
        const double before = centre_offset;
        centre_offset = mean_particle(&tank, all).position.x - half;
        if ((before < 0) != (centre_offset < 0)) {
            last = (step + before / (before - centre_offset)) / STEPS_PER_SECOND;
            if (seen == 0)
                first = last;
            seen++;
        }
    }
    period->measured = seen == crossings ? 2 * (last - first) / (crossings - 1) : 0;
    return close_tank(&tank);
}

// Returns the draught, in diameters, at which `fraction` of a disc's area is under water.
static double draught_for(double fraction)
{
    double low = 0, high = 1;
    for (int i = 0; i < BISECTION_STEPS; i++) {
        const double middle = (low + high) / 2, angle = 2 * acos(1 - 2 * middle);
        const double submerged = (angle - sin(angle)) / (2 * M_PI);
        if (submerged < fraction)
            low = middle;
        else
            high = middle;
    }
    return low;
}

silt_status float_disc(float density, bool on_particles, outcome *draught)
{
    const int32_t width = 240, surface = 80, measured_steps = 5 * STEPS_PER_SECOND;
    const silt_rect water = {0, surface, width, 120};
    tank tank = open_tank(width, surface + water.height, COARSE_PARTICLE_SIZE, false);
    if (on_particles)
        pour(&tank, water);
    else
        paint(&tank, SILT_WATER, water);
    silt_body_def def;
    silt_body_def_init(&def, sizeof def);
    def.radius = 24;
    def.density = density;
    const double radius = def.radius;
    def.position = (silt_point){width / 2.0, surface - radius};
    silt_body disc = 0;
    ATTEMPT(&tank, silt_body_create(tank.world, &def, &disc));

    run(&tank, 2 * measured_steps);
    const double level = surface - M_PI * radius * radius * (double)density / width;
    *draught = (outcome){.expected = draught_for(density)};
    for (int step = 0; step < measured_steps; step++) {
        silt_body_state state = {0};
        run(&tank, 1);
        ATTEMPT(&tank, silt_body_get(tank.world, disc, &state, sizeof state));
        draught->measured += (state.position.y + radius - level) / (2 * radius) / measured_steps;
    }
    return close_tank(&tank);
}

silt_status breach_lake(int32_t head, outcome *speed)
{
    const int32_t dam = 400, thickness = 12, hole = 16, surface = 20, floor = surface + head + 100;
    tank tank = open_tank(2 * dam, floor, 2, true);
    paint(&tank, SILT_WATER, (silt_rect){0, surface, dam, floor - surface});
    paint(&tank, SILT_DIRT, (silt_rect){dam, 0, thickness, floor});
    paint(&tank, SILT_AIR, (silt_rect){dam, surface + head - hole / 2, thickness, hole});
    run(&tank, STEPS_PER_SECOND / 2);
    const silt_rect jet = {dam + thickness + 4, 0, 32, floor - 40};
    *speed = (outcome){mean_particle(&tank, jet).velocity.x, sqrt(2 * GRAVITY * head)};
    return close_tank(&tank);
}

silt_status stand_column(int32_t depth, outcome *height)
{
    const silt_rect all = {0, 0, 100, depth + 100};
    tank tank = open_tank(all.width, all.height, COARSE_PARTICLE_SIZE, false);
    pour(&tank, (silt_rect){0, all.height - depth, all.width, depth});
    run(&tank, 5 * STEPS_PER_SECOND);
    *height = (outcome){2 * (all.height - mean_particle(&tank, all).position.y), depth};
    return close_tank(&tank);
}

// Returns the mean depth of the water in a strip, in both forms.
static double mean_depth(tank *tank, silt_rect strip)
{
    silt_tally carried = {0};
    ATTEMPT(tank, silt_particles_count(tank->world, strip, NULL, &carried));
    uint64_t area = carried.pixels[SILT_WATER];
    for (int32_t i = 0; i < strip.width * strip.height; i++) {
        const silt_rect place = {strip.x + i % strip.width, strip.y + i / strip.width, 1, 1};
        silt_pixel pixel = {0};
        ATTEMPT(tank, silt_terrain_read(tank->world, place, &pixel, sizeof pixel));
        area += pixel.material == SILT_WATER;
    }
    return (double)area / strip.width;
}

silt_status drain_long_lake(outcome depths[RITTER_POINTS])
{
    const int32_t dam = 2000, depth = 100, floor = 200, seconds = 4, strip = 100;
    const silt_rect wall = {dam, 0, 8, floor};
    tank tank = open_tank(2 * dam, floor, 2, true);
    paint(&tank, SILT_WATER, (silt_rect){0, floor - depth, dam, depth});
    paint(&tank, SILT_DIRT, wall);
    run(&tank, STEPS_PER_SECOND);
    paint(&tank, SILT_AIR, wall);
    run(&tank, seconds * STEPS_PER_SECOND);
    for (int32_t i = 0; i < RITTER_POINTS; i++) {
        const int32_t x = RITTER_FIRST + i * RITTER_SPACING;
        const double wave_speed = (2 * sqrt(GRAVITY * depth) - (double)x / seconds) / 3;
        depths[i] = (outcome){mean_depth(&tank, (silt_rect){dam + x - strip / 2, 0, strip, floor}),
                              fmin(depth, wave_speed * wave_speed / GRAVITY)};
    }
    return close_tank(&tank);
}
