// Times batches of ray casts and nearest-target queries among 10,000 bodies, on Silt and on the peers that
// have such queries.
#include "bench/queries.h"

#include "common/noise.h"

#include <math.h>
#include <stdlib.h>

enum {
    SIDE = 100, // bodies
    COUNT = SIDE * SIDE,
    SPACING = 20, // px, as in `swarm`
    RADIUS = 4,
    RAY_LENGTH = 200,
    TARGET_RANGE = 100,
    TEAMS = 2
};

static const double TIE_TOLERANCE = 0.01; // px within which two targets count as equally near

// There is one query for each body. A body's category is its team.
typedef struct query_test {
    bool casts_rays;
    silt_world *world;
    circle circles[COUNT];
    silt_body bodies[COUNT], targets[COUNT];
    silt_ray rays[COUNT];
    silt_hit hits[COUNT];
    silt_seeker seekers[COUNT];
    const peer_queries *peer;
    void *index;             // the peer's spatial index
    uint32_t answers[COUNT]; // the peer's answers
} query_test;

// The first half of the bodies are one team and the rest the other, and the two are mixed like a chessboard.
static uint32_t category_of(uint32_t body)
{
    return 1U << (body / (COUNT / TEAMS));
}

static uint32_t enemies_of(uint32_t body)
{
    return category_of(COUNT - 1 - body);
}

static silt_status add_body(query_test *test, int i)
{
    const int team = i / (COUNT / TEAMS), cell = i % (COUNT / TEAMS) * TEAMS;
    const int row = cell / SIDE, column = cell % SIDE + (row + team) % TEAMS;
    const double jitter = SPACING - 2 * RADIUS - 1;
    silt_body_def def;
    silt_body_def_init(&def, sizeof def);
    def.position = (silt_point){column * SPACING + RADIUS + jitter * white_noise(i, 0),
                                row * SPACING + RADIUS + jitter * white_noise(i, 1)};
    def.radius = RADIUS;
    def.category = category_of((uint32_t)i);
    test->circles[i] = (circle){.at = def.position, .radius = RADIUS, .category = def.category};
    const silt_status status = silt_body_create(test->world, &def, &test->bodies[i]);

    const double angle = 2 * M_PI * white_noise(i, 2);
    const silt_point from = {(double)SIDE * SPACING * white_noise(i, 3),
                             (double)SIDE * SPACING * white_noise(i, 4)};
    silt_ray_init(&test->rays[i], sizeof(silt_ray), from,
                  (silt_point){from.x + RAY_LENGTH * cos(angle), from.y + RAY_LENGTH * sin(angle)});
    test->seekers[i] = (silt_seeker){def.position, test->bodies[i], TARGET_RANGE, 0};
    return status;
}

static silt_status set_up(bench_context *bench, query_test *test)
{
    silt_status status = bench_create_top_down_world(bench, SIDE * SPACING, SIDE * SPACING, &test->world);
    for (int i = 0; i < COUNT && status == SILT_OK; i++)
        status = add_body(test, i);
    return status == SILT_OK ? silt_world_step(test->world) : status;
}

static silt_status query_silt(void *context)
{
    query_test *test = context;
    if (test->casts_rays)
        return silt_cast_batch(test->world, test->rays, sizeof(silt_ray), COUNT, test->hits,
                               sizeof(silt_hit));
    silt_status status = SILT_OK;
    for (uint32_t first = 0; first < COUNT && status == SILT_OK; first += COUNT / TEAMS) {
        silt_targeting targeting;
        silt_targeting_init(&targeting, sizeof targeting, enemies_of(first));
        status = silt_find_targets(test->world, &targeting, &test->seekers[first], sizeof(silt_seeker),
                                   COUNT / TEAMS, &test->targets[first]);
    }
    return status;
}

static silt_status query_peer(void *context)
{
    query_test *test = context;
    for (uint32_t i = 0; i < COUNT; i++)
        test->answers[i] = test->casts_rays
                               ? test->peer->cast(test->index, test->rays[i].from, test->rays[i].to)
                               : test->peer->nearest(test->index, test->seekers[i].position,
                                                     TARGET_RANGE - RADIUS, enemies_of(i));
    return SILT_OK;
}

static silt_body silt_answer(const query_test *test, uint32_t i)
{
    return test->casts_rays ? test->hits[i].body : test->targets[i];
}

// Silt stores positions in fixed point, so it may pick the other of two targets that are almost equally near.
static bool agrees(const query_test *test, uint32_t i)
{
    const silt_body own = silt_answer(test, i);
    if (test->casts_rays || !own || test->answers[i] == NO_CIRCLE)
        return own == (test->answers[i] == NO_CIRCLE ? 0 : test->bodies[test->answers[i]]);
    silt_body_state target = {0};
    (void)silt_body_get(test->world, own, &target, sizeof target);
    const silt_point at = test->seekers[i].position, other = test->circles[test->answers[i]].at;
    return fabs(hypot(target.position.x - at.x, target.position.y - at.y) -
                hypot(other.x - at.x, other.y - at.y)) < TIE_TOLERANCE;
}

// Times each of the peer's kinds of spatial index, and keeps the fastest.
static silt_status time_peer(bench_context *bench, query_test *test, const peer *peer)
{
    bench_row *best = bench_add_row(bench, peer->name, COUNT);
    best->peer = peer;
    best->ms_per_step = INFINITY;
    test->peer = peer->queries;
    for (uint32_t kind = 0; kind < test->peer->index_kinds; kind++) {
        test->index = test->peer->create(test->circles, COUNT, kind);
        if (!test->index)
            return SILT_ERROR_MEMORY;
        bench_row row = *best;
        (void)bench_time(bench, &row, query_peer, test);
        best->ms_per_step = fmin(best->ms_per_step, row.ms_per_step);
        test->peer->destroy(test->index);
    }
    uint32_t same = 0;
    for (uint32_t i = 0; i < COUNT; i++)
        same += agrees(test, i);
    best->metric = (metric){"same_answers", "", " the same", 0, same};
    compare_rows(best, &bench->rows[0]);
    return SILT_OK;
}

static silt_status run_queries(bench_context *bench, bool casts_rays)
{
    query_test *test = calloc(1, sizeof *test);
    if (!test)
        return SILT_ERROR_MEMORY;
    test->casts_rays = casts_rays;
    bench_row *own = bench_add_row(bench, SILT_ENGINE_NAME, COUNT);
    silt_status status = set_up(bench, test);
    if (status == SILT_OK)
        status = bench_time(bench, own, query_silt, test);
    own->metric = (metric){"found", "", " found", 0, 0};
    for (uint32_t i = 0; i < COUNT; i++)
        own->metric.value += silt_answer(test, i) != 0;
    for (size_t i = 0; PEERS[i] && status == SILT_OK; i++)
        if (bench->peers >> i & 1 && PEERS[i]->queries && bench->host.threads == 1)
            status = time_peer(bench, test, PEERS[i]);
    silt_world_destroy(test->world);
    free(test);
    return status;
}

silt_status bench_rays(bench_context *bench)
{
    return run_queries(bench, true);
}

silt_status bench_targets(bench_context *bench)
{
    return run_queries(bench, false);
}
