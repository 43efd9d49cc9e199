// Draws the help panel, the scene menu and the notification.
#include "panels.h"

#include "keys.h"
#include "overlays.h"
#include "sandbox.h"

// Sizes in points.
enum {
    NOTIFICATION_WIDTH = 720,
    HELP_WIDTH = 860,
    KEY_WIDTH = 112,
    MENU_WIDTH = 680,
    MENU_ROW_HEIGHT = 52,
    DIALOG_PADDING = 24,
    DIALOG_TITLE_HEIGHT = 40
};

static const uint32_t COLOR_DIMMED = 0x90000000;

static const char *const MOUSE_HELP[][2] = {
    {"Left button", "Use the tool"},
    {"Right drag", "Pan; so do the arrow keys"},
    {"Wheel", "Zoom"},
    {"Ctrl+wheel", "Change the brush size"},
    {"Drop a file", "Open it, and reload when it is saved"},
};

static void draw_notification(sandbox *sandbox)
{
    const painter *painter = &sandbox->painter;
    const notification *notification = &sandbox->notification;
    const SDL_FRect area = inset(sandbox->area, 2 * MARGIN, 2 * MARGIN);
    SDL_FRect box = {
        .w = fminf(text_width(painter, notification->text) + 1, fminf(NOTIFICATION_WIDTH, area.w))};
    box.h = paint_paragraph(painter, box, 0, notification->text);
    box.x = area.x + (area.w - box.w) / 2;
    box.y = area.y + area.h - box.h;
    const SDL_FRect card = inset(box, -MARGIN, -MARGIN / 2.0F);
    paint_rounded_rect(painter, card, notification->is_error ? COLOR_ERROR : COLOR_CARD);
    paint_paragraph(painter, box, COLOR_TEXT, notification->text);
    if (notification->is_error)
        button_add(sandbox, card, (action){.run = dismiss});
}

// Dims the window, draws a card in its middle, and returns the rectangle for the card's content.
static SDL_FRect draw_dialog(sandbox *sandbox, const char *title, float width, float content_height)
{
    const SDL_FRect window = {0, 0, SIDEBAR_WIDTH + sandbox->area.w, sandbox->area.h + STATUS_HEIGHT};
    paint_rect(&sandbox->painter, window, COLOR_DIMMED);
    button_add(sandbox, window, (action){.run = dismiss});

    SDL_FRect card = {.w = fminf(width, window.w),
                      .h = content_height + DIALOG_TITLE_HEIGHT + 2 * DIALOG_PADDING};
    card.x = (window.w - card.w) / 2;
    card.y = fmaxf((window.h - card.h) / 2, 0);
    paint_rounded_rect(&sandbox->painter, card, COLOR_PANEL);
    button_add(sandbox, card, (action){0});

    const SDL_FRect content = inset(card, DIALOG_PADDING, DIALOG_PADDING);
    paint_title(&sandbox->painter, (SDL_FRect){content.x, content.y, content.w, TITLE_SIZE}, COLOR_TEXT,
                title);
    return (SDL_FRect){content.x, content.y + DIALOG_TITLE_HEIGHT, content.w, content_height};
}

static void help_line(const painter *painter, SDL_FRect *line, const char *key, const char *help)
{
    paint_text(painter, *line, COLOR_ACCENT, key);
    paint_text(painter, (SDL_FRect){line->x + KEY_WIDTH, line->y, line->w - KEY_WIDTH, line->h}, COLOR_TEXT,
               help);
    line->y += line->h;
}

static void named_help_line(const painter *painter, SDL_FRect *line, SDL_Keycode key, const char *name,
                            const char *help)
{
    char label[NAME_SIZE];
    snprintf(label, sizeof label, "%s   %s", SDL_GetKeyName(key), name);
    help_line(painter, line, label, help);
}

static void draw_help(sandbox *sandbox)
{
    const painter *painter = &sandbox->painter;
    const int left_lines = (int)LENGTH_OF(MOUSE_HELP) + 1 + TOOL_COUNT + 1 + OVERLAY_COUNT;
    int right_lines = 0;
    for (int i = 0; i < COMMAND_COUNT; i++)
        right_lines += COMMANDS[i].help != NULL;
    const float lines = (float)SDL_max(left_lines, right_lines);
    const float row_height =
        fminf(LINE_HEIGHT + 2, (sandbox->area.h - DIALOG_TITLE_HEIGHT - DIALOG_PADDING) / lines);
    const SDL_FRect content = draw_dialog(sandbox, "Help", HELP_WIDTH, lines * row_height);

    SDL_FRect line = {content.x, content.y, content.w / 2, row_height};
    for (size_t i = 0; i < LENGTH_OF(MOUSE_HELP); i++)
        help_line(painter, &line, MOUSE_HELP[i][0], MOUSE_HELP[i][1]);
    line.y += row_height;
    for (int i = 0; i < TOOL_COUNT; i++)
        named_help_line(painter, &line, TOOLS[i].key, TOOLS[i].name, TOOLS[i].help);
    line.y += row_height;
    for (int i = 0; i < OVERLAY_COUNT; i++)
        named_help_line(painter, &line, OVERLAYS[i].key, OVERLAYS[i].name, OVERLAYS[i].help);

    line = (SDL_FRect){content.x + content.w / 2 + MARGIN, content.y, content.w / 2, row_height};
    for (int i = 0; i < COMMAND_COUNT; i++) {
        char label[NAME_SIZE];
        const bool moved = key_label_moved_pair(COMMANDS[i].key, label, sizeof label);
        if (COMMANDS[i].help)
            help_line(painter, &line, moved ? label : COMMANDS[i].key_name, COMMANDS[i].help);
    }
}

static void draw_menu(sandbox *sandbox)
{
    const painter *painter = &sandbox->painter;
    const catalog *catalog = &sandbox->catalog;
    const float row_height =
        fminf(MENU_ROW_HEIGHT, (sandbox->area.h - 3 * DIALOG_TITLE_HEIGHT) / (float)(catalog->count + 1));
    const SDL_FRect content =
        draw_dialog(sandbox, "Scenes", MENU_WIDTH, (float)catalog->count * row_height + 2 * MARGIN);
    SDL_FRect row = {content.x, content.y, content.w, row_height - MARGIN / 2.0F};
    for (int i = 0; i < catalog->count; i++) {
        button_draw(sandbox, row, (action){.run = open_scene, i}, i == sandbox->selected_scene);
        const SDL_FRect text = inset(row, MARGIN, 0);
        paint_text(painter, text, COLOR_ACCENT, catalog->scenes[i].title);
        paint_text(painter, (SDL_FRect){text.x + KEY_WIDTH, text.y, text.w - KEY_WIDTH, text.h}, COLOR_TEXT,
                   catalog->scenes[i].summary);
        row.y += row_height;
    }
    paint_text(painter, (SDL_FRect){row.x, row.y, row.w, 2 * MARGIN}, COLOR_FAINT,
               "Drop a map or a scene of your own on the window to open it.");
}

void panels_draw(sandbox *sandbox)
{

    if (sandbox->dialog == DIALOG_HELP)
        draw_help(sandbox);
    if (sandbox->dialog == DIALOG_SCENES)
        draw_menu(sandbox);
    if (notification_is_shown(&sandbox->notification))
        draw_notification(sandbox);
}
