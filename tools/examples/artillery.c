// Artillery: two teams take turns to walk, swing and shell each other in land that gives way.
#include "artillery_computer.h"
#include "example.h"
#include "screen.h"

static const char HELP[] = "usage: artillery [--headless] [--picture FILE]\n\n"
                           "You are Red, and the computer is Blue. Headless, it plays both.\n\n"
                           "  Left, Right     walk, or swing\n"
                           "  Up, Down        aim, or climb the rope\n"
                           "  Space           hold for power, and release to fire\n"
                           "  Tab             grenade or shell\n"
                           "  Enter           jump\n"
                           "  R               cast the rope where you aim, or let go\n"
                           "  Escape          leave\n\n" SCREEN_OPTIONS "\nExample:\n  artillery\n";

enum {
    MAX_TURNS = 60,  // after which a headless match ends undecided
    BAR_LENGTH = 26, // px
    BARREL_LENGTH = 13,
    SIGHT_START = BARREL_LENGTH + 1,
    SIGHT_LENGTH = 40
};

static const uint32_t SKY_COLOR = 0xa9cfe8, OUTLINE_COLOR = 0x20262e, CHARGE_COLOR = 0xffb030;

static silt_point along(silt_point from, silt_vec direction, double length)
{
    return (silt_point){from.x + (double)direction.x * length, from.y + (double)direction.y * length};
}

static void draw_soldier(screen *screen, const match *match, uint32_t index)
{
    const soldier *soldier = &match->soldiers[index];
    const silt_point at = soldier_position(match, soldier);
    const silt_rect bar = {(int32_t)at.x - BAR_LENGTH / 2, (int32_t)at.y - 20, BAR_LENGTH, 3};
    screen_fill(screen, (silt_rect){bar.x - 1, bar.y - 1, bar.width + 2, bar.height + 2}, OUTLINE_COLOR);
    screen_fill(screen,
                (silt_rect){bar.x, bar.y, (int32_t)soldier->health * BAR_LENGTH / FULL_HEALTH, bar.height},
                TEAM_COLORS[index % 2]);
    const silt_vec aim = soldier_aim(soldier);
    screen_line(screen, at, along(at, aim, BARREL_LENGTH), OUTLINE_COLOR);
    if (index != match->active || match->phase != PHASE_MOVING)
        return;
    const silt_point sight = along(at, aim, SIGHT_START + SIGHT_LENGTH);
    screen_line(screen, along(sight, (silt_vec){1, 0}, -4), along(sight, (silt_vec){1, 0}, 4), OUTLINE_COLOR);
    screen_line(screen, along(sight, (silt_vec){0, 1}, -4), along(sight, (silt_vec){0, 1}, 4), OUTLINE_COLOR);
    if (match->charge > 0)
        screen_line(screen, along(at, aim, SIGHT_START),
                    along(at, aim, SIGHT_START + (double)SIGHT_LENGTH * match->charge / FULL_CHARGE),
                    CHARGE_COLOR);
}

static void draw(screen *screen, const match *match)
{
    screen_draw_world(screen, match->world, SKY_COLOR);
    if (match->rope) {
        silt_joint_state rope;
        must(silt_joint_get(match->world, match->rope, &rope, sizeof rope));
        screen_line(screen, rope.from, rope.to, OUTLINE_COLOR);
    }
    for (uint32_t i = 0; i < SOLDIERS; i++)
        if (match->soldiers[i].body)
            draw_soldier(screen, match, i);
}

static const char *title_of(const match *match)
{
    if (match->phase == PHASE_OVER) {
        if (match_team_size(match, 0))
            return "Red wins";
        return match_team_size(match, 1) ? "Blue wins" : "A draw";
    }
    if (match->active % 2)
        return "Blue's turn";
    return match->grenade ? "Red's turn, with a grenade: arrows, Space to fire, Tab, Enter, R for the rope"
                          : "Red's turn, with a shell: arrows, Space to fire, Tab, Enter, R for the rope";
}

int main(int argc, char **argv)
{
    screen screen = screen_open(argc, argv, HELP, WIDTH, HEIGHT);
    match match;
    plan plan = {0};
    match_start(&match);
    while (screen.headless && match.phase != PHASE_OVER && match.turn < MAX_TURNS)
        match_step(&match, computer_keys(&match, &plan));
    draw(&screen, &match);
    for (uint32_t keys;
         !screen.headless && window_show(screen.window, screen.rgba, title_of(&match), &keys);) {
        match_step(&match, match.active % 2 ? computer_keys(&match, &plan) : keys);
        draw(&screen, &match);
    }
    printf("%s after %u turns, %u craters, %u swings and %u soakings.\n",
           match.phase == PHASE_OVER ? title_of(&match) : "Undecided", match.turn + 1, match.craters,
           match.swings, match.soakings);
    silt_world_destroy(match.world);
    screen_close(&screen);
    return !screen.headless || (match.phase == PHASE_OVER && match.swings > 0) ? EXIT_SUCCESS : EXIT_FAILURE;
}
