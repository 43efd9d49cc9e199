// Plays the showcase and prints its hash, for portable.sh to compare between builds. It needs no test
// framework, so that it can be built for another processor.
//
// usage: portable baseline|avx2 play|resume SNAPSHOT
// `play` starts afresh and saves the snapshot on its way. `resume` goes on from it.
#include "showcase.h"

#include <fenv.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    FIRST_HALF = 100, // steps
    SECOND_HALF = 100,
    DETOUR = 5
};

static silt_status play_first_half(const silt_host *host, const char *path, silt_world **world)
{
    ATTEMPT(showcase_create(host, world));
    ATTEMPT(showcase_play(*world, FIRST_HALF));
    return silt_snapshot_save_file(*world, path);
}

static silt_status play_second_half(silt_world *world)
{
    silt_checkpoint checkpoint;
    ATTEMPT(silt_world_set_memory_budget(world, 0));
    ATTEMPT(silt_checkpoint_take(world, &checkpoint));
    ATTEMPT(showcase_play(world, DETOUR));
    ATTEMPT(silt_checkpoint_restore(world, checkpoint));
    ATTEMPT(silt_world_set_memory_budget(world, SILT_NO_BUDGET));
    return showcase_play(world, SECOND_HALF);
}

// The parts follow, to show where two builds differ.
static silt_status print_hashes(silt_world *world)
{
    printf("revision %u hash %016" PRIx64, silt_simulation_revision(), silt_world_hash(world));
    for (uint32_t part = 0; part < SILT_PART_COUNT; part++) {
        uint64_t hash;
        ATTEMPT(silt_world_hash_part(world, part, &hash));
        printf(" %s %04" PRIx64, silt_part_name(part), hash & 0xffff);
    }
    printf("\n");
    return SILT_OK;
}

static silt_status run(const char *simd, bool resuming, const char *path, silt_world **world)
{
    silt_host host;
    silt_host_init(&host, sizeof host);
    host.threads = resuming ? 2 : 1;
    host.simd = strcmp(simd, "avx2") == 0 ? SILT_SIMD_AVX2 : SILT_SIMD_BASELINE;
    // Each processor has its own way to set the host's mode aside. WebAssembly has only one mode.
#ifndef __wasm__
    fesetround(resuming ? FE_UPWARD : FE_TONEAREST);
#endif
    ATTEMPT(resuming ? silt_snapshot_load_file(path, &host, world) : play_first_half(&host, path, world));
    ATTEMPT(play_second_half(*world));
    return print_hashes(*world);
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("usage: portable baseline|avx2 play|resume SNAPSHOT\n", stderr);
        return 2;
    }
    silt_world *world = NULL;
    const silt_status status = run(argv[1], strcmp(argv[2], "resume") == 0, argv[3], &world);
    if (status != SILT_OK)
        fprintf(stderr, "portable: %s\n", silt_error_message());
    silt_world_destroy(world);
    return status != SILT_OK;
}
