// Finds a font, and caches the glyphs that are rendered from it.
#include "font.h"

#include "font_file.h"
#include "truetype.h"

enum {
    CACHE_SIZE = 1021, // a prime, so that the sizes in use spread over it
    ASCII_COUNT = 128, // each size gets this many cache slots of its own
    BITMAP_WIDTH = 3,
    BITMAP_HEIGHT = 5,
    DOTS_PER_EM = 6
};

typedef struct cached_glyph {
    uint32_t codepoint;
    int size;
    glyph glyph;
} cached_glyph;

struct font {
    SDL_Renderer *renderer;
    unsigned char *file; // null for the built-in alphabet
    stbtt_fontinfo info;
    cached_glyph cache[CACHE_SIZE];
};

static const char *const FILES[] = {"DejaVuSans.ttf", "NotoSans-Regular.ttf", "LiberationSans-Regular.ttf",
                                    "Ubuntu-R.ttf",   "FreeSans.ttf",         "segoeui.ttf",
                                    "Arial.ttf"};

// The built-in glyphs, from ' ' to '_'. Each octal digit is a row of three dots, from the top down.
static const uint16_t BITMAP_GLYPHS[] = {
    000000, 022202, 055000, 057575, 036236, 051245, 025353, 022000, 012221, 042224, 052500, 002720, 000024,
    000700, 000002, 011244, 075557, 026227, 071747, 071317, 055711, 074717, 074757, 071122, 075757, 075717,
    002020, 002024, 012421, 007070, 042124, 061202, 075743, 025755, 065656, 034443, 065556, 074647, 074644,
    034553, 055755, 072227, 011152, 055655, 044447, 057755, 065555, 025552, 065644, 025563, 065655, 034216,
    072222, 055557, 055552, 055775, 055255, 055222, 071247, 064446, 044211, 031113, 025000, 000007};

static bool load(font *font, const char *path)
{
    size_t size = 0;
    font->file = SDL_LoadFile(path, &size);
    const int offset = font->file ? font_file_check(font->file, size) : -1;
    if (offset >= 0 && stbtt_InitFont(&font->info, font->file, offset))
        return true;
    SDL_free(font->file);
    font->file = NULL;
    return false;
}

static void load_system_font(font *font)
{
    for (size_t file = 0; file < LENGTH_OF(FILES) && !font->file; file++) {
        char path[PATH_SIZE];
        if (system_find_font(FILES[file], path, sizeof path))
            load(font, path);
    }
}

font *font_open(SDL_Renderer *renderer)
{
    font *font = calloc(1, sizeof *font);
    if (!font)
        return NULL;
    font->renderer = renderer;
    const char *chosen = getenv("SILT_FONT");
    if (chosen && (strcmp(chosen, "none") == 0 || load(font, chosen)))
        return font;
    if (chosen)
        fprintf(stderr, "%s: SILT_FONT names no TrueType font that can be read\n", chosen);
    load_system_font(font);
    return font;
}

static void release(cached_glyph *cached)
{
    if (cached->glyph.texture)
        SDL_DestroyTexture(cached->glyph.texture);
}

void font_close(font *font)
{
    if (!font)
        return;
    for (int i = 0; i < CACHE_SIZE; i++)
        release(&font->cache[i]);
    SDL_free(font->file);
    free(font);
}

static SDL_Texture *texture_from(SDL_Renderer *renderer, const uint8_t *coverage, int width, int height)
{
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_ARGB8888);
    if (!surface)
        return NULL;
    uint32_t *pixels = surface->pixels;
    for (int i = 0; i < width * height; i++)
        pixels[i] = (uint32_t)coverage[i] << 24 | 0xffffff;
    SDL_Texture *texture = SDL_CreateTextureFromSurface(renderer, surface);
    SDL_FreeSurface(surface);
    return texture;
}

static glyph outline_glyph(const font *font, int codepoint, int size)
{
    const float scale = stbtt_ScaleForMappingEmToPixels(&font->info, (float)size);
    int advance = 0;
    stbtt_GetCodepointHMetrics(&font->info, codepoint, &advance, NULL);
    glyph glyph = {.advance = roundf((float)advance * scale)};
    SDL_Rect *box = &glyph.box;
    uint8_t *coverage =
        stbtt_GetCodepointBitmap(&font->info, scale, scale, codepoint, &box->w, &box->h, &box->x, &box->y);
    if (coverage)
        glyph.texture = texture_from(font->renderer, coverage, box->w, box->h);
    stbtt_FreeBitmap(coverage, NULL);
    return glyph;
}

static glyph bitmap_glyph(const font *font, int codepoint, int size)
{
    const int capital = codepoint >= 'a' && codepoint <= 'z' ? codepoint - 'a' + 'A' : codepoint;
    const uint16_t dots = BITMAP_GLYPHS[(capital >= ' ' && capital <= '_' ? capital : '?') - ' '];
    uint8_t coverage[BITMAP_WIDTH * BITMAP_HEIGHT];
    for (size_t i = 0; i < sizeof coverage; i++)
        coverage[i] = dots >> (sizeof coverage - 1 - i) & 1 ? UINT8_MAX : 0;
    const int dot = SDL_max((size + DOTS_PER_EM / 2) / DOTS_PER_EM, 1);
    return (glyph){texture_from(font->renderer, coverage, BITMAP_WIDTH, BITMAP_HEIGHT),
                   {0, -BITMAP_HEIGHT * dot, BITMAP_WIDTH * dot, BITMAP_HEIGHT * dot},
                   (float)(BITMAP_WIDTH * dot + SDL_max(dot / 2, 1))};
}

const glyph *font_glyph(font *font, uint32_t codepoint, int size)
{
    cached_glyph *cached = &font->cache[(codepoint + ASCII_COUNT * (uint32_t)size) % CACHE_SIZE];
    if (cached->codepoint != codepoint || cached->size != size) {
        release(cached);
        const glyph rendered =
            font->file ? outline_glyph(font, (int)codepoint, size) : bitmap_glyph(font, (int)codepoint, size);
        *cached = (cached_glyph){codepoint, size, rendered};
    }
    return &cached->glyph;
}
