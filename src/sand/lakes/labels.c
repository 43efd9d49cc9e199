#include "sand/lakes/labels.h"

#include "base/byte_lanes.h"

enum {
    // A tile with more than these is a froth that the cellular step has yet to sort out. The rest of it goes
    // unlabelled.
    MAX_PARTS = 64,
    MAX_PART_ROWS = 768,
    SPARE_ROWS = 8,   // that new labels have room for, so that a part can grow without an allocation
    MIN_PART_AREA = 4 // px, for a part that does not reach the tile's border
};

// Deep liquid is most of a large lake, and its parts share these rows.
#define ONES_4 UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX
#define ONES_16 ONES_4, ONES_4, ONES_4, ONES_4
static const uint64_t FULL_ROWS[TILE] = {ONES_16, ONES_16, ONES_16, ONES_16};

// Returns a bit for each of eight pixels in a sub-cell's row that is of a material and at rest.
static uint32_t resting_in_subcell(const subcell *cell, int32_t y, uint32_t material)
{
    const int32_t first = subcell_offset(0, y);
    uint64_t materials;
    memcpy(&materials, &cell->material[first], sizeof materials);
    const uint32_t still = lane_bits(is_zero_i(load8_i(&cell->packed_color[first]) >> PACKED_STATE_SHIFT));
    return still & ~nonzero_bytes(materials ^ material * UINT64_C(0x0101010101010101));
}

uint64_t sl_resting_pixels(const page *page, int32_t y, uint32_t material)
{
    uint64_t pixels = 0;
    for (int32_t x = 0; x < TILE; x += SUBCELL) {
        subcell scratch;
        const subcell *cell = page_subcell(page, subcell_index(x, y), &scratch);
        pixels |= (uint64_t)resting_in_subcell(cell, y, material) << x;
    }
    return pixels;
}

// Labelling

// The fields of a lake_part that the tile's own pixels decide.
typedef struct found_part {
    uint64_t edges[TILE_SIDES];
    uint8_t first_row, end_row;
    uint8_t material;
    bool is_full; // each of its rows is the whole width of the tile
} found_part;

typedef struct labeler {
    uint32_t count, row_count;
    found_part parts[MAX_PARTS];
    uint64_t rows[MAX_PART_ROWS];
} labeler;

// Returns the pixels of a sub-cell that have a state, with a byte for each row.
static uint64_t moving_in_subcell(const subcell *cell)
{
    i32x8 any = splat_i(0);
    for (int32_t y = 0; y < SUBCELL; y++)
        any |= load8_i(&cell->packed_color[subcell_offset(0, y)]);
    if (lane_bits(is_zero_i(any >> PACKED_STATE_SHIFT)) == 0xff)
        return 0;
    uint64_t still = 0;
    for (int32_t y = 0; y < SUBCELL; y++) {
        const i32x8 states = load8_i(&cell->packed_color[subcell_offset(0, y)]) >> PACKED_STATE_SHIFT;
        still |= (uint64_t)lane_bits(is_zero_i(states)) << y * SUBCELL;
    }
    return ~still;
}

// Transposes eight words as a matrix of bytes. That turns the masks of a row of sub-cells into those of its
// eight rows of pixels.
static void transpose_bytes(uint64_t words[SUBCELL])
{
    static const uint64_t LOW_PARTS[] = {0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff};
#pragma GCC unroll 3
    for (int level = 0; level < 3; level++) {
        const int distance = 1 << level;
#pragma GCC unroll 8
        for (int i = 0; i < SUBCELL; i++) {
            if (i & distance)
                continue;
            const uint64_t differs = (words[i] >> 8 * distance ^ words[i + distance]) & LOW_PARTS[level];
            words[i] ^= differs << 8 * distance;
            words[i + distance] ^= differs;
        }
    }
}

// Moves the pixels of one material in a band of sub-cells out of `unsorted`, and gives the resting ones. Both
// hold the band's rows alone.
static void read_band(const page *page, int32_t top, uint32_t material, uint64_t unsorted[SUBCELL],
                      uint64_t resting[SUBCELL])
{
    uint64_t own[SUBCELL] = {0};
    EACH_BIT (column, page->summary[MASK_LIQUID] >> top & 0xff) {
        subcell scratch;
        const subcell *cell = page_subcell(page, top + column, &scratch);
        own[column] = bytes_equal_to(load_bytes(cell->material), material);
        resting[column] = own[column] & ~moving_in_subcell(cell);
    }
    transpose_bytes(own);
    transpose_bytes(resting);
    for (int32_t y = 0; y < SUBCELL; y++)
        unsorted[y] &= ~own[y];
}

