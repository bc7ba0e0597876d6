#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/model/implementation.h"
#include "oracle/panel/panel_config.h"

// `outvote check`: looks for mistakes in adapters before they are taken for faults of the
// implementations. Say an adapter passes its input on as a C string. A probe sends it two inputs
// that differ only after a NUL, sees that it alone answers both alike, and adds a remark with the
// cure. The probes are declared in probes.h, and check.cpp runs them in order.

namespace outvote {

/// Something that `check` has seen. Any part but `title` may hold foreign text.
struct Remark {
  enum class Level : std::uint8_t {
    note,     ///< It may be harmless, or be the implementation's own behaviour.
    problem,  ///< It is wrong under any spec.
  };

  Level level = Level::note;
  std::string title;
  std::string evidence;
  std::string cure;
};

/// The answers to one case, one per step.
using Reply = std::vector<Answer>;

/// One implementation under check. Used by one thread at a time.
struct Candidate {
  const PanelEntry* entry = nullptr;
  std::unique_ptr<Launcher> launcher;
  std::unique_ptr<Implementation> instance;  ///< Null once nothing more can be learnt from it.
  std::string version;
  std::vector<Reply> replies;  ///< To the samples, as far as it got.
  bool steady = true;
  std::vector<Remark> remarks;

  /// Replaces the instance. Throws a LaunchError.
  void restart();

  /// Sends each request only after the last reply, and allows more than the usual time.
  Reply ask(const Case& subject) const;
  Answer ask(Bytes input) const { return ask(Case::of(std::move(input))).front(); }

  /// Whether it comes from a program that it compiled from the input, and so from no adapter.
  bool from_compiled_program(const Answer& answer) const;

  /// What its preset asks of it, or empty if it has an adapter of its own. A program under such a
  /// preset is attached as it is, so what it does with an odd input is its own behaviour.
  std::string_view contract() const;

  /// Keeps one remark a title: the first of the gravest.
  void remark(Remark added);
  bool has(Remark::Level level) const;
};

/// Probes every implementation of `panel`, which must outlive the result.
std::vector<Candidate> check_adapters(const PanelConfig& panel);

/// An input or an answer as it stands in a sentence.
/// If it is cut, the byte at `focus` stays in view.
std::string shown(BytesView input, std::size_t focus = 0);
std::string shown(const Answer& answer, std::size_t focus = 0);

}  // namespace outvote
