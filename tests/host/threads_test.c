// The workers are good guests: they leave signals alone, survive a fork and respect a CPU quota.
#include "common/output.h"
#include "platform/cores.h"
#include "support/busy.h"
#include "support/support.h"
#include "tools/scratch.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STEPS = 5,
    HANG_SECONDS = 120 // a child that hangs is ended after this long
};

static silt_world *busy_on_three_threads(void)
{
    silt_host host;
    silt_host_init(&host, sizeof host);
    host.threads = 3;
    silt_world *world;
    OK(busy_create(&host, &world));
    run(world, 1);
    return world;
}

Test(threads, signal_that_the_host_blocks_later_waits_for_the_host)
{
    silt_world *world = busy_on_three_threads();
    sigset_t wanted, before, pending;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &wanted, &before);
    cr_expect_not(sigismember(&before, SIGUSR1), "starting the workers changed the caller's mask");

    // A worker that took this signal would end the process.
    cr_assert_eq(kill(getpid(), SIGUSR1), 0);
    run(world, STEPS);
    silt_world_destroy(world);
    cr_expect(sigpending(&pending) == 0 && sigismember(&pending, SIGUSR1));
}

// Returns whether a forked child reaches `hash` after some steps, and can then destroy the world. With
// `generations` over 1, its own child must do the same.
static bool child_reaches(silt_world *world, int steps, uint64_t hash, int generations)
{
    const pid_t child = fork();
    if (child == 0) {
        alarm(HANG_SECONDS);
        bool same = true;
        for (int step = 0; step < steps; step++)
            same = same && silt_world_step(world) == SILT_OK;
        same = same && silt_world_hash(world) == hash &&
               (generations == 1 || child_reaches(world, 0, hash, generations - 1));
        silt_world_destroy(world);
        _exit(!same);
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

Test(threads, forked_child_steps_as_its_parent_does_and_destroys_the_world)
{
    silt_world *ahead = busy_on_three_threads(), *world = busy_on_three_threads();
    run(ahead, STEPS);
    const uint64_t hash = silt_world_hash(ahead);
    cr_expect(child_reaches(world, 0, silt_world_hash(world), 1));
    cr_expect(child_reaches(world, STEPS, hash, 2));
    run(world, STEPS);
    cr_expect_eq(silt_world_hash(world), hash);
    silt_world_destroy(ahead);
    silt_world_destroy(world);
}

TestSuite(quota, .init = scratch_enter, .fini = scratch_leave);

static void put(const char *folder, const char *name, const char *text)
{
    char path[PATH_MAX];
    cr_assert(output_make_folder(folder) && output_path(path, "%s/%s", folder, name));
    scratch_write(path, text, strlen(text));
}

Test(quota, is_the_least_of_a_group_and_those_above_it_rounded_up)
{
    cr_expect_eq(sl_cpu_quota("."), UINT32_MAX);
    put("proc/self", "cgroup", "0::/games/match\n");
    put("sys/fs/cgroup/games/match", "cpu.max", "max 100000\n");
    cr_expect_eq(sl_cpu_quota("."), UINT32_MAX);
    put("sys/fs/cgroup/games/match", "cpu.max", "400000 100000\n");
    cr_expect_eq(sl_cpu_quota("."), 4);
    put("sys/fs/cgroup/games", "cpu.max", "125000 50000\n");
    cr_expect_eq(sl_cpu_quota("."), 3);
    put("sys/fs/cgroup", "cpu.max", "1000 100000\n");
    cr_expect_eq(sl_cpu_quota("."), 1);
}

Test(quota, of_version_1_is_found_in_a_container_that_sees_only_its_own_group)
{
    put("proc/self", "cgroup", "5:cpuset:/other\n4:cpuacct,cpu:/docker/1f\n");
    put("sys/fs/cgroup/cpu/other", "cpu.cfs_quota_us", "100000\n");
    put("sys/fs/cgroup/cpu/other", "cpu.cfs_period_us", "100000\n");
    put("sys/fs/cgroup/cpu", "cpu.cfs_period_us", "100000\n");
    put("sys/fs/cgroup/cpu", "cpu.cfs_quota_us", "-1\n");
    cr_expect_eq(sl_cpu_quota("."), UINT32_MAX);
    put("sys/fs/cgroup/cpu", "cpu.cfs_quota_us", "200000\n");
    cr_expect_eq(sl_cpu_quota("."), 2);
}
