// Files are written wholly or not at all.
#include "common/output.h"
#include "common/picture.h"
#include "scratch.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <silt/silt.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(output, .init = scratch_enter, .fini = scratch_leave);

static void expect_text(const char *path, const char *expected)
{
    char text[64] = "";
    FILE *file = fopen(path, "rb");
    cr_assert_not_null(file);
    cr_expect_eq(fread(text, 1, sizeof text - 1, file), strlen(expected));
    (void)fclose(file);
    cr_expect_str_eq(text, expected);
}

static void expect_no_draft(void)
{
    glob_t found;
    cr_expect_eq(glob(".silt*", 0, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
}

Test(output, old_file_stands_until_the_new_one_is_whole)
{
    scratch_write("file", "old", 3);
    output out;
    cr_assert(output_open(&out, "file"));
    output_json_string(&out, "a\"\n");
    expect_text("file", "old");
    cr_assert(output_commit(&out));
    expect_text("file", "\"a\\u0022\\u000a\"");
    expect_no_draft();
}

// A limit on the size of files stands in for a full disk.
Test(output, failed_write_is_reported_and_keeps_the_old_file)
{
    static uint8_t noise[64 * 64 * 4];
    uint32_t state = 1;
    for (size_t i = 0; i < sizeof noise; i++, state = state * 1664525 + 1013904223)
        noise[i] = (uint8_t)(state >> 24);
    scratch_write("file", "old", 3);
    struct rlimit before;
    cr_assert(getrlimit(RLIMIT_FSIZE, &before) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, before.rlim_max}), 0);
    const bool saved = picture_save("file", noise, 64, 64);
    const int error = errno;
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &before), 0);
    cr_expect(!saved && error == EFBIG);
    expect_text("file", "old");
    expect_no_draft();
}

Test(output, long_text_is_printed_whole)
{
    output out;
    cr_assert(output_open(&out, "file"));
    output_print(&out, "%5000d", 1);
    cr_assert(output_commit(&out));
    struct stat status;
    cr_expect(stat("file", &status) == 0 && status.st_size == 5000);
}

Test(output, trying_a_path_leaves_no_trace)
{
    cr_expect(output_is_possible("file"));
    cr_expect_neq(access("file", F_OK), 0);
    expect_no_draft();
    cr_expect(!output_is_possible("missing/file") && errno == ENOENT);
}

Test(output, folders_are_made_at_any_depth_but_not_over_a_file)
{
    cr_expect(output_make_folder("a/b/c/") && output_make_folder("a/b"));
    scratch_write("a/b/c/file", "", 0);
    cr_expect(!output_make_folder("a/b/c/file") && errno == ENOTDIR);
}

Test(output, picture_may_be_as_wide_as_the_largest_world)
{
    static uint8_t row[SILT_MAX_WORLD_SIZE * 4];
    cr_assert(picture_save("wide.png", row, SILT_MAX_WORLD_SIZE, 1));
    silt_image *image;
    cr_assert_eq(silt_image_load("wide.png", NULL, &image), SILT_OK);
    cr_expect_eq(silt_image_width(image), SILT_MAX_WORLD_SIZE);
    silt_image_destroy(image);
}
