// The sidebar: tools, brush, materials, overlays and the main commands.
#include "sandbox.h"

enum {
    COLUMNS = 2,
    GAP = 3,
    PADDING = 7,
    ROW_HEIGHT = 23,
    HEADING_HEIGHT = 23,
    TITLE_HEIGHT = 26,
    SWATCH_SIZE = 12,
    INNER_WIDTH = SIDEBAR_WIDTH - 2 * MARGIN
};

// Where the next button goes.
typedef struct flow {
    sandbox *sandbox;
    float y;
    int column;
} flow;

static SDL_FRect next_row(flow *flow, float height)
{
    const float top = flow->y + (flow->column ? ROW_HEIGHT + GAP : 0);
    flow->column = 0;
    flow->y = top + height;
    return (SDL_FRect){MARGIN, top, INNER_WIDTH, height};
}

static SDL_FRect next_cell(flow *flow)
{
    const float pitch = (float)(INNER_WIDTH + GAP) / COLUMNS;
    const SDL_FRect cell = {MARGIN + (float)flow->column * pitch, flow->y, pitch - GAP, ROW_HEIGHT};
    if (++flow->column == COLUMNS)
        next_row(flow, 0);
    return cell;
}

static void heading(flow *flow, const char *text)
{
    next_row(flow, GAP);
    ink_text(&flow->sandbox->ink, next_row(flow, HEADING_HEIGHT), COLOR_FAINT, text);
}

static void keyed_button(flow *flow, const char *label, SDL_Keycode key, action action, bool chosen)
{
    const SDL_FRect cell = next_cell(flow);
    button_draw(flow->sandbox, cell, action, chosen);
    ink_text(&flow->sandbox->ink, inset(cell, PADDING, 0), chosen ? COLOR_ACCENT : COLOR_TEXT, label);
    ink_text_right(&flow->sandbox->ink, inset(cell, PADDING, 0), COLOR_FAINT,
                   key == SDLK_BACKSPACE ? "Bksp" : SDL_GetKeyName(key));
}

static void draw_brush_size(flow *flow)
{
    sandbox *sandbox = flow->sandbox;
    char text[32];
    snprintf(text, sizeof text, "BRUSH   %.0f px", (double)sandbox->hand.gesture.radius);
    heading(flow, text);
    keyed_button(flow, "Smaller", SDLK_LEFTBRACKET, (action){.run = resize_brush, -1}, false);
    keyed_button(flow, "Larger", SDLK_RIGHTBRACKET, (action){.run = resize_brush, 1}, false);
}

static void draw_material(flow *flow, uint32_t id)
{
    sandbox *sandbox = flow->sandbox;
    const silt_material *material = &sandbox->stage.survey.materials[id];
    const int tool = sandbox->hand.gesture.tool;
    const bool chosen = id == sandbox->hand.gesture.material;
    const SDL_FRect cell = next_cell(flow);
    button_draw(sandbox, cell, (action){.run = choose_material, (int)id},
                chosen && (tool == TOOL_PAINT || tool == TOOL_POUR));
    const SDL_FRect swatch = {cell.x + GAP + 1, cell.y + (cell.h - SWATCH_SIZE) / 2, SWATCH_SIZE,
                              SWATCH_SIZE};
    ink_rounded(&sandbox->ink, swatch, material->color | COLOR_OPAQUE);
    const float indent = SWATCH_SIZE + 2 * (GAP + 1);
    ink_text(&sandbox->ink, (SDL_FRect){cell.x + indent, cell.y, cell.w - indent, cell.h},
             chosen ? COLOR_ACCENT : COLOR_TEXT, material->name);
}

void sidebar_draw(sandbox *sandbox)
{
    const SDL_FRect panel = {0, 0, SIDEBAR_WIDTH, sandbox->area.h + STATUS_HEIGHT};
    ink_rect(&sandbox->ink, panel, COLOR_PANEL);
    button_add(sandbox, panel, (action){0});

    flow flow = {sandbox, MARGIN - sandbox->sidebar_scroll, 0};
    const SDL_FRect title = next_row(&flow, TITLE_HEIGHT);
    ink_title(&sandbox->ink, title, COLOR_ACCENT, "Silt");
    ink_text_right(&sandbox->ink, (SDL_FRect){title.x + title.w / 4, title.y, title.w * 3 / 4, title.h},
                   COLOR_FAINT, base_name(sandbox->stage.path));

    heading(&flow, "TOOLS");
    for (int i = 0; i < TOOL_COUNT; i++)
        keyed_button(&flow,
                     TOOLS[i].variants ? TOOLS[i].variants[sandbox->hand.gesture.variant] : TOOLS[i].name,
                     TOOLS[i].key, (action){.run = choose_tool, i}, i == sandbox->hand.gesture.tool);
    draw_brush_size(&flow);
    heading(&flow, "MATERIALS");
    for (uint32_t id = 0; id < sandbox->stage.survey.material_count; id++)
        draw_material(&flow, id);
    heading(&flow, "OVERLAYS");
    for (int i = 0; i < OVERLAY_COUNT; i++)
        keyed_button(&flow, OVERLAYS[i].name, OVERLAYS[i].key, (action){.run = toggle_overlay, i},
                     sandbox->overlays >> i & 1);
    heading(&flow, "WORLD");
    for (const command *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++)
        if (command->button)
            keyed_button(&flow, command->button, command->key, command->action,
                         command->key == SDLK_SPACE && sandbox->stage.paused);

    next_row(&flow, MARGIN);
    const float overflow = flow.y + sandbox->sidebar_scroll - panel.h;
    sandbox->sidebar_scroll = fmaxf(fminf(sandbox->sidebar_scroll, overflow), 0);
}
