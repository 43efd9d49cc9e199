// Runs one of the tests that criterion/criterion.h registers. As with Criterion, each gets a fresh process.
//
// usage: suites [SUITE/TEST]
// Without a name, it lists them.
#include <criterion/criterion.h>

#include <stdarg.h>

static test_entry *entries;
static void *test_exit[5]; // the size that __builtin_setjmp asks for
static bool failed, skipped;

void runner_add(test_entry *entry)
{
    entry->next = entries;
    entries = entry;
}

void runner_fail(bool fatal, const char *file, int line, const char *condition, const char *format, ...)
{
    printf("%s:%d: %s\n    ", file, line, condition);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    puts("");
    failed = true;
    if (fatal)
        __builtin_longjmp(test_exit, 1);
}

void runner_skip(void)
{
    skipped = true;
    __builtin_longjmp(test_exit, 1);
}

static void call_guarded(void (*function)(void))
{
    if (function && __builtin_setjmp(test_exit) == 0)
        function();
}

static bool passes(const test_entry *test)
{
    const test_entry *suite = entries, none = {0};
    while (suite && (suite->run || strcmp(suite->suite, test->suite) != 0))
        suite = suite->next;
    suite = suite ? suite : &none;
    call_guarded(suite->init);
    call_guarded(test->init);
    if (!failed && !skipped)
        call_guarded(test->run);
    call_guarded(test->fini);
    call_guarded(suite->fini);
    return !failed;
}

int main(int argc, char **argv)
{
    for (const test_entry *test = entries; test; test = test->next) {
        if (!test->run)
            continue;
        char name[256];
        (void)snprintf(name, sizeof name, "%s/%s", test->suite, test->name);
        if (argc < 2)
            puts(name);
        else if (strcmp(name, argv[1]) == 0)
            return passes(test) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    if (argc < 2)
        return EXIT_SUCCESS;
    printf("no test is named %s\n", argv[1]);
    return EXIT_FAILURE;
}
