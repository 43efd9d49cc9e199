#include "coupling/packing.h"

#include "base/lanes.h"
#include "base/random.h"

enum {
    // The pixels of one particle are a word, with this many bits for each row. It is the largest particle
    // size.
    SQUARE_PITCH = 8
};

// In px. On a perfect lattice, heavy liquid would balance on top of light for ever.
static const float JITTER = 0.1F;

typedef struct packer {
    const coupling *coupling;
    const packing *packing;
    patch *patches;
} packer;

// The pixels of one square that become one particle. They are all of one material.
typedef struct parcel {
    cell corner;
    uint64_t pixels;
    pixel first;
} parcel;

static cell square_pixel(cell corner, int32_t index)
{
    return (cell){corner.x + index % SQUARE_PITCH, corner.y + index / SQUARE_PITCH};
}

static uint64_t chosen_in_square(const patch *patch, int32_t left, int32_t top)
{
    uint64_t pixels = 0;
    for (int32_t y = 0; y < patch->size; y++)
        pixels |= (patch->rows[top + y] >> left & bit_span(0, patch->size)) << y * SQUARE_PITCH;
    return pixels;
}

// Returns the pixels of the next parcel. Where a wall crosses a square, only the pixels of one run are known
// to be on the same side of it.
static uint64_t next_parcel(const packer *packer, const patch *patch, cell corner, uint64_t remaining,
                            bool walled)
{
    const terrain *terrain = packer->coupling->terrain;
    const int32_t start = lowest_bit(remaining), row = start & -SQUARE_PITCH;
    if (walled)
        remaining = runs_touching(bit(start), remaining & bit_span(row, row + SQUARE_PITCH));
    if (!patch->mixed)
        return remaining;
    const uint32_t material = terrain_pixel(terrain, square_pixel(corner, start)).material;
    EACH_BIT (index, remaining)
        if (terrain_pixel(terrain, square_pixel(corner, index)).material != material)
            remaining &= ~bit(index);
    return remaining;
}

static parcel make_parcel(const packer *packer, cell corner, uint64_t pixels)
{
    const terrain *terrain = packer->coupling->terrain;
    const uint32_t material = packer->packing->material;
    return (parcel){corner, pixels,
                    material != SILT_AIR ? sl_material_pixel(&terrain->materials, material, corner)
                                         : terrain_pixel(terrain, square_pixel(corner, lowest_bit(pixels)))};
}

// The state of a loose pixel is its speed, in half pixels a step.
static vec falling_velocity(const coupling *coupling, const parcel *parcel)
{
    if (!terrain_has(coupling->terrain, MASK_LOOSE, square_pixel(parcel->corner, lowest_bit(parcel->pixels))))
        return (vec){0, 0};
    return (vec){0, (float)packed_state(parcel->first.packed_color) / (2 * coupling->config->step_seconds)};
}

static void stage_parcel(const packer *packer, parcel parcel, uint32_t place)
{
    const coupling *coupling = packer->coupling;
    const packing *packing = packer->packing;
    vec sum = {0, 0};
    EACH_BIT (index, parcel.pixels) {
        const cell offset = square_pixel((cell){0, 0}, index);
        sum = vec_add(sum, (vec){(float)offset.x, (float)offset.y});
    }
    const int32_t count = count_bits(parcel.pixels);
    const uint64_t random = random_at(step_key(coupling, RANDOM_PACKING), parcel.corner.x, parcel.corner.y);
    const vec jitter = {JITTER * random_signed(random), JITTER * random_signed(random >> 16)};
    const position at =
        position_add(pixel_center(parcel.corner), vec_add_scaled(jitter, sum, 1 / (float)count));
    const vec velocity =
        packing->velocity ? packing->velocity(packing->context, at) : falling_velocity(coupling, &parcel);

    particles *particles = coupling->particles;
    const uint32_t index = particles->motions.count + place;
    particles->motions.at[index] = particle_at(at, vec_clamp(velocity, MAX_PARTICLE_SPEED));
    particles->payloads.at[index] =
        (particle_payload){.packed_color = parcel.first.packed_color & PACKED_STATELESS,
                           .material = (uint8_t)parcel.first.material,
                           .pixels = (uint8_t)count};
}

