// The status bar, the notice, the help panel and the scene menu.
#include "sandbox.h"

#include <inttypes.h>

enum {
    NOTICE_WIDTH = 720,
    HELP_WIDTH = 860,
    KEY_WIDTH = 112,
    MENU_WIDTH = 680,
    MENU_ROW_HEIGHT = 52,
    DIALOG_PADDING = 24,
    DIALOG_TITLE_HEIGHT = 40
};

static const double SLOWED_BELOW = 0.9; // of real time
static const uint32_t COLOR_SHADE = 0x90000000;

static const char *const MOUSE_HELP[][2] = {
    {"Left button", "Use the tool"},
    {"Right drag", "Pan; so do the arrow keys"},
    {"Wheel", "Zoom"},
    {"Ctrl+wheel", "Change the brush size"},
    {"Drop a file", "Open it, and reload when it is saved"},
};

static void describe_state(const sandbox *sandbox, char *text, size_t size)
{
    const stage *stage = &sandbox->stage;
    if (stage->job.path[0])
        snprintf(text, size, "%s %.64s", stage->job.saves ? "Saving" : "Opening", base_name(stage->job.path));
    else if (stage->paused)
        snprintf(text, size, "Paused");
    else if (stage->speed < SLOWED_BELOW && !stage->lockstep)
        snprintf(text, size, "Slowed to %.0f%%", stage->speed * 100);
    else
        snprintf(text, size, "Running");
}

// Writes at the left of `bar`, and leaves the rest of it for the next field.
static void status_field(const ink *ink, SDL_FRect *bar, uint32_t color, const char *text)
{
    ink_text(ink, *bar, color, text);
    const float taken = ink_width(ink, text) + 2 * MARGIN;
    bar->x += taken;
    bar->w -= taken;
}

static void draw_status(sandbox *sandbox)
{
    const ink *ink = &sandbox->ink;
    const survey *survey = &sandbox->stage.survey;
    const silt_stats *stats = &survey->stats;
    SDL_FRect bar = {sandbox->area.x, sandbox->area.h, sandbox->area.w, STATUS_HEIGHT};
    ink_rect(ink, bar, COLOR_PANEL);
    button_add(sandbox, bar, (action){0});
    bar = inset(bar, MARGIN, 0);

    char text[256];
    describe_state(sandbox, text, sizeof text);
    status_field(ink, &bar, COLOR_ACCENT, text);
    snprintf(text, sizeof text,
             "step %" PRIu64 "     %.2f ms on %u thread%s     %" PRIu64 " bodies, %" PRIu64
             " awake     %" PRIu64 " particles     %" PRIu64 " awake tiles",
             stats->step, (double)graph_step_milliseconds(&sandbox->graph), stats->threads,
             stats->threads == 1 ? "" : "s", stats->bodies, stats->awake_bodies, stats->particles,
             stats->awake_tiles);
    status_field(ink, &bar, COLOR_TEXT, text);

    const silt_point place = camera_to_world(&sandbox->camera, sandbox->pointer);
    int length = 0;
    if (holds(sandbox->area, in_points(sandbox, sandbox->pointer)))
        length =
            snprintf(text, sizeof text, "%s at %.0f, %.0f     ",
                     survey->materials[sandbox->material_under_pointer].name, floor(place.x), floor(place.y));
    snprintf(text + length, sizeof text - (size_t)length, "zoom %.3g", (double)sandbox->camera.zoom);
    ink_text_right(ink, bar, COLOR_FAINT, text);
}

static void draw_notice(sandbox *sandbox)
{
    const ink *ink = &sandbox->ink;
    const notice *notice = &sandbox->notice;
    const SDL_FRect area = inset(sandbox->area, 2 * MARGIN, 2 * MARGIN);
    SDL_FRect box = {.w = fminf(ink_width(ink, notice->text) + 1, fminf(NOTICE_WIDTH, area.w))};
    box.h = ink_paragraph(ink, box, 0, notice->text);
    box.x = area.x + (area.w - box.w) / 2;
    box.y = area.y + area.h - box.h;
    const SDL_FRect card = inset(box, -MARGIN, -MARGIN / 2.0F);
    ink_rounded(ink, card, notice->is_error ? COLOR_ERROR : COLOR_CARD);
    ink_paragraph(ink, box, COLOR_TEXT, notice->text);
    if (notice->is_error)
        button_add(sandbox, card, (action){.run = dismiss});
}

