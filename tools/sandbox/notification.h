// The latest message for the user. It is shown in the window and written to standard error.
#pragma once

#include "scene/scene.h"
#include "util.h"

typedef struct notification {
    char text[SCENE_MESSAGE_SIZE];
    bool is_error;
    double posted_at;
} notification;

// Information disappears after a few seconds. An error stays until it is dismissed or replaced.
PRINTF_LIKE(2) void notify_info(notification *notification, const char *format, ...);
PRINTF_LIKE(2) void notify_error(notification *notification, const char *format, ...);

// Returns whether `status` is SILT_OK, and shows the library's error message if it is not.
bool notify_if_failed(notification *notification, silt_status status);

void notification_dismiss(notification *notification);
bool notification_is_shown(const notification *notification);
