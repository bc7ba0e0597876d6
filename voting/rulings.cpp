#include "voting/rulings.h"
#include "core/secrets/secrets.h"

#include <fmt/core.h>

#include <algorithm>

#include "voting/variants.h"

namespace outvote {
namespace {

/// Those whose crash or timeout is charged. A ruling shows that the input has an answer, so a
/// crash needs no other witness; a timeout may be the machine's fault, and stays as it was voted.
MemberList charged_failures(const Vote& vote) {
  MemberList charged;
  for (std::size_t member = 0; member < vote.example.answers.size(); ++member) {
    const Status status = vote.example.answers[member].status;
    if (status == Status::crash || (status == Status::timeout && vote.verdict.blames(member))) {
      charged.push_back(member);
    }
  }
  return charged;
}

Verdict verdict_by_answers(const Judge& judge, const Ruling& ruling, const Vote& vote) {
  Verdict verdict{.basis = Basis::ruling, .camps = vote.verdict.camps};
  verdict.outliers = charged_failures(vote);
  for (std::size_t camp = 0; camp < verdict.camps.size(); ++camp) {
    const MemberList& members = verdict.camps[camp].members;
    if (!meets_any(judge, ruling.answers, vote.example.answers[members.front()].view())) {
      verdict.outliers.insert(verdict.outliers.end(), members.begin(), members.end());
    } else if (!verdict.winner) {
      verdict.winner = camp;
    }
  }
  std::sort(verdict.outliers.begin(), verdict.outliers.end());
  if (!verdict.outliers.empty()) {
    verdict.kind = VerdictKind::outlier;
    verdict.confidence = Confidence::strong;
  } else if (verdict.winner) {
    verdict.kind = VerdictKind::agree;
  }
  return verdict;
}

bool any_unknown_mask(const std::vector<Answer>& answers) {
  return std::any_of(answers.begin(), answers.end(), [](const Answer& answer) {
    return answer.status == Status::ok && holds_unknown_mask(answer.value);
  });
}

Vote ruled_vote(const Judge& judge, const Ruling& ruling, const Vote& vote) {
  if (ruling.kind == Ruling::Kind::known && ruling.answers.empty()) return vote;
  if (ruling.kind == Ruling::Kind::invalid) {
    return make_vote(judge, vote.example, {.basis = Basis::ruling, .camps = vote.verdict.camps});
  }
  Verdict verdict = verdict_by_answers(judge, ruling, vote);
  // Without the secret behind a mask, there is no telling whether the ruling is met.
  if (!verdict.winner &&
      (any_unknown_mask(ruling.answers) || any_unknown_mask(vote.example.answers)))
    return vote;
  Vote ruled = make_vote(judge, vote.example, std::move(verdict));
  for (std::size_t member = 0; member < ruled.differences.size(); ++member) {
    if (!ruled.verdict.blames(member)) {
      ruled.differences[member].clear();
    } else if (!ruled.verdict.winner) {
      ruled.differences[member] =
          judge.differences(ruling.answers.front().view(), ruled.example.answers[member].view());
    }
  }
  return ruled;
}

/// The latest, since `outvote rule` may have added one after the run.
const RuledInput* find_answers(std::span<const RuledInput> ruled, const Ruling& ruling) {
  const auto found = std::find_if(ruled.rbegin(), ruled.rend(), [&](const RuledInput& input) {
    return same_input(input.example.subject, ruling.subject);
  });
  return found == ruled.rend() ? nullptr : &*found;
}

bool has_id(const std::vector<Finding>& findings, const std::string& id) {
  return std::any_of(findings.begin(), findings.end(),
                     [&](const Finding& finding) { return finding.id == id; });
}

}  // namespace

bool same_but_for_masks(const Judge& judge, AnswerView a, AnswerView b) {
  if (judge.same(a, b)) return true;
  if (!holds_mask(a.value) && !holds_mask(b.value)) return false;
  return judge.same({a.status, hide_secrets(a.value), {}, a.stage},
                    {b.status, hide_secrets(b.value), {}, b.stage});
}

bool meets(const Judge& judge, const Answer& expected, AnswerView actual) {
  if (expected.status == Status::error && expected.value.empty()) {
    return actual.status == Status::error;
  }
  return same_but_for_masks(judge, expected.view(), actual);
}

bool meets_any(const Judge& judge, std::span<const Answer> expected, AnswerView actual) {
  return std::any_of(expected.begin(), expected.end(),
                     [&](const Answer& answer) { return meets(judge, answer, actual); });
}

bool same_input(const Case& a, const Case& b) {
  if (a.step_count() != b.step_count()) return false;
  for (std::size_t step = 0; step < a.step_count(); ++step) {
    if (a.step(step).verb != b.step(step).verb || a.step(step).payload != b.step(step).payload) {
      return false;
    }
  }
  return true;
}

Case deciding_part(const Example& example) {
  if (!example.subject.is_sequence()) return Case::of(example.subject.input);
  const std::span<const Step> steps = std::span(example.subject.steps).first(example.step + 1);
  return Case::sequence({steps.begin(), steps.end()});
}

std::string id_of_input(const Case& subject) {
  const Bytes input = subject.is_sequence() ? Case::sequence(subject.steps).input : subject.input;
  return fmt::format("{:010x}", hash_bytes(input) >> 24);
}

std::vector<Answer> right_answers(const Finding& finding) {
  if (finding.ruling && !finding.ruling->answers.empty()) return finding.ruling->answers;
  const Verdict& verdict = finding.vote.verdict;
  if (!verdict.winner) return {};
  const Answer& answer = finding.vote.example.answers[verdict.camps[*verdict.winner].members[0]];
  return {Answer{answer.status, answer.value}};
}

Finding Rulebook::decide(Example example) const {
  const Verdict verdict = judge_.decide(example.signature);
  Finding finding{.vote = make_vote(judge_, std::move(example), verdict)};
  if (rulings_.empty()) return finding;
  const Case subject = deciding_part(finding.vote.example);
  for (const FiledRuling& ruling : rulings_) {
    if (same_input(ruling.subject, subject)) apply(ruling, finding);
  }
  return finding;
}

std::vector<Ruling> Rulebook::review(std::span<const RuledInput> ruled,
                                     std::vector<Finding>& findings) const {
  std::vector<Ruling> stale;
  for (const FiledRuling& ruling : rulings_) {
    const RuledInput* input = find_answers(ruled, ruling);
    if (apply_to_findings(ruling, input, findings) || input == nullptr) continue;
    Finding finding = decide(input->example);
    if (is_stale(ruling, finding.vote)) stale.push_back(ruling);
    if (!finding.vote.verdict.open()) continue;
    finding.id = has_id(findings, ruling.finding) ? id_of_input(ruling.subject) : ruling.finding;
    finding.original = input->example;
    finding.confirmation = input->confirmation;
    findings.push_back(std::move(finding));
  }
  return stale;
}

bool Rulebook::covers(const FiledRuling& ruling, const Verdict& verdict) const {
  if (ruling.kind != Ruling::Kind::known || !ruling.blamed) return true;
  return std::all_of(verdict.outliers.begin(), verdict.outliers.end(), [&](std::size_t member) {
    return std::count(ruling.blamed->begin(), ruling.blamed->end(), members_[member].name) > 0;
  });
}

void Rulebook::apply(const FiledRuling& ruling, Finding& finding) const {
  Vote ruled = ruled_vote(judge_, ruling, finding.vote);
  if (finding.vote.verdict.basis == Basis::inconsistency && ruling.answers.size() == 1) {
    // Whoever gives several answers is wrong at times, even if the one on record is right.
    MemberList outliers;
    std::set_union(ruled.verdict.outliers.begin(), ruled.verdict.outliers.end(),
                   finding.vote.verdict.outliers.begin(), finding.vote.verdict.outliers.end(),
                   std::back_inserter(outliers));
    ruled.verdict.outliers = std::move(outliers);
    ruled.verdict.kind = VerdictKind::outlier;
    ruled.verdict.confidence = Confidence::strong;
  }
  std::erase_if(ruled.verdict.outliers, [&](std::size_t member) {
    return std::ranges::binary_search(finding.set_aside, member);
  });
  finding.vote = std::move(ruled);
  finding.ruling = static_cast<const Ruling&>(ruling);
  if (covers(ruling, finding.vote.verdict)) return;
  // Somebody new is wrong, which is not known. What the ruling says of the answer still holds.
  finding.ruling->kind = ruling.answers.size() > 1 ? Ruling::Kind::allow : Ruling::Kind::expect;
  if (ruling.answers.empty()) finding.ruling.reset();
}

bool Rulebook::apply_to_findings(const FiledRuling& ruling, const RuledInput* ruled,
                                 std::vector<Finding>& findings) const {
  const auto apply_where = [&](const Example* shown, const auto& fits) {
    bool found = false;
    for (std::size_t index = findings.size(); index-- > 0 && !(found && shown != nullptr);) {
      const std::vector<Finding>& variants = findings[index].variants;
      for (std::size_t core = 0; core <= variants.size(); ++core) {
        if (!fits(findings[index], core == 0 ? findings[index] : variants[core - 1])) continue;
        apply_to_core(ruling, shown, index, core, findings);
        found = true;
        break;
      }
    }
    return found;
  };
  const bool found = apply_where(nullptr, [&](const Finding& /*finding*/, const Finding& core) {
    return same_input(deciding_part(core.vote.example), ruling.subject);
  });
  if (found || ruled == nullptr) return found;
  if (!same_input(deciding_part(ruled->example), ruling.subject)) return false;
  return apply_where(&ruled->example, [&](const Finding& finding, const Finding& core) {
    const bool named = finding.id == ruling.finding || core.id == ruling.finding ||
                       std::ranges::count(core.former_ids, ruling.finding) > 0;
    // The id of an unconfirmed finding stands for a vote pattern, which any number of bugs share.
    return named && !finding.ruling && core.confirmation.stability != Stability::unconfirmed &&
           ruled->example.signature == core.vote.example.signature;
  });
}

void Rulebook::apply_to_core(const FiledRuling& ruling, const Example* shown, std::size_t index,
                             std::size_t core, std::vector<Finding>& findings) const {
  const std::string id = findings[index].id;
  const bool ruled_already = findings[index].ruling.has_value();
  std::vector<Finding> cores = cores_of(std::move(findings[index]));
  if (shown != nullptr) {
    cores[core].vote = make_vote(judge_, *shown, cores[core].vote.verdict);
    cores[core].description = {};
  }
  apply(ruling, cores[core]);
  if (cores.size() == 1 || (ruling.finding == id && !ruled_already)) {
    findings[index] = joined_under(id, std::move(cores), core);
    return;
  }
  Finding apart = std::move(cores[core]);
  cores.erase(cores.begin() + static_cast<std::ptrdiff_t>(core));
  apart.id = apart.core;
  apart.former_ids.push_back(id);
  findings[index] = joined_under(id, std::move(cores), 0);
  findings.push_back(std::move(apart));
}

bool Rulebook::is_stale(const FiledRuling& ruling, const Vote& vote) const {
  if (ruling.kind != Ruling::Kind::known || vote.verdict.kind != VerdictKind::agree) return false;
  // A skip is no cure, so those whom the ruling is about must have answered.
  std::vector<std::string> right;
  for (const Camp& camp : vote.verdict.camps) {
    for (const std::size_t member : camp.members) right.push_back(members_[member].name);
  }
  if (!ruling.blamed || ruling.blamed->empty()) return right.size() == members_.size();
  const auto is_right = [&](const std::string& name) {
    return std::ranges::count(right, name) > 0;
  };
  // That the blamed agree among themselves is nothing new.
  const bool witnessed = !ruling.answers.empty() || right.size() > ruling.blamed->size();
  return witnessed && std::ranges::all_of(*ruling.blamed, is_right);
}

}  // namespace outvote
