// Unpacking, editing and loading the content of a snapshot. Sections are parsed as docs/formats.md says.
#include "content.h"

#include <stdlib.h>

enum {
    ROOM = 1 << 22 // bytes, for the content or the file
};

saved content_of(silt_world *world)
{
    const saved file = save(world);
    heap heap;
    OK(sl_heap_init(&heap, NULL));
    reader reader = {{.heap = &heap, .kind = FRAME_SNAPSHOT}, .buffer = file.bytes, .size = file.size};
    saved content = {.bytes = malloc(ROOM)};
    sl_reader_begin(&reader);
    while (content.size < ROOM && sl_read(&reader, content.bytes + content.size, 1) == SILT_OK)
        content.size++;
    (void)sl_reader_end(&reader, SILT_OK); // It reports the read past the end.
    cr_assert(content.size > 0 && content.size < ROOM);
    free(file.bytes);
    return content;
}

silt_status load_content(saved content, silt_world **world)
{
    static uint8_t file[ROOM];
    heap heap;
    OK(sl_heap_init(&heap, NULL));
    writer writer = {{.heap = &heap, .kind = FRAME_SNAPSHOT}, file, sizeof file};
    sl_writer_begin(&writer);
    sl_write(&writer, content.bytes, content.size);
    OK(sl_writer_end(&writer));
    const silt_host host = host_with(1, SILT_NO_BUDGET);
    return silt_snapshot_load(file, writer.frame.offset, &host, world);
}

static size_t parse_name(const uint8_t *bytes, size_t at, char name[STORED_NAME_SIZE])
{
    memcpy(name, bytes + at + 1, bytes[at]);
    name[bytes[at]] = '\0';
    return at + 1 + bytes[at];
}

static section_place parse_section(const uint8_t *bytes, size_t start)
{
    section_place place = {.start = start};
    section_header *header = &place.header;
    size_t at = parse_name(bytes, start, header->tag);
    header->field_count = bytes[at++];
    for (uint32_t i = 0; i < header->field_count; i++) {
        stored_field *field = &header->fields[i];
        place.field_entries[i] = at;
        at = parse_name(bytes, at, field->name);
        field->type = bytes[at++];
        memcpy(&field->length, bytes + at, sizeof field->length);
        at += sizeof field->length;
        place.field_offsets[i + 1] = place.field_offsets[i] + (size_t)field->length * type_size(field->type);
    }
    place.field_entries[header->field_count] = at;
    memcpy(&header->record_count, bytes + at, sizeof header->record_count);
    place.records = at + sizeof header->record_count;
    place.end = place.records + header->record_count * place.field_offsets[header->field_count];
    return place;
}

section_place find_section(saved content, const char *tag)
{
    section_place place = {0};
    do {
        cr_assert_neq(content.bytes[place.end], 0, "there is no section %s", tag);
        place = parse_section(content.bytes, place.end);
    } while (strcmp(place.header.tag, tag) != 0);
    return place;
}

void replace_bytes(saved *content, size_t start, size_t end, const void *bytes, size_t size)
{
    memmove(content->bytes + start + size, content->bytes + end, content->size - end);
    memmove(content->bytes + start, bytes, size);
    content->size = content->size + size - (end - start);
}

void remove_field(saved *content, const char *tag, const char *name)
{
    const section_place place = find_section(*content, tag);
    uint32_t i = 0;
    while (i < place.header.field_count && strcmp(place.header.fields[i].name, name) != 0)
        i++;
    cr_assert_lt(i, place.header.field_count, "there is no field %s", name);
    const size_t rows = place.header.record_count;
    replace_bytes(content, place.records + rows * place.field_offsets[i],
                  place.records + rows * place.field_offsets[i + 1], "", 0);
    replace_bytes(content, place.field_entries[i], place.field_entries[i + 1], "", 0);
    content->bytes[place.field_entries[0] - 1]--;
}
