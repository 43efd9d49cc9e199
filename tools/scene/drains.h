// A scene's `drains` section.
#pragma once

#include "scene/fields.h"

section_loader load_drains;
