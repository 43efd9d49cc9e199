#include "coupling/hydrostatics.h"

#include "bodies/footprint/nearby.h"
#include "bodies/query/overlap.h"

// In px. A lake's level is believed while it lies within this of what the edges see. It does not when the
// lake is far from level, or has particles on it.
static const float LEVEL_TOLERANCE = 1.5F;
// With a smaller fraction of its wet edges in pixel liquid than this, a body is left to the particles'
// pressure.
static const float MIN_PIXEL_FRACTION = 0.15F;

typedef enum edge_state {
    EDGE_DRY,
    EDGE_WET,
    EDGE_ON_BODY, // another body lies against it
    EDGE_ON_WALL  // terrain does, and seals what lies on one side of it from the other
} edge_state;

// What one edge sees.
typedef struct sample {
    cell at;
    float y;           // of that pixel's centre, from the body's
    edge_state seen;   // as it is
    bool wet;          // once blocked edges and bubbles have been filled in from their neighbours
    uint32_t material; // of pixel liquid; air for particles
} sample;

typedef struct survey {
    const coupling *coupling;
    const body *body;
    wet_reader *wet;
    cell tile; // that the last edge looked into
    const page *page;
    uint32_t dry_count, overlaps;   // overlaps: the bodies so far whose boxes hold its centre
    uint8_t dry[MAX_OUTLINE_EDGES]; // the edges that have seen nothing yet
    uint32_t count;                 // of the edges of the ring that is being surveyed
    outline_edge edges[MAX_OUTLINE_EDGES];
    sample samples[MAX_OUTLINE_EDGES];
} survey;

// The outline is a ring, so an index may run past its end once.
static uint32_t wrap(const survey *survey, uint32_t index)
{
    return index < survey->count ? index : index - survey->count;
}

static sample *sample_at(survey *survey, uint32_t index)
{
    return &survey->samples[wrap(survey, index)];
}

// Returns the lake whose liquid a sample sees, or null. The sample may be null too.
static lake *lake_at(const survey *survey, const sample *sample)
{
    if (!sample || sample->material == SILT_AIR)
        return NULL;
    const part_handle part = part_at(survey->coupling->terrain, sample->at);
    return part.tile ? handle_part(part)->lake : NULL;
}

// Sampling

// Looks at the pixels alone.
static sample look_outside(survey *survey, const outline_edge *edge, edge_state on_terrain)
{
    const terrain *terrain = survey->coupling->terrain;
    const cell at = position_pixel(position_add(survey->body->at, edge->outside));
    sample found = {.at = at, .y = position_sub(pixel_center(at), survey->body->at).y};
    if (!box_holds(terrain->bounds, at)) {
        found.seen = box_holds(terrain->enclosure, at) ? EDGE_DRY : on_terrain;
        return found;
    }
    const cell tile = tile_of(at);
    if (tile.x != survey->tile.x || tile.y != survey->tile.y) {
        survey->tile = tile;
        survey->page = terrain_page(terrain, tile.x, tile.y);
    }
    const page *page = survey->page;
    const int32_t x = at.x & (TILE - 1), y = at.y & (TILE - 1);
    if (page->masks[MASK_LIQUID][y] >> x & 1) {
        // Liquid that is falling bears nothing. The slowest has only just been nudged.
        const pixel liquid = page_pixel(page, x, y);
        found.seen = packed_state(liquid.packed_color) <= 1 ? EDGE_WET : EDGE_DRY;
        found.material = liquid.material;
    } else if (page->masks[MASK_SOLID][y] >> x & 1) {
        found.seen = page->masks[MASK_LOOSE][y] >> x & 1 ? EDGE_ON_BODY : on_terrain;
    }
    return found;
}

// Lets the dry edges that have seen no pixel see particle liquid, and takes those that do off the list.
// Returns their number.
static uint32_t look_for_particles(survey *survey)
{
    const box world = survey->coupling->terrain->bounds;
    const uint32_t count = survey->dry_count;
    survey->dry_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        sample *sample = &survey->samples[survey->dry[i]];
        const bool wetted = (box_holds(world, sample->at) && is_wet(survey->wet, sample->at)) &
                            (sample->material == SILT_AIR);
        sample->seen = wetted ? EDGE_WET : EDGE_DRY;
        survey->dry[survey->dry_count] = survey->dry[i];
        survey->dry_count += !wetted;
    }
    return count - survey->dry_count;
}

