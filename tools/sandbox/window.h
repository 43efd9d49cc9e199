// The sandbox's window. A function here that returns false has already reported the cause.
#pragma once

#include "commands.h"

bool window_find_display(void);
bool window_open(sandbox *sandbox);
void window_close(sandbox *sandbox);
void window_lay_out(sandbox *sandbox);
void window_draw(sandbox *sandbox);
