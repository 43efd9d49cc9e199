#include "sand/lakes/accounts.h"

void sl_accounts_free(lake_accounts *accounts, heap *heap)
{
    ARRAY_FREE(heap, accounts->debts);
    ARRAY_FREE(heap, accounts->holes);
    ARRAY_FREE(heap, accounts->accounts);
    ARRAY_FREE(heap, accounts->frontier);
    ARRAY_FREE(heap, accounts->frontier_cells);
}

// Sorting the entries by lake

// Null means no memory.
static lake_account *account_of(lake_accounts *accounts, part_handle part)
{
    lakes *lakes = accounts->mover->lakes;
    lake *lake = sl_lake_of(lakes, part);
    if (!lake || (lakes_claim(lakes, lake, accounts->accounts.count) &&
                  !ARRAY_PUSH(lakes->terrain->heap, accounts->accounts, (lake_account){.lake = lake})))
        return NULL;
    return &accounts->accounts.at[lake->number];
}

static bool open_accounts(lake_accounts *accounts)
{
    accounts->mover->lakes->pass++;
    accounts->accounts.count = 0;
    for (uint32_t i = 0; i < accounts->debts.count; i++) {
        lake_debt *debt = &accounts->debts.at[i];
        lake_account *account = account_of(accounts, debt->part);
        if (!account)
            return false;
        debt->next = 0;
        if (account->last_debt)
            accounts->debts.at[account->last_debt - 1].next = i + 1;
        else
            account->first_debt = i + 1;
        account->last_debt = i + 1;
        account->owed += debt->count;
    }
    for (uint32_t i = 0; i < accounts->holes.count; i++) {
        lake_hole *hole = &accounts->holes.at[i];
        lake_account *account = account_of(accounts, hole->part);
        if (!account)
            return false;
        // A body that rises out of a lake leaves no hole in the air.
        if (hole->at.y <= account->lake->level.top)
            continue;
        hole->next = 0;
        if (account->last_hole)
            accounts->holes.at[account->last_hole - 1].next = i + 1;
        else
            account->first_hole = i + 1;
        account->last_hole = i + 1;
        account->holes++;
    }
    return true;
}

// Paying

// Returns the account's first debt that is not paid in full, or null.
static lake_debt *next_debt(const lake_accounts *accounts, lake_account *account)
{
    while (account->first_debt && accounts->debts.at[account->first_debt - 1].count == 0)
        account->first_debt = accounts->debts.at[account->first_debt - 1].next;
    return account->first_debt ? &accounts->debts.at[account->first_debt - 1] : NULL;
}

static bool is_air(const terrain *terrain, cell at)
{
    return terrain_pixel(terrain, at).material == SILT_AIR;
}

static void pay_into_holes(const lake_accounts *accounts, lake_account *account)
{
    lake_mover *mover = accounts->mover;
    for (lake_debt *debt; account->first_hole && (debt = next_debt(accounts, account)); account->holes--) {
        const lake_hole *hole = &accounts->holes.at[account->first_hole - 1];
        account->first_hole = hole->next;
        // Bodies that overlap may both have listed it.
        if (is_air(mover->batch.terrain, hole->at) && mover_open(mover, hole->at)) {
            batch_set(&mover->batch, hole->at, debt->value);
            debt->count--;
            account->owed--;
        }
    }
}

static void survey_accounts(void *context, uint32_t block)
{
    const lake_accounts *accounts = context;
    const span own = block_span(block, LAKES_PER_BLOCK, accounts->accounts.count);
    surveyor *surveyor = surveyor_of(accounts->mover, own.first);
    for (lake_account *account = &accounts->accounts.at[own.first]; account < accounts->accounts.at + own.end;
         account++) {
        uint32_t work = 0;
        site_query query = {.lake = account->lake, .all_beyond = INT32_MAX, .work = &work};
        if (account->owed > 0) {
            query.wanted = account->owed;
            query.last_head = -INT32_MAX;
            query.near_x = next_debt(accounts, account)->near.x;
            account->sites = sl_find_openings(surveyor, &query);
        } else if (account->holes > 0) {
            query.wanted = account->holes;
            query.last_head = INT32_MAX;
            query.near_x = accounts->holes.at[account->first_hole - 1].at.x;
            account->sites = sl_find_surface_pixels(surveyor, &query);
        }
    }
}

// The frontier of a flood: the sites of a survey, merged with those that come to light as pixels move. So one
// survey serves for any number of layers.
typedef struct frontier {
    lake_accounts *accounts;
    surveyor *surveyor;
    span sites;   // those not yet taken
    int32_t sign; // heads times this are smallest for the best sites
} frontier;

static frontier begin_frontier(lake_accounts *accounts, uint32_t number, int32_t sign)
{
    accounts->frontier.count = accounts->frontier_cells.count = 0;
    return (frontier){accounts, surveyor_of(accounts->mover, number), accounts->accounts.at[number].sites,
                      sign};
}