// Returns the part that held all the liquid in a band of sub-cells, if there is one and the band has not been
// written since. That is most of a lake, and its pixels need not be read again.
static const lake_part *part_filling_band(const tile *tile, int32_t top)
{
    if (!tile->labels || tile->unlabeled_rows >> top & 0xff)
        return NULL;
    for (const lake_part *part = tile->labels->parts; part < tile->labels->parts + tile->labels->count;
         part++)
        if (part->first_row <= top && part->end_row >= top + SUBCELL &&
            memcmp(&part->rows[top - part->first_row], &tile->page->masks[MASK_LIQUID][top],
                   SUBCELL * sizeof *part->rows) == 0)
            return part;
    return NULL;
}

// Moves all pixels of one material out of `unsorted`, and adds the resting ones to `resting`, which is empty.
// `known` has the result of part_filling_band for each band. Returns the rows that have any resting pixels.
static uint64_t extract_material(const page *page, const lake_part *const known[SUBCELL], uint32_t material,
                                 uint64_t unsorted[TILE], uint64_t resting[TILE])
{
    uint64_t rows = 0;
    EACH_BIT (band, nonzero_bytes(page->summary[MASK_LIQUID])) {
        const int32_t top = band * SUBCELL;
        if (!known[band]) {
            read_band(page, top, material, &unsorted[top], &resting[top]);
            for (int32_t y = top; y < top + SUBCELL; y++)
                rows |= (uint64_t)(resting[y] != 0) << y;
        } else if (known[band]->material == material) {
            memcpy(&resting[top], &unsorted[top], SUBCELL * sizeof *resting);
            memset(&unsorted[top], 0, SUBCELL * sizeof *unsorted);
            rows |= bit_span(top, top + SUBCELL);
        }
    }
    return rows;
}

// Moves the component of the first pixel in row `top` from `pixels` to `component`, and returns the row after
// its last. No pixel lies above `top`.
static int32_t extract_component(uint64_t pixels[TILE], int32_t top, uint64_t component[TILE])
{
    int32_t end = top;
    uint64_t seeds = pixels[top] & -pixels[top];
    // `pending` has a bit for each row beside one that has grown.
    for (uint64_t pending = bit(top); pending; seeds = 0) {
        const int32_t y = lowest_bit(pending);
        const uint64_t row = pending & -pending;
        pending ^= row;
        if (y == end)
            component[end++] = 0;
        seeds |= (y > top ? component[y - 1] : 0) | (y + 1 < end ? component[y + 1] : 0);
        seeds &= pixels[y];
        if (!seeds)
            continue;
        const uint64_t runs = seeds == pixels[y] ? seeds : runs_touching(seeds, pixels[y]);
        component[y] |= runs;
        pixels[y] ^= runs;
        pending |= row << 1 | (y > top && runs & pixels[y - 1] ? row >> 1 : 0);
    }
    return component[end - 1] ? end : end - 1;
}

static void add_part(labeler *labeler, uint32_t material, const uint64_t component[TILE], int32_t top,
                     int32_t end)
{
    uint64_t all = UINT64_MAX, left = 0, right = 0;
    int32_t area = 0;
    for (int32_t y = top; y < end; y++) {
        all &= component[y];
        left |= (component[y] & 1) << y;
        right |= component[y] >> (TILE - 1) << y;
    }
    for (int32_t y = top; y < end && area < MIN_PART_AREA; y++)
        area += count_bits(component[y]);
    const bool at_border = top == 0 || end == TILE || left || right;
    const uint32_t rows = all == UINT64_MAX ? 0 : (uint32_t)(end - top);
    if ((area < MIN_PART_AREA && !at_border) || labeler->count == MAX_PARTS ||
        labeler->row_count + rows > MAX_PART_ROWS)
        return;
    labeler->parts[labeler->count++] =
        (found_part){.edges = {[TILE_LEFT] = left,
                               [TILE_RIGHT] = right,
                               [TILE_ABOVE] = top == 0 ? component[0] : 0,
                               [TILE_BELOW] = end == TILE ? component[TILE - 1] : 0},
                     .first_row = (uint8_t)top,
                     .end_row = (uint8_t)end,
                     .material = (uint8_t)material,
                     .is_full = rows == 0};
    memcpy(&labeler->rows[labeler->row_count], &component[top], rows * sizeof *component);
    labeler->row_count += rows;
}

// Takes the components out of the resting pixels of one material, which lie in `rows`.
static void add_parts(labeler *labeler, uint32_t material, uint64_t resting[TILE], uint64_t rows)
{
    uint64_t component[TILE];
    for (int32_t top = lowest_bit(rows | bit(TILE - 1)); top < TILE && rows >> top; top++)
        while (resting[top])
            add_part(labeler, material, component, top, extract_component(resting, top, component));
}

