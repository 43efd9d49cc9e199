// That the hash and checkpoints cover all the state that a file holds, field by field.
#include "content.h"
#include "world/state.h"

#include <stdlib.h>

enum {
    BUSY_STEPS = 100, // by which the showcase has sleepers, contacts and pressures
    GROUP = 1024,     // records that a file transposes together
    MAX_TRIES = 24    // records in which a field is changed, in search of a change that the reader accepts
};

static silt_world *busy_world(void)
{
    silt_world *world = showcase_at(host_with(1, SILT_NO_BUDGET), BUSY_STEPS);
    // A sensor around the diorama's bodies has some overlaps.
    silt_body_def sensor = ball(64, 64, 50);
    sensor.type = SILT_BODY_STATIC;
    sensor.sensor = 1;
    add(world, sensor);
    // The right edge is frozen, with some sand and some spray in it.
    paint(world, SILT_SAND, SHOWCASE_WIDTH - 20, 4, 8, 8);
    OK(silt_particles_fill(world, (silt_rect){SHOWCASE_WIDTH - 10, 4, 4, 4}, SILT_WATER, (silt_vec){0, 0},
                           NULL));
    OK(silt_world_set_active_regions(world, &(silt_rect){0, 0, SHOWCASE_WIDTH - 64, SHOWCASE_HEIGHT}, 1));
    run(world, 1);
    // A body that has just been put into sand is an arrival.
    paint(world, SILT_SAND, 4, 4, 8, 8);
    add(world, ball(8, 8, 2));
    // A file can give a body another shape only if the two have the same area and radius.
    silt_shape_def shape;
    silt_shape_def_init(&shape, sizeof shape);
    shape.width = shape.height = 4;
    for (shape.color = 0; shape.color < 3; shape.color++)
        OK(silt_shape_create(world, &sensor, &shape, NULL));
    // Detaching leaves a fallen piece and a notice, a blast in gunpowder leaves a fuse, and a dig leaves a
    // cut.
    paint(world, SILT_STONE, 400, 150, 30, 10);
    OK(silt_terrain_detach(world, (silt_rect){400, 150, 30, 10}, true, NULL));
    shape.material = SILT_GUNPOWDER;
    const silt_body_def charge = ball(500, 150, 2);
    OK(silt_shape_create(world, &charge, &shape, NULL));
    silt_blast blast;
    silt_blast_init(&blast, sizeof blast, charge.position, 1);
    OK(silt_explode(world, &blast, NULL, NULL, 0, 0, NULL));
    OK(silt_world_set_user_data(world, "score", 5));
    OK(silt_world_set_collapse(world, true));
    OK(silt_terrain_dig(world, (silt_point){300, 390}, 3));
    return world;
}

static uint8_t *last_record(const state_cursor *at)
{
    if (at->section->form != SECTION_TABLE)
        return section_data(at);
    const table table = section_table(at);
    cr_assert_gt(*table.count, 0, "the showcase needs some %s", at->section->tag);
    return (uint8_t *)table_records(table) + table_bytes(table) - table.record_size;
}

Test(hash, every_stored_byte_of_a_plain_section_is_hashed_and_restored_and_no_scratch_is_hashed)
{
    silt_world *world = busy_world();
    const uint64_t whole_hash = silt_world_hash(world);
    const silt_checkpoint checkpoint = take(world);
    for (state_cursor at = {.world = world}; next_section(&at);) {
        const state_section *section = at.section;
        if (section->form == SECTION_HOOKED || !section->tag)
            continue;
        const uint64_t part_hash = part_of(world, section->part);
        for (uint32_t i = 0; i < section->layout.field_count; i++) {
            const field *field = &section->layout.fields[i];
            for (uint32_t byte = field->offset; byte < field->offset + field->size; byte++) {
                last_record(&at)[byte] ^= 1;
                const bool part_changed = part_of(world, section->part) != part_hash;
                const bool whole_changed = silt_world_hash(world) != whole_hash;
                cr_assert(part_changed == (field->name != NULL) && whole_changed == part_changed,
                          "byte %u of %s", byte, section->tag);
                OK(silt_checkpoint_restore(world, checkpoint));
                cr_assert_eq(silt_world_hash(world), whole_hash, "byte %u of %s", byte, section->tag);
            }
        }
    }
    silt_world_destroy(world);
}

// Loads content that differs from that of `original`, and returns whether that gave a different world. The
// reader may also refuse the change, or ignore it as it does in a free slot.
static bool loads_with_other_hash(saved content, silt_world *original, saved original_file, const char *name)
{
    silt_world *world = NULL;
    if (load_content(content, &world) != SILT_OK)
        return false;
    const saved file = save(world);
    const bool differs =
        file.size != original_file.size || memcmp(file.bytes, original_file.bytes, file.size) != 0;
    cr_assert_eq(silt_world_hash(world) != silt_world_hash(original), differs, "%s is saved but not hashed",
                 name);
    free(file.bytes);
    silt_world_destroy(world);
    return differs;
}

// These fields say which records belong together, so none of them can change alone.
static bool is_reference(const char *name)
{
    return strcmp(name, "slot") == 0 || strcmp(name, "first_point") == 0 ||
           strcmp(name, "point_count") == 0 || strcmp(name, "size") == 0;
}

// A hooked section has no records in memory to change, so this changes them in a file.
Test(hash, every_field_of_a_hooked_section_that_can_change_alone_is_hashed)
{
    silt_world *world = busy_world();
    const saved content = content_of(world), file = save(world);
    for (state_cursor at = {.world = world}; next_section(&at);) {
        if (at.section->form != SECTION_HOOKED || !at.section->tag)
            continue;
        const section_place place = find_section(content, at.section->tag);
        const uint32_t rows = min_u(place.header.record_count, GROUP);
        uint32_t changed = 0;
        for (uint32_t i = 0; i < place.header.field_count; i++) {
            uint8_t *column = content.bytes + place.records + place.field_offsets[i] * rows;
            bool found = false;
            for (uint32_t row = 0; row < min_u(rows, MAX_TRIES) && !found; row++) {
                for (uint8_t flip = 1; flip <= 2 && !found; flip++) {
                    column[row] ^= flip;
                    found = loads_with_other_hash(content, world, file, place.header.fields[i].name);
                    column[row] ^= flip;
                }
            }
            changed += found || is_reference(place.header.fields[i].name);
        }
        // The rest, such as a body's number of contacts, must agree with other fields.
        cr_expect_geq(4 * changed, 3 * place.header.field_count, "only %u fields of %s changed", changed,
                      at.section->tag);
    }
    free(content.bytes);
    free(file.bytes);
    silt_world_destroy(world);
}
