// A thread that does one slow job at a time, so that the window never waits for a step or a file.
#pragma once

#include <SDL.h>
#include <stdbool.h>

typedef struct worker {
    SDL_Thread *thread;
    SDL_sem *started, *ended;
    void (*job)(void *context);
    void *context;
    bool busy;
} worker;

// On failure SDL_GetError says why. Either way the worker needs worker_close.
bool worker_open(worker *worker);
void worker_close(worker *worker);

// The worker must be free. What `job` touches is its own until worker_wait gives true.
void worker_start(worker *worker, void (*job)(void *context), void *context);

// Gives whether the worker is free, after waiting at most that long, or for good with SDL_MUTEX_MAXWAIT.
bool worker_wait(worker *worker, uint32_t milliseconds);
