// Pans, zooms and fits the sandbox's view.
#include "camera.h"

static const float MIN_ZOOM = 1.0F / 8192, MAX_ZOOM = 64;

silt_point camera_to_world(const camera *camera, SDL_FPoint screen)
{
    return (silt_point){camera->origin.x + ((double)screen.x - camera->viewport.x) / camera->zoom,
                        camera->origin.y + ((double)screen.y - camera->viewport.y) / camera->zoom};
}

SDL_FPoint camera_to_screen(const camera *camera, silt_point position)
{
    return (SDL_FPoint){(float)(camera->viewport.x + (position.x - camera->origin.x) * camera->zoom),
                        (float)(camera->viewport.y + (position.y - camera->origin.y) * camera->zoom)};
}

silt_rect camera_view(const camera *camera, float margin)
{
    // Anything smaller than a screen pixel is drawn one pixel large, so the margin grows as the camera zooms
    // out.
    const double padding = margin + 1 + 2 / camera->zoom, limit = 2.0 * SILT_MAX_WORLD_SIZE;
    const double left = fmax(camera->origin.x - padding, -limit),
                 top = fmax(camera->origin.y - padding, -limit);
    return (silt_rect){
        (int32_t)left, (int32_t)top,
        (int32_t)(fmin(camera->origin.x + camera->viewport.w / (double)camera->zoom + padding, limit) - left),
        (int32_t)(fmin(camera->origin.y + camera->viewport.h / (double)camera->zoom + padding, limit) - top)};
}

bool camera_equals(const camera *a, const camera *b)
{
    return SDL_RectEquals(&a->viewport, &b->viewport) && a->origin.x == b->origin.x &&
           a->origin.y == b->origin.y && a->zoom == b->zoom;
}

void camera_pan(camera *camera, float dx, float dy)
{
    camera->origin.x -= (double)dx / camera->zoom;
    camera->origin.y -= (double)dy / camera->zoom;
    camera->fits_world = false;
}

void camera_zoom(camera *camera, float factor, SDL_FPoint pivot)
{
    const silt_point anchor = camera_to_world(camera, pivot);
    camera->zoom = SDL_clamp(camera->zoom * factor, MIN_ZOOM, MAX_ZOOM);
    const SDL_FPoint moved = camera_to_screen(camera, anchor);
    camera_pan(camera, pivot.x - moved.x, pivot.y - moved.y);
}

void camera_set_viewport(camera *camera, SDL_Rect viewport, const silt_world_config *world)
{
    silt_point centre = {world->width / 2.0, world->height / 2.0};
    if (camera->fits_world) {
        const float zoom =
            fminf((float)viewport.w / (float)world->width, (float)viewport.h / (float)world->height);
        camera->zoom = SDL_clamp(zoom, MIN_ZOOM, MAX_ZOOM);
    } else {
        const silt_point view_centre = {camera->origin.x + camera->viewport.w / 2.0 / camera->zoom,
                                        camera->origin.y + camera->viewport.h / 2.0 / camera->zoom};
        centre = (silt_point){SDL_clamp(view_centre.x, 0, world->width),
                              SDL_clamp(view_centre.y, 0, world->height)};
        // Leave a still camera alone. Rounding errors would move it slightly and force a full redraw.
        if (SDL_RectEquals(&viewport, &camera->viewport) && centre.x == view_centre.x &&
            centre.y == view_centre.y)
            return;
    }
    camera->viewport = viewport;
    camera->origin =
        (silt_point){centre.x - viewport.w / 2.0 / camera->zoom, centre.y - viewport.h / 2.0 / camera->zoom};
}
