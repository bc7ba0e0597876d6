/* An echo that costs as little as an adapter can: a library, a program that speaks binary frames,
 * or, given any argument, a command. The environment slows it down or plants a fault:
 *
 *   ECHO_WAIT_MS        waits so long for each case
 *   ECHO_CRASH          dies on this byte
 *   ECHO_HANG           hangs on one in so many inputs of over 64 bytes, which seldom recur
 *   ECHO_WRONG          if 1, cuts its answer short at a byte past ASCII: about 13% of them
 *   ECHO_STARTS         a file that gets a byte longer with each `init`
 *   ECHO_INIT_MS        `init` takes so long */

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "outvote.h"

enum { header_size = 12, buffer_size = 1 << 16, verb_run = 3 };

static long wait_ms, deadly_byte, hang_odds, errs;

static long setting(const char* name) {
  const char* value = getenv(name);
  return value ? strtol(value, NULL, 10) : 0;
}

int outvote_init(const uint8_t* in, size_t in_size, uint8_t* out, size_t* out_size) {
  wait_ms = setting("ECHO_WAIT_MS");
  deadly_byte = setting("ECHO_CRASH");
  hang_odds = setting("ECHO_HANG");
  errs = setting("ECHO_WRONG");
  if (setting("ECHO_INIT_MS") > 0) usleep((useconds_t)setting("ECHO_INIT_MS") * 1000);
  const char* starts = getenv("ECHO_STARTS");
  if (starts) {
    const int file = open(starts, O_WRONLY | O_APPEND | O_CREAT, 0600);
    if (write(file, "+", 1) != 1) abort();
    close(file);
  }
  return outvote_reply(OUTVOTE_OK, in, in_size, out, out_size);
}

static uint32_t hash_of(const uint8_t* data, size_t size) {
  uint32_t hash = 2166136261U;
  for (size_t i = 0; i < size; ++i) hash = (hash ^ data[i]) * 16777619U;
  return hash;
}

int outvote_run(const uint8_t* in, size_t in_size, uint8_t* out, size_t* out_size) {
  if (wait_ms > 0) usleep((useconds_t)wait_ms * 1000);
  if (deadly_byte > 0 && memchr(in, (int)deadly_byte, in_size)) raise(SIGSEGV);
  if (hang_odds > 0 && in_size > 64 && hash_of(in, in_size) % hang_odds == 0) pause();
  for (size_t i = 0; errs && i < in_size; ++i) {
    if (in[i] > 0x7f) in_size = i;
  }
  return outvote_reply(OUTVOTE_OK, in, in_size, out, out_size);
}

static void write_all(const uint8_t* data, size_t size) {
  for (ssize_t written = 0; size > 0; data += written, size -= (size_t)written) {
    written = write(STDOUT_FILENO, data, size);
    if (written < 0) exit(1);
  }
}

/* Answers the whole frames at the front of `in`, and gives their size. */
static size_t answer_frames(const uint8_t* in, size_t size) {
  static uint8_t out[buffer_size];
  size_t used = 0;
  size_t written = 0;
  uint32_t header[3];
  while (size - used >= header_size) {
    memcpy(header, in + used, header_size);
    if (size - used - header_size < header[2]) break;
    size_t answer_size = header[2];
    const int status = (header[1] == verb_run ? outvote_run : outvote_init)(
        in + used + header_size, header[2], out + written + header_size, &answer_size);
    used += header_size + header[2];
    header[1] = (uint32_t)status;
    header[2] = (uint32_t)answer_size;
    memcpy(out + written, header, header_size);
    written += header_size + answer_size;
    if (wait_ms == 0) continue;
    write_all(out, written);
    written = 0;
  }
  write_all(out, written);
  return used;
}

int main(int argc, char** argv) {
  (void)argv;
  static uint8_t in[buffer_size];
  size_t size = 0;
  for (ssize_t got = 0; (got = read(STDIN_FILENO, in + size, sizeof in - size)) > 0;) {
    size += (size_t)got;
    if (argc > 1) write_all(in, size);
    const size_t used = argc > 1 ? size : answer_frames(in, size);
    size -= used;
    memmove(in, in + used, size);
  }
  return 0;
}
