#include "reports/anonymous.h"

#include <algorithm>
#include <cctype>

#include "reports/overview.h"

namespace outvote {
namespace {

constexpr std::string_view blot = "[hidden]";

bool is_alphanumeric(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0;
}

bool same_letter(char a, char b) {
  return std::tolower(static_cast<unsigned char>(a)) == std::tolower(static_cast<unsigned char>(b));
}

/// Whether `word` stands at `at` as a whole word, in either case.
bool stands_at(std::string_view text, std::size_t at, std::string_view word) {
  const std::size_t end = at + word.size();
  return end <= text.size() && (at == 0 || !is_alphanumeric(text[at - 1])) &&
         (end == text.size() || !is_alphanumeric(text[end])) &&
         std::ranges::equal(text.substr(at, word.size()), word, same_letter);
}

class Censor {
 public:
  Censor(const RunInfo& run, const std::string& team) : run_(run), team_(team) {
    for (const Member& member : run.members) {
      for (const std::string& name : {member.name, member.team, member.family}) {
        if (!name.empty()) names_.push_back({name, member.team == team});
      }
    }
    // Longest first, so that one's own "json-c" is not taken for another's "json".
    std::ranges::sort(names_, std::greater(),
                      [](const Name& name) { return std::pair(name.text.size(), name.own); });
  }

  bool is_other(std::size_t member) const { return run_.members[member].team != team_; }

  std::string clean(std::string_view text) const {
    std::string result;
    for (std::size_t at = 0; at < text.size();) {
      const Name* name = name_at(text, at);
      const std::size_t size = name == nullptr ? 1 : name->text.size();
      result += name == nullptr || name->own ? text.substr(at, size) : blot;
      at += size;
    }
    return result;
  }

  bool mentions_team(std::string_view text) const {
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (const Name* name = name_at(text, at); name != nullptr && name->own) return true;
    }
    return false;
  }

  Finding clean(Finding finding) const {
    Vote& vote = finding.vote;
    // Where the input itself holds a name, a value that repeats it gives nobody away.
    const bool spare_values = clean(vote.example.subject.input) != vote.example.subject.input;
    const auto clean_answer = [&](Answer& answer) {
      answer.log.clear();
      if (answer.status != Status::ok) answer.value.clear();
      if (!spare_values) answer.value = clean(answer.value);
    };
    for (std::size_t member = 0; member < vote.example.answers.size(); ++member) {
      if (is_other(member)) clean_answer(vote.example.answers[member]);
    }
    for (std::size_t member = 0; member < vote.differences.size(); ++member) {
      // Between two errors, the difference is in their texts.
      if (vote.example.answers[member].status != Status::ok) vote.differences[member].clear();
      if (!spare_values) clean(vote.differences[member]);
    }
    finding.original = {};
    for (Finding& variant : finding.variants) variant = clean(std::move(variant));
    if (finding.trigger && finding.trigger->near_miss) {
      std::ranges::for_each(finding.trigger->near_miss->answers, clean_answer);
    }
    if (finding.ruling) {
      Ruling& ruling = *finding.ruling;
      std::ranges::for_each(ruling.answers, clean_answer);
      ruling.reason = clean(ruling.reason);
      ruling.citation = clean(ruling.citation);
      // An address can name a project by any of its names.
      const auto other = [&](std::size_t member) { return is_other(member); };
      const MemberList& outliers = vote.verdict.outliers;
      const bool shared = outliers.empty() || std::ranges::any_of(outliers, other);
      if (shared || clean(ruling.link) != ruling.link) ruling.link.clear();
    }
    return finding;
  }

 private:
  struct Name {
    std::string text;
    bool own;
  };

  const Name* name_at(std::string_view text, std::size_t at) const {
    if (at > 0 && is_alphanumeric(text[at - 1])) return nullptr;
    const auto found = std::ranges::find_if(
        names_, [&](const Name& name) { return stands_at(text, at, name.text); });
    return found == names_.end() ? nullptr : &*found;
  }

  void clean(std::vector<Difference>& differences) const {
    for (Difference& difference : differences) {
      difference.where = clean(difference.where);
      if (difference.expected) difference.expected = clean(*difference.expected);
      if (difference.actual) difference.actual = clean(*difference.actual);
    }
  }

  const RunInfo& run_;
  const std::string& team_;
  std::vector<Name> names_;
};

RunInfo anonymous_run(RunInfo run, const Censor& censor) {
  run.panel_name = censor.clean(run.panel_name);
  run.spec = censor.clean(run.spec);
  if (censor.clean(run.panel_file) != run.panel_file) run.panel_file = "outvote.toml";
  // Else commands would list everybody after --only.
  run.whole_panel = true;
  for (std::size_t member = 0; member < run.members.size(); ++member) {
    if (censor.is_other(member)) run.members[member] = {};
  }
  return run;
}

}  // namespace

Scorecard anonymous_view(const Scorecard& scorecard, const std::string& team) {
  const Censor censor(scorecard.run, team);
  Scorecard view{.run = anonymous_run(scorecard.run, censor),
                 .verdicts = scorecard.verdicts,
                 .ranked_by = scorecard.ranked_by,
                 .ranking = scorecard.ranking,
                 .repairs = scorecard.repairs,
                 .unexplained = scorecard.unexplained};
  if (scorecard.previous) view.previous.emplace();
  for (const std::string& notice : scorecard.notices) {
    // Any other may be about an implementation that was left out, whose name is not known here.
    if (censor.mentions_team(notice) && censor.clean(notice) == notice) {
      view.notices.push_back(notice);
    }
  }
  if (const std::size_t rest = scorecard.notices.size() - view.notices.size(); rest > 0) {
    view.notices.push_back("Left out here: " + counted(rest, "note") +
                           " on other implementations.");
  }
  for (const auto select : {charges_against, disputes_of, suspicions_of}) {
    for (const Finding* finding : select(scorecard, team)) {
      view.findings.push_back(censor.clean(*finding));
    }
  }
  return view;
}

std::string without_other_names(std::string_view text, const RunInfo& run,
                                const std::string& team) {
  return Censor(run, team).clean(text);
}

}  // namespace outvote
