// The manual's description of the file format, against the layouts that the library reads and writes by.
#include "state/schema.h"

#include <criterion/criterion.h>

// The last part of a member's name, less an index or an axis: "body.at.x" gives "at".
static void short_name(const char *member, char name[32])
{
    size_t end = strcspn(member, "[");
    if (end > 2 && member[end - 2] == '.')
        end -= 2;
    size_t start = end;
    while (start > 0 && member[start - 1] != '.')
        start--;
    (void)snprintf(name, 32, "%.*s", (int)(end - start), member + start);
}

// Such as "`seed` u64, `gravity` 2 f32".
static void describe(const layout *layout, FILE *out)
{
    for (size_t i = 0, run; i < layout->field_count; i += run) {
        const field *field = &layout->fields[i];
        char name[32], next[32];
        short_name(field->name, name);
        for (run = 1; i + run < layout->field_count; run++) {
            short_name(field[run].name, next);
            if (strcmp(name, next) != 0)
                break;
        }
        fprintf(out, "%s`%s` ", i > 0 ? ", " : "| ", name);
        if (run > 1)
            fprintf(out, "%zu ", run);
        if (field->kind == FIELD_BYTES)
            fprintf(out, "%zu u8", field->size);
        else
            fprintf(out, "%c%zu", "uif"[field->kind], 8 * field -> size);
    }
    fputs(" |", out);
}

Test(format, manual_lists_every_field_of_every_record_in_order)
{
    static char manual[1 << 15];
    FILE *file = fopen(FORMAT_MANUAL, "r");
    cr_assert(file && fread(manual, 1, sizeof manual - 1, file) > 0 && fclose(file) == 0);
    for (uint32_t name = 0; name < RECORD_COUNT; name++) {
        char row[2048] = "";
        FILE *out = fmemopen(row, sizeof row, "w");
        describe(sl_layout(name), out);
        cr_assert_eq(fclose(out), 0);
        cr_expect(strstr(manual, row), "docs/formats.md lacks this row of %s:\n%s", sl_layout(name)->name,
                  row);
    }
}
