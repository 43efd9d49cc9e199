// Counting the materials that touch a body, in every form.
#pragma once

#include "coupling/coupling.h"

// It only reads the world. silt_body_get_materials says what counts.
void sl_count_touching(const coupling *coupling, const body *body, silt_tally *touching);
