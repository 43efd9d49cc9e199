// Replacing a file on POSIX systems.
//
// The new contents go to a draft that has no name, so the system removes it however the process ends. A
// finished draft gets a name beside the target, because only a rename within one file system is atomic, and
// is renamed over it. Where that would lose the target's hard links or its owner, or is not allowed, the
// draft is copied into the target instead.
//
// The functions here return false or -1 on failure, and leave the cause in errno.
#include "platform/replace.h"

#include "base/error.h"
#include "platform/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/xattr.h>
#endif

enum {
    MAX_LINKS = 40, // the longest chain of symbolic links that Linux follows
    COPY_SIZE = 1 << 14,
    ATTRIBUTE_SIZE = 4096, // bytes; most file systems keep all of a file's extended attributes in one block
    NEW_FILE_MODE = 0666,  // before the umask
    PERMISSION_BITS = 0777,
    NOT_A_STREAM = -2
};

static silt_status cannot_write(void)
{
    const int error = errno ? errno : EIO;
    const silt_status status = FAIL(SILT_ERROR_IO, "cannot write it: %s", strerror(error));
    errno = error;
    return status;
}

static void close_quietly(int file)
{
    const int error = errno;
    (void)close(file);
    errno = error;
}

// Paths

// The length of a path's folder, with its last slash.
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

// Makes the path of `name`, which is relative to the folder of `path` unless it is absolute.
static bool path_beside(const char *path, const char *name, char result[MAX_PATH_SIZE])
{
    const int kept = name[0] == '/' ? 0 : folder_length(path);
    if (snprintf(result, MAX_PATH_SIZE, "%.*s%s", kept, path, name) < MAX_PATH_SIZE)
        return true;
    errno = ENAMETOOLONG;
    return false;
}

// The name does not contain the target's, which may already be as long as a name can be.
static bool make_temporary_name(const char *target, char result[MAX_PATH_SIZE])
{
    char name[64];
    (void)snprintf(name, sizeof name, ".silt-%ld-%llx", (long)getpid(), (unsigned long long)sl_clock_ns());
    return path_beside(target, name, result);
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

// Opening

// A path such as /dev/fd/3 or /proc/1/fd/1 names an open stream. Whatever file lies behind it belongs to the
// one who opened it, so it is only added to. Returns NOT_A_STREAM for any other path.
static int open_named_stream(const char *path)
{
    const char *name = path + folder_length(path);
    char folder[MAX_PATH_SIZE];
    struct stat found, streams;
    if (!*name || name[strspn(name, "0123456789")] || !path_beside(path, ".", folder) ||
        stat(folder, &found) != 0)
        return NOT_A_STREAM;
    if (stat("/dev/fd", &streams) == 0 && is_same_file(&found, &streams))
        return fcntl((int)strtol(name, NULL, 10), F_DUPFD_CLOEXEC, 0);
    if (stat("/proc/self/fd", &streams) == 0 && found.st_dev == streams.st_dev)
        return open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    return NOT_A_STREAM;
}

// Follows symbolic links to the name that is to be written, which need not exist yet. Returns what
// open_named_stream does, for the first stream on the way.
static int follow_links(char target[MAX_PATH_SIZE])
{
    for (int links = 0; links <= MAX_LINKS; links++) {
        const int stream = open_named_stream(target);
        char link[MAX_PATH_SIZE], next[MAX_PATH_SIZE];
        const ssize_t length = stream == NOT_A_STREAM ? readlink(target, link, sizeof link - 1) : -1;
        if (length < 0)
            return stream;
        link[length] = '\0';
        if (!path_beside(target, link, next))
            return -1;
        memcpy(target, next, strlen(next) + 1);
    }
    errno = ELOOP;
    return -1;
}

// Opens what cannot be replaced: a device, a pipe, or the file that standard output or error goes to.
static int open_existing_stream(const char *path, const struct stat *old)
{
    if (!S_ISREG(old->st_mode))
        return open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    struct stat standard;
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
        if (fstat(stream, &standard) == 0 && is_same_file(old, &standard))
            return fcntl(stream, F_DUPFD_CLOEXEC, 0);
    return NOT_A_STREAM;
}

static int create_beside(const char *target, mode_t mode, char name[MAX_PATH_SIZE])
{
    int file = -1;
    while (make_temporary_name(target, name) &&
           (file = open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode)) < 0 && errno == EEXIST)
        continue;
    return file;
}

