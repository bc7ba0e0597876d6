#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "transports/presets/templates/embed.h"

namespace outvote::templates {

/// JSON with holes: `{{id}}`, and `{{input|FILTER}}` or `{{input/POINTER|FILTER}}`. Whatever the
/// input is, what comes out is the JSON that the template describes, or nothing.
class RequestTemplate {
 public:
  /// Throws an Error that gives the cause and the cure.
  explicit RequestTemplate(std::string_view text);

  bool has_id() const;

  /// Replaces `out` by one line without its end. After an obstacle `out` is unspecified.
  Obstacle fill(BytesView input, std::uint32_t id, std::string& out) const;

  /// A request with an empty string or array for the input.
  std::string sample(std::uint32_t id) const;

 private:
  enum class Filter : std::uint8_t { id, string, hex, base64, value, structure, any_value };

  struct Hole {
    std::string before;  ///< The text since the last hole.
    Filter filter = Filter::id;
    std::string pointer;  ///< Into the input. Empty for all of it.
    bool in_string = false;

    bool takes_json() const { return filter >= Filter::value; }
  };

  static Hole read_hole(std::string_view inside, bool in_string);
  /// The first step of its pointer names the part.
  static Obstacle append_part(Hole hole, const CaseParts& parts, std::string& out);
  static Obstacle append_text(const Hole& hole, BytesView text, std::string& out);
  static Obstacle append_json(const Hole& hole, BytesView input, json::Value root,
                              std::string& out);

  std::vector<Hole> holes_;
  std::string end_;  ///< The text after the last hole.
};

/// A fixed message, on one line. Throws an Error unless `text` is JSON.
std::string fixed_message(std::string_view text);

}  // namespace outvote::templates
