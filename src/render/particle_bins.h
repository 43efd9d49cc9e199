// Sorting the visible particles into the strips of the picture.
#pragma once

#include "render/canvas.h"

enum {
    // A gap in liquid takes its colour from up to this many picture columns to its left. Particles that far
    // beyond the left edge are binned too, so that the result does not depend on where the picture begins.
    GAP_FILL_COLUMNS = 24
};

// A zeroed one is empty.
typedef struct particle_bins {
    index_array indices; // The particles in view, strip after strip. One particle can be in several strips.
    index_array ends;    // For each strip, where its particles end in `indices`.
} particle_bins;

// Returns false if memory runs out. The bins must be freed either way.
bool sl_particle_bins_fill(particle_bins *bins, heap *heap, const canvas *canvas, uint32_t strips);
void sl_particle_bins_free(particle_bins *bins, heap *heap);

// The part of `indices` that belongs to one strip.
static inline span particle_bin(const particle_bins *bins, uint32_t strip_index)
{
    return (span){strip_index > 0 ? bins->ends.at[strip_index - 1] : 0, bins->ends.at[strip_index]};
}

// The radius of the blob that a still liquid particle is drawn as, in picture pixels.
static inline float blob_radius(const canvas *canvas)
{
    const float particle_widths = 1.7F; // This bridges the gaps in liquid that is not evenly packed.
    const float min_radius = 1.2F;      // A smaller blob could fall between the picture's pixels.
    return max_f(particle_widths * (float)canvas->world->particles.size * canvas->view.zoom, min_radius);
}

// Half the length of a moving particle's blob, in picture pixels. No particle is drawn larger. A falling
// stream speeds up and pulls its particles apart, so blobs are stretched along their paths to keep it in one
// piece.
static inline float blob_half_length(const canvas *canvas, vec velocity)
{
    const float stretched_steps = 2; // Particles that set out a step or two apart then overlap.
    const float max_stretch = 4;     // In radii. It bounds the cost of a blob.
    const float radius = blob_radius(canvas), path = stretched_steps * vec_length(velocity) *
                                                     canvas->world->config.step_seconds * canvas->view.zoom;
    return clamp_f(path, radius, max_stretch * radius);
}
