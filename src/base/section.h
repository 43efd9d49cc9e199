// The terms in which a module registers its state.
//
// Each module's state.c lists its sections, and world/state.c lists the modules. The hash, checkpoints,
// snapshots and regions all walk that list. docs/formats.md says how to add to it.
#pragma once

#include "base/array_view.h"
#include "base/layout.h"

#include <silt/rollback.h>

#include <string.h>

// Limits for a reader, well beyond what a step leaves and well short of overflowing the next step.
#define MAX_STORED_POSITION (0x1p27 * 0x1p32) // in the units of `position`
#define MAX_STORED_SPEED 1e7                  // px/s or rad/s, and px in one step
#define ANY_COUNT UINT32_MAX

typedef enum section_form {
    SECTION_COUNTERS, // Some members of the module's own struct.
    SECTION_RECORD,   // One struct within it, all of whose members are in the layout.
    SECTION_TABLE,    // An ARRAY within it.
    SECTION_HOOKED    // State in a form of the module's own, which is reached through hooks.
} section_form;

// How checkpoints keep a hooked section. Every function is given the module's struct as its `owner`.
typedef struct version_hooks {
    size_t size; // of a version, which starts as zeros
    // `earlier` is the newest other version, or null. False means no memory. The version is released either
    // way.
    bool (*capture)(void *owner, void *version, const void *earlier);
    void (*release)(void *owner, void *version);
    // Takes the memory for `revert`, which then cannot fail. It may be null.
    bool (*prepare_revert)(void *owner, const void *version);
    void (*revert)(void *owner, const void *version);
    // Stops tracking changes, because the world has no checkpoints left. It may be null.
    void (*stop)(void *owner);
} version_hooks;

typedef struct state_section {
    const char *tag; // Its name in a file. Null if files have no section for it.
    uint32_t part;   // The SILT_PART_ whose hash covers it.
    section_form form;
    size_t offset; // of a record or a table in the module's struct
    layout layout;
    uint32_t max_records; // that a reader accepts

    // Any section may have this. Once all of a file's sections have been read, it checks this one and
    // rebuilds what is derived from it. Sections take their turns in the order of the list.
    silt_status (*check)(void *owner);

    // A table may have these.
    uint32_t spare_records;        // Its storage must reach this far past its last record.
    void (*compact)(void *owner);  // Drops dead records, before it is hashed or saved.
    void (*reverted)(void *owner); // Follows a restore that changed it.

    // A hooked section has these. It leaves out those for which another section of its module stands in.
    uint64_t (*hash)(void *owner);
    const version_hooks *versions;
    uint32_t (*count)(const void *owner);
    void (*list)(const void *owner,
                 void *records); // Writes `count` records, in an order set by their values.
    silt_status (*load)(void *owner, const record_list lists[]); // Has a list for each section of the module.
} state_section;

typedef struct state_module {
    const state_section *sections;
    uint32_t count;
} state_module;

// Each of these fills in the form, the place and the layout of a section. The macro OWNER names the module's
// struct.
#define LAYOUT(size, fields) .layout = {size, fields, COUNT_OF(fields)}
#define COUNTERS(fields) .form = SECTION_COUNTERS, .max_records = 1, LAYOUT(sizeof(OWNER), fields)
#define ONE_RECORD(member, fields)                                                                           \
    .form = SECTION_RECORD, .offset = offsetof(OWNER, member), .max_records = 1,                             \
    LAYOUT(sizeof((OWNER *)0)->member, fields)
#define TABLE(member, fields, limit)                                                                         \
    .form = SECTION_TABLE, .offset = offsetof(OWNER, member), .max_records = (limit),                        \
    LAYOUT(sizeof *((OWNER *)0)->member.at, fields)
#define HOOKED(record, fields, limit)                                                                        \
    .form = SECTION_HOOKED, .max_records = (limit), LAYOUT(sizeof(record), fields)

static inline table table_at(void *array, const layout *layout)
{
    char *bytes = array;
    return (table){array, (uint32_t *)(bytes + offsetof(record_list, count)),
                   (uint32_t *)(bytes + offsetof(record_list, capacity)), layout->record_size};
}
