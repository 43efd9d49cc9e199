// A scene's `materials` section.
#pragma once

#include "scene/fields.h"

section_loader load_materials;
