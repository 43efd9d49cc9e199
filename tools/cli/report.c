// The report of a run, for people or as JSON.
#include "cli/report.h"

#include <inttypes.h>

typedef struct report {
    const silt_world *world;
    silt_world_config config;
    silt_stats stats;
    uint64_t hash;
    run_figures figures;
    const probe *probes;
    size_t probe_count;
} report;

// Returns the name of the material that was hit, or null if the hit was not on a pixel.
static const char *material_hit(const report *report, const silt_hit *hit, silt_material *material)
{
    const bool known = hit->what == SILT_HIT_PIXEL &&
                       silt_material_get(report->world, hit->material, material, sizeof *material) == SILT_OK;
    return known ? material->name : NULL;
}

static void print_touching(output *out, const report *report, const touching *touching, bool json)
{
    output_print(out,
                 json ? "\"contacts\": %u, \"force\": %.6g, \"materials\": {"
                      : ": %u contacts with a force of %.6g",
                 touching->contacts, touching->force);
    for (uint32_t i = 0; i < touching->material_count; i++) {
        silt_material material = {0};
        (void)silt_material_get(report->world, touching->materials[i].id, &material, sizeof material);
        output_print(out, "%s", i > 0 || !json ? ", " : "");
        if (json)
            output_json_string(out, material.name);
        else
            output_print(out, "%s", material.name);
        output_print(out, "%s %u", json ? ":" : "", touching->materials[i].pixels);
    }
    output_print(out, "%s", json ? "}, " : "");
}

static void print_json_probe(output *out, const report *report, const probe *probe)
{
    const silt_hit *hit = &probe->hit;
    if (probe->is_ray && hit->what == SILT_HIT_NOTHING) {
        output_print(out, "{\"hit\": false}");
        return;
    }
    output_print(out, "{");
    if (probe->is_ray) {
        output_print(out, "\"hit\": true, \"at\": [%.4f, %.4f], \"normal\": [%.4f, %.4f], \"material\": ",
                     hit->point.x, hit->point.y, hit->normal.x, hit->normal.y);
        silt_material material;
        if (material_hit(report, hit, &material))
            output_json_string(out, material.name);
        else
            output_print(out, "null");
        output_print(out, ", ");
    }
    if (probe->is_touching)
        print_touching(out, report, &probe->touching, true);
    if (hit->body)
        output_print(out, "\"body\": %" PRIu64 "}", probe->index);
    else
        output_print(out, "\"body\": null}");
}

static void print_text_probe(output *out, const report *report, const probe *probe)
{
    const silt_hit *hit = &probe->hit;
    silt_material material;
    output_print(out, "%-10s", probe->is_ray ? "ray" : probe->is_touching ? "touching" : "nearest");
    if (hit->body)
        output_print(out, "body %" PRIu64, probe->index);
    else if (material_hit(report, hit, &material))
        output_print(out, "%s", material.name);
    else
        output_print(out, "%s", hit->what == SILT_HIT_PARTICLES ? "particles" : "nothing");
    if (hit->what != SILT_HIT_NOTHING)
        output_print(out, " at %.4f, %.4f", hit->point.x, hit->point.y);
    if (probe->is_touching)
        print_touching(out, report, &probe->touching, false);
    output_print(out, "\n");
}

static void print_json(output *out, const report *report)
{
    const silt_stats *stats = &report->stats;
    output_print(out,
                 "{\"step\": %" PRIu64 ", \"threads\": %u, \"simd\": \"%s\", \"hash\": \"%016" PRIx64
                 "\", \"ms_per_step\": %.6g,\n",
                 stats->step, stats->threads, simd_name(stats->simd), report->hash,
                 report->figures.ms_per_step);
    output_print(out, " \"size\": [%d, %d], \"resident_mib\": %.6g,\n", report->config.width,
                 report->config.height, report->figures.resident_mib);
    output_print(out,
                 " \"bodies\": %" PRIu64 ", \"awake_bodies\": %" PRIu64 ", \"particles\": %" PRIu64
                 ", \"awake_tiles\": %" PRIu64 ",\n \"materials\": {",
                 stats->bodies, stats->awake_bodies, stats->particles, stats->awake_tiles);
    silt_material material;
    for (uint32_t id = 0; silt_material_get(report->world, id, &material, sizeof material) == SILT_OK; id++) {
        output_print(out, "%s", id ? ", " : "");
        output_json_string(out, material.name);
        output_print(out, ": %u", id);
    }
    output_print(out, "},\n \"probes\": [");
    for (size_t i = 0; i < report->probe_count; i++) {
        output_print(out, "%s\n  ", i ? "," : "");
        print_json_probe(out, report, &report->probes[i]);
    }
    output_print(out, "]}\n");
}

static void print_text(output *out, const report *report)
{
    const silt_stats *stats = &report->stats;
    output_print(out, "step      %" PRIu64 "\n", stats->step);
    output_print(out, "world     %d x %d, %" PRIu64 " tiles awake\n", report->config.width,
                 report->config.height, stats->awake_tiles);
    output_print(out, "bodies    %" PRIu64 ", %" PRIu64 " awake\n", stats->bodies, stats->awake_bodies);
    output_print(out, "particles %" PRIu64 "\n", stats->particles);
    output_print(out, "time      %.4g ms a step on %u thread%s, %s\n", report->figures.ms_per_step,
                 stats->threads, stats->threads == 1 ? "" : "s", simd_name(stats->simd));
    output_print(out, "resident  %.1f MiB\n", report->figures.resident_mib);
    output_print(out, "hash      %016" PRIx64 "\n", report->hash);
    for (size_t i = 0; i < report->probe_count; i++)
        print_text_probe(out, report, &report->probes[i]);
}

static bool warn_if_over_budget(const silt_world *world)
{
    silt_memory memory;
    if (!check_library(silt_world_get_memory(world, &memory, sizeof memory)))
        return false;
    if (memory.excess > 0)
        print_error("silt: warning: the memory budget of %.0f MiB cannot be met: the world holds %.1f MiB",
                    (double)memory.budget / BYTES_PER_MIB, (double)memory.bytes / BYTES_PER_MIB);
    return true;
}

bool report_print(const scene *scene, run_figures figures, bool json)
{
    silt_world *world = scene_world(scene);
    report report = {.world = world, .hash = silt_world_hash(world), .figures = figures};
    report.probes = scene_probes(scene, &report.probe_count);
    if (!check_library(silt_world_get_config(world, &report.config, sizeof report.config)) ||
        !check_library(silt_world_get_stats(world, &report.stats, sizeof report.stats)) ||
        !warn_if_over_budget(world))
        return false;
    output out;
    output_wrap(&out, stdout);
    if (json)
        print_json(&out, &report);
    else
        print_text(&out, &report);
    return finish_stdout(&out);
}
