// Packing a band's contacts into batches.
#pragma once

#include "jobs/kernel.h"

// A job on the running bands, whose bodies are in the solver. It also applies the contacts' warm starts.
DECLARE_KERNEL(sl_pack_contacts);

// A job on the running bands, which writes the impulses of their batches to the contact cache.
DECLARE_KERNEL(sl_unpack_impulses);
