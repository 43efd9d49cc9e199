// Compiles stb_truetype in, since not every system ships it as a library.
#define STB_TRUETYPE_IMPLEMENTATION
#include "truetype.h"
