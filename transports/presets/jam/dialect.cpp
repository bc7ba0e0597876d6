#include "transports/presets/jam/dialect.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "transports/failures.h"
#include "transports/presets/jam/codec.h"
#include "transports/presets/jam/steps.h"

namespace outvote::jam {
namespace {

using sockets::Halt;
using sockets::Target;

constexpr std::size_t longest_name = 100;

constexpr Version usual_version{0, 7, 2};

struct Options {
  std::optional<Version> version;  ///< Of JAM, as announced to the target.
  bool any_version = false;
  bool ancestry = false;  ///< Offered in the first handshake.
  bool reuse = false;     ///< One connection takes any number of Initialize messages.
};

bool parse_switch(const std::string& text) {
  if (text != "true" && text != "false") throw Error("it must be true or false");
  return text == "true";
}

void set_option(Options& options, const std::string& name, const std::string& value) {
  if (name == "version") {
    options.version = parse_version(value);
    if (!options.version) throw Error(fmt::format("\"{}\" is not of the form 0.7.2", value));
  } else if (name == "any_version") {
    options.any_version = parse_switch(value);
  } else if (name == "ancestry") {
    options.ancestry = parse_switch(value);
  } else if (name == "reuse") {
    options.reuse = parse_switch(value);
  } else {
    throw Error("the options of jam-fuzz are version, any_version, ancestry and reuse");
  }
}

std::string describe_reply(BytesView reply) {
  constexpr std::size_t longest_text = 500;
  if (reply.empty()) return "an empty message";
  const auto tag = static_cast<Tag>(reply.front());
  Reader reader(reply.substr(1));
  if (const BytesView text = reader.sequence(); tag == Tag::error && reader.at_end()) {
    return fmt::format("Error: {}", text.substr(0, longest_text));
  }
  return fmt::format("{} ({} bytes: {})", describe(tag), reply.size(), quote_start(reply));
}

[[noreturn]] void reject(Tag request, BytesView reply) {
  throw Halt{Status::crash, fmt::format("broke the protocol: it answered {} with {}",
                                        describe(request), describe_reply(reply))};
}

/// What the steps of a case ask of a target.
struct Demands {
  void add(StepView step) {
    if (step.verb != Verb::run && step.verb != Verb::call) return;
    const std::optional<Request> request = request_of(step);
    if (!request) {
      flaw = "a step is no request of the JAM fuzz protocol, or its bytes were changed";
    } else if (request->tag == Tag::initialize) {
      add_initialize(*request);
    } else if (versions.empty()) {
      // The answer would depend on whichever case came before.
      flaw = "the case does not start with `call initialize`";
    } else if (request->tag == Tag::import_block) {
      // The features that a recording announces do not tell: those without forks announce them too.
      const bool has_sibling = !parents.emplace(request->body.substr(0, hash_size)).second;
      if (has_sibling) features |= feature_forks;
    }
  }

  void add_initialize(const Request& request) {
    const std::optional<Initialize> start = decode_initialize(request.body, request.jam);
    if (!start) flaw = "its Initialize is malformed, or is for neither tiny nor full parameters";
    if (start && !start->ancestors.empty())
      (request.offers_ancestry ? offered : features) |= feature_ancestry;
    versions.insert(request.jam);
    parents.clear();
  }

  std::uint32_t features = 0;
  std::uint32_t offered = 0;  ///< The features that it uses if the target has them.
  std::set<Version> versions;
  std::set<Bytes> parents;
  std::string flaw;  ///< Why it cannot be sent to any target.
};

class FuzzDialect final : public sockets::Dialect {
 public:
  explicit FuzzDialect(const Options& options) : options_(options) {}

  void begin(Target& target, const Case& subject, bool continues) override {
    if (!continues) demands_ = {};
    for (std::size_t index = 0; index < subject.step_count(); ++index) {
      demands_.add(subject.step(index));
    }
    if (!continues && demands_.flaw.empty() && !foreign_version()) negotiate(target);
    excuse_ = find_excuse();
  }

  Answer ask(Target& target, StepView step) override {
    if (step.verb == Verb::init) {
      shake_hands(target, options_.ancestry);
      return {Status::ok, identity()};
    }
    if (!excuse_.empty()) return {Status::skip, excuse_};
    const std::optional<Request> request = request_of(step);
    if (!request) return {Status::skip, "the JAM fuzz protocol has no such request"};
    if (request->tag == Tag::initialize) {
      if (initialized_ && !options_.reuse)
        begin_session(target, (offered_ & feature_ancestry) != 0);
      initialized_ = true;
    }
    Bytes message = tagged(request->tag, request->body);
    if (request->offers_ancestry && (features() & feature_ancestry) == 0) {
      const auto start = decode_initialize(request->body, request->jam).value_or(Initialize());
      message = tagged(request->tag, start.start) + encode_natural(0);
    }
    const Bytes reply = target.transact(message);
    std::optional<Answer> answer = answer_of(request->tag, reply);
    if (!answer) reject(request->tag, reply);
    return std::move(*answer);
  }

