// The sidebar: tools, brush, materials, overlays and the main commands.
#include "sidebar.h"

#include "keys.h"
#include "overlays.h"
#include "sandbox.h"

// Sizes are in points.
enum {
    COLUMNS = 2,
    GAP = 3,
    PADDING = 7,
    ROW_HEIGHT = 23,
    HEADING_HEIGHT = 23,
    TITLE_HEIGHT = 26,
    SWATCH_COLUMNS = 9,
    SWATCH_BORDER = 2,
    INNER_WIDTH = SIDEBAR_WIDTH - 2 * MARGIN
};

// Where the next button goes.
typedef struct layout {
    sandbox *sandbox;
    float y;
    int column;
} layout;

static SDL_FRect next_row(layout *layout, float height)
{
    const float top = layout->y + (layout->column ? ROW_HEIGHT + GAP : 0);
    layout->column = 0;
    layout->y = top + height;
    return (SDL_FRect){MARGIN, top, INNER_WIDTH, height};
}

static SDL_FRect next_cell(layout *layout)
{
    const float pitch = (float)(INNER_WIDTH + GAP) / COLUMNS;
    const SDL_FRect cell = {MARGIN + (float)layout->column * pitch, layout->y, pitch - GAP, ROW_HEIGHT};
    if (++layout->column == COLUMNS)
        next_row(layout, 0);
    return cell;
}

static void heading(layout *layout, const char *text)
{
    next_row(layout, GAP);
    paint_text(&layout->sandbox->painter, next_row(layout, HEADING_HEIGHT), COLOR_FAINT, text);
}

static void keyed_button(layout *layout, const char *label, SDL_Keycode key, action action, bool chosen)
{
    const SDL_FRect cell = next_cell(layout);
    button_draw(layout->sandbox, cell, action, chosen);
    paint_text(&layout->sandbox->painter, inset(cell, PADDING, 0), chosen ? COLOR_ACCENT : COLOR_TEXT, label);
    paint_text_right(&layout->sandbox->painter, inset(cell, PADDING, 0), COLOR_FAINT,
                     key == SDLK_BACKSPACE ? "Bksp" : key_label(key));
}

static void draw_brush_size(layout *layout)
{
    sandbox *sandbox = layout->sandbox;
    char text[32];
    snprintf(text, sizeof text, "BRUSH   %.0f px", (double)sandbox->toolbox.sample.radius);
    heading(layout, text);
    keyed_button(layout, "Smaller", SDLK_LEFTBRACKET, (action){.run = resize_brush, -1}, false);
    keyed_button(layout, "Larger", SDLK_RIGHTBRACKET, (action){.run = resize_brush, 1}, false);
}

// A grid of swatches. The heading names the one under the pointer, or else the chosen one.
static void draw_materials(layout *layout)
{
    sandbox *sandbox = layout->sandbox;
    const world_info *info = &sandbox->simulation.info;
    const uint32_t chosen = sandbox->toolbox.sample.material;
    const float pitch = (float)(INNER_WIDTH + GAP) / SWATCH_COLUMNS;
    heading(layout, "MATERIAL");
    const SDL_FRect label = {MARGIN, layout->y - HEADING_HEIGHT, INNER_WIDTH, HEADING_HEIGHT};
    uint32_t named = chosen;
    SDL_FRect cell = {0};
    for (uint32_t id = 0; id < info->material_count; id++) {
        if (id % SWATCH_COLUMNS == 0)
            cell = next_row(layout, pitch);
        cell = (SDL_FRect){MARGIN + (float)(id % SWATCH_COLUMNS) * pitch, cell.y, pitch - GAP, pitch - GAP};
        button_draw(sandbox, cell, (action){.run = choose_material, (int)id}, id == chosen);
        if (id == chosen)
            paint_rounded_rect(&sandbox->painter, cell, COLOR_ACCENT);
        paint_rounded_rect(&sandbox->painter, inset(cell, SWATCH_BORDER, SWATCH_BORDER),
                           info->materials[id].color | COLOR_OPAQUE);
        const button *hovered = button_under_pointer(sandbox);
        if (hovered && hovered->action.run == choose_material && hovered->rect.x == cell.x &&
            hovered->rect.y == cell.y)
            named = id;
    }
    if (named < info->material_count)
        paint_text_right(&sandbox->painter, label, named == chosen ? COLOR_ACCENT : COLOR_TEXT,
                         info->materials[named].name);
}

static bool is_switched_on(const simulation *simulation, SDL_Keycode key)
{
    return (key == SDLK_SPACE && simulation->paused) || (key == SDLK_l && simulation->info.config.collapse);
}

void sidebar_draw(sandbox *sandbox)
{
    const SDL_FRect panel = {0, 0, SIDEBAR_WIDTH, sandbox->area.h + STATUS_HEIGHT};
    paint_rect(&sandbox->painter, panel, COLOR_PANEL);
    button_add(sandbox, panel, (action){0});

    layout layout = {sandbox, MARGIN - sandbox->sidebar_scroll, 0};
    const SDL_FRect title = next_row(&layout, TITLE_HEIGHT);
    paint_title(&sandbox->painter, title, COLOR_ACCENT, "Silt");
    paint_text_right(&sandbox->painter, (SDL_FRect){title.x + title.w / 4, title.y, title.w * 3 / 4, title.h},
                     COLOR_FAINT, base_name(sandbox->simulation.path));

    heading(&layout, "TOOLS");
    for (int i = 0; i < TOOL_COUNT; i++)
        keyed_button(&layout,
                     TOOLS[i].variants ? TOOLS[i].variants[sandbox->toolbox.sample.variant] : TOOLS[i].name,
                     TOOLS[i].key, (action){.run = choose_tool, i}, i == sandbox->toolbox.sample.tool);
    draw_brush_size(&layout);
    draw_materials(&layout);
    heading(&layout, "OVERLAYS");
    for (int i = 0; i < OVERLAY_COUNT; i++)
        keyed_button(&layout, OVERLAYS[i].name, OVERLAYS[i].key, (action){.run = toggle_overlay, i},
                     sandbox->overlays >> i & 1);
    heading(&layout, "WORLD");
    for (const command *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++)
        if (command->button)
            keyed_button(&layout, command->button, command->key, command->action,
                         is_switched_on(&sandbox->simulation, command->key));

    next_row(&layout, MARGIN);
    const float overflow = layout.y + sandbox->sidebar_scroll - panel.h;
    sandbox->sidebar_scroll = fmaxf(fminf(sandbox->sidebar_scroll, overflow), 0);
}
