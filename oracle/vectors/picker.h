#pragma once

#include "oracle/panel/vectors_config.h"
#include "oracle/vectors/json_entries.h"
#include "oracle/vectors/vector.h"

namespace outvote {

/// Takes one test in a JSON file apart, as the settings say. Its functions throw an Error that
/// gives the cause alone.
class Picker {
 public:
  Picker(const JsonEntry& entry, const VectorsConfig& config);

  /// Its name, description or comment. May be empty.
  std::string title() const;
  bool is_disabled() const { return is_marked(config_.disabled); }
  /// Nothing if it expects nothing.
  std::optional<Expectation> expectation() const;
  /// If it has neither an input nor an expectation, it is a comment.
  bool has_input() const;
  Case input() const;

 private:
  bool is_marked(const std::vector<std::string>& marks) const;
  std::optional<Pick> find_input_pick() const;
  /// Whether a key of the test is the input's, a mark, or left out.
  bool is_spoken_for(const Bytes& key) const;
  std::optional<std::string> as_json(const Pick& pick) const;
  std::optional<Bytes> as_bytes(const Pick& pick, StringsAs strings) const;
  std::string other_keys() const;
  Case parts() const;
  std::vector<Answer> allowed_values() const;

  const JsonEntry& entry_;
  const VectorsConfig& config_;
  std::optional<Pick> expected_;  ///< The one that finds something here.
  std::optional<Pick> input_;     ///< Nothing if the input is all other keys.
};

}  // namespace outvote
