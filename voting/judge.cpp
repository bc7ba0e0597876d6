#include "voting/judge.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/json/pointer.h"
#include "core/model/error.h"
#include "core/model/regex.h"
#include "voting/compare/compare.h"
#include "voting/compare/normaliser.h"
#include "voting/tally.h"

namespace outvote {
namespace {

class VotingJudge final : public Judge {
 public:
  VotingJudge(std::vector<Member> members, ComparePolicy compare, VotePolicy vote)
      : members_(std::move(members)),
        compare_(std::move(compare)),
        normaliser_(compare_),
        vote_(std::move(vote)) {}

  void sign(std::span<const AnswerView> answers, Signature& out) const override {
    check_count(answers.size());
    sign_answers(normaliser_, answers, any_marked(answers) && most_marked(answers), out);
  }

  bool overrules_marks(std::span<const AnswerView> answers) const override {
    return any_marked(answers) && !most_marked(answers);
  }

  Verdict decide(const Signature& signature) const override {
    check_count(signature.size());
    return tally(members_, vote_, signature);
  }

  bool same(AnswerView a, AnswerView b) const override { return same_answer(normaliser_, a, b); }

  bool partial(AnswerView answer) const override {
    return answer.status == Status::ok && normaliser_.is_partial(normaliser_.form_of(answer));
  }

  std::vector<Difference> differences(AnswerView expected, AnswerView actual) const override {
    return find_differences(normaliser_, expected, actual);
  }

  std::unique_ptr<Judge> in_any_order(const std::vector<std::string>& paths) const override {
    ComparePolicy compare = compare_;
    compare.unordered.insert(compare.unordered.end(), paths.begin(), paths.end());
    return make_judge(members_, compare, vote_);
  }

 private:
  bool any_marked(std::span<const AnswerView> answers) const {
    return std::ranges::any_of(
        answers, [&](const AnswerView& answer) { return normaliser_.frees_order(answer); });
  }

  /// Of those that gave a value, the voters decide. The others do if the voters gave none.
  bool most_marked(std::span<const AnswerView> answers) const {
    for (const bool voters : {true, false}) {
      std::size_t values = 0;
      std::size_t marks = 0;
      for (std::size_t member = 0; member < answers.size(); ++member) {
        if (members_[member].votes != voters || answers[member].status != Status::ok) continue;
        ++values;
        if (normaliser_.frees_order(answers[member])) ++marks;
      }
      if (values > 0) return 2 * marks > values;
    }
    return false;
  }

  void check_count(std::size_t answers) const {
    if (answers == members_.size()) return;
    throw Error(fmt::format("a panel of {} cannot vote on {} answers", members_.size(), answers));
  }

  std::vector<Member> members_;
  ComparePolicy compare_;
  Normaliser normaliser_;
  VotePolicy vote_;
};

}  // namespace

std::unique_ptr<Judge> make_judge(std::vector<Member> members, const ComparePolicy& compare,
                                  const VotePolicy& vote) {
  if (members.size() > max_members) {
    throw Error(fmt::format("a panel holds at most {} implementations, not {}", max_members,
                            members.size()));
  }
  if (vote.reference && *vote.reference >= members.size() + vote.left_out.size()) {
    throw Error("the reference is not in the panel");
  }
  return std::make_unique<VotingJudge>(std::move(members), compare, vote);
}

void check_path(std::string_view path) {
  json::split_pointer(path);
}

void check_regex(std::string_view pattern) {
  const Regex compiled(pattern);
}

void check_replacement(const Replacement& replacement) {
  const Rewriter compiled({replacement});
}

}  // namespace outvote
