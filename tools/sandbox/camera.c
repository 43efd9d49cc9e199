// Panning, zooming and fitting the sandbox's view.
#include "camera.h"

static const float MIN_ZOOM = 1.0F / 8192, MAX_ZOOM = 64;

silt_point camera_to_world(const camera *camera, SDL_FPoint screen)
{
    return (silt_point){camera->origin.x + ((double)screen.x - camera->port.x) / camera->zoom,
                        camera->origin.y + ((double)screen.y - camera->port.y) / camera->zoom};
}

SDL_FPoint camera_to_screen(const camera *camera, silt_point place)
{
    return (SDL_FPoint){(float)(camera->port.x + (place.x - camera->origin.x) * camera->zoom),
                        (float)(camera->port.y + (place.y - camera->origin.y) * camera->zoom)};
}

silt_rect camera_view(const camera *camera, float margin)
{
    // What is smaller than a screen pixel is drawn as large as one.
    const double reach = margin + 1 + 2 / camera->zoom, most = 2.0 * SILT_MAX_WORLD_SIZE;
    const double left = fmax(camera->origin.x - reach, -most), top = fmax(camera->origin.y - reach, -most);
    return (silt_rect){
        (int32_t)left, (int32_t)top,
        (int32_t)(fmin(camera->origin.x + camera->port.w / (double)camera->zoom + reach, most) - left),
        (int32_t)(fmin(camera->origin.y + camera->port.h / (double)camera->zoom + reach, most) - top)};
}

bool camera_equals(const camera *a, const camera *b)
{
    return SDL_RectEquals(&a->port, &b->port) && a->origin.x == b->origin.x && a->origin.y == b->origin.y &&
           a->zoom == b->zoom;
}

void camera_pan(camera *camera, float dx, float dy)
{
    camera->origin.x -= (double)dx / camera->zoom;
    camera->origin.y -= (double)dy / camera->zoom;
    camera->fitted = false;
}

void camera_zoom(camera *camera, float factor, SDL_FPoint pivot)
{
    const silt_point held = camera_to_world(camera, pivot);
    camera->zoom = SDL_clamp(camera->zoom * factor, MIN_ZOOM, MAX_ZOOM);
    const SDL_FPoint moved = camera_to_screen(camera, held);
    camera_pan(camera, pivot.x - moved.x, pivot.y - moved.y);
}

void camera_settle(camera *camera, SDL_Rect port, const silt_world_config *world)
{
    silt_point centre = {world->width / 2.0, world->height / 2.0};
    if (camera->fitted) {
        const float zoom = fminf((float)port.w / (float)world->width, (float)port.h / (float)world->height);
        camera->zoom = SDL_clamp(zoom, MIN_ZOOM, MAX_ZOOM);
    } else {
        const silt_point seen = {camera->origin.x + camera->port.w / 2.0 / camera->zoom,
                                 camera->origin.y + camera->port.h / 2.0 / camera->zoom};
        centre = (silt_point){SDL_clamp(seen.x, 0, world->width), SDL_clamp(seen.y, 0, world->height)};
        // Rounding would otherwise nudge a camera at rest, and have the whole picture drawn again.
        if (SDL_RectEquals(&port, &camera->port) && centre.x == seen.x && centre.y == seen.y)
            return;
    }
    camera->port = port;
    camera->origin =
        (silt_point){centre.x - port.w / 2.0 / camera->zoom, centre.y - port.h / 2.0 / camera->zoom};
}
