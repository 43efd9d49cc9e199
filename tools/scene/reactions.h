// A scene's `reactions` section.
#pragma once

#include "scene/fields.h"

section_loader load_reactions;
