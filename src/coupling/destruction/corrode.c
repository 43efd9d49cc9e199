// Carrying out the reactions of one exposed shape after another.
#include "coupling/destruction/corrode.h"

#include "coupling/destruction/exposure.h"
#include "coupling/destruction/fragments.h"
#include "coupling/room.h"
#include "terrain/active.h"
#include "terrain/cuts.h"

#include <string.h>

static const cell SIDES[4] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

// In px from the centre of a pixel on the rim. The nearer place may still lie under a turned shape, so if it
// is air, the further one is tried.
static const float NEAR_PROBE = 1, FAR_PROBE = 1.75F;

typedef struct corrosion {
    coupling *coupling;
    const behaviors *behaviors;
    material_set reactive;
    bool is_reactive[SILT_MAX_MATERIALS]; // the same, for testing pixel after pixel
    bool failed;

    // The rest is for one shape.
    damage damage;
    cover_reader reader;
    uint64_t key;
    ARRAY(uint64_t) written; // a mask like the shape's: a pixel that has changed reacts no more in this step
    uint64_t fused_tiles[SHAPE_TILES]; // As in the terrain, each tile sets off one blast in a step.
    bool may_go_on;                    // something could have happened
} corrosion;

// What two pixels would become.
typedef struct outcome {
    uint32_t own, other;
    bool flares;      // neither changes, and the flame among them is as new again
    uint32_t emitted; // the gas that a flare gives off, or air
} outcome;

static const materials *materials_of(const corrosion *job)
{
    return &job->coupling->terrain->materials;
}

static uint64_t *written_word(const corrosion *job, cell at)
{
    const shape *shape = job->damage.pose.shape;
    return &job->written
                .at[(at.y - shape->bounds.y0) * shape->mask.words + at.x / TILE - shape->tile_bounds.x0];
}

static bool is_written(const corrosion *job, cell at)
{
    return *written_word(job, at) >> at.x % TILE & 1;
}

// Returns the side of the world that one side of the shape's picture faces.
static uint32_t side_in_world(const corrosion *job, int side)
{
    return side_toward(vec_rotate((vec){(float)SIDES[side].x, (float)SIDES[side].y}, job->damage.pose.turn));
}

// Returns true if `starter` reacts with `other` in this step. That lies on the given side of the picture.
static bool starts(corrosion *job, pixel starter, pixel other, int side, uint64_t random, outcome *into)
{
    const behaviors *behaviors = job->behaviors;
    const reaction *reaction =
        &behaviors->reactions[behaviors->reaction_of[starter.material][other.material]];
    if (reaction->chance == 0 ||
        !reaction_applies(materials_of(job), reaction, starter, other, side_in_world(job, side)))
        return false;
    job->may_go_on = true;
    if (!happens(reaction->chance, hash_mix(random)))
        return false;
    const reaction_outcome found =
        sl_reaction_outcome(materials_of(job), reaction, starter.material, other.material, hash_mix(~random));
    *into = (outcome){found.starter, found.other, found.flares, found.emitted};
    return true;
}

// A quick test, which most pairs of neighbours fail.
static bool may_react(const corrosion *job, pixel a, pixel b)
{
    return job->behaviors->reaction_of[a.material][b.material] |
           job->behaviors->reaction_of[b.material][a.material];
}

// Does what `starts` does, whichever of the two is the starter.
static bool reacts(corrosion *job, pixel own, pixel other, int side, uint64_t random, outcome *into)
{
    if (job->behaviors->reaction_of[own.material][other.material])
        return starts(job, own, other, side, random, into);
    if (!starts(job, other, own, (int)opposite_side((uint32_t)side), random, into))
        return false;
    SWAP(into->own, into->other);
    return true;
}

static pixel new_pixel(const corrosion *job, pixel from, uint32_t material, cell at)
{
    // The step stands in for the place, so that a flame flickers.
    return sl_product_pixel(materials_of(job), from, material,
                            (cell){at.x + (int32_t)(job->key % TILE), at.y});
}

