// The kernel that copies the terrain around some particles into a window.
#include "particles/terrain_window.h"

#include "particles/terrain_strip.h"

bool KERNEL(sl_open_window)(terrain_window *window, const terrain *terrain, box area, mask_kind other)
{
    const int32_t height = area.y1 - area.y0, strips = max_i((area.x1 - area.x0 - 1) / STRIP_PITCH, 1);
    const int32_t words = strips * height;
    if (words > WINDOW_WORDS)
        return false;
    window->area = area;
    window->strips = strips;
    for (int32_t strip = 0; strip < strips; strip++) {
        const int32_t left = area.x0 + strip * STRIP_PITCH;
        read_strip(terrain, (box){left, area.y0, min_i(left + TILE, area.x1), area.y1}, other,
                   terrain->bounds, &window->levels[0][(ptrdiff_t)strip * height]);
    }
    // The last words of a level take in rows beyond their strip, but no box inside the area looks them up.
    for (int32_t level = 0; level < WINDOW_LEVELS; level++) {
        uint64_t *own = window->levels[level];
        memset(&own[words], 0, sizeof *own * (1 << WINDOW_LEVELS) / 2);
        for (int32_t i = 0; i < words && level + 1 < WINDOW_LEVELS; i++)
            window->levels[level + 1][i] = own[i] | own[i + (1 << level)];
    }
    return true;
}
