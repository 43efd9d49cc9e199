// Captures, which hold a world's state so that another thread can write it as a snapshot.
#pragma once

#include "state/frame.h"

#include <silt/snapshot.h>

silt_status sl_capture_take(silt_world *world, silt_capture **capture);

// It does not use the world. `writer` needs only its file, or its buffer and capacity.
silt_status sl_capture_save(const silt_capture *capture, writer *writer);

void sl_capture_release(silt_capture *capture);
