// The sidebar, with buttons for tools, materials, overlays and commands.
#pragma once

#include "commands.h"

enum {
    SIDEBAR_WIDTH = 224 // points
};

void sidebar_draw(sandbox *sandbox);
