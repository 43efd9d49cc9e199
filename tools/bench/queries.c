// Batches of rays and of nearest targets among 10,000 bodies, beside the peers that have such queries.
#include "bench/studies.h"

#include "common/noise.h"

#include <stdlib.h>

enum {
    SIDE = 100, // bodies
    COUNT = SIDE * SIDE,
    PITCH = 20, // px, as in `swarm`
    RADIUS = 4,
    RAY_LENGTH = 200,
    TARGET_RANGE = 100,
    TEAMS = 2
};

static const double TIE = 0.01; // px

// Body i belongs to the team in its category, and asks question i.
typedef struct quiz {
    bool of_rays;
    silt_world *world;
    circle circles[COUNT];
    silt_body bodies[COUNT], targets[COUNT];
    silt_ray rays[COUNT];
    silt_hit hits[COUNT];
    silt_seeker seekers[COUNT];
    const peer_queries *peer;
    void *index;             // the peer's
    uint32_t answers[COUNT]; // likewise
} quiz;

// The first half of the bodies are one team and the rest the other, and the two are mixed like a chessboard.
static uint32_t category_of(uint32_t body)
{
    return 1U << (body / (COUNT / TEAMS));
}

static uint32_t enemies_of(uint32_t body)
{
    return category_of(COUNT - 1 - body);
}

static silt_status add_body(quiz *quiz, int i)
{
    const int team = i / (COUNT / TEAMS), place = i % (COUNT / TEAMS) * TEAMS;
    const int row = place / SIDE, column = place % SIDE + (row + team) % TEAMS;
    const double play = PITCH - 2 * RADIUS - 1;
    silt_body_def def;
    silt_body_def_init(&def, sizeof def);
    def.position = (silt_point){column * PITCH + RADIUS + play * white_noise(i, 0),
                                row * PITCH + RADIUS + play * white_noise(i, 1)};
    def.radius = RADIUS;
    def.category = category_of((uint32_t)i);
    quiz->circles[i] = (circle){.at = def.position, .radius = RADIUS, .category = def.category};
    const silt_status status = silt_body_create(quiz->world, &def, &quiz->bodies[i]);

    const double angle = 2 * M_PI * white_noise(i, 2);
    const silt_point from = {(double)SIDE * PITCH * white_noise(i, 3),
                             (double)SIDE * PITCH * white_noise(i, 4)};
    silt_ray_init(&quiz->rays[i], sizeof(silt_ray), from,
                  (silt_point){from.x + RAY_LENGTH * cos(angle), from.y + RAY_LENGTH * sin(angle)});
    quiz->seekers[i] = (silt_seeker){def.position, quiz->bodies[i], TARGET_RANGE, 0};
    return status;
}

static silt_status set_up(inquiry *inquiry, quiz *quiz)
{
    silt_status status = inquiry_create_field(inquiry, SIDE * PITCH, SIDE * PITCH, &quiz->world);
    for (int i = 0; i < COUNT && status == SILT_OK; i++)
        status = add_body(quiz, i);
    return status == SILT_OK ? silt_world_step(quiz->world) : status;
}

static silt_status ask_silt(void *context)
{
    quiz *quiz = context;
    if (quiz->of_rays)
        return silt_cast_batch(quiz->world, quiz->rays, sizeof(silt_ray), COUNT, quiz->hits,
                               sizeof(silt_hit));
    silt_status status = SILT_OK;
    for (uint32_t first = 0; first < COUNT && status == SILT_OK; first += COUNT / TEAMS) {
        silt_targeting targeting;
        silt_targeting_init(&targeting, sizeof targeting, enemies_of(first));
        status = silt_find_targets(quiz->world, &targeting, &quiz->seekers[first], sizeof(silt_seeker),
                                   COUNT / TEAMS, &quiz->targets[first]);
    }
    return status;
}

static silt_status ask_peer(void *context)
{
    quiz *quiz = context;
    for (uint32_t i = 0; i < COUNT; i++)
        quiz->answers[i] = quiz->of_rays ? quiz->peer->cast(quiz->index, quiz->rays[i].from, quiz->rays[i].to)
                                         : quiz->peer->nearest(quiz->index, quiz->seekers[i].position,
                                                               TARGET_RANGE - RADIUS, enemies_of(i));
    return SILT_OK;
}

static silt_body silt_answer(const quiz *quiz, uint32_t i)
{
    return quiz->of_rays ? quiz->hits[i].body : quiz->targets[i];
}

// Silt keeps places in fixed point, so of two targets that are all but equally near it may pick the other.
static bool agrees(const quiz *quiz, uint32_t i)
{
    const silt_body own = silt_answer(quiz, i);
    if (quiz->of_rays || !own || quiz->answers[i] == NO_CIRCLE)
        return own == (quiz->answers[i] == NO_CIRCLE ? 0 : quiz->bodies[quiz->answers[i]]);
    silt_body_state target = {0};
    (void)silt_body_get(quiz->world, own, &target, sizeof target);
    const silt_point at = quiz->seekers[i].position, other = quiz->circles[quiz->answers[i]].at;
    return fabs(hypot(target.position.x - at.x, target.position.y - at.y) -
                hypot(other.x - at.x, other.y - at.y)) < TIE;
}

// The peer gets the fastest of its kinds of index.
static silt_status time_peer(inquiry *inquiry, quiz *quiz, const peer *peer)
{
    finding *best = inquiry_add(inquiry, peer->name, COUNT);
    best->peer = peer;
    best->ms_per_step = INFINITY;
    quiz->peer = peer->queries;
    for (uint32_t kind = 0; kind < quiz->peer->index_kinds; kind++) {
        quiz->index = quiz->peer->create(quiz->circles, COUNT, kind);
        if (!quiz->index)
            return SILT_ERROR_MEMORY;
        finding row = *best;
        (void)inquiry_time(inquiry, &row, ask_peer, quiz);
        best->ms_per_step = fmin(best->ms_per_step, row.ms_per_step);
        quiz->peer->destroy(quiz->index);
    }
    uint32_t same = 0;
    for (uint32_t i = 0; i < COUNT; i++)
        same += agrees(quiz, i);
    best->evidence = (evidence){"same_answers", "", " the same", 0, same};
    compare_rows(best, &inquiry->rows[0]);
    return SILT_OK;
}

static silt_status hold_quiz(inquiry *inquiry, bool of_rays)
{
    quiz *quiz = calloc(1, sizeof *quiz);
    if (!quiz)
        return SILT_ERROR_MEMORY;
    quiz->of_rays = of_rays;
    finding *own = inquiry_add(inquiry, OWN_ENGINE, COUNT);
    silt_status status = set_up(inquiry, quiz);
    if (status == SILT_OK)
        status = inquiry_time(inquiry, own, ask_silt, quiz);
    own->evidence = (evidence){"found", "", " found", 0, 0};
    for (uint32_t i = 0; i < COUNT; i++)
        own->evidence.value += silt_answer(quiz, i) != 0;
    for (size_t i = 0; PEERS[i] && status == SILT_OK; i++)
        if (inquiry->peers >> i & 1 && PEERS[i]->queries && inquiry->host.threads == 1)
            status = time_peer(inquiry, quiz, PEERS[i]);
    silt_world_destroy(quiz->world);
    free(quiz);
    return status;
}

silt_status study_rays(inquiry *inquiry)
{
    return hold_quiz(inquiry, true);
}

silt_status study_targets(inquiry *inquiry)
{
    return hold_quiz(inquiry, false);
}
