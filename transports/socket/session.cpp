#include "transports/socket/session.h"

#include "transports/presets/presets.h"
#include "transports/socket/dialect.h"
#include "transports/socket/socket.h"

namespace outvote {
namespace {

using sockets::Dialect;
using sockets::Halt;

bool has_option(const TransportConfig& config, const std::string& name, std::string_view value) {
  const auto* socket = std::get_if<SocketConfig>(&config.kind);
  return socket != nullptr && socket->options.contains(name) && socket->options.at(name) == value;
}

std::unique_ptr<Dialect> make_dialect(const TransportConfig& config) {
  if (const Preset* preset = find_preset(config.preset)) return preset->make_dialect(config);
  if (is_framed(config)) return sockets::make_framed_dialect();
  const bool big = has_option(config, "length", "u32be");
  return sockets::make_plain_dialect(big ? std::endian::big : std::endian::little);
}

class SocketSession final : public Session {
 public:
  explicit SocketSession(const TransportConfig& config)
      : target_(config), dialect_(make_dialect(config)) {}

  Exchange exchange(std::span<const Case> cases, const BatchOptions& options, Duration timeout,
                    AnswerList& out) override {
    Exchange result;
    try {
      for (const Case& subject : cases) {
        target_.allow(timeout, options.stop);
        prepare(subject, options.continues && result.cases == 0);
        for (std::size_t index = 0; index < subject.step_count(); ++index) {
          if (options.stopped()) return result;
          const StepView step = subject.step(index);
          stage_ = step.verb == Verb::compile ? Stage::compile : Stage::run;
          target_.allow(timeout, options.stop);
          const Answer answer = dialect_->ask(target_, step);
          out.add(answer.view());
          result.bytes += answer.value.size();
        }
        ++result.cases;
        if (out.full()) break;
      }
    } catch (const Halt& halt) {
      if (options.stopped()) return result;
      result.breakdown = {
          {halt.status, halt.reason, target_.log(), stage_}, result.cases + 1, true};
    }
    return result;
  }

  std::string log() override { return target_.log(); }

  bool alive() override { return target_.alive(); }

 private:
  void prepare(const Case& subject, bool continues) {
    stage_ = Stage::run;
    if (subject.step(0).verb == Verb::init) {
      target_.open();
      return;
    }
    if (!continues) target_.clear_log();
    dialect_->begin(target_, subject, continues);
  }

  sockets::Target target_;
  std::unique_ptr<Dialect> dialect_;
  Stage stage_ = Stage::run;  ///< Of the step in flight.
};

}  // namespace

bool is_framed(const TransportConfig& config) {
  return has_option(config, "framing", "binary");
}

std::unique_ptr<Session> open_socket_session(const TransportConfig& config) {
  return std::make_unique<SocketSession>(config);
}

}  // namespace outvote
