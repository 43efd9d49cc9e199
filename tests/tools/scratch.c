// Makes and removes a test's working folder.
#include "scratch.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef _WIN32
// tests/ports/windows.sh gives each test an empty folder, and removes it.
void scratch_enter(void)
{
}

void scratch_leave(void)
{
}
#else
static char folder[] = P_tmpdir "/silt-test-XXXXXX";

void scratch_enter(void)
{
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void scratch_leave(void)
{
    (void)nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
#endif

void scratch_write(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    cr_assert_not_null(file);
    cr_assert(fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}
