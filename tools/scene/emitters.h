// A scene's `emitters` section.
#pragma once

#include "scene/fields.h"

section_loader load_emitters;
