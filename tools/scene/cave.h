// A scene's `cave` section.
#pragma once

#include "scene/fields.h"

section_loader load_cave;
