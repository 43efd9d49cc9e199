// Two players, each with a world of their own, who send each other nothing but their inputs.
//
// Inputs arrive late. A player does not wait for them: it guesses that the other did nothing, and when that
// turns out wrong it rolls back to a checkpoint and plays the steps since then again.
#include "example.h"

#include <inttypes.h>

static const char HELP[] =
    "usage: lockstep\n\n"
    "Plays two worlds with late inputs and rollback, and checks that they end alike.\n\n"
    "Example:\n  lockstep\n";

enum {
    WIDTH = 640,
    HEIGHT = 360,
    PLAYERS = 2,
    STEPS = 300,
    MAX_DELAY = 8,            // steps that a message may take
    RING_SIZE = MAX_DELAY + 1 // checkpoints, enough to go back that far
};

typedef enum action {
    NOTHING,
    POUR,
    THROW,
    BLAST
} action;

// Whole numbers, so that it means the same on every machine.
typedef struct input {
    action action;
    int32_t x;
} input;

typedef struct message {
    input input;
    int arrival; // the step at which the other player gets it
} message;

typedef struct player {
    silt_world *world;
    int step;
    input inputs[STEPS][PLAYERS];      // as far as this player knows
    silt_checkpoint before[RING_SIZE]; // the state before each of the last few steps
    message sent[STEPS];
    int rollbacks, replayed;
} player;

static void paint(silt_world *world, uint32_t material, silt_rect rect)
{
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, material);
    must(silt_terrain_paint_rect(world, rect, &brush));
}

static void apply(silt_world *world, input input)
{
    if (input.action == POUR) {
        paint(world, input.x % 2 ? SILT_SAND : SILT_WATER, (silt_rect){input.x, 120, 16, 16});
    } else if (input.action == THROW) {
        silt_body_def ball;
        silt_body_def_init(&ball, sizeof ball);
        ball.position = (silt_point){input.x, 60};
        ball.velocity = (silt_vec){(float)(WIDTH - 2 * input.x), 0};
        must(silt_body_create(world, &ball, NULL));
    } else if (input.action == BLAST) {
        silt_blast blast;
        silt_blast_init(&blast, sizeof blast, (silt_point){input.x, 285}, 18);
        must(silt_explode(world, &blast, NULL, NULL, 0, 0, NULL));
    }
}

static void advance(player *player)
{
    silt_checkpoint *checkpoint = &player->before[player->step % RING_SIZE];
    must(silt_checkpoint_release(player->world, *checkpoint));
    must(silt_checkpoint_take(player->world, checkpoint));
    // Both worlds apply the inputs in the same order.
    for (int who = 0; who < PLAYERS; who++)
        apply(player->world, player->inputs[player->step][who]);
    must(silt_world_step(player->world));
    player->step++;
}

// Receives the messages that arrive `now`, and replays from the first step that was predicted wrongly.
static void receive(player *player, int sender, const message sent[STEPS], int now)
{
    const int present = player->step;
    int first_wrong = present;
    for (int step = present - 1; step >= 0 && step >= now - MAX_DELAY; step--) {
        if (sent[step].arrival == now && sent[step].input.action != NOTHING) {
            player->inputs[step][sender] = sent[step].input;
            first_wrong = step;
        }
    }
    if (first_wrong == present)
        return;
    must(silt_checkpoint_restore(player->world, player->before[first_wrong % RING_SIZE]));
    player->rollbacks++;
    player->replayed += present - first_wrong;
    for (player->step = first_wrong; player->step < present;)
        advance(player);
}

// Returns a random number below `sides`. It stands in for the players and for the network's delays.
static int random_below(int sides)
{
    static uint64_t state = 1;
    state = state * UINT64_C(6364136223846793005) + 1;
    return (int)((state >> 33) % (uint64_t)sides);
}

static void play(player *player, int who)
{
    message *message = &player->sent[player->step];
    message->input.action = random_below(8) == 0 ? POUR + random_below(3) : NOTHING;
    message->input.x = 20 + random_below(WIDTH - 40);
    message->arrival = player->step + 1 + random_below(MAX_DELAY);
    player->inputs[player->step][who] = message->input;
    advance(player);
}

static silt_world *host_game(void)
{
    silt_world_config config;
    silt_world_config_init(&config, sizeof config);
    config.width = WIDTH;
    config.height = HEIGHT;
    silt_world *world;
    must(silt_world_create(&config, NULL, &world));
    paint(world, SILT_DIRT, (silt_rect){0, 280, WIDTH, 80});
    return world;
}

// The guest starts from a snapshot, with one thread and no AVX2. A real game would first compare
// silt_simulation_revision.
static silt_world *join_game(silt_world *hosted)
{
    static uint8_t snapshot[1 << 16];
    size_t size;
    must(silt_snapshot_save(hosted, snapshot, sizeof snapshot, &size));
    silt_host machine;
    silt_host_init(&machine, sizeof machine);
    machine.threads = 1;
    machine.simd = SILT_SIMD_BASELINE;
    silt_world *world;
    must(silt_snapshot_load(snapshot, size, &machine, &world));
    return world;
}

// Names the parts that differ, as a game would in its report of a desync.
static bool worlds_agree(silt_world *a, silt_world *b)
{
    for (uint32_t part = 0; part < SILT_PART_COUNT; part++) {
        uint64_t in_a, in_b;
        must(silt_world_hash_part(a, part, &in_a));
        must(silt_world_hash_part(b, part, &in_b));
        if (in_a != in_b)
            printf("The %s differ.\n", silt_part_name(part));
    }
    return silt_world_hash(a) == silt_world_hash(b);
}

int main(int argc, char **argv)
{
    handle_standard_options(argc, argv, HELP);
    static player players[PLAYERS];
    players[0].world = host_game();
    players[1].world = join_game(players[0].world);

    // After the last step, the messages that are still on their way come in.
    for (int now = 0; now < STEPS + MAX_DELAY; now++) {
        for (int who = 0; who < PLAYERS; who++) {
            receive(&players[who], 1 - who, players[1 - who].sent, now);
            if (now < STEPS)
                play(&players[who], who);
        }
    }

    for (int who = 0; who < PLAYERS; who++)
        printf("Player %d rolled back %d times, played %d steps again, and ends with the hash %016" PRIx64
               ".\n",
               who + 1, players[who].rollbacks, players[who].replayed, silt_world_hash(players[who].world));
    const bool agree = worlds_agree(players[0].world, players[1].world);
    for (int who = 0; who < PLAYERS; who++)
        silt_world_destroy(players[who].world);
    return agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
