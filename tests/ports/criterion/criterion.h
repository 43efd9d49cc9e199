// Stands in for Criterion where that is not packaged, with the macros that the suites use. See ../runner.c.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A test, or with a null `run`, the settings of a suite.
typedef struct test_entry {
    const char *suite, *name;
    void (*run)(void);
    void (*init)(void), (*fini)(void);
    double timeout; // accepted, but not enforced
    struct test_entry *next;
} test_entry;

void runner_add(test_entry *entry);
// Takes a format and its arguments after the condition. A fatal failure ends the test.
void runner_fail(bool fatal, const char *file, int line, const char *condition, const char *format, ...);
_Noreturn void runner_skip(void);

#define ADD_ENTRY(id, ...)                                                                                   \
    __attribute__((constructor)) static void add_##id(void)                                                  \
    {                                                                                                        \
        static test_entry entry = {__VA_ARGS__};                                                             \
        runner_add(&entry);                                                                                  \
    }
#define DEFINE_TEST(of, title, ...)                                                                          \
    static void of##_##title##_test(void);                                                                   \
    ADD_ENTRY(of##_##title, .suite = #of, .name = #title, .run = of##_##title##_test, __VA_ARGS__)           \
    static void of##_##title##_test(void)
#define DEFINE_SUITE(of, ...) ADD_ENTRY(of, .suite = #of, __VA_ARGS__) extern int of##_suite

// Each macro appends an argument, so that the list after its operands is never empty.
#define Test(...) DEFINE_TEST(__VA_ARGS__, .next = NULL)
#define TestSuite(...) DEFINE_SUITE(__VA_ARGS__, .next = NULL)

#define CHECK_THAT(fatal, condition, ...)                                                                    \
    do {                                                                                                     \
        if (!(condition)) {                                                                                  \
            runner_fail(fatal, __FILE__, __LINE__, #condition, __VA_ARGS__);                                 \
            if (fatal)                                                                                       \
                abort();                                                                                     \
        }                                                                                                    \
    } while (0)
#define CHECK_NOT(fatal, condition, ...) CHECK_THAT(fatal, !(condition), __VA_ARGS__)
#define CHECK_ORDER(fatal, is, a, b, ...) CHECK_THAT(fatal, (a)is(b), __VA_ARGS__)
#define CHECK_NEAR(fatal, a, b, by, ...)                                                                     \
    CHECK_THAT(fatal, fabs((double)(a) - (double)(b)) <= (by), __VA_ARGS__)
#define CHECK_TEXT(fatal, is, a, b, ...) CHECK_THAT(fatal, strcmp(a, b) is 0, __VA_ARGS__)
#define CHECK_BYTES(fatal, is, a, b, size, ...) CHECK_THAT(fatal, memcmp(a, b, size) is 0, __VA_ARGS__)

#define cr_skip_test(...) runner_skip()
#define cr_log_info(...) (printf(__VA_ARGS__), puts(""))
#define cr_assert_fail(...) CHECK_THAT(true, false, "" __VA_ARGS__)
#define cr_expect_fail(...) CHECK_THAT(false, false, "" __VA_ARGS__)

#define cr_assert(...) CHECK_THAT(true, __VA_ARGS__, "")
#define cr_assert_not(...) CHECK_NOT(true, __VA_ARGS__, "")
#define cr_assert_null(...) CHECK_NOT(true, __VA_ARGS__, "")
#define cr_assert_not_null(...) CHECK_THAT(true, __VA_ARGS__, "")
#define cr_assert_eq(...) CHECK_ORDER(true, ==, __VA_ARGS__, "")
#define cr_assert_neq(...) CHECK_ORDER(true, !=, __VA_ARGS__, "")
#define cr_assert_lt(...) CHECK_ORDER(true, <, __VA_ARGS__, "")
#define cr_assert_leq(...) CHECK_ORDER(true, <=, __VA_ARGS__, "")
#define cr_assert_gt(...) CHECK_ORDER(true, >, __VA_ARGS__, "")
#define cr_assert_geq(...) CHECK_ORDER(true, >=, __VA_ARGS__, "")
#define cr_assert_float_eq(...) CHECK_NEAR(true, __VA_ARGS__, "")
#define cr_assert_str_empty(...) CHECK_TEXT(true, ==, "", __VA_ARGS__, "")
#define cr_assert_str_eq(...) CHECK_TEXT(true, ==, __VA_ARGS__, "")
#define cr_assert_arr_eq(...) CHECK_BYTES(true, ==, __VA_ARGS__, "")
#define cr_assert_str_neq(...) CHECK_TEXT(true, !=, __VA_ARGS__, "")
#define cr_assert_arr_neq(...) CHECK_BYTES(true, !=, __VA_ARGS__, "")

#define cr_expect(...) CHECK_THAT(false, __VA_ARGS__, "")
#define cr_expect_not(...) CHECK_NOT(false, __VA_ARGS__, "")
#define cr_expect_null(...) CHECK_NOT(false, __VA_ARGS__, "")
#define cr_expect_not_null(...) CHECK_THAT(false, __VA_ARGS__, "")
#define cr_expect_eq(...) CHECK_ORDER(false, ==, __VA_ARGS__, "")
#define cr_expect_neq(...) CHECK_ORDER(false, !=, __VA_ARGS__, "")
#define cr_expect_lt(...) CHECK_ORDER(false, <, __VA_ARGS__, "")
#define cr_expect_leq(...) CHECK_ORDER(false, <=, __VA_ARGS__, "")
#define cr_expect_gt(...) CHECK_ORDER(false, >, __VA_ARGS__, "")
#define cr_expect_geq(...) CHECK_ORDER(false, >=, __VA_ARGS__, "")
#define cr_expect_float_eq(...) CHECK_NEAR(false, __VA_ARGS__, "")
#define cr_expect_str_empty(...) CHECK_TEXT(false, ==, "", __VA_ARGS__, "")
#define cr_expect_str_eq(...) CHECK_TEXT(false, ==, __VA_ARGS__, "")
#define cr_expect_arr_eq(...) CHECK_BYTES(false, ==, __VA_ARGS__, "")
#define cr_expect_str_neq(...) CHECK_TEXT(false, !=, __VA_ARGS__, "")
#define cr_expect_arr_neq(...) CHECK_BYTES(false, !=, __VA_ARGS__, "")
