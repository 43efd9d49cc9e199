// Finding the bodies that walkers stand on, or are stopped by.
#pragma once

struct stepper;

// Finds the body, if any, under each walker that is not on the terrain. It runs after all bodies have moved.
void sl_find_ground_bodies(struct stepper *stepper);