 private:
  void shake_hands(Target& target, bool with_ancestry) {
    offered_ = feature_forks | (with_ancestry ? feature_ancestry : 0);
    initialized_ = false;
    const PeerInfo self{
        .features = offered_, .jam = options_.version.value_or(peer_.jam), .name = "outvote"};
    const Bytes reply = target.transact(tagged(Tag::peer_info, encode(self)));
    std::optional<PeerInfo> peer;
    if (reply.starts_with(static_cast<char>(Tag::peer_info))) {
      peer = decode_peer_info(BytesView(reply).substr(1));
    }
    if (!peer) reject(Tag::peer_info, reply);
    if (peer->protocol != protocol_version) {
      throw Halt{Status::absent, fmt::format("it speaks version {} of the fuzz protocol, not {}",
                                             peer->protocol, protocol_version)};
    }
    peer_ = std::move(*peer);
  }

  std::uint32_t features() const { return offered_ & peer_.features; }

  // Ancestry switches on a check of blocks, so it must be on exactly if the case was made with it.
  // Features are fixed for a connection, so a change takes a new one.
  void negotiate(Target& target) {
    const bool is_offered = (demands_.offered & feature_ancestry) != 0;
    // Where it can do without, that is better than a connection that the target may not take.
    if (is_offered && (options_.reuse || (peer_.features & feature_ancestry) == 0)) return;
    const bool wanted = is_offered || (demands_.features & feature_ancestry) != 0;
    const std::uint32_t settled = wanted ? offered_ : features();
    if (wanted != ((settled & feature_ancestry) != 0)) begin_session(target, wanted);
  }

  /// No step is to blame for a failure here. A target that serves only one connection is started
  /// again, if it is ours.
  void begin_session(Target& target, bool with_ancestry) {
    std::string failure;
    for (const auto connect : {&Target::reconnect, &Target::open}) {
      if (connect == &Target::open && !target.is_ours()) break;
      try {
        (target.*connect)();
        shake_hands(target, with_ancestry);
        target.allow_anew();
        return;
      } catch (const Halt& halt) {
        failure = halt.reason;
      }
    }
    throw Halt{Status::absent,
               fmt::format("it takes no further connection ({}); if it serves only one, set "
                           "`reuse = true` in `options`",
                           failure)};
  }

  std::optional<Version> foreign_version() const {
    for (const Version version : demands_.versions) {
      Version own = peer_.jam;
      if (version[2] == any_patch) own[2] = any_patch;
      if (version != own && !options_.any_version) return version;
    }
    return std::nullopt;
  }

  /// Why the target is not sent this case. Empty if it is.
  std::string find_excuse() const {
    if (!demands_.flaw.empty()) return demands_.flaw;
    if (const std::optional<Version> version = foreign_version()) {
      return fmt::format("it implements JAM {}, and the case is for {} (`any_version`)",
                         describe(peer_.jam), describe(*version));
    }
    const std::uint32_t missing = demands_.features & ~features();
    if (missing == 0) return {};
    return fmt::format("it lacks the feature {}, which the case needs",
                       (missing & feature_forks) != 0 ? "forks" : "ancestry");
  }

  std::string identity() const {
    const bool is_plain = peer_.name.size() <= longest_name && is_utf8(peer_.name) &&
                          std::ranges::none_of(peer_.name, [](unsigned char c) { return c < ' '; });
    return fmt::format("{} {} (JAM {})", is_plain ? peer_.name : quote_start(peer_.name),
                       describe(peer_.app), describe(peer_.jam));
  }

  Options options_;
  std::uint32_t offered_ = 0;
  PeerInfo peer_{.jam = usual_version};
  bool initialized_ = false;  ///< This connection has had its Initialize.
  Demands demands_;
  std::string excuse_;
};

}  // namespace

void check_option(const std::string& name, const std::string& value) {
  Options ignored;
  set_option(ignored, name, value);
}

std::unique_ptr<sockets::Dialect> make_dialect(const TransportConfig& config) {
  Options options;
  for (const auto& [name, value] : std::get<SocketConfig>(config.kind).options) {
    set_option(options, name, value);
  }
  return std::make_unique<FuzzDialect>(options);
}

}  // namespace outvote::jam
