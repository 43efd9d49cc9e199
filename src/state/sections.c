// Writing and reading every section in the list of state.
#include "state/sections.h"

#include "state/records.h"
#include "state/version1.h"
#include "world/config.h"
#include "world/lifecycle.h"
#include "world/state.h"
#include "world/world.h"

// Has a hooked section list its records. False means no memory.
static bool list_records(const state_cursor *at, record_list *list)
{
    const uint32_t count = at->section->count(at->owner);
    if (!table_reserve(table_at(list, &at->section->layout), &at->world->heap, count))
        return false;
    list->count = count;
    if (count > 0)
        at->section->list(at->owner, list->at);
    return true;
}

// Writing

static void write_records(writer *writer, const state_section *section, const void *records, uint32_t count)
{
    sl_write_section_header(writer, section, count);
    sl_write_records(writer, &section->layout, records, count);
}

static void write_section(writer *writer, const state_cursor *at)
{
    const state_section *section = at->section;
    if (section->form == SECTION_TABLE) {
        if (section->compact)
            section->compact(at->owner);
        write_records(writer, section, table_records(section_table(at)), *section_table(at).count);
    } else if (section->form == SECTION_HOOKED) {
        record_list list = {0};
        if (!list_records(at, &list))
            writer->frame.status = FAIL_MEMORY();
        write_records(writer, section, list.at, list.count);
        table_free(table_at(&list, &section->layout), &at->world->heap);
    } else {
        write_records(writer, section, section_data(at), 1);
    }
}

void sl_write_sections(writer *writer, silt_world *world)
{
    for (state_cursor at = {.world = world}; next_section(&at);)
        if (at.section->tag)
            write_section(writer, &at);
    sl_write_end_of_sections(writer);
}

// Copying, to be written later

static bool copy_section(const state_cursor *at, record_list *list)
{
    const state_section *section = at->section;
    if (section->form == SECTION_HOOKED)
        return list_records(at, list);
    if (section->compact)
        section->compact(at->owner);
    const bool is_table = section->form == SECTION_TABLE;
    const uint32_t count = is_table ? *section_table(at).count : 1;
    if (!table_reserve(table_at(list, &section->layout), &at->world->heap, count))
        return false;
    list->count = count;
    if (count > 0)
        memcpy(list->at, is_table ? table_records(section_table(at)) : section_data(at),
               (size_t)count * section->layout.record_size);
    return true;
}

bool sl_copy_sections(silt_world *world, section_copies *copies)
{
    for (state_cursor at = {.world = world}; next_section(&at);)
        if (at.section->tag && (!ARRAY_PUSH(&world->heap, *copies, (section_copy){.section = at.section}) ||
                                !copy_section(&at, &copies->at[copies->count - 1].records)))
            return false;
    return true;
}

void sl_write_section_copies(writer *writer, const section_copies *copies)
{
    for (const section_copy *copy = copies->at; copy < ARRAY_END(*copies); copy++)
        write_records(writer, copy->section, copy->records.at, copy->records.count);
    sl_write_end_of_sections(writer);
}

void sl_free_section_copies(section_copies *copies, heap *heap)
{
    for (section_copy *copy = copies->at; copy < ARRAY_END(*copies); copy++)
        table_free(table_at(&copy->records, &copy->section->layout), heap);
    ARRAY_FREE(heap, *copies);
}

// Reading

typedef struct loader {
    reader *reader;
    silt_world *world;
    section_header header; // of the section that is next to be read
    uint32_t headers_read;
    record_list *lists; // by index in the list of state; only hooked sections use theirs
    bool *found;        // by the same index: whether the file has the section
} loader;

static silt_status read_next_header(loader *loader)
{
    const uint32_t index = loader->headers_read++;
    if (loader->reader->version == 1)
        return sl_read_version1_header(loader->reader, index, &loader->header);
    return sl_read_section_header(loader->reader, &loader->header);
}

static silt_status find_section(const loader *loader, state_cursor *at)
{
    const char *tag = loader->header.tag;
    for (*at = (state_cursor){.world = loader->world}; next_section(at);)
        if (at->section->tag && strcmp(at->section->tag, tag) == 0)
            return SILT_OK;
    return sl_reader_refuse(
        loader->reader,
        FAIL(SILT_ERROR_VERSION, "a newer Silt wrote it: this one does not know its section %s", tag));
}

static silt_status read_section(loader *loader)
{
    state_cursor at;
    TRY(find_section(loader, &at));
    const state_section *section = at.section;
    if (loader->found[at.index] || section == sl_config_section())
        return FAIL(SILT_ERROR_FORMAT, "its section %s is repeated or out of place", section->tag);
    loader->found[at.index] = true;
    if (section->form == SECTION_COUNTERS || section->form == SECTION_RECORD)
        return sl_read_record(loader->reader, &loader->header, section, section_data(&at));
    void *array = section->form == SECTION_TABLE ? section_data(&at) : &loader->lists[at.index];
    return sl_read_table(loader->reader, &loader->header, section, &loader->world->heap,
                         table_at(array, &section->layout));
}

// A section that the file lacks keeps what a new world has. For a hooked section, that must be listed.
static silt_status list_absent_sections(loader *loader)
{
    for (state_cursor at = {.world = loader->world}; next_section(&at);)
        if (at.section->list && !loader->found[at.index] && !list_records(&at, &loader->lists[at.index]))
            return FAIL_MEMORY();
    return SILT_OK;
}

static silt_status read_and_check(loader *loader)
{
    while (loader->header.tag[0]) {
        TRY(read_section(loader));
        TRY(read_next_header(loader));
    }
    TRY(list_absent_sections(loader));
    for (state_cursor at = {.world = loader->world}; next_section(&at);) {
        if (at.section->load)
            TRY(at.section->load(at.owner, &loader->lists[at.module_start]));
        if (at.section->check)
            TRY(at.section->check(at.owner));
    }
    return SILT_OK;
}

static silt_status fill_world(loader *loader)
{
    heap *heap = &loader->world->heap;
    size_t count = 0;
    for (state_cursor at = {.world = loader->world}; next_section(&at);)
        count++;
    const size_t size = count * (sizeof *loader->lists + sizeof *loader->found);
    loader->lists = sl_alloc_zeroed(heap, size);
    if (!loader->lists)
        return FAIL_MEMORY();
    loader->found = (bool *)(loader->lists + count);
    const silt_status status = read_and_check(loader);
    for (state_cursor at = {.world = loader->world}; next_section(&at);)
        table_free(table_at(&loader->lists[at.index], &at.section->layout), heap);
    sl_free(heap, loader->lists, size);
    return status;
}

silt_status sl_read_sections(reader *reader, const silt_host *host, silt_world **world)
{
    loader loader = {.reader = reader};
    silt_world_config config = sl_default_config;
    TRY(read_next_header(&loader));
    if (strcmp(loader.header.tag, sl_config_section()->tag) == 0) {
        TRY(sl_read_record(reader, &loader.header, sl_config_section(), &config));
        TRY(read_next_header(&loader));
    }
    TRY(sl_check_config(&config));
    // The configuration is sound, so a failure here is the host's and not the file's.
    TRY(sl_reader_refuse(reader, *world ? sl_world_init_contents(*world, &config, host->memory_budget)
                                        : sl_world_create(&config, host, world)));
    loader.world = *world;
    return fill_world(&loader);
}
