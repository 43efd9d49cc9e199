// The bar under the view, which shows the world's statistics and what is under the pointer.
#pragma once

#include "commands.h"

enum {
    STATUS_HEIGHT = 28 // points
};

void status_bar_draw(sandbox *sandbox);
