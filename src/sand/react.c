// The kernel for reactions and decay. A pixel that has changed in this step is left alone for the rest of it,
// so a reaction spreads one pixel a step in every direction, whatever the order of the scan.
//
// Most pixels of a fire do nothing in a step but age. So each row is turned into a mask for each of the
// tile's few materials. Contacts are found and their chances drawn with those masks, and only the pixels that
// change are visited one by one.
#include "sand/react.h"

#include "sand/pixels.h"

enum {
    SIDE_COUNT = 4,
    LEADING_BITS = 7 // of a random number, which are drawn for a whole row at once and compared as bytes
};

static const cell SIDES[SIDE_COUNT] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

static void replace(const automaton *automaton, pixel_ref at, uint32_t material)
{
    // The step number stands in for the place, so that a flame flickers.
    const cell noise = {at.x + (int32_t)(automaton->rules.key & (TILE - 1)), at.y};
    const pixel value =
        sl_product_pixel(&automaton->sand->terrain->materials, ref_pixel(at), material, noise);
    store_pixel(at.tile->cells, at.x, at.y, value);
    const uint64_t planes = pixel_planes(&automaton->behaviors, value);
    uint64_t *row = at.tile->rows[at.y].planes;
    for (int plane = 0; plane < PLANE_COUNT; plane++)
        row[plane] = (row[plane] & ~bit(at.x)) | (planes >> plane & 1) << at.x;
    mark_moved(at.tile, at.y, bit(at.x));
}

static void note_blast(const automaton *automaton, pixel_ref at, uint32_t material, uint32_t into)
{
    const float radius = automaton->sand->terrain->materials.defs[material].blast_radius;
    if (into == material || radius <= at.tile->blast_radius)
        return;
    at.tile->blast = (cell){at.tile->tile->at.x * TILE + at.x, at.tile->tile->at.y * TILE + at.y};
    at.tile->blast_radius = radius;
    at.tile->explosive = material;
}

static bool emit(const automaton *automaton, pixel_ref from, uint32_t side, uint32_t gas)
{
    const pixel_ref at = ref_at(from.tile, from.x + SIDES[side].x, from.y + SIDES[side].y);
    if (!(row_air(at.tile, at.y) >> at.x & 1))
        return false;
    replace(automaton, at, gas);
    return true;
}

// A new flame goes along the fuel if there is room, and otherwise away from it, as smoke always does.
static void flare(const automaton *automaton, pixel_ref flame, uint32_t fuel_side, reaction_outcome outcome,
                  uint64_t random)
{
    *ref_packed_color(flame) &= PACKED_STATELESS;
    flame.tile->aged = true;
    const uint32_t along = (fuel_side + 1 + (random & 2)) % 4;
    if (outcome.emitted == SILT_AIR ||
        (!outcome.smokes && (emit(automaton, flame, along, outcome.emitted) ||
                             emit(automaton, flame, opposite_side(along), outcome.emitted))))
        return;
    (void)emit(automaton, flame, opposite_side(fuel_side), outcome.emitted);
}

// Carries out a reaction whose chance has come up, unless the other pixel has changed since. Returns true if
// the starter itself changed.
static bool react_toward(const automaton *automaton, pixel_ref starter, uint32_t side, uint64_t random)
{
    const pixel_ref other = ref_at(starter.tile, starter.x + SIDES[side].x, starter.y + SIDES[side].y);
    if (other.tile->written[other.y] >> other.x & 1)
        return false;
    const uint32_t material = ref_material(starter), other_material = ref_material(other);
    const materials *materials = &automaton->sand->terrain->materials;
    const behaviors *behaviors = &automaton->behaviors;
    const reaction *reaction = reaction_between(behaviors, material, other_material);
    const reaction_outcome into =
        sl_reaction_outcome(materials, reaction, material, other_material, hash_mix(random));
    if (into.flares) {
        flare(automaton, starter, side, into, random);
        return false;
    }
    terrain *terrain = automaton->sand->terrain;
    const cell tile = starter.tile->tile->at;
    log_reaction(&terrain->reaction_log, terrain->heap,
                 (cell){tile.x * TILE + starter.x, tile.y * TILE + starter.y},
                 (reactant){material, into.starter}, (reactant){other_material, into.other});
    note_blast(automaton, starter, material, into.starter);
    note_blast(automaton, starter, other_material, into.other);
    if (into.other != other_material)
        replace(automaton, other, into.other);
    if (into.starter != material)
        replace(automaton, starter, into.starter);
    return into.starter != material;
}

// Flames cling to bodies, so that a shape's fuel can keep them alive as the terrain's does.
static void hold_flames(const automaton *automaton, sand_tile *tile, int32_t y)
{
    EACH_BIT (x, tile->rows[y].planes[PLANE_GAS] & tile->barriers.skin[y] & ~tile->barriers.cover[y]) {
        const behavior *behavior = &automaton->behaviors.of[material_in(tile->cells, x, y)];
        tile->moved[y] |= (uint64_t)(behavior->is_flame && behavior->aging) << x;
    }
}

