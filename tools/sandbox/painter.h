// Draws the interface's shapes and text. Positions are in points, and colours are 0xAARRGGBB.
#pragma once

#include "font.h"

#define COLOR_BACKGROUND 0xff0a0c12U
#define COLOR_PANEL 0xff171a23U
#define COLOR_CARD 0xf0171a23U
#define COLOR_BUTTON 0xff232836U
#define COLOR_HOVER 0xff31384bU
#define COLOR_SELECTED 0xff574a2cU
#define COLOR_ACCENT 0xfff0c674U
#define COLOR_TEXT 0xffe4e7efU
#define COLOR_FAINT 0xff8d95a9U
#define COLOR_ERROR 0xf08c2430U
#define COLOR_OPAQUE 0xff000000U

enum {
    TEXT_SIZE = 12,
    TITLE_SIZE = 20,
    LINE_HEIGHT = 18,
    MARGIN = 12
};

typedef struct painter {
    SDL_Renderer *renderer;
    font *font;
    float scale; // screen pixels per point
} painter;

void paint_rect(const painter *painter, SDL_FRect rect, uint32_t color);
void paint_outline(const painter *painter, SDL_FRect rect, uint32_t color);
void paint_rounded_rect(const painter *painter, SDL_FRect rect, uint32_t color);
void paint_line(const painter *painter, SDL_FPoint from, SDL_FPoint to, uint32_t color);
void paint_circle(const painter *painter, SDL_FPoint centre, float radius, uint32_t color);

// Text is UTF-8. It is centred on the height of its box, and cut short at the right edge.
void paint_text(const painter *painter, SDL_FRect box, uint32_t color, const char *text);
void paint_text_right(const painter *painter, SDL_FRect box, uint32_t color, const char *text);
void paint_title(const painter *painter, SDL_FRect box, uint32_t color, const char *text);
float text_width(const painter *painter, const char *text);

// Draws text wrapped to the width of `box`, and returns its height. With a colour of 0 it only measures.
float paint_paragraph(const painter *painter, SDL_FRect box, uint32_t color, const char *text);

static inline SDL_FRect inset(SDL_FRect rect, float dx, float dy)
{
    return (SDL_FRect){rect.x + dx, rect.y + dy, rect.w - 2 * dx, rect.h - 2 * dy};
}

static inline bool rect_contains(SDL_FRect rect, SDL_FPoint point)
{
    return point.x >= rect.x && point.x < rect.x + rect.w && point.y >= rect.y && point.y < rect.y + rect.h;
}
