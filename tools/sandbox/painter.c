// Shapes and text through SDL's renderer, on whole screen pixels so that they are sharp at any scale.
#include "painter.h"

enum {
    CORNER_RADIUS = 5,
    RING_SEGMENTS = 96
};

static const float BASELINE = 0.36F; // ems below the middle of a line, which centres the capitals

static void use_color(const painter *painter, uint32_t color)
{
    SDL_SetRenderDrawColor(painter->renderer, color >> 16 & 0xff, color >> 8 & 0xff, color & 0xff,
                           color >> 24);
}

static int to_pixels(const painter *painter, float points)
{
    return (int)lroundf(points * painter->scale);
}

static SDL_Rect pixels_of(const painter *painter, SDL_FRect rect)
{
    const int x = to_pixels(painter, rect.x), y = to_pixels(painter, rect.y);
    return (SDL_Rect){x, y, to_pixels(painter, rect.x + rect.w) - x, to_pixels(painter, rect.y + rect.h) - y};
}

void paint_rect(const painter *painter, SDL_FRect rect, uint32_t color)
{
    const SDL_Rect pixels = pixels_of(painter, rect);
    use_color(painter, color);
    if (!SDL_RectEmpty(&pixels))
        SDL_RenderFillRect(painter->renderer, &pixels);
}

void paint_outline(const painter *painter, SDL_FRect rect, uint32_t color)
{
    const SDL_Rect pixels = pixels_of(painter, rect);
    use_color(painter, color);
    SDL_RenderDrawRect(painter->renderer, &pixels);
}

void paint_rounded_rect(const painter *painter, SDL_FRect rect, uint32_t color)
{
    const SDL_Rect box = pixels_of(painter, rect);
    const int radius = SDL_min(to_pixels(painter, CORNER_RADIUS), SDL_min(box.w, box.h) / 3);
    use_color(painter, color);
    SDL_RenderFillRect(painter->renderer, &(SDL_Rect){box.x, box.y + radius, box.w, box.h - 2 * radius});
    for (int row = 0; row < radius; row++) {
        const double rise = radius - row - 0.5;
        const int cut = (int)lround(radius - sqrt(radius * radius - rise * rise));
        const SDL_Rect rows[] = {{box.x + cut, box.y + row, box.w - 2 * cut, 1},
                                 {box.x + cut, box.y + box.h - 1 - row, box.w - 2 * cut, 1}};
        SDL_RenderFillRects(painter->renderer, rows, LENGTH_OF(rows));
    }
}

void paint_line(const painter *painter, SDL_FPoint from, SDL_FPoint to, uint32_t color)
{
    use_color(painter, color);
    SDL_RenderDrawLine(painter->renderer, to_pixels(painter, from.x), to_pixels(painter, from.y),
                       to_pixels(painter, to.x), to_pixels(painter, to.y));
}

void paint_circle(const painter *painter, SDL_FPoint centre, float radius, uint32_t color)
{
    SDL_Point points[RING_SEGMENTS + 1];
    for (int i = 0; i <= RING_SEGMENTS; i++) {
        const float angle = (float)(2 * M_PI * i / RING_SEGMENTS);
        points[i] = (SDL_Point){to_pixels(painter, centre.x + radius * cosf(angle)),
                                to_pixels(painter, centre.y + radius * sinf(angle))};
    }
    use_color(painter, color);
    SDL_RenderDrawLines(painter->renderer, points, RING_SEGMENTS + 1);
}

// Decodes one UTF-8 character and advances `text`. Invalid bytes give an arbitrary glyph, and are never read
// past the end.
static uint32_t next_codepoint(const char **text)
{
    const uint8_t lead = (uint8_t) * (*text)++;
    int continuation_bytes = (lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0);
    uint32_t codepoint = continuation_bytes ? lead & (0x3fU >> continuation_bytes) : lead;
    for (; continuation_bytes > 0 && (**text & 0xc0) == 0x80; continuation_bytes--)
        codepoint = codepoint << 6 | (*(*text)++ & 0x3f);
    return codepoint;
}

static void draw_run(const painter *painter, SDL_FRect box, float size, uint32_t color, const char *text,
                     const char *end)
{
    const int baseline = to_pixels(painter, box.y + box.h / 2 + size * BASELINE);
    const int right = to_pixels(painter, box.x + box.w) + 1;
    for (int pen = to_pixels(painter, box.x); text < end;) {
        const glyph *glyph = font_glyph(painter->font, next_codepoint(&text), to_pixels(painter, size));
        const SDL_Rect target = {pen + glyph->box.x, baseline + glyph->box.y, glyph->box.w, glyph->box.h};
        pen += (int)glyph->advance;
        if (glyph->texture && pen <= right) {
            SDL_SetTextureColorMod(glyph->texture, color >> 16 & 0xff, color >> 8 & 0xff, color & 0xff);
            SDL_RenderCopy(painter->renderer, glyph->texture, NULL, &target);
        }
    }
}

static float next_advance(const painter *painter, const char **text)
{
    return font_glyph(painter->font, next_codepoint(text), to_pixels(painter, TEXT_SIZE))->advance /
           painter->scale;
}

float text_width(const painter *painter, const char *text)
{
    float width = 0;
    while (*text)
        width += next_advance(painter, &text);
    return width;
}

void paint_text(const painter *painter, SDL_FRect box, uint32_t color, const char *text)
{
    draw_run(painter, box, TEXT_SIZE, color, text, text + strlen(text));
}

void paint_text_right(const painter *painter, SDL_FRect box, uint32_t color, const char *text)
{
    const float width = fminf(text_width(painter, text), box.w);
    paint_text(painter, (SDL_FRect){box.x + box.w - width, box.y, width, box.h}, color, text);
}

void paint_title(const painter *painter, SDL_FRect box, uint32_t color, const char *text)
{
    draw_run(painter, box, TITLE_SIZE, color, text, text + strlen(text));
}

// A line ends at a newline, or else at the last space that fits, or else within a word too long for it.
static const char *line_end(const painter *painter, const char *line, float width)
{
    const char *end = line, *space = NULL;
    while (*end && *end != '\n') {
        const char *letter = end;
        space = *letter == ' ' ? letter : space;
        width -= next_advance(painter, &end);
        if (width < 0 && letter > line)
            return space ? space : letter;
    }
    return end;
}

float paint_paragraph(const painter *painter, SDL_FRect box, uint32_t color, const char *text)
{
    float height = 0;
    while (*text) {
        const char *end = line_end(painter, text, box.w);
        if (color)
            draw_run(painter, (SDL_FRect){box.x, box.y + height, box.w, LINE_HEIGHT}, TEXT_SIZE, color, text,
                     end);
        height += LINE_HEIGHT;
        text = end + (*end == '\n' || *end == ' ');
    }
    return height;
}
