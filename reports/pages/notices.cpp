#include "reports/pages/notices.h"

#include <algorithm>

#include "core/secrets/quote.h"

namespace outvote {

std::optional<bool> is_about_team(std::string_view notice, const RunInfo& run,
                                  const std::string& team) {
  // One name may be the first word of another.
  std::size_t longest = 0;
  std::optional<bool> is_its;
  const auto note = [&](const std::string& name, bool is_own) {
    if (name.size() <= longest || !notice.starts_with(name + ' ')) return;
    longest = name.size();
    is_its = is_own;
  };
  for (const Member& member : run.members) note(member.name, member.team == team);
  for (const std::string& name : run.left_out) note(name, false);
  return is_its;
}

const Bytes* input_of_notice(std::string_view notice, const Scorecard& scorecard) {
  const auto lapse = std::ranges::find_if(scorecard.lapses, [&](const Lapse& one) {
    return one.kind < Lapse::Kind::unexplained &&
           notice.starts_with(scorecard.run.members[one.member].name + ' ') &&
           notice.find(quote_input(one.example.subject)) != std::string_view::npos;
  });
  return lapse == scorecard.lapses.end() ? nullptr : &lapse->example.subject.input;
}

Fields::List notice_fields(const PageContext& context) {
  Fields::List list;
  for (const std::string& notice : context.scorecard.notices) {
    if (context.team && is_about_team(notice, context.run(), *context.team) == false) continue;
    const Bytes* input = input_of_notice(notice, context.scorecard);
    list.emplace_back()
        .text("notice", notice)
        .set("notice_link",
             input == nullptr ? Link() : context.link(Layout::noted_input(*input), *input));
  }
  return list;
}

}  // namespace outvote
