// Expedition: a side-scroller with a jetpack, a lake, a flamethrower, grenades and a buggy. This file has its
// main loop, its picture and its rollback.
#include "example.h"
#include "expedition_computer.h"
#include "screen.h"

#include <math.h>

static const char HELP[] = "usage: expedition [--headless] [--picture FILE]\n\n"
                           "Reach the flag at the far right. Headless, the computer plays.\n\n"
                           "  Left, Right     walk, swim or drive\n"
                           "  Up              fly with the jetpack, or swim up\n"
                           "  Down            dive\n"
                           "  Space           flamethrower\n"
                           "  Enter           throw a grenade, or start again once it is over\n"
                           "  Tab             get into the buggy, or out\n"
                           "  R               hold to turn back time\n"
                           "  Escape          leave\n\n" SCREEN_OPTIONS "\nExample:\n  expedition\n";

enum {
    ZOOM = 2,
    VIEW_WIDTH = 480, // px of the world
    VIEW_HEIGHT = 270,
    BAR_LENGTH = 200,    // px of the picture
    HISTORY_STEPS = 180, // that time can be turned back by
    MAX_STEPS = 5000,    // after which a headless game has failed
    // A headless game goes back this many steps, this often, as a late input from the network would make it.
    ROLLBACK_STEPS = 8,
    ROLLBACK_PERIOD = 40
};

static const uint32_t SKY_COLOR = 0x6f9cc4, HILL_COLORS[] = {0x6590b4, 0x5a83a0}, CAVE_COLOR = 0x24222a,
                      DARK_COLOR = 0x20262e, GUN_COLOR = 0x5c6470, HEALTH_COLOR = 0xe04a3c,
                      FUEL_COLOR = 0xffb030, BREATH_COLOR = 0x9fe0ff;

// Rollback

// The last steps, in a ring. Each has the checkpoint from before it.
typedef struct history {
    struct {
        silt_checkpoint before;
        uint32_t keys;
    } steps[HISTORY_STEPS];
    uint32_t first, end; // numbers of steps
} history;

static void play_step(silt_world *world, history *history, uint32_t keys)
{
    const uint32_t index = history->end++ % HISTORY_STEPS;
    history->first += history->end - history->first > HISTORY_STEPS;
    must(silt_checkpoint_release(world, history->steps[index].before));
    must(silt_checkpoint_take(world, &history->steps[index].before));
    history->steps[index].keys = keys;
    game_step(world, keys);
}

static void go_back(silt_world *world, history *history, uint32_t steps)
{
    if (history->end - history->first < steps)
        return;
    history->end -= steps;
    must(silt_checkpoint_restore(world, history->steps[history->end % HISTORY_STEPS].before));
}

// Plays the last steps with the wrong keys and then with the right ones, which must give the same world.
static void roll_back(silt_world *world, history *history)
{
    const uint64_t hash = silt_world_hash(world);
    go_back(world, history, ROLLBACK_STEPS);
    for (int step = 0; step < ROLLBACK_STEPS / 2; step++)
        game_step(world, KEY_LEFT | KEY_UP | KEY_SPACE | KEY_ENTER);
    must(silt_checkpoint_restore(world, history->steps[history->end % HISTORY_STEPS].before));
    for (int step = 0; step < ROLLBACK_STEPS; step++)
        play_step(world, history, history->steps[history->end % HISTORY_STEPS].keys);
    if (silt_world_hash(world) != hash)
        exit_with_error("a rollback gave a different world");
}

typedef struct saved_game {
    void *bytes;
    size_t size;
} saved_game;

static saved_game save_game(silt_world *world)
{
    saved_game saved;
    (void)silt_snapshot_save(world, NULL, 0, &saved.size);
    saved.bytes = malloc(saved.size);
    must(silt_snapshot_save(world, saved.bytes, saved.size, &saved.size));
    return saved;
}

// The picture

static void draw_bar(screen *screen, int32_t row, double fraction, uint32_t color)
{
    screen_fill(screen, (silt_rect){14, 14 + 16 * row, BAR_LENGTH + 4, 12}, DARK_COLOR);
    screen_fill(screen, (silt_rect){16, 16 + 16 * row, (int32_t)(BAR_LENGTH * fraction), 8}, color);
}

static void fill_in_level(screen *screen, silt_point origin, silt_rect rect, uint32_t color)
{
    screen_fill(screen,
                (silt_rect){(rect.x - (int32_t)origin.x) * ZOOM, (rect.y - (int32_t)origin.y) * ZOOM,
                            rect.width * ZOOM, rect.height * ZOOM},
                color);
}

// Far hills, which scroll more slowly than the land, and the back wall of the tunnel.
static void draw_backdrop(screen *screen, silt_point origin)
{
    screen_fill(screen, (silt_rect){0, 0, screen->width, screen->height}, SKY_COLOR);
    for (int32_t layer = 0; layer < 2; layer++) {
        for (int32_t x = 0; x < VIEW_WIDTH; x++) {
            const double along = (x + origin.x * (0.2 + 0.25 * layer)) / (70 - 20 * layer);
            const int32_t top = (int32_t)(235 + 35 * layer + 18 * sin(along) + 7 * sin(2.7 * along + 1));
            fill_in_level(screen, (silt_point){0, origin.y}, (silt_rect){x, top, 1, LEVEL_HEIGHT},
                          HILL_COLORS[layer]);
        }
    }
    const int32_t roof = TUNNEL_FLOOR - TUNNEL_HEIGHT;
    fill_in_level(screen, origin, (silt_rect){TUNNEL_LEFT, roof, TUNNEL_RIGHT - TUNNEL_LEFT, LEVEL_HEIGHT},
                  CAVE_COLOR);
    fill_in_level(
        screen, origin,
        (silt_rect){TUNNEL_LEFT + 45, roof - SHAFT_HEIGHT, TUNNEL_RIGHT - TUNNEL_LEFT - 78, SHAFT_HEIGHT},
        CAVE_COLOR);
}

