// Draws speed-up against threads as an SVG chart, on logarithmic axes.
#include "cli/scaling_chart.h"

#include <math.h>

enum {
    WIDTH = 640,
    HEIGHT = 560,
    LEFT = 64,
    RIGHT = WIDTH - 24,
    TOP = 48,
    BOTTOM = HEIGHT - 128,
    LINE_HEIGHT = 18
};

#define MEASURED_STYLE "stroke='#1f5fbf' stroke-width='2'"
#define PROJECTED_STYLE "stroke='#d9730d' stroke-width='2' stroke-dasharray='7 4'"
#define TARGET_STYLE "stroke='#777' stroke-dasharray='2 3'"

// Each axis runs over whole powers of two.
typedef struct chart {
    output *out;
    int lowest_power, highest_power;
} chart;

static double x_of(const chart *chart, double threads)
{
    return LEFT + (RIGHT - LEFT) * log2(threads) / chart->highest_power;
}

static double y_of(const chart *chart, double speedup)
{
    const double fraction =
        (log2(speedup) - chart->lowest_power) / (chart->highest_power - chart->lowest_power);
    return BOTTOM - (BOTTOM - TOP) * fraction;
}

// The first run is placed on the diagonal, so that a series that starts above one thread fits the same axes.
static double plotted_speedup(const scaling *scaling, const scaling_run *run)
{
    return speedup_of(scaling, run) * scaling->runs[0].threads;
}

static void draw_line(output *out, double x0, double y0, double x1, double y1, const char *style)
{
    output_print(out, "<line x1='%.1f' y1='%.1f' x2='%.1f' y2='%.1f' %s/>\n", x0, y0, x1, y1, style);
}

static void draw_axes(const chart *chart)
{
    output *out = chart->out;
    for (int power = chart->lowest_power; power <= chart->highest_power; power++) {
        const double value = ldexp(1, power), x = x_of(chart, value), y = y_of(chart, value);
        draw_line(out, LEFT, y, RIGHT, y, "stroke='#e4e4e4'");
        output_print(out, "<text x='%d' y='%.1f' text-anchor='end'>%g</text>\n", LEFT - 8, y + 4, value);
        if (power < 0)
            continue;
        draw_line(out, x, TOP, x, BOTTOM, "stroke='#e4e4e4'");
        output_print(out, "<text x='%.1f' y='%d' text-anchor='middle'>%g</text>\n", x, BOTTOM + LINE_HEIGHT,
                     value);
    }
    output_print(out, "<text x='%d' y='%d' text-anchor='middle'>threads</text>\n", (LEFT + RIGHT) / 2,
                 BOTTOM + 2 * LINE_HEIGHT);
    output_print(out, "<text transform='translate(20 %d) rotate(-90)' text-anchor='middle'>speed-up</text>\n",
                 (TOP + BOTTOM) / 2);
    const double max_threads = ldexp(1, chart->highest_power);
    draw_line(out, LEFT, y_of(chart, TARGET_EFFICIENCY), RIGHT, y_of(chart, TARGET_EFFICIENCY * max_threads),
              TARGET_STYLE);
}

static void draw_projection(const chart *chart, const scaling *scaling)
{
    output_print(chart->out, "<polyline fill='none' " PROJECTED_STYLE " points='");
    for (size_t i = 0; i < PROJECTIONS; i++)
        output_print(chart->out, "%.1f,%.1f ", x_of(chart, projected_cores(i)),
                     y_of(chart, projected_speedup(&fewest_threads_run(scaling)->schedule, i)));
    output_print(chart->out, "'/>\n");
}

static void draw_runs(const chart *chart, const scaling *scaling)
{
    output_print(chart->out, "<polyline fill='none' " MEASURED_STYLE " points='");
    for (const scaling_run *run = scaling->runs; run < scaling->runs + scaling->run_count; run++)
        output_print(chart->out, "%.1f,%.1f ", x_of(chart, run->threads),
                     y_of(chart, plotted_speedup(scaling, run)));
    output_print(chart->out, "'/>\n");
    for (const scaling_run *run = scaling->runs; run < scaling->runs + scaling->run_count; run++)
        output_print(chart->out, "<circle cx='%.1f' cy='%.1f' r='4' fill='%s' " MEASURED_STYLE "/>\n",
                     x_of(chart, run->threads), y_of(chart, plotted_speedup(scaling, run)),
                     is_over_cores(scaling, run) ? "white" : "#1f5fbf");
}

static void draw_legend(output *out)
{
    static const char *const ENTRIES[][2] = {
        {MEASURED_STYLE, "measured; a hollow point has more threads than cores"},
        {PROJECTED_STYLE, PROJECTION_CAVEAT},
        {TARGET_STYLE, "the aim, 0.85 N"},
    };
    for (int i = 0; i < (int)LENGTH_OF(ENTRIES); i++) {
        const int y = BOTTOM + (4 + i) * LINE_HEIGHT;
        draw_line(out, LEFT, y - 4, LEFT + 32, y - 4, ENTRIES[i][0]);
        output_print(out, "<text x='%d' y='%d'>%s</text>\n", LEFT + 40, y, ENTRIES[i][1]);
    }
}

static void draw_title(output *out, const scaling *scaling)
{
    output_print(out, "<text x='%d' y='%d' font-size='15'>", LEFT, TOP - LINE_HEIGHT);
    for (const char *letter = scaling->input; *letter; letter++) {
        if (*letter == '<' || *letter == '&' || *letter == '>')
            output_print(out, "&#%d;", *letter);
        else
            output_write(out, letter, 1);
    }
    output_print(out, ": %u steps, usable cores: %u</text>\n", scaling->steps, scaling->cores);
}

void scaling_write_svg(output *out, const scaling *scaling)
{
    double lowest = TARGET_EFFICIENCY, highest = projected_cores(PROJECTIONS - 1);
    for (const scaling_run *run = scaling->runs; run < scaling->runs + scaling->run_count; run++) {
        lowest = fmin(lowest, plotted_speedup(scaling, run));
        highest = fmax(highest, run->threads);
    }
    const chart chart = {out, (int)floor(log2(lowest)), (int)ceil(log2(highest))};
    output_print(out,
                 "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' "
                 "font-size='12'>\n<rect width='100%%' height='100%%' fill='white'/>\n",
                 WIDTH, HEIGHT);
    draw_title(out, scaling);
    draw_axes(&chart);
    draw_projection(&chart, scaling);
    draw_runs(&chart, scaling);
    draw_legend(out);
    output_print(out, "</svg>\n");
}
