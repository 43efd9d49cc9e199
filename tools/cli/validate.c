// `silt validate`: runs the liquid experiments, and prints each result beside the expected one.
#include "cli/validate.h"

#include "cli/dam_break_chart.h"
#include "validate/experiments.h"

#include <stddef.h>

typedef struct settings {
    const char *svg;
} settings;

static void print_heading(output *out, const char *title, const char *reference)
{
    output_print(out, "\n%-44s %9s %11s %7s\n", title, "Silt", reference, "ratio");
}

#define PRINT_ROW(out, outcome, ...)                                                                         \
    do {                                                                                                     \
        char label[64];                                                                                      \
        (void)snprintf(label, sizeof label, __VA_ARGS__);                                                    \
        output_print(out, "  %-42s %9.3f %11.3f %7.3f\n", label, (outcome).measured, (outcome).expected,     \
                     (outcome).measured / (outcome).expected);                                               \
    } while (0)

static void print_surge(output *out, const surge_point surge[SURGE_POINTS])
{
    print_heading(out, "Dam break: the front, in column widths", "experiment");
    for (int i = 0; i < MEASURED_SURGE_POINTS; i += 2) {
        const outcome front = {front_at(surge, MARTIN_MOYCE[i].time), MARTIN_MOYCE[i].front};
        PRINT_ROW(out, front, "at time %.2f", MARTIN_MOYCE[i].time);
    }
}

static bool print_sloshing(output *out)
{
    static const int32_t TANKS[][2] = {{200, 200}, {400, 200}, {600, 100}};
    print_heading(out, "Sloshing: the period, in seconds", "theory");
    for (size_t i = 0; i < LENGTH_OF(TANKS); i++) {
        outcome period;
        if (!check_library(slosh(TANKS[i][0], TANKS[i][1], &period)))
            return false;
        PRINT_ROW(out, period, "%d px wide, %d deep", TANKS[i][0], TANKS[i][1]);
    }
    return true;
}

static bool print_draughts(output *out)
{
    static const float DENSITIES[] = {0.1F, 0.25F, 0.5F, 0.75F};
    print_heading(out, "Floating disc: the draught, in diameters", "theory");
    for (size_t i = 0; i < 2 * LENGTH_OF(DENSITIES); i++) {
        const bool on_particles = i < LENGTH_OF(DENSITIES);
        const float density = DENSITIES[i % LENGTH_OF(DENSITIES)];
        outcome draught;
        if (!check_library(float_disc(density, on_particles, &draught)))
            return false;
        PRINT_ROW(out, draught, "density %.2f, on %s", (double)density,
                  on_particles ? "particles" : "pixels");
    }
    return true;
}

static bool print_long_lake(output *out)
{
    outcome depths[RITTER_POINTS];
    if (!check_library(drain_long_lake(depths)))
        return false;
    print_heading(out, "Long lake without its dam: the depth, in px", "theory");
    for (int i = 0; i < RITTER_POINTS; i++)
        PRINT_ROW(out, depths[i], "%d px downstream", RITTER_FIRST + i * RITTER_SPACING);
    return true;
}

// Runs an experiment at 100 px and at `factor` times that.
static bool print_depths(output *out, const char *title, silt_status (*experiment)(int32_t, outcome *),
                         int32_t factor)
{
    const int32_t depths[] = {100, 100 * factor};
    print_heading(out, title, "theory");
    for (size_t i = 0; i < LENGTH_OF(depths); i++) {
        outcome result;
        if (!check_library(experiment(depths[i], &result)))
            return false;
        PRINT_ROW(out, result, "%d px deep", depths[i]);
    }
    return true;
}

static exit_status validate(int count, char **arguments)
{
    settings settings = {0};
    (void)command_parse(&VALIDATE_COMMAND, count, arguments, &settings);
    surge_point surge[SURGE_POINTS];
    if (!check_writable(settings.svg) || !check_library(break_dam(surge)) ||
        (settings.svg && !check_file(write_dam_break_chart(settings.svg, surge), settings.svg)))
        return EXIT_BAD_INPUT;
    output out;
    output_wrap(&out, stdout);
    print_surge(&out, surge);
    const bool done = print_long_lake(&out) && print_sloshing(&out) && print_draughts(&out) &&
                      print_depths(&out, "Breached lake: the jet, in px/s", breach_lake, 3) &&
                      print_depths(&out, "Column at rest: its height, in px", stand_column, 16);
    return exit_status_of(finish_stdout(&out) && done);
}

static const option_spec OPTIONS[] = {
    OPTION("svg", "FILE", "Draw the dam break as a chart.", parse_path, settings, svg),
    {0},
};

const command VALIDATE_COMMAND = {
    .name = "validate",
    .operands = "",
    .summary = "Compare the liquid with experiment and theory",
    .details = "Examples:\n"
               "  silt validate\n"
               "  silt validate --svg dam-break.svg\n",
    .options = OPTIONS,
    .main = validate,
};