// Takes the edges that another body lies against off the list of the dry ones.
static void mark_covered(survey *survey, const body *other, bool buried)
{
    const footprint footprint = footprint_of(survey->coupling->bodies, other);
    const box bounds = footprint_bounds(&footprint);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < survey->dry_count; i++) {
        sample *sample = &survey->samples[survey->dry[i]];
        const bool covered = buried || ((!footprint.pose.shape || box_holds(bounds, sample->at)) &&
                                        footprint_holds(&footprint, LAYER_EXACT, sample->at));
        sample->seen = covered ? EDGE_ON_BODY : EDGE_DRY;
        survey->dry[kept] = survey->dry[i];
        kept += !covered;
    }
    survey->dry_count = kept;
}

// A body that is buried has all its edges covered, so that a heap does not cost the square of its size.
static bool look_at_neighbors(void *context, body_group group)
{
    survey *survey = context;
    const cell center = position_pixel(survey->body->at);
    for (uint32_t i = 0; i < group.count && survey->dry_count > 0; i++) {
        const body *other = group.at[i];
        survey->overlaps += box_holds(box_around(other->at, body_extent(other)), center);
        const bool buried = survey->overlaps >= BURYING_BODIES;
        if (other != survey->body || buried)
            mark_covered(survey, other, buried);
    }
    return survey->dry_count > 0;
}

static void find_covered_edges(survey *survey)
{
    box around = cell_box(position_pixel(survey->body->at));
    for (uint32_t i = 0; i < survey->dry_count; i++)
        around = box_union(around, cell_box(survey->samples[survey->dry[i]].at));
    survey->overlaps = 0;
    sl_visit_nearby(survey->coupling->bodies, around, look_at_neighbors, survey);
}

// Filling in

// Returns how many edges from `first` on are not wet.
static uint32_t gap_length(survey *survey, uint32_t first)
{
    uint32_t length = 0;
    while (sample_at(survey, first + length)->seen != EDGE_WET)
        length++;
    return length;
}

// Decides the edges of a gap between two wet ones.
static void fill_gap(survey *survey, uint32_t first, uint32_t length)
{
    uint32_t first_dry = length, end_dry = 0, first_wall = length, end_wall = 0;
    float facing = 0;
    for (uint32_t i = 0; i < length; i++) {
        const edge_state seen = sample_at(survey, first + i)->seen;
        if (seen == EDGE_DRY) {
            first_dry = min_u(first_dry, i);
            end_dry = i + 1;
            facing += survey->edges[wrap(survey, first + i)].normal.y;
        } else if (seen == EDGE_ON_WALL) {
            first_wall = min_u(first_wall, i);
            end_wall = i + 1;
        }
    }
    // Air under a body on rough ground would hold it down by suction, and air under the level is only a
    // bubble that has yet to be filled. Both count as wet.
    const bool pocket = first_wall < first_dry && end_wall > end_dry && facing > 0;
    bool bubble = end_dry > 0 && end_dry - first_dry <= survey->count / 4 && first_wall == length;
    const lake *lake = bubble ? lake_at(survey, sample_at(survey, first + length)) : NULL;
    for (uint32_t i = first_dry; i < end_dry && bubble; i++)
        bubble = lake && sample_at(survey, first + i)->at.y > lake->level.top + 1;
    const bool all_wet = end_dry == 0 || pocket || bubble;
    // Otherwise each blocked edge is like the nearer of the wet and the dry.
    for (uint32_t i = 0; i < length; i++)
        sample_at(survey, first + i)->wet =
            all_wet || 2 * i + 1 < first_dry || 2 * (length - i) <= length - end_dry;
}

static void fill_gaps(survey *survey)
{
    for (uint32_t i = 0; i < survey->count; i++) {
        if (survey->samples[i].seen != EDGE_WET)
            continue;
        survey->samples[i].wet = true;
        const uint32_t first = wrap(survey, i + 1), length = gap_length(survey, first);
        if (length > 0)
            fill_gap(survey, first, length);
    }
}

// Integrating

// A run of wet edges, with a dry one beyond each end unless it is the whole outline.
typedef struct arc {
    uint32_t first, length;
    const sample *lowest, *highest; // of those that see pixel liquid; null if none does
    float wet_top;                  // the y of the highest sample that sees liquid of either form
    float dry_y;  // the y of the higher dry sample at an end that no wall seals, or -INFINITY
    bool open[2]; // that end is not sealed
} arc;