static void find_parts(labeler *labeler, const tile *tile)
{
    const page *page = tile->page;
    const lake_part *known[SUBCELL] = {0};
    EACH_BIT (band, nonzero_bytes(page->summary[MASK_LIQUID])) {
        known[band] = part_filling_band(tile, band * SUBCELL);
        // The sub-cells lie far apart, and fetching them all at once saves waiting for each in turn.
        EACH_BIT (column,
                  page->cells && !known[band] ? page->summary[MASK_LIQUID] >> band * SUBCELL & 0xff : 0)
            for (size_t offset = 0; offset < sizeof(subcell); offset += CACHE_LINE)
                __builtin_prefetch((const char *)&page->cells[band * SUBCELL + column] + offset);
    }
    uint64_t unsorted[TILE], resting[TILE] = {0};
    memcpy(unsorted, page->masks[MASK_LIQUID], sizeof unsorted);
    EACH_BIT (band, nonzero_bytes(page->summary[MASK_LIQUID])) {
        for (int32_t first = band * SUBCELL; first < (band + 1) * SUBCELL; first++) {
            while (unsorted[first]) {
                const uint32_t material = page_pixel(page, lowest_bit(unsorted[first]), first).material;
                add_parts(labeler, material, resting,
                          extract_material(page, known, material, unsorted, resting));
            }
        }
    }
}

static size_t labels_size(uint32_t parts, uint32_t rows)
{
    return sizeof(tile_labels) + parts * sizeof(lake_part) + rows * sizeof(uint64_t);
}

// True if labels can take the parts that were found, without being far too large for them.
static bool can_reuse(const tile_labels *labels, const labeler *labeler)
{
    const size_t needed = labels_size(labeler->count, labeler->row_count);
    if (!labels || labels->count != labeler->count || labels->size < needed || labels->size > 2 * needed)
        return false;
    for (uint32_t i = 0; i < labels->count; i++)
        if (labels->parts[i].material != labeler->parts[i].material)
            return false;
    return true;
}

static void store_parts(tile_labels *labels, const labeler *labeler)
{
    uint64_t *rows = (uint64_t *)&labels->parts[labels->count];
    memcpy(rows, labeler->rows, labeler->row_count * sizeof *rows);
    for (uint32_t i = 0; i < labels->count; i++) {
        const found_part *found = &labeler->parts[i];
        lake_part *part = &labels->parts[i];
        memcpy(part->edges, found->edges, sizeof part->edges);
        part->first_row = found->first_row;
        part->end_row = found->end_row;
        part->material = found->material;
        part->rows = found->is_full ? FULL_ROWS : rows;
        rows += found->is_full ? 0 : found->end_row - found->first_row;
    }
}

bool sl_label_tile(heap *heap, const tile *tile, tile_labels **labels)
{
    labeler labeler;
    labeler.count = labeler.row_count = 0;
    find_parts(&labeler, tile);
    *labels = can_reuse(tile->labels, &labeler) ? tile->labels : NULL;
    if (labeler.count == 0)
        return true;
    if (!*labels) {
        const size_t size =
            labels_size(labeler.count, labeler.row_count + (labeler.row_count ? SPARE_ROWS : 0));
        *labels = sl_alloc_zeroed(heap, size);
        if (!*labels)
            return false;
        **labels = (tile_labels){.size = (uint32_t)size, .count = labeler.count};
    }
    store_parts(*labels, &labeler);
    return true;
}

// Linking

// What lies just beyond one side of a tile, in the order of a part's edges.
typedef struct border {
    const tile_labels *labels;
    uint64_t labelled, solid;
} border;

// Reads only what lies next to `edge`, the labelled pixels along that side of the tile.
static border read_border(const terrain *terrain, cell at, tile_side side, uint64_t edge)
{
    if (!edge)
        return (border){0};
    const cell next = tile_toward(at, side);
    const tile *tile = terrain_tile(terrain, next.x, next.y);
    const page *page = tile ? tile->page : terrain->air;
    border border = {.labels = tile ? tile->labels : NULL};
    for (uint32_t i = 0; border.labels && i < border.labels->count; i++)
        border.labelled |= border.labels->parts[i].edges[side ^ 1];
    if (!box_holds(tiles_of(terrain->bounds), next))
        border.solid = UINT64_MAX;
    else if (side == TILE_ABOVE)
        border.solid = page->masks[MASK_SOLID][TILE - 1];
    else if (side != TILE_BELOW)
        EACH_BIT (y, edge & ~border.labelled)
            border.solid |= (page->masks[MASK_SOLID][y] >> (side == TILE_LEFT ? TILE - 1 : 0) & 1) << y;
    return border;
}

