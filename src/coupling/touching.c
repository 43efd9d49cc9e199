// The pixels that touch a body are those of its skin, and those of its halo that lie beside an open pixel of
// the skin. The whole halo would reach through a wall of 1 px.
#include "coupling/touching.h"

#include "bodies/footprint/footprint.h"
#include "particles/area.h"

enum {
    // Of the 64 pixels of a row, the first and the last serve only as neighbours of the others.
    INNER_PIXELS = TILE - 2
};

// The 64 pixels from `first` rightward.
typedef struct touched_row {
    const coupling *coupling;
    const body *body;
    silt_tally *tally;
    cell first;
    uint64_t touching;
    uint64_t outside; // those of them that the body leaves room in for other bodies and for particle liquid
    uint64_t around;  // those in which powder too would have room, so that air there is no mere gap
    uint64_t covered; // by other bodies
} touched_row;

static uint64_t open_skin(const terrain *terrain, const footprint *body, int32_t x, int32_t y)
{
    return footprint_bits(body, LAYER_SKIN, x, y) & ~terrain_bits(terrain, MASK_SOLID, x, y);
}

static touched_row find_row(const coupling *coupling, const footprint *body, cell first)
{
    const terrain *terrain = coupling->terrain;
    const footprint_row own = footprint_row_at(body, LAYER_EXACT, first.x, first.y);
    touched_row row = {.coupling = coupling, .body = body->body, .first = first};
    if (!own.layers[LAYER_HALO])
        return row;
    const uint64_t skin = own.layers[LAYER_SKIN],
                   open = skin & ~terrain_bits(terrain, MASK_SOLID, first.x, first.y);
    const uint64_t beside = open << 1 | open >> 1 | open_skin(terrain, body, first.x, first.y - 1) |
                            open_skin(terrain, body, first.x, first.y + 1);
    row.touching = own.layers[LAYER_HALO] & (skin | beside) & bit_span(1, 1 + INNER_PIXELS);
    const bool hollow = body->body->flags & BODY_SENSOR;
    row.outside = hollow ? row.touching : row.touching & ~own.layers[LAYER_EXACT];
    row.around = hollow ? row.touching : row.touching & ~skin;
    return row;
}

static bool count_neighbor(void *context, const body *other)
{
    touched_row *row = context;
    if (other == row->body)
        return true;
    const footprint neighbor = footprint_placed(row->coupling->bodies, other);
    const footprint_row cover = footprint_row_at(&neighbor, LAYER_EXACT, row->first.x, row->first.y);
    row->covered |= cover.layers[LAYER_EXACT];
    const pose *pose = &neighbor.pose;
    EACH_BIT (x, pose->shape ? row->outside & cover.layers[LAYER_SKIN] : 0) {
        const position center = pixel_center((cell){row->first.x + x, row->first.y});
        const cell pixel = local_to_pixel(pose->shape, world_to_local(pose, center));
        if (shape_has(pose->shape, pixel))
            row->tally->pixels[shape_pixel(pose->shape, pixel).material]++;
    }
    return true;
}

static void count_row(touched_row *row)
{
    const coupling *coupling = row->coupling;
    const terrain *terrain = coupling->terrain;
    const cell first = row->first;
    if (row->outside)
        sl_bodies_visit(coupling->bodies,
                        (box){first.x + lowest_bit(row->outside), first.y,
                              first.x + highest_bit(row->outside) + 1, first.y + 1},
                        count_neighbor, row);
    EACH_BIT (x, row->touching) {
        const cell at = {first.x + x, first.y};
        uint32_t material =
            box_holds(terrain->enclosure, at) ? terrain_pixel(terrain, at).material : SILT_STEEL;
        if (material == SILT_AIR && (row->outside & ~row->covered) >> x & 1 && box_holds(terrain->bounds, at))
            material = sl_particles_liquid_at(coupling->particles, at);
        row->tally->pixels[material] += material != SILT_AIR || (row->around & ~row->covered) >> x & 1;
    }
}

// Spray and debris. The bulk of particle liquid has been counted by its cells.
static void count_drops(const coupling *coupling, const particles *particles, const footprint *body,
                        silt_tally *touching)
{
    for (particle_search search = search_particles(particles, footprint_bounds(body));
         next_particle(&search);) {
        const particle_payload payload = particles->payloads.at[search.index];
        const cell at = particle_pixel(&particles->motions.at[search.index]);
        if (sl_particles_liquid_at(coupling->particles, at) != payload.material &&
            find_row(coupling, body, (cell){at.x - 1, at.y}).touching & bit(1))
            touching->pixels[payload.material] += payload.pixels;
    }
}

void sl_count_touching(const coupling *coupling, const body *body, silt_tally *touching)
{
    *touching = (silt_tally){0};
    const footprint footprint = footprint_placed(coupling->bodies, body);
    const box bounds = footprint_bounds(&footprint);
    for (int32_t y = bounds.y0; y < bounds.y1; y++) {
        for (int32_t x = bounds.x0; x < bounds.x1; x += INNER_PIXELS) {
            touched_row row = find_row(coupling, &footprint, (cell){x - 1, y});
            row.tally = touching;
            count_row(&row);
        }
    }
    for (const particles *group = coupling->particles; group; group = group->frozen)
        count_drops(coupling, group, &footprint, touching);
}