// Shades the window, draws a card in its middle, and gives the room for the card's content.
static SDL_FRect draw_dialog(sandbox *sandbox, const char *title, float width, float content_height)
{
    const SDL_FRect window = {0, 0, SIDEBAR_WIDTH + sandbox->area.w, sandbox->area.h + STATUS_HEIGHT};
    ink_rect(&sandbox->ink, window, COLOR_SHADE);
    button_add(sandbox, window, (action){.run = dismiss});

    SDL_FRect card = {.w = fminf(width, window.w),
                      .h = content_height + DIALOG_TITLE_HEIGHT + 2 * DIALOG_PADDING};
    card.x = (window.w - card.w) / 2;
    card.y = fmaxf((window.h - card.h) / 2, 0);
    ink_rounded(&sandbox->ink, card, COLOR_PANEL);
    button_add(sandbox, card, (action){0});

    const SDL_FRect room = inset(card, DIALOG_PADDING, DIALOG_PADDING);
    ink_title(&sandbox->ink, (SDL_FRect){room.x, room.y, room.w, TITLE_SIZE}, COLOR_TEXT, title);
    return (SDL_FRect){room.x, room.y + DIALOG_TITLE_HEIGHT, room.w, content_height};
}

static void help_line(const ink *ink, SDL_FRect *line, const char *key, const char *help)
{
    ink_text(ink, *line, COLOR_ACCENT, key);
    ink_text(ink, (SDL_FRect){line->x + KEY_WIDTH, line->y, line->w - KEY_WIDTH, line->h}, COLOR_TEXT, help);
    line->y += line->h;
}

static void named_help_line(const ink *ink, SDL_FRect *line, SDL_Keycode key, const char *name,
                            const char *help)
{
    char label[NAME_SIZE];
    snprintf(label, sizeof label, "%s   %s", SDL_GetKeyName(key), name);
    help_line(ink, line, label, help);
}

static void draw_help(sandbox *sandbox)
{
    const ink *ink = &sandbox->ink;
    const int left_lines = (int)LENGTH_OF(MOUSE_HELP) + 1 + TOOL_COUNT + 1 + OVERLAY_COUNT;
    int right_lines = 0;
    for (int i = 0; i < COMMAND_COUNT; i++)
        right_lines += COMMANDS[i].help != NULL;
    const float lines = (float)SDL_max(left_lines, right_lines);
    const float pitch =
        fminf(LINE_HEIGHT + 2, (sandbox->area.h - DIALOG_TITLE_HEIGHT - DIALOG_PADDING) / lines);
    const SDL_FRect room = draw_dialog(sandbox, "Help", HELP_WIDTH, lines * pitch);

    SDL_FRect line = {room.x, room.y, room.w / 2, pitch};
    for (size_t i = 0; i < LENGTH_OF(MOUSE_HELP); i++)
        help_line(ink, &line, MOUSE_HELP[i][0], MOUSE_HELP[i][1]);
    line.y += pitch;
    for (int i = 0; i < TOOL_COUNT; i++)
        named_help_line(ink, &line, TOOLS[i].key, TOOLS[i].name, TOOLS[i].help);
    line.y += pitch;
    for (int i = 0; i < OVERLAY_COUNT; i++)
        named_help_line(ink, &line, OVERLAYS[i].key, OVERLAYS[i].name, OVERLAYS[i].help);

    line = (SDL_FRect){room.x + room.w / 2 + MARGIN, room.y, room.w / 2, pitch};
    for (int i = 0; i < COMMAND_COUNT; i++)
        if (COMMANDS[i].help)
            help_line(ink, &line, COMMANDS[i].key_name, COMMANDS[i].help);
}

static void draw_menu(sandbox *sandbox)
{
    const ink *ink = &sandbox->ink;
    const catalog *catalog = &sandbox->catalog;
    const float pitch =
        fminf(MENU_ROW_HEIGHT, (sandbox->area.h - 3 * DIALOG_TITLE_HEIGHT) / (float)(catalog->count + 1));
    const SDL_FRect room =
        draw_dialog(sandbox, "Scenes", MENU_WIDTH, (float)catalog->count * pitch + 2 * MARGIN);
    SDL_FRect row = {room.x, room.y, room.w, pitch - MARGIN / 2.0F};
    for (int i = 0; i < catalog->count; i++) {
        button_draw(sandbox, row, (action){.run = open_scene, i}, i == sandbox->chosen_scene);
        const SDL_FRect text = inset(row, MARGIN, 0);
        ink_text(ink, text, COLOR_ACCENT, catalog->scenes[i].title);
        ink_text(ink, (SDL_FRect){text.x + KEY_WIDTH, text.y, text.w - KEY_WIDTH, text.h}, COLOR_TEXT,
                 catalog->scenes[i].summary);
        row.y += pitch;
    }
    ink_text(ink, (SDL_FRect){row.x, row.y, row.w, 2 * MARGIN}, COLOR_FAINT,
             "Drop a map or a scene of your own on the window to open it.");
}

void panels_draw(sandbox *sandbox)
{
    draw_status(sandbox);
    if (sandbox->dialog == DIALOG_HELP)
        draw_help(sandbox);
    if (sandbox->dialog == DIALOG_SCENES)
        draw_menu(sandbox);
    if (notice_is_shown(&sandbox->notice))
        draw_notice(sandbox);
}
