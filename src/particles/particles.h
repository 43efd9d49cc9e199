// The life cycle and the step of a world's particles, which are liquid, debris or gas.
//
// Liquid uses the FLIP method: particles carry the velocity, and a grid supplies the pressure that keeps
// their volume. Forces between pairs of particles would need more substeps the deeper the liquid is, whereas
// a multigrid solve costs the same at any depth.
//
// The grid is a sparse MAC grid, with velocities on the faces of its cells. It has blocks of 8x8 cells only
// where there is liquid, and a row of cells fills one vector. A particle exchanges velocity with the four
// faces of its own cell and no others. So nothing crosses a wall however thin it is, blocks never write to
// each other, and the velocity that moves particles has exactly the divergence that was solved for.
//
// Pixel liquid bounds the grid as walls do, but a particle may enter it, and then becomes part of it.
#pragma once

#include "base/rules.h"
#include "particles/collider.h"
#include "particles/interaction.h"
#include "particles/pressure_cache.h"
#include "particles/store.h"
#include "terrain/reactions.h"

// The struct must be zeroed. It can be freed after a failure.
silt_status sl_particles_init(particles *particles, const terrain *terrain, int32_t size);

void sl_particles_free(particles *particles);

// Runs the first half of the step, which finds the pressure. Bodies move between the two halves. The
// colliders' velocities are those that they would have at the end of the step without the liquid. Returns
// false if memory runs out. The second half must be skipped then, and also if no particle is living.
bool sl_particles_solve_pressure(particles *particles, const step_rules *rules, collider_source source);
// The bodies that took part in the last pressure solve. An immersion is null if no liquid touches the body.
uint32_t sl_particles_immersion_count(const particles *particles);
const immersion *sl_particles_immersion(const particles *particles, uint32_t index);

// Runs the second half of the step, which moves the particles. The commands that it defers have a fixed
// order, and are valid until the next step. Returns false if memory ran out, so that some bodies were not
// seen or some commands were dropped. The other commands must still be carried out.
bool sl_particles_move(particles *particles, bool settle, collider_source source);
void sl_particles_visit_commands(const particles *particles,
                                 void (*visit)(void *context, const particle_command *), void *context);

// Finds the reaction between two materials, if there is one. It is `reversed` if its starter is `b`. This
// uses the table of the last step.
bool sl_particles_reaction(const particles *particles, uint32_t a, uint32_t b, reaction *reaction,
                           bool *reversed);
