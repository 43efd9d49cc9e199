// Fits a view to a rectangle of the world.
#include "render/view.h"

#include "base/maths.h"

void sl_view_fit(silt_view *view, silt_rect rect)
{
    const float zoom = min_f((float)view->width / (float)max_i(rect.width, 1),
                             (float)view->height / (float)max_i(rect.height, 1));
    view->zoom = clamp_f(zoom, MIN_ZOOM, MAX_ZOOM);
    view->origin = (silt_point){rect.x + (rect.width - view->width / (double)view->zoom) / 2,
                                rect.y + (rect.height - view->height / (double)view->zoom) / 2};
}