static void write_terrain(corrosion *job, cell at, pixel value)
{
    write_batch *batch = coupling_batch(job->coupling);
    if (sl_cuts_note_product(job->coupling->terrain, at, value) && sl_batch_open(batch, tile_of(at)))
        batch_set(batch, at, value);
    else
        job->failed = true;
}

// Lets a loose product out of the shape. Returns false if it has nowhere to go.
static bool release(corrosion *job, cell at, pixel product)
{
    const cell place = position_pixel(picture_pixel_center(&job->damage.pose, at));
    const bool is_free = kind_at(job->coupling->terrain, place) == SILT_KIND_AIR;
    const bool is_gas = materials_of(job)->kinds[product.material] == SILT_KIND_GAS;
    if (!(is_free && is_gas) && sl_damage_chip(&job->damage, at, product, (vec){0, 0}))
        return true;
    if (is_free)
        write_terrain(job, place, product);
    return is_free;
}

// Turns a pixel of the shape into another material. Returns false if the product has no room.
static bool replace(corrosion *job, cell at, uint32_t into)
{
    const pixel own = shape_pixel(job->damage.pose.shape, at);
    if (into == own.material)
        return true;
    const pixel product = new_pixel(job, own, into, at);
    const bool is_loose = materials_of(job)->kinds[into] > SILT_KIND_SOLID;
    if (is_loose && !release(job, at, product))
        return false;
    sl_damage_set(&job->damage, at, is_loose ? (pixel){0} : product);
    *written_word(job, at) |= bit(at.x % TILE);
    return true;
}

// Sets off a material that a reaction at a pixel of the shape has changed, if it is explosive.
static void ignite(corrosion *job, cell at, uint32_t material, uint32_t into)
{
    const float radius = materials_of(job)->defs[material].blast_radius;
    uint64_t *fused = &job->fused_tiles[at.y / TILE];
    if (into == material || radius == 0 || *fused >> at.x / TILE & 1)
        return;
    *fused |= bit(at.x / TILE);
    sl_damage_light_fuse(&job->damage, at, material);
}

// Carries out the shape's side of a reaction. Returns false if that cannot be done.
static bool transform(corrosion *job, cell at, pixel own, pixel other, outcome into)
{
    if (!replace(job, at, into.own))
        return false;
    ignite(job, at, own.material, into.own);
    ignite(job, at, other.material, into.other);
    log_reaction(&job->coupling->terrain->reaction_log, job->coupling->heap,
                 position_pixel(picture_pixel_center(&job->damage.pose, at)),
                 (reactant){own.material, into.own}, (reactant){other.material, into.other});
    return true;
}

// The three kinds of neighbour

static void react_within(corrosion *job, cell at, pixel own, int side, uint64_t random)
{
    const cell beside = {at.x + SIDES[side].x, at.y + SIDES[side].y};
    const pixel other = shape_pixel(job->damage.pose.shape, beside);
    if (!may_react(job, own, other))
        return;
    outcome into;
    // Two of a kind may each start the same reaction, and then only the upper or left one does.
    const uint32_t sides =
        job->behaviors->reactions[job->behaviors->reaction_of[own.material][own.material]].sides;
    const bool yields =
        other.material == own.material && side >= 2 && sides >> opposite_side(side_in_world(job, side)) & 1;
    if (!is_written(job, beside) && !yields && starts(job, own, other, side, random, &into) &&
        transform(job, at, own, other, into))
        (void)replace(job, beside, into.other);
}

static cell probe(const corrosion *job, cell at, int side, float distance)
{
    const vec point = {(float)at.x + 0.5F + distance * (float)SIDES[side].x,
                       (float)at.y + 0.5F + distance * (float)SIDES[side].y};
    return position_pixel(picture_to_world(&job->damage.pose, point));
}

