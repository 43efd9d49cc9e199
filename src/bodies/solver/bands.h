// Bands, which divide the contacts among the threads. See stepper.h.
#pragma once

#include "bodies/store/bodies.h"

// Divides the awake bodies into bands. Returns false if memory runs out.
bool sl_cut_bands(struct stepper *stepper);

// Assigns the bands to passes, once their contacts are known. Returns false if memory runs out.
bool sl_schedule_bands(struct stepper *stepper);

// Gets the left edge, in px, of one of the last step's bands. Returns false if there is no such band.
bool sl_bodies_band(const bodies *bodies, uint32_t index, int32_t *left);
