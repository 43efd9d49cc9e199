// Experiments on liquid whose results are known from a laboratory or from theory. `silt validate` prints
// them, and the tests hold them to limits.
#pragma once

#include <silt/silt.h>

// How far the front of a collapsing column has run. The column is twice as high as its width a.
typedef struct surge_point {
    double time;  // t sqrt(2 g / a)
    double front; // its distance from the back wall, over a
} surge_point;

enum {
    MEASURED_SURGE_POINTS = 13,
    SURGE_POINTS = 108
};

// J. C. Martin and W. J. Moyce, Phil. Trans. R. Soc. A 244 (1952), 312-324.
extern const surge_point MARTIN_MOYCE[MEASURED_SURGE_POINTS];

// Runs the dam break, and records the front at every step.
silt_status break_dam(surge_point points[SURGE_POINTS]);
double front_at(const surge_point points[SURGE_POINTS], double time);

typedef struct outcome {
    double measured, expected;
} outcome;

// The period in seconds of a tank's lowest mode, against linear wave theory.
silt_status slosh(int32_t width, int32_t depth, outcome *period);

// A floating disc's draught over its diameter, against Archimedes.
silt_status float_disc(float density, bool on_particles, outcome *draught);

// The speed in px/s of the jet from a hole `head` px under the surface of a pixel lake, against Torricelli.
silt_status breach_lake(int32_t head, outcome *speed);

// The height in px at which a column of particles stands after five seconds, against that at which it began.
silt_status stand_column(int32_t depth, outcome *height);

enum {
    RITTER_POINTS = 7,
    RITTER_FIRST = -900, // px downstream of the dam
    RITTER_SPACING = 200 // px
};

// The depths in px along a sleeping pixel lake, 100 px deep, four seconds after its dam has gone. They are
// held against the solution of the shallow-water equations by A. Ritter, Z. Ver. Dtsch. Ing. 36 (1892),
// 947-954.
silt_status drain_long_lake(outcome depths[RITTER_POINTS]);