// Readies a reader for the cover around a pixel. A tile's cover is drawn when it is first needed, and serves
// all shapes in this step, although they lose pixels in it.
static cover_reader *cover_around(corrosion *job, cell at)
{
    cover *cover = &job->coupling->cover;
    job->failed |= !sl_cover_request(cover, box_grow(cell_box(at), 1)) || !sl_cover_rasterize(cover);
    cover_reader_init(&job->reader, cover);
    return &job->reader;
}

static bool is_under_body(corrosion *job, cell at)
{
    return is_covered(cover_around(job, at), at, false);
}

// Puts the gas that a flare gives off into the air beside it.
static void give_off(corrosion *job, cell place, pixel from, uint32_t gas, uint64_t random)
{
    cell air;
    if (gas != SILT_AIR && sl_find_air(cover_around(job, place), place, random, &air))
        write_terrain(job, air, new_pixel(job, from, gas, air));
}

static void react_with_terrain(corrosion *job, cell at, pixel own, int side, uint64_t random)
{
    const terrain *terrain = job->coupling->terrain;
    const cell near = probe(job, at, side, NEAR_PROBE), far = probe(job, at, side, FAR_PROBE);
    if (!box_holds(terrain->bounds, near) || !box_holds(terrain->bounds, far))
        return;
    cell place = near;
    pixel other = terrain_pixel(terrain, near);
    if (other.material == SILT_AIR) {
        place = far;
        other = terrain_pixel(terrain, far);
    }
    outcome into;
    if (!may_react(job, own, other) || !reacts(job, own, other, side, random, &into))
        return;
    if (into.flares) {
        write_terrain(job, place, (pixel){other.packed_color & PACKED_STATELESS, other.material});
        give_off(job, place, other, into.emitted, random >> 8);
        return;
    }
    if (other.material == SILT_AIR) {
        place = is_under_body(job, near) ? far : near;
        if (is_under_body(job, place))
            return;
    }
    // The product of the shape's own pixel may just have taken the place.
    if (transform(job, at, own, other, into) && into.other != other.material &&
        terrain_pixel(terrain, place).material == other.material)
        write_terrain(job, place, new_pixel(job, other, into.other, place));
}

// Finds the first pixel of the shape in one direction from a pixel of its picture, unless a wall comes first.
static bool find_touched(const corrosion *job, cell start, int side, cell *at)
{
    const pose *pose = &job->damage.pose;
    const cell step = SIDES[side];
    int32_t distance = 0;
    for (*at = start; !shape_has(pose->shape, *at); *at = (cell){at->x + step.x, at->y + step.y})
        if (++distance > particle_reach(job->coupling->particles))
            return false;
    for (int32_t passed = 1; passed < distance; passed++) {
        const cell between = {start.x + passed * step.x, start.y + passed * step.y};
        if (kind_at(job->coupling->terrain, position_pixel(picture_pixel_center(pose, between))) ==
            SILT_KIND_SOLID)
            return false;
    }
    return true;
}

// The particle lies at `start` in the picture.
static void react_on_side(corrosion *job, uint32_t index, cell start, int side)
{
    particles *particles = job->coupling->particles;
    const particle_payload payload = particles->payloads.at[index];
    const particle_motion motion = particles->motions.at[index];
    cell at;
    if (payload.pixels == 0 || !find_touched(job, start, side, &at) || is_written(job, at))
        return;
    const pixel own = shape_pixel(job->damage.pose.shape, at),
                other = {payload.packed_color, payload.material};
    outcome into;
    // Each side may leave a product.
    if (!reacts(job, own, other, (int)opposite_side((uint32_t)side),
                random_at(~job->key, motion.x, motion.y) + (uint64_t)side, &into) ||
        job->damage.chips.count + 2 > debris_room(job->coupling))
        return;
    if (!sl_particles_reserve(particles, 1)) {
        job->failed = true;
        return;
    }
    give_off(job, particle_pixel(&motion), other, into.emitted, random_at(job->key, motion.x, motion.y));
    if (into.flares || !transform(job, at, own, other, into) || into.other == other.material)
        return;
    particles_take_pixels(particles, index, 1);
    if (into.other != SILT_AIR)
        sl_add_debris(job->coupling, particle_position(&motion), motion.velocity,
                      new_pixel(job, other, into.other, particle_pixel(&motion)));
}

