// The joints layer of the picture.
#pragma once

#include "render/canvas.h"

// Lists the joints that may show in the picture. Returns false if memory runs out.
bool sl_find_joints_in_view(silt_world *world, const canvas *canvas, joint_list *joints);

void sl_draw_joints(const strip *strip, const joint_list *joints);
