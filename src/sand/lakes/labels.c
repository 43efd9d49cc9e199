#include "sand/lakes/labels.h"

#include "base/lanes.h"

enum {
    // A tile with more than these is a froth that the cellular step has yet to sort out. The rest of it goes
    // unlabelled.
    MAX_PARTS = 64,
    MAX_PART_ROWS = 768,
    MIN_PART_AREA = 4 // px, for a part that does not reach the tile's border
};

static const uint64_t BORDER_COLUMNS = 1 | UINT64_C(1) << (TILE - 1);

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

typedef struct labeler {
    uint32_t count, row_count;
    lake_part parts[MAX_PARTS];
    uint64_t rows[MAX_PART_ROWS];
} labeler;

// Moves all pixels of one material out of `unsorted`, and leaves the resting ones in `resting`.
static void extract_material(const page *page, uint32_t material, uint64_t unsorted[TILE],
                             uint64_t resting[TILE])
{
    memset(resting, 0, TILE * sizeof *resting);
    EACH_BIT (index, page->summary[MASK_LIQUID]) {
        subcell scratch;
        const subcell *cell = page_subcell(page, index, &scratch);
        const int32_t left = (index & 7) * SUBCELL, top = index & ~7;
        for (int32_t y = top; y < top + SUBCELL; y++) {
            uint64_t materials;
            memcpy(&materials, &cell->material[subcell_offset(0, y)], sizeof materials);
            const uint32_t own = ~nonzero_bytes(materials ^ material * UINT64_C(0x0101010101010101)) & 0xff;
            unsorted[y] &= ~((uint64_t)own << left);
            if (own)
                resting[y] |= (uint64_t)resting_in_subcell(cell, y, material) << left;
        }
    }
}

// Moves the component of the first pixel in row `top` from `pixels` to `component`, and returns the row after
// its last. No pixel lies above `top`.
static int32_t extract_component(uint64_t pixels[TILE], int32_t top, uint64_t component[TILE])
{
    int32_t end = top + 1;
    memset(component, 0, TILE * sizeof *component);
    uint64_t seeds = pixels[top] & -pixels[top];
    // `pending` has a bit for each row beside one that has grown.
    for (uint64_t pending = bit(top); pending; seeds = 0) {
        const int32_t y = lowest_bit(pending);
        const uint64_t row = pending & -pending;
        pending ^= row;
        end += y == end;
        seeds |= (y > top ? component[y - 1] : 0) | (y + 1 < end ? component[y + 1] : 0);
        seeds &= pixels[y];
        if (!seeds)
            continue;
        const uint64_t runs = seeds == pixels[y] ? seeds : runs_touching(seeds, pixels[y]);
        component[y] |= runs;
        pixels[y] ^= runs;
        pending |= (row << 1 | row >> 1) & ~bit_span(0, top);
    }
    return component[end - 1] ? end : end - 1;
}

static void add_part(labeler *labeler, uint32_t material, const uint64_t component[TILE], int32_t top,
                     int32_t end)
{
    uint64_t any = 0, all = UINT64_MAX;
    int32_t area = 0;
    for (int32_t y = top; y < end; y++) {
        any |= component[y];
        all &= component[y];
        area += area < MIN_PART_AREA ? count_bits(component[y]) : 0;
    }
    const bool at_border = top == 0 || end == TILE || any & BORDER_COLUMNS;
    const uint32_t rows = all == UINT64_MAX ? 0 : (uint32_t)(end - top);
    if ((area < MIN_PART_AREA && !at_border) || labeler->count == MAX_PARTS ||
        labeler->row_count + rows > MAX_PART_ROWS)
        return;
    labeler->parts[labeler->count++] = (lake_part){.rows = rows == 0 ? FULL_ROWS : NULL,
                                                   .first_row = (uint8_t)top,
                                                   .end_row = (uint8_t)end,
                                                   .material = (uint8_t)material};
    memcpy(&labeler->rows[labeler->row_count], &component[top], rows * sizeof *component);
    labeler->row_count += rows;
}

static void find_parts(labeler *labeler, const page *page)
{
    uint64_t unsorted[TILE], resting[TILE], component[TILE];
    memcpy(unsorted, page->masks[MASK_LIQUID], sizeof unsorted);
    for (int32_t first = 0; first < TILE; first++) {
        while (unsorted[first]) {
            const uint32_t material = page_pixel(page, lowest_bit(unsorted[first]), first).material;
            extract_material(page, material, unsorted, resting);
            for (int32_t top = first; top < TILE; top++)
                while (resting[top])
                    add_part(labeler, material, component, top, extract_component(resting, top, component));
        }
    }
}

bool sl_label_page(heap *heap, const page *page, tile_labels **labels)
{
    labeler labeler;
    labeler.count = labeler.row_count = 0;
    find_parts(&labeler, page);
    *labels = NULL;
    if (labeler.count == 0)
        return true;

    const size_t size =
        sizeof(tile_labels) + labeler.count * sizeof(lake_part) + labeler.row_count * sizeof(uint64_t);
    tile_labels *made = *labels = sl_alloc(heap, size);
    if (!made)
        return false;
    *made = (tile_labels){.size = (uint32_t)size, .count = labeler.count};
    uint64_t *rows = (uint64_t *)&made->parts[made->count];
    memcpy(rows, labeler.rows, labeler.row_count * sizeof *rows);
    for (uint32_t i = 0; i < made->count; i++) {
        lake_part *part = &made->parts[i];
        *part = labeler.parts[i];
        if (!part->rows) {
            part->rows = rows;
            rows += part->end_row - part->first_row;
        }
    }
    return true;
}

