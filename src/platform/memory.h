// Returning unused memory to the operating system.
#pragma once

#include "base/heap.h"

// Call this after freeing very many small blocks, which malloc would otherwise keep resident. It does nothing
// if the heap uses the host's allocator, or if the system has no means to do it.
void sl_heap_trim(const heap *heap);
