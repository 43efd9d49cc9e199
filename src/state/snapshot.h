// Snapshots, which are a world's sections and then its pixels.
#pragma once

#include "state/frame.h"

#include <silt/world.h>

// `writer` needs only its file, or its buffer and capacity.
silt_status sl_snapshot_save(silt_world *world, writer *writer);

// `reader` needs only its file, or its buffer and size. After a failure `world` is as it was.
silt_status sl_snapshot_load(reader reader, const silt_host *host, silt_world **world);

// The same, into a world that has no captures. After a failure it is as it was.
silt_status sl_snapshot_load_into(reader reader, silt_world *world);
