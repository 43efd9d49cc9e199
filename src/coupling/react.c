#include "coupling/react.h"

#include "base/random.h"
#include "coupling/blast.h"
#include "coupling/room.h"
#include "coupling/wet_reader.h"
#include "terrain/cuts.h"

enum {
    SOAK = 2, // px beyond its own size that a particle reaches
    COMMANDS_PER_BLOCK = 64
};

// A reaction whose chance has come up. It happens unless an earlier one uses up either side.
typedef struct encounter {
    particle_command command; // for a pixel, `at` is the one that reacts
    uint32_t material;        // of the other side
    uint32_t into[2];
    uint32_t emitted; // the gas that a flare gives off, or air
} encounter;

typedef struct encounters {
    alignas(CACHE_LINE) ARRAY(encounter) list;
    bool failed;
} encounters;

typedef struct reacting {
    coupling *coupling;
    detonations *lit;
    ARRAY(particle_command) commands;
    ARRAY(encounters) blocks;
    cover_reader reader; // for carrying them out
    bool failed;
} reacting;

// Searching

static pixel carried_by(const particles *particles, uint32_t index)
{
    return (pixel){particles->payloads.at[index].packed_color, particles->payloads.at[index].material};
}

// Where the other side of an encounter lies, seen from the particle.
static uint32_t side_of(const particles *particles, const particle_command *command)
{
    const position other = command->kind == COMMAND_REACT_WITH_PIXEL
                               ? pixel_center(command->at)
                               : particle_position(&particles->motions.at[command->other]);
    return side_toward(position_sub(other, particle_position(&particles->motions.at[command->index])));
}

// The reaction between a particle and another material.
typedef struct pairing {
    reaction reaction;
    bool reversed; // the other is the starter
} pairing;

static bool find_pairing(const particles *particles, uint32_t index, uint32_t other, pairing *found)
{
    return sl_particles_reaction(particles, carried_by(particles, index).material, other, &found->reaction,
                                 &found->reversed);
}

// Returns true if a particle reacts with `other` in this step, and then fills in the encounter.
static bool reacts(const coupling *coupling, const pairing *pairing, pixel other, uint64_t place,
                   encounter *encounter)
{
    const materials *materials = &coupling->terrain->materials;
    const uint64_t key = hash_join(step_key(coupling, RANDOM_REACTION), encounter->command.index);
    const uint64_t random = hash_join(key, place);
    if (!happens(pairing->reaction.chance, random))
        return false;
    const pixel own = carried_by(coupling->particles, encounter->command.index);
    const bool reversed = pairing->reversed;
    const pixel first = reversed ? other : own, second = reversed ? own : other;
    const uint32_t side = side_of(coupling->particles, &encounter->command);
    if (!reaction_applies(materials, &pairing->reaction, first, second,
                          reversed ? opposite_side(side) : side))
        return false;
    const reaction_outcome into =
        sl_reaction_outcome(materials, &pairing->reaction, first.material, second.material, hash_mix(random));
    encounter->material = other.material;
    encounter->into[reversed] = into.starter;
    encounter->into[!reversed] = into.other;
    encounter->emitted = into.emitted;
    return true;
}

// A particle stands for a square of pixels, and soaks into cracks that it cannot enter. So the pixels around
// the one that it met get their chance too. Fuel burns only where the two touch.
static void search_pixels(const coupling *coupling, cover_reader *reader, const particle_command *command,
                          encounters *found)
{
    const cell met = command->at;
    const uint32_t material = terrain_pixel(coupling->terrain, met).material;
    pairing pairing;
    if (material == SILT_AIR || !find_pairing(coupling->particles, command->index, material, &pairing))
        return;
    const int32_t side = pairing.reaction.burns ? 1 : coupling->particles->size + 2 * SOAK;
    for (int32_t i = 0; i < side * side; i++) {
        encounter encounter = {.command = *command};
        const cell at = encounter.command.at =
            (cell){met.x + i % side - side / 2, met.y + i / side - side / 2};
        const pixel other = terrain_pixel(coupling->terrain, at);
        if (other.material == material &&
            reacts(coupling, &pairing, other, random_at(0, at.x, at.y), &encounter) &&
            sl_way_is_clear(reader, met, at, material))
            found->failed |= !ARRAY_PUSH(coupling->heap, found->list, encounter);
    }
}

