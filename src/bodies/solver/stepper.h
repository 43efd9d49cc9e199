// The working memory that the phases of a step share.
//
// The awake bodies are cut into bands, which are vertical strips of whole grid columns. A band finds its own
// contacts, and one block solves them. Bands that share no body are solved at the same time, so an iteration
// over all contacts takes a few passes: two when the bodies are of similar size. Within a band the contacts
// are coloured so that no two of one colour share a body. Each colour is packed into batches of eight, and a
// batch is solved with vector instructions. substeps.c has the order of the passes.
//
// The solver uses sequential impulses with soft constraints. Each substep solves once with a bias that pushes
// overlaps apart, integrates the positions, and then relaxes: it solves again without the bias, so that the
// push leaves no velocity behind. Only bodies that touch something or have a joint enter the solver. The rest
// fly on exact parabolas. Bounces and hard blows are not the solver's: impacts/resolve.c takes them after it.
#pragma once

#include "base/lanes.h"
#include "bodies/impacts/impact_state.h"
#include "bodies/joints/workspace.h"
#include "bodies/shapes/workspace.h"
#include "bodies/solver/softness.h"
#include "bodies/store/bodies.h"

typedef struct contact {
    uint32_t a, b; // indices of awake bodies; `b` is the band's ground for terrain and static bodies
    vec normal;    // from a to b
    float separation;
    float friction, restitution;
    float rolling_limit; // px: the angular impulse that resists rolling, per unit of normal impulse
    cached_contact impulses;
    float max_impulse; // along the normal in one substep, or 0 for no limit
    bool in_manifold;  // it is a shape's, and is solved as part of a manifold: see shapes/collide.c
} contact;

_Static_assert(offsetof(contact, separation) == sizeof(f32x4) &&
                   offsetof(contact, impulses) == 2 * sizeof(f32x4),
               "a contact is read and written as vectors of four words");

typedef ARRAY(contact) contact_array;

// Eight contacts that share no body.
typedef struct batch {
    body_offsets a, b;
    f32x8 normal_x, normal_y;
    f32x8 mass; // along the normal; 0 in an unused lane
    f32x8 separation, normal_impulse;
    f32x8 initial_separation, friction, tangent_impulse; // only relaxing reads these
} batch;

// The rest of a batch, for bands that have rolling resistance or a limit on an impulse.
typedef struct batch_extras {
    f32x8 max_impulse;
    f32x8 inverse_radius_a, inverse_radius_b;
    f32x8 rolling_mass, rolling_limit, rolling_impulse;
} batch_extras;

// A position in a grid column, which the pair search moves down as it tests bodies against that column.
typedef struct cursor {
    const int32_t *x, *y; // the arrays of the column's set
    const float *extents; // px: as in the stepper, or the radii of bodies that do not move
    uint32_t next, end;
    int32_t reach;    // in grid units along y
    float per_radius; // grid units of reach for each px of two extents
    body_place set;   // the place of that set's first body
    uint32_t band;
    uint32_t found;       // not 0 once it has given a candidate
    uint32_t hits[LANES]; // for each of eight bodies, a bit for each candidate from `next` on
} cursor;

typedef struct band {
    alignas(CACHE_LINE) span columns; // in the stepper's column order
    span touches;                     // the bands that own the bodies of its candidate pairs
    int32_t left;                     // px
    uint32_t pass;
    uint32_t ground; // the index of its own immovable solver body
    uint32_t first_cached;
    uint32_t body_count;
    uint32_t twins;   // the batches before this one come in twos of one colour
    bool has_extras;  // some contact may have rolling resistance, or a limit on its impulse
    bool has_bounces; // some contact with the terrain has restitution
    bool out_of_memory;
    uint8_t relax_iterations;
    ARRAY(cursor) cursors;
    contact_array contacts, spare_contacts;
    ARRAY(batch) batches;
    ARRAY(batch_extras) extras;
    index_array lanes;    // the contact in each lane of the batches; a spare one follows the last
    index_array partners; // in each lane, as in a cached contact; it holds the contacts' colours until then
    index_array members;  // the bodies that it brought into the solver
    index_array touched;  // the bodies of its contacts; substeps.c keeps those that it is the first to solve
    index_array to_wake;  // the slots of sleeping bodies that are about to be touched
    event_array hits;
    ARRAY(approaching_pair) approaches;
    index_array strays; // the awake bodies whose paths the pair search does not cover
    forecast_array forecasts;
    shape_workspace shapes;
} band;

