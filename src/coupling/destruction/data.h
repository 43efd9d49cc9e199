// The data that destruction and collapse keep between steps.
//
// The files of this folder are the part of the coupling layer in which pixels pass between the terrain and
// shapes, so unlike the rest they see a shape's own pixels.
//   collapse.c  terrain that is cut loose, or detached, becomes shapes
//   embed.c     a shape becomes terrain; rejoin.c decides when a piece that fell does
//   damage.c    a shape loses or changes pixels, and parts
//   carve.c     digs and blasts cause such damage, and so do the reactions of corrode.c
//   exposure.c  which shapes may react; fuses.c sets off those of their pixels that explode
//   fragments.c new bodies, debris, and the events that tell of them
#pragma once

#include "terrain/pieces.h"

#include <silt/collapse.h>
#include <silt/event.h>

// An event that waits for the end of a step, because an edit between steps may have caused it.
typedef struct notice {
    silt_body body, other;
    uint64_t user_data, other_user_data;
    silt_joint joint;
    position at;
    uint32_t kind;
    uint32_t unused; // keeps the record free of padding
} notice;

// An explosive pixel of a shape that is about to go off.
typedef struct fuse {
    cell at;
    float radius;
    uint32_t material;
} fuse;

typedef struct destruction {
    ARRAY(notice) notices;
    ARRAY(fuse) fuses;
    uint64_t next_number; // the user data of the next piece, or SILT_NO_NUMBERING

    piece_search search; // scratch
} destruction;
