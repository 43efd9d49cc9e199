// A scene's `armies` section.
#pragma once

#include "scene/fields.h"

section_loader load_armies;
