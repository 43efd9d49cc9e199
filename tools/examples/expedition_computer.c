// The computer heads right, and knows what each obstacle calls for. It is careless once, under the press.
#include "expedition_computer.h"

#include "example.h"
#include "window.h"

enum {
    LONGEST_DRIVE = 1000, // steps, after which the buggy must be stuck, and he walks on
    FLAME_RANGE = 46,     // px from the barricade
    THROW_RANGE = 110,    // px from the wall
    THROW_ADVANCE = 12,   // px
    DIVE_DEPTH = 52       // px
};

// Counts the pixels of some materials in the part of the tunnel that the hero walks through.
static uint32_t count_in_tunnel(const silt_world *world, int32_t left, int32_t width, uint32_t material_bits)
{
    uint32_t count = 0;
    for (int32_t y = TUNNEL_FLOOR - 18; y < TUNNEL_FLOOR - 3; y++) {
        for (int32_t x = left; x < left + width; x++) {
            uint32_t material;
            must(silt_query_material(world, (silt_point){x, y}, &material));
            count += material < SILT_BUILTIN_MATERIALS && material_bits >> material & 1;
        }
    }
    return count;
}

// It flies over whatever stops it.
static uint32_t go_right(const silt_world *world, const game *game)
{
    silt_walker_state walker;
    must(silt_walker_get(world, game->cast.hero, &walker, sizeof walker));
    const silt_body_state hero = game_hero(world, game);
    const double ahead = level_ground((int32_t)hero.position.x + 20);
    const bool stopped =
        walker.blocked || (hero.velocity.x < 20 && game->keys & KEY_RIGHT && game->step > 30);
    const bool wants_height = stopped || hero.position.y > ahead + 10;
    return KEY_RIGHT |
           (wants_height && (!walker.grounded || game->fuel == FULL_FUEL) && hero.velocity.y > -130 ? KEY_UP
                                                                                                    : 0);
}

static uint32_t swim(silt_point at)
{
    if (at.x > ARCH_X + 24)
        return KEY_RIGHT | KEY_UP;
    return KEY_RIGHT | (at.y < LAKE_LEVEL + DIVE_DEPTH ? KEY_DOWN : 0);
}

static uint32_t pass_barricade(const silt_world *world, const game *game)
{
    if (count_in_tunnel(world, BARRICADE_X, 4, 1 << SILT_WOOD) > 0)
        return KEY_SPACE;
    return count_in_tunnel(world, BARRICADE_X - 20, 40, 1 << SILT_FIRE | 1 << SILT_EMBER) > 12
               ? 0
               : go_right(world, game);
}

// Each grenade is thrown from nearer than the last.
static uint32_t pass_wall(const silt_world *world, const game *game, double x)
{
    const bool in_range = x >= WALL_X - THROW_RANGE + THROW_ADVANCE * (double)game->grenade_blasts;
    if (in_range && game->facing > 0 && count_in_tunnel(world, WALL_X, 14, 1 << SILT_DIRT) > 20)
        return game->keys == 0 ? KEY_ENTER : 0;
    return go_right(world, game);
}

static bool is_within(double x, int32_t left, int32_t right)
{
    return x >= left && x < right;
}

uint32_t computer_keys(const silt_world *world)
{
    const game game = game_of(world);
    const silt_point at = game_hero(world, &game).position;
    if (game.seat)
        return game.steps_driven < LONGEST_DRIVE ? KEY_RIGHT : KEY_TAB;
    if (at.x > BUGGY_X - 4 && game.steps_driven == 0)
        return game.keys & KEY_TAB ? 0 : KEY_TAB;
    if (game_is_swimming(world, &game))
        return swim(at);
    if (game.grenades[0])
        return at.x > WALL_X - THROW_RANGE ? KEY_LEFT : 0; // it may bounce back from the wall
    if (is_within(at.x, BARRICADE_X - FLAME_RANGE, BARRICADE_X - 20))
        return pass_barricade(world, &game);
    if (is_within(at.x, WALL_X - THROW_RANGE, WALL_X - 20))
        return pass_wall(world, &game, at.x);
    if (is_within(at.x, PRESS_X - 4, PRESS_X + 20) && game.harms[HARM_CRUSHING] == 0)
        return 0;
    return is_within(at.x, PRESS_X - 30, PRESS_X + 20) ? KEY_RIGHT : go_right(world, &game);
}
