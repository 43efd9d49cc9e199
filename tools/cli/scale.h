// The `silt scale` subcommand.
#pragma once

#include "cli/command.h"

extern const command SCALE_COMMAND;
