// Cuts the picture into strips of rows, and runs a job that draws every layer of each strip.
#include "render/draw.h"

#include "base/error.h"
#include "render/atmosphere.h"
#include "render/background.h"
#include "render/bodies.h"
#include "render/flashes.h"
#include "render/joints.h"
#include "render/light.h"
#include "render/noise.h"
#include "render/particles.h"
#include "render/survey.h"
#include "render/terrain.h"
#include "render/water.h"

enum {
    STRIP_MARGIN =
        2 // Picture rows. The antialiased edge of a body this far outside a strip can still touch it.
};

typedef struct draw_job {
    canvas canvas;
    particle_bins bins;
    patch_pool patches;
    joint_list joints;
    atomic_bool out_of_memory;
} draw_job;

static void draw_strip(void *context, uint32_t block)
{
    draw_job *job = context;
    const canvas *canvas = &job->canvas;
    const silt_view *view = &canvas->view;
    const span rows = block_span(block, STRIP_ROWS, (uint32_t)view->height);
    strip strip = {.canvas = canvas, .part = {0, (int32_t)rows.first, view->width, (int32_t)rows.end}};
    strip.pixels =
        (box){canvas->columns[0], world_pixel_under(view->origin.y, view->zoom, strip.part.y0 - STRIP_MARGIN),
              canvas->columns[view->width - 1] + 1,
              world_pixel_under(view->origin.y, view->zoom, strip.part.y1 - 1 + STRIP_MARGIN) + 1};
    for (int32_t y = strip.part.y0; y < strip.part.y1; y++)
        strip.rows[y - strip.part.y0] = world_pixel_under(view->origin.y, view->zoom, y);
    if (view->layers & SILT_DRAW_BACKGROUND)
        sl_draw_background(&strip);
    if (view->layers & SILT_DRAW_TERRAIN)
        PICK_KERNEL(&canvas->world->jobs, sl_draw_terrain)(&strip, 0);
    if (view->layers & SILT_DRAW_PARTICLES)
        sl_draw_particles(&strip, &job->bins, &job->patches, block);
    if (view->layers & SILT_DRAW_BODIES && !sl_draw_shapes(&strip))
        job->out_of_memory = true;
    if (view->layers & SILT_DRAW_JOINTS)
        sl_draw_joints(&strip, &job->joints);
    if (view->layers & SILT_DRAW_BODIES && !sl_draw_circles(&strip))
        job->out_of_memory = true;
    if (canvas->fields.noise || canvas->fields.light.at)
        PICK_KERNEL(&canvas->world->jobs, sl_draw_atmosphere)(&strip, 0);
}

static bool prepare_noise(fields *fields)
{
    bool any_gas = false;
    for (uint32_t i = 0; i < fields->grid.count; i++)
        any_gas |= fields->grid.at[i].gas != NULL;
    if (!any_gas)
        return true;
    fields->noise = sl_alloc(fields->heap, sizeof(noise));
    if (fields->noise)
        sl_noise_fill(fields->noise);
    return fields->noise != NULL;
}

static bool prepare_fields(canvas *canvas, silt_world *world)
{
    fields *fields = &canvas->fields;
    jobs *jobs = &world->jobs;
    if (!sl_fields_init(fields, world, canvas_pixels(canvas, 0), canvas->view.zoom))
        return false;
    sl_jobs_run(jobs, "draw", PICK_KERNEL(jobs, sl_survey_terrain), canvas,
                (uint32_t)(fields->tiles.y1 - fields->tiles.y0));
    PICK_KERNEL(jobs, sl_survey_movers)(canvas, 0);
    sl_add_fireballs(canvas);
    return !fields->out_of_memory && sl_spread_light(canvas) && sl_fill_depths(fields) &&
           prepare_noise(fields);
}

static bool prepare_particles(draw_job *job, silt_world *world, uint32_t strips)
{
    if (!sl_particle_bins_fill(&job->bins, &world->heap, &job->canvas, strips))
        return false;
    const bool any_in_view = particle_bin(&job->bins, strips - 1).end > 0;
    return !any_in_view ||
           sl_patch_pool_init(&job->patches, &world->heap, min_u(strips, world->jobs.threads));
}

silt_status sl_draw(silt_world *world, const silt_view *view, uint8_t *rgba, size_t pitch)
{
    ARRAY(int32_t) columns = {0};
    if (!ARRAY_RESIZE(&world->heap, columns, view->width))
        return FAIL_MEMORY();
    for (int32_t x = 0; x < view->width; x++)
        columns.at[x] = world_pixel_under(view->origin.x, view->zoom, x);

    draw_job job = {.canvas = {.world = world, .view = *view, .pitch = pitch, .columns = columns.at}};
    job.canvas.rgba = rgba;
    if (!(view->layers & SILT_DRAW_TERRAIN))
        job.canvas.view.effects = 0;
    sl_styles_init(&job.canvas.styles, &world->terrain.materials, job.canvas.view.effects);

    const uint32_t strips = divide_up((uint32_t)view->height, STRIP_ROWS);
    bool ready = !(view->layers & SILT_DRAW_PARTICLES) || prepare_particles(&job, world, strips);
    if (ready && job.canvas.view.effects & ~(uint32_t)SILT_EFFECT_CHARRING)
        ready = prepare_fields(&job.canvas, world);
    if (ready && view->layers & SILT_DRAW_JOINTS)
        ready = sl_find_joints_in_view(world, &job.canvas, &job.joints);
    if (ready)
        sl_jobs_run(&world->jobs, "draw", draw_strip, &job, strips);
    ARRAY_FREE(&world->heap, columns);
    ARRAY_FREE(&world->heap, job.joints);
    sl_fields_free(&job.canvas.fields);
    sl_particle_bins_free(&job.bins, &world->heap);
    sl_patch_pool_free(&job.patches, &world->heap);
    return ready && !job.out_of_memory ? SILT_OK : FAIL_MEMORY();
}
