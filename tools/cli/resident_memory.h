// How much memory this process holds.
#pragma once

// Returns the resident set size in MiB.
double resident_mib(void);
