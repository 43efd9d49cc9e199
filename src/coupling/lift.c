// Pixels into particles.
#include "base/random.h"
#include "coupling/exchange.h"
#include "terrain/write.h"

// px. On a perfect lattice, heavy liquid would balance on top of light for ever.
static const float JITTER = 0.1F;

// Some pixels of one square, all of one material.
typedef struct parcel {
    uint64_t pixels; // a byte for each row
    pixel first;
} parcel;

static uint64_t square_of(const strip_choice *choice, int32_t left)
{
    uint64_t pixels = 0;
    for (int32_t y = 0; y < choice->size; y++)
        pixels |= (choice->rows[y] >> left & bit_span(0, choice->size)) << y * MAX_PARTICLE_SIZE;
    return pixels;
}

static cell square_pixel(cell corner, int32_t index)
{
    return (cell){corner.x + index % MAX_PARTICLE_SIZE, corner.y + index / MAX_PARTICLE_SIZE};
}

// Where a wall crosses a square, only pixels in one run are known to be on the same side of it.
static parcel next_parcel(const terrain *terrain, const packer *packer, cell corner, uint64_t rest,
                          bool walled)
{
    const int32_t start = lowest_bit(rest);
    if (walled)
        rest = runs_touching(bit(start), rest & UINT64_C(0xff) << (start & ~7));
    if (packer->material != SILT_AIR)
        return (parcel){rest, sl_material_pixel(&terrain->materials, packer->material, corner)};
    parcel parcel = {0, terrain_pixel(terrain, square_pixel(corner, start))};
    EACH_BIT (index, rest)
        if (terrain_pixel(terrain, square_pixel(corner, index)).material == parcel.first.material)
            parcel.pixels |= bit(index);
    return parcel;
}

static void add_parcel(coupling *coupling, const packer *packer, cell corner, parcel parcel)
{
    vec sum = {0, 0};
    EACH_BIT (index, parcel.pixels)
        sum = vec_add(sum, (vec){(float)(index & 7), (float)(index >> 3)});
    const int32_t count = count_bits(parcel.pixels);
    const uint64_t random = random_at(coupling->config->seed + *coupling->step, corner.x, corner.y);
    const vec jitter = {JITTER * random_signed(random), JITTER * random_signed(random >> 16)};
    const position at = position_add(pixel_center(corner), vec_add_scaled(jitter, sum, 1 / (float)count));
    const bool falling =
        terrain_has(coupling->terrain, MASK_LOOSE, square_pixel(corner, lowest_bit(parcel.pixels)));
    const vec own = {0, falling ? (float)packed_state(parcel.first.packed_color) /
                                      (2 * coupling->config->step_seconds)
                                : 0};
    const vec velocity =
        vec_clamp(packer->velocity ? packer->velocity(packer->context, at) : own, MAX_PARTICLE_SPEED);
    particles_add(coupling->particles, particle_at(at, velocity),
                  (particle_payload){.packed_color = parcel.first.packed_color & PACKED_STATELESS,
                                     .material = (uint8_t)parcel.first.material,
                                     .pixels = (uint8_t)count});
    if (packer->tally)
        packer->tally->pixels[parcel.first.material] += (uint64_t)count;
}

bool sl_pack_strip(coupling *coupling, const packer *packer, strip_choice *choice)
{
    const terrain *terrain = coupling->terrain;
    const int32_t size = choice->size;
    uint64_t any = 0, walls = 0;
    for (int32_t y = 0; y < size; y++)
        any |= choice->rows[y];
    for (int32_t y = 0; y < size && any; y++)
        walls |= terrain_bits(terrain, MASK_SOLID, choice->origin.x, choice->origin.y + y) & ~choice->rows[y];

    bool whole = true;
    for (int32_t left = 0; left < TILE && any >> left; left += size) {
        const cell corner = {choice->origin.x + left, choice->origin.y};
        uint64_t rest = square_of(choice, left);
        while (rest && (whole = whole && coupling->particles->living < packer->limit &&
                                sl_particles_reserve(coupling->particles, 1))) {
            const parcel parcel =
                next_parcel(terrain, packer, corner, rest, walls & bit_span(left, left + size));
            add_parcel(coupling, packer, corner, parcel);
            rest &= ~parcel.pixels;
        }
        EACH_BIT (index, rest)
            choice->rows[index / MAX_PARTICLE_SIZE] &= ~bit(left + index % MAX_PARTICLE_SIZE);
    }
    return whole;
}

bool sl_own_strip(terrain *terrain, const strip_choice *choice)
{
    for (int32_t y = 0; y < choice->size; y++) {
        const uint64_t row = choice->rows[y];
        const cell origin = {choice->origin.x, choice->origin.y + y};
        if (row && (!sl_terrain_make_writable(terrain, (cell){origin.x + lowest_bit(row), origin.y}) ||
                    !sl_terrain_make_writable(terrain, (cell){origin.x + highest_bit(row), origin.y})))
            return false;
    }
    return true;
}

bool sl_lift_strip(coupling *coupling, const packer *packer, strip_choice *choice)
{
    terrain *terrain = coupling->terrain;
    const cell origin = choice->origin;
    if (!sl_own_strip(terrain, choice))
        return false;
    const bool whole = sl_pack_strip(coupling, packer, choice);
    for (int32_t y = 0; y < choice->size; y++)
        EACH_BIT (x, choice->rows[y])
            sl_terrain_set(terrain, (cell){origin.x + x, origin.y + y}, (pixel){0, SILT_AIR});
    return whole;
}
