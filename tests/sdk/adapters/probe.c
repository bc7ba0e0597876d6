/* The probe adapter that test_protocol.py describes, on the C helper. Built as C and as C++. */
#include <poll.h>

#include "outvote_pipe.h"

#ifdef __cplusplus
#include <stdexcept>
#endif

static uint8_t kept[64];
static size_t kept_size;

__attribute__((constructor)) static void load(void) {
  puts("noise while loading");
}

static int starts(const uint8_t* in, size_t size, const char* text) {
  return size >= strlen(text) && memcmp(in, text, strlen(text)) == 0;
}

static int is(const uint8_t* in, size_t size, const char* text) {
  return size == strlen(text) && starts(in, size, text);
}

static int say(int status, const char* text, uint8_t* out, size_t* out_size) {
  return outvote_reply(status, text, strlen(text), out, out_size);
}

static void fail(void) {
#ifdef __cplusplus
  throw std::runtime_error("planted exception");
#else
  puts("planted exception");
  abort();
#endif
}

static int run(const uint8_t* in, size_t size, uint8_t* out, size_t* out_size) {
  if (is(in, size, "refuse")) return say(OUTVOTE_ERROR, "refused é", out, out_size);
  if (is(in, size, "skip")) return say(OUTVOTE_SKIP, "skipped", out, out_size);
  if (is(in, size, "throw")) fail();
  if (is(in, size, "print")) {
    puts("1 ok 00");
    if (write(STDOUT_FILENO, "2 ok 00\n", 8) != 8) abort();
  }
  if (is(in, size, "slow")) poll(NULL, 0, 20);
  if (is(in, size, "hang")) sleep(600);
  return outvote_reply(OUTVOTE_OK, in, size, out, out_size);
}

static int init(const uint8_t* in, size_t size, uint8_t* out, size_t* out_size) {
  (void)in;
  (void)size;
  return say(OUTVOTE_OK, "probe 1.0", out, out_size);
}

static int compile(const uint8_t* in, size_t size, uint8_t* out, size_t* out_size) {
  *out_size = (size_t)snprintf((char*)out, *out_size, "compiled %.*s", (int)size, (const char*)in);
  return OUTVOTE_OK;
}

static int call(const uint8_t* in, size_t size, uint8_t* out, size_t* out_size) {
  if (starts(in, size, "get")) return outvote_reply(OUTVOTE_OK, kept, kept_size, out, out_size);
  if (starts(in, size, "set ") && size - 4 <= sizeof kept) {
    kept_size = size - 4;
    memcpy(kept, in + 4, kept_size);
    return say(OUTVOTE_OK, "", out, out_size);
  }
  if (starts(in, size, "part ")) {
    size_t part_size = 0;
    say(OUTVOTE_OK, OUTVOTE_UNORDERED, out, out_size);
    const int status = outvote_part(in + 5, size - 5, "b", out + *out_size, &part_size);
    *out_size += part_size;
    return status;
  }
  int name_size = 0;
  while ((size_t)name_size < size && in[name_size] != ' ') ++name_size;
  *out_size =
      (size_t)snprintf((char*)out, *out_size, "no call named %.*s", name_size, (const char*)in);
  return OUTVOTE_SKIP;
}

int main(void) {
  const outvote_adapter adapter = {run, init, compile, call};
  return outvote_serve(&adapter);
}
