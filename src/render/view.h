// The limits of a view, and fitting a view to a rectangle.
#pragma once

#include <silt/draw.h>

// The range of a view's zoom, as silt_view documents it.
#define MIN_ZOOM (1.0F / 65536)
#define MAX_ZOOM 256.0F

enum {
    MAX_PICTURE_SIDE = 32768 // px
};

// Sets the origin and the zoom so that `rect` fills the view and is centred in it.
void sl_view_fit(silt_view *view, silt_rect rect);
