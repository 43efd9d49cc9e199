// `silt validate`: the liquid beside experiment and theory, as a table and a chart.
#include "cli/command.h"
#include "validate/experiments.h"

#include <stddef.h>

enum {
    // The chart, in its own pixels and in the units of its axes.
    LEFT = 56,
    TOP = 16,
    TIME_SCALE = 140,
    FRONT_SCALE = 80,
    LAST_TIME = 4,
    LAST_FRONT = 5,
    RIGHT = LEFT + LAST_TIME * TIME_SCALE,
    BOTTOM = TOP + LAST_FRONT * FRONT_SCALE
};

typedef struct settings {
    const char *svg;
} settings;

static double x_of(double time)
{
    return LEFT + time * TIME_SCALE;
}

static double y_of(double front)
{
    return BOTTOM - front * FRONT_SCALE;
}

static void draw_frame(output *out)
{
    for (int time = 0; time <= LAST_TIME; time++)
        output_print(out, "<path d='M%g %dV%d' stroke='#e4e4e4'/><text x='%g' y='%d'>%d</text>\n", x_of(time),
                     TOP, BOTTOM, x_of(time), BOTTOM + 18, time);
    for (int front = 0; front <= LAST_FRONT; front++)
        output_print(out, "<path d='M%d %gH%d' stroke='#e4e4e4'/><text x='%d' y='%g'>%d</text>\n", LEFT,
                     y_of(front), RIGHT, LEFT - 12, y_of(front) + 4, front);
    output_print(out, "<text x='%d' y='%d'>time, t &#8730;(2g / a)</text>\n", (LEFT + RIGHT) / 2,
                 BOTTOM + 40);
    output_print(out, "<text transform='translate(18 %d) rotate(-90)'>front, x / a</text>\n",
                 (TOP + BOTTOM) / 2);
    output_print(out, "<text x='%g' y='%g' fill='#1f5fbf'>Silt</text>\n", x_of(2.3), y_of(3.5));
    output_print(out, "<text x='%g' y='%g' fill='#d9730d'>Martin and Moyce, 1952</text>\n", x_of(3.1),
                 y_of(2.6));
}

static bool write_chart(const char *path, const surge_point surge[SURGE_POINTS])
{
    output out;
    if (!output_open(&out, path))
        return false;
    output_print(&out,
                 "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' "
                 "font-size='13' text-anchor='middle'>\n<rect width='100%%' height='100%%' fill='white'/>\n",
                 RIGHT + TOP, BOTTOM + 52);
    draw_frame(&out);
    output_print(&out, "<polyline fill='none' stroke='#1f5fbf' stroke-width='2' points='");
    for (int i = 0; i < SURGE_POINTS && surge[i].front <= LAST_FRONT; i++)
        output_print(&out, "%.1f,%.1f ", x_of(surge[i].time), y_of(surge[i].front));
    output_print(&out, "'/>\n");
    for (int i = 0; i < MEASURED_SURGE_POINTS; i++)
        output_print(&out, "<circle cx='%.1f' cy='%.1f' r='4' fill='#d9730d'/>\n", x_of(MARTIN_MOYCE[i].time),
                     y_of(MARTIN_MOYCE[i].front));
    output_print(&out, "</svg>\n");
    return output_commit(&out);
}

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
        (settings.svg && !check_file(write_chart(settings.svg, surge), settings.svg)))
        return EXIT_BAD_INPUT;
    output out;
    output_wrap(&out, stdout);
    print_surge(&out, surge);
    const bool done = print_sloshing(&out) && print_draughts(&out) &&
                      print_depths(&out, "Breached lake: the jet, in px/s", breach_lake, 3) &&
                      print_depths(&out, "Column at rest: its height, in px", stand_column, 16);
    return exit_status_of(finish_stdout(&out) && done);
}

static const option_spec OPTIONS[] = {
    OPTION("svg", "FILE", "draw the dam break as a chart", parse_path, settings, svg),
    {0},
};

const command VALIDATE_COMMAND = {
    .name = "validate",
    .operands = "",
    .summary = "Compare the liquid with experiment and theory.",
    .details = "Examples:\n"
               "  silt validate\n"
               "  silt validate --svg dam-break.svg\n",
    .options = OPTIONS,
    .main = validate,
};
