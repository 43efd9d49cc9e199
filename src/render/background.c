// Fills the picture with the colour of the air, at half brightness beyond the world's edges.
#include "render/background.h"

void sl_draw_background(const strip *strip)
{
    const canvas *canvas = strip->canvas;
    const box bounds = canvas->world->terrain.bounds;
    const uint32_t inside = (canvas->view.background & OPAQUE_ALPHA) | swap_red_blue(canvas->view.background);
    const uint32_t beyond = (inside & OPAQUE_ALPHA) | ((inside >> 1) & 0x7f7f7f);
    bool was_within = false;
    for (int32_t y = strip->part.y0; y < strip->part.y1; y++) {
        const int32_t world_y = strip->rows[y - strip->part.y0];
        const bool is_within = world_y >= bounds.y0 && world_y < bounds.y1;
        if (y > strip->part.y0 && is_within == was_within)
            memcpy(row_at(canvas, y), row_at(canvas, y - 1), (size_t)canvas->view.width * BYTES_PER_PIXEL);
        else
            for (int32_t x = 0; x < canvas->view.width; x++)
                put_color(canvas, x, y,
                          box_holds(bounds, (cell){canvas->columns[x], world_y}) ? inside : beyond);
        was_within = is_within;
    }
}
