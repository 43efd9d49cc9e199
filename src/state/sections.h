// All of a world but its pixels, as snapshots and regions both store it: the order of the sections, and what
// must hold in each.
#pragma once

#include "state/schema.h"

void sl_write_world(writer *writer, silt_world *world);

// Makes a world of air that has the rest. Once `world` is set it must be destroyed, even after a failure.
silt_status sl_read_world(reader *reader, const silt_host *host, silt_world **world);