// Drawing chances

// A random number for each pixel of a row. The leading bits are the pixel's own, and the rest are shared.
typedef struct noise {
    bytes64 leads;
    uint32_t rest;
} noise;

LANE_FUNCTION noise row_noise(uint64_t key)
{
    u32x8 halves[2];
    for (int half = 0; half < 2; half++) {
        u32x8 lanes = (u32x8){0, 1, 2, 3, 4, 5, 6, 7} * 0x9e3779b9U + (uint32_t)(key >> 32 * half);
        lanes = (lanes ^ lanes >> 16) * 0x7feb352dU;
        lanes = (lanes ^ lanes >> 15) * 0x846ca68bU;
        halves[half] = (lanes ^ lanes >> 16) & 0x01010101U * ((1U << LEADING_BITS) - 1);
    }
    return (noise){bytes_of_lanes(halves[0], halves[1]), (uint32_t)(key ^ key >> 32) >> (1 + LEADING_BITS)};
}

// Returns each of some pixels with a chance.
LANE_FUNCTION uint64_t draw_pixels(uint64_t pixels, chance chance, const noise *noise)
{
    const int32_t winning_leads = (int32_t)((chance + noise->rest) >> (31 - LEADING_BITS));
    return pixels & ~bytes_above(noise->leads, winning_leads - 1);
}

// Sorting pixels by material

// The pixels of one row by material. It goes out of date only where pixels are written, and those react no
// more.
typedef struct sorted_row {
    uint64_t destructible, cover;
    const uint64_t *written;
    uint64_t pixels[SILT_MAX_MATERIALS]; // by place in the palette
} sorted_row;

// The materials that the scan of a tile has met so far, and the three rows around the one that it is at.
typedef struct scan {
    const automaton *automaton;
    sand_tile *tile;
    uint32_t count;
    uint8_t palette[SILT_MAX_MATERIALS];
    sorted_row rows[4]; // a ring, with one to spare so that its size is a power of two
    int32_t noise_row;  // the row that `side_noise` was drawn for
    noise side_noise[SIDE_COUNT];
} scan;

LANE_FUNCTION sorted_row *sorted_row_at(scan *scan, int32_t y)
{
    return &scan->rows[(uint32_t)y % COUNT_OF(scan->rows)];
}

static uint32_t add_to_palette(scan *scan, uint32_t material)
{
    for (size_t i = 0; i < COUNT_OF(scan->rows); i++)
        scan->rows[i].pixels[scan->count] = 0;
    scan->palette[scan->count] = (uint8_t)material;
    return scan->count++;
}

static void sort_row(scan *scan, int32_t y)
{
    const pixel_ref first = ref_at(scan->tile, 0, y);
    const pixel_row row = pixel_row_of(first.tile, first.y);
    const bytes64 materials = row_materials(row);
    sorted_row *sorted = sorted_row_at(scan, y);
    uint64_t known = 0;
    for (uint32_t i = 0, count = scan->count; i < count; i++)
        known |= sorted->pixels[i] = bytes_equal_to(materials, scan->palette[i]);
    while (~known) {
        const uint32_t material = *material_on(row, lowest_bit(~known));
        const uint32_t place = add_to_palette(scan, material);
        known |= sorted->pixels[place] = bytes_equal_to(materials, material);
    }
    sorted->cover = first.tile->barriers.cover[first.y];
    sorted->written = &first.tile->written[first.y];
    sorted->destructible = pixels_with(row, UINT64_MAX, PACKED_DESTRUCTIBLE, PACKED_DESTRUCTIBLE);
}

// Finding contacts

// For each side, the pixels of a row that have something there.
typedef struct side_masks {
    uint64_t at[SIDE_COUNT];
} side_masks;

LANE_FUNCTION uint64_t on_any_side(const side_masks *masks)
{
    return masks->at[0] | masks->at[1] | masks->at[2] | masks->at[3];
}

// Returns the sides on which one material starts its reaction with another. Two of a kind may each start the
// same reaction, and then only the upper or left one does.
LANE_FUNCTION uint32_t starting_sides(const reaction *reaction, uint32_t material, uint32_t other)
{
    const uint32_t sides = reaction->sides;
    return material == other ? sides & ~((sides & (SILT_SIDE_RIGHT | SILT_SIDE_BELOW)) << 2) : sides;
}

// Some pixels of a material touch another that they could react with.
LANE_FUNCTION void note_contact(sand_tile *tile, int32_t y, uint64_t pixels, uint32_t material,
                                uint32_t other)
{
    tile->stays_awake = true;
    // A flame would otherwise drift off before its fuel could catch.
    if (other != SILT_AIR && other != material)
        tile->moved[y] |= pixels & tile->rows[y].planes[PLANE_GAS];
}

