#pragma once

#include "core/campaign/comparer.h"
#include "oracle/baseline/build.h"
#include "voting/scoring/regression.h"

namespace outvote {

/// Finds the cases that a member answers worse than its baseline. `build` must outlive it.
///
/// Say the member refuses `-5`, which the baseline and the rest of the panel accept. Both builds
/// are then asked again in fresh processes. If the baseline ever refuses it too, it is no change.
/// If the member does so in process after process, the change is confirmed. If it seldom or never
/// does so again, that is a lapse.
class BuildComparer final : public Comparer {
 public:
  explicit BuildComparer(BaselineBuild& build);

  std::size_t member() const override { return member_; }
  std::size_t compare(PanelRunner& panel, std::span<const Case> cases, std::size_t voted,
                      const std::atomic<bool>* stop, Evidence& out) override;
  void compare(const Example& example, const std::atomic<bool>* stop, Evidence& out) override;
  bool fails_too(std::span<const Case> cases, Status failure) override;

  // These throw an Error if they are interrupted.

  /// For cases that nobody has been asked yet.
  void compare(std::span<const Case> cases, Evidence& out);
  void compare(std::vector<Example> examples, Evidence& out);

  /// By the baseline's first answer to each, and with nothing tried again.
  std::vector<bool> are_worse(std::vector<Example> examples);

  /// Whether to try each change again, though the build is known to have regressed.
  bool thorough = false;

 private:
  struct Trial;

  BuildChange change_of(Example example, Answer baseline = {}) const;
  Direction direction_of(const BuildChange& change) const;
  /// The last answer of each of `who` to each change's case, as far as it gets.
  std::vector<std::vector<Answer>> answers_of(PanelRunner& runner, const MemberList& who,
                                              const std::vector<BuildChange*>& changes,
                                              BatchOptions options = {});

  void examine(std::vector<BuildChange> changes, Evidence& out);
  void ask_the_absent(std::vector<BuildChange*> changes);
  void note_baseline_lapses(const std::vector<BuildChange*>& harmless, Evidence& out);
  void try_hang(Trial& trial);
  void try_again(std::vector<Trial>& trials);
  void try_once(const std::vector<Trial*>& open, std::uint32_t process);
  void keep(BuildChange change, Evidence& out);

  BaselineBuild& build_;
  const Judge& judge_;
  const std::size_t member_;
  const MemberList alone_{member_};
  const std::atomic<bool>* stop_ = nullptr;
  PanelRunner beside_;  ///< The baseline that gets every batch.
  // For trying cases again, which would give that one another past than the member has.
  PanelRunner panel_;
  PanelRunner baseline_;
};

}  // namespace outvote
