// Threads, and a monitor on which they can sleep.
#pragma once

#include <stdalign.h>
#include <stddef.h>
#include <stdint.h>

// Lets another thread have this core.
void sl_thread_yield(void);

// Returns a number that changes in the child of a fork, once sl_thread_start has been called. The child has
// none of its parent's threads, and a monitor that one of them held stays locked there.
uint32_t sl_fork_count(void);

// The `native` bytes below hold the system's own types, so that no header needs the system's headers. Each
// system's source file asserts that its types fit.

typedef struct thread {
    void (*function)(void *argument);
    void *argument;
    alignas(max_align_t) unsigned char native[16];
} thread;

// Starts a thread that calls `function`. It has `stack_size` bytes of stack besides the program's
// thread-local storage, and takes none of the signals that are sent to the process. `thread` must stay in
// place until it is joined. Returns 0, or an error number for strerror.
int sl_thread_start(thread *thread, size_t stack_size, void (*function)(void *argument), void *argument);
void sl_thread_join(thread *thread);

// A mutex together with a condition variable.
typedef struct monitor {
    alignas(max_align_t) unsigned char native[128];
} monitor;

void sl_monitor_init(monitor *monitor);
void sl_monitor_free(monitor *monitor);
void sl_monitor_lock(monitor *monitor);
void sl_monitor_unlock(monitor *monitor);

// The caller must hold the lock for these two. A wait releases it while it sleeps, and may end spuriously.
void sl_monitor_wait(monitor *monitor);
void sl_monitor_wake_all(monitor *monitor);