// A pixel has one neighbour on each side, so all the reactions of a row can share one noise for each side.
LANE_FUNCTION void draw_contacts(scan *scan, int32_t y, chance chance, side_masks contacts,
                                 side_masks *reacting)
{
    if (scan->noise_row != y) {
        scan->noise_row = y;
        for (int32_t side = 0; side < SIDE_COUNT; side++)
            scan->side_noise[side] =
                row_noise(ref_random(scan->automaton, (pixel_ref){scan->tile, side, y}, FOR_CONTACTS));
    }
#pragma GCC unroll 4
    for (int32_t side = 0; side < SIDE_COUNT; side++)
        reacting->at[side] |= draw_pixels(contacts.at[side], chance, &scan->side_noise[side]);
}

// Returns the pixels of a row that are of the material at a place in the palette, and that can still react.
LANE_FUNCTION uint64_t partners_in_row(scan *scan, int32_t y, uint32_t place, bool only_destructible)
{
    const sorted_row *row = sorted_row_at(scan, y);
    return row->pixels[place] & (only_destructible ? row->destructible : UINT64_MAX) & ~*row->written &
           ~(scan->palette[place] == SILT_AIR ? row->cover : 0);
}

// Finds the contacts of some pixels of one material with the material at a place in the palette, and adds
// those at which the reaction comes up to `reacting`.
LANE_FUNCTION void meet_material(scan *scan, int32_t y, uint32_t material, uint64_t starters, uint32_t place,
                                 side_masks *reacting)
{
    const uint32_t other = scan->palette[place];
    const reaction *reaction = reaction_between(&scan->automaton->behaviors, material, other);
    if (!reaction->chance)
        return;
    const materials *materials = &scan->automaton->sand->terrain->materials;
    if (!may_become(materials, (pixel){0, material}, reaction->starter_into))
        starters &= sorted_row_at(scan, y)->destructible;
    const bool only_destructible =
        reaction->needs_destructible || !may_become(materials, (pixel){0, other}, reaction->other_into);
    const uint64_t level = partners_in_row(scan, y, place, only_destructible);
    side_masks contacts = {{level >> 1, partners_in_row(scan, y + 1, place, only_destructible), level << 1,
                            partners_in_row(scan, y - 1, place, only_destructible)}};
    const uint64_t sides = starting_sides(reaction, material, other);
    for (uint32_t side = 0; side < SIDE_COUNT; side++)
        contacts.at[side] &= starters & -(sides >> side & 1);
    if (!on_any_side(&contacts))
        return;
    note_contact(scan->tile, y, on_any_side(&contacts), material, other);
    draw_contacts(scan, y, reaction->chance, contacts, reacting);
}

// The same for the first or the last pixel of a row, and its neighbour in the next tile.
LANE_FUNCTION void meet_next_tile(const scan *scan, int32_t y, uint64_t starters, uint32_t side,
                                  side_masks *reacting)
{
    const automaton *automaton = scan->automaton;
    const pixel_ref own = {scan->tile, SIDES[side].x > 0 ? TILE - 1 : 0, y};
    const pixel_ref next = ref_at(own.tile, own.x + SIDES[side].x, y);
    const uint32_t material = ref_material(own), other = ref_material(next);
    const reaction *reaction = reaction_between(&automaton->behaviors, material, other);
    if (!only_if(starters >> own.x & 1, reaction->chance) ||
        !(starting_sides(reaction, material, other) >> side & 1))
        return;
    const uint64_t barred = next.tile->written[y] | (other == SILT_AIR ? next.tile->barriers.cover[y] : 0);
    if (barred >> next.x & 1 || !reaction_applies(&automaton->sand->terrain->materials, reaction,
                                                  ref_pixel(own), ref_pixel(next), side))
        return;
    note_contact(own.tile, y, bit(own.x), material, other);
    reacting->at[side] |= (uint64_t)happens(reaction->chance, ref_random(automaton, own, FOR_BORDERS))
                          << own.x;
}

// Changing pixels

// Tries a pixel's sides from a random one on.
static void react(const automaton *automaton, pixel_ref at, const side_masks *reacting)
{
    const uint64_t random = ref_random(automaton, at, FOR_REACTING);
    uint32_t sides = 0;
    for (uint32_t side = 0; side < SIDE_COUNT; side++)
        sides |= (uint32_t)(reacting->at[side] >> at.x & 1) << side;
    const uint32_t first = random % SIDE_COUNT;
    EACH_BIT (turn, (sides << SIDE_COUNT | sides) >> first & bit_span(0, SIDE_COUNT))
        if (react_toward(automaton, at, (first + (uint32_t)turn) % SIDE_COUNT,
                         hash_mix(random + (uint64_t)turn)))
            return;
}

