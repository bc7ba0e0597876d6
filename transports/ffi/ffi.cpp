#include "transports/ffi/ffi.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

#include <cstdlib>
#include <cstring>
#include <optional>

#include "core/model/error.h"
#include "transports/failures.h"
#include "transports/ffi/shared_memory.h"
#include "transports/process/child.h"
#include "transports/waiting.h"

namespace outvote::ffi {
namespace {

namespace fs = std::filesystem;

/// An `outvote-host` that has loaded one library, and the memory shared with it. That program is
/// $OUTVOTE_HOST, or lies beside the running program, in ../libexec/outvote from there, or where it
/// was installed.
///
/// The worker is the process that answers: the host itself or, with `fork`, its latest copy.
/// Used by one thread at a time.
class HostProcess {
 public:
  /// Throws an Error that gives the cause alone.
  explicit HostProcess(const TransportConfig& config);
  HostProcess(const HostProcess&) = delete;
  HostProcess& operator=(const HostProcess&) = delete;
  ~HostProcess();

  SharedMemory& memory() { return memory_; }
  const Descriptor& bell() const { return bell_; }
  Log& log() { return child_->log(); }

  /// Waits at most `limit` for the bell, unless it is `closed`, or for the worker's end.
  void await(bool closed, Duration limit);
  /// Nothing while the worker runs.
  std::optional<Exit> worker_exit();
  void kill_worker();

  /// The worker has answered, so a forking host is past loading and takes orders.
  void mark_loaded() { loaded_ = true; }

  /// Replaces the worker by a new copy of the host. False if this host does not fork, or has died.
  bool fork_worker();

 private:
  bool takes_orders() { return orders_ && loaded_ && !child_->wait(); }
  void give(Order order) const;

  SharedMemory memory_;
  Descriptor bell_;
  Descriptor orders_;  ///< None unless it forks.
  std::optional<Child> child_;
  std::optional<Exit> copy_exit_;
  bool loaded_ = false;
};

fs::path find_host() {
  if (const char* chosen = std::getenv("OUTVOTE_HOST"); chosen != nullptr && *chosen != '\0') {
    return fs::absolute(chosen);
  }
  std::error_code ignored;
  const fs::path here = fs::read_symlink("/proc/self/exe", ignored).parent_path();
  for (const fs::path& folder : {here, here / "../libexec/outvote", fs::path(OUTVOTE_HOST_FOLDER),
                                 fs::path("/usr/libexec/outvote")}) {
    if (fs::exists(folder / "outvote-host", ignored)) return folder / "outvote-host";
  }
  throw Error(fmt::format("outvote-host is neither in {} nor in {}; set OUTVOTE_HOST to its path",
                          here.string(), OUTVOTE_HOST_FOLDER));
}

fs::path find_library(const TransportConfig& config) {
  fs::path path = fs::absolute(config.folder / std::get<FfiConfig>(config.kind).library);
  std::error_code ignored;
  if (fs::exists(path, ignored)) return path;
  throw Error(fmt::format("library {} does not exist", path.lexically_normal().string()));
}

/// Opens a pair of sockets, keeps our end in `ours` and returns the host's.
Descriptor socket_to(Descriptor& ours) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_system_error("open a socket to the host");
  }
  ours = Descriptor(ends[0]);
  ours.set_nonblocking();
  return Descriptor(ends[1]);
}

HostProcess::HostProcess(const TransportConfig& config) : memory_(config.output_limit) {
  ChildSpec spec = ChildSpec::of({find_host(), find_library(config)}, config);
  const Descriptor far_bell = socket_to(bell_);
  spec.shared = {memory_.descriptor(), far_bell.get()};
  Descriptor far_orders;
  if (std::get<FfiConfig>(config.kind).fork) {
    far_orders = socket_to(orders_);
    spec.shared.push_back(far_orders.get());
    spec.command.emplace_back(fork_flag);
  }
  child_.emplace(spec);
}

/// An idle host exits when the sockets close, which lets the library flush what it has.
HostProcess::~HostProcess() {
  bell_.close();
  orders_.close();
  child_->wait(longest_wait);
}

void HostProcess::await(bool closed, Duration limit) {
  std::array<pollfd, 3> events = {{{closed ? -1 : bell_.get(), POLLIN},
                                   {orders_.get(), POLLIN},
                                   {child_->exit_notice().get(), POLLIN}}};
  poll(events.data(), events.size(), static_cast<int>(limit / std::chrono::milliseconds(1)));
}

std::optional<Exit> HostProcess::worker_exit() {
  // Passing `memory_limit` ends the host with its copy, and only the host's exit says why.
  if (const std::optional<Exit> exit = child_->wait()) return exit;
  std::array<char, sizeof(int)> report{};
  if (orders_ && !copy_exit_ && orders_.read_some(report) == report.size()) {
    int status = 0;
    std::memcpy(&status, report.data(), sizeof status);
    copy_exit_ = Exit::of_status(status);
  }
  return copy_exit_;
}

void HostProcess::kill_worker() {
  if (takes_orders() && !worker_exit()) {
    give(Order::kill);
    await(/*closed=*/true, std::chrono::seconds(1));
  }
  if (!copy_exit_ && (!takes_orders() || !worker_exit())) child_->kill();
}

