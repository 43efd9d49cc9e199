// Finding the awake joints, and cutting them into blocks and clusters.
#pragma once

#include "bodies/solver/stepper.h"

// Makes a constraint for each joint that acts on an awake dynamic body, and adds their bodies to `band`. If
// memory runs out, it leaves no constraints and no blocks.
void sl_plan_joints(stepper *stepper, band *band);
