// Keeps the times of the latest steps, and draws them as stacked bars with a legend.
#include "graph.h"

enum {
    BAR_WIDTH = 2,
    PLOT_WIDTH = GRAPH_SAMPLES * BAR_WIDTH,
    PLOT_HEIGHT = 80,
    SWATCH_SIZE = 8,
    MAX_SHOWN = 11,   // phases in the legend; the rest are summed
    MEAN_SAMPLES = 30 // enough for the figures to hold still and be read
};

static const uint32_t COLORS[MAX_SHOWN] = {0xff5aa9f0, 0xfff0c674, 0xff6fd08c, 0xfff07178,
                                           0xffb490f5, 0xff4fd6d0, 0xfff59a56, 0xffee8fd0,
                                           0xffb5d45a, 0xff4868d0, 0xffc49a7c};
static const uint32_t COLOR_REST = 0xff707888;

static int series_of(graph *graph, const char *name)
{
    for (int i = 0; i < graph->series_count; i++)
        if (strcmp(graph->names[i], name) == 0)
            return i;
    if (graph->series_count < GRAPH_SERIES) {
        graph->names[graph->series_count] = graph->series_count < GRAPH_SERIES - 1 ? name : "others";
        graph->series_count++;
    }
    return graph->series_count - 1;
}

void graph_record(graph *graph, const world_info *info)
{
    float *sample = graph->milliseconds[graph->sample_count++ % GRAPH_SAMPLES];
    memset(sample, 0, sizeof graph->milliseconds[0]);
    for (uint32_t i = 0; i < info->phase_count; i++)
        sample[series_of(graph, info->phases[i].name)] += (float)info->phases[i].nanoseconds / 1e6F;
}

// Age 0 is the latest. Samples from before the first step are zeros.
static const float *sample_at(const graph *graph, int age)
{
    return graph->milliseconds[(graph->sample_count + GRAPH_SAMPLES - 1 - (uint64_t)age) % GRAPH_SAMPLES];
}

static float mean_of(const graph *graph, int series)
{
    float sum = 0;
    for (int age = 0; age < MEAN_SAMPLES; age++)
        sum += sample_at(graph, age)[series];
    return sum / (float)SDL_clamp(graph->sample_count, 1, MEAN_SAMPLES);
}

float graph_step_milliseconds(const graph *graph)
{
    float sum = 0;
    for (int series = 0; series < graph->series_count; series++)
        sum += mean_of(graph, series);
    return sum;
}

static float total_at(const graph *graph, int age)
{
    float total = 0;
    for (int series = 0; series < graph->series_count; series++)
        total += sample_at(graph, age)[series];
    return total;
}

// Returns the top of the vertical axis. It is a power of two, so that the scale seldom changes.
static float top_of_scale(const graph *graph)
{
    float top = 1;
    for (int age = 0; age < GRAPH_SAMPLES; age++)
        while (top < total_at(graph, age))
            top *= 2;
    return top;
}

uint32_t graph_color(int index)
{
    return COLORS[(size_t)index % LENGTH_OF(COLORS)];
}

// The costliest phases over all the samples, in the order in which they were first seen.
typedef struct legend {
    int series[MAX_SHOWN];
    int count;
} legend;

static legend choose_shown(const graph *graph)
{
    float sums[GRAPH_SERIES] = {0};
    for (int age = 0; age < GRAPH_SAMPLES; age++)
        for (int series = 0; series < graph->series_count; series++)
            sums[series] += sample_at(graph, age)[series];
    legend legend = {0};
    for (int series = 0; series < graph->series_count && legend.count < MAX_SHOWN; series++) {
        int costlier = 0;
        for (int other = 0; other < graph->series_count; other++)
            costlier += sums[other] > sums[series];
        if (costlier < MAX_SHOWN && sums[series] > 0)
            legend.series[legend.count++] = series;
    }
    return legend;
}

static void draw_plot(const graph *graph, const legend *legend, const painter *painter, SDL_FRect plot)
{
    const float top = top_of_scale(graph), bottom = plot.y + plot.h;
    paint_rect(painter, plot, COLOR_BACKGROUND);
    for (int age = 0; age < GRAPH_SAMPLES; age++) {
        const float total_height = total_at(graph, age) / top * plot.h;
        SDL_FRect bar = {plot.x + plot.w - (float)((age + 1) * BAR_WIDTH), bottom, BAR_WIDTH, 0};
        paint_rect(painter, (SDL_FRect){bar.x, bottom - total_height, BAR_WIDTH, total_height}, COLOR_REST);
        for (int index = 0; index < legend->count; index++) {
            bar.h = sample_at(graph, age)[legend->series[index]] / top * plot.h;
            bar.y -= bar.h;
            paint_rect(painter, bar, graph_color(index));
        }
    }
    char label[32];
    snprintf(label, sizeof label, "%.0f ms", (double)top);
    paint_text(painter, (SDL_FRect){plot.x + SWATCH_SIZE / 2.0F, plot.y, plot.w, LINE_HEIGHT}, COLOR_FAINT,
               label);
}

static void draw_time(const painter *painter, SDL_FRect line, const char *name, float milliseconds)
{
    char figure[32];
    snprintf(figure, sizeof figure, "%.2f ms", (double)milliseconds);
    paint_text(painter, line, COLOR_TEXT, name);
    paint_text_right(painter, line, COLOR_FAINT, figure);
}

static void draw_legend_entry(const painter *painter, SDL_FRect *line, uint32_t color, const char *name,
                              float milliseconds)
{
    paint_rect(painter,
               (SDL_FRect){line->x, line->y + (LINE_HEIGHT - SWATCH_SIZE) / 2.0F, SWATCH_SIZE, SWATCH_SIZE},
               color);
    draw_time(painter, (SDL_FRect){line->x + 2 * SWATCH_SIZE, line->y, line->w - 2 * SWATCH_SIZE, line->h},
              name, milliseconds);
    line->y += LINE_HEIGHT;
}

void graph_draw(const graph *graph, const painter *painter, SDL_FRect area)
{
    const legend legend = choose_shown(graph);
    const float width = PLOT_WIDTH + 2 * MARGIN;
    const float height = (float)(PLOT_HEIGHT + (legend.count + 2) * LINE_HEIGHT + 3 * MARGIN);
    const SDL_FRect card = {area.x + area.w - width - MARGIN, area.y + MARGIN, width, height};
    paint_rounded_rect(painter, card, COLOR_CARD);

    float rest = graph_step_milliseconds(graph);
    SDL_FRect line = {card.x + MARGIN, card.y + MARGIN / 2.0F, PLOT_WIDTH, LINE_HEIGHT};
    draw_time(painter, line, "Time per step", rest);
    line.y += LINE_HEIGHT + MARGIN / 2.0F;
    draw_plot(graph, &legend, painter, (SDL_FRect){line.x, line.y, PLOT_WIDTH, PLOT_HEIGHT});
    line.y += PLOT_HEIGHT + MARGIN;
    for (int index = 0; index < legend.count; index++) {
        const int series = legend.series[index];
        draw_legend_entry(painter, &line, graph_color(index), graph->names[series], mean_of(graph, series));
        rest -= mean_of(graph, series);
    }
    draw_legend_entry(painter, &line, COLOR_REST, "other phases", fmaxf(rest, 0));
}
