// A scene's `materials` section.
#pragma once

#include "scene/fields.h"

section_loader load_materials;

// Takes one name or a list of them. The name `all` stands for every preset.
section_loader load_presets;

// Reads SILT_TAG_ bits into a uint32_t, from one name or a list. They must be Silt's, or those of a material.
field_reader read_known_tags;
