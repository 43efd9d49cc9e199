#include "meter.h"

#include "../support/libc.h"

static void *allocate(void *context, size_t size, size_t alignment)
{
    meter *meter = context;
    meter->calls++;
    const bool refuses = (meter->calls >= meter->refuse_from && meter->calls <= meter->refuse_to) ||
                         (meter->most_bytes > 0 && size > meter->most_bytes - meter->bytes);
    void *memory = refuses ? NULL : allocate_aligned(size, alignment);
    if (!memory) {
        meter->refused = true;
        return NULL;
    }
    meter->bytes += size;
    meter->peak = meter->bytes > meter->peak ? meter->bytes : meter->peak;
    return memory;
}

static void release(void *context, void *memory, size_t size)
{
    meter *meter = context;
    meter->bytes -= size;
    free_aligned(memory);
}

silt_host metered_host(meter *meter, uint32_t threads)
{
    silt_host host;
    silt_host_init(&host, sizeof host);
    host.threads = threads;
    host.allocator = (silt_allocator){allocate, release, meter};
    return host;
}

void meter_refuse(meter *meter, uint64_t skipped, uint64_t count)
{
    meter->refuse_from = meter->calls + skipped + 1;
    meter->refuse_to = meter->calls + skipped + count;
    meter->refused = false;
}