// Follows the edges inward from one end, to see whether a wall stands between the air and the liquid.
static bool is_open_end(survey *survey, uint32_t outside, uint32_t step)
{
    uint32_t dry = outside;
    while (sample_at(survey, dry)->seen != EDGE_DRY)
        dry = wrap(survey, dry + survey->count - step);
    for (uint32_t i = dry; sample_at(survey, i)->seen != EDGE_WET; i = wrap(survey, i + step))
        if (sample_at(survey, i)->seen == EDGE_ON_WALL)
            return false;
    return true;
}

static arc describe_arc(survey *survey, uint32_t first, uint32_t length)
{
    arc arc = {.first = first, .length = length, .wet_top = INFINITY, .dry_y = -INFINITY};
    for (uint32_t i = 0; i < length; i++) {
        const sample *sample = sample_at(survey, first + i);
        if (sample->seen != EDGE_WET)
            continue;
        arc.wet_top = min_f(arc.wet_top, sample->y);
        if (sample->material != SILT_AIR) {
            arc.lowest = !arc.lowest || sample->y > arc.lowest->y ? sample : arc.lowest;
            arc.highest = !arc.highest || sample->y < arc.highest->y ? sample : arc.highest;
        }
    }
    const uint32_t count = survey->count,
                   ends[2] = {wrap(survey, first + count - 1), wrap(survey, first + length)};
    for (int end = 0; end < 2 && length < count; end++) {
        const sample *outside = &survey->samples[ends[end]];
        arc.open[end] = is_open_end(survey, ends[end], end == 0 ? 1 : count - 1);
        if (arc.open[end] && outside->seen == EDGE_DRY)
            arc.dry_y = arc.dry_y == -INFINITY ? outside->y : min_f(arc.dry_y, outside->y);
    }
    return arc;
}

static float level_of(const survey *survey, const lake *lake)
{
    return position_sub(pixel_corner((cell){0, lake->level.top}), survey->body->at).y + lake->level.below;
}

// The y of an arc's level, from the body's centre. `lake` is set if that is its lake's own level.
static float find_level(const survey *survey, const arc *arc, lake **lake)
{
    // Lacking any dry edge, it is taken to be well under water.
    const float seen =
        arc->dry_y == -INFINITY ? arc->wet_top - LEVEL_TOLERANCE : (arc->dry_y + arc->wet_top) / 2;
    *lake = lake_at(survey, arc->highest);
    const float level = *lake ? level_of(survey, *lake) : seen;
    if (level <= arc->wet_top + LEVEL_TOLERANCE && level >= arc->dry_y - LEVEL_TOLERANCE)
        return level;
    *lake = NULL;
    return seen;
}

// Adds the torque on the part of an edge that is under a level, and its share of the waterline's inertia.
static void add_moments(const outline_edge *edge, float level, float submerged, float density,
                        hydrostatics *sum)
{
    const vec deep = edge->from.y > edge->to.y ? edge->from : edge->to;
    const vec top =
        vec_add_scaled(deep, vec_sub(vec_add(edge->from, edge->to), vec_scale(deep, 2)), submerged);
    const float depths[2] = {top.y - level, deep.y - level};
    const vec lever =
        vec_add_scaled(vec_scale(top, 2 * depths[0] + depths[1]), deep, depths[0] + 2 * depths[1]);
    sum->torque -= density * submerged * vec_cross(lever, edge->normal) / 6;
    sum->waterline_inertia +=
        density * submerged * edge->normal.y * (square(top.x) + top.x * deep.x + square(deep.x)) / 3;
}

// Adds the pressure of a layer of liquid whose surface is at `level`, and returns the width of the waterline.
static float integrate(survey *survey, const arc *arc, float level, float density, hydrostatics *sum)
{
    // A level that is only known to lie between two samples may cut the dry edges at the ends.
    const uint32_t count = survey->count, first = wrap(survey, arc->first + count - arc->open[0]);
    const uint32_t length = min_u(arc->length + arc->open[0] + arc->open[1], count);
    // Around a whole outline a uniform pressure cancels, and leaving it out keeps the sum exact at any depth.
    if (arc->length == count)
        level = max_f(level, -2 * body_extent(survey->body));
    float width = 0;
    for (uint32_t i = 0; i < length; i++) {
        const outline_edge *edge = &survey->edges[wrap(survey, first + i)];
        const float shallow = min_f(edge->from.y, edge->to.y) - level,
                    deep = max_f(edge->from.y, edge->to.y) - level;
        if (deep <= 0)
            continue;
        const float submerged = shallow >= 0 ? 1 : deep / (deep - shallow);
        sum->pressure = vec_add_scaled(sum->pressure, edge->normal,
                                       -density * submerged * (max_f(shallow, 0) + deep) / 2);
        width += submerged * edge->normal.y;
        if (body_has_corners(survey->body))
            add_moments(edge, level, submerged, density, sum);
    }
    width = max_f(width, 0);
    sum->waterline += width * density;
    return width;
}