static void react_with_particle(corrosion *job, uint32_t index)
{
    const particles *particles = job->coupling->particles;
    const pose *pose = &job->damage.pose;
    const cell start =
        local_to_pixel(pose->shape, world_to_local(pose, particle_position(&particles->motions.at[index])));
    if (box_holds(box_grow(pose->shape->bounds, particle_reach(particles)), start))
        for (int side = 0; side < (int)COUNT_OF(SIDES); side++)
            react_on_side(job, index, start, side);
}

// One shape

static void age(corrosion *job, cell at, pixel own, uint64_t random)
{
    const behavior *behavior = &job->behaviors->of[own.material];
    job->may_go_on |= behavior->aging != 0;
    if (!happens(behavior->aging, random))
        return;
    const uint32_t state = packed_state(own.packed_color);
    if (state >= behavior->last_age)
        (void)replace(job, at, materials_of(job)->defs[own.material].decays_into);
    else
        sl_damage_set(&job->damage, at,
                      (pixel){packed_with_state(own.packed_color, state + 1), own.material});
}

// `open` has a bit for each side on which the pixel has no neighbour in the shape.
static void react_pixel(corrosion *job, cell at, pixel own, uint32_t open)
{
    const bool is_reactive = job->is_reactive[own.material];
    const uint64_t random = random_at(job->key, at.x, at.y);
    // The sides take their turns from a random one on.
    const uint32_t all = (1U << COUNT_OF(SIDES)) - 1, sides = is_reactive ? all : open;
    EACH_BIT (earlier, (sides | sides << COUNT_OF(SIDES)) >> (random + 1) % COUNT_OF(SIDES) & all) {
        if (is_written(job, at))
            return;
        const uint64_t own_random = random + 1 + (uint64_t)earlier;
        const int side = (int)(own_random % COUNT_OF(SIDES));
        if (open >> side & 1)
            react_with_terrain(job, at, own, side, own_random);
        else
            react_within(job, at, own, side, own_random);
    }
    if (is_reactive && !is_written(job, at))
        age(job, at, own, random);
}

// Returns the pixels of a tile's row that are of a reactive material.
static uint64_t reactive_pixels(const corrosion *job, const shape_tile *tile, int32_t y)
{
    const int32_t width = tile->bounds.x1 - tile->bounds.x0;
    const uint8_t *materials = &tile->materials[(ptrdiff_t)(y - tile->bounds.y0) * width];
    uint64_t found = 0;
    for (int32_t x = width; x-- > 0;)
        found = 2 * found + job->is_reactive[materials[x]];
    return found << (tile->bounds.x0 & (TILE - 1));
}

// Visits the pixels of a tile that are on the rim, or that are reactive themselves.
static void react_tile(corrosion *job, const shape_tile *tile)
{
    const shape *shape = job->damage.pose.shape;
    const bool has_reactive = material_sets_meet(&tile->material_set, &job->reactive);
    const int32_t left = tile->bounds.x0 & -TILE;
    for (int32_t y = tile->bounds.y0; y < tile->bounds.y1; y++) {
        uint64_t open[COUNT_OF(SIDES)], wanted = has_reactive ? reactive_pixels(job, tile, y) : 0;
        for (size_t side = 0; side < COUNT_OF(SIDES); side++) {
            open[side] = ~shape_bits(shape, left + SIDES[side].x, y + SIDES[side].y);
            wanted |= open[side];
        }
        EACH_BIT (x, wanted & tile->rows[y - tile->bounds.y0]) {
            const cell at = {left + x, y};
            uint32_t sides = 0;
            for (size_t side = 0; side < COUNT_OF(SIDES); side++)
                sides |= (uint32_t)(open[side] >> x & 1) << side;
            react_pixel(job, at, shape_tile_pixel(tile, at), sides);
        }
    }
}

