#include "oracle/process/process.h"

#include <malloc.h>
#include <sched.h>

#include <csignal>
#include <cstdio>
#include <ctime>

#include "core/model/error.h"
#include "core/secrets/secrets.h"
#include "reports/text/text.h"
#include "transports/process/spawn.h"

namespace outvote {
namespace {

std::function<void(std::string_view)> message_handler;
std::atomic<bool> interrupt_flag = false;
std::atomic<long> interrupted_at_ms = 0;

void on_signal(int number) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const long now_ms = now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
  // Programs such as `timeout` send one request twice: to the process and to its group.
  if (!interrupt_flag) {
    interrupted_at_ms = now_ms;
    interrupt_flag = true;
  } else if (now_ms - interrupted_at_ms > 1000) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
}

}  // namespace

void set_up_process() {
  struct sigaction action{};
  action.sa_handler = on_signal;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  struct sigaction hangup{};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);  // As `nohup` asks.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  // Each instance holds a few descriptors, and there are implementations times jobs of them.
  prepare_for_children();

  // Left to itself, glibc stops giving large blocks back once it has freed one. Every thread that
  // had met a flood of output would then keep that memory for the rest of the run.
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 2 << 20);
}

void set_message_handler(std::function<void(std::string_view)> handler) {
  message_handler = std::move(handler);
}

void warn(std::string_view message) {
  std::string text = without_ci_commands(printable_lines(hide_secrets(message)));
  if (text.ends_with('\n')) text.pop_back();
  if (message_handler) return message_handler(text);
  std::fputs(("outvote: " + text + '\n').c_str(), stderr);
}

const std::atomic<bool>& interrupted() {
  return interrupt_flag;
}

void stop_if_interrupted() {
  if (interrupt_flag) throw Error("interrupted");
}

std::size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace outvote
