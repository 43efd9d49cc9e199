// The phase in which the pixels of shapes react and decay, by the same tables as those of the terrain.
//
// A pixel reacts with its neighbours in the shape, and at the shape's rim with the terrain and with
// particles. A solid product stays part of the shape, and any other leaves it.
#pragma once

#include "coupling/coupling.h"

// It follows the cellular step, and needs an empty cover. False means no memory, and then some reactions have
// not happened.
bool sl_react_shapes(coupling *coupling);
