#include "coupling/deposit.h"

#include "coupling/eviction.h"
#include "coupling/room.h"

bool sl_deposits_begin(deposits *deposits, coupling *coupling)
{
    deposits->coupling = coupling;
    deposits->debtors.at = NULL;
    deposits->debtors.count = deposits->debtors.capacity = deposits->placed = 0;
    deposits->failed = false;
    cover_reader_init(&deposits->reader, &coupling->cover);
    coupling->accounts.debts.count = coupling->accounts.holes.count = 0;
    return sl_lakes_update(&coupling->sand->lakes);
}

static pixel pixel_of(const coupling *coupling, uint32_t index)
{
    const particle_payload *payload = &coupling->particles->payloads.at[index];
    const bool solid = coupling->terrain->materials.kinds[payload->material] == SILT_KIND_SOLID;
    return (pixel){solid ? packed_with_state(payload->packed_color, RUBBLE) : payload->packed_color,
                   payload->material};
}

static void give_up_pixels(deposits *deposits, uint32_t index, uint32_t pixels)
{
    particles_take_pixels(deposits->coupling->particles, index, pixels);
    deposits->placed += pixels;
}

static void give_back_pixels(deposits *deposits, uint32_t index, uint32_t pixels)
{
    particles *particles = deposits->coupling->particles;
    particles->living += particles->payloads.at[index].pixels == 0;
    particles->payloads.at[index].pixels += (uint8_t)pixels;
    deposits->placed -= pixels;
}

static bool owe(deposits *deposits, part_handle lake, pixel value, debtor debtor)
{
    coupling *coupling = deposits->coupling;
    const lake_debt debt = {.part = lake, .near = debtor.at, .value = value, .count = debtor.pixels};
    if (!ARRAY_RESERVE(coupling->heap, deposits->debtors, deposits->debtors.count + 1) ||
        !ARRAY_PUSH(coupling->heap, coupling->accounts.debts, debt)) {
        deposits->failed = true;
        return false;
    }
    deposits->debtors.at[deposits->debtors.count++] = debtor;
    return true;
}

bool sl_join_lake(deposits *deposits, uint32_t index, cell at)
{
    const coupling *coupling = deposits->coupling;
    const part_handle lake = part_at(coupling->terrain, at);
    const debtor debtor = {
        .index = index, .pixels = coupling->particles->payloads.at[index].pixels, .at = at};
    if (!lake.tile || !owe(deposits, lake, pixel_of(coupling, index), debtor))
        return false;
    give_up_pixels(deposits, index, debtor.pixels);
    return true;
}

static bool open_pixel(deposits *deposits, cell at)
{
    const bool opened = sl_batch_open(coupling_batch(deposits->coupling), tile_of(at));
    deposits->failed |= !opened;
    return opened;
}

// Finds another place for the liquid or gas at a pixel, which the caller must then overwrite.
static bool make_way(deposits *deposits, uint32_t index, cell at)
{
    const terrain *terrain = deposits->coupling->terrain;
    const pixel occupant = terrain_pixel(terrain, at);
    if (occupant.material == SILT_AIR)
        return true;
    // A pixel of a lake is its own room. Gas and stray drops look for the nearest.
    eviction plan = {.from = at, .to = at, .side = at.x & 1 ? 1 : -1, .kind = kind_at(terrain, at)};
    if (!part_at(terrain, at).tile && !sl_resume_eviction(&deposits->reader, &plan))
        return false;
    const part_handle lake = part_at(terrain, plan.to);
    if (lake.tile)
        return owe(deposits, lake, occupant,
                   (debtor){.index = index, .pixels = 1, .displaces = true, .at = at});
    if (kind_at(terrain, plan.to) != SILT_KIND_AIR || !open_pixel(deposits, plan.to))
        return false;
    batch_set(coupling_batch(deposits->coupling), plan.to, occupant);
    return true;
}

// Moves a spot up over the pixels that have been put there since it was found.
static bool rise_to_room(deposits *deposits, uint32_t material, landing_spot *spot)
{
    const coupling *coupling = deposits->coupling;
    for (int32_t rise = 0; !sl_can_take(&deposits->reader, material, spot->at); rise++) {
        if (rise > 2 * coupling->particles->size || coupling->config->gravity.y <= 0 ||
            !terrain_has(coupling->terrain, MASK_LIQUID, spot->at))
            return false;
        spot->at.y--;
        spot->firm = true;
    }
    return true;
}

void sl_deposit(deposits *deposits, uint32_t index, landing *landing)
{
    const coupling *coupling = deposits->coupling;
    const pixel value = pixel_of(coupling, index);
    while (coupling->particles->payloads.at[index].pixels > 0 && landing->count > 0) {
        landing_spot *spot = sl_best_spot(landing);
        const int32_t planned = spot->at.y;
        const bool has_room = rise_to_room(deposits, value.material, spot);
        if (has_room && spot->at.y != planned)
            continue; // Another spot may be lower now.
        if (has_room && open_pixel(deposits, spot->at) && make_way(deposits, index, spot->at)) {
            batch_set(coupling_batch(coupling), spot->at, value);
            give_up_pixels(deposits, index, 1);
            spot->at.y--;
            spot->firm = coupling->config->gravity.y > 0;
        } else {
            *spot = landing->spots[--landing->count];
        }
    }
}

// Returns what the lakes had no room for.
static void close_debts(deposits *deposits)
{
    const coupling *coupling = deposits->coupling;
    for (uint32_t i = deposits->debtors.count; i-- > 0;) {
        const debtor *debtor = &deposits->debtors.at[i];
        const lake_debt *debt = &coupling->accounts.debts.at[i];
        if (debt->count == 0)
            continue;
        if (!debtor->displaces) {
            give_back_pixels(deposits, debtor->index, debt->count);
            continue;
        }
        const pixel own = pixel_of(coupling, debtor->index);
        if (terrain_pixel(coupling->terrain, debtor->at).material == own.material) {
            batch_set(coupling_batch(coupling), debtor->at, debt->value);
            give_back_pixels(deposits, debtor->index, 1);
        } else if (sl_particles_reserve(coupling->particles, 1)) {
            // Its pixel has been displaced in turn, so the one that is owed waits as a particle instead.
            particles_add(coupling->particles, particle_at(pixel_center(debtor->at), (vec){0, 0}),
                          (particle_payload){.packed_color = debt->value.packed_color & PACKED_STATELESS,
                                             .material = (uint8_t)debt->value.material,
                                             .pixels = 1});
        } else {
            deposits->failed = true;
        }
    }
}

bool sl_deposits_end(deposits *deposits)
{
    coupling *coupling = deposits->coupling;
    sl_settle_accounts(&coupling->accounts);
    close_debts(deposits);
    ARRAY_FREE(coupling->heap, deposits->debtors);
    // Particles that try in vain must not keep their tiles awake.
    if (deposits->placed == 0)
        sl_batch_cancel(coupling_batch(coupling));
    return sl_mover_end(coupling->accounts.mover) && !deposits->failed;
}
