// Digs, paints, erases, blasts and pours under the brush.
#include "terrain_tools.h"

#include "body_tools.h"

// The distance between brush stamps as a fraction of the radius. It is small enough that a stroke's edge
// looks straight.
static const float STAMP_SPACING = 0.4F;
static const int MAX_STAMPS = 2048;        // for one sample, which may span the whole world when zoomed out
static const uint32_t SPECK_PIXELS = 6;    // digging clears away islands smaller than this
static const float BLAST_PER_BRUSH = 1.5F; // a blast's radius in brush radii, chosen by feel
static const float BLAST_DEBRIS = 0.5F;    // the fraction of the crater that flies off as particles
static const float BLAST_FIRE = 0.15F, BLAST_SMOKE = 0.3F; // the fractions of the crater that they fill
static const int32_t POURED_ROWS = 2; // rows of particles in each step, which sets the stream's speed

// Stamps the brush along the sample's segment. It digs if `brush` is null.
static silt_status sweep(silt_world *world, const stroke_sample *sample, const silt_brush *brush)
{
    const silt_point from = sample->from, to = sample->to;
    const double spans = ceil(distance_between(from, to) / (sample->radius * STAMP_SPACING));
    const int stamps = (int)SDL_clamp(spans, 1, MAX_STAMPS);
    silt_status status = SILT_OK;
    for (int i = 1; i <= stamps && status == SILT_OK; i++) {
        const silt_point at = {from.x + (to.x - from.x) * i / stamps, from.y + (to.y - from.y) * i / stamps};
        status = brush ? silt_terrain_paint_circle(world, at, sample->radius, brush)
                       : silt_terrain_dig(world, at, sample->radius);
    }
    return status;
}

static silt_rect square_around(silt_point centre, float half_size)
{
    const int32_t side = (int32_t)(2 * half_size);
    return (silt_rect){(int32_t)lround(centre.x - half_size), (int32_t)lround(centre.y - half_size), side,
                       side};
}

silt_status dig_terrain(toolbox *toolbox, simulation *simulation, const stroke_sample *sample)
{
    (void)toolbox;
    const silt_status status = sweep(simulation_world(simulation), sample, NULL);
    const silt_rect around = square_around(sample->to, sample->radius + (float)SPECK_PIXELS);
    return status == SILT_OK
               ? silt_terrain_remove_islands(simulation_world(simulation), around, SPECK_PIXELS, NULL)
               : status;
}

silt_status paint_terrain(toolbox *toolbox, simulation *simulation, const stroke_sample *sample)
{
    (void)toolbox;
    const uint32_t kind = simulation->info.materials[sample->material].kind;
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, sample->material);
    // Powders, liquids and gases fill only air. Otherwise, filling a jar would overwrite its walls.
    brush.only_air = kind != SILT_KIND_SOLID && kind != SILT_KIND_AIR;
    return sweep(simulation_world(simulation), sample, &brush);
}

silt_status erase_everything(toolbox *toolbox, simulation *simulation, const stroke_sample *sample)
{
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, SILT_AIR);
    silt_status status = sweep(simulation_world(simulation), sample, &brush);
    if (status == SILT_OK)
        status = silt_particles_drain(simulation_world(simulation), square_around(sample->to, sample->radius),
                                      NULL);
    return status == SILT_OK ? erase_bodies(toolbox, simulation, sample) : status;
}

silt_status set_off_blast(toolbox *toolbox, simulation *simulation, const stroke_sample *sample)
{
    (void)toolbox;
    silt_blast blast;
    silt_blast_init(&blast, sizeof blast, sample->to, sample->radius * BLAST_PER_BRUSH);
    blast.debris = BLAST_DEBRIS;
    blast.fire = BLAST_FIRE;
    blast.smoke = BLAST_SMOKE;
    blast.cut = 1;
    return sample->begins ? silt_explode(simulation_world(simulation), &blast, NULL, NULL, 0, 0, NULL)
                          : SILT_OK;
}

// Emits a strip as wide as the brush. It waits until the last strip has left, so that particles do not pile
// up during a pause.
silt_status pour_particles(toolbox *toolbox, simulation *simulation, const stroke_sample *sample)
{
    (void)toolbox;
    const silt_world_config *config = &simulation->info.config;
    const int32_t size = (int32_t)config->particle_size,
                  columns = (int32_t)ceilf(2 * sample->radius / (float)size);
    const silt_rect strip = {(int32_t)lround(sample->to.x - sample->radius), (int32_t)lround(sample->to.y),
                             columns * size, POURED_ROWS * size};
    uint32_t still_inside = 0;
    const silt_status status = silt_particles_count(simulation_world(simulation), strip, &still_inside, NULL);
    if (status != SILT_OK || still_inside >= (uint32_t)columns)
        return status;
    const uint32_t material = sample->material == SILT_AIR ? SILT_WATER : sample->material;
    const silt_vec velocity = {0, (float)strip.height / config->step_seconds};
    return silt_particles_fill(simulation_world(simulation), strip, material, velocity, NULL);
}
