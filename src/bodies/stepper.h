// The bodies' step, and its working memory.
//
// The awake bodies are cut into bands: upright strips of whole grid columns. A band finds its own contacts
// and is the block that solves them. Bands that share no body are solved at the same time, so a sweep over
// all contacts takes a few passes: two when bodies are of similar size. Within a band the contacts are
// coloured so that no two of a colour share a body, and each colour is packed into batches of eight, one to a
// vector.
//
// The solver is sequential impulses with soft constraints. Each substep solves once with a bias that pushes
// overlaps apart, moves the bodies, and solves again without it, so that the push leaves no speed behind.
// Only bodies that touch something enter it. The rest fly on exact parabolas.
#pragma once

#include "base/lanes.h"
#include "bodies/store/bodies.h"
#include "terrain/contact.h"
#include "terrain/read.h"

typedef struct contact {
    uint32_t a, b; // indices of awake bodies; `b` is the band's ground for terrain and static bodies
    vec normal;    // from a to b
    float separation;
    float friction, restitution;
    float rolling_limit; // px: the angular impulse that resists rolling, per unit of normal impulse
    cached_contact impulses;
    uint32_t lane; // eight times its batch, plus its lane there
} contact;

// Eight contacts that share no body.
typedef struct batch {
    uint32_t a[LANES], b[LANES];
    f32x8 normal_x, normal_y;
    f32x8 mass; // along the normal; 0 in an unused lane
    f32x8 separation, first_separation;
    f32x8 friction;
    f32x8 normal_impulse, tangent_impulse;
} batch;

// The rest of a batch, for bands that have rolling resistance.
typedef struct rolling_batch {
    f32x8 inverse_radius_a, inverse_radius_b;
    f32x8 mass, limit, impulse;
} rolling_batch;

// A place in a column that a band's bodies are being tested against.
typedef struct cursor {
    const body_set *set;
    const int32_t *x, *y; // the set's
    const float *radius;
    uint32_t next, end;
    int32_t reach;    // in grid units along y
    float per_radius; // grid units of reach for each px of two radii
    uint32_t band;
} cursor;

typedef struct band {
    alignas(CACHE_LINE) span columns; // in the stepper's column order
    span touches;                     // the bands that own the bodies of its contacts
    int32_t left;                     // px
    uint32_t pass;
    uint32_t ground; // its own immovable solver body
    uint32_t first_cached;
    bool rolls;
    ARRAY(cursor) cursors;
    ARRAY(contact) contacts;
    ARRAY(batch) batches;
    ARRAY(rolling_batch) rolling;
    index_array members; // the bodies that it brought into the solver
    index_array woken;   // slots of sleepers that it met
    event_array hits;
} band;

// What one block of the last phase reports.
typedef struct advance_report {
    alignas(CACHE_LINE) index_array leavers, coupled; // slots
    event_array hits;
    bool drowsy; // some body is ready to sleep
} advance_report;

// How a soft contact answers an overlap.
typedef struct softness {
    float bias_rate, mass_scale, impulse_scale;
} softness;

// Springs of a quarter of the substep rate are the stiffest that stay stable.
#define STIFFEST_SPRING 0.25F

// For a spring of `cycles` in each substep.
static inline softness soften(float cycles, float damping_ratio, float substep_seconds)
{
    const float turn = 2 * PI * cycles, stiffness = turn * (2 * damping_ratio + turn);
    return (softness){.bias_rate = turn / (2 * damping_ratio + turn) / substep_seconds,
                      .mass_scale = stiffness / (1 + stiffness),
                      .impulse_scale = 1 / (1 + stiffness)};
}

// One row of an awake joint: see joints.c.
typedef struct tie {
    f32x4 rows[2];  // for each end: the axis, and how much of the speed of the rim counts along it
    f32x4 added[2]; // to each end's velocity, by `impulse`
    joint *joint;
    uint32_t ends[2]; // as in a contact
    vec apart;        // from one centre to the other, as the step began
    float angles[2], inverse_radii[2];
    softness softness;
    float mass, stretch, impulse;
    float peak;   // the greatest impulse of any substep
    uint32_t row; // 1 for the second of a pin
    bool pinned;
} tie;