static int open_draft(const char *target, mode_t mode)
{
    char name[MAX_PATH_SIZE];
    int draft = -1;
#ifdef O_TMPFILE
    if (path_beside(target, ".", name) && (draft = open(name, O_RDWR | O_TMPFILE | O_CLOEXEC, mode)) >= 0)
        return draft;
#endif
    draft = create_beside(target, mode, name);
    if (draft >= 0)
        (void)unlink(name);
    return draft;
}

static int open_output(replacement *replacement, const char *path)
{
    // The system follows the links first, so that its rules on whose links may be followed apply.
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if ((!exists && (errno != ENOENT || !*path)) || !path_beside("", path, replacement->target))
        return -1;
    int stream = follow_links(replacement->target);
    if (stream == NOT_A_STREAM && exists)
        stream = open_existing_stream(path, &old);
    if (stream != NOT_A_STREAM) {
        replacement->target[0] = '\0';
        return stream;
    }
    if (!exists)
        return open_draft(replacement->target, NEW_FILE_MODE);
    // A file that is write-protected stays as it is. One that is not may still be in a folder that is.
    if (access(path, W_OK) != 0)
        return -1;
    const int draft = open_draft(replacement->target, S_IRUSR | S_IWUSR);
    return draft < 0 && (errno == EACCES || errno == EROFS) ? open_draft(P_tmpdir "/", S_IRUSR | S_IWUSR)
                                                            : draft;
}

silt_status sl_replacement_begin(replacement *replacement, const char *path)
{
    replacement->always_flush = false;
    const int output = open_output(replacement, path);
    replacement->file = output < 0 ? NULL : fdopen(output, "wb");
    if (output >= 0 && !replacement->file)
        close_quietly(output);
    return replacement->file ? SILT_OK : cannot_write();
}

// Putting the draft in place

// Copies the bytes from `start` up to `end`, to the same place in the other file.
static bool copy_range(int from, int to, off_t start, off_t end)
{
    char buffer[COPY_SIZE];
    while (start < end) {
        const ssize_t count =
            pread(from, buffer, end - start < COPY_SIZE ? (size_t)(end - start) : COPY_SIZE, start);
        const ssize_t written = count > 0 ? pwrite(to, buffer, (size_t)count, start) : -1;
        if (written <= 0)
            return false;
        start += written;
    }
    return true;
}

// The part beyond the old end is written first. So if the disk is too full, nothing has been overwritten yet.
static bool overwrite(int draft, off_t size, int file, off_t old_size)
{
    if (!copy_range(draft, file, old_size, size) || fsync(file) != 0) {
        const int error = errno;
        errno = ftruncate(file, old_size) == 0 ? error : errno;
        return false;
    }
    return copy_range(draft, file, 0, size < old_size ? size : old_size) && ftruncate(file, size) == 0 &&
           fsync(file) == 0;
}

