// Keeping the times of the latest steps, and drawing them as stacked bars with a legend.
#include "graph.h"

enum {
    BAR_WIDTH = 2,
    PLOT_WIDTH = GRAPH_SAMPLES * BAR_WIDTH,
    PLOT_HEIGHT = 80,
    SWATCH_SIZE = 8,
    MEAN_SAMPLES = 30 // enough for the figures to hold still and be read
};

static const uint32_t COLORS[] = {0xff5aa9f0, 0xfff0c674, 0xff6fd08c, 0xfff07178, 0xffb490f5,
                                  0xff4fd6d0, 0xfff59a56, 0xffee8fd0, 0xffb5d45a, 0xff8894d8,
                                  0xffc49a7c, 0xffc8ccd8, 0xff2f6fb8, 0xffb08a28, 0xff2f8f5a,
                                  0xffb03c50, 0xff7a50c0, 0xff2a8f94, 0xffb86020, 0xff707888};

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

void graph_record(graph *graph, const survey *survey)
{
    float *sample = graph->milliseconds[graph->sample_count++ % GRAPH_SAMPLES];
    memset(sample, 0, sizeof graph->milliseconds[0]);
    for (uint32_t i = 0; i < survey->phase_count; i++)
        sample[series_of(graph, survey->phases[i].name)] += (float)survey->phases[i].nanoseconds / 1e6F;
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

// A power of two, so that the scale seldom changes.
static float top_of_scale(const graph *graph)
{
    float top = 1;
    for (int age = 0; age < GRAPH_SAMPLES; age++) {
        float total = 0;
        for (int series = 0; series < graph->series_count; series++)
            total += sample_at(graph, age)[series];
        while (top < total)
            top *= 2;
    }
    return top;
}

uint32_t graph_color(int series)
{
    return COLORS[(size_t)series % LENGTH_OF(COLORS)];
}

static void draw_plot(const graph *graph, const ink *ink, SDL_FRect plot)
{
    const float top = top_of_scale(graph);
    ink_rect(ink, plot, COLOR_VOID);
    for (int age = 0; age < GRAPH_SAMPLES; age++) {
        SDL_FRect bar = {plot.x + plot.w - (float)((age + 1) * BAR_WIDTH), plot.y + plot.h, BAR_WIDTH, 0};
        for (int series = 0; series < graph->series_count; series++) {
            bar.h = sample_at(graph, age)[series] / top * plot.h;
            bar.y -= bar.h;
            ink_rect(ink, bar, graph_color(series));
        }
    }
    char label[32];
    snprintf(label, sizeof label, "%.0f ms", (double)top);
    ink_text(ink, (SDL_FRect){plot.x + SWATCH_SIZE / 2.0F, plot.y, plot.w, LINE_HEIGHT}, COLOR_FAINT, label);
}

static void draw_figure(const ink *ink, SDL_FRect line, const char *name, float milliseconds)
{
    char figure[32];
    snprintf(figure, sizeof figure, "%.2f ms", (double)milliseconds);
    ink_text(ink, line, COLOR_TEXT, name);
    ink_text_right(ink, line, COLOR_FAINT, figure);
}

void graph_draw(const graph *graph, const ink *ink, SDL_FRect area)
{
    const float width = PLOT_WIDTH + 2 * MARGIN;
    const float height = (float)(PLOT_HEIGHT + (graph->series_count + 1) * LINE_HEIGHT + 3 * MARGIN);
    const SDL_FRect card = {area.x + area.w - width - MARGIN, area.y + MARGIN, width, height};
    ink_rounded(ink, card, COLOR_CARD);

    SDL_FRect line = {card.x + MARGIN, card.y + MARGIN / 2.0F, PLOT_WIDTH, LINE_HEIGHT};
    draw_figure(ink, line, "Time per step", graph_step_milliseconds(graph));
    line.y += LINE_HEIGHT + MARGIN / 2.0F;
    draw_plot(graph, ink, (SDL_FRect){line.x, line.y, PLOT_WIDTH, PLOT_HEIGHT});
    line.y += PLOT_HEIGHT + MARGIN;
    for (int series = 0; series < graph->series_count; series++) {
        const SDL_FRect swatch = {line.x, line.y + (LINE_HEIGHT - SWATCH_SIZE) / 2.0F, SWATCH_SIZE,
                                  SWATCH_SIZE};
        ink_rect(ink, swatch, graph_color(series));
        draw_figure(ink, (SDL_FRect){line.x + 2 * SWATCH_SIZE, line.y, line.w - 2 * SWATCH_SIZE, line.h},
                    graph->names[series], mean_of(graph, series));
        line.y += LINE_HEIGHT;
    }
}
