// The size of the blast that explosive material makes.
#pragma once

#include "coupling/coupling.h"

// Returns the blast for a pixel that has gone off, whose material has the given blast radius. It takes in all
// the explosive that its own crater would reach, and is centred on that.
silt_blast sl_blast_of_charge(const coupling *coupling, silt_blast blast, cell pixel, float radius);
