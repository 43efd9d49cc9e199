// Turns off SDL's table of replaceable functions, which would need all the parts that are left out.
#pragma once

#define SDL_DYNAMIC_API 0
