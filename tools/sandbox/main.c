// silt-sandbox: its command line and its loop of frames.
#include "sandbox.h"

#include <errno.h>
#include <getopt.h>

enum {
    EXIT_USAGE = 2,
    GO_ON = -1,
    FIRST_BRUSH_RADIUS = 16,
    STEP_PATIENCE_MS = 14, // a step that takes longer than this no longer holds the frame back
    IDLE_MS = 100          // a paused sandbox still looks this often for changed files and fading notices
};

static const double FRAME_SECONDS = 1.0 / 60;

static const char USAGE[] = "usage: silt-sandbox [INPUT] [--frames N] [--screenshot FILE]\n";
static const char HELP[] = "\n"
                           "Opens INPUT, a scene, a map image or a snapshot, in a window.\n"
                           "Without it, opens the demo. Press H there for the keys.\n"
                           "\n"
                           "  --frames N         end after N frames, of one step each\n"
                           "  --screenshot FILE  save the last frame as a PNG\n"
                           "  --help, --version\n"
                           "\n"
                           "Examples:\n"
                           "  silt-sandbox level.png\n"
                           "  silt-sandbox dam.yaml --frames 120 --screenshot dam.png\n";

typedef struct arguments {
    const char *input, *screenshot;
    long frames; // 0: until the user quits
} arguments;

static bool parse_frames(const char *text, long *frames)
{
    char *end = NULL;
    errno = 0;
    *frames = strtol(text, &end, 10);
    if (errno == 0 && *end == '\0' && *frames > 0)
        return true;
    fprintf(stderr, "silt-sandbox: --frames needs a whole number from 1 up, not \"%s\"\n", text);
    return false;
}

// Gives GO_ON, or the status to exit with.
static int parse(int argc, char **argv, arguments *arguments)
{
    static const struct option OPTIONS[] = {{"frames", required_argument, NULL, 'f'},
                                            {"screenshot", required_argument, NULL, 's'},
                                            {"help", no_argument, NULL, 'h'},
                                            {"version", no_argument, NULL, 'v'},
                                            {0}};
    for (int option; (option = getopt_long(argc, argv, "h", OPTIONS, NULL)) != -1;) {
        if (option == 'h')
            return printf("%s%s", USAGE, HELP) < 0;
        if (option == 'v')
            return printf("silt-sandbox %s\n", silt_version_string()) < 0;
        if (option == 's')
            arguments->screenshot = optarg;
        else if (option != 'f' || !parse_frames(optarg, &arguments->frames))
            return EXIT_USAGE;
    }
    if (argc - optind > 1) {
        fprintf(stderr, "silt-sandbox: only one INPUT can be open, but \"%s\" is a second\n",
                argv[optind + 1]);
        return EXIT_USAGE;
    }
    arguments->input = argv[optind];
    return GO_ON;
}

static void greet_world(sandbox *sandbox, stage_event event)
{
    hand_reset(&sandbox->hand);
    if (sandbox->hand.gesture.material >= sandbox->stage.survey.material_count)
        sandbox->hand.gesture.material = SILT_WATER;
    input_drop_gestures(sandbox);
    sandbox->graph = (graph){0};
    sandbox->canvas.spoilt = true;
    // A map that is being painted beside the sandbox stays where the user was looking.
    sandbox->camera.fitted |= event == STAGE_OPENED;
}

static void remember_world(sandbox *sandbox)
{
    notice_check(&sandbox->notice, history_pass_time(&sandbox->hand.history, stage_world(&sandbox->stage)));
}

static void probe_pointer(sandbox *sandbox)
{
    const silt_point place = camera_to_world(&sandbox->camera, sandbox->pointer);
    const silt_rect rect = {(int32_t)floor(place.x), (int32_t)floor(place.y), 1, 1};
    silt_pixel pixel = {0};
    silt_terrain_read(stage_world(&sandbox->stage), rect, &pixel, sizeof pixel);
    sandbox->material_under_pointer = pixel.material;
}

