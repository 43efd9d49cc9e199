// The pressure solve.
#pragma once

#include "particles/fluid.h"

// Solves for the pressure, and lists its effects on bodies. Returns false if memory runs out.
bool sl_solve_pressure(fluid *fluid);
