// Moving pixel liquid toward its level. leveler.h describes the method.
#pragma once

#include "sand/automaton.h"

// Levels the bodies of liquid in the tiles that need it, and schedules the next levelling.
void sl_level_liquids(automaton *automaton);

void sl_leveler_free(struct leveler *leveler, heap *heap);
