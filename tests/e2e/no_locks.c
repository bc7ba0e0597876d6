// Preloaded, it makes every file system look like one that is mounted without locks.
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

int fcntl64(int descriptor, int command, ...) {
  va_list rest;
  va_start(rest, command);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  if (command != F_SETLK && command != F_SETLKW && command != F_GETLK) {
    return (int)syscall(SYS_fcntl, descriptor, command, argument);
  }
  errno = ENOLCK;
  return -1;
}

int fcntl(int, int, ...) __attribute__((alias("fcntl64")));
