// Finds the nearest of the hits that a cast has with the bodies, the terrain and the particle liquid.
#include "world/cast.h"

#include "terrain/contact.h"

static void begin_cast(body_cast *cast, const silt_ray *ray)
{
    cast_init(cast, ray->from, (silt_point){ray->to.x - ray->from.x, ray->to.y - ray->from.y}, ray->radius,
              ray->mask);
    cast->ignored = ray->ignore ? (uint32_t)ray->ignore : NO_SLOT;
}

// Fills in where a cast stopped. `normal` points from the point of contact to the circle's centre.
static void set_hit_geometry(silt_hit *hit, const segment *segment, double fraction, vec normal, bool inside)
{
    const silt_point center = segment_point(segment, fraction);
    hit->center = center;
    hit->point = (silt_point){center.x - (double)(normal.x * segment->radius),
                              center.y - (double)(normal.y * segment->radius)};
    hit->normal = normal;
    hit->share = (float)fraction;
    hit->started_inside = inside;
}

static void set_body_hit(silt_hit *hit, const bodies *bodies, const body_cast *cast)
{
    const silt_point center = segment_point(&cast->segment, cast->fraction),
                     body_center = position_to_point(cast->hit->at);
    const double x = center.x - body_center.x, y = center.y - body_center.y;
    const double radii = (double)cast->segment.radius + (double)cast->hit->radius;
    // A cast that starts inside has a zero normal. This is computed without branches, which would be
    // mispredicted.
    const bool inside = (cast->fraction == 0) & (x * x + y * y < radii * radii);
    set_hit_geometry(hit, &cast->segment, cast->fraction,
                     vec_scale((vec){(float)x, (float)y}, (float)!inside / (float)radii), inside);
    hit->what = SILT_HIT_BODY;
    hit->body = bodies_id(bodies, cast->hit->slot);
}

static void set_shape_hit(silt_hit *hit, const bodies *bodies, const body_cast *cast)
{
    const segment *segment = &cast->segment;
    const shape_surface surface =
        sl_shape_hit_surface(bodies_shape(bodies, cast->hit->slot), &cast->on_shape, segment->radius,
                             (vec){(float)segment->move.x, (float)segment->move.y});
    set_hit_geometry(hit, segment, cast->fraction, surface.normal, cast->on_shape.inside);
    hit->point =
        (silt_point){hit->center.x + (double)surface.offset.x, hit->center.y + (double)surface.offset.y};
    hit->what = SILT_HIT_BODY;
    hit->body = bodies_id(bodies, cast->hit->slot);
    hit->material = surface.material;
}

static void set_pixel_hit(silt_hit *hit, const terrain *terrain, uint32_t masks, const segment *segment,
                          const terrain_hit *found)
{
    set_hit_geometry(hit, segment, found->fraction, found->normal, found->inside);
    hit->what = SILT_HIT_PIXEL;
    hit->material = terrain_surface(terrain, found->pixel);
    hit->normal =
        sl_terrain_hit_normal(terrain, masks, found, (vec){(float)segment->move.x, (float)segment->move.y});
}

// Completes a ray that has been cast against the bodies, by casting it against the terrain and then the
// particle liquid. Each search goes only as far as the nearest hit so far.
static void finish_cast(silt_hit *hit, const silt_world *world, const silt_ray *ray,
                        const body_cast *among_bodies)
{
    const terrain *terrain = &world->terrain;
    const segment *segment = &among_bodies->segment;
    const uint32_t masks = masks_for_stops(ray->stops);
    terrain_hit pixel, liquid;
    const bool meets_pixel = sl_terrain_cast(terrain, masks, segment, among_bodies->fraction, &pixel);
    hit->material = SILT_AIR;
    hit->body = 0;
    if (ray->stops & SILT_STOP_LIQUID && world->particles.pressure_cache.count > 0 &&
        sl_cast_through(terrain->bounds, sl_particles_dry_square, &world->particles, segment,
                        meets_pixel ? pixel.fraction : among_bodies->fraction, &liquid)) {
        set_hit_geometry(hit, segment, liquid.fraction, liquid.normal, liquid.inside);
        hit->what = SILT_HIT_PARTICLES;
        hit->point = hit->center;
    } else if (meets_pixel) {
        set_pixel_hit(hit, terrain, masks, segment, &pixel);
    } else if (among_bodies->hit && among_bodies->hit->flags & BODY_SHAPE) {
        set_shape_hit(hit, &world->bodies, among_bodies);
    } else if (among_bodies->hit) {
        set_body_hit(hit, &world->bodies, among_bodies);
    } else {
        *hit = (silt_hit){.point = ray->to, .center = ray->to, .share = 1};
    }
}

void sl_world_cast(const silt_world *world, const silt_ray *ray, silt_hit *hit)
{
    body_cast cast;
    begin_cast(&cast, ray);
    cast_bodies(&world->bodies, &cast, 1);
    finish_cast(hit, world, ray, &cast);
}

void sl_world_cast_many(const silt_world *world, const silt_ray *const *rays, uint32_t count, silt_hit *hits)
{
    body_cast casts[MAX_CASTS];
    for (uint32_t i = 0; i < count; i++)
        begin_cast(&casts[i], rays[i]);
    cast_bodies(&world->bodies, casts, count);
    for (uint32_t i = 0; i < count; i++)
        finish_cast(&hits[i], world, rays[i], &casts[i]);
}
