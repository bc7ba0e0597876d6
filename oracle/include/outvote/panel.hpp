#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/model/error.h"
#include "core/model/implementation.h"
#include "core/model/member.h"

namespace outvote {

struct PanelConfig;

/// The implementations of one spec, with their inputs and the way to compare their answers. Making
/// one starts no program. It never changes, is cheap to copy, and may be shared between threads.
class Panel {
 public:
  /// Reads a panel file. Throws an Error of the form "FILE:LINE: cause".
  static Panel load(const std::filesystem::path& file);

  /// The same panel with just these implementations. No names keeps all. Throws an Error for an
  /// unknown name.
  Panel only(const std::vector<std::string>& names) const;

  const std::string& name() const;
  std::vector<Member> members() const;

  /// For the library's own use.
  const PanelConfig& config() const { return *config_; }

 private:
  friend class PanelBuilder;
  explicit Panel(PanelConfig config);

  std::shared_ptr<const PanelConfig> config_;
};

/// Makes a panel in code:
///
///   const Panel panel = PanelBuilder("numbers")
///                           .add("stoi", read_with_stoi)
///                           .add("stream", read_with_stream)
///                           .add_settings("[inputs]\ngrammar = 'integer.abnf'")
///                           .build();
class PanelBuilder {
 public:
  /// Gives `{Status::ok, value}` or `{Status::error, message}`. An exception counts as a crash.
  /// It is called from several threads at once.
  using Function = std::function<Answer(BytesView input)>;

  /// Relative paths in the settings start at `folder`, and `rulings.toml` is looked for there.
  explicit PanelBuilder(std::string name, std::filesystem::path folder = ".");

  /// An implementation that runs inside this process. No time limit applies to it, and its real
  /// crashes end the process. Declare one that may crash or hang in the settings instead.
  PanelBuilder& add(const std::string& name, Function function);
  /// Likewise, for one that keeps state or takes the steps of a sequence. An empty team or family
  /// becomes the member's name.
  PanelBuilder& add(Member member, std::shared_ptr<Launcher> launcher);

  /// An input for the corpus, beside those that the settings name.
  PanelBuilder& add_seed(Bytes input);

  /// Appends lines of a panel file: `[inputs]`, `[compare]`, `[[implementation]]` and the rest.
  PanelBuilder& add_settings(std::string_view toml);

  /// Throws an Error for the first thing that is wrong.
  Panel build() const;

 private:
  std::string name_;
  std::filesystem::path folder_;
  std::string settings_;
  std::vector<Bytes> seeds_;
  std::vector<std::pair<Member, std::shared_ptr<Launcher>>> members_;
};

}  // namespace outvote
