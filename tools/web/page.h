// Joins the sandbox to the web page around it.
#pragma once

#include "sandbox/sandbox.h"

// Has the browser call `draw_frame` for each frame from now on. It does not return.
void page_run(sandbox *sandbox, void (*draw_frame)(struct sandbox *sandbox));

// Opens a file as if it were dropped on the window. The page's script calls this.
void page_open(const char *path);
