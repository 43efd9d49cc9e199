// Shapes and text through SDL's renderer, on whole screen pixels so that they are sharp at any scale.
#include "ink.h"

enum {
    CORNER_RADIUS = 5,
    RING_SEGMENTS = 96
};

static const float BASELINE = 0.36F; // ems below the middle of a line, which centres the capitals

static void use_color(const ink *ink, uint32_t color)
{
    SDL_SetRenderDrawColor(ink->renderer, color >> 16 & 0xff, color >> 8 & 0xff, color & 0xff, color >> 24);
}

static int to_pixels(const ink *ink, float points)
{
    return (int)lroundf(points * ink->scale);
}

static SDL_Rect pixels_of(const ink *ink, SDL_FRect rect)
{
    const int x = to_pixels(ink, rect.x), y = to_pixels(ink, rect.y);
    return (SDL_Rect){x, y, to_pixels(ink, rect.x + rect.w) - x, to_pixels(ink, rect.y + rect.h) - y};
}

void ink_rect(const ink *ink, SDL_FRect rect, uint32_t color)
{
    const SDL_Rect pixels = pixels_of(ink, rect);
    use_color(ink, color);
    if (!SDL_RectEmpty(&pixels))
        SDL_RenderFillRect(ink->renderer, &pixels);
}

void ink_frame(const ink *ink, SDL_FRect rect, uint32_t color)
{
    const SDL_Rect pixels = pixels_of(ink, rect);
    use_color(ink, color);
    SDL_RenderDrawRect(ink->renderer, &pixels);
}

void ink_rounded(const ink *ink, SDL_FRect rect, uint32_t color)
{
    const SDL_Rect box = pixels_of(ink, rect);
    const int radius = SDL_min(to_pixels(ink, CORNER_RADIUS), SDL_min(box.w, box.h) / 3);
    use_color(ink, color);
    SDL_RenderFillRect(ink->renderer, &(SDL_Rect){box.x, box.y + radius, box.w, box.h - 2 * radius});
    for (int row = 0; row < radius; row++) {
        const double rise = radius - row - 0.5;
        const int cut = (int)lround(radius - sqrt(radius * radius - rise * rise));
        const SDL_Rect rows[] = {{box.x + cut, box.y + row, box.w - 2 * cut, 1},
                                 {box.x + cut, box.y + box.h - 1 - row, box.w - 2 * cut, 1}};
        SDL_RenderFillRects(ink->renderer, rows, LENGTH_OF(rows));
    }
}

void ink_line(const ink *ink, SDL_FPoint from, SDL_FPoint to, uint32_t color)
{
    use_color(ink, color);
    SDL_RenderDrawLine(ink->renderer, to_pixels(ink, from.x), to_pixels(ink, from.y), to_pixels(ink, to.x),
                       to_pixels(ink, to.y));
}

void ink_ring(const ink *ink, SDL_FPoint centre, float radius, uint32_t color)
{
    SDL_Point points[RING_SEGMENTS + 1];
    for (int i = 0; i <= RING_SEGMENTS; i++) {
        const float angle = (float)(2 * M_PI * i / RING_SEGMENTS);
        points[i] = (SDL_Point){to_pixels(ink, centre.x + radius * cosf(angle)),
                                to_pixels(ink, centre.y + radius * sinf(angle))};
    }
    use_color(ink, color);
    SDL_RenderDrawLines(ink->renderer, points, RING_SEGMENTS + 1);
}

// Bytes that are not UTF-8 come out as some glyph, and never run past the end.
static uint32_t next_codepoint(const char **text)
{
    const uint8_t lead = (uint8_t) * (*text)++;
    int more = (lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0);
    uint32_t codepoint = more ? lead & (0x3fU >> more) : lead;
    for (; more > 0 && (**text & 0xc0) == 0x80; more--)
        codepoint = codepoint << 6 | (*(*text)++ & 0x3f);
    return codepoint;
}

static void draw_run(const ink *ink, SDL_FRect box, float size, uint32_t color, const char *text,
                     const char *end)
{
    const int baseline = to_pixels(ink, box.y + box.h / 2 + size * BASELINE);
    const int right = to_pixels(ink, box.x + box.w) + 1;
    for (int pen = to_pixels(ink, box.x); text < end;) {
        const glyph *glyph = font_glyph(ink->font, next_codepoint(&text), to_pixels(ink, size));
        const SDL_Rect target = {pen + glyph->box.x, baseline + glyph->box.y, glyph->box.w, glyph->box.h};
        pen += (int)glyph->advance;
        if (glyph->texture && pen <= right) {
            SDL_SetTextureColorMod(glyph->texture, color >> 16 & 0xff, color >> 8 & 0xff, color & 0xff);
            SDL_RenderCopy(ink->renderer, glyph->texture, NULL, &target);
        }
    }
}

static float next_advance(const ink *ink, const char **text)
{
    return font_glyph(ink->font, next_codepoint(text), to_pixels(ink, TEXT_SIZE))->advance / ink->scale;
}

float ink_width(const ink *ink, const char *text)
{
    float width = 0;
    while (*text)
        width += next_advance(ink, &text);
    return width;
}

void ink_text(const ink *ink, SDL_FRect box, uint32_t color, const char *text)
{
    draw_run(ink, box, TEXT_SIZE, color, text, text + strlen(text));
}

void ink_text_right(const ink *ink, SDL_FRect box, uint32_t color, const char *text)
{
    const float width = fminf(ink_width(ink, text), box.w);
    ink_text(ink, (SDL_FRect){box.x + box.w - width, box.y, width, box.h}, color, text);
}

void ink_title(const ink *ink, SDL_FRect box, uint32_t color, const char *text)
{
    draw_run(ink, box, TITLE_SIZE, color, text, text + strlen(text));
}

// A line ends at a newline, or else at the last space that fits, or else within a word too long for it.
static const char *line_end(const ink *ink, const char *line, float width)
{
    const char *end = line, *space = NULL;
    while (*end && *end != '\n') {
        const char *letter = end;
        space = *letter == ' ' ? letter : space;
        width -= next_advance(ink, &end);
        if (width < 0 && letter > line)
            return space ? space : letter;
    }
    return end;
}

float ink_paragraph(const ink *ink, SDL_FRect box, uint32_t color, const char *text)
{
    float height = 0;
    while (*text) {
        const char *end = line_end(ink, text, box.w);
        if (color)
            draw_run(ink, (SDL_FRect){box.x, box.y + height, box.w, LINE_HEIGHT}, TEXT_SIZE, color, text,
                     end);
        height += LINE_HEIGHT;
        text = end + (*end == '\n' || *end == ' ');
    }
    return height;
}
