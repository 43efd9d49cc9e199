// Comparing the footprints and outlines of bodies with the liquid around them.
#include "render/waterline.h"

#include "bodies/footprint/footprint.h"
#include "bodies/query/overlap.h"
#include "render/glow.h"
#include "render/water.h"
#include "terrain/read.h"

// In px. Liquid is drawn this far into a wall, which is half of the thinnest.
static const float WALL_OVERLAP = 0.5F;

// A wall whose normal has a smaller x than this is level.
static const float MIN_SLANT = 1e-3F;

// Pixel liquid

// Returns the picture pixels whose centres lie in a pixel of the world.
static box picture_box(const canvas *canvas, cell pixel)
{
    const vec min = canvas_point(canvas, pixel_corner(pixel)),
              max = canvas_point(canvas, pixel_corner((cell){pixel.x + 1, pixel.y + 1}));
    return (box){-floor_i(0.5F - min.x), -floor_i(0.5F - min.y), -floor_i(0.5F - max.x),
                 -floor_i(0.5F - max.y)};
}

// Fills a part of the picture with the liquid at a pixel of the terrain.
static void fill_with_liquid(const canvas *canvas, box part, cell at)
{
    const pixel value = terrain_pixel(&canvas->world->terrain, at);
    const uint32_t color = deepened(canvas, shaded_color(canvas, value, at), value.material, at);
    for (int32_t y = part.y0; y < part.y1; y++)
        for (int32_t x = part.x0; x < part.x1; x++)
            blend_color(canvas, x, y, color, liquid_opacity(canvas, value.material));
}

static void fill_row(const strip *strip, const footprint *body, cell first)
{
    // Liquid from below is left for last, so that it does not climb the sides of a float.
    static const cell SIDES[] = {{-1, 0}, {1, 0}, {0, -1}, {-1, -1}, {1, -1}, {0, 1}};
    const terrain *terrain = &strip->canvas->world->terrain;
    uint64_t wet[COUNT_OF(SIDES)], gaps = 0;
    for (size_t i = 0; i < COUNT_OF(SIDES); i++)
        gaps |= wet[i] = terrain_bits(terrain, MASK_LIQUID, first.x + SIDES[i].x, first.y + SIDES[i].y);
    gaps &= ~terrain_bits(terrain, MASK_LOOSE, first.x, first.y) &
            ~terrain_bits(terrain, MASK_SOLID, first.x, first.y);
    if (gaps)
        gaps &= footprint_bits(body, LAYER_EXACT, first.x, first.y);
    for (size_t i = 0; i < COUNT_OF(SIDES); gaps &= ~wet[i++]) {
        EACH_BIT (x, gaps & wet[i]) {
            const cell at = {first.x + x, first.y};
            fill_with_liquid(strip->canvas, box_intersect(picture_box(strip->canvas, at), strip->part),
                             (cell){at.x + SIDES[i].x, at.y + SIDES[i].y});
        }
    }
}

// The terrain has air where a body is, so the liquid under it has been given a surface line.
static void erase_surface_line(const strip *strip, const footprint *body, cell first)
{
    const terrain *terrain = &strip->canvas->world->terrain;
    const uint64_t lined = terrain_bits(terrain, MASK_LIQUID, first.x, first.y) &
                           ~terrain_bits(terrain, MASK_LIQUID, first.x, first.y - 1);
    if (!lined || !(strip->canvas->view.effects & SILT_EFFECT_WATER))
        return;
    EACH_BIT (x, lined & footprint_bits(body, LAYER_EXACT, first.x, first.y - 1)) {
        const cell at = {first.x + x, first.y};
        fill_with_liquid(strip->canvas, box_intersect(picture_box(strip->canvas, at), strip->part), at);
    }
}

void sl_draw_liquid_under(const strip *strip, const body *body)
{
    const silt_world *world = strip->canvas->world;
    if (!(strip->canvas->view.layers & SILT_DRAW_TERRAIN) || strip->canvas->view.zoom < 1 ||
        body->flags & BODY_INTANGIBLE)
        return;
    const footprint footprint = footprint_placed(&world->bodies, body);
    const box pixels =
        box_intersect(box_intersect(footprint_bounds(&footprint), strip->pixels), world->terrain.bounds);
    if (box_is_empty(pixels) || !sl_terrain_may_have(&world->terrain, 1 << MASK_LIQUID, box_grow(pixels, 1)))
        return;
    for (int32_t y = pixels.y0; y < pixels.y1; y++) {
        for (int32_t x = pixels.x0; x < pixels.x1; x += TILE) {
            fill_row(strip, &footprint, (cell){x, y});
            erase_surface_line(strip, &footprint, (cell){x, y + 1});
        }
    }
}

// Particle liquid

typedef struct wall_search {
    const bodies *bodies;
    position at;
    outline_distance nearest; // its normal is along the world's axes
    uint32_t slot;
} wall_search;

static bool try_shape(void *context, const body *body)
{
    wall_search *search = context;
    if (!(body->flags & BODY_SHAPE))
        return true;
    const pose pose = pose_of(search->bodies, body);
    const outline_distance found = sl_nearest_on_outline(pose.shape, world_to_local(&pose, search->at));
    if (found.distance < search->nearest.distance ||
        (found.distance == search->nearest.distance && body->slot < search->slot)) {
        search->nearest = (outline_distance){found.distance, vec_rotate(found.normal, pose.turn)};
        search->slot = body->slot;
    }
    return true;
}

bool sl_find_shape_wall(const canvas *canvas, position at, float reach, half_plane *wall)
{
    const float zoom = canvas->view.zoom;
    if (canvas->world->bodies.shapes.count == 0 || zoom < 1)
        return false;
    wall_search search = {&canvas->world->bodies, at, {reach / zoom, {0, 0}}, NO_SLOT};
    sl_bodies_visit(search.bodies, box_around(at, reach / zoom), try_shape, &search);
    *wall = (half_plane){vec_add_scaled(canvas_point(canvas, at), search.nearest.normal,
                                        -(search.nearest.distance + WALL_OVERLAP) * zoom),
                         search.nearest.normal};
    return search.slot != NO_SLOT;
}

box sl_clip_to_half_plane(half_plane wall, box line)
{
    const float height = ((float)line.y0 + 0.5F - wall.point.y) * wall.normal.y;
    if (fabsf(wall.normal.x) < MIN_SLANT)
        return height < 0 ? (box){0} : line;
    const int32_t edge =
        floor_i(clamp_f(wall.point.x - height / wall.normal.x + 0.5F, (float)line.x0, (float)line.x1));
    return wall.normal.x > 0 ? (box){edge, line.y0, line.x1, line.y1}
                             : (box){line.x0, line.y0, edge, line.y1};
}
