// Runs the tests that criterion/criterion.h registers, one after another in one process.
//
// usage: suites [PART PARTS]
// With the numbers, it runs only every PARTS-th test from PART on, so that processes can share the work.
#include <criterion/criterion.h>

#include <stdarg.h>

static test_entry *entries;
static const test_entry *current;
static void *test_exit[5]; // the size that __builtin_setjmp asks for
static bool failed, skipped;

void runner_add(test_entry *entry)
{
    entry->next = entries;
    entries = entry;
}

void runner_fail(bool fatal, const char *file, int line, const char *condition, const char *format, ...)
{
    printf("FAILED %s/%s at %s:%d: %s\n    ", current->suite, current->name, file, line, condition);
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

static void run_test(const test_entry *test)
{
    const test_entry *suite = entries, none = {0};
    while (suite && (suite->run || strcmp(suite->suite, test->suite) != 0))
        suite = suite->next;
    suite = suite ? suite : &none;
    current = test;
    failed = skipped = false;
    call_guarded(suite->init);
    call_guarded(test->init);
    if (!failed && !skipped)
        call_guarded(test->run);
    call_guarded(test->fini);
    call_guarded(suite->fini);
}

int main(int argc, char **argv)
{
    const long part = argc == 3 ? strtol(argv[1], NULL, 10) : 0,
               parts = argc == 3 ? strtol(argv[2], NULL, 10) : 1;
    (void)setvbuf(stdout, NULL, _IONBF, 0);
    int index = 0, passes = 0, failures = 0;
    for (const test_entry *test = entries; test && parts > 0; test = test->next) {
        if (!test->run || index++ % parts != part)
            continue;
        printf("running %s/%s\n", test->suite, test->name);
        run_test(test);
        failures += failed;
        passes += !failed && !skipped;
    }
    printf("%d passed, %d failed\n", passes, failures);
    return failures > 0 || passes == 0;
}