// What one block of projectiles or sensors reports.
typedef struct outbox {
    alignas(CACHE_LINE) event_array events;
    overlap_array overlaps;
} outbox;

typedef struct stepper {
    bodies *bodies;
    step_rules rules;
    float substep_seconds;
    float bounce_threshold; // px/s: slower hits do not bounce, or nothing would come to rest
    uint8_t steps_to_sleep;
    softness softness;
    bool first_substep;

    index_array column_order; // all levels' columns from left to right
    index_array column_band;
    ARRAY(band) bands;         // and one more, without contacts, for the ties
    index_array schedule;      // the bands that have contacts, by pass
    index_array pass_ends;     // in the schedule
    ARRAY(uint64_t) pass_uses; // for each band, the passes in which its bodies are taken
    const uint32_t *running;   // the part of the schedule that this phase's blocks index
    ARRAY(advance_report) reports;

    // By the index of an awake body, and then one for each band's ground.
    ARRAY(f32x4) velocities; // x, y, the speed of the rim, and the inverse mass
    ARRAY(f32x4) shifts;     // how far the centre and the rim have moved in this step
    ARRAY(f32x4) history; // what a substep will add to the velocity; after the first, the velocity before it
    index_array colors;   // a bit for each colour that the band in hand has given to the body's contacts
    ARRAY(float) clearances; // no solid pixel is nearer to the centre; negative if the centre is in one
    index_array islands;

    ARRAY(tie) ties;
    ARRAY(outbox) outboxes;
    float longest_move; // px: of any body that projectiles meet in mid-move
    event_array endings, spare_events;
    ARRAY(sort_entry) event_order;
    overlap_array spare_overlaps;
} stepper;

void sl_stepper_free(stepper *stepper, heap *heap);

// The phases, in order. Those with a `bool` give false when memory runs out.
bool sl_cut_bands(stepper *stepper);
DECLARE_KERNEL(sl_find_contacts);
bool sl_schedule_bands(stepper *stepper);
job_function sl_prepare_band;
DECLARE_KERNEL(sl_accelerate_band);
DECLARE_KERNEL(sl_solve_band);
DECLARE_KERNEL(sl_move_band);
DECLARE_KERNEL(sl_relax_band);
job_function sl_remember_band;
DECLARE_KERNEL(sl_advance_bodies);
void sl_put_islands_to_sleep(stepper *stepper);

// The phases of what only some bodies have.
void sl_follow_routes(const stepper *stepper);
void sl_steer_walkers(stepper *stepper);
job_function sl_prepare_ties, sl_solve_ties, sl_relax_ties, sl_report_band_hits;
void sl_remember_ties(const stepper *stepper);
void sl_break_joints(const stepper *stepper);
void sl_find_footholds(bodies *bodies);
void sl_fly_projectiles(stepper *stepper);
void sl_watch_sensors(stepper *stepper);

// A hit, as seen from one of its bodies.
typedef struct impact {
    vec normal; // pointing at that body
    float speed, restitution;
    uint32_t material;
} impact;

// Lists a hit if `subject` asks for them and it is fast enough. `other` is null for the terrain.
void sl_report_hit(const stepper *stepper, event_array *events, const body *subject, const body *other,
                   impact impact);

// Makes `count` empty outboxes. False means no memory.
bool sl_open_outboxes(stepper *stepper, uint32_t count);
void sl_append_events(heap *heap, event_array *to, const event_array *from);
void sl_sort_events(stepper *stepper, event_array *events);

// Adds the contacts of an awake body with the terrain.
void sl_find_terrain_contacts(const stepper *stepper, band *band, uint32_t index);

// Replaces the pushes on a walker that is on foot by a level floor and upright walls. Gives their new count.
uint32_t sl_level_pushes(const stepper *stepper, const body *body, push_vector *pushes, uint32_t count);

// Where a body would go in this step, if there were no terrain.
typedef struct travel {
    vec move, acceleration;
    float clearance;
    event_array *hits;
} travel;

// Moves a dynamic body as far as the terrain lets it, bouncing on the way. Its velocity is that of the step's
// end.
void sl_move_through_terrain(const stepper *stepper, body *body, travel travel);
void sl_move_walker(const stepper *stepper, body *body, travel travel);

