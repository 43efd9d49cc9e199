// What passes between pixels, particles and bodies. Nothing here makes or loses a pixel unless it says so.
#pragma once

#include "coupling/coupling.h"
#include "terrain/read.h"

enum {
    MAX_PARTICLE_SIZE = 8 // px
};

// Lifting: pixels into particles

// A strip of terrain, 64 px wide and one particle high, with some of its pixels chosen.
typedef struct strip_choice {
    cell origin;
    int32_t size; // of the particles
    uint64_t rows[MAX_PARTICLE_SIZE];
} strip_choice;

// Says what the chosen pixels are and how they fly.
typedef struct packer {
    uint32_t material;                                 // 0 takes each pixel's own
    vec (*velocity)(const void *context, position at); // null for that of the pixels
    const void *context;
    uint32_t limit; // it stops when the world has this many particles
    silt_tally *tally;
} packer;

// Makes particles of the chosen pixels, without removing those. Any that there was no room for are dropped
// from the choice, and then it gives false.
bool sl_pack_strip(coupling *coupling, const packer *packer, strip_choice *choice);

// Takes the memory for removing the chosen pixels.
bool sl_own_strip(terrain *terrain, const strip_choice *choice);

// Packs a strip and removes what was packed.
bool sl_lift_strip(coupling *coupling, const packer *packer, strip_choice *choice);

// Lifts the pixel liquid that has lost its support or is being hit, within the budget.
void sl_splash(coupling *coupling);

// Lifts the pixel liquid that can be reached from an open pixel within `reach` px, and all that rests on it.
void sl_splash_around(coupling *coupling, cell center, int32_t reach);

// Lifts the pixel liquid in the way of a body that is crossing a surface at speed.
void sl_splash_body(coupling *coupling, const body *body);

// Room for pixels

// Powder keeps this far outside a body, so that sand which closes around one does not push it, and any pixel
// is moved out once it is as far inside, in px.
#define BODY_SKIN 0.5F

enum {
    RUBBLE = 1 // the state of a solid pixel that landed as debris, unless it has a lifetime and so an age
};

static inline bool body_covers(const body *body, cell at, float skin)
{
    const vec offset = position_sub(pixel_center(at), body->at);
    return vec_dot(offset, offset) <= square(body->radius + skin);
}

static inline bool is_vacant(const terrain *terrain, cell at)
{
    return kind_at(terrain, at) == SILT_KIND_AIR;
}

// Air, a gas or a liquid.
static inline bool is_fluid(const terrain *terrain, cell at)
{
    const uint32_t kind = kind_at(terrain, at);
    return kind != SILT_KIND_SOLID && kind != SILT_KIND_POWDER;
}

// For asking about one pixel after another, which are mostly under the same body. It holds until a body
// changes.
typedef struct cover_search {
    float skin;
    const body *last; // that covered one
} cover_search;

bool sl_is_uncovered(const coupling *coupling, cover_search *search, cell at);

// Air that no body covers, with no skin.
bool sl_has_room(const coupling *coupling, cell at);

// True if a line of pixels that share edges joins two, with no solid material on it but `excepted`.
bool sl_way_is_clear(const terrain *terrain, cell from, cell to, uint32_t excepted);

// Finds room over the liquid that a pixel is in, going around what lies on it.
bool sl_find_surface(const coupling *coupling, cell from, cell *room);

// Finds the way out of solid pixels: straight up through powder and rubble, and out of anything else by the
// shortest.
bool sl_dig_out(const terrain *terrain, cell from, cell *open);

// Finds the nearest room by any way through fluid, powder and rubble. It is slow, and takes the number of
// pixels that it looked at from `budget`.
bool sl_seep(coupling *coupling, cell from, int32_t *budget, cell *room);

// Settling: particles into pixels

// Makes pixels of as much of a particle as there is room for.
void sl_deposit(coupling *coupling, uint32_t index);

// The explosives that reactions have changed, to go off once the fates are done.
typedef struct fuses {
    uint32_t count;
    cell places[32];
    float radii[32];
} fuses;

void sl_react_with_pixels(coupling *coupling, fuses *lit, uint32_t index, cell met);
void sl_react_with_particle(coupling *coupling, fuses *lit, uint32_t a, uint32_t b);

// Carries out the fates of the particles' last move.
void sl_run_particle_commands(coupling *coupling);

// Blasts

// The caller's array for the bodies hit.
typedef struct hit_list {
    silt_blast_hit *hits;
    size_t stride;
    uint32_t capacity, *count;
} hit_list;

extern const silt_blast sl_default_blast;

silt_status sl_explode(coupling *coupling, const silt_blast *blast, silt_tally *removed, hit_list list);

// A detonation_visitor.
void sl_detonate(void *coupling, cell pixel, float radius);

// Adds to the velocity of those of the first `count` particles that are near a point: `uniform` within
// `radius`, and `outward` fading to it.
void sl_push_particles(coupling *coupling, uint32_t count, position center, float radius, vec uniform,
                       float outward);
