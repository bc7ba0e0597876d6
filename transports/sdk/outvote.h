/* The C interface through which outvote calls an implementation. Usable from C99 and C++.
 *
 * Conventions
 *
 * - Build a shared library that defines outvote_run. The other functions are optional: a missing
 *   one counts as OUTVOTE_SKIP. There is nothing to link against.
 * - `in` holds exactly `in_size` bytes. It is never null, has no terminating NUL, may contain NULs
 *   and need not be UTF-8.
 * - On entry `*out_size` is the room at `out`. Set it to the length written, whatever the status.
 *   The bytes are the value with OUTVOTE_OK and a message otherwise. A length beyond the room
 *   means that the answer did not fit, and counts as a crash.
 * - Both buffers belong to the caller and are valid until the function returns.
 * - Calls come from one thread, in a process that holds only this library. Global state lasts
 *   until that process is replaced. Several such processes may run at once.
 * - A signal, exit(), an escaping exception or an endless loop costs one case.
 * - Standard output and standard error are a log, whose tail is kept with a failure.
 */
#ifndef OUTVOTE_H
#define OUTVOTE_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__GNUC__)
#define OUTVOTE_EXPORT __attribute__((visibility("default")))
#else
#define OUTVOTE_EXPORT
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum {
  OUTVOTE_OK = 0,    /* The answer is a value. */
  OUTVOTE_ERROR = 1, /* The input is refused. */
  OUTVOTE_SKIP = 2   /* Not supported, or past a resource limit: an abstention. */
};

/* Answers one input. */
OUTVOTE_EXPORT int outvote_run(const uint8_t* in, size_t in_size, uint8_t* out, size_t* out_size);

/* Called once, first, with no input. May answer with a version. OUTVOTE_ERROR refuses to start. */
OUTVOTE_EXPORT int outvote_init(const uint8_t* in, size_t in_size, uint8_t* out, size_t* out_size);

/* Prepares a program for the calls that follow. */
OUTVOTE_EXPORT int outvote_compile(const uint8_t* in, size_t in_size, uint8_t* out,
                                   size_t* out_size);

/* A named operation. The input is the name, a space, then the argument. */
OUTVOTE_EXPORT int outvote_call(const uint8_t* in, size_t in_size, uint8_t* out, size_t* out_size);

/* Copies an answer to `out` if it fits, sets `*out_size` and returns `status`:
 *   return outvote_reply(OUTVOTE_OK, text, length, out, out_size); */
static inline int outvote_reply(int status, const void* data, size_t size, uint8_t* out,
                                size_t* out_size) {
  if (size > 0 && size <= *out_size) memcpy(out, data, size);
  *out_size = size;
  return status;
}

/* Start a value with this if the spec leaves its order open for this input. */
#define OUTVOTE_UNORDERED "#outvote unordered\n"

/* Copies one part of a case to `part`, which needs room for `in_size` bytes, and sets `*part_size`.
 * Returns OUTVOTE_OK, or OUTVOTE_SKIP if the input has no part of that name. */
static inline int outvote_part(const uint8_t* in, size_t in_size, const char* name, uint8_t* part,
                               size_t* part_size) {
  static const char heading[] = "\n#part ";
  const size_t heading_size = sizeof heading - 1;
  const size_t name_size = strlen(name);
  for (size_t at = 0; at + heading_size + name_size + 2 <= in_size; ++at) {
    size_t begin = at + heading_size + name_size;
    if (memcmp(in + at, heading, heading_size) != 0) continue;
    if (memcmp(in + at + heading_size, name, name_size) != 0) continue;
    const int is_hex = in[begin] == ' ';
    if (!is_hex && in[begin] != '\n') continue;
    begin += is_hex ? strlen(" hex\n") : 1;
    *part_size = 0;
    for (at = begin; at + 1 < in_size; ++at) {
      if (in_size - at >= heading_size && memcmp(in + at, heading, heading_size) == 0) break;
      unsigned byte = in[at];
      if (is_hex) {
        const unsigned low = in[++at];
        byte = (byte % 16 + byte / 64 * 9) * 16 + low % 16 + low / 64 * 9;
      }
      part[(*part_size)++] = (uint8_t)byte;
    }
    return OUTVOTE_OK;
  }
  return OUTVOTE_SKIP;
}

#ifdef __cplusplus
}
#endif

#endif
