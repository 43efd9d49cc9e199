// The public functions of query.h that cast rays and circles.
#include "base/abi.h"
#include "bodies/query/cast.h"
#include "world/world.h"

static const silt_ray DEFAULT_RAY = {
    .struct_size = sizeof(silt_ray), .stops = SILT_STOP_OPAQUE, .mask = SILT_ALL_CATEGORIES};

void silt_ray_init(silt_ray *ray, size_t size, silt_point from, silt_point to)
{
    silt_ray defaults = DEFAULT_RAY;
    defaults.from = from;
    defaults.to = to;
    sl_struct_out(ray, size, &defaults, sizeof defaults);
}

// A ray of this version of the header is read where it lies. Null, with a message, if its size is wrong.
static const silt_ray *whole_ray(const void *given, silt_ray *spare)
{
    if (((const silt_ray *)given)->struct_size == sizeof *spare)
        return given;
    *spare = DEFAULT_RAY;
    return sl_struct_in("ray", spare, sizeof *spare, given) == SILT_OK ? spare : NULL;
}

static silt_status check_ray(const silt_world *world, const silt_ray *ray)
{
    if (!ray)
        return SILT_ERROR_ARGUMENT;
    TRY(sl_check_range("stops", ray->stops, 0, SILT_STOP_ALL));
    TRY(sl_check_in_range("from", ray->from));
    TRY(sl_check_in_range("to", ray->to));
    TRY(sl_check_range("radius", ray->radius, 0, SILT_MAX_RADIUS));
    uint32_t ignored;
    return ray->ignore ? sl_find_body(world, ray->ignore, &ignored) : SILT_OK;
}

static void begin(body_cast *cast, const silt_ray *ray)
{
    cast_init(cast, ray->from, (silt_point){ray->to.x - ray->from.x, ray->to.y - ray->from.y}, ray->radius,
              ray->mask);
    cast->ignored = ray->ignore ? (uint32_t)ray->ignore : NO_SLOT;
}

// `normal` leads from the point that is touched to the centre.
static void place(silt_hit *hit, const segment *segment, double fraction, vec normal, bool inside)
{
    const silt_point center = segment_point(segment, fraction);
    hit->center = center;
    hit->point = (silt_point){center.x - (double)(normal.x * segment->radius),
                              center.y - (double)(normal.y * segment->radius)};
    hit->normal = normal;
    hit->share = (float)fraction;
    hit->started_inside = inside;
}

static void hit_body(silt_hit *hit, const bodies *bodies, const body_cast *cast)
{
    const silt_point center = segment_point(&cast->segment, cast->fraction),
                     own = position_to_point(cast->hit->at);
    const double x = center.x - own.x, y = center.y - own.y;
    const double radii = (double)cast->segment.radius + (double)cast->hit->radius;
    const bool inside = (cast->fraction == 0) & (x * x + y * y < radii * radii);
    place(hit, &cast->segment, cast->fraction,
          vec_scale((vec){(float)x, (float)y}, (float)!inside / (float)radii), inside);
    hit->what = SILT_HIT_BODY;
    hit->body = bodies_id(bodies, cast->hit->slot);
}

static void hit_pixel(silt_hit *hit, const terrain *terrain, uint32_t masks, const segment *segment,
                      const terrain_hit *found)
{
    place(hit, segment, found->fraction, found->normal, found->inside);
    hit->what = SILT_HIT_PIXEL;
    hit->material = terrain_surface(terrain, found->pixel);
    hit->normal =
        sl_terrain_hit_normal(terrain, masks, found, (vec){(float)segment->move.x, (float)segment->move.y});
}

// For a ray that has been cast against the bodies. Each search goes only as far as the hit of the one before.
static void finish(silt_hit *hit, const silt_world *world, const silt_ray *ray, const body_cast *among_bodies)
{
    const terrain *terrain = &world->terrain;
    const segment *segment = &among_bodies->segment;
    const uint32_t masks = masks_for_stops(ray->stops);
    terrain_hit pixel, wet;
    const bool meets_pixel = sl_terrain_cast(terrain, masks, segment, among_bodies->fraction, &pixel);
    hit->material = SILT_AIR;
    hit->body = 0;
    if (ray->stops & SILT_STOP_LIQUID && world->particles.pressure_cache.count > 0 &&
        sl_cast_through(terrain->bounds, sl_particles_dry_square, &world->particles, segment,
                        meets_pixel ? pixel.fraction : among_bodies->fraction, &wet)) {
        place(hit, segment, wet.fraction, wet.normal, wet.inside);
        hit->what = SILT_HIT_PARTICLES;
        hit->point = hit->center;
    } else if (meets_pixel) {
        hit_pixel(hit, terrain, masks, segment, &pixel);
    } else if (among_bodies->hit) {
        hit_body(hit, &world->bodies, among_bodies);
    } else {
        *hit = (silt_hit){.point = ray->to, .center = ray->to, .share = 1};
    }
}

silt_status silt_cast(const silt_world *world, const silt_ray *ray, silt_hit *hit, size_t size)
{
    ENTER(world);
    REQUIRE(ray);
    REQUIRE(hit);
    silt_ray spare;
    ray = whole_ray(ray, &spare);
    TRY(check_ray(world, ray));
    body_cast cast;
    silt_hit found;
    begin(&cast, ray);
    cast_bodies(&world->bodies, &cast, 1);
    finish(&found, world, ray, &cast);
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
    const span own = block_span(block, MAX_CASTS, volley->count);
    const uint32_t count = own.end - own.first;
    const char *rays = volley->rays + own.first * volley->ray_stride;
    silt_ray spare;
    body_cast casts[MAX_CASTS];
    silt_hit hits[MAX_CASTS];
    for (uint32_t i = 0; i < count; i++)
        begin(&casts[i], whole_ray(rays + i * volley->ray_stride, &spare));
    cast_bodies(&volley->world->bodies, casts, count);
    for (uint32_t i = 0; i < count; i++)
        finish(&hits[i], volley->world, whole_ray(rays + i * volley->ray_stride, &spare), &casts[i]);
    for (uint32_t i = 0; i < count; i++)
        sl_record_out(volley->hits, volley->hit_stride, own.first + i, &hits[i], sizeof *hits);
}

silt_status silt_cast_batch(silt_world *world, const silt_ray *rays, size_t ray_stride, uint32_t count,
                            silt_hit *hits, size_t hit_stride)
{
    ENTER(world);
    if (count > SILT_MAX_BATCH)
        return FAIL(SILT_ERROR_LIMIT, "a batch holds at most %d rays", SILT_MAX_BATCH);
    TRY(sl_check_buffer(rays, ray_stride, count, count));
    if (count > 1 && ray_stride % alignof(silt_ray) != 0)
        return FAIL(SILT_ERROR_ARGUMENT, "the stride is %zu, which no array of rays has", ray_stride);
    TRY(sl_check_buffer(hits, hit_stride, count, count));
    volley volley = {world, (const char *)rays, hits, ray_stride, hit_stride, count};
    for (uint32_t i = 0; i < count; i++) {
        silt_ray spare;
        const silt_status status = check_ray(world, whole_ray(volley.rays + i * ray_stride, &spare));
        if (status != SILT_OK)
            return FAIL(status, "ray %u: %s", i, silt_error_message());
    }
    if (count >= MAX_CASTS)
        sl_bodies_sort_all(&world->bodies);
    sl_jobs_run(&world->jobs, "rays", cast_block, &volley, divide_up(count, MAX_CASTS));
    return SILT_OK;
}