static void examine_again(corrosion *job, uint32_t slot)
{
    mark_list *reacting = &job->coupling->bodies->components.reacting;
    if (ARRAY_RESERVE(job->coupling->heap, *reacting, reacting->count + 1))
        sl_mark_add(reacting, slot);
    else
        job->failed = true;
}

// `exposures` are the entries for one slot. If the terrain is among them, it comes last.
static void react_shape(corrosion *job, const uint64_t *exposures, uint32_t count)
{
    coupling *coupling = job->coupling;
    const uint32_t slot = (uint32_t)(exposures[0] >> 32);
    const shape *shape = bodies_shape(coupling->bodies, slot);
    if (!ARRAY_RESIZE(coupling->heap, job->written, shape->mask.words * shape->mask.height) ||
        !job->written.at) {
        job->failed = true;
        return;
    }
    memset(job->written.at, 0, job->written.count * sizeof *job->written.at);
    memset(job->fused_tiles, 0, sizeof job->fused_tiles);
    job->key = hash_join(step_key(coupling, RANDOM_CORROSION), slot);
    job->may_go_on = false;
    sl_damage_begin(&job->damage, coupling, slot);

    uint32_t next = 0;
    for (; next < count && (uint32_t)exposures[next] != NO_PARTICLE; next++)
        react_with_particle(job, (uint32_t)exposures[next]);
    const box tiles = shape->tile_bounds;
    for (int32_t i = 0; next < count && i < (tiles.x1 - tiles.x0) * (tiles.y1 - tiles.y0); i++)
        if (shape->tiles[i])
            react_tile(job, shape->tiles[i]);

    // A shape with a starter of its own is looked at for as long as it moves, since it may meet anything.
    job->may_go_on |= bodies_set_of(coupling->bodies, slot) == SET_AWAKE &&
                      material_sets_meet(&shape->materials, &job->reactive);
    job->failed |= !sl_damage_end(&job->damage);
    if (job->may_go_on && bodies_shape(coupling->bodies, slot))
        examine_again(job, slot);
}

static bool react_exposed(coupling *coupling, const slot_list *exposures)
{
    corrosion job = {coupling, sl_sand_behaviors(coupling->sand),
                     .reactive = sl_reactive_materials(coupling)};
    for (uint32_t id = 0; id < materials_of(&job)->count; id++)
        job.is_reactive[id] = material_set_has(&job.reactive, id);
    for (uint32_t first = 0, end = 0; first < exposures->count; first = end) {
        while (end < exposures->count && exposures->at[end] >> 32 == exposures->at[first] >> 32)
            end++;
        const body *body = bodies_at(coupling->bodies, (uint32_t)(exposures->at[first] >> 32));
        if (terrain_is_active(coupling->terrain, box_around(body->at, body->radius)))
            react_shape(&job, exposures->at + first, end - first);
        else
            examine_again(&job, body->slot);
    }
    ARRAY_FREE(coupling->heap, job.written);
    sl_cover_clear(&coupling->cover);
    sl_batch_publish(coupling_batch(coupling));
    sl_bodies_sort_if_stale(coupling->bodies);
    return !job.failed;
}

bool sl_react_shapes(coupling *coupling)
{
    if (coupling->bodies->shapes.count == 0)
        return true;
    slot_list exposures = {0};
    bool whole = sl_list_exposures(coupling, &exposures);
    if (whole)
        coupling->bodies->components.reacting.count = 0;
    whole = whole && (exposures.count == 0 || react_exposed(coupling, &exposures));
    ARRAY_FREE(coupling->heap, exposures);
    return whole;
}
