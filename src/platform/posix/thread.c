// Threads on POSIX systems.
#include "platform/thread.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>

#ifdef __GLIBC__
#include <link.h>
#endif

typedef struct posix_monitor {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
} posix_monitor;

_Static_assert(sizeof(pthread_t) <= sizeof((thread){0}.native), "a thread has room for a pthread_t");
_Static_assert(sizeof(posix_monitor) <= sizeof(monitor), "a monitor has room for its two parts");

// Only the child of a fork writes this, while it still has just one thread.
static uint32_t fork_count;

static void count_fork(void)
{
    fork_count++;
}

static int watch_error;

static void watch_forks(void)
{
    watch_error = pthread_atfork(NULL, NULL, count_fork);
}

uint32_t sl_fork_count(void)
{
    return fork_count;
}

void sl_thread_yield(void)
{
    sched_yield();
}

static pthread_t *native_thread(thread *thread)
{
    return (pthread_t *)thread->native;
}

static void *run_thread(void *argument)
{
    const thread *thread = argument;
    thread->function(thread->argument);
    return NULL;
}

#ifdef __GLIBC__
static int add_thread_storage(struct dl_phdr_info *module, size_t info_size, void *total)
{
    (void)info_size;
    for (int i = 0; i < module->dlpi_phnum; i++)
        if (module->dlpi_phdr[i].p_type == PT_TLS)
            *(size_t *)total += module->dlpi_phdr[i].p_memsz + module->dlpi_phdr[i].p_align;
    return 0;
}
#endif

// The GNU C library takes the program's thread-local storage out of each thread's stack. Others add it.
static size_t storage_on_stack(void)
{
    size_t total = 0;
#ifdef __GLIBC__
    dl_iterate_phdr(add_thread_storage, &total);
#endif
    return total;
}

// A thread inherits its creator's signal mask. The signals that a thread raises by its own fault stay open,
// so that the host's crash handler still runs.
static int create_without_signals(thread *thread, const pthread_attr_t *attributes)
{
    static const int FAULTS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof FAULTS / sizeof *FAULTS; i++)
        sigdelset(&blocked, FAULTS[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    const int error = pthread_create(native_thread(thread), attributes, run_thread, thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

int sl_thread_start(thread *thread, size_t stack_size, void (*function)(void *argument), void *argument)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    thread->function = function;
    thread->argument = argument;
    pthread_attr_t attributes;
    int error = watch_error ? watch_error : pthread_attr_init(&attributes);
    if (error)
        return error;
    error = pthread_attr_setstacksize(&attributes, stack_size + storage_on_stack());
    if (!error)
        error = create_without_signals(thread, &attributes);
    pthread_attr_destroy(&attributes);
    return error;
}

void sl_thread_join(thread *thread)
{
    pthread_join(*native_thread(thread), NULL);
}

static posix_monitor *native_monitor(monitor *monitor)
{
    return (posix_monitor *)monitor->native;
}

void sl_monitor_init(monitor *monitor)
{
    pthread_mutex_init(&native_monitor(monitor)->mutex, NULL);
    pthread_cond_init(&native_monitor(monitor)->condition, NULL);
}

void sl_monitor_free(monitor *monitor)
{
    pthread_cond_destroy(&native_monitor(monitor)->condition);
    pthread_mutex_destroy(&native_monitor(monitor)->mutex);
}

void sl_monitor_lock(monitor *monitor)
{
    pthread_mutex_lock(&native_monitor(monitor)->mutex);
}

void sl_monitor_unlock(monitor *monitor)
{
    pthread_mutex_unlock(&native_monitor(monitor)->mutex);
}

void sl_monitor_wait(monitor *monitor)
{
    pthread_cond_wait(&native_monitor(monitor)->condition, &native_monitor(monitor)->mutex);
}

void sl_monitor_wake_all(monitor *monitor)
{
    pthread_cond_broadcast(&native_monitor(monitor)->condition);
}
