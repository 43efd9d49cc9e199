// Posts notifications and decides how long they stay.
#include "notification.h"

#include <stdarg.h>

static const double MIN_INFO_SECONDS = 2;
static const double SECONDS_PER_LETTER = 0.04; // a long message takes longer to read

__attribute__((format(printf, 3, 0))) static void post(notification *notification, bool is_error,
                                                       const char *format, va_list arguments)
{
    char text[sizeof notification->text];
    vsnprintf(text, sizeof text, format, arguments);
    for (size_t length = strlen(text); length > 0 && text[length - 1] == '\n'; length--)
        text[length - 1] = '\0';
    // A tool that is held down fails on every frame, so a repeated error is logged only once.
    if (!is_error || strcmp(text, notification->text) != 0)
        fprintf(stderr, "%s\n", text);
    SDL_strlcpy(notification->text, text, sizeof notification->text);
    notification->is_error = is_error;
    notification->posted_at = seconds_now();
}

void notify_info(notification *notification, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    post(notification, false, format, arguments);
    va_end(arguments);
}

void notify_error(notification *notification, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    post(notification, true, format, arguments);
    va_end(arguments);
}

bool notify_if_failed(notification *notification, silt_status status)
{
    if (status != SILT_OK)
        notify_error(notification, "%s", silt_error_message());
    return status == SILT_OK;
}

void notification_dismiss(notification *notification)
{
    notification->text[0] = '\0';
}

bool notification_is_shown(const notification *notification)
{
    const double lifetime = MIN_INFO_SECONDS + SECONDS_PER_LETTER * (double)strlen(notification->text);
    return notification->text[0] &&
           (notification->is_error || seconds_now() - notification->posted_at < lifetime);
}
