// The blocks of the pressure grid and of the multigrid levels above it.
#pragma once

#include "base/lanes.h"
#include "particles/store.h"

enum {
    CELLS = BLOCK * BLOCK,
    // A particle's `cell` holds an index in its block, and these flags.
    CELL_INDEX = CELLS - 1,
    CELL_DEBRIS = 0x40, // the liquid drags it along, but it is no part of the liquid
    CELL_NONE = 0x80    // it is in a crack that belongs to no cell
};

// A value for each cell of a block, or for the left or the top face of each.
typedef union field {
    f32x8 row[BLOCK];
    float at[CELLS];
} field;

// The opposite of a side is `side ^ 1`, and its axis is `side / 2`.
typedef enum side {
    LEFT,
    RIGHT,
    UP,
    DOWN
} side;

// Returns the offset of the neighbour on one side.
static inline cell step_toward(side side)
{
    const int32_t sign = side & 1 ? 1 : -1;
    return side < UP ? (cell){sign, 0} : (cell){0, sign};
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a variable
#define EACH_SIDE(side) _Pragma("GCC unroll 4") for (int side = LEFT; side <= DOWN; side++)

enum {
    TOP_LEFT,
    TOP_RIGHT,
    BOTTOM_LEFT,
    BOTTOM_RIGHT,
    CORNERS
};

// How the terrain cuts a block's cells.
typedef struct walls {
    field open[4]; // for each side, the fraction of the face that liquid can pass
    // The volume of the open pixels, weighted to the corners as particles are. A whole cell sums to 1.
    field open_volume[CORNERS];
    uint64_t fingerprint; // a hash of the terrain that was measured
} walls;

// How much of each face and each cell of one row a body covers, from 0 to 1. Two cells must agree about the
// face between them, in any block.
struct mask_row {
    f32x8 faces[4]; // for each side
    f32x8 cells;
};

// What bodies do to a block's cells.
typedef struct body_cover {
    field face_solid_fraction[2]; // how much of each left and top face they cover
    field solid_fraction;         // how much of each cell they cover
    field divergence;             // the outflow that their motion causes
    union {
        // For each side: how much of the face gives way to pressure, because free pebbles cover it.
        field mobile_fraction[4];
        field true_weight[4]; // once the equation is assembled: its own weights, without that part
    };
} body_cover;

// A block of the grid. Volumes are in cells. Pressure is scaled so that, at density 1, its difference across
// a face is the change of that face's velocity in px/s. Arrays of two fields hold the left faces and the top
// faces.
typedef struct block {
    union {
        // The sums of the particle-to-grid transfer, which are needed until the faces have their velocities.
        struct {
            field volume[CORNERS];
            field momentum[4]; // for each side
        };
        // These are used during and after the pressure solve.
        struct {
            field coefficient[2];         // a face's change of velocity for a unit difference in pressure
            field velocity_change[2];     // the change of velocity that the pressure makes
            field extrapolated_change[2]; // the same, extrapolated one face into the air
            field search_direction;       // p of conjugate gradients
            field a_times_p;              // A p, where A is the matrix of the pressure equation
            field a_times_z;              // A z, where z is the preconditioned residual
        };
    };
    field velocity[2];     // before gravity and pressure
    field liquid_fraction; // the smoothed volume of liquid, divided by the open volume
    field particle_volume; // the volume of the cell's own particles
    field density;         // 0 without particles
    field pressure;
    uint8_t materials[CELLS]; // the main liquid in or near each cell; all air if the block has none
    walls *walls;
    const body_cover *cover;     // all zeros without bodies, and otherwise its own
    const cached_pressure *last; // what the last step left here, or null
    uint64_t key;
    span particles;
    span patches;          // of the bodies in it, in the workspace of its job
    uint32_t neighbors[4]; // for each side; block 0 is all zeros, and stands for any that is missing
    uint32_t finest_block; // its index in the finest multigrid level, or 0
    uint8_t material;      // of all its particles, or air if they differ
    bool has_bodies;
    bool has_pebbles; // some are free pebbles
    bool liquid;      // it has a liquid cell
    body_cover own_cover;
} block;

// The pressure equation in one block of a multigrid level.
typedef struct level_block {
    field weight[2]; // the negated off-diagonal entries of A, across the left and top faces
    field dirichlet; // the part of the diagonal that comes from faces to the air, where the pressure is zero
    field inverse_diagonal; // 0 in cells that are not solved for
    field residual;
    field guess[2]; // Jacobi steps read one and write the other
    uint32_t neighbors[4];
    // The blocks of the next finer level. In the finest level, the first is the block of the grid.
    uint32_t children[CORNERS];
} level_block;

// A V-cycle leaves its result, the preconditioned residual z, in this one of the two guesses.
enum {
    RESULT = 1
};
