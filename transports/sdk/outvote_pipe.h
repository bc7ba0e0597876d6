/* Makes an outvote pipe adapter out of one function. Usable from C99 and C++ with GCC or Clang.
 * Copy this file next to the adapter, and include it in the one source file that has main:
 *
 *   static int run(const uint8_t* in, size_t in_size, uint8_t* out, size_t* out_size) {
 *     return outvote_reply(OUTVOTE_OK, in, in_size, out, out_size);
 *   }
 *
 *   int main(void) {
 *     const outvote_adapter adapter = {.run = run};
 *     return outvote_serve(&adapter);
 *   }
 *
 * Conventions
 *
 * - A handler is just like a function of outvote.h, so the same code can be attached over FFI.
 * - `in` holds exactly `in_size` bytes. It is never null, has no terminating NUL, may contain NULs
 *   and need not be UTF-8.
 * - On entry `*out_size` is the room at `out`. Set it to the length written, whatever the status.
 *   A length beyond the room is a crash, as is a signal, exit() or an escaping exception.
 * - It speaks hex or binary framing, whichever it is sent.
 * - Before main starts, standard output is pointed at standard error, so that nothing printed can
 *   be taken for a reply.
 */
#ifndef OUTVOTE_PIPE_H
#define OUTVOTE_PIPE_H

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* NOLINTBEGIN(modernize-use-nullptr): this is also C. */

/* outvote.h is needed only for outvote_part and OUTVOTE_UNORDERED. */
#if __has_include("outvote.h")
#include "outvote.h"
#else
enum {
  OUTVOTE_OK = 0,    /* The answer is a value. */
  OUTVOTE_ERROR = 1, /* The input is refused. */
  OUTVOTE_SKIP = 2   /* Not supported, or past a resource limit: an abstention. */
};

/* Copies an answer to `out` if it fits, sets `*out_size` and returns `status`. */
static inline int outvote_reply(int status, const void* data, size_t size, uint8_t* out,
                                size_t* out_size) {
  if (size > 0 && size <= *out_size) memcpy(out, data, size);
  *out_size = size;
  return status;
}
#endif

/* The most bytes in one answer; a larger one becomes a skip. Define it first if the panel raises
 * `output_limit`. */
#ifndef OUTVOTE_ROOM
#define OUTVOTE_ROOM ((size_t)16 << 20)
#endif

typedef int (*outvote_handler)(const uint8_t* in, size_t in_size, uint8_t* out, size_t* out_size);

/* A verb whose handler is null is answered OUTVOTE_SKIP. */
typedef struct {
  outvote_handler run;
  outvote_handler init;    /* Called first, with no input. May answer with a version. */
  outvote_handler compile; /* Prepares a program for the calls that follow. */
  outvote_handler call;    /* The input is a name, a space, then the argument. */
} outvote_adapter;

/* Answers requests until the input ends, and returns 0. */
static inline int outvote_serve(const outvote_adapter* adapter);

/* All that follows is private. */

enum { OUTVOTE_VERBS_ = 5, OUTVOTE_HEADER_ = 12, OUTVOTE_CHUNK_ = 1 << 16 };

typedef struct {
  uint8_t* data;
  size_t begin, end, capacity; /* The bytes in [begin, end) are not yet used. */
  int descriptor;
} outvote_input_;

typedef struct {
  uint32_t id, verb;
  uint8_t* payload; /* Owned, and of exactly `size` bytes, so that a sanitizer sees overreads. */
  size_t size;
} outvote_request_;

static int outvote_output_ = -1;

__attribute__((constructor(101))) static void outvote_take_output_(void) {
  outvote_output_ = dup(STDOUT_FILENO);
  fcntl(outvote_output_, F_SETFD, FD_CLOEXEC);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  setvbuf(stdout, NULL, _IOLBF, 0); /* Or a crash would take the last prints with it. */
}

__attribute__((noreturn)) static inline void outvote_fail_(const char* reason) {
  fprintf(stderr, "outvote_pipe.h: %s\n", reason);
  _exit(1);
}

