// Finds the sandbox's keys on any keyboard layout. The tables of tools, commands and overlays name each key
// as it is on a US keyboard.
#pragma once

#include <SDL.h>
#include <stdbool.h>

// Returns the key of the tables that a pressed key stands for.
SDL_Keycode key_meaning(SDL_Keysym pressed);

// Returns where a key of the tables is on the present layout.
SDL_Scancode key_place(SDL_Keycode key);

// Returns the symbol on the key that stands for a key of the tables. It is valid until the next call.
const char *key_label(SDL_Keycode key);

// Writes the labels of a key and its opposite, such as [ and ], if the layout has put other symbols in their
// place. Returns whether it has.
bool key_label_moved_pair(SDL_Keycode key, char *label, size_t size);
