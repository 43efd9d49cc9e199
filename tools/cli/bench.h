// The `silt bench` subcommand.
#pragma once

#include "cli/command.h"

extern const command BENCH_COMMAND;
