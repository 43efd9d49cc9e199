// The materials that maps are drawn with, each with its colour and texture.
#pragma once

#include "canvas.h"

extern const pen TIMBER, IRON, GLASS, WATER, LAVA, OIL, GRAVEL, GUNPOWDER, MASONRY, BANDED_SAND;
