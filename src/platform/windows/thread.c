// Threads on Windows.
#include "platform/thread.h"

#include <errno.h>
#include <process.h>
#include <windows.h>

typedef struct windows_monitor {
    SRWLOCK lock;
    CONDITION_VARIABLE condition;
} windows_monitor;

_Static_assert(sizeof(HANDLE) <= sizeof((thread){0}.native), "a thread has room for a handle");
_Static_assert(sizeof(windows_monitor) <= sizeof(monitor), "a monitor has room for its two parts");

// Windows has no fork.
uint32_t sl_fork_count(void)
{
    return 0;
}

void sl_thread_yield(void)
{
    SwitchToThread();
}

static HANDLE *native_thread(thread *thread)
{
    return (HANDLE *)thread->native;
}

static unsigned __stdcall run_thread(void *argument)
{
    const thread *thread = argument;
    thread->function(thread->argument);
    return 0;
}

int sl_thread_start(thread *thread, size_t stack_size, void (*function)(void *argument), void *argument)
{
    thread->function = function;
    thread->argument = argument;
    *native_thread(thread) = (HANDLE)_beginthreadex(NULL, (unsigned)stack_size, run_thread, thread, 0, NULL);
    return *native_thread(thread) ? 0 : EAGAIN;
}

void sl_thread_join(thread *thread)
{
    WaitForSingleObject(*native_thread(thread), INFINITE);
    CloseHandle(*native_thread(thread));
}

static windows_monitor *native_monitor(monitor *monitor)
{
    return (windows_monitor *)monitor->native;
}

void sl_monitor_init(monitor *monitor)
{
    InitializeSRWLock(&native_monitor(monitor)->lock);
    InitializeConditionVariable(&native_monitor(monitor)->condition);
}

// Neither part holds anything that must be freed.
void sl_monitor_free(monitor *monitor)
{
    (void)monitor;
}

void sl_monitor_lock(monitor *monitor)
{
    AcquireSRWLockExclusive(&native_monitor(monitor)->lock);
}

void sl_monitor_unlock(monitor *monitor)
{
    ReleaseSRWLockExclusive(&native_monitor(monitor)->lock);
}

void sl_monitor_wait(monitor *monitor)
{
    SleepConditionVariableSRW(&native_monitor(monitor)->condition, &native_monitor(monitor)->lock, INFINITE,
                              0);
}

void sl_monitor_wake_all(monitor *monitor)
{
    WakeAllConditionVariable(&native_monitor(monitor)->condition);
}
