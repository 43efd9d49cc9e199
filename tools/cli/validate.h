// The `silt validate` subcommand.
#pragma once

#include "cli/command.h"

extern const command VALIDATE_COMMAND;
