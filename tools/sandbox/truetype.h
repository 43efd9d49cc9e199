// Includes stb_truetype, which some systems keep in a folder of its own.
#pragma once

#if __has_include(<stb/stb_truetype.h>)
#include <stb/stb_truetype.h>
#else
#include <stb_truetype.h>
#endif
