// Draws the axes, Silt's curve and the measured points of the dam break.
#include "cli/dam_break_chart.h"

#include "common/output.h"

enum {
    // Positions and scales are in the chart's pixels. LAST_TIME and LAST_FRONT are in the units of the axes.
    LEFT = 56,
    TOP = 16,
    TIME_SCALE = 140,
    FRONT_SCALE = 80,
    LAST_TIME = 4,
    LAST_FRONT = 5,
    RIGHT = LEFT + LAST_TIME * TIME_SCALE,
    BOTTOM = TOP + LAST_FRONT * FRONT_SCALE
};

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

bool write_dam_break_chart(const char *path, const surge_point surge[SURGE_POINTS])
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