static uint64_t head_key(const frontier *frontier, int32_t head)
{
    return (uint64_t)((uint32_t)(frontier->sign * head) ^ 0x80000000U) << 32;
}

// Among sites of one height, the first to be added is the first to be taken.
static void extend_frontier(const frontier *frontier, cell at, int32_t height)
{
    lake_accounts *accounts = frontier->accounts;
    heap *heap = accounts->mover->batch.terrain->heap;
    const uint32_t number = accounts->frontier_cells.count;
    const sort_entry entry = {head_key(frontier, height * HEAD_ONE) | number, number};
    if (!ARRAY_PUSH(heap, accounts->frontier_cells, at) || !ARRAY_PUSH(heap, accounts->frontier, entry)) {
        accounts->mover->failed = true;
        return;
    }
    sl_sift_up(accounts->frontier.at, accounts->frontier.count);
}

static bool take_from_frontier(frontier *frontier, cell *at)
{
    lake_accounts *accounts = frontier->accounts;
    const site *site = frontier->sites.first < frontier->sites.end
                           ? &frontier->surveyor->sites.at[frontier->sites.first]
                           : NULL;
    if (site &&
        (accounts->frontier.count == 0 || head_key(frontier, site->head) <= accounts->frontier.at[0].key)) {
        *at = site->at;
        frontier->sites.first++;
        return true;
    }
    if (accounts->frontier.count == 0)
        return false;
    *at = accounts->frontier_cells
              .at[sl_take_smallest(accounts->frontier.at, accounts->frontier.count--).value];
    return true;
}

static void offer_opening(const frontier *frontier, cell at)
{
    const vacancy vacancy = sl_vacancy(frontier->surveyor, at);
    if (vacancy != VACANCY_NONE)
        extend_frontier(frontier, at, at.y - (vacancy == VACANCY_WET ? WET_PENALTY : 0));
}

// The lake now reaches the pixel over one that was filled, and those beside it. It does not spread over a
// drop, where it would form a shelf in mid-air.
static void offer_neighbors(const frontier *frontier, cell filled)
{
    const terrain *terrain = frontier->surveyor->terrain;
    const cell over = {filled.x, filled.y - 1};
    if (terrain_has(terrain, MASK_LIQUID, over))
        extend_frontier(frontier, over, over.y);
    else
        offer_opening(frontier, over);
    for (int32_t side = -1; side <= 1; side += 2) {
        const cell beside = {filled.x + side, filled.y};
        if (!terrain_has(terrain, MASK_LIQUID, beside) &&
            sl_vacancy(frontier->surveyor, (cell){beside.x, beside.y + 1}) == VACANCY_NONE)
            offer_opening(frontier, beside);
    }
}

static void pay_at_surface(lake_accounts *accounts, uint32_t number)
{
    frontier frontier = begin_frontier(accounts, number, -1);
    cell at;
    for (lake_debt *debt; (debt = next_debt(accounts, &accounts->accounts.at[number])) &&
                          take_from_frontier(&frontier, &at);) {
        if (sl_fill_opening(accounts->mover, frontier.surveyor, at, debt->value,
                            debt->takes_gas ? &debt->gas : NULL)) {
            debt->count--;
            offer_neighbors(&frontier, at);
        }
    }
}

static void fill_from_surface(lake_accounts *accounts, uint32_t number)
{
    lake_mover *mover = accounts->mover;
    const lake_account *account = &accounts->accounts.at[number];
    frontier frontier = begin_frontier(accounts, number, 1);
    skimmed skim;
    bool ready = false;
    for (uint32_t next = account->first_hole; next; next = accounts->holes.at[next - 1].next) {
        const cell hole = accounts->holes.at[next - 1].at;
        for (cell at; !ready; ready = sl_prepare_skim(mover, at, account->lake->material, &skim))
            if (!take_from_frontier(&frontier, &at))
                return;
        if (skim.at.y >= hole.y || !is_air(mover->batch.terrain, hole) || !mover_open(mover, hole))
            continue;
        sl_skim(mover, &skim, (pixel){0});
        batch_set(&mover->batch, hole, skim.value);
        extend_frontier(&frontier, (cell){skim.at.x, skim.at.y + 1}, skim.at.y + 1);
        ready = false;
    }
}

void sl_settle_accounts(lake_accounts *accounts)
{
    lake_mover *mover = accounts->mover;
    if (!open_accounts(accounts) || !sl_mover_begin(mover, accounts->accounts.count)) {
        mover->failed = true;
        return;
    }
    for (uint32_t i = 0; i < accounts->accounts.count; i++)
        pay_into_holes(accounts, &accounts->accounts.at[i]);
    sl_jobs_run(mover->batch.terrain->jobs, "lakes.survey", survey_accounts, accounts,
                mover->surveyors.count);
    for (uint32_t i = 0; i < accounts->accounts.count; i++) {
        if (accounts->accounts.at[i].owed > 0)
            pay_at_surface(accounts, i);
        else
            fill_from_surface(accounts, i);
    }
}