bool HostProcess::fork_worker() {
  if (!takes_orders()) return false;
  kill_worker();
  if (!takes_orders()) return false;
  // The last worker may have rung before it died, and may have scribbled on the memory.
  std::array<char, 1> stale{};
  while (bell_.read_some(stale) == 1U) continue;
  memory_.reset();
  copy_exit_.reset();
  give(Order::fork);
  return true;
}

void HostProcess::give(Order order) const {
  send(orders_.get(), &order, 1, MSG_NOSIGNAL);
}

class FfiSession final : public Session {
 public:
  explicit FfiSession(const TransportConfig& config) : config_(config), host_(config) {}

  bool renew() override { return host_.fork_worker(); }

  Exchange exchange(std::span<const Case> cases, const BatchOptions& options, Duration timeout,
                    AnswerList& out) override {
    const bool loading = !std::exchange(greeted_, true);
    if (!loading) host_.log().clear();
    StepCursor cursor(cases);
    Exchange result;
    std::optional<Answer> failure;
    while (!cursor.done() && !failure && !options.stopped()) {
      start_round(cursor, options.coverage);
      failure = await_round(options, timeout);
      if (auto bad_reply = collect(cursor, result, out)) failure = std::move(bad_reply);
      if (out.full()) cursor.limit_to(cursor.cases_begun());
    }
    result.cases = cursor.cases_passed();
    if (!failure) return result;

    if (loading && !memory_.load_error().empty()) throw Error(memory_.load_error());
    host_.kill_worker();
    // A host that ends after its last reply has harmed no case.
    if (cursor.done()) return result;
    failure->log = host_.log().tail();
    const bool pinned = failure->status != Status::timeout || memory_.reply_count() == seen_;
    result.breakdown = {std::move(*failure), result.cases + 1, pinned};
    return result;
  }

  std::string log() override { return host_.log().tail(); }
  bool take_sanitizer_report() override { return host_.log().take_sanitizer_report(); }

  bool alive() override { return !host_.worker_exit(); }

 private:
  void start_round(StepCursor cursor, bool coverage) {
    memory_.begin_round(coverage);
    for (; !cursor.done() && !memory_.round_is_full(); cursor.advance()) {
      memory_.add_request(cursor.step());
    }
    send(host_.bell().get(), "!", 1, MSG_NOSIGNAL);
  }

  /// Nothing if the round ended well or was stopped.
  std::optional<Answer> await_round(const BatchOptions& options, Duration timeout) {
    Clock::time_point deadline = Clock::now() + timeout;
    seen_ = 0;
    bool bell_open = true;
    while (!options.stopped()) {
      host_.await(!bell_open, longest_wait);
      const Clock::time_point now = Clock::now();
      std::array<char, 1> ring{};
      const auto count = host_.bell().read_some(ring);
      if (count == 1U) {
        host_.mark_loaded();
        break;
      }
      bell_open = count.has_value();
      if (const auto exit = host_.worker_exit()) return Answer{Status::crash, exit->describe()};

      // Watching the count from here spares the host a look at the clock for every case.
      if (const std::uint32_t replies = memory_.reply_count(); replies != seen_) {
        seen_ = replies;
        deadline = Clock::now() + timeout;
      } else if (now >= deadline) {
        host_.kill_worker();
        return Answer{Status::timeout, timeout_reason(timeout)};
      }
    }
    return std::nullopt;
  }

  /// Takes the round's replies, up to one that breaks the rules or the limit, and says why.
  std::optional<Answer> collect(StepCursor& cursor, Exchange& result, AnswerList& out) {
    std::span<const FeatureRecord> features = memory_.features();
    const std::uint32_t replies = memory_.reply_count();
    for (std::uint32_t request = 0; request < replies; ++request) {
      const auto reply = memory_.next_reply();
      if (!reply) return Answer{Status::crash, "overwrote the memory of its host"};
      if (!reply->record.is_valid_reply(config_.output_limit)) return explain(reply->record);
      out.add(static_cast<Status>(reply->record.code), reply->bytes);
      result.bytes += reply->bytes.size();
      for (; !features.empty() && features[0].request == request; features = features.subspan(1)) {
        out.features.push_back({static_cast<std::uint32_t>(cursor.cases_passed()), features[0].id});
      }
      cursor.advance();
    }
    return std::nullopt;
  }

  Answer explain(Record reply) const {
    if (reply.size > config_.output_limit)
      return {Status::absent, output_limit_reason(config_.output_limit)};
    return {Status::crash, fmt::format("returned status {}, which is not 0, 1 or 2", reply.code)};
  }

  const TransportConfig& config_;
  HostProcess host_;
  SharedMemory& memory_ = host_.memory();
  std::uint32_t seen_ = 0;  ///< The round's replies when the time limit last started.
  bool greeted_ = false;
};

}  // namespace
}  // namespace outvote::ffi

namespace outvote {

std::unique_ptr<Session> open_ffi_session(const TransportConfig& config) {
  return std::make_unique<ffi::FfiSession>(config);
}

}  // namespace outvote