// Linking

// The pixels of a part along one side of its tile, from left to right or from top to bottom.
static uint64_t part_edge(const lake_part *part, tile_side side)
{
    if (side == TILE_ABOVE || side == TILE_BELOW)
        return part_row(part, side == TILE_ABOVE ? 0 : TILE - 1);
    if (part->rows == FULL_ROWS)
        return bit_span(part->first_row, part->end_row);
    const int32_t column = side == TILE_LEFT ? 0 : TILE - 1;
    uint64_t edge = 0;
    for (int32_t y = part->first_row; y < part->end_row; y++)
        edge |= (part->rows[y - part->first_row] >> column & 1) << y;
    return edge;
}

// What lies just beyond one side of a tile, in the order of part_edge.
typedef struct border {
    const tile_labels *labels;
    uint64_t edges[MAX_PARTS];
    uint64_t labelled, solid;
} border;

static void read_border(const terrain *terrain, cell at, tile_side side, border *border)
{
    const cell next = tile_toward(at, side);
    const tile *tile = terrain_tile(terrain, next.x, next.y);
    const page *page = tile ? tile->page : terrain->air;
    border->labels = tile ? tile->labels : NULL;
    border->labelled = border->solid = 0;
    for (uint32_t i = 0; border->labels && i < border->labels->count; i++)
        border->labelled |= border->edges[i] = part_edge(&border->labels->parts[i], side ^ 1);
    if (!box_holds(tiles_of(terrain->bounds), next))
        border->solid = UINT64_MAX;
    else if (side == TILE_ABOVE)
        border->solid = page->masks[MASK_SOLID][TILE - 1];
    else if (side != TILE_BELOW && page->summary[MASK_SOLID])
        for (int32_t y = 0; y < TILE; y++)
            border->solid |= (page->masks[MASK_SOLID][y] >> (side == TILE_LEFT ? TILE - 1 : 0) & 1) << y;
}

// The pixels of a tile and of its border that boundaries are measured against.
typedef struct surroundings {
    cell corner;
    border borders[TILE_SIDES];
    uint64_t labelled[1 + TILE + 1], closed[1 + TILE]; // from the row above the tile on
} surroundings;

// `joined` has, by side, the pixels beyond the tile that are of the part's own liquid.
static part_boundary measure_boundary(const surroundings *around, const lake_part *part,
                                      const uint64_t joined[TILE_SIDES])
{
    part_boundary boundary = {.top = NO_SURFACE, .lowest_opening = NO_ROOM};
    const border *left = &around->borders[TILE_LEFT], *right = &around->borders[TILE_RIGHT];
    for (int32_t y = part->first_row; y < part->end_row; y++) {
        const int32_t height = around->corner.y + y;
        const uint64_t row = part_row(part, y);
        const uint64_t surface = row & ~(y > 0 ? part_row(part, y - 1) : joined[TILE_ABOVE]);
        const uint64_t bottom = row & ~(y + 1 < TILE ? part_row(part, y + 1) : joined[TILE_BELOW]);
        if (surface && height - 1 <= boundary.top) {
            boundary.top = min_i(boundary.top, height);
            boundary.top_counts[height - boundary.top] = (uint8_t)count_bits(surface);
        }
        boundary.layered |= (surface & around->labelled[y]) != 0;
        if (bottom & around->labelled[y + 2]) {
            boundary.floats = true;
            boundary.floats_on =
                (cell){around->corner.x + lowest_bit(bottom & around->labelled[y + 2]), height + 1};
        }
        if (surface & (~around->closed[y] | around->labelled[y]))
            boundary.lowest_opening = max_i(boundary.lowest_opening, height - 1);
        const uint64_t open = ~around->closed[y + 1];
        const uint64_t beside_opening = open << 1 | (~(left->labelled | left->solid) >> y & 1) | open >> 1 |
                                        ~(right->labelled | right->solid) >> y << (TILE - 1);
        if (row & beside_opening)
            boundary.lowest_opening = height;
    }
    return boundary;
}

void sl_link_tile(const terrain *terrain, const tile *tile)
{
    tile_labels *labels = tile->labels;
    surroundings around;
    around.corner = (cell){tile->at.x * TILE, tile->at.y * TILE};
    for (tile_side side = 0; side < TILE_SIDES; side++)
        read_border(terrain, tile->at, side, &around.borders[side]);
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
            const uint64_t edge = border->labelled ? part_edge(part, side) : 0;
            uint64_t links = 0;
            for (uint32_t i = 0; edge && i < border->labels->count; i++) {
                if (edge & border->edges[i] && border->labels->parts[i].material == part->material) {
                    links |= bit((int32_t)i);
                    joined[side] |= border->edges[i];
                }
            }
            labels->links_changed |= links != part->links[side];
            part->links[side] = links;
        }
        part->boundary = measure_boundary(&around, part, joined);
    }
}
