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

// On failure, SDL_GetError gives the cause. Call worker_close afterwards even then.
bool worker_open(worker *worker);
void worker_close(worker *worker);

// The worker must be idle. Whatever `job` touches belongs to the worker until worker_wait returns true.
void worker_start(worker *worker, void (*job)(void *context), void *context);

// Waits at most that long, or without limit for SDL_MUTEX_MAXWAIT, and returns whether the worker is idle.
bool worker_wait(worker *worker, uint32_t milliseconds);
