// The headers, the clock and the distance function that the whole sandbox uses.
#pragma once

#include "array.h"
#include "common/basics.h"
#include "common/system.h"
#include "paths.h"

#include <SDL.h>
#include <math.h>
#include <silt/silt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline double seconds_now(void)
{
    return (double)monotonic_ns() / 1e9;
}

static inline double distance_between(silt_point a, silt_point b)
{
    return hypot(a.x - b.x, a.y - b.y);
}
