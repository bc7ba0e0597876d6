// An echo over a hex pipe, with planted faults and planted trouble. Its arguments are KEY=VALUE:
//
//   name=N        the prefix of its files: N.state, which all its processes share, and N.met
//   wrong=WORD    faults, for an input that holds WORD: a wrong value, an abort, or no answer.
//   crash=WORD    Each time, WORD and the input are appended to N.met
//   hang=WORD
//   refuse=WORD   more faults: a refusal, or a skip
//   skip=WORD
//   unless=WORD   an input that holds WORD is spared all those faults
//   new=WORD      one more fault, which acts as the one that like=FAULT names. With once=1 it shows
//                 only the first time
//   other=WORD    another answer that is just as right
//   unsteady=P    a fault: a random answer, to P in 1000 requests
//   seed=S        fixes which requests meet trouble, counted over all its processes
//   kill=P        trouble, at P in 1000 requests: SIGKILL, or SIGSTOP
//   stall=P
//   drop=N        at request N it is killed, and then cannot start for away=MS milliseconds
//   slow=US       every request takes so many microseconds
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

struct State {
  atomic_long requests;
  atomic_long away_until_ms;
  atomic_long new_faults;
};

static char** arguments;

static const char* text(const char* key) {
  for (char** argument = arguments; *argument != NULL; ++argument) {
    const size_t size = strlen(key);
    if (strncmp(*argument, key, size) == 0 && (*argument)[size] == '=') return *argument + size + 1;
  }
  return NULL;
}

static long number(const char* key) {
  const char* value = text(key);
  return value != NULL ? strtol(value, NULL, 10) : 0;
}

static int open_own(const char* ending, int flags) {
  char path[256];
  snprintf(path, sizeof path, "%s.%s", text("name"), ending);
  return open(path, O_CREAT | flags, 0644);
}

static long now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/// Whether the trouble or fault `key` strikes this request.
static int strikes(const char* key, long request) {
  uint64_t bits = ((uint64_t)number("seed") * 1000003U + (uint64_t)request) * 251U + (uint8_t)*key;
  for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15U;
  return (long)((bits >> 33) % 1000) < number(key);
}

/// Whether the input holds the word of `key`. A fault is then recorded as met.
static int meets(const char* key, const char* input, const char* hex) {
  const char* word = text(key);
  if (word == NULL || strstr(input, word) == NULL) return 0;
  const int log = open_own("met", O_WRONLY | O_APPEND);
  dprintf(log, "%s %s\n", word, hex);
  close(log);
  return 1;
}

/// Whether the fault `key` shows on the input, as an old fault or as the new one.
static int shows(struct State* state, const char* key, const char* input, const char* hex) {
  const char* like = text("like");
  if (like != NULL && strcmp(like, key) == 0 && strstr(input, text("new")) != NULL &&
      (number("once") == 0 || ++state->new_faults == 1)) {
    return meets("new", input, hex);
  }
  return (text("unless") == NULL || strstr(input, text("unless")) == NULL) &&
         meets(key, input, hex);
}

static void meet_trouble(struct State* state, long request) {
  if (request == number("drop")) state->away_until_ms = now_ms() + number("away");
  if (now_ms() < state->away_until_ms || strikes("kill", request)) raise(SIGKILL);
  if (strikes("stall", request)) raise(SIGSTOP);
  if (number("slow") > 0) usleep(number("slow"));
}

static void answer(struct State* state, const char* id, const char* hex, long request) {
  static char input[4096];
  size_t size = 0;
  for (; hex[2 * size] != '\0'; ++size) {
    const char digits[] = {hex[2 * size], hex[2 * size + 1], '\0'};
    const long byte = strtol(digits, NULL, 16);
    input[size] = (char)(byte == 0 ? ' ' : byte);
  }
  input[size] = '\0';
  if (shows(state, "crash", input, hex)) abort();
  if (shows(state, "hang", input, hex)) pause();
  const int skips = shows(state, "skip", input, hex);
  if (skips || shows(state, "refuse", input, hex)) {
    printf("%s %s\n", id, skips ? "skip" : "error");
    return;
  }
  printf("%s ok %s%s%s", id, hex, meets("other", input, hex) ? "2e" : "",
         shows(state, "wrong", input, hex) ? "21" : "");
  if (strikes("unsteady", request)) printf("%016lx", request);
  printf("\n");
}

int main(int count, char** words) {
  arguments = words + (count > 0);
  const int file = open_own("state", O_RDWR);
  if (ftruncate(file, sizeof(struct State)) != 0) return 1;
  struct State* state = mmap(NULL, sizeof *state, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (now_ms() < state->away_until_ms) return 1;

  static char line[8192];
  while (fgets(line, sizeof line, stdin) != NULL) {
    const char* id = strtok(line, " \n");
    const char* verb = strtok(NULL, " \n");
    const char* hex = strtok(NULL, " \n");
    if (strcmp(verb, "run") == 0) {
      const long request = ++state->requests;
      meet_trouble(state, request);
      answer(state, id, hex != NULL ? hex : "", request);
    } else {
      printf("%s skip\n", id);
    }
    fflush(stdout);
  }
  return 0;
}
