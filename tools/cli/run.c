// `silt run`: steps a scene or a map, writes the requested files along the way, and prints a report.
#include "cli/run.h"

#include "cli/camera.h"
#include "cli/dump.h"
#include "cli/events.h"
#include "cli/input.h"
#include "cli/progress.h"
#include "cli/reactions.h"
#include "cli/report.h"
#include "cli/trace.h"
#include "common/system.h"

enum {
    DEFAULT_STEPS = 600
};

typedef struct run_settings {
    scene_options input;
    uint32_t steps;
    bool json;
    const char *dump, *save, *events, *reactions, *trace, *picture, *frames;
    uint32_t dump_every, dump_parts, frame_every;
    camera camera;
} run_settings;

typedef struct run {
    const run_settings *settings;
    scene *scene;
    silt_world *world;
    uint64_t step, last_step;
    uint64_t stepping_ns;
    uint32_t frames_written;
    trace trace;
    event_log events, reactions;
} run;

static const option_spec OPTIONS[] = {
    RANGED_OPTION("steps", "N", "Take N steps (default: 600). With 0, only load the input.", parse_number,
                  run_settings, steps, 0, UINT32_MAX),
    RANGED_OPTION("threads", "N", "Use N threads, up to 256 (default: one per usable core).", parse_number,
                  run_settings, input.host.threads, 1, SILT_MAX_THREADS),
    OPTION("json", NULL, "Print the report as one JSON object.", parse_flag, run_settings, json),
    OPTION("dump", "DIR", "Write the last state to DIR/STEP/.", parse_path, run_settings, dump),
    RANGED_OPTION("dump-every", "K", "Also dump the first state, and every Kth step.", parse_number,
                  run_settings, dump_every, 1, UINT32_MAX),
    OPTION("dump-parts", "LIST", "Dump only these of bodies,particles,materials,colors,shapes.",
           parse_dump_parts, run_settings, dump_parts),
    OPTION("events", "FILE", "Write every event as CSV: step,kind,body,other,x,y.", parse_path, run_settings,
           events),
    OPTION("reactions", "FILE", "Write how often each reaction happens in each step, as CSV.", parse_path,
           run_settings, reactions),
    OPTION("save", "FILE", "Save the last state as a snapshot, to continue from later.", parse_path,
           run_settings, save),
    OPTION("picture", "FILE", "Draw the last state, with its bodies, as a PNG.", parse_path, run_settings,
           picture),
    OPTION("frames", "DIR", "Draw every step, as DIR/000000.png and so on.", parse_path, run_settings,
           frames),
    RANGED_OPTION("frame-every", "K", "Draw only every Kth step.", parse_number, run_settings, frame_every, 1,
                  UINT32_MAX),
    RANGED_OPTION("view", "X,Y,W,H", "Draw only this part of the world.", parse_camera_view, run_settings,
                  camera.view, 0, SILT_MAX_WORLD_SIZE),
    RANGED_OPTION("picture-size", "WxH", "Draw at this size (default: that of the view, up to 4096).",
                  parse_camera_size, run_settings, camera.size, 1, CAMERA_MAX_SIDE),
    OPTION("trace", "FILE", "Write each thread's work as a Chrome trace, for Perfetto.", parse_path,
           run_settings, trace),
    INPUT_OPTIONS(run_settings, input),
    {0},
};

static bool write_frame(run *run)
{
    const char *folder = run->settings->frames;
    char path[PATH_MAX];
    return check_file(output_path(path, "%s/%06u.png", folder, run->frames_written++), folder) &&
           camera_save_picture(&run->settings->camera, run->world, path);
}

// Writes the dump and the frame of this step, if they are due.
static bool record(run *run, bool first)
{
    const run_settings *settings = run->settings;
    const bool dump_due = run->step == run->last_step ||
                          (settings->dump_every && (first || run->step % settings->dump_every == 0));
    const bool frame_due = !settings->frame_every || run->step % settings->frame_every == 0;
    if (settings->dump && dump_due &&
        !dump_write(run->world, settings->dump, settings->dump_parts, run->step))
        return false;
    return !settings->frames || !frame_due || write_frame(run);
}

