// Rust's timed waits give the kernel a deadline by the monotonic clock. libfaketime 0.9 moves that
// clock by decades and leaves the deadline as it is, so they would never end. This translates it.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <linux/futex.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <time.h>

#define SECOND 1000000000L

static __int128 nanoseconds(const struct timespec *time) {
  return (__int128)time->tv_sec * SECOND + time->tv_nsec;
}

long syscall(long number, ...) {
  static long (*next)(long, ...);
  if (!next) next = dlsym(RTLD_NEXT, "syscall");

  long args[6];
  va_list given;
  va_start(given, number);
  for (int i = 0; i < 6; i++) args[i] = va_arg(given, long);
  va_end(given);

  struct timespec faked, real;
  if (number == SYS_futex && ((int)args[1] & ~FUTEX_PRIVATE_FLAG) == FUTEX_WAIT_BITSET && args[3]) {
    clock_gettime(CLOCK_MONOTONIC, &faked);
    next(SYS_clock_gettime, CLOCK_MONOTONIC, &real);
    __int128 left = nanoseconds((struct timespec *)args[3]) - nanoseconds(&faked);
    __int128 deadline = nanoseconds(&real) + (left > 0 ? left : 0);
    real = (struct timespec){deadline / SECOND, deadline % SECOND};
    args[3] = (long)&real;
  }
  return next(number, args[0], args[1], args[2], args[3], args[4], args[5]);
}
