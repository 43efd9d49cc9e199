// Lays out a box's walls for a peer.
#include "bench/peer.h"

silt_rect peer_wall(const circle_box *box, int side)
{
    const int32_t thick = PEER_WALL_THICKNESS, span = box->width + 2 * thick;
    const silt_rect walls[PEER_WALLS] = {{-thick, box->height, span, thick},
                                         {-thick, -thick, span, thick},
                                         {-thick, 0, thick, box->height},
                                         {box->width, 0, thick, box->height}};
    return walls[side];
}