static bool take_step(run *run)
{
    step_time time;
    if (!input_step(run->scene, &time))
        return false;
    run->stepping_ns += time.length_ns;
    run->step++;
    return trace_add_step(&run->trace, run->world, run->step, time.start_ns) &&
           event_log_add_step(&run->events, run->world, run->step) &&
           reaction_log_add_step(&run->reactions, run->world, run->step);
}

// Checks every output path first, so that a wrong one does not waste a long run.
static bool prepare(run *run)
{
    const run_settings *settings = run->settings;
    silt_stats stats;
    if (!check_library(silt_world_get_stats(run->world, &stats, sizeof stats)))
        return false;
    run->step = stats.step;
    run->last_step = stats.step + settings->steps;
    return (!settings->dump || dump_prepare(run->world, settings->dump, settings->dump_parts)) &&
           (!settings->frames || check_file(output_make_folder(settings->frames), settings->frames)) &&
           check_writable(settings->save) && check_writable(settings->picture) &&
           (!settings->events || event_log_open(&run->events, settings->events)) &&
           (!settings->reactions || reaction_log_open(&run->reactions, run->world, settings->reactions)) &&
           (!settings->trace || trace_open(&run->trace, run->world, settings->trace));
}

static bool save(silt_world *world, const char *path)
{
    const bool saved = silt_snapshot_save_file(world, path) == SILT_OK;
    if (!saved)
        print_error("%s", silt_error_message());
    return saved;
}

static bool run_scene(scene *scene, const run_settings *settings)
{
    run run = {.settings = settings, .scene = scene, .world = scene_world(scene)};
    bool ok = prepare(&run);
    progress_start("stepping", settings->steps);
    for (bool first = true; ok && run.step < run.last_step; first = false)
        ok = record(&run, first) && take_step(&run);
    progress_erase();

    const run_figures figures = {
        .ms_per_step = settings->steps ? (double)run.stepping_ns / NS_PER_MS / settings->steps : 0,
        .resident_mib = system_resident_mib(),
    };
    ok = event_log_close(&run.events, ok);
    ok = event_log_close(&run.reactions, ok);
    return trace_close(&run.trace, ok) && (!settings->save || save(run.world, settings->save)) &&
           record(&run, false) &&
           (!settings->picture || camera_save_picture(&settings->camera, run.world, settings->picture)) &&
           report_print(scene, figures, settings->json);
}

// Returns an error message if an option has no effect without another, or else null.
static const char *find_ineffective_option(const run_settings *settings)
{
    if (!settings->dump && (settings->dump_every || settings->dump_parts != DUMP_ALL_PARTS))
        return "--dump-every and --dump-parts need --dump DIR";
    if (!settings->frames && settings->frame_every)
        return "--frame-every needs --frames DIR";
    if (!settings->frames && !settings->picture && (settings->camera.view.width || settings->camera.size[0]))
        return "--view and --picture-size need --picture FILE or --frames DIR";
    return NULL;
}

static exit_status run_main(int count, char **arguments)
{
    run_settings settings = {.steps = DEFAULT_STEPS, .dump_parts = DUMP_ALL_PARTS};
    scene_options_init(&settings.input);
    const char *path = command_parse(&RUN_COMMAND, count, arguments, &settings).items[0];
    const char *problem = find_ineffective_option(&settings);
    if (problem)
        return command_usage_error(&RUN_COMMAND, "%s", problem);

    scene *scene = input_open(path, &settings.input, true);
    const bool ok = scene && run_scene(scene, &settings);
    scene_close(scene);
    return exit_status_of(ok);
}

const command RUN_COMMAND = {
    .name = "run",
    .operands = "INPUT",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Step a scene, a map image or a snapshot, and report its state",
    .details =
        INPUT_HELP "Examples:\n"
                   "  silt run cave.png --steps 300 --picture after.png\n"
                   "  silt run scene.yaml --json --dump out --dump-every 60\n"
                   "  silt run scene.yaml --frames film --frame-every 2 --picture-size 1280x720\n"
                   "  silt run scene.yaml --steps 300 --save half.silt && silt run half.silt --steps 300\n"
                   "  silt run scene.yaml --steps 100 --threads 4 --trace trace.json\n",
    .options = OPTIONS,
    .main = run_main,
};
