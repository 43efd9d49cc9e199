// The `silt run` subcommand.
#pragma once

#include "cli/command.h"

extern const command RUN_COMMAND;