// Returns the number of a patch's particles. If `stage` is set, it also stages as many as the patch's count
// allows, and drops the pixels of the others.
static uint32_t cut_into_parcels(const packer *packer, patch *patch, bool stage)
{
    const int32_t size = patch->size;
    uint32_t count = 0;
    for (int32_t top = TILE - size; top >= 0; top -= size) {
        uint64_t columns = 0, walls = 0;
        for (int32_t y = top; y < top + size; y++)
            columns |= patch->rows[y];
        for (int32_t y = top; y < top + size && columns; y++)
            walls |=
                terrain_bits(packer->coupling->terrain, MASK_SOLID, patch->origin.x, patch->origin.y + y) &
                ~patch->rows[y];
        while (columns) {
            const int32_t left = lowest_bit(columns) & -size;
            const uint64_t own_columns = bit_span(left, left + size);
            const cell corner = {patch->origin.x + left, patch->origin.y + top};
            uint64_t remaining = chosen_in_square(patch, left, top);
            for (; remaining && (!stage || count < patch->count); count++) {
                const uint64_t pixels = next_parcel(packer, patch, corner, remaining, walls & own_columns);
                if (stage)
                    stage_parcel(packer, make_parcel(packer, corner, pixels), patch->first + count);
                remaining &= ~pixels;
            }
            EACH_BIT (index, remaining)
                patch->rows[top + index / SQUARE_PITCH] &= ~bit(left + index % SQUARE_PITCH);
            columns &= ~own_columns;
        }
    }
    return count;
}

// False if the chosen pixels are known to be of one material.
static bool may_be_mixed(const terrain *terrain, const patch *patch)
{
    const page *page = terrain_page(terrain, patch->origin.x >> TILE_SHIFT, patch->origin.y >> TILE_SHIFT);
    if ((patch->origin.x | patch->origin.y) & (TILE - 1) || !page->cells)
        return true;
    uint64_t expected = 0, differences = 0; // a byte for each pixel of a sub-cell's row
    for (int32_t y = 0; y < TILE; y++) {
        if (!expected && patch->rows[y])
            expected = material_in(page->cells, lowest_bit(patch->rows[y]), y) * UINT64_C(0x0101010101010101);
        for (int32_t x = 0; x < TILE && patch->rows[y] >> x; x += SUBCELL) {
            uint64_t materials;
            memcpy(&materials, &subcell_at(page->cells, x, y)->material[subcell_offset(x, y)],
                   sizeof materials);
            differences |= (materials ^ expected) & byte_mask((uint8_t)(patch->rows[y] >> x));
        }
    }
    return differences != 0;
}

static void count_patch(void *context, uint32_t index)
{
    const packer *packer = context;
    patch *patch = &packer->patches[index];
    patch->mixed = packer->packing->material == SILT_AIR && may_be_mixed(packer->coupling->terrain, patch);
    patch->count = cut_into_parcels(packer, patch, false);
}

static void stage_patch(void *context, uint32_t index)
{
    const packer *packer = context;
    cut_into_parcels(packer, &packer->patches[index], true);
}

bool sl_stage_particles(const coupling *coupling, packing *packing, patch_array *patches)
{
    packer packer = {coupling, packing, patches->at};
    sl_jobs_run(coupling->jobs, "coupling.pack", count_patch, &packer, patches->count);
    const uint32_t room = packing->limit - min_u(coupling->particles->living, packing->limit);
    packing->staged = 0;
    packing->reached_limit = false;
    for (uint32_t i = 0; i < patches->count; i++) {
        patch *patch = &patches->at[i];
        packing->reached_limit |= patch->count > room - packing->staged;
        patch->first = packing->staged;
        patch->count = min_u(patch->count, room - packing->staged);
        packing->staged += patch->count;
    }
    if (packing->staged > 0 && !sl_particles_reserve(coupling->particles, packing->staged))
        return false;
    sl_jobs_run(coupling->jobs, "coupling.pack", stage_patch, &packer, patches->count);
    return true;
}

void sl_add_staged_particles(const coupling *coupling, const packing *packing)
{
    particles *particles = coupling->particles;
    particles->motions.count += packing->staged;
    particles->payloads.count += packing->staged;
    particles->living += packing->staged;
}