// All that the main thread does with the world, between one job of the worker's and the next.
static void visit_world(sandbox *sandbox, stage_event event)
{
    if (event != STAGE_UNCHANGED)
        stage_survey(&sandbox->stage);
    if (event == STAGE_STEPPED)
        graph_record(&sandbox->graph, &sandbox->stage.survey);
    else if (event != STAGE_UNCHANGED)
        greet_world(sandbox, event);
    if (event != STAGE_UNCHANGED)
        remember_world(sandbox);
    input_run_orders(sandbox);
    window_lay_out(sandbox);
    probe_pointer(sandbox);
    canvas_update(&sandbox->canvas, sandbox->ink.renderer, &sandbox->camera, &sandbox->stage);
    overlays_note(sandbox);
    notice_check(&sandbox->notice, lamp_cast(&sandbox->hand.lamp, stage_world(&sandbox->stage)));
    stage_resume(&sandbox->stage);
}

static void draw_frame(sandbox *sandbox)
{
    stage_event event;
    const bool world_is_free = stage_wait(&sandbox->stage, STEP_PATIENCE_MS, &event);
    input_poll(sandbox);
    if (world_is_free)
        visit_world(sandbox, event);
    else
        window_lay_out(sandbox);
    window_draw(sandbox);
    // A screenshot shows the single steps that were asked for before it.
    if (sandbox->wants_screenshot && !(sandbox->stage.paused && sandbox->stage.worker.busy)) {
        window_save(sandbox, NULL);
        sandbox->wants_screenshot = false;
    }
}

// Not every display holds a program to its refresh rate, and a still picture needs no frames at all.
static void rest(const sandbox *sandbox, double frame_start)
{
    const double spare = frame_start + FRAME_SECONDS - seconds_now();
    if (spare > 0)
        SDL_Delay((uint32_t)(spare * 1000));
    const stage *stage = &sandbox->stage;
    if (stage->paused && !stage->worker.busy && !input_is_held(sandbox))
        SDL_WaitEventTimeout(NULL, IDLE_MS);
}

static bool run(sandbox *sandbox, const arguments *arguments)
{
    remember_world(sandbox);
    sandbox->stage.lockstep = arguments->frames > 0;
    if (sandbox->stage.lockstep)
        stage_resume(&sandbox->stage);
    for (long frame = 1;; frame++) {
        const double start = seconds_now();
        draw_frame(sandbox);
        if (sandbox->quit || frame == arguments->frames)
            return !arguments->screenshot || window_save(sandbox, arguments->screenshot);
        SDL_RenderPresent(sandbox->ink.renderer);
        if (!sandbox->stage.lockstep)
            rest(sandbox, start);
    }
}

static bool open_and_run(sandbox *sandbox, const arguments *arguments)
{
    catalog_read(&sandbox->catalog);
    if (!arguments->input && !sandbox->catalog.demo[0]) {
        fprintf(stderr, "silt-sandbox: the demo is not in %s. Name a map or a scene to open.\n",
                MAPS_INSTALLED);
        return false;
    }
    sandbox->camera.fitted = true;
    sandbox->hand.gesture = (gesture){.tool = TOOL_DIG, .material = SILT_WATER, .radius = FIRST_BRUSH_RADIUS};
    const char *input = arguments->input ? arguments->input : sandbox->catalog.demo;
    const bool ran = stage_open(&sandbox->stage, input, &sandbox->notice) && window_open(sandbox) &&
                     run(sandbox, arguments);
    window_close(sandbox);
    stage_close(&sandbox->stage);
    free(sandbox->marks);
    free(sandbox->orders);
    return ran;
}

int main(int argc, char **argv)
{
    arguments arguments = {0};
    const int status = parse(argc, argv, &arguments);
    if (status == EXIT_USAGE)
        fputs(USAGE, stderr);
    if (status != GO_ON)
        return status;

    static sandbox sandbox; // too large for a stack
    const bool ran = window_find_display() && open_and_run(&sandbox, &arguments);
    SDL_Quit();
    return ran ? EXIT_SUCCESS : EXIT_FAILURE;
}
