// Lays out a box's walls, and finds the library that a peer was loaded from.
#include "bench/peer.h"

#include <dlfcn.h>

silt_rect peer_wall(const circle_box *box, int side)
{
    const int32_t thick = PEER_WALL_THICKNESS, span = box->width + 2 * thick;
    const silt_rect walls[PEER_WALLS] = {{-thick, box->height, span, thick},
                                         {-thick, -thick, span, thick},
                                         {-thick, 0, thick, box->height},
                                         {box->width, 0, thick, box->height}};
    return walls[side];
}

const char *peer_library(const char *symbol)
{
    const void *address = dlsym(RTLD_DEFAULT, symbol);
    Dl_info found;
    return address && dladdr(address, &found) ? found.dli_fname : "a static library";
}