// What one block of sl_advance_bodies leaves for the serial end of the step.
typedef struct advance_report {
    alignas(CACHE_LINE) index_array out_of_bounds; // the slots of bodies that left the world
    index_array coupled;                           // the slots of bodies that are near loose pixels
    event_array hits;
    bool any_can_sleep; // some body has been still for long enough to sleep
} advance_report;

// What one block of projectiles, sensors or strays reports.
typedef struct block_output {
    alignas(CACHE_LINE) event_array events;
    overlap_array overlaps;
    forecast_array forecasts;
    bool out_of_memory;
} block_output;

typedef struct stepper {
    bodies *bodies;
    step_rules rules;
    float substep_seconds;
    float bounce_threshold; // px/s: slower hits do not bounce, or nothing would come to rest
    float free_fall;        // px: how far gravity moves a body from rest in one step
    uint8_t steps_to_sleep;
    softness softness;
    bool first_substep;

    index_array column_order; // all levels' columns from left to right
    index_array column_band;
    ARRAY(float) column_extents; // the largest extent in each column
    ARRAY(band) bands;           // followed by one without contacts, for the bodies of joints
    index_array schedule;        // the bands that have contacts, by pass
    index_array pass_ends;       // where each pass ends in the schedule
    ARRAY(uint64_t) pass_uses;   // for each band, a bit for each pass that writes to its bodies
    const uint32_t *running;     // the part of the schedule that this phase's blocks index
    ARRAY(advance_report) reports;

    // These are indexed by awake body, and each band's ground comes after those. See solver_body.h.
    ARRAY(f32x4) velocities;
    ARRAY(f32x4) position_deltas; // how far the centre and the rim have moved in this step
    // Before the first substep, this is the change of velocity that gravity, forces and the cached impulses
    // give in one substep. After that, it is the velocity at the start of the last substep.
    ARRAY(f32x4) warm_starts;
    index_array colors;       // the marks of color.c; all zero between phases
    index_array first_passes; // the pass of the last band to have prepared a contact of the body
    ARRAY(float) clearances;  // px: no solid pixel is nearer to the centre; negative if the centre is in one
    ARRAY(float) extents;     // px: the radius plus the motion that the pair search allows for
    ARRAY(stance) stances;    // only those of shapes are set
    index_array islands;      // the union-find forest of sleep.c

    impact_state impacts;
    ARRAY(joint_constraint) joint_constraints;
    joint_workspace joints;
    ARRAY(block_output) block_outputs;
    uint32_t flying;               // the projectiles before this index are not frozen
    float longest_move;            // px: the longest displacement that projectiles take into account
    event_array spent_projectiles; // an event for each projectile whose flight ended in this step
    index_array walkers;           // the slots of the walkers that were awake when the step began
    index_array listed;            // the slots that the routes or the sensors are working on
    joint_list awake_joints;
} stepper;

void sl_stepper_free(stepper *stepper, heap *heap);

// Makes `count` empty block outputs. Returns false if memory runs out.
bool sl_reset_block_outputs(stepper *stepper, uint32_t count);

// Returns true if the solver would see a gap close within this step. The solver looks one substep beyond the
// step's end, and half of the bounce threshold covers the speed that gravity may add.
static inline bool closes_gap(const stepper *stepper, float closing, float separation)
{
    const float seconds = stepper->rules.seconds + stepper->substep_seconds;
    return (closing + stepper->bounce_threshold / 2) * seconds >= separation;
}

static inline body_set *awake_set(const stepper *stepper)
{
    return &stepper->bodies->sets[SET_AWAKE];
}

// Takes the memory that a band needs to bring the bodies of its contacts into the solver.
static inline bool band_reserve_members(heap *heap, band *band)
{
    return ARRAY_RESERVE(heap, band->contacts, band->contacts.count + 1) &&
           ARRAY_RESERVE(heap, band->members, 2 * band->contacts.count) &&
           ARRAY_RESERVE(heap, band->touched, 2 * band->contacts.count + LANES) &&
           ARRAY_RESERVE(heap, band->partners, band->contacts.count + LANES);
}

// Notes that a band may write to the bodies of another.
static inline void band_touches(band *band, uint32_t other)
{
    band->touches = (span){min_u(band->touches.first, other), max_u(band->touches.end, other + 1)};
}

// Returns the band that a block of the current phase works on.
static inline band *running_band(const stepper *stepper, uint32_t block)
{
    return &stepper->bands.at[stepper->running[block]];
}