// The pixels of a tile and of its border that boundaries are measured against.
typedef struct surroundings {
    cell corner;
    border borders[TILE_SIDES];
    uint64_t labelled[1 + TILE + 1], closed[1 + TILE]; // from the row above the tile on
} surroundings;

// Takes in the pixels of a part's row that have none of its own liquid on them. The rows come from the top.
static void note_surface(part_boundary *boundary, const surroundings *around, uint64_t surface, int32_t y)
{
    const int32_t height = around->corner.y + y;
    if (height - 1 <= boundary->top) {
        boundary->top = min_i(boundary->top, height);
        boundary->top_counts[height - boundary->top] = (uint8_t)count_bits(surface);
    }
    boundary->layered |= (surface & around->labelled[y]) != 0;
    if (surface & (~around->closed[y] | around->labelled[y]))
        boundary->lowest_opening = max_i(boundary->lowest_opening, height - 1);
}

// `joined` has, by side, the pixels beyond the tile that are of the part's own liquid.
static part_boundary measure_boundary(const surroundings *around, const lake_part *part,
                                      const uint64_t joined[TILE_SIDES])
{
    part_boundary boundary = {.top = NO_SURFACE, .lowest_opening = NO_ROOM};
    const border *left = &around->borders[TILE_LEFT], *right = &around->borders[TILE_RIGHT];
    uint64_t above = part->first_row == 0 ? joined[TILE_ABOVE] : 0;
    const uint64_t under_last = part->end_row == TILE ? joined[TILE_BELOW] : 0;
    for (int32_t y = part->first_row; y < part->end_row; y++) {
        const int32_t height = around->corner.y + y;
        const uint64_t *rows = &part->rows[y - part->first_row], row = rows[0];
        const uint64_t surface = row & ~above, bottom = row & ~(y + 1 < part->end_row ? rows[1] : under_last);
        above = row;
        if (surface)
            note_surface(&boundary, around, surface, y);
        if (bottom & around->labelled[y + 2]) {
            boundary.floats = true;
            boundary.floats_on =
                (cell){around->corner.x + lowest_bit(bottom & around->labelled[y + 2]), height + 1};
        }
        const uint64_t open = ~around->closed[y + 1];
        boundary.lowest_opening = row & (open << 1 | open >> 1) ? height : boundary.lowest_opening;
    }
    const uint64_t open_sides = (part->edges[TILE_LEFT] & ~(left->labelled | left->solid)) |
                                (part->edges[TILE_RIGHT] & ~(right->labelled | right->solid));
    if (open_sides)
        boundary.lowest_opening = max_i(boundary.lowest_opening, around->corner.y + highest_bit(open_sides));
    return boundary;
}

void sl_link_tile(const terrain *terrain, const tile *tile)
{
    tile_labels *labels = tile->labels;
    surroundings around;
    around.corner = (cell){tile->at.x * TILE, tile->at.y * TILE};
    for (tile_side side = 0; side < TILE_SIDES; side++) {
        uint64_t edge = 0;
        for (uint32_t i = 0; i < labels->count; i++)
            edge |= labels->parts[i].edges[side];
        around.borders[side] = read_border(terrain, tile->at, side, edge);
    }
    memset(around.labelled, 0, sizeof around.labelled);
    around.labelled[0] = around.borders[TILE_ABOVE].labelled;
    around.labelled[1 + TILE] = around.borders[TILE_BELOW].labelled;
    for (const lake_part *part = labels->parts; part < labels->parts + labels->count; part++)
        for (int32_t y = part->first_row; y < part->end_row; y++)
            around.labelled[1 + y] |= part->rows[y - part->first_row];
    const uint64_t outside = terrain_outside(terrain, tile->at.x, around.corner.y);
    around.closed[0] = around.labelled[0] | around.borders[TILE_ABOVE].solid;
    for (int32_t y = 0; y < TILE; y++)
        around.closed[1 + y] = around.labelled[1 + y] | tile->page->masks[MASK_SOLID][y] | outside;

    labels->links_changed = false;
    for (lake_part *part = labels->parts; part < labels->parts + labels->count; part++) {
        uint64_t joined[TILE_SIDES] = {0};
        for (tile_side side = 0; side < TILE_SIDES; side++) {
            const border *border = &around.borders[side];
            const uint64_t edge = border->labelled & part->edges[side];
            uint64_t links = 0;
            for (uint32_t i = 0; edge && i < border->labels->count; i++) {
                const lake_part *other = &border->labels->parts[i];
                if (edge & other->edges[side ^ 1] && other->material == part->material) {
                    links |= bit((int32_t)i);
                    joined[side] |= other->edges[side ^ 1];
                }
            }
            labels->links_changed |= links != part->links[side];
            part->links[side] = links;
        }
        part->boundary = measure_boundary(&around, part, joined);
    }
}
