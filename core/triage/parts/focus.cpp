#include "core/triage/parts/focus.h"

namespace outvote {

PartFocus::PartFocus(Probe& probe, const PartsLanguage& language, const std::vector<Case>& parts,
                     std::size_t index)
    : probe_(probe),
      frame_{language.parts()[index].generators,
             [&language, &parts, index](const Case& part) {
               std::vector<Case> all = parts;
               all[index] = part;
               return language.join(all);
             }},
      bars_(probe.bars),
      enters_(probe.enters),
      is_known_(probe.is_known) {
  if (bars_) {
    probe.bars = [this](const Case& part) {
      return ask_of_whole([&] { return bars_(frame_.around(part)); });
    };
  }
  probe.enters = [this](const Case& from, const Case& to) {
    return ask_of_whole([&] { return enters_(frame_.around(from), frame_.around(to)); });
  };
  probe.is_known = [this](const Case& part) {
    return met_known_ = ask_of_whole([&] { return is_known_(frame_.around(part)); });
  };
  probe.experiments().set_frame(&frame_);
}

PartFocus::~PartFocus() {
  probe_.experiments().set_frame(nullptr);
  probe_.bars = std::move(bars_);
  probe_.enters = std::move(enters_);
  probe_.is_known = std::move(is_known_);
}

bool PartFocus::ask_of_whole(const std::function<bool()>& question) {
  probe_.experiments().set_frame(nullptr);
  const bool answer = question();
  probe_.experiments().set_frame(&frame_);
  return answer;
}

}  // namespace outvote
