#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "transports/config.h"
#include "transports/presets/templates/embed.h"
#include "transports/presets/templates/reply_rules.h"

// The presets that exchange JSON messages. A Protocol writes the requests, and its ReplyRules read
// the replies. lines_session.h carries them over a pipe, and http/client.h over HTTP.
//
// With the result pointer /html, the input `*a*` gets an `ok` that holds the reply's string:
//
//   template  {"id":{{id}},"text":{{input|string}}}
//   request   {"id":1000001,"text":"*a*"}
//   reply     {"id":1000001,"html":"<em>a</em>"}

namespace outvote::templates {

/// Ids are large, so that they stay clear of those in a handshake and of a program's own, and they
/// stay below 2^31 for programs that read them as an int.
inline constexpr std::uint32_t first_id = 1'000'000;

constexpr std::uint32_t id_after(std::uint32_t id) {
  return id < 2'000'000'000 ? id + 1 : first_id;
}

/// The messages that do not depend on the input, each on one line, and how replies are read.
struct Script {
  std::vector<std::string> handshake;  ///< Each gets a reply. Sent again after a restart.
  std::vector<std::string> notify;     ///< Sent after the handshake. They get no reply.
  std::optional<std::string> farewell;
  std::optional<Path> version;  ///< In a reply of the handshake.
  ReplyRules rules;
  /// Whether any working program answers the sample request, so that one that fails cannot start.
  bool sample_is_valid = false;

  bool greets() const { return !handshake.empty() || !notify.empty(); }
};

/// A protocol of JSON messages, whatever carries them. It does no input or output, and remembers
/// only what a handshake has told it. Used by one thread at a time.
class Protocol {
 public:
  explicit Protocol(Script script) : script_(std::move(script)) {}
  virtual ~Protocol() = default;

  const Script& script() const { return script_; }
  /// Empty if the handshake gave none.
  const std::string& version() const { return version_; }

  /// Replaces `out` by the request, on one line without its end.
  virtual Obstacle write_request(BytesView input, std::uint32_t id, std::string& out) const = 0;

  /// A request that stands for no case, to see whether a server is there.
  virtual std::string sample_request(std::uint32_t id) const = 0;

  /// Takes `message` as the reply to handshake message `index`; false if it is none. Throws an
  /// Error that gives the cause alone if the reply is a refusal.
  bool hear_handshake(std::size_t index, json::Value message);

  /// The answer that `message` gives to the request `id`. Nothing if it is about something else,
  /// as a notification or a line of a log is.
  std::optional<Answer> hear_reply(json::Value message, std::uint32_t id) const;

 protected:
  /// May throw as `hear_handshake` does.
  virtual void learn(std::size_t /*index*/, json::Value /*reply*/) {}

 private:
  Script script_;
  std::string version_;
};

/// For a reply that is JSON as far as it can be read. It is not the implementation's fault.
Answer too_deep_reply();

// The protocols that there are. Each reads `config.options`, and throws an OptionError.

/// The options give every message and pointer.
std::unique_ptr<Protocol> make_from_options(const TransportConfig& config);

/// JSON-RPC 2.0.
std::unique_ptr<Protocol> make_json_rpc(const TransportConfig& config);

/// Version 1 of the protocol between bowtie-json-schema/bowtie and its harnesses.
std::unique_ptr<Protocol> make_bowtie(const TransportConfig& config);

}  // namespace outvote::templates
