// The particles' step, and its working memory.
//
// Liquid is FLIP: particles carry the velocity, and a grid supplies the pressure that keeps their volume.
// Pair forces would need more substeps the deeper the liquid is; a multigrid solve costs the same at any
// depth.
//
// The grid is sparse: blocks of 8x8 cells, only where there is liquid, with a row of cells to a vector.
// Velocities lie on the faces of the cells. A particle exchanges velocity with the four faces of its own cell
// and no other, so nothing crosses a wall however thin, blocks never write to each other, and the velocity
// that moves particles has exactly the divergence that was solved for.
//
// Pixel liquid bounds the grid as walls do, but a particle may enter it, and then joins it.
#pragma once

#include "base/lanes.h"
#include "base/sort.h"
#include "particles/particles.h"

enum {
    CELLS = BLOCK * BLOCK,
    // In a particle's `cell`, beside the index.
    CELL_DEBRIS = 0x40, // it feels the liquid, but is no part of it
    CELL_NONE = 0x80,   // it is in a crack that belongs to no cell
    CELL_INDEX = CELLS - 1
};

// A number for each cell of a block, or for the left or the top face of each.
typedef union field {
    f32x8 row[BLOCK];
    float at[CELLS];
} field;

typedef enum side {
    LEFT,
    RIGHT,
    UP,
    DOWN
} side;

// A cell's corners, in the order top left, top right, bottom left, bottom right.
enum {
    CORNERS = 4
};

// What the terrain leaves of a block's cells.
typedef struct walls {
    field open[4]; // by side: the share of each face that liquid can pass
    field
        room[CORNERS]; // the open pixels, shared out among the corners as particles' volumes are; 1 to a cell
    uint64_t fingerprint;
} walls;

// Volumes are in cells. Pressures are in the units that make a difference across a face a change of velocity.
typedef struct block {
    union {
        struct { // from the particles, until the faces have their velocities
            field volume[CORNERS];
            field momentum[4]; // by side
            field mass;
        };
        struct { // during and after the solve
            field
                yield[2]; // how much a face's velocity changes for a difference in pressure; 0 if it does not
            field push[2];   // the change
            field spread[2]; // the same, extended one face into the air
            field direction, effect, response;
        };
    };
    field velocity[2]; // before gravity and pressure
    field fill;        // the volume here over the room for it: over one half is liquid
    field crowding;    // the volume of the cell's own particles
    field density;     // 0 without particles
    field pressure;
    field cover[2], shade, source; // by bodies: of the faces, of the cell, and the outflow that they cause
    walls *walls;
    uint64_t key;
    span particles;
    uint32_t near[4]; // by side; block 0 stands for any that is missing, and is all zeros
    uint32_t mesh;    // its block in the finest mesh, or 0
    bool shaded;      // `cover`, `shade` and `source` are not all zeros
    bool liquid;
} block;

// A block of one level of the pressure equation.
typedef struct mesh_block {
    field link[2]; // across the left and top faces
    field leak;    // to the air
    field inverse_diagonal;
    field residual;
    field guess[2];
    uint64_t key;
    uint32_t near[4];
    uint32_t children[4]; // in the next finer mesh, in the order of corners; in the finest, the first is the
                          // grid's block
} mesh_block;

enum {
    MAX_MESHES = 12,
    MESH_BLOCKS_PER_JOB = 8,
    BLOCKS_PER_JOB = 4,
    RUNS_PER_JOB = 2
};

typedef struct mesh {
    ARRAY(mesh_block) blocks; // by key, after a block 0 of zeros
} mesh;

// The particles in one block's area. Sparse ones have no block.
typedef struct run {
    uint64_t key;
    span particles;
    uint32_t block;
    bool has_pressure;
} run;

// How a body's motion makes liquid flow out of one cell on its rim. The cell's pressure pushes it by the
// same.
typedef struct body_coupling {
    vec outflow;
    float inverse_mass;
    uint32_t slot;
    uint32_t block, cell;
} body_coupling;

// What one job works with and reports.
typedef struct workspace {
    alignas(CACHE_LINE)
        ARRAY(sort_entry) destinations; // of a piece in the sort: a block's key, and a count or a place
    colliders colliders;
    ARRAY(body_coupling) couplings;
    ARRAY(particle_command) commands;
    uint32_t lost; // by open edges
    float sums[3];
} workspace;

// What the step needs to know of a material, in one vector.
typedef struct __attribute__((may_alias)) substance {
    alignas(16) float density;
    float smoothing; // the share of a particle's velocity that the grid's replaces in a step
    float drag;      // the share lost in a step, when it is not in free fall
    bool liquid;
    bool reacts;
} substance;

typedef struct fluid {
    particles *particles;
    heap *heap;
    step_rules rules;
    collider_source source;
    bool settle;
    int32_t width, shift; // of a cell: in px, and the logarithm of that

    ARRAY(uint16_t) destinations; // each particle's, in its piece's list
    ARRAY(sort_entry) order, scratch;
    ARRAY(run) runs;
    ARRAY(block) blocks;
    ARRAY(sort_entry) wall_keys, old_wall_keys; // a block's key and its place in `walls`
    ARRAY(walls) walls;
    index_array free_walls;
    walls open_walls, closed_walls;
    ARRAY(cached_pressure) next_pressure_cache;
    ARRAY(workspace) workspaces;
    uint32_t command_spaces; // how many of them hold this step's fates

    mesh meshes[MAX_MESHES];
    uint32_t mesh_count;
    uint32_t level;    // that the phase in hand works on
    float alpha, beta; // of conjugate gradients
    ARRAY(body_coupling) couplings;
    ARRAY(vec) pushes; // by slot
    ARRAY(immersion) immersions;

    uint32_t revision; // of the materials
    substance substances[SILT_MAX_MATERIALS];
    uint16_t reaction_of[SILT_MAX_MATERIALS][SILT_MAX_MATERIALS]; // one more than its index; 0 for none
} fluid;

