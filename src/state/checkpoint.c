// Taking, restoring and releasing checkpoints.
//
// A checkpoint is one block of memory with a version of each section, in the order of the list. The version
// of a table is a `shared_copy`, that of counters or a record is a copy of their bytes, and that of a
// hooked section is whatever its hooks make.
#include "state/checkpoint.h"

#include "base/shared_copy.h"
#include "world/state.h"

typedef struct checkpoint {
    silt_checkpoint id;
    size_t size;
    uint8_t *versions;
} checkpoint;

// Rounded up, so that the next version is aligned for pointers and 64-bit numbers.
static inline size_t version_size(const state_section *section)
{
    size_t size = 0;
    switch (section->form) {
    case SECTION_TABLE:
        size = sizeof(shared_copy);
        break;
    case SECTION_HOOKED:
        size = section->versions ? section->versions->size : 0;
        break;
    case SECTION_RECORD:
        size = section->layout.record_size;
        break;
    case SECTION_COUNTERS:
        for (uint32_t i = 0; i < section->layout.field_count; i++)
            size += section->layout.fields[i].size;
        break;
    }
    return (size + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
}

static void free_checkpoint(silt_world *world, const checkpoint *point)
{
    state_cursor at = {.world = world};
    for (size_t offset = 0; next_section(&at); offset += version_size(at.section)) {
        if (at.section->form == SECTION_TABLE)
            sl_shared_copy_free(&world->heap, (shared_copy *)(point->versions + offset));
        else if (at.section->versions)
            at.section->versions->release(at.owner, point->versions + offset);
    }
    sl_free(&world->heap, point->versions, point->size);
}

void sl_world_free_checkpoints(silt_world *world)
{
    for (uint32_t i = 0; i < world->checkpoints.count; i++)
        free_checkpoint(world, &world->checkpoints.at[i]);
    ARRAY_FREE(&world->heap, world->checkpoints);
    sl_world_stop_versioning(world);
}

// Taking

static bool capture_section(const state_cursor *at, uint8_t *version, const uint8_t *earlier)
{
    const state_section *section = at->section;
    const layout *layout = &section->layout;
    const uint8_t *data = section_data(at);
    switch (section->form) {
    case SECTION_TABLE:
        return sl_shared_copy_make(
            &at->world->heap, table_records(section_table(at)), table_bytes(section_table(at)),
            earlier ? (const shared_copy *)earlier : &(shared_copy){0}, (shared_copy *)version);
    case SECTION_HOOKED:
        return !section->versions || section->versions->capture(at->owner, version, earlier);
    case SECTION_RECORD:
        memcpy(version, data, layout->record_size);
        break;
    case SECTION_COUNTERS:
        for (uint32_t i = 0; i < layout->field_count; version += layout->fields[i++].size)
            memcpy(version, data + layout->fields[i].offset, layout->fields[i].size);
        break;
    }
    return true;
}

static bool capture_sections(silt_world *world, uint8_t *versions, const checkpoint *earlier)
{
    state_cursor at = {.world = world};
    for (size_t offset = 0; next_section(&at); offset += version_size(at.section))
        if (!capture_section(&at, versions + offset, earlier ? earlier->versions + offset : NULL))
            return false;
    return true;
}

static size_t checkpoint_size(silt_world *world)
{
    size_t size = 0;
    for (state_cursor at = {.world = world}; next_section(&at);)
        size += version_size(at.section);
    return size;
}

silt_status sl_checkpoint_take(silt_world *world, silt_checkpoint *id)
{
    const uint32_t count = world->checkpoints.count;
    const checkpoint *earlier = count > 0 ? &world->checkpoints.at[count - 1] : NULL;
    checkpoint point = {.id = world->last_checkpoint + 1,
                        .size = earlier ? earlier->size : checkpoint_size(world)};
    point.versions = sl_alloc_zeroed(&world->heap, point.size);
    if (!point.versions)
        return FAIL_MEMORY();
    if (!capture_sections(world, point.versions, earlier) ||
        !ARRAY_PUSH(&world->heap, world->checkpoints, point)) {
        free_checkpoint(world, &point);
        return FAIL_MEMORY();
    }
    *id = world->last_checkpoint = point.id;
    sl_world_meet_budget(world);
    return SILT_OK;
}

// Restoring

static silt_status find_checkpoint(const silt_world *world, silt_checkpoint id, checkpoint **point)
{
    for (uint32_t i = world->checkpoints.count; i-- > 0;) {
        *point = &world->checkpoints.at[i];
        if ((*point)->id == id)
            return SILT_OK;
    }
    return FAIL(SILT_ERROR_STALE, "checkpoint %llu does not exist: it is null or was released",
                (unsigned long long)id);
}

static bool prepare_section(const state_cursor *at, const void *version)
{
    const state_section *section = at->section;
    if (section->form != SECTION_TABLE)
        return !section->versions || !section->versions->prepare_revert ||
               section->versions->prepare_revert(at->owner, version);
    // The table held these records once, but a step may since have exchanged its storage for a smaller one.
    const size_t size = ((const shared_copy *)version)->size;
    return size == 0 || table_reserve(section_table(at), &at->world->heap,
                                      size / section->layout.record_size + section->spare_records);
}

static void revert_table(const state_cursor *at, const shared_copy *version)
{
    const table table = section_table(at);
    void (*reverted)(void *) = at->section->reverted;
    if (reverted && sl_shared_copy_equals(version, table_records(table), table_bytes(table)))
        return;
    *table.count = (uint32_t)(version->size / table.record_size);
    sl_shared_copy_read(version, table_records(table));
    if (reverted)
        reverted(at->owner);
}

static void revert_section(const state_cursor *at, const uint8_t *version)
{
    const state_section *section = at->section;
    const layout *layout = &section->layout;
    uint8_t *data = section_data(at);
    switch (section->form) {
    case SECTION_TABLE:
        revert_table(at, (const shared_copy *)version);
        break;
    case SECTION_HOOKED:
        if (section->versions)
            section->versions->revert(at->owner, version);
        break;
    case SECTION_RECORD:
        memcpy(data, version, layout->record_size);
        break;
    case SECTION_COUNTERS:
        for (uint32_t i = 0; i < layout->field_count; version += layout->fields[i++].size)
            memcpy(data + layout->fields[i].offset, version, layout->fields[i].size);
        break;
    }
}

silt_status sl_checkpoint_restore(silt_world *world, silt_checkpoint id)
{
    checkpoint *point;
    TRY(find_checkpoint(world, id, &point));
    state_cursor at = {.world = world};
    for (size_t offset = 0; next_section(&at); offset += version_size(at.section))
        if (!prepare_section(&at, point->versions + offset))
            return FAIL_MEMORY();
    at = (state_cursor){.world = world};
    for (size_t offset = 0; next_section(&at); offset += version_size(at.section))
        revert_section(&at, point->versions + offset);
    sl_world_meet_budget(world);
    return SILT_OK;
}

silt_status sl_checkpoint_release(silt_world *world, silt_checkpoint id)
{
    checkpoint *point;
    TRY(find_checkpoint(world, id, &point));
    free_checkpoint(world, point);
    const checkpoint *last = &world->checkpoints.at[--world->checkpoints.count];
    memmove(point, point + 1, (size_t)(last - point) * sizeof *point);
    return SILT_OK;
}
