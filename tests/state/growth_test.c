// Files that an older or a newer release would write, with fewer or more sections and fields.
#include "content.h"
#include "state/records.h"

#include <stdlib.h>

// A world of one ball, whose settings are not the defaults.
static saved sample_content(silt_body *body)
{
    silt_world_config config = config_for(100, 70);
    config.substeps = 7;
    silt_world *world = world_from(&config, 1);
    silt_body_def def = ball(20, 20, 5);
    def.gravity_scale = 3;
    def.user_data = 99;
    def.color = 0x123456;
    *body = add(world, def);
    run(world, 3);
    const saved content = content_of(world);
    silt_world_destroy(world);
    return content;
}

static void remove_section(saved *content, const char *tag)
{
    const section_place place = find_section(*content, tag);
    replace_bytes(content, place.start, place.end, "", 0);
}

static void assert_refused(saved content, silt_status status, const char *word)
{
    silt_world *world = NULL;
    cr_assert_eq(load_content(content, &world), status, "%s", silt_error_message());
    cr_assert(!world && strstr(silt_error_message(), word), "%s", silt_error_message());
    free(content.bytes);
}

Test(growth, absent_fields_take_their_defaults)
{
    silt_body body;
    saved content = sample_content(&body);
    remove_field(&content, "config", "substeps");
    remove_field(&content, "bodies", "gravity_scale");
    remove_field(&content, "bodies", "user_data");
    silt_world *world = NULL;
    OK(load_content(content, &world));
    silt_world_config config;
    silt_body_def def;
    OK(silt_world_get_config(world, &config, sizeof config));
    OK(silt_body_get_def(world, body, &def, sizeof def));
    cr_assert(config.substeps == 4 && config.width == 100);
    cr_assert(def.gravity_scale == 1 && def.user_data == 0 && def.color == 0x123456);
    silt_world_destroy(world);
    free(content.bytes);
}

Test(growth, absent_sections_keep_what_a_new_world_has)
{
    silt_body body;
    saved content = sample_content(&body);
    const char *const tags[] = {"world_counters", "materials", "reactions", "body_counters", "joints"};
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        remove_section(&content, tags[i]);
    silt_world *world = NULL, *fresh = new_world(100, 70);
    OK(load_content(content, &world));
    cr_assert(stats_of(world).step == 0 && silt_body_exists(world, body));
    cr_assert_eq(part_of(world, SILT_PART_MATERIALS), part_of(fresh, SILT_PART_MATERIALS));
    cr_assert_neq(add(world, ball(50, 20, 5)), body);
    silt_world_destroy(world);
    silt_world_destroy(fresh);
    free(content.bytes);
}

Test(growth, field_that_was_narrower_is_widened)
{
    static const char NARROW[] = "\016world_counters\001\004step\001\001\000\001\000\000\000\052";
    silt_body body;
    saved content = sample_content(&body);
    const section_place place = find_section(content, "world_counters");
    replace_bytes(&content, place.start, place.end, NARROW, sizeof NARROW - 1);
    silt_world *world = NULL;
    OK(load_content(content, &world));
    cr_assert_eq(stats_of(world).step, 42);
    silt_world_destroy(world);
    free(content.bytes);
}

Test(growth, unknown_section_field_or_type_is_named_as_that_of_a_newer_release)
{
    silt_body body;
    saved content = sample_content(&body);
    content.bytes[find_section(content, "joints").start + 1] = 'p';
    assert_refused(content, SILT_ERROR_VERSION, "section points");

    content = sample_content(&body);
    content.bytes[find_section(content, "bodies").field_entries[0] + 1] = 'n';
    assert_refused(content, SILT_ERROR_VERSION, "field net of its section bodies");

    content = sample_content(&body);
    content.bytes[find_section(content, "bodies").field_entries[0] + 1 + strlen("set")] = TYPE_U64;
    assert_refused(content, SILT_ERROR_VERSION, "field set of its section bodies");
}

Test(growth, repeated_section_is_damage)
{
    silt_body body;
    saved content = sample_content(&body);
    const section_place place = find_section(content, "leveling");
    replace_bytes(&content, place.end, place.end, content.bytes + place.start, place.end - place.start);
    assert_refused(content, SILT_ERROR_FORMAT, "repeated");
}

Test(growth, pressure_that_would_overflow_the_next_solve_is_damage)
{
    silt_world *world = new_world(100, 70);
    OK(silt_particles_fill(world, (silt_rect){20, 20, 40, 40}, SILT_WATER, (silt_vec){0, 0}, NULL));
    run(world, 3);
    const saved content = content_of(world);
    silt_world_destroy(world);
    const section_place place = find_section(content, "pressures");
    uint32_t field = 0;
    while (strcmp(place.header.fields[field].name, "pressure") != 0)
        field++;
    // This is the highest byte of the first block's first pressure, which becomes about 1e32.
    content.bytes[place.records + place.header.record_count * (place.field_offsets[field] + 3)] = 0x75;
    assert_refused(content, SILT_ERROR_FORMAT, "pressure is");
}

Test(growth, table_of_bytes_carries_a_blob_of_any_size)
{
    typedef struct game {
        byte_array blob;
    } game;
#define OWNER game
    const state_section section = {"blob", SILT_PART_RULES, TABLE(blob, sl_byte_fields, ANY_COUNT)};
#undef OWNER
    static uint8_t blob[2500], file[8192];
    for (size_t i = 0; i < sizeof blob; i++)
        blob[i] = (uint8_t)(i * i / 7);
    heap heap;
    OK(sl_heap_init(&heap, NULL));
    writer writer = {{.heap = &heap, .kind = FRAME_SNAPSHOT}, file, sizeof file};
    sl_writer_begin(&writer);
    sl_write_section_header(&writer, &section, sizeof blob);
    sl_write_records(&writer, &section.layout, blob, sizeof blob);
    OK(sl_writer_end(&writer));

    game loaded = {0};
    section_header header;
    reader reader = {{.heap = &heap, .kind = FRAME_SNAPSHOT}, .buffer = file, .size = writer.frame.offset};
    sl_reader_begin(&reader);
    OK(sl_read_section_header(&reader, &header));
    OK(sl_reader_end(
        &reader, sl_read_table(&reader, &header, &section, &heap, table_at(&loaded.blob, &section.layout))));
    cr_assert(loaded.blob.count == sizeof blob && memcmp(loaded.blob.at, blob, sizeof blob) == 0);
    ARRAY_FREE(&heap, loaded.blob);
}