static void search_pair(const coupling *coupling, const particle_command *command, encounters *found)
{
    const pixel other = carried_by(coupling->particles, command->other);
    encounter encounter = {.command = *command};
    pairing pairing;
    if (find_pairing(coupling->particles, command->index, other.material, &pairing) &&
        reacts(coupling, &pairing, other, command->other, &encounter))
        found->failed |= !ARRAY_PUSH(coupling->heap, found->list, encounter);
}

static void search_block(void *context, uint32_t block)
{
    const reacting *reacting = context;
    const coupling *coupling = reacting->coupling;
    encounters *found = &reacting->blocks.at[block];
    cover_reader reader;
    cover_reader_init(&reader, &coupling->cover);
    const span own = block_span(block, COMMANDS_PER_BLOCK, reacting->commands.count);
    for (uint32_t i = own.first; i < own.end; i++) {
        const particle_command *command = &reacting->commands.at[i];
        if (command->kind == COMMAND_REACT_WITH_PIXEL)
            search_pixels(coupling, &reader, command, found);
        else
            search_pair(coupling, command, found);
    }
}

// Changing

static void light_fuse(reacting *reacting, uint32_t material, cell at)
{
    heap *heap = reacting->coupling->heap;
    detonations *lit = reacting->lit;
    const float radius = reacting->coupling->terrain->materials.defs[material].blast_radius;
    if (radius > 0 && cell_map_find(&lit->tiles, tile_of(at)) == NOT_IN_MAP)
        reacting->failed |= sl_cell_map_add(&lit->tiles, heap, tile_of(at)) == NOT_IN_MAP ||
                            !ARRAY_PUSH(heap, lit->list, (detonation){at, radius, material});
}

static void add_product(const reacting *reacting, uint32_t index, uint32_t count, uint32_t material)
{
    particles *particles = reacting->coupling->particles;
    const particle_motion motion = particles->motions.at[index];
    if (material == SILT_AIR)
        return;
    const pixel value = sl_product_pixel(&reacting->coupling->terrain->materials,
                                         carried_by(particles, index), material, particle_pixel(&motion));
    particles_add(particles, motion,
                  (particle_payload){.packed_color = value.packed_color,
                                     .material = (uint8_t)material,
                                     .pixels = (uint8_t)count});
}

// Turns some of a particle's pixels into a new particle of another material.
static void transmute(reacting *reacting, uint32_t index, uint32_t count, uint32_t into)
{
    particles *particles = reacting->coupling->particles;
    const particle_motion motion = particles->motions.at[index];
    if (into == particles->payloads.at[index].material)
        return;
    light_fuse(reacting, particles->payloads.at[index].material, particle_pixel(&motion));
    particles_take_pixels(particles, index, count);
    add_product(reacting, index, count, into);
}

// Records that `count` pairs of pixels react in an encounter.
static void log_encounter(const coupling *coupling, const encounter *encounter, uint32_t count)
{
    const uint32_t index = encounter->command.index;
    reaction_log *log = &coupling->terrain->reaction_log;
    for (uint32_t i = 0; i < count && log->recording; i++)
        sl_reaction_log_add(log, coupling->heap, particle_pixel(&coupling->particles->motions.at[index]),
                            (reactant){carried_by(coupling->particles, index).material, encounter->into[0]},
                            (reactant){encounter->material, encounter->into[1]});
}

static void react_with_pixel(reacting *reacting, const encounter *encounter)
{
    const terrain *terrain = reacting->coupling->terrain;
    write_batch *batch = coupling_batch(reacting->coupling);
    const cell at = encounter->command.at;
    if (terrain_pixel(terrain, at).material != encounter->material)
        return;
    if (encounter->into[1] != encounter->material) {
        const pixel product =
            sl_product_pixel(&terrain->materials, terrain_pixel(terrain, at), encounter->into[1], at);
        if (!sl_cuts_note_product(reacting->coupling->terrain, at, product) ||
            !sl_batch_open(batch, tile_of(at))) {
            reacting->failed = true;
            return;
        }
        batch_set(batch, at, product);
        light_fuse(reacting, encounter->material, at);
    }
    log_encounter(reacting->coupling, encounter, 1);
    transmute(reacting, encounter->command.index, 1, encounter->into[0]);
}