static inline uint8_t* outvote_resize_(uint8_t* memory, size_t size) {
  uint8_t* resized = (uint8_t*)realloc(memory, size > 0 ? size : 1);
  if (!resized) outvote_fail_("out of memory");
  return resized;
}

/* Reads until `count` unused bytes are there. Gives 0 if the input ends first. */
static inline int outvote_fill_(outvote_input_* input, size_t count) {
  while (input->end - input->begin < count) {
    if (input->begin > 0) {
      memmove(input->data, input->data + input->begin, input->end - input->begin);
      input->end -= input->begin;
      input->begin = 0;
    }
    if (input->capacity - input->end < OUTVOTE_CHUNK_) {
      input->capacity = 2 * input->capacity + OUTVOTE_CHUNK_;
      input->data = outvote_resize_(input->data, input->capacity);
    }
    const ssize_t got = read(input->descriptor, input->data + input->end, OUTVOTE_CHUNK_);
    if (got == 0) return 0;
    if (got < 0 && errno != EINTR) outvote_fail_("cannot read a request");
    if (got > 0) input->end += (size_t)got;
  }
  return 1;
}

static inline void outvote_write_(const uint8_t* data, size_t size) {
  while (size > 0) {
    const ssize_t written = write(outvote_output_, data, size);
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) outvote_fail_("cannot write a reply");
    data += written;
    size -= (size_t)written;
  }
}

