#pragma once

#include "core/inputs/parts/language.h"
#include "core/triage/probe.h"

namespace outvote {

/// While it lives, a probe and its experiments work on one part of a case as if that were the whole
/// input, in that part's language. The other parts stay as they are. So each part is reduced and
/// generalised by the means that suit it.
class PartFocus {
 public:
  /// `parts` must not change meanwhile.
  PartFocus(Probe& probe, const PartsLanguage& language, const std::vector<Case>& parts,
            std::size_t index);
  PartFocus(const PartFocus&) = delete;
  PartFocus& operator=(const PartFocus&) = delete;
  ~PartFocus();

  /// Whether the probe has said that it knows a core.
  bool met_known() const { return met_known_; }

 private:
  /// The probe's own questions are about whole cases.
  bool ask_of_whole(const std::function<bool()>& question);

  Probe& probe_;
  Experiments::Frame frame_;
  decltype(Probe::bars) bars_;
  decltype(Probe::enters) enters_;
  decltype(Probe::is_known) is_known_;
  bool met_known_ = false;
};

}  // namespace outvote
