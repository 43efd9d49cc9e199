// The harbour map, with its tower, and the pictures of its boat and its car.
#pragma once

#include "canvas.h"

void draw_harbor(canvas *canvas);
void draw_boat(canvas *canvas);
void draw_car(canvas *canvas);
