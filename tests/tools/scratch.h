// A fresh working folder for one test. Each test is a process of its own, so it may change folder.
#pragma once

#include <stddef.h>

void scratch_enter(void);
void scratch_leave(void);

void scratch_write(const char *path, const void *bytes, size_t size);
