// Draws a view of the world and saves it.
#include "cli/camera.h"

#include "common/picture.h"

#include <math.h>
#include <stdlib.h>

// By default a picture has the view's own size, scaled down if a side is longer than this.
static const double MAX_DEFAULT_SIDE = 4096;

bool parse_camera_view(const option_spec *option, const char *text, void *member)
{
    uint32_t numbers[4];
    if (parse_numbers(option, text, ',', numbers, 4) != 4)
        return false;
    *(silt_rect *)member =
        (silt_rect){(int32_t)numbers[0], (int32_t)numbers[1], (int32_t)numbers[2], (int32_t)numbers[3]};
    return numbers[2] > 0 && numbers[3] > 0;
}

bool parse_camera_size(const option_spec *option, const char *text, void *member)
{
    return parse_numbers(option, text, 'x', member, 2) == 2;
}

static bool set_up_view(const camera *camera, const silt_world *world, silt_view *view)
{
    silt_world_config config;
    if (!check_library(silt_world_get_config(world, &config, sizeof config)))
        return false;
    const silt_rect rect = camera->view.width ? camera->view : (silt_rect){0, 0, config.width, config.height};
    const double scale = fmin(1, MAX_DEFAULT_SIDE / fmax(rect.width, rect.height));
    const int32_t width = (int32_t)(camera->size[0] ? camera->size[0] : ceil(rect.width * scale));
    const int32_t height = (int32_t)(camera->size[1] ? camera->size[1] : ceil(rect.height * scale));
    silt_view_init(view, sizeof *view, width, height);
    return check_library(silt_view_fit(view, rect));
}

bool camera_save_picture(const camera *camera, silt_world *world, const char *path)
{
    silt_view view;
    if (!set_up_view(camera, world, &view))
        return false;
    const size_t pitch = (size_t)view.width * 4;
    uint8_t *rgba = calloc((size_t)view.height, pitch);
    const bool ok = check_memory(rgba) && check_library(silt_draw(world, &view, rgba, pitch)) &&
                    check_file(picture_save(path, rgba, view.width, view.height), path);
    free(rgba);
    return ok;
}
