// Does the sandbox's jobs at once, on the page's own thread, because a page may have no other.
#include "sandbox/worker.h"

bool worker_open(worker *worker)
{
    worker->busy = false;
    return true;
}

void worker_close(worker *worker)
{
    worker->busy = false;
}

// The worker counts as busy until it is waited for, as a thread does.
void worker_start(worker *worker, void (*job)(void *context), void *context)
{
    job(context);
    worker->busy = true;
}

bool worker_wait(worker *worker, uint32_t milliseconds)
{
    (void)milliseconds;
    worker->busy = false;
    return true;
}
