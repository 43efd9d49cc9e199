// The last thing that the user was told. It shows in the window and goes to standard error.
#pragma once

#include "kit.h"
#include "scene/scene.h"

typedef struct notice {
    char text[SCENE_MESSAGE_SIZE];
    bool is_error;
    double since;
} notice;

// News fades by itself. An error stays until it is dismissed or replaced.
PRINTF_LIKE(2) void notice_news(notice *notice, const char *format, ...);
PRINTF_LIKE(2) void notice_error(notice *notice, const char *format, ...);

// Gives whether `status` is SILT_OK, and shows the library's message if not.
bool notice_check(notice *notice, silt_status status);

void notice_dismiss(notice *notice);
bool notice_is_shown(const notice *notice);