static void draw(screen *screen, silt_world *world)
{
    const game game = game_of(world);
    const silt_point hero = game_hero(world, &game).position;
    silt_view view;
    silt_view_init(&view, sizeof view, screen->width, screen->height);
    view.origin = (silt_point){fmin(fmax(floor(hero.x) - 0.4 * VIEW_WIDTH, 0), LEVEL_WIDTH - VIEW_WIDTH),
                               fmin(fmax(floor(hero.y) - 0.6 * VIEW_HEIGHT, 0), LEVEL_HEIGHT - VIEW_HEIGHT)};
    view.zoom = ZOOM;
    view.layers &= ~(uint32_t)(SILT_DRAW_BACKGROUND | SILT_DRAW_JOINTS);
    draw_backdrop(screen, view.origin);
    must(silt_draw(world, &view, screen->rgba, (size_t)screen->width * 4));

    const silt_point at = {(hero.x - view.origin.x) * ZOOM, (hero.y - view.origin.y) * ZOOM};
    for (int row = 0; row < 2; row++)
        screen_line(screen, (silt_point){at.x, at.y + 2 * row},
                    (silt_point){at.x + 20 * game.facing, at.y + 2 * row}, GUN_COLOR);
    if (game.flying)
        screen_fill(screen,
                    (silt_rect){(int32_t)at.x - 8 * game.facing - 2, (int32_t)at.y + 5, 4,
                                10 + (int32_t)(game.step % 3) * 4},
                    FUEL_COLOR);
    draw_bar(screen, 0, (double)game.health / FULL_HEALTH, HEALTH_COLOR);
    draw_bar(screen, 1, (double)game.fuel / FULL_FUEL, FUEL_COLOR);
    if (game.breath < FULL_BREATH)
        draw_bar(screen, 2, (double)game.breath / FULL_BREATH, BREATH_COLOR);
}

// Playing

static bool is_over(const game *game)
{
    return game->won || game->health == 0;
}

static const char *title_of(const game *game)
{
    if (is_over(game))
        return game->won ? "You made it: Enter to start again"
                         : "You died: hold R to turn back time, or Enter to start again";
    return "Reach the flag: arrows, Space for fire, Enter for a grenade, Tab for the buggy, R to turn back "
           "time";
}

static void play_in_window(screen *screen, silt_world *world, history *history)
{
    const saved_game start = save_game(world);
    game game = game_of(world);
    draw(screen, world);
    for (uint32_t keys, last_keys = 0; window_show(screen->window, screen->rgba, title_of(&game), &keys);
         last_keys = keys) {
        if (keys & KEY_R) {
            go_back(world, history, 1);
        } else if (is_over(&game) && keys & ~last_keys & KEY_ENTER) {
            must(silt_snapshot_load_into(world, start.bytes, start.size));
            *history = (struct history){0};
        } else {
            play_step(world, history, keys);
        }
        game = game_of(world);
        draw(screen, world);
    }
    free(start.bytes);
}

// Returns true if the computer has won, and has met all that the level has on the way.
static bool play_headless(silt_world *world, history *history)
{
    game game = game_of(world);
    while (!is_over(&game) && game.step < MAX_STEPS) {
        play_step(world, history, computer_keys(world));
        if (history->end % ROLLBACK_PERIOD == 0)
            roll_back(world, history);
        game = game_of(world);
    }
    return game.won && game.steps_flown > 0 && game.steps_swum > 0 && game.steps_driven > 0 &&
           game.pixels_burnt > 0 && game.grenade_blasts > 0 && game.powder_blasts > 0 &&
           game.harms[HARM_CRUSHING] > 0 && game.medkits > 0;
}

static void print_summary(const silt_world *world)
{
    const game game = game_of(world);
    printf("%s after %u steps at x = %.0f: %u steps flown, %u swum and %u driven.\n",
           game.won ? "Won" : "Stopped", game.step, game_hero(world, &game).position.x, game.steps_flown,
           game.steps_swum, game.steps_driven);
    printf("Burnt %u px of wood. %u grenades and %u charges of gunpowder went off.\n", game.pixels_burnt,
           game.grenade_blasts, game.powder_blasts);
    printf(
        "Health lost: %.0f to fire, %.0f to blasts, %.0f to falls, %.0f to crushing and %.0f to drowning.\n",
        (double)game.harms[HARM_FIRE], (double)game.harms[HARM_BLAST], (double)game.harms[HARM_FALL],
        (double)game.harms[HARM_CRUSHING], (double)game.harms[HARM_DROWNING]);
}

int main(int argc, char **argv)
{
    screen screen = screen_open(argc, argv, HELP, ZOOM * VIEW_WIDTH, ZOOM * VIEW_HEIGHT);
    silt_world *world = game_create();
    history history = {0};
    bool passed = true;
    if (screen.headless)
        passed = play_headless(world, &history);
    else
        play_in_window(&screen, world, &history);
    draw(&screen, world);
    print_summary(world);
    silt_world_destroy(world);
    screen_close(&screen);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
