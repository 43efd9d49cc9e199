// Files on Windows: UTF-8 paths, and saves that leave either the old file or the whole new one.
#include "../support/support.h"

#include <errno.h>
#include <windows.h>

static const char PATH[] = "\xd0\xbc\xd0\xb8\xd1\x80/\xe4\xb8\x96.silt";
static const wchar_t FOLDER[] = L"\x043c\x0438\x0440", WIDE_PATH[] = L"\x043c\x0438\x0440\\\x4e16.silt";

static void make_folder(void)
{
    cr_assert(CreateDirectoryW(FOLDER, NULL));
}

static void remove_folder(void)
{
    SetFileAttributesW(WIDE_PATH, FILE_ATTRIBUTE_NORMAL);
    DeleteFileW(WIDE_PATH);
    cr_assert(RemoveDirectoryW(FOLDER), "a temporary file was left behind");
}

TestSuite(windows_file, .init = make_folder, .fini = remove_folder);

static silt_file *start_writing(const char *text)
{
    silt_file *file;
    OK(silt_file_create(PATH, NULL, &file));
    OK(silt_file_write(file, text, strlen(text)));
    return file;
}

static void expect_contents(const char *expected)
{
    char text[32] = {0};
    FILE *file = _wfopen(WIDE_PATH, L"rb");
    cr_assert_not_null(file);
    (void)fread(text, 1, sizeof text - 1, file);
    (void)fclose(file);
    cr_assert_str_eq(text, expected);
}

Test(windows_file, commit_replaces_the_old_file_and_keeps_line_ends)
{
    OK(silt_file_commit(start_writing("old and long")));
    silt_file *file = start_writing("new\n");
    expect_contents("old and long");
    OK(silt_file_commit(file));
    expect_contents("new\n");
}

Test(windows_file, abandoning_leaves_the_old_file_and_no_other)
{
    OK(silt_file_commit(start_writing("old")));
    silt_file_abandon(start_writing("new"));
    expect_contents("old");
}

Test(windows_file, file_that_another_program_holds_stays_whole)
{
    OK(silt_file_commit(start_writing("old")));
    silt_file *file = start_writing("new");
    HANDLE held = CreateFileW(WIDE_PATH, GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    cr_expect_eq(silt_file_commit(file), SILT_ERROR_IO);
    cr_expect_eq(errno, EACCES);
    CloseHandle(held);
    expect_contents("old");
}

Test(windows_file, bad_paths_fail_with_their_cause)
{
    silt_file *file;
    cr_assert_eq(silt_file_create("missing/file", NULL, &file), SILT_ERROR_IO);
    cr_assert_eq(errno, ENOENT);
    cr_assert_eq(silt_file_create("\xff", NULL, &file), SILT_ERROR_IO);
    cr_assert_eq(errno, EILSEQ);
}

Test(windows_file, device_is_written_directly)
{
    silt_file *file;
    OK(silt_file_create("NUL", NULL, &file));
    OK(silt_file_write(file, "text", 4));
    OK(silt_file_commit(file));
}

Test(windows_file, snapshot_returns_from_a_path_in_any_script)
{
    silt_world *world = new_world(64, 64), *loaded;
    paint(world, SILT_SAND, 10, 10, 20, 20);
    run(world, 5);
    OK(silt_snapshot_save_file(world, PATH));
    OK(silt_snapshot_load_file(PATH, NULL, &loaded));
    cr_assert_eq(silt_world_hash(loaded), silt_world_hash(world));
    silt_world_destroy(loaded);
    silt_world_destroy(world);
}
