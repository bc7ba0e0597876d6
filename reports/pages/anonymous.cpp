#include "reports/pages/anonymous.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "core/model/byte_class.h"
#include "core/model/regex.h"
#include "reports/pages/notices.h"
#include "reports/wording/run_wording.h"

namespace outvote {
namespace {

constexpr std::string_view blot = "[hidden]";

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

bool holds_name(std::string_view text, std::string_view word) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (stands_at(text, at, word)) return true;
  }
  return false;
}

/// What a version calls its implementation: "json-c" in "json-c 0.16", or in "json-c/0.16 (x86)".
std::vector<std::string> names_in_version(std::string_view version) {
  constexpr std::size_t shortest_name = 3;
  static const Regex word(R"(([A-Za-z][\w+-]*[\w+]))");
  static const Regex numbered(R"([-_]?v?\d+$)");
  std::vector<std::string> names;
  for (const BytesView found : word.extract_all(version)) {
    std::string name(found);
    // "libyaml-0" is all that the pattern takes of "libyaml-0.2.5".
    const bool goes_on =
        version.substr(found.data() - version.data() + found.size()).starts_with('.');
    if (goes_on) numbered.replace_all(name, "");
    if (name.size() >= shortest_name &&
        !std::ranges::equal(name, std::string_view("version"), same_letter)) {
      names.push_back(std::move(name));
    }
  }
  return names;
}

class Censor {
 public:
  Censor(const Scorecard& scorecard, const std::string& team) : team_(team) {
    std::set<std::pair<std::string, bool>> names;
    const auto add = [&](const RunInfo& run) {
      for (const Member& member : run.members) {
        std::vector<std::string> words = names_in_version(member.version);
        // A version may name the format, too.
        std::erase_if(words, [&](const std::string& word) {
          return holds_name(run.panel_name + " " + run.spec, word);
        });
        words.insert(words.end(), {member.name, member.team, member.family});
        for (const std::string& word : words) names.emplace(word, member.team == team);
      }
    };
    add(scorecard.run);
    for (const std::string& name : scorecard.run.left_out) names.emplace(name, false);
    if (scorecard.history) {
      for (const RegisteredRun& run : scorecard.history->runs) add(run.info);
    }
    for (const auto& [text, own] : names) {
      if (!text.empty()) names_.push_back({text, own});
    }
    // Longest first, so that one's own "json-c" is not taken for another's "json".
    std::ranges::sort(names_, std::greater(),
                      [](const Name& name) { return std::pair(name.text.size(), name.own); });
  }

  bool is_other(const Member& member) const { return member.team != team_; }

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

  Ruling clean(Ruling ruling) const {
    for (std::string* text :
         {&ruling.reason, &ruling.citation, &ruling.trigger, &ruling.inputs.error}) {
      *text = clean(*text);
    }
    for (std::string& name : ruling.only) name = clean(name);
    for (std::string& name : ruling.right) name = clean(name);
    return ruling;
  }

  Finding clean(Finding finding, const std::vector<Member>& members) const {
    const auto other = [&](std::size_t member) { return is_other(members[member]); };
    Vote& vote = finding.vote;
    // Where the input itself holds a name, a value that repeats it gives nobody away.
    const bool spare_values = clean(vote.example.subject.input) != vote.example.subject.input;
    const auto clean_answer = [&](Answer& answer) {
      answer.log.clear();
      if (answer.status != Status::ok) answer.value.clear();
      if (!spare_values) answer.value = clean(answer.value);
    };
    for (std::size_t member = 0; member < vote.example.answers.size(); ++member) {
      if (other(member)) clean_answer(vote.example.answers[member]);
    }
    for (std::size_t member = 0; member < vote.differences.size(); ++member) {
      // Between two errors, the difference is in their texts.
      if (vote.example.answers[member].status != Status::ok) vote.differences[member].clear();
      if (!spare_values) clean(vote.differences[member]);
    }
    if (!finding.implementation || other(*finding.implementation)) finding.suspects.clear();
    finding.original = {};
    finding.rulings_for.clear();
    // Where the team accepts an input, the reason is in the words of another.
    const std::optional<std::size_t> own = finding.implementation;
    if (!own || vote.example.answers[*own].status == Status::ok) finding.reason.clear();
    finding.vector = clean(finding.vector);
    std::erase_if(finding.regressions, [&](const Regression& one) { return other(one.member); });
    for (Finding& variant : finding.variants) variant = clean(std::move(variant), members);
    if (finding.trigger && finding.trigger->near_miss) {
      std::ranges::for_each(finding.trigger->near_miss->answers, clean_answer);
    }
    if (finding.ruling) {
      Ruling& ruling = *(finding.ruling = clean(*finding.ruling));
      std::ranges::for_each(ruling.answers, clean_answer);
      // An address can name a project by any of its names.
      const bool shared = !own || vote.verdict.outliers != MemberList{*own};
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

  const std::string& team_;
  std::vector<Name> names_;
};

RunInfo anonymous_run(RunInfo run, const Censor& censor) {
  run.panel_name = censor.clean(run.panel_name);
  run.spec = censor.clean(run.spec);
  for (Member& member : run.members) {
    if (censor.is_other(member)) member = {};
  }
  return run;
}

/// Only the team's own parts, and no run's events.
Register anonymous_history(const Register& history, const Censor& censor, const std::string& team) {
  Register view;
  for (const RegisteredRun& run : history.runs) {
    view.runs.push_back({run.number, anonymous_run(run.info, censor)});
  }
  for (const auto& [id, entry] : history.entries) {
    std::vector<Involvement> parts = entry.parts;
    std::erase_if(parts, [&](const Involvement& part) { return part.team != team; });
    if (parts.empty()) continue;
    view.entries[id] = {censor.clean(entry.finding, history.runs[entry.last_run].info.members),
                        entry.first_run, entry.last_run, entry.state, std::move(parts)};
  }
  return view;
}

}  // namespace

Scorecard anonymous_view(const Scorecard& scorecard, const std::string& team) {
  const Censor censor(scorecard, team);
  Scorecard view{.run = anonymous_run(scorecard.run, censor),
                 .verdicts = scorecard.verdicts,
                 .ranked_by = scorecard.ranked_by,
                 .ranking = scorecard.ranking,
                 .repairs = scorecard.repairs,
                 .unexplained = scorecard.unexplained,
                 .unsteered = scorecard.unsteered,
                 .vectors = scorecard.vectors,
                 .classes = scorecard.classes};
  for (ClassCoverage& coverage : view.classes) coverage.ruling = censor.clean(coverage.ruling);
  if (scorecard.history) {
    view.history = std::make_shared<Register>(anonymous_history(*scorecard.history, censor, team));
  }
  if (scorecard.previous) view.previous.emplace();
  for (const std::string& notice : scorecard.notices) {
    // One about the whole run may name anybody.
    if (is_about_team(notice, scorecard.run, team) == true)
      view.notices.push_back(censor.clean(notice));
  }
  for (const Lapse& lapse : scorecard.lapses) {
    if (!censor.is_other(scorecard.run.members[lapse.member]))
      view.lapses.push_back({lapse.kind, lapse.member, {lapse.example.subject}});
  }
  for (const auto select : {charges_against, disputes_of, suspicions_of}) {
    for (const Finding* finding : select(scorecard, team)) {
      view.findings.push_back(censor.clean(*finding, scorecard.run.members));
    }
  }
  return view;
}

}  // namespace outvote