static void react_row(scan *scan, int32_t y, bool from_right)
{
    sand_tile *tile = scan->tile;
    side_masks reacting = {{0}};
    uint64_t all_starters = 0;
    for (uint32_t i = 0; i < scan->count; i++) {
        if (!scan->automaton->behaviors.of[scan->palette[i]].starts_reactions)
            continue;
        const uint64_t starters = sorted_row_at(scan, y)->pixels[i] & ~tile->written[y];
        for (uint32_t place = 0; starters && place < scan->count; place++)
            meet_material(scan, y, scan->palette[i], starters, place, &reacting);
        all_starters |= starters;
    }
    if (all_starters) {
        meet_next_tile(scan, y, all_starters, 0, &reacting);
        meet_next_tile(scan, y, all_starters, 2, &reacting);
    }
    uint64_t pixels = on_any_side(&reacting);
    while ((pixels &= ~tile->written[y]))
        react(scan->automaton, (pixel_ref){tile, take_next(&pixels, from_right), y}, &reacting);
}

// Returns a bit for each pixel of a group that is too old to grow older, and makes the others in `mask`
// older.
LANE_FUNCTION uint64_t age_group(pixel_row row, int32_t group, i32x8 mask, int32_t last_age)
{
    const u32x8 colors = (u32x8)load8_i(color_group(row, group));
    const i32x8 spent = less_i(splat_i(last_age - 1), (i32x8)(colors >> PACKED_STATE_SHIFT));
    // A lane of a mask is -1, so subtracting it counts up.
    store8_i(color_group(row, group), (i32x8)(colors - ((u32x8)(mask & ~spent) << PACKED_STATE_SHIFT)));
    return (uint64_t)lane_bits(spent) << group * SUBCELL;
}

// Makes pixels that have the same last age older, or lets them decay.
static void grow_older(const automaton *automaton, sand_tile *tile, int32_t y, uint64_t pixels,
                       int32_t last_age)
{
    const pixel_row row = pixel_row_of(tile, y);
    uint64_t spent = 0;
#pragma GCC unroll 8
    for (int32_t group = 0; group < GROUPS; group++)
        spent |= age_group(row, group, group_mask(pixels, group), last_age);
    tile->aged |= (pixels & ~spent) != 0;
    const silt_material *defs = automaton->sand->terrain->materials.defs;
    EACH_BIT (x, pixels & spent)
        replace(automaton, (pixel_ref){tile, x, y}, defs[*material_on(row, x)].decays_into);
}

static void age_row(scan *scan, int32_t y)
{
    const automaton *automaton = scan->automaton;
    sand_tile *tile = scan->tile;
    const noise noise = row_noise(ref_random(automaton, (pixel_ref){tile, 0, y}, FOR_AGING));
    // Most materials have the same last age, and grow older together.
    uint64_t mortal = 0, aging = 0;
    int32_t last_age = 0;
    for (uint32_t i = 0; i < scan->count; i++) {
        const behavior *behavior = &automaton->behaviors.of[scan->palette[i]];
        if (!behavior->aging)
            continue;
        if (behavior->last_age != last_age && aging) {
            grow_older(automaton, tile, y, aging, last_age);
            aging = 0;
        }
        const uint64_t pixels = sorted_row_at(scan, y)->pixels[i] & ~tile->written[y];
        mortal |= pixels;
        aging |= draw_pixels(pixels, behavior->aging, &noise);
        last_age = behavior->last_age;
    }
    tile->stays_awake |= mortal != 0;
    if (aging)
        grow_older(automaton, tile, y, aging, last_age);
}

static void react_tile(const automaton *automaton, sand_tile *tile)
{
    if (!tile->reactive)
        return;
    scan scan;
    scan.automaton = automaton;
    scan.tile = tile;
    scan.count = 0;
    scan.noise_row = -1;
    memset(scan.side_noise, 0, sizeof scan.side_noise);
    const uint64_t directions = ref_random(automaton, (pixel_ref){tile, 1, 0}, FOR_SCANNING);
    int32_t unsorted = -1; // the first row that has not been sorted
    EACH_BIT (y, tile->reactive_rows) {
        for (unsorted = max_i(unsorted, y - 1); unsorted <= y + 1; unsorted++)
            sort_row(&scan, unsorted);
        if (is_dense(tile->rows[y].planes[PLANE_REACTIVE]))
            prefetch_part(tile, y + PREFETCH_ROWS);
        hold_flames(automaton, tile, y);
        react_row(&scan, y, directions >> y & 1);
        age_row(&scan, y);
    }
}

void KERNEL(sl_react_pair)(void *context, uint32_t block)
{
    for_each_in_pair(context, block, react_tile);
}
