// The sections of a snapshot or a region, which hold all of a world but its pixels.
#pragma once

#include "base/section.h"
#include "state/frame.h"

#include <silt/world.h>

void sl_write_sections(writer *writer, silt_world *world);

typedef struct section_copy {
    const state_section *section;
    record_list records;
} section_copy;

typedef ARRAY(section_copy) section_copies;

// Copies the records of every section, so that they can be written without the world. False means no memory.
// The copies must be freed in both cases.
bool sl_copy_sections(silt_world *world, section_copies *copies);
void sl_write_section_copies(writer *writer, const section_copies *copies);
void sl_free_section_copies(section_copies *copies, heap *heap);

// Makes a world of air that has the state in the sections. `*world` is null, or a world without contents that
// is to get them. Once it is set it must be destroyed, even after a failure.
silt_status sl_read_sections(reader *reader, const silt_host *host, silt_world **world);
