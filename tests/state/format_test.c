// The list of state: that its layouts cover their structs, and that the manual describes them.
#include "state/section_header.h"
#include "support/libc.h"
#include "twins.h"
#include "world/state.h"

// Such as "| `config` | `seed` u64, `gravity` 2 f32 |".
static void describe(const state_section *section, FILE *out)
{
    static const char *const TYPES[] = {
        [TYPE_U8] = "u8",   [TYPE_U16] = "u16", [TYPE_U32] = "u32", [TYPE_U64] = "u64",
        [TYPE_I32] = "i32", [TYPE_I64] = "i64", [TYPE_F32] = "f32"};
    fprintf(out, "| `%s` |", section->tag);
    const char *separator = " ";
    for (uint32_t i = 0; i < section->layout.field_count; i++) {
        const field *field = &section->layout.fields[i];
        if (!field->name)
            continue;
        fprintf(out, "%s`%s` ", separator, field->name);
        if (field_length(field) > 1)
            fprintf(out, "%u ", field_length(field));
        fputs(TYPES[field->type], out);
        separator = ", ";
    }
    fputs(" |", out);
}

Test(format, manual_lists_every_field_of_every_section_in_order)
{
    static char manual[1 << 16];
    FILE *file = fopen(FORMAT_MANUAL, "r");
    cr_assert(file && fread(manual, 1, sizeof manual - 1, file) > 0 && fclose(file) == 0);
    silt_world *world = new_world(64, 64);
    for (state_cursor at = {.world = world}; next_section(&at);) {
        if (!at.section->tag)
            continue;
        FILE *out = tmpfile();
        cr_assert_not_null(out);
        describe(at.section, out);
        char *row = take_text(out);
        cr_assert_not_null(row);
        cr_expect(strstr(manual, row), "docs/formats.md lacks this row:\n%s", row);
        free(row);
    }
    silt_world_destroy(world);
}

// Returns the first byte of a record that is not in exactly one field, or its size if there is none.
static uint32_t first_uncovered_byte(const layout *layout)
{
    for (uint32_t byte = 0; byte < layout->record_size; byte++) {
        uint32_t owners = 0;
        for (const field *field = layout->fields; field < layout->fields + layout->field_count; field++)
            owners += byte >= field->offset && byte < field->offset + field->size;
        if (owners != 1)
            return byte;
    }
    return layout->record_size;
}

// A struct has no hidden padding, so a new member either makes it longer or moves its other members.
Test(format, every_byte_of_every_record_is_in_one_field_of_its_layout)
{
    silt_world *world = new_world(64, 64);
    for (state_cursor at = {.world = world}; next_section(&at);) {
        const layout *layout = &at.section->layout;
        if (at.section->form == SECTION_COUNTERS)
            continue;
        cr_expect_leq(layout->record_size, MAX_RECORD_SIZE);
        cr_expect_eq(first_uncovered_byte(layout), layout->record_size,
                     "byte %u of a record of %s needs one FIELD or SCRATCH entry in its module's state.c",
                     first_uncovered_byte(layout), at.section->tag);
    }
    silt_world_destroy(world);
}

Test(format, member_that_a_layout_lacks_is_found)
{
    typedef struct grown {
        uint32_t before, added, after;
    } grown;
#define RECORD grown
    const field fields[] = {{FIELD("before", before)}, {FIELD("after", after)}};
#undef RECORD
    cr_assert_eq(first_uncovered_byte(&(layout){sizeof(grown), fields, 2}), offsetof(grown, added));
}

static bool is_storable(const char *name)
{
    const size_t length = strlen(name);
    return length > 0 && length < STORED_NAME_SIZE &&
           strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_") == length;
}

// A reader refuses repeated tags and names, so the tests that load a file cover those.
Test(format, every_section_with_a_named_field_has_a_tag_and_all_names_can_be_stored)
{
    silt_world *world = new_world(64, 64);
    for (state_cursor at = {.world = world}; next_section(&at);) {
        const state_section *section = at.section;
        cr_assert(section->part < SILT_PART_COUNT && section->layout.field_count <= MAX_STORED_FIELDS);
        cr_expect(!section->tag || is_storable(section->tag), "the tag %s", section->tag);
        for (uint32_t i = 0; i < section->layout.field_count; i++) {
            const char *name = section->layout.fields[i].name;
            cr_expect(!name || (section->tag && is_storable(name)), "the field %s", name);
        }
    }
    silt_world_destroy(world);
}
