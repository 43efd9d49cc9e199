// The first and last phases of the contact solver. Each block is a band, and the context is the stepper.
#pragma once

#include "jobs/jobs.h"

// Colours a band's contacts, adds their bodies to the solver, applies restitution, and packs the batches.
job_function sl_prepare_band;

// Writes a band's impulses to the contact cache.
job_function sl_store_band_impulses;