// Frees the working memory, which the next step takes again.
void sl_fluid_release(fluid *fluid, heap *heap);

const cached_pressure *sl_find_cached_pressure(const particles *particles, uint64_t key);

// Makes room for this many blocks after block 0. What they held is lost.
bool sl_reserve_blocks(fluid *fluid, uint32_t count);

// The phases, in order. Those with a `bool` give false when memory runs out.
bool sl_sort_particles(fluid *fluid);
bool sl_build_grid(fluid *fluid);
DECLARE_KERNEL(sl_particles_to_grid);
DECLARE_KERNEL(sl_find_faces);
DECLARE_KERNEL(sl_blend_fill);
DECLARE_KERNEL(sl_adopt_fill);
DECLARE_KERNEL(sl_find_yields);
bool sl_solve_pressure(fluid *fluid);
DECLARE_KERNEL(sl_find_pushes);
DECLARE_KERNEL(sl_spread_pushes);
DECLARE_KERNEL(sl_move_particles);

// Sets `near` in blocks that are sorted by key, and start with a block 0. Keys and `near` are `stride` bytes
// apart.
void sl_link_blocks(const uint64_t *keys, uint32_t *near, size_t stride, uint32_t count);

static inline span job_blocks(const fluid *fluid, uint32_t job)
{
    const span own = block_span(job, BLOCKS_PER_JOB, fluid->blocks.count - 1);
    return (span){own.first + 1, own.end + 1};
}

static inline uint32_t block_jobs(const fluid *fluid)
{
    return divide_up(fluid->blocks.count - 1, BLOCKS_PER_JOB);
}

static inline box block_pixels(const fluid *fluid, uint64_t key)
{
    const cell at = key_block(key);
    const int32_t size = fluid->width * BLOCK;
    return (box){at.x * size, at.y * size, at.x * size + size, at.y * size + size};
}

// The second words of eight particles' loads, from which the next four take a byte each.
LANE_FUNCTION i32x8 load_tags(const particle_payload *payloads)
{
    f32x8 words[2];
    memcpy(words, payloads, sizeof words);
    return (i32x8)join(SHUFFLE(low_half(words[0]), high_half(words[0]), 1, 3, 5, 7),
                       SHUFFLE(low_half(words[1]), high_half(words[1]), 1, 3, 5, 7));
}

LANE_FUNCTION i32x8 tag_material(i32x8 tags)
{
    return tags & 0xff;
}

LANE_FUNCTION i32x8 tag_pixels(i32x8 tags)
{
    return tags >> 8 & 0xff;
}

LANE_FUNCTION i32x8 tag_calm(i32x8 tags)
{
    return tags >> 16 & 0xff;
}

LANE_FUNCTION i32x8 tag_cell(i32x8 tags)
{
    return tags >> 24 & 0xff;
}

// One field of a block and of its four neighbours.
typedef struct cross {
    const field *middle, *near[4];
} cross;

// `member` names a field in blocks[index], which is a block or a mesh_block.
#define CROSS(blocks, index, member)                                                                         \
    ((cross){&(blocks)[index].member,                                                                        \
             {&(blocks)[(blocks)[index].near[LEFT]].member, &(blocks)[(blocks)[index].near[RIGHT]].member,   \
              &(blocks)[(blocks)[index].near[UP]].member, &(blocks)[(blocks)[index].near[DOWN]].member}})

// Row `y` of the field, as seen one cell toward a side.
LANE_FUNCTION f32x8 toward(const cross *cross, side side, int y)
{
    switch (side) {
    case LEFT:
        return from_left(cross->near[LEFT]->row[y], cross->middle->row[y]);
    case RIGHT:
        return from_right(cross->middle->row[y], cross->near[RIGHT]->row[y]);
    case UP:
        return y > 0 ? cross->middle->row[y - 1] : cross->near[UP]->row[BLOCK - 1];
    default:
        return y < BLOCK - 1 ? cross->middle->row[y + 1] : cross->near[DOWN]->row[0];
    }
}

// The faces of a row of cells on one side, from a field of left faces and one of top faces.
LANE_FUNCTION f32x8 face(const cross faces[2], side side, int y)
{
    return side == LEFT || side == UP ? faces[side / 2].middle->row[y] : toward(&faces[side / 2], side, y);
}

LANE_FUNCTION i32x8 is_liquid(f32x8 fill)
{
    return less(splat(0.5F), fill);
}

LANE_FUNCTION i32x8 is_positive(f32x8 a)
{
    return less(splat(0), a);
}

// a / b, or 0 where b is not positive.
LANE_FUNCTION f32x8 ratio(f32x8 a, f32x8 b)
{
    return only(is_positive(b), a / max8(b, splat(1e-20F)));
}

// The share of each face that neither terrain nor bodies close. Slivers count as closed.
LANE_FUNCTION f32x8 passage(f32x8 open, f32x8 cover)
{
    const f32x8 fraction = open * (1 - cover);
    return only(less(splat(0.02F), fraction), fraction);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a variable
#define EACH_SIDE(side) _Pragma("GCC unroll 4") for (int side = LEFT; side <= DOWN; side++)
