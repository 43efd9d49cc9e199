// Threads on POSIX systems.
#include "platform/thread.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

typedef struct posix_monitor {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
} posix_monitor;

_Static_assert(sizeof(pthread_t) <= sizeof((thread){0}.native), "a thread has room for a pthread_t");
_Static_assert(sizeof(posix_monitor) <= sizeof(monitor), "a monitor has room for its two parts");

uint32_t sl_usable_cores(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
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

int sl_thread_start(thread *thread, size_t stack_size, void (*function)(void *argument), void *argument)
{
    thread->function = function;
    thread->argument = argument;
    pthread_attr_t attributes;
    int error = pthread_attr_init(&attributes);
    if (error)
        return error;
    error = pthread_attr_setstacksize(&attributes, stack_size);
    if (!error)
        error = pthread_create(native_thread(thread), &attributes, run_thread, thread);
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