static bool copy_into_target(int draft, off_t size, const char *target, off_t old_size)
{
    const int file = open(target, O_WRONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const bool copied = overwrite(draft, size, file, old_size);
    close_quietly(file);
    return copied;
}

// Access control lists are among these. One that cannot be copied is left out.
static void copy_extended_attributes(const char *target, int file)
{
#ifdef __linux__
    char names[ATTRIBUTE_SIZE], value[ATTRIBUTE_SIZE];
    const ssize_t length = listxattr(target, names, sizeof names);
    for (ssize_t at = 0; at < length; at += (ssize_t)strlen(names + at) + 1) {
        const ssize_t size = getxattr(target, names + at, value, sizeof value);
        if (size >= 0)
            (void)fsetxattr(file, names + at, value, (size_t)size, 0);
    }
#else
    (void)target, (void)file;
#endif
}

// Fails if the owner cannot be kept. A file system without permissions refuses them, which does no harm.
static bool copy_attributes(const char *target, const struct stat *old, int file)
{
    struct stat new;
    if (fstat(file, &new) != 0 || ((new.st_uid != old->st_uid || new.st_gid != old->st_gid) &&
                                   fchown(file, old->st_uid, old->st_gid) != 0))
        return false;
    (void)fchmod(file, old->st_mode & PERMISSION_BITS);
    copy_extended_attributes(target, file);
    return true;
}

// Only a draft that was opened with O_TMPFILE can be given a name.
static bool link_beside(int draft, const char *target, char name[MAX_PATH_SIZE])
{
    char stream[32];
    (void)snprintf(stream, sizeof stream, "/proc/self/fd/%d", draft);
    return make_temporary_name(target, name) &&
           linkat(AT_FDCWD, stream, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
}

// Makes a rename survive a power failure. Not every file system can do this, and the file is whole either
// way.
static void flush_folder(const char *target)
{
    char path[MAX_PATH_SIZE];
    const int folder = path_beside(target, ".", path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (folder < 0)
        return;
    (void)fsync(folder);
    (void)close(folder);
}

// `old` is null if the target does not exist.
static bool rename_over_target(int draft, off_t size, const char *target, const struct stat *old, bool flush)
{
    char name[MAX_PATH_SIZE];
    if (flush && fsync(draft) != 0)
        return false;
    const bool linked = link_beside(draft, target, name);
    const int file = linked ? draft : create_beside(target, old ? S_IRUSR | S_IWUSR : NEW_FILE_MODE, name);
    if (file < 0)
        return false;
    bool done = (!old || copy_attributes(target, old, file)) &&
                (linked || (copy_range(draft, file, 0, size) && (!flush || fsync(file) == 0)));
    // A network file system may report a failed write only when the file is closed.
    if (!linked)
        done = close(file) == 0 && done;
    done = done && rename(name, target) == 0;
    const int error = errno;
    if (!done)
        (void)unlink(name);
    else if (flush)
        flush_folder(target);
    errno = error;
    return done;
}

// Whether an error means that the folder, the owner or a mount on the target forbids replacing it.
static bool forbids_renaming(int error)
{
    return error == EACCES || error == EPERM || error == EROFS || error == EBUSY || error == EINVAL;
}

static bool put_in_place(const replacement *replacement)
{
    const int draft = fileno(replacement->file);
    const char *target = replacement->target;
    struct stat new, old;
    if (fstat(draft, &new) != 0)
        return false;
    if (stat(target, &old) != 0)
        return rename_over_target(draft, new.st_size, target, NULL, replacement->always_flush);
    if (old.st_nlink <= 1 && rename_over_target(draft, new.st_size, target, &old, true))
        return true;
    return (old.st_nlink > 1 || forbids_renaming(errno)) &&
           copy_into_target(draft, new.st_size, target, old.st_size);
}

// A request to end the process waits until the file is whole and no temporary name is left.
static bool put_in_place_undisturbed(const replacement *replacement)
{
    static const int REQUESTS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigset_t held, before;
    sigemptyset(&held);
    for (size_t i = 0; i < sizeof REQUESTS / sizeof *REQUESTS; i++)
        sigaddset(&held, REQUESTS[i]);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    const bool done = put_in_place(replacement);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return done;
}

silt_status sl_replacement_end(replacement *replacement, silt_status status)
{
    const bool is_draft = replacement->target[0] != '\0';
    if (status == SILT_OK &&
        (fflush(replacement->file) != 0 || (is_draft && !put_in_place_undisturbed(replacement))))
        status = cannot_write();
    const int error = errno;
    if (fclose(replacement->file) != 0 && status == SILT_OK && !is_draft)
        return cannot_write();
    errno = error;
    return status;
}
