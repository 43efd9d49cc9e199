// A letter is where the layout has it. A layout without it, such as Russian or Greek, has it in the US place,
// where such keyboards print it too. Digits are always in the top row, even where they need Shift.
// Punctuation comes in opposite pairs, and a pair is in its US places unless the layout has a plain key for
// both.
#include "keys.h"

#include "common/basics.h"

static const struct key_pair {
    SDL_Keycode keys[2];
    SDL_Scancode us_places[2];
} PAIRS[] = {
    {{SDLK_LEFTBRACKET, SDLK_RIGHTBRACKET}, {SDL_SCANCODE_LEFTBRACKET, SDL_SCANCODE_RIGHTBRACKET}},
    {{SDLK_COMMA, SDLK_PERIOD}, {SDL_SCANCODE_COMMA, SDL_SCANCODE_PERIOD}},
    {{SDLK_MINUS, SDLK_EQUALS}, {SDL_SCANCODE_MINUS, SDL_SCANCODE_EQUALS}},
};

static bool is_letter(SDL_Keycode key)
{
    return key >= SDLK_a && key <= SDLK_z;
}

// Returns where the layout has a symbol among the main keys, leaving out the row of digits.
static SDL_Scancode find_plain_key(SDL_Keycode key)
{
    for (SDL_Scancode place = SDL_SCANCODE_A; place <= SDL_SCANCODE_SLASH; place++)
        if ((place < SDL_SCANCODE_1 || place > SDL_SCANCODE_0) && SDL_GetKeyFromScancode(place) == key)
            return place;
    return SDL_SCANCODE_UNKNOWN;
}

static SDL_Scancode place_in_pair(const struct key_pair *pair, int side)
{
    const bool has_both = find_plain_key(pair->keys[0]) && find_plain_key(pair->keys[1]);
    return has_both ? find_plain_key(pair->keys[side]) : pair->us_places[side];
}

SDL_Scancode key_place(SDL_Keycode key)
{
    if (key >= SDLK_0 && key <= SDLK_9)
        return key == SDLK_0 ? SDL_SCANCODE_0 : (SDL_Scancode)(SDL_SCANCODE_1 + (key - SDLK_1));
    for (size_t i = 0; i < LENGTH_OF(PAIRS); i++)
        for (int side = 0; side < 2; side++)
            if (PAIRS[i].keys[side] == key)
                return place_in_pair(&PAIRS[i], side);
    const SDL_Scancode place = SDL_GetScancodeFromKey(key);
    return place == SDL_SCANCODE_UNKNOWN && is_letter(key) ? (SDL_Scancode)(SDL_SCANCODE_A + (key - SDLK_a))
                                                           : place;
}

SDL_Keycode key_meaning(SDL_Keysym pressed)
{
    if (is_letter(pressed.sym))
        return pressed.sym;
    for (const char *key = "0123456789abcdefghijklmnopqrstuvwxyz[],.-="; *key; key++)
        if (key_place(*key) == pressed.scancode)
            return *key;
    return pressed.sym;
}

const char *key_label(SDL_Keycode key)
{
    for (size_t i = 0; i < LENGTH_OF(PAIRS); i++)
        if (PAIRS[i].keys[0] == key || PAIRS[i].keys[1] == key)
            return SDL_GetKeyName(SDL_GetKeyFromScancode(key_place(key)));
    return SDL_GetKeyName(key);
}

bool key_label_moved_pair(SDL_Keycode key, char *label, size_t size)
{
    for (const struct key_pair *pair = PAIRS; pair < PAIRS + LENGTH_OF(PAIRS); pair++) {
        if (pair->keys[0] != key || (find_plain_key(key) && find_plain_key(pair->keys[1])))
            continue;
        SDL_strlcpy(label, key_label(key), size);
        SDL_strlcat(label, "  ", size);
        SDL_strlcat(label, key_label(pair->keys[1]), size);
        return true;
    }
    return false;
}
