// Liquid that is owed to lakes, and holes that lakes owe liquid to.
//
// Whatever enters a lake, be it a body, a grain or a drop, owes the lake the liquid that it displaced. The
// debt is paid into the holes that bodies have left in the same lake, and then at the lowest openings of its
// surface, so the level rises. Holes that are left over are filled from the highest pixels of the surface.
// Nothing travels through the liquid between, so a deep lake costs no more than a shallow one.
#pragma once

#include "sand/lakes/mover.h"

typedef struct lake_debt {
    part_handle part; // any part of the lake
    cell near;        // among openings of one height, those near this are filled first
    pixel value;
    uint32_t count; // of pixels; afterwards, how many found no room
    // If this is set, the count is 1, and the debtor takes any gas that had nowhere else to go. It finds that
    // in `gas`.
    bool takes_gas;
    pixel gas;
    uint32_t next; // scratch
} lake_debt;

typedef struct lake_hole {
    part_handle part; // of the lake that it opens onto
    cell at;
    uint32_t next; // scratch
} lake_hole;

// What one lake is owed and owes. The lists are linked by indices plus one.
typedef struct lake_account {
    const lake *lake;
    uint32_t first_debt, last_debt, first_hole, last_hole;
    uint32_t owed, holes; // pixels
    span sites;
} lake_account;

// The caller fills `debts` and `holes`, with parts from labels that have not been updated since.
typedef struct lake_accounts {
    ARRAY(lake_debt) debts;
    ARRAY(lake_hole) holes;
    ARRAY(lake_account) accounts;
    ARRAY(sort_entry) frontier; // a binary heap
    ARRAY(cell) frontier_cells;
    lake_mover *mover;
} lake_accounts;

void sl_accounts_free(lake_accounts *accounts, heap *heap);

// Pays the debts and fills the holes through the mover's batch, which may hold earlier writes and is left
// for the caller to finish with sl_mover_end. Whatever happens, each debt's count says what is still unpaid.
void sl_settle_accounts(lake_accounts *accounts);
