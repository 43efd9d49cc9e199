// Writing a file never destroys what another has put there, and keeps all else about the file.
#include "support/support.h"
#include "tools/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    OTHER_USER = 4321
};

TestSuite(file, .init = scratch_enter, .fini = scratch_leave);

static silt_status write_text(const char *path, const char *text)
{
    silt_file *file;
    const silt_status status = silt_file_create(path, NULL, &file);
    if (status != SILT_OK)
        return status;
    (void)silt_file_write(file, text, strlen(text));
    return silt_file_commit(file);
}

static void expect_text(const char *path, const char *expected)
{
    char text[64] = "";
    FILE *file = fopen(path, "rb");
    cr_assert_not_null(file);
    cr_expect_eq(fread(text, 1, sizeof text - 1, file), strlen(expected));
    (void)fclose(file);
    cr_expect_str_eq(text, expected);
}

static int count_files(void)
{
    DIR *folder = opendir(".");
    int count = -2; // for . and ..
    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count;
}

static struct stat status_of(const char *path)
{
    struct stat status = {0};
    cr_assert_eq(lstat(path, &status), 0, "%s is missing", path);
    return status;
}

// Returns the wait status of a process that calls `function`, and exits with 0 if that returns true.
static int in_a_child(bool (*function)(void))
{
    const pid_t child = fork();
    if (child == 0)
        _exit(!function());
    int status = -1;
    cr_assert_eq(waitpid(child, &status, 0), child);
    return status;
}

Test(file, links_stay_links_even_if_they_dangle)
{
    cr_assert(mkdir("saves", 0700) == 0 && symlink("saves/latest", "link") == 0 &&
              symlink("slot", "saves/latest") == 0 && symlink("loop", "loop") == 0);
    OK(write_text("link", "first"));
    expect_text("saves/slot", "first");
    OK(write_text("link", "second"));
    expect_text("saves/slot", "second");
    cr_expect(S_ISLNK(status_of("link").st_mode) && S_ISLNK(status_of("saves/latest").st_mode));
    cr_expect(write_text("loop", "") == SILT_ERROR_IO && errno == ELOOP);
    cr_expect_eq(strstr(silt_error_message(), "loop: "), silt_error_message());
}

Test(file, new_file_follows_the_umask_and_an_old_one_keeps_its_mode_and_owner)
{
    umask(027);
    OK(write_text("file", "old"));
    cr_expect_eq(status_of("file").st_mode & 0777, 0640);
    cr_assert(chmod("file", 0604) == 0 && (geteuid() != 0 || chown("file", OTHER_USER, OTHER_USER) == 0));
    const struct stat before = status_of("file");
    OK(write_text("file", "new"));
    const struct stat after = status_of("file");
    cr_expect(after.st_mode == before.st_mode && after.st_uid == before.st_uid &&
              after.st_gid == before.st_gid);
    expect_text("file", "new");
    cr_expect_eq(count_files(), 1);
}

Test(file, hard_links_stay_one_file)
{
    scratch_write("file", "old", 3);
    cr_assert_eq(link("file", "twin"), 0);
    OK(write_text("file", "much longer"));
    expect_text("twin", "much longer");
    OK(write_text("twin", "short"));
    expect_text("file", "short");
    cr_expect(status_of("file").st_nlink == 2 && count_files() == 2);
}

static bool write_as_another_user(void)
{
    return (geteuid() != 0 || setuid(OTHER_USER) == 0) && write_text("open/shared", "new") == SILT_OK &&
           write_text("closed/shared", "new") == SILT_OK &&
           write_text("open/protected", "new") == SILT_ERROR_IO;
}

Test(file, permission_on_the_file_decides_and_its_owner_stays)
{
    umask(0);
    cr_assert(chmod(".", 0755) == 0 && mkdir("open", 0777) == 0 && mkdir("closed", 0777) == 0);
    scratch_write("open/shared", "old", 3);
    scratch_write("open/protected", "old", 3);
    scratch_write("closed/shared", "old", 3);
    cr_assert(chmod("open/protected", 0444) == 0 && chmod("closed", 0555) == 0);
    cr_expect_eq(in_a_child(write_as_another_user), 0);
    cr_assert_eq(chmod("closed", 0755), 0);
    expect_text("open/shared", "new");
    expect_text("closed/shared", "new");
    expect_text("open/protected", "old");
    cr_expect_eq(status_of("open/shared").st_uid, geteuid());
}

static bool write_beyond_the_size_limit(void)
{
    return signal(SIGXFSZ, SIG_IGN) != SIG_ERR && setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, 4}) == 0 &&
           write_text("file", "too long") == SILT_ERROR_IO && errno == EFBIG;
}

static bool get_killed_while_writing(void)
{
    silt_file *file;
    return silt_file_create("file", NULL, &file) == SILT_OK && silt_file_write(file, "new", 3) == SILT_OK &&
           raise(SIGKILL) == 0;
}

Test(file, failure_or_interruption_leaves_the_old_file_and_no_other)
{
    scratch_write("file", "old", 3);
    cr_expect_eq(in_a_child(write_beyond_the_size_limit), 0);
    const int status = in_a_child(get_killed_while_writing);
    cr_expect(WIFSIGNALED(status));
    silt_file *file;
    OK(silt_file_create("file", NULL, &file));
    OK(silt_file_write(file, "new", 3));
    silt_file_abandon(file);
    expect_text("file", "old");
    cr_expect_eq(count_files(), 1);
}

static bool write_to_a_log_under_all_its_names(void)
{
    const int log = open("log", O_WRONLY | O_APPEND);
    char name[32];
    (void)snprintf(name, sizeof name, "/dev/fd/%d", log);
    return log >= 0 && write_text(name, "1") == SILT_OK && dup2(log, STDOUT_FILENO) >= 0 &&
           write_text("/dev/stdout", "2") == SILT_OK && write_text("log", "3") == SILT_OK &&
           write(STDOUT_FILENO, "4", 1) == 1;
}

Test(file, open_stream_is_added_to)
{
    scratch_write("log", "0", 1);
    cr_expect_eq(in_a_child(write_to_a_log_under_all_its_names), 0);
    expect_text("log", "01234");
}

Test(file, bad_arguments_are_refused)
{
    silt_file *file = NULL;
    cr_expect_eq(silt_file_create(NULL, NULL, &file), SILT_ERROR_ARGUMENT);
    cr_expect_eq(silt_file_create("file", NULL, NULL), SILT_ERROR_ARGUMENT);
    cr_expect_eq(silt_file_create("", NULL, &file), SILT_ERROR_IO);
    cr_expect_eq(silt_file_create(".", NULL, &file), SILT_ERROR_IO);
    cr_expect_eq(silt_file_write(NULL, "", 0), SILT_ERROR_ARGUMENT);
    cr_expect_eq(silt_file_commit(NULL), SILT_ERROR_ARGUMENT);
    silt_file_abandon(NULL);
    cr_expect(!file && count_files() == 0);
}
