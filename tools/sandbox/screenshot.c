// Reads the renderer's pixels back and writes them to a file.
#include "screenshot.h"

#include "common/picture.h"
#include "sandbox.h"

#include <errno.h>

bool screenshot_save(sandbox *sandbox, const char *path)
{
    char name[NAME_SIZE];
    if (!path) {
        next_numbered_name(name, "png");
        path = name;
    }
    int width = 1, height = 1;
    SDL_GetRendererOutputSize(sandbox->painter.renderer, &width, &height);
    SDL_Surface *shot = SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_RGBA32);
    const char *cause = NULL;
    if (!shot || SDL_RenderReadPixels(sandbox->painter.renderer, NULL, shot->format->format, shot->pixels,
                                      shot->pitch) != 0)
        cause = SDL_GetError();
    else if (!picture_save(path, shot->pixels, width, height))
        cause = strerror(errno);
    SDL_FreeSurface(shot);

    if (cause)
        notify_error(&sandbox->notification, "%s: cannot save the screenshot: %s", path, cause);
    else
        notify_info(&sandbox->notification, "Saved %s", path);
    return !cause;
}
