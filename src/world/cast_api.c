// The public functions of query.h that cast rays and circles.
#include "bodies/cast.h"
#include "world/world.h"

enum {
    RAYS_PER_BLOCK = 128
};

static const silt_ray DEFAULT_RAY = {
    .struct_size = sizeof(silt_ray), .stops = SILT_STOP_OPAQUE, .mask = SILT_ALL_CATEGORIES};

void silt_ray_init(silt_ray *ray, size_t size, silt_point from, silt_point to)
{
    silt_ray defaults = DEFAULT_RAY;
    defaults.from = from;
    defaults.to = to;
    sl_struct_out(ray, size, &defaults, sizeof defaults);
}

silt_status sl_check_in_range(const char *name, silt_point point)
{
    TRY(sl_check_range(name, point.x, -SILT_MAX_RANGE, SILT_MAX_RANGE));
    return sl_check_range(name, point.y, -SILT_MAX_RANGE, SILT_MAX_RANGE);
}

static silt_status read_ray(const void *given, silt_ray *ray)
{
    *ray = DEFAULT_RAY;
    return sl_struct_in("ray", ray, sizeof *ray, given);
}

static silt_status check_ray(const silt_world *world, const void *given, silt_ray *ray)
{
    uint32_t ignored;
    TRY(read_ray(given, ray));
    TRY(sl_check_range("stops", ray->stops, 0, SILT_STOP_ALL));
    TRY(sl_check_in_range("from", ray->from));
    TRY(sl_check_in_range("to", ray->to));
    TRY(sl_check_range("radius", ray->radius, 0, SILT_MAX_RADIUS));
    return sl_find_optional_body(world, ray->ignore, &ignored);
}

// `toward` leads from the centre to the point that it touches.
static silt_hit hit_at(const segment *way, double share, vec toward, bool inside)
{
    const silt_point center = segment_point(way, share);
    const double reach = inside ? 0 : (double)way->radius;
    return (silt_hit){.point = {center.x + (double)toward.x * reach, center.y + (double)toward.y * reach},
                      .center = center,
                      .normal = inside ? (vec){0, 0} : vec_scale(toward, -1),
                      .share = (float)share,
                      .started_inside = inside};
}

static silt_hit body_hit(const bodies *bodies, const body_cast *cast)
{
    const silt_point center = segment_point(&cast->way, cast->share), own = position_to_point(cast->hit->at);
    const double x = own.x - center.x, y = own.y - center.y;
    const double radii = (double)cast->way.radius + (double)cast->hit->radius;
    silt_hit hit = hit_at(&cast->way, cast->share, vec_unit_or((vec){(float)x, (float)y}, (vec){0, 1}),
                          cast->share == 0 && x * x + y * y < radii * radii);
    hit.what = SILT_HIT_BODY;
    hit.body = bodies_id(bodies, cast->hit->slot);
    return hit;
}

static silt_hit pixel_hit(const terrain *terrain, uint32_t masks, const segment *way,
                          const terrain_hit *found)
{
    silt_hit hit = hit_at(way, found->share, vec_scale(found->normal, -1), found->inside);
    hit.what = SILT_HIT_PIXEL;
    hit.material = terrain_surface(terrain, found->pixel);
    hit.normal = sl_terrain_hit_normal(terrain, masks, found, (vec){(float)way->move.x, (float)way->move.y});
    return hit;
}

// Each search goes only as far as the hit of the one before.
static silt_hit cast(const silt_world *world, const silt_ray *ray)
{
    const terrain *terrain = &world->terrain;
    const segment way = {ray->from, {ray->to.x - ray->from.x, ray->to.y - ray->from.y}, ray->radius};
    body_cast among_bodies = {
        .way = way, .mask = ray->mask, .ignored = ray->ignore ? (uint32_t)ray->ignore : NO_SLOT, .share = 1};
    if (ray->mask)
        cast_bodies(&world->bodies, &among_bodies);

    const uint32_t masks = masks_for_stops(ray->stops);
    terrain_hit pixel, wet;
    const bool meets_pixel = sl_terrain_cast(terrain, masks, &way, among_bodies.share, &pixel);
    if (ray->stops & SILT_STOP_LIQUID && world->particles.memories.count > 0 &&
        sl_cast_through(terrain->bounds, sl_particles_dry_square, &world->particles, &way,
                        meets_pixel ? pixel.share : among_bodies.share, &wet)) {
        silt_hit hit = hit_at(&way, wet.share, vec_scale(wet.normal, -1), wet.inside);
        hit.what = SILT_HIT_PARTICLES;
        hit.point = hit.center;
        return hit;
    }
    if (meets_pixel)
        return pixel_hit(terrain, masks, &way, &pixel);
    if (among_bodies.hit)
        return body_hit(&world->bodies, &among_bodies);
    return (silt_hit){.point = ray->to, .center = ray->to, .share = 1};
}

silt_status silt_cast(const silt_world *world, const silt_ray *ray, silt_hit *hit, size_t size)
{
    ENTER(world);
    REQUIRE(hit);
    silt_ray whole;
    TRY(check_ray(world, ray, &whole));
    const silt_hit found = cast(world, &whole);
    sl_record_out(hit, size, 0, &found, sizeof found);
    return SILT_OK;
}

typedef struct volley {
    const silt_world *world;
    const char *rays;
    silt_hit *hits;
    size_t ray_stride, hit_stride;
    uint32_t count;
} volley;

static void cast_block(void *context, uint32_t block)
{
    const volley *volley = context;
    const span own = block_span(block, RAYS_PER_BLOCK, volley->count);
    for (uint32_t i = own.first; i < own.end; i++) {
        silt_ray ray;
        (void)read_ray(volley->rays + i * volley->ray_stride, &ray);
        const silt_hit hit = cast(volley->world, &ray);
        sl_record_out(volley->hits, volley->hit_stride, i, &hit, sizeof hit);
    }
}

silt_status silt_cast_batch(silt_world *world, const silt_ray *rays, size_t ray_stride, uint32_t count,
                            silt_hit *hits, size_t hit_stride)
{
    ENTER(world);
    if (count > SILT_MAX_BATCH)
        return FAIL(SILT_ERROR_LIMIT, "a batch holds at most %d rays", SILT_MAX_BATCH);
    TRY(sl_check_buffer(rays, ray_stride, count, count));
    TRY(sl_check_buffer(hits, hit_stride, count, count));
    volley volley = {world, (const char *)rays, hits, ray_stride, hit_stride, count};
    for (uint32_t i = 0; i < count; i++) {
        silt_ray ray;
        const silt_status status = check_ray(world, volley.rays + i * ray_stride, &ray);
        if (status != SILT_OK)
            return FAIL(status, "ray %u: %s", i, silt_error_message());
    }
    if (count >= RAYS_PER_BLOCK)
        sl_bodies_index(&world->bodies);
    sl_jobs_run(&world->jobs, "rays", cast_block, &volley, divide_up(count, RAYS_PER_BLOCK));
    return SILT_OK;
}