// Puts up to `count` pixels of the gas from a flare into the air beside a particle. As particles they would
// need no room, and flames that make more flames would multiply without end. Under the surface there is no
// air.
static void give_off(reacting *reacting, uint32_t index, uint32_t count, uint32_t gas)
{
    coupling *coupling = reacting->coupling;
    const particles *particles = coupling->particles;
    const cell at = particle_pixel(&particles->motions.at[index]);
    wet_reader wet = make_wet_reader(particles);
    if (is_wet(&wet, at) && is_wet(&wet, (cell){at.x, max_i(at.y - 2 * particles->size, 0)}))
        return;
    const uint64_t random = hash_join(step_key(coupling, RANDOM_REACTION), index);
    for (cell air; count > 0 && sl_find_air(&reacting->reader, at, random, &air); count--) {
        if (!sl_batch_open(coupling_batch(coupling), tile_of(air))) {
            reacting->failed = true;
            return;
        }
        batch_set(coupling_batch(coupling), air,
                  sl_product_pixel(&coupling->terrain->materials, carried_by(particles, index), gas, air));
    }
}

static void carry_out(reacting *reacting, const encounter *encounter)
{
    particles *particles = reacting->coupling->particles;
    const particle_command *command = &encounter->command;
    uint32_t count = particles->payloads.at[command->index].pixels;
    if (command->kind == COMMAND_REACT_WITH_PARTICLE)
        count = min_u(count, particles->payloads.at[command->other].pixels);
    // Each side may leave a product.
    if (count == 0 || particles->living + 2 > reacting->coupling->config->particle_limit)
        return;
    if (!sl_particles_reserve(particles, 2)) {
        reacting->failed = true;
    } else if (encounter->emitted != SILT_AIR) {
        give_off(reacting, command->index, count, encounter->emitted);
    } else if (command->kind == COMMAND_REACT_WITH_PIXEL) {
        react_with_pixel(reacting, encounter);
    } else {
        log_encounter(reacting->coupling, encounter, count);
        transmute(reacting, command->index, count, encounter->into[0]);
        transmute(reacting, command->other, count, encounter->into[1]);
    }
}

static void list_command(void *context, const particle_command *command)
{
    reacting *reacting = context;
    if (command->kind != COMMAND_SETTLE)
        reacting->failed |= !ARRAY_PUSH(reacting->coupling->heap, reacting->commands, *command);
}

bool sl_react_particles(coupling *coupling, detonations *lit)
{
    reacting reacting = {.coupling = coupling, .lit = lit};
    sl_particles_visit_commands(coupling->particles, list_command, &reacting);
    const uint32_t blocks = divide_up(reacting.commands.count, COMMANDS_PER_BLOCK);
    reacting.failed |= !ARRAY_RESERVE_ZEROED(coupling->heap, reacting.blocks, blocks);
    if (blocks > 0 && !reacting.failed) {
        sl_jobs_run(coupling->jobs, "coupling.react", search_block, &reacting, blocks);
        cover_reader_init(&reacting.reader, &coupling->cover);
        for (encounters *found = reacting.blocks.at; found < reacting.blocks.at + blocks; found++) {
            for (uint32_t i = 0; i < found->list.count; i++)
                carry_out(&reacting, &found->list.at[i]);
            reacting.failed |= found->failed;
            ARRAY_FREE(coupling->heap, found->list);
        }
        sl_batch_publish(coupling_batch(coupling));
    }
    ARRAY_FREE(coupling->heap, reacting.commands);
    ARRAY_FREE(coupling->heap, reacting.blocks);
    return !reacting.failed;
}

bool sl_set_off_detonations(coupling *coupling, detonations *lit)
{
    bool whole = true;
    for (uint32_t i = 0; i < lit->list.count; i++)
        whole &= sl_detonate(coupling, lit->list.at[i].at, lit->list.at[i].radius, lit->list.at[i].material);
    sl_cell_map_free(&lit->tiles, coupling->heap);
    ARRAY_FREE(coupling->heap, lit->list);
    return whole;
}
