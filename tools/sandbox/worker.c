// The sandbox's background thread.
#include "worker.h"

static int run_jobs(void *context)
{
    worker *worker = context;
    while (SDL_SemWait(worker->started) == 0 && worker->job) {
        worker->job(worker->context);
        SDL_SemPost(worker->ended);
    }
    return 0;
}

bool worker_open(worker *worker)
{
    worker->started = SDL_CreateSemaphore(0);
    worker->ended = SDL_CreateSemaphore(0);
    if (worker->started && worker->ended)
        worker->thread = SDL_CreateThread(run_jobs, "simulation", worker);
    return worker->thread != NULL;
}

void worker_close(worker *worker)
{
    if (worker->thread) {
        worker_wait(worker, SDL_MUTEX_MAXWAIT);
        worker_start(worker, NULL, NULL);
        SDL_WaitThread(worker->thread, NULL);
    }
    SDL_DestroySemaphore(worker->started);
    SDL_DestroySemaphore(worker->ended);
}

void worker_start(worker *worker, void (*job)(void *context), void *context)
{
    worker->job = job;
    worker->context = context;
    worker->busy = true;
    SDL_SemPost(worker->started);
}

bool worker_wait(worker *worker, uint32_t milliseconds)
{
    if (worker->busy && SDL_SemWaitTimeout(worker->ended, milliseconds) == 0)
        worker->busy = false;
    return !worker->busy;
}
