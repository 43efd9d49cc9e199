// Telling the user of news and errors.
#include "notice.h"

#include <stdarg.h>

static const double NEWS_SECONDS = 2;
static const double SECONDS_PER_LETTER = 0.04; // a long notice takes longer to read

__attribute__((format(printf, 3, 0))) static void post(notice *notice, bool is_error, const char *format,
                                                       va_list arguments)
{
    char text[sizeof notice->text];
    vsnprintf(text, sizeof text, format, arguments);
    for (size_t length = strlen(text); length > 0 && text[length - 1] == '\n'; length--)
        text[length - 1] = '\0';
    // A held tool that fails does so on every frame.
    if (!is_error || strcmp(text, notice->text) != 0)
        fprintf(stderr, "%s\n", text);
    SDL_strlcpy(notice->text, text, sizeof notice->text);
    notice->is_error = is_error;
    notice->since = seconds_now();
}

void notice_news(notice *notice, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    post(notice, false, format, arguments);
    va_end(arguments);
}

void notice_error(notice *notice, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    post(notice, true, format, arguments);
    va_end(arguments);
}

bool notice_check(notice *notice, silt_status status)
{
    if (status != SILT_OK)
        notice_error(notice, "%s", silt_error_message());
    return status == SILT_OK;
}

void notice_dismiss(notice *notice)
{
    notice->text[0] = '\0';
}

bool notice_is_shown(const notice *notice)
{
    const double lifetime = NEWS_SECONDS + SECONDS_PER_LETTER * (double)strlen(notice->text);
    return notice->text[0] && (notice->is_error || seconds_now() - notice->since < lifetime);
}
