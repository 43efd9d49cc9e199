// Snapshots in files on a POSIX system: full disks, links and permissions.
#include "state/twins.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

// Criterion gives each test a process of its own.
static void enter_empty_folder(char *pattern)
{
    cr_assert(mkdtemp(pattern) && chdir(pattern) == 0);
}

// Gives how many files there were.
static int remove_folder(const char *path)
{
    int count = 0;
    DIR *folder = opendir(".");
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        count += unlink(entry->d_name) == 0;
    cr_assert(folder && closedir(folder) == 0 && rmdir(path) == 0);
    return count;
}

Test(snapshot_file, save_that_runs_out_of_room_leaves_the_old_file_and_no_other)
{
    char folder[] = "/tmp/silt-XXXXXX";
    enter_empty_folder(folder);
    silt_world *old = small_world(), *large = showcase_at(host_with(1, SILT_NO_BUDGET), 0), *loaded = NULL;
    OK(silt_snapshot_save_file(old, "a.silt"));

    struct rlimit usual;
    cr_assert(getrlimit(RLIMIT_FSIZE, &usual) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, usual.rlim_max});
    const silt_status status = silt_snapshot_save_file(large, "a.silt");
    setrlimit(RLIMIT_FSIZE, &usual);
    cr_assert_eq(status, SILT_ERROR_IO);
    cr_assert_not_null(strstr(silt_error_message(), "a.silt: "));

    OK(silt_snapshot_load_file("a.silt", NULL, &loaded));
    assert_same(old, loaded);
    cr_assert_eq(remove_folder(folder), 1);
    silt_world_destroy(old);
    silt_world_destroy(large);
    silt_world_destroy(loaded);
}

Test(snapshot_file, saving_through_a_link_keeps_the_link_and_the_permissions)
{
    char folder[] = "/tmp/silt-XXXXXX";
    enter_empty_folder(folder);
    silt_world *world = small_world(), *loaded = NULL;
    OK(silt_snapshot_save_file(world, "real"));
    cr_assert(chmod("real", 0600) == 0 && symlink("real", "link") == 0);
    run(world, 5);
    OK(silt_snapshot_save_file(world, "link"));

    struct stat facts;
    cr_assert(stat("real", &facts) == 0 && (facts.st_mode & 0777) == 0600);
    OK(silt_snapshot_load_file("real", NULL, &loaded));
    assert_same(world, loaded);
    cr_assert_eq(silt_snapshot_save_file(world, "nowhere/a.silt"), SILT_ERROR_IO);
    cr_assert_eq(silt_snapshot_load_file("absent", NULL, &loaded), SILT_ERROR_IO);
    cr_assert_eq(remove_folder(folder), 2);
    silt_world_destroy(world);
    silt_world_destroy(loaded);
}