static inline bool has_left(const terrain *terrain, const body *body)
{
    return !terrain->walled &&
           box_is_empty(box_intersect(terrain->bounds, box_around(body->at, body->radius)));
}

// True if the solver would feel a gap close within this step. It looks one substep beyond the end.
static inline bool closes_gap(const stepper *stepper, float closing, float separation)
{
    const float seconds = stepper->rules.seconds + stepper->substep_seconds;
    return (closing + stepper->bounce_threshold / 2) * seconds >= separation; // with what gravity may add
}

static inline body_set *awake_set(const stepper *stepper)
{
    return &stepper->bodies->sets[SET_AWAKE];
}

static inline band *running_band(const stepper *stepper, uint32_t block)
{
    return &stepper->bands.at[stepper->running[block]];
}

// Looks a contact up among those that a body found in the last step. At rest they come in the same order
// every time, so `guess` is usually right.
static inline const cached_contact *recall(const body_set *set, const body *body, uint32_t partner,
                                           uint32_t guess)
{
    if (body->cached_count == 0)
        return NULL;
    const cached_contact *contact_cache = &set->contact_cache.at[body->first_cached];
    if (guess < body->cached_count && contact_cache[guess].partner == partner)
        return &contact_cache[guess];
    for (uint32_t i = 0; i < body->cached_count; i++)
        if (contact_cache[i].partner == partner)
            return &contact_cache[i];
    return NULL;
}

static inline bool has_forces_or_damping(const cold_data *cold)
{
    return cold->damping != 0 || cold->spin_damping != 0 || cold->gravity_scale != 1 || cold->force.x != 0 ||
           cold->force.y != 0 || cold->torque != 0;
}

// What acts on a body throughout a step.
typedef struct drive {
    vec acceleration;
    float spin_acceleration;
} drive;

// Applies a step's damping to a body and uses up its forces, so it is called once a step for each.
static inline drive take_drive(const stepper *stepper, body *body)
{
    if (!(body->flags & (BODY_HAS_FORCES | BODY_KINEMATIC)))
        return (drive){stepper->rules.gravity, 0};
    if (body->flags & BODY_KINEMATIC)
        return (drive){{0, 0}, 0};
    cold_data *cold = &stepper->bodies->cold.at[body->slot];
    const float seconds = stepper->rules.seconds, max = SILT_MAX_SPEED / seconds;
    const vec weight = vec_scale(stepper->rules.gravity, cold->gravity_scale);
    const drive drive = {vec_clamp(vec_add_scaled(weight, cold->force, body->inverse_mass), max),
                         clamp_f(2 * cold->torque * body->inverse_mass / square(body->radius), -max, max)};
    body->velocity = vec_scale(body->velocity, 1 / (1 + cold->damping * seconds));
    body->spin /= 1 + cold->spin_damping * seconds;
    cold->force = (vec){0, 0};
    cold->torque = 0;
    body->flags &= (uint16_t)~BODY_AFLOAT;
    if (!has_forces_or_damping(cold))
        body->flags &= (uint16_t)~BODY_HAS_FORCES;
    return drive;
}

// Readies a band to take members.
static inline void open_band(const stepper *stepper, band *band)
{
    stepper->velocities.at[band->ground] = stepper->shifts.at[band->ground] =
        stepper->history.at[band->ground] = (f32x4){0};
    band->members.count = 0;
}

// Brings an awake body into the solver, unless some band has.
static inline __attribute__((always_inline)) void enroll(const stepper *stepper, band *band, uint32_t index)
{
    body *body = &awake_set(stepper)->bodies.at[index];
    if (body->flags & BODY_IN_SOLVER)
        return;
    const drive drive = take_drive(stepper, body);
    body->flags |= BODY_IN_SOLVER;
    body->cached_count = 0;
    band->members.at[band->members.count++] = index;
    stepper->velocities.at[index] =
        (f32x4){body->velocity.x, body->velocity.y, body->spin * body->radius, body->inverse_mass};
    stepper->shifts.at[index] = (f32x4){0};
    stepper->history.at[index] =
        (f32x4){drive.acceleration.x, drive.acceleration.y, drive.spin_acceleration * body->radius, 0} *
        stepper->substep_seconds;
}
