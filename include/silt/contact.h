/// What is touching a body now: the contacts that push on it, and the materials around it.
///
/// These functions work on any body, awake or not, and cost a step nothing. To learn when a touch begins and
/// ends, see SILT_REPORT_TOUCHES in body.h.
#ifndef SILT_CONTACT_H
#define SILT_CONTACT_H

#include "body.h"
#include "particle.h"

SILT_BEGIN_DECLS

/// A place where the terrain or another body pushes on a body.
typedef struct silt_contact {
    silt_body other; ///< The other body, or null for the terrain.
    uint64_t other_user_data;
    silt_point point;  ///< In px.
    silt_vec normal;   ///< Of unit length. It points toward the body, the way that the body is pushed.
    silt_vec friction; ///< The force of friction on the body, in mass * px/s^2.
    float force;       ///< The force along `normal`, in mass * px/s^2. It is above 0.
    uint32_t material; ///< The material of the pixel touched, in the terrain or a shape. Otherwise SILT_AIR.
} silt_contact;

/// Lists a body's contacts, with their forces at the end of the last step in which it was awake. They are
/// sorted by `other`, and a shape may have several with the same one. A body that bounced off within the step
/// has no contact. Fails with SILT_ERROR_BUFFER if there are more than `capacity`.
/// Threads: shared access.
SILT_API silt_status silt_body_get_contacts(const silt_world *world, silt_body body, silt_contact *contacts,
                                            size_t stride, uint32_t capacity, uint32_t *count);

/// Counts the pixels of each material that touch a body or lie within it, and stores them in `touching`. It
/// counts solids, powders, liquids and gases, as terrain, as particles and in other shapes. The count for
/// SILT_AIR is that of the open pixels around the body, so it is 0 for a body that is under water. For a
/// sensor, the open pixels within it count too.
/// Threads: shared access.
SILT_API silt_status silt_body_get_materials(const silt_world *world, silt_body body, silt_tally *touching);

SILT_END_DECLS

#endif
