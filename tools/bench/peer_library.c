// Finds the library that a peer was loaded from.
#include "bench/peer.h"

#include <dlfcn.h>

const char *peer_library(const char *symbol)
{
    const void *address = dlsym(RTLD_DEFAULT, symbol);
    Dl_info found;
    return address && dladdr(address, &found) ? found.dli_fname : "a static library";
}
