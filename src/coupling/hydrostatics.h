// The pressure of pixel liquid on a body.
//
// Pixel liquid has no pressure of its own, but a lake knows its level. So each edge of the body's outline
// looks at what lies just outside it, the wet edges are grouped into arcs, and the hydrostatic pressure under
// each arc's level is integrated over it. For a free float that is Archimedes' principle, and it also holds
// up a piston. The force varies smoothly with the body's position, which is what lets floats come to rest.
#pragma once

#include "coupling/coupling.h"
#include "coupling/wet_reader.h"

typedef struct hydrostatics {
    bool in_pixels;  // enough of the liquid around it is pixels for the rest of this to be used
    bool at_surface; // it has a waterline
    vec pressure;    // the force, for a gravity of 1 px/s^2 down the screen
    float torque;    // the same about its centre; 0 on a circle
    float density;   // of the liquid, times the fraction of the outline that is in it
    float viscosity;
    float waterline;         // px of width at the level, times the liquid's density
    float waterline_px;      // the width alone
    float waterline_inertia; // the second moment of `waterline` about its centre; 0 on a circle
    lake *lake;              // the one whose level it floats at, or null
} hydrostatics;

// Every part of a lake around the body must have been given its lake by sl_lake_of. Workers may call it.
hydrostatics sl_measure_hydrostatics(const coupling *coupling, wet_reader *wet, const footprint *body);
