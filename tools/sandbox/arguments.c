// Parses the options, and prints the usage and the help.
#include "arguments.h"

#include <errno.h>
#include <getopt.h>
#include <silt/silt.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    EXIT_USAGE = 2,
    KEEP_RUNNING = -1
};

static const char USAGE[] =
    "usage: silt-sandbox [INPUT] [--air COLOR] [--palette] [--frames N] [--screenshot FILE]\n";
static const char HELP[] =
    "\n"
    "Opens INPUT in a window. INPUT is a scene, a map image or a snapshot, and without it\n"
    "the demo opens. Press H in the window to see the keys.\n"
    "\n"
    "  --air COLOR        Treat this colour of an image as air. Give RRGGBB, or none.\n"
    "  --palette          Turn each built-in material's colour in an image into that material.\n"
    "  --frames N         Quit after N frames, and take one step in each.\n"
    "  --screenshot FILE  Save the last frame as a PNG.\n"
    "  --help             Show this text.\n"
    "  --version          Show the version.\n"
    "\n"
    "Examples:\n"
    "  silt-sandbox level.png --palette\n"
    "  silt-sandbox dam.yaml --frames 120 --screenshot dam.png\n";

static bool parse_air(const char *text, uint32_t *color)
{
    if (scene_parse_air_color(text, color))
        return true;
    fprintf(stderr, "silt-sandbox: --air needs a colour as RRGGBB, or none, not \"%s\"\n", text);
    return false;
}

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

// Returns KEEP_RUNNING, or the status to exit with.
static int parse(int argc, char **argv, arguments *arguments)
{
    static const struct option OPTIONS[] = {{"frames", required_argument, NULL, 'f'},
                                            {"screenshot", required_argument, NULL, 's'},
                                            {"air", required_argument, NULL, 'a'},
                                            {"palette", no_argument, NULL, 'p'},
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
        else if (option == 'p')
            arguments->options.palette = true;
        else if (option == 'a' ? !parse_air(optarg, &arguments->options.air_color)
                               : option != 'f' || !parse_frames(optarg, &arguments->frames))
            return EXIT_USAGE;
    }
    if (argc - optind > 1) {
        fprintf(stderr, "silt-sandbox: only one INPUT can be open, but \"%s\" is a second\n",
                argv[optind + 1]);
        return EXIT_USAGE;
    }
    arguments->input = argv[optind];
    return KEEP_RUNNING;
}

bool arguments_parse(int argc, char **argv, arguments *arguments, int *exit_status)
{
    scene_options_init(&arguments->options);
    arguments->options.collapse = true;
    *exit_status = parse(argc, argv, arguments);
    if (*exit_status == EXIT_USAGE)
        fputs(USAGE, stderr);
    return *exit_status == KEEP_RUNNING;
}
