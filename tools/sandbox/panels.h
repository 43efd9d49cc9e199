// The panels that are drawn over the view: the help, the scene menu and the notification.
#pragma once

#include "commands.h"

typedef enum dialog {
    DIALOG_NONE,
    DIALOG_HELP,
    DIALOG_SCENES
} dialog;

void panels_draw(sandbox *sandbox);