static void add_arc(survey *survey, const arc *arc, hydrostatics *sum)
{
    const silt_material *materials = survey->coupling->terrain->materials.defs;
    const silt_material *upper = &materials[arc->highest ? arc->highest->material : SILT_WATER];
    const silt_material *lower = arc->lowest ? &materials[arc->lowest->material] : upper;
    lake *lake;
    const float level = find_level(survey, arc, &lake);
    const float width = integrate(survey, arc, level, upper->density, sum);
    if (lake && width > sum->waterline_px) {
        sum->lake = lake;
        sum->waterline_px = width;
    }
    // A denser liquid under the first adds the difference, from its own level down.
    if (arc->lowest && lower->density > upper->density) {
        const struct lake *under = lake_at(survey, arc->lowest);
        const float interface = under ? level_of(survey, under) : arc->lowest->y;
        integrate(survey, arc, max_f(interface, level), lower->density - upper->density, sum);
    }
    const float fraction = (float)arc->length / (float)survey->count;
    sum->density = min_f(sum->density + fraction * (upper->density + lower->density) / 2,
                         max_f(sum->density, lower->density));
    sum->viscosity = max_f(sum->viscosity, (upper->viscosity + lower->viscosity) / 2);
    sum->at_surface |= arc->length < survey->count;
}

static void add_arcs(survey *survey, hydrostatics *sum)
{
    bool any_dry = false;
    for (uint32_t first = 0; first < survey->count; first++) {
        any_dry |= !survey->samples[first].wet;
        if (!survey->samples[first].wet || sample_at(survey, first + survey->count - 1)->wet)
            continue;
        uint32_t length = 1;
        while (sample_at(survey, first + length)->wet)
            length++;
        const arc arc = describe_arc(survey, first, length);
        add_arc(survey, &arc, sum);
    }
    if (!any_dry) {
        const arc whole = describe_arc(survey, 0, survey->count);
        add_arc(survey, &whole, sum);
    }
}

// Each ring is judged by itself, since the hole of a tank may be dry while its outside is under water.
static void add_ring(survey *survey, hydrostatics *sum)
{
    const coupling *coupling = survey->coupling;
    const edge_state on_terrain =
        body_is_pebble(coupling->bodies, survey->body) ? EDGE_ON_BODY : EDGE_ON_WALL;
    uint32_t in_pixels = 0, dry = 0;
    for (uint32_t i = 0; i < survey->count; i++) {
        survey->samples[i] = look_outside(survey, &survey->edges[i], on_terrain);
        in_pixels += survey->samples[i].seen == EDGE_WET;
        survey->dry[dry] = (uint8_t)i;
        dry += survey->samples[i].seen == EDGE_DRY;
    }
    survey->dry_count = dry;
    if (in_pixels == 0 ||
        (float)in_pixels <= MIN_PIXEL_FRACTION * (float)(in_pixels + look_for_particles(survey)))
        return;
    sum->in_pixels = true;
    if (survey->dry_count > 0)
        find_covered_edges(survey);
    fill_gaps(survey);
    add_arcs(survey, sum);
}

hydrostatics sl_measure_hydrostatics(const coupling *coupling, wet_reader *wet, const footprint *body)
{
    survey survey;
    survey.wet = wet;
    survey.tile = (cell){-1, -1};
    survey.page = coupling->terrain->air;
    survey.coupling = coupling;
    survey.body = body->body;
    hydrostatics sum = {0};
    for (uint32_t cursor = 0; (survey.count = footprint_ring(body, &cursor, survey.edges)) > 0;)
        add_ring(&survey, &sum);
    sum.waterline_inertia = max_f(sum.waterline_inertia, 0);
    return sum;
}