static inline uint32_t outvote_load_(const uint8_t* at) {
  return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline void outvote_store_(uint8_t* at, uint32_t number) {
  for (int i = 0; i < 4; ++i) at[i] = (uint8_t)(number >> 8 * i);
}

static inline int outvote_read_frame_(outvote_input_* input, outvote_request_* request) {
  if (!outvote_fill_(input, OUTVOTE_HEADER_)) return 0;
  request->id = outvote_load_(input->data + input->begin);
  request->verb = outvote_load_(input->data + input->begin + 4);
  request->size = outvote_load_(input->data + input->begin + 8);
  input->begin += OUTVOTE_HEADER_;
  if (!outvote_fill_(input, request->size)) return 0;
  request->payload = outvote_resize_(NULL, request->size);
  memcpy(request->payload, input->data + input->begin, request->size);
  input->begin += request->size;
  return 1;
}

/* The next line that is not blank, as a C string that lasts until the next read; else null. */
static inline char* outvote_next_line_(outvote_input_* input) {
  size_t searched = 0;
  while (outvote_fill_(input, searched + 1)) {
    char* line = (char*)input->data + input->begin;
    const size_t unused = input->end - input->begin;
    char* end = (char*)memchr(line + searched, '\n', unused - searched);
    searched = end ? 0 : unused;
    if (!end) continue;
    *end = '\0';
    input->begin += (size_t)(end - line) + 1;
    if (line[strspn(line, " \r")] != '\0') return line;
  }
  return NULL;
}

static inline int outvote_digit_(char digit) {
  if (digit >= '0' && digit <= '9') return digit - '0';
  if (digit >= 'a' && digit <= 'f') return digit - 'a' + 10;
  if (digit >= 'A' && digit <= 'F') return digit - 'A' + 10;
  outvote_fail_("a request's payload is not hex");
}

static inline int outvote_read_line_(outvote_input_* input, outvote_request_* request) {
  static const char* const verbs[OUTVOTE_VERBS_] = {"init", "nop", "compile", "run", "call"};
  char* rest = outvote_next_line_(input);
  if (!rest) return 0;
  request->id = (uint32_t)strtoul(rest, &rest, 10);
  rest += strspn(rest, " ");
  const size_t verb_size = strcspn(rest, " \r");
  for (request->verb = 0; request->verb < OUTVOTE_VERBS_; ++request->verb) {
    const char* verb = verbs[request->verb];
    if (strlen(verb) == verb_size && strncmp(verb, rest, verb_size) == 0) break;
  }
  rest += verb_size + strspn(rest + verb_size, " ");
  /* Rounded up, so that a lone last digit is met and refused. */
  request->size = (strcspn(rest, " \r") + 1) / 2;
  request->payload = outvote_resize_(NULL, request->size);
  for (size_t i = 0; i < request->size; ++i, rest += 2) {
    request->payload[i] = (uint8_t)(outvote_digit_(rest[0]) << 4 | outvote_digit_(rest[1]));
  }
  return 1;
}

/* The value lies in `frame`, after room for the header. */
static inline void outvote_write_frame_(uint32_t id, int status, uint8_t* frame, size_t size) {
  outvote_store_(frame, id);
  outvote_store_(frame + 4, (uint32_t)status);
  outvote_store_(frame + 8, (uint32_t)size);
  outvote_write_(frame, OUTVOTE_HEADER_ + size);
}

static inline void outvote_write_line_(uint32_t id, int status, const uint8_t* value, size_t size) {
  static const char* const statuses[] = {"ok", "error", "skip"};
  static const char digits[] = "0123456789abcdef";
  const size_t start_room = 32;
  uint8_t* line = outvote_resize_(NULL, start_room + 2 * size);
  size_t end =
      (size_t)snprintf((char*)line, start_room, "%lu %s ", (unsigned long)id, statuses[status]);
  for (size_t i = 0; i < size; ++i) {
    line[end++] = (uint8_t)digits[value[i] >> 4];
    line[end++] = (uint8_t)digits[value[i] & 15];
  }
  line[end++] = '\n';
  outvote_write_(line, end);
  free(line);
}

static inline int outvote_answer_(const outvote_adapter* adapter, const outvote_request_* request,
                                  uint8_t* out, size_t* out_size) {
  const uint32_t nop = 1;
  const outvote_handler handlers[OUTVOTE_VERBS_] = {adapter->init, NULL, adapter->compile,
                                                    adapter->run, adapter->call};
  *out_size = 0;
  if (request->verb == nop) return OUTVOTE_OK;
  if (request->verb >= OUTVOTE_VERBS_ || !handlers[request->verb]) return OUTVOTE_SKIP;
  *out_size = OUTVOTE_ROOM;
  const int status = handlers[request->verb](request->payload, request->size, out, out_size);
  if (status < OUTVOTE_OK || status > OUTVOTE_SKIP) outvote_fail_("a status is not 0, 1 or 2");
  if (*out_size <= OUTVOTE_ROOM) return status;
  static const char too_large[] = "the answer is larger than OUTVOTE_ROOM";
  *out_size = sizeof too_large - 1 < OUTVOTE_ROOM ? sizeof too_large - 1 : OUTVOTE_ROOM;
  memcpy(out, too_large, *out_size);
  return OUTVOTE_SKIP;
}

/* An implementation that reads standard input must not eat the requests. */
static inline int outvote_take_input_(void) {
  const int requests = dup(STDIN_FILENO);
  fcntl(requests, F_SETFD, FD_CLOEXEC);
  const int nothing = open("/dev/null", O_RDONLY);
  if (nothing >= 0) {
    dup2(nothing, STDIN_FILENO);
    close(nothing);
  }
  return requests;
}

static inline int outvote_serve(const outvote_adapter* adapter) {
  outvote_input_ input = {NULL, 0, 0, 0, outvote_take_input_()};
  uint8_t* frame = outvote_resize_(NULL, OUTVOTE_HEADER_ + OUTVOTE_ROOM);
  uint8_t* value = frame + OUTVOTE_HEADER_;
  /* The sixth byte is the second of a binary verb; no hex line holds a NUL. */
  const int binary = outvote_fill_(&input, 6) && input.data[5] == 0;
  outvote_request_ request;
  while (binary ? outvote_read_frame_(&input, &request) : outvote_read_line_(&input, &request)) {
    size_t size = 0;
    const int status = outvote_answer_(adapter, &request, value, &size);
    free(request.payload);
    /* Each reply leaves at once, since the next case may kill the process. */
    if (binary) {
      outvote_write_frame_(request.id, status, frame, size);
    } else {
      outvote_write_line_(request.id, status, value, size);
    }
  }
  free(frame);
  free(input.data);
  return 0;
}

/* NOLINTEND(modernize-use-nullptr) */

#endif
