// Lists the peers that the build found.
#include "bench/peers.h"

#include <stddef.h>

const peer *const PEERS[] = {
#ifdef SILT_PEER_BOX2D
    &BOX2D_PEER,
#endif
#ifdef SILT_PEER_CHIPMUNK
    &CHIPMUNK_PEER,
#endif
#ifdef SILT_PEER_LIQUIDFUN
    &LIQUIDFUN_PEER,
#endif
    NULL,
};
