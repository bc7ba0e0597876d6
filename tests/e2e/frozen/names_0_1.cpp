// Names every type, field and function of the 40 headers that release 0.1 installed, the way a
// program of that time could. It must compile and link, and calls none of them.
//
// This file is frozen. If it stops building, mend the library or oracle/compat, and not this.

#include <cstdlib>
#include <type_traits>

#include "core/campaign/campaign.h"
#include "core/campaign/crew.h"
#include "core/campaign/poll.h"
#include "core/campaign/repair.h"
#include "core/campaign/roster.h"
#include "core/inputs/config.h"
#include "core/inputs/inputs.h"
#include "core/inputs/mutator.h"
#include "core/inputs/parents.h"
#include "core/inputs/random.h"
#include "core/model/answer.h"
#include "core/model/answer_list.h"
#include "core/model/budget.h"
#include "core/model/bytes.h"
#include "core/model/case.h"
#include "core/model/cause.h"
#include "core/model/error.h"
#include "core/model/example.h"
#include "core/model/finding.h"
#include "core/model/generator.h"
#include "core/model/implementation.h"
#include "core/model/judge.h"
#include "core/model/member.h"
#include "core/model/progress.h"
#include "core/model/record.h"
#include "core/model/ruling.h"
#include "core/model/run_info.h"
#include "core/model/scorecard.h"
#include "core/model/signature.h"
#include "core/model/verdict.h"
#include "core/store/database.h"
#include "core/store/examples.h"
#include "core/store/runs.h"
#include "core/store/store.h"
#include "core/triage/settings.h"
#include "transports/config.h"
#include "transports/launcher.h"
#include "voting/judge.h"
#include "voting/policy.h"
#include "voting/scorecard.h"

namespace frozen {

using namespace outvote;

template <typename Value>
Value any() {
  std::abort();
}

template <typename Value>
void gives(const std::type_identity_t<Value>& /*value*/) {}

struct OwnImplementation : Implementation {
  void answer(std::span<const Case>, const BatchOptions&, AnswerList&) override { std::abort(); }
  std::string version() const override { std::abort(); }
};

struct OwnLauncher : Launcher {
  std::unique_ptr<Implementation> launch(const std::atomic<bool>*) override { std::abort(); }
};

struct OwnJudge : Judge {
  void sign(std::span<const AnswerView>, Signature&) const override { std::abort(); }
  Verdict decide(const Signature&) const override { std::abort(); }
  bool same(AnswerView, AnswerView) const override { std::abort(); }
  std::vector<Difference> differences(AnswerView, AnswerView) const override { std::abort(); }
};

struct OwnGenerator : Generator {
  bool generate(std::span<Case>, const std::atomic<bool>*) override { std::abort(); }
  Description describe(const Case&) override { std::abort(); }
  std::vector<std::string> rules() const override { std::abort(); }
  std::vector<ChoiceSpan> spans(BytesView) override { std::abort(); }
  std::optional<bool> accepts(BytesView) override { std::abort(); }
  bool steerable() const override { std::abort(); }
};

struct OwnProgress : Progress {
  void advanced(const Snapshot&) override { std::abort(); }
  void notice(std::string_view) override { std::abort(); }
  void ended(const Snapshot&) override { std::abort(); }
};

void use_model_bytes() {
  static_assert(std::is_same_v<Bytes, std::string>);
  static_assert(std::is_same_v<BytesView, std::string_view>);
  gives<std::string>(to_hex(any<BytesView>()));
  append_hex(any<std::string&>(), any<BytesView>());
  gives<std::optional<Bytes>>(from_hex(any<std::string_view>()));
  gives<bool>(append_from_hex(any<Bytes&>(), any<std::string_view>()));
  gives<std::uint64_t>(hash_bytes(any<BytesView>(), any<std::uint64_t>()));
  gives<std::uint64_t>(hash_bytes(any<BytesView>()));
  gives<CodePoint>({any<char32_t>(), any<std::size_t>()});
  gives<CodePoint>({.value = any<char32_t>(), .size = any<std::size_t>()});
  gives<std::optional<CodePoint>>(decode_utf8(any<BytesView>()));
  append_utf8(any<Bytes&>(), any<char32_t>());
  gives<bool>(is_utf8(any<BytesView>()));
}

void use_model_answer() {
  gives<std::vector<Status>>(
      {Status::ok, Status::error, Status::skip, Status::crash, Status::timeout, Status::absent});
  gives<std::string_view>(to_string(any<Status>()));
  gives<std::optional<Status>>(parse_status(any<std::string_view>()));
  gives<bool>(answered(any<Status>()));
  gives<bool>(failed(any<Status>()));
  gives<std::vector<Stage>>({Stage::run, Stage::compile});
  gives<std::string_view>(to_string(any<Stage>()));
  gives<AnswerView>({any<Status>(), any<BytesView>(), any<std::string_view>(), any<Stage>()});
  gives<AnswerView>({.status = any<Status>(),
                     .value = any<BytesView>(),
                     .log = any<std::string_view>(),
                     .stage = any<Stage>()});
  gives<Answer>({any<Status>(), any<Bytes>(), any<std::string>(), any<Stage>()});
  gives<Answer>({.status = any<Status>(),
                 .value = any<Bytes>(),
                 .log = any<std::string>(),
                 .stage = any<Stage>()});
  gives<Answer>(Answer::copy_of(any<AnswerView>()));
  gives<AnswerView>(any<const Answer&>().view());
  gives<bool>(any<Answer>() == any<Answer>());
}

void use_model_answer_list() {
  gives<UnexplainedDeath>({any<std::size_t>(), any<std::size_t>(), any<Answer>()});
  gives<UnexplainedDeath>(
      {.first_case = any<std::size_t>(), .end_case = any<std::size_t>(), .failure = any<Answer>()});
  gives<Feature>({any<std::uint32_t>(), any<std::uint32_t>()});
  gives<Feature>({.case_index = any<std::uint32_t>(), .id = any<std::uint32_t>()});
  gives<std::vector<UnexplainedDeath>>(any<AnswerList>().deaths);
  gives<std::vector<Feature>>(any<AnswerList>().features);
  gives<std::size_t>(AnswerList::full_size);
  any<AnswerList&>().add(any<Status>(), any<BytesView>());
  any<AnswerList&>().add(any<AnswerView>());
  gives<AnswerView>(any<const AnswerList&>().operator[](any<std::size_t>()));
  gives<Status>(any<const AnswerList&>().status(any<std::size_t>()));
  any<AnswerList&>().set_status(any<std::size_t>(), any<Status>());
  gives<std::size_t>(any<const AnswerList&>().size());
  gives<bool>(any<const AnswerList&>().empty());
  gives<bool>(any<const AnswerList&>().full());
  any<AnswerList&>().truncate(any<std::size_t>());
  any<AnswerList&>().clear();
}

void use_model_case() {
  gives<std::vector<Verb>>({Verb::init, Verb::nop, Verb::compile, Verb::run, Verb::call});
  gives<std::string_view>(to_string(any<Verb>()));
  gives<std::optional<Verb>>(parse_verb(any<std::string_view>()));
  gives<Step>({any<Verb>(), any<Bytes>()});
  gives<Step>({.verb = any<Verb>(), .payload = any<Bytes>()});
  gives<bool>(any<Step>() == any<Step>());
  gives<StepView>({any<Verb>(), any<BytesView>()});
  gives<StepView>({.verb = any<Verb>(), .payload = any<BytesView>()});
  gives<Case>(
      {any<Bytes>(), any<std::vector<Step>>(), any<std::optional<std::uint16_t>>(), any<Bytes>()});
  gives<Case>({.input = any<Bytes>(),
               .steps = any<std::vector<Step>>(),
               .generator = any<std::optional<std::uint16_t>>(),
               .choices = any<Bytes>()});
  gives<Case>(Case::of(any<Bytes>()));
  gives<Case>(Case::sequence(any<std::vector<Step>>()));
  gives<Case>(Case::parse(any<Bytes>(), any<std::string_view>()));
  gives<Case>(Case::parse(any<Bytes>()));
  gives<bool>(any<const Case&>().is_sequence());
  gives<std::size_t>(any<const Case&>().step_count());
  gives<StepView>(any<const Case&>().step(any<std::size_t>()));
  gives<bool>(any<Case>() == any<Case>());
}

void use_model_implementation() {
  gives<BatchOptions>(
      {any<double>(), any<bool>(), any<bool>(), any<bool>(), any<const std::atomic<bool>*>()});
  gives<BatchOptions>({.patience = any<double>(),
                       .singly = any<bool>(),
                       .coverage = any<bool>(),
                       .continues = any<bool>(),
                       .stop = any<const std::atomic<bool>*>()});
  gives<bool>(any<const BatchOptions&>().stopped());
  gives<const Implementation&>(OwnImplementation());
  any<Implementation&>().answer(any<std::span<const Case>>(), any<BatchOptions>(),
                                any<AnswerList&>());
  gives<std::string>(any<const Implementation&>().version());
  gives<const Launcher&>(OwnLauncher());
  gives<std::unique_ptr<Implementation>>(any<Launcher&>().launch(any<const std::atomic<bool>*>()));
}

void use_model_member() {
  gives<std::size_t>(max_members);
  gives<Member>({any<std::string>(), any<std::string>(), any<std::string>(), any<bool>(),
                 any<std::string>()});
  gives<Member>({.name = any<std::string>(),
                 .team = any<std::string>(),
                 .family = any<std::string>(),
                 .votes = any<bool>(),
                 .version = any<std::string>()});
  gives<bool>(any<Member>() == any<Member>());
  static_assert(std::is_same_v<MemberList, std::vector<std::size_t>>);
}

void use_campaign_roster() {
  gives<Seat>({any<Member>(), any<std::shared_ptr<Launcher>>(), any<bool>(), any<std::size_t>()});
  gives<Seat>({.member = any<Member>(),
               .launcher = any<std::shared_ptr<Launcher>>(),
               .optional = any<bool>(),
               .instances = any<std::size_t>()});
  static_assert(std::is_same_v<Roster, std::vector<Seat>>);
  gives<std::vector<Member>>(members_of(any<Roster>()));
  gives<MemberList>(all_members(any<std::size_t>()));
  gives<std::vector<std::string>>(muster(any<Roster&>(), any<const std::atomic<bool>*>()));
  gives<std::vector<std::string>>(muster(any<Roster&>()));
}

void use_campaign_crew() {
  gives<const Crew&>(Crew(any<Roster>()));
  gives<std::size_t>(any<Crew&>().ask(any<std::span<const Case>>(), any<BatchOptions>(),
                                      any<MemberList>(), any<std::vector<AnswerList>&>()));
  any<Crew&>().refresh(any<MemberList>());
}

void use_model_signature() {
  gives<std::uint8_t>(Signature::no_camp);
  gives<const Signature&>(Signature());
  gives<const Signature&>(Signature(any<Bytes>()));
  any<Signature&>().reset(any<std::size_t>());
  any<Signature&>().set(any<std::size_t>(), any<Status>(), any<Stage>(), any<std::uint8_t>());
  any<Signature&>().add_split(any<std::span<const std::uint8_t>>());
  any<Signature&>().add_fields(any<std::span<const std::uint32_t>>());
  gives<std::size_t>(any<const Signature&>().size());
  gives<Status>(any<const Signature&>().status(any<std::size_t>()));
  gives<Stage>(any<const Signature&>().stage(any<std::size_t>()));
  gives<std::uint8_t>(any<const Signature&>().camp(any<std::size_t>()));
  gives<std::size_t>(any<const Signature&>().split_count());
  gives<std::uint8_t>(any<const Signature&>().split_camp(any<std::size_t>(), any<std::size_t>()));
  gives<std::uint32_t>(any<const Signature&>().fields(any<std::size_t>()));
  gives<bool>(any<const Signature&>().divergent());
  gives<const Bytes&>(any<const Signature&>().bytes());
  gives<bool>(any<Signature>() < any<Signature>());
}

void use_model_example() {
  gives<Example>({any<Case>(), any<std::size_t>(), any<std::vector<Answer>>(), any<Signature>()});
  gives<Example>({.subject = any<Case>(),
                  .step = any<std::size_t>(),
                  .answers = any<std::vector<Answer>>(),
                  .signature = any<Signature>()});
  gives<bool>(any<Example>() == any<Example>());
}

void use_model_verdict() {
  gives<std::vector<VerdictKind>>({VerdictKind::agree, VerdictKind::outlier, VerdictKind::ambiguous,
                                   VerdictKind::disputed, VerdictKind::inconclusive});
  gives<std::size_t>(verdict_kinds);
  gives<std::vector<Confidence>>({Confidence::none, Confidence::weak, Confidence::strong});
  gives<std::vector<Basis>>({Basis::none, Basis::majority, Basis::fields, Basis::reference,
                             Basis::failures, Basis::ruling, Basis::inconsistency});
  gives<std::string_view>(to_string(any<VerdictKind>()));
  gives<std::string_view>(to_string(any<Confidence>()));
  gives<std::string_view>(to_string(any<Basis>()));
  gives<Camp>({any<MemberList>(), any<double>()});
  gives<Camp>({.members = any<MemberList>(), .votes = any<double>()});
  gives<bool>(any<Camp>() == any<Camp>());
  gives<Verdict>({any<VerdictKind>(), any<Confidence>(), any<Basis>(), any<std::vector<Camp>>(),
                  any<std::optional<std::size_t>>(), any<MemberList>(), any<bool>(), any<bool>()});
  gives<Verdict>({.kind = any<VerdictKind>(),
                  .confidence = any<Confidence>(),
                  .basis = any<Basis>(),
                  .camps = any<std::vector<Camp>>(),
                  .winner = any<std::optional<std::size_t>>(),
                  .outliers = any<MemberList>(),
                  .single_team = any<bool>(),
                  .doubts_reference = any<bool>()});
  gives<bool>(any<const Verdict&>().open());
  gives<bool>(any<const Verdict&>().blames(any<std::size_t>()));
  gives<bool>(any<Verdict>() == any<Verdict>());
}

void use_model_judge() {
  gives<Difference>({any<Difference::Kind>(), any<std::string>(), any<std::optional<Bytes>>(),
                     any<std::optional<Bytes>>()});
  gives<Difference>({.kind = any<Difference::Kind>(),
                     .where = any<std::string>(),
                     .expected = any<std::optional<Bytes>>(),
                     .actual = any<std::optional<Bytes>>()});
  gives<std::vector<Difference::Kind>>({Difference::Kind::status, Difference::Kind::field,
                                        Difference::Kind::line, Difference::Kind::byte});
  gives<bool>(any<Difference>() == any<Difference>());
  gives<const Judge&>(OwnJudge());
  any<const Judge&>().sign(any<std::span<const AnswerView>>(), any<Signature&>());
  gives<Verdict>(any<const Judge&>().decide(any<Signature>()));
  gives<bool>(any<const Judge&>().same(any<AnswerView>(), any<AnswerView>()));
  gives<std::vector<Difference>>(
      any<const Judge&>().differences(any<AnswerView>(), any<AnswerView>()));
}

void use_campaign_poll() {
  gives<double>(retry_patience);
  gives<const Poll&>(Poll(any<Roster>(), any<const Judge&>()));
  gives<std::size_t>(
      any<Poll&>().ask(any<std::span<const Case>>(), any<BatchOptions>(), any<MemberList>()));
  gives<std::size_t>(any<Poll&>().ask(any<std::span<const Case>>(), any<BatchOptions>()));
  gives<std::size_t>(any<Poll&>().sign(any<std::size_t>(), any<Signature&>()));
  gives<std::span<const AnswerView>>(any<Poll&>().answers(any<std::size_t>(), any<std::size_t>()));
  gives<Example>(any<Poll&>().example(any<std::size_t>()));
  gives<const AnswerList&>(any<const Poll&>().list(any<std::size_t>()));
  gives<std::vector<Example>>(
      any<Poll&>().examples(any<std::span<const Case>>(), any<BatchOptions>(), any<MemberList>()));
  gives<std::vector<Example>>(
      any<Poll&>().examples(any<std::span<const Case>>(), any<BatchOptions>()));
  gives<std::vector<Example>>(any<Poll&>().examples(any<std::span<const Case>>()));
  any<Poll&>().refresh(any<MemberList>());
  gives<const MemberList&>(any<const Poll&>().everyone());
  gives<const Judge&>(any<const Poll&>().judge());
}

void use_model_generator() {
  gives<ChoiceSpan>({any<std::uint32_t>(), any<std::uint32_t>(), any<std::uint32_t>()});
  gives<ChoiceSpan>(
      {.begin = any<std::uint32_t>(), .end = any<std::uint32_t>(), .label = any<std::uint32_t>()});
  gives<Description>({any<std::vector<std::string>>(), any<std::string>()});
  gives<Description>({.rules = any<std::vector<std::string>>(), .rendering = any<std::string>()});
  gives<bool>(any<Description>() == any<Description>());
  gives<const Generator&>(OwnGenerator());
  gives<bool>(any<Generator&>().generate(any<std::span<Case>>(), any<const std::atomic<bool>*>()));
  gives<Description>(any<Generator&>().describe(any<Case>()));
  gives<std::vector<std::string>>(any<const Generator&>().rules());
  gives<std::vector<ChoiceSpan>>(any<Generator&>().spans(any<BytesView>()));
  gives<std::optional<bool>>(any<Generator&>().accepts(any<BytesView>()));
  gives<bool>(any<const Generator&>().steerable());
  static_assert(std::is_same_v<Generators, std::vector<std::shared_ptr<Generator>>>);
}

void use_model_cause() {
  gives<std::vector<Stability>>(
      {Stability::repeatable, Stability::flaky, Stability::stateful, Stability::unconfirmed});
  gives<std::string_view>(to_string(any<Stability>()));
  gives<Confirmation>(
      {any<Stability>(), any<std::uint32_t>(), any<std::uint32_t>(), any<MemberList>()});
  gives<Confirmation>({.stability = any<Stability>(),
                       .tries = any<std::uint32_t>(),
                       .failures = any<std::uint32_t>(),
                       .inconsistent = any<MemberList>()});
  gives<bool>(any<Confirmation>() == any<Confirmation>());
  gives<Cause>({any<std::string>(), any<Example>(), any<Example>(), any<Confirmation>(),
                any<bool>(), any<Description>(), any<double>()});
  gives<Cause>({.id = any<std::string>(),
                .smallest = any<Example>(),
                .original = any<Example>(),
                .confirmation = any<Confirmation>(),
                .minimal = any<bool>(),
                .description = any<Description>(),
                .first_seen = any<double>()});
  gives<bool>(any<Cause>() == any<Cause>());
}

void use_model_ruling() {
  gives<Ruling>({any<Ruling::Kind>(), any<std::string>(), any<Case>(), any<std::vector<Answer>>(),
                 any<std::string>(), any<std::string>(), any<std::string>()});
  gives<Ruling>({.kind = any<Ruling::Kind>(),
                 .finding = any<std::string>(),
                 .subject = any<Case>(),
                 .answers = any<std::vector<Answer>>(),
                 .reason = any<std::string>(),
                 .citation = any<std::string>(),
                 .link = any<std::string>()});
  gives<std::vector<Ruling::Kind>>(
      {Ruling::Kind::expect, Ruling::Kind::allow, Ruling::Kind::known, Ruling::Kind::invalid});
  gives<bool>(any<Ruling>() == any<Ruling>());
}

void use_model_finding() {
  gives<Vote>({any<Example>(), any<Verdict>(), any<std::vector<std::vector<Difference>>>()});
  gives<Vote>({.example = any<Example>(),
               .verdict = any<Verdict>(),
               .differences = any<std::vector<std::vector<Difference>>>()});
  gives<Vote>(make_vote(any<const Judge&>(), any<Example>(), any<Verdict>()));
  gives<std::vector<Novelty>>({Novelty::fresh, Novelty::known, Novelty::back});
  gives<Finding>({any<std::string>(), any<Vote>(), any<Example>(), any<std::uint64_t>(),
                  any<bool>(), any<Confirmation>(), any<bool>(), any<Description>(), any<double>(),
                  any<Novelty>(), any<std::optional<Ruling>>()});
  gives<Finding>({.id = any<std::string>(),
                  .vote = any<Vote>(),
                  .original = any<Example>(),
                  .cases = any<std::uint64_t>(),
                  .estimated = any<bool>(),
                  .confirmation = any<Confirmation>(),
                  .minimal = any<bool>(),
                  .description = any<Description>(),
                  .first_seen = any<double>(),
                  .novelty = any<Novelty>(),
                  .ruling = any<std::optional<Ruling>>()});
  gives<bool>(any<const Finding&>().flaky());
  gives<bool>(any<const Finding&>().stands());
}

void use_model_run_info() {
  gives<Shard>({any<std::uint32_t>(), any<std::uint32_t>()});
  gives<Shard>({.index = any<std::uint32_t>(), .count = any<std::uint32_t>()});
  gives<bool>(any<Shard>() < any<Shard>());
  gives<RunInfo>({any<std::string>(), any<std::string>(), any<std::string>(),
                  any<std::vector<Member>>(), any<bool>(), any<std::string>(), any<std::uint64_t>(),
                  any<Shard>(), any<bool>(), any<std::vector<std::string>>(), any<std::int64_t>(),
                  any<std::uint64_t>(), any<double>(), any<bool>()});
  gives<RunInfo>({.panel_name = any<std::string>(),
                  .spec = any<std::string>(),
                  .panel_file = any<std::string>(),
                  .members = any<std::vector<Member>>(),
                  .whole_panel = any<bool>(),
                  .digest = any<std::string>(),
                  .seed = any<std::uint64_t>(),
                  .shard = any<Shard>(),
                  .guided = any<bool>(),
                  .avoided = any<std::vector<std::string>>(),
                  .started = any<std::int64_t>(),
                  .cases = any<std::uint64_t>(),
                  .seconds = any<double>(),
                  .finished = any<bool>()});
  gives<bool>(any<RunInfo>() == any<RunInfo>());
}

void use_model_scorecard() {
  gives<Standing>({any<std::size_t>(), any<std::optional<std::size_t>>(), any<std::uint64_t>(),
                   any<std::uint64_t>(), any<std::uint64_t>(), any<std::uint64_t>(),
                   any<std::uint64_t>(), any<std::uint64_t>(), any<std::uint64_t>(),
                   any<std::uint64_t>(), any<std::uint64_t>()});
  gives<Standing>({.member = any<std::size_t>(),
                   .rank = any<std::optional<std::size_t>>(),
                   .outliers = any<std::uint64_t>(),
                   .strong = any<std::uint64_t>(),
                   .findings = any<std::uint64_t>(),
                   .answered = any<std::uint64_t>(),
                   .accepted = any<std::uint64_t>(),
                   .skipped = any<std::uint64_t>(),
                   .crashes = any<std::uint64_t>(),
                   .timeouts = any<std::uint64_t>(),
                   .absent = any<std::uint64_t>()});
  gives<Kinship>({any<std::size_t>(), any<std::size_t>(), any<std::uint64_t>(), any<double>()});
  gives<Kinship>({.first = any<std::size_t>(),
                  .second = any<std::size_t>(),
                  .together = any<std::uint64_t>(),
                  .expected = any<double>()});
  gives<Agreement>({any<std::uint64_t>(), any<std::uint64_t>()});
  gives<Agreement>({.both_answered = any<std::uint64_t>(), .alike = any<std::uint64_t>()});
  gives<RuleUse>({any<std::string>(), any<std::uint64_t>()});
  gives<RuleUse>({.name = any<std::string>(), .cases = any<std::uint64_t>()});
  gives<RepairRate>(
      {any<std::size_t>(), any<std::uint64_t>(), any<std::uint64_t>(), any<std::uint64_t>()});
  gives<RepairRate>({.member = any<std::size_t>(),
                     .cases = any<std::uint64_t>(),
                     .accepted_before = any<std::uint64_t>(),
                     .accepted_after = any<std::uint64_t>()});
  gives<PreviousRun>(
      {any<RunInfo>(), any<std::vector<Standing>>(), any<std::vector<std::string>>()});
  gives<PreviousRun>({.run = any<RunInfo>(),
                      .ranking = any<std::vector<Standing>>(),
                      .not_met_now = any<std::vector<std::string>>()});
  gives<std::vector<RankBy>>({RankBy::outliers, RankBy::findings});
  gives<Scorecard>({any<RunInfo>(), any<std::array<std::uint64_t, verdict_kinds>>(), any<RankBy>(),
                    any<std::vector<Standing>>(), any<std::vector<Finding>>(),
                    any<std::vector<Ruling>>(), any<std::vector<Kinship>>(),
                    any<std::vector<std::vector<Agreement>>>(), any<std::vector<RuleUse>>(),
                    any<std::vector<RepairRate>>(), any<std::optional<PreviousRun>>(),
                    any<std::vector<std::string>>()});
  gives<Scorecard>({.run = any<RunInfo>(),
                    .verdicts = any<std::array<std::uint64_t, verdict_kinds>>(),
                    .ranked_by = any<RankBy>(),
                    .ranking = any<std::vector<Standing>>(),
                    .findings = any<std::vector<Finding>>(),
                    .stale = any<std::vector<Ruling>>(),
                    .kinships = any<std::vector<Kinship>>(),
                    .agreement = any<std::vector<std::vector<Agreement>>>(),
                    .rule_use = any<std::vector<RuleUse>>(),
                    .repairs = any<std::vector<RepairRate>>(),
                    .previous = any<std::optional<PreviousRun>>(),
                    .notices = any<std::vector<std::string>>()});
  gives<std::uint64_t>(any<const Scorecard&>().count(any<VerdictKind>()));
}

void use_campaign_repair() {
  gives<RepairRule>(
      {any<std::size_t>(), any<std::function<std::vector<std::size_t>(BytesView)>>()});
  gives<RepairRule>({.member = any<std::size_t>(),
                     .lines_named = any<std::function<std::vector<std::size_t>(BytesView)>>()});
  gives<Repaired>({any<std::size_t>(), any<Signature>(), any<Example>()});
  gives<Repaired>(
      {.index = any<std::size_t>(), .original = any<Signature>(), .variant = any<Example>()});
  gives<Bytes>(without_lines(any<BytesView>(), any<std::vector<std::size_t>>()));
  gives<int>(Repairer::most_passes);
  gives<const Repairer&>(Repairer(any<std::vector<RepairRule>>(), any<Poll&>()));
  gives<std::optional<std::vector<Repaired>>>(
      any<Repairer&>().repair(any<std::span<const Case>>(), any<BatchOptions>()));
  gives<const std::vector<RepairRate>&>(any<const Repairer&>().rates());
}

void use_inputs_config() {
  gives<InputsConfig>({any<std::vector<std::filesystem::path>>(), any<std::filesystem::path>(),
                       any<bool>(), any<bool>(), any<std::optional<std::size_t>>(),
                       any<std::uint32_t>(), any<std::filesystem::path>(), any<std::string>(),
                       any<std::string>(), any<bool>(), any<std::vector<std::filesystem::path>>(),
                       any<std::vector<RuleSetting<double>>>(),
                       any<std::vector<RuleSetting<std::string>>>(),
                       any<std::vector<std::string>>(), any<std::string>()});
  gives<InputsConfig>({.corpus = any<std::vector<std::filesystem::path>>(),
                       .dictionary = any<std::filesystem::path>(),
                       .mutate = any<bool>(),
                       .guided = any<bool>(),
                       .max_size = any<std::optional<std::size_t>>(),
                       .round = any<std::uint32_t>(),
                       .grammar = any<std::filesystem::path>(),
                       .start = any<std::string>(),
                       .start_origin = any<std::string>(),
                       .grammar_of_bytes = any<bool>(),
                       .shapes = any<std::vector<std::filesystem::path>>(),
                       .weights = any<std::vector<RuleSetting<double>>>(),
                       .overrides = any<std::vector<RuleSetting<std::string>>>(),
                       .avoid = any<std::vector<std::string>>(),
                       .avoid_origin = any<std::string>()});
}

void use_inputs_random() {
  gives<const Random&>(Random(any<std::uint64_t>()));
  gives<const Random&>(Random(any<std::uint64_t>(), any<std::uint64_t>()));
  gives<std::uint64_t>(any<Random&>().next());
  gives<std::uint64_t>(any<Random&>().below(any<std::uint64_t>()));
  gives<bool>(any<Random&>().one_in(any<std::uint64_t>()));
}

void use_inputs_mutator() {
  gives<const Mutator&>(Mutator(any<std::vector<Bytes>>(), any<std::size_t>()));
  any<const Mutator&>().mutate(any<Bytes&>(), any<BytesView>(), any<Random&>());
  any<const Mutator&>().mutate(any<Case>(), any<Case>(), any<Random&>(), any<Case&>());
}

void use_inputs_parents() {
  gives<Parent>({any<std::uint64_t>(), any<Case>(), any<std::vector<ChoiceSpan>>()});
  gives<Parent>({.position = any<std::uint64_t>(),
                 .subject = any<Case>(),
                 .spans = any<std::vector<ChoiceSpan>>()});
  any<Parents&>().add(any<std::shared_ptr<const Parent>>(), any<std::uint32_t>());
  gives<std::size_t>(any<const Parents&>().size());
  gives<const Parent&>(any<const Parents&>().pick(any<Random&>()));
}

void use_inputs_inputs() {
  gives<Source>({any<std::shared_ptr<Generator>>(), any<std::uint32_t>(), any<std::size_t>(),
                 any<std::size_t>(), any<std::uint64_t>()});
  gives<Source>({.generator = any<std::shared_ptr<Generator>>(),
                 .weight = any<std::uint32_t>(),
                 .least_choices = any<std::size_t>(),
                 .most_choices = any<std::size_t>(),
                 .digest = any<std::uint64_t>()});
  gives<Draft>({any<Random>(), any<const Parent*>(), any<bool>()});
  gives<Draft>({.random = any<Random>(), .parent = any<const Parent*>(), .near_miss = any<bool>()});
  gives<const Inputs&>(Inputs(any<InputsConfig>(), any<std::vector<Case>>(),
                              any<std::vector<Bytes>>(), any<std::vector<Source>>()));
  gives<const Inputs&>(Inputs(any<InputsConfig>(), any<std::vector<Case>>()));
  gives<std::optional<std::uint64_t>>(any<const Inputs&>().size());
  any<const Inputs&>().make(any<std::uint64_t>(), any<std::uint64_t>(), any<Case&>());
  gives<Draft>(any<const Inputs&>().draft(any<std::uint64_t>(), any<std::uint64_t>(),
                                          any<const Parents*>(), any<Case&>()));
  any<const Inputs&>().finish(any<Draft&>(), any<Case&>());
  gives<bool>(any<const Inputs&>().guided());
  gives<bool>(any<const Inputs&>().can_vary(any<Case>()));
  gives<std::vector<ChoiceSpan>>(any<const Inputs&>().spans_of(any<Case>()));
  gives<const Generators&>(any<const Inputs&>().generators());
  gives<const std::vector<std::string>&>(any<const Inputs&>().avoided());
  gives<std::uint32_t>(any<const Inputs&>().round_size());
  gives<std::uint64_t>(any<const Inputs&>().digest());
}

void use_model_budget() {
  gives<Budget>({any<std::optional<std::uint64_t>>(), any<std::optional<double>>()});
  gives<Budget>(
      {.cases = any<std::optional<std::uint64_t>>(), .seconds = any<std::optional<double>>()});
}

void use_model_progress() {
  gives<Snapshot>({any<std::uint64_t>(), any<std::uint64_t>(), any<std::uint64_t>(), any<double>(),
                   any<std::optional<std::uint64_t>>(), any<std::optional<double>>(),
                   any<std::optional<std::uint64_t>>()});
  gives<Snapshot>({.cases = any<std::uint64_t>(),
                   .divergent = any<std::uint64_t>(),
                   .findings = any<std::uint64_t>(),
                   .seconds = any<double>(),
                   .case_budget = any<std::optional<std::uint64_t>>(),
                   .time_budget = any<std::optional<double>>(),
                   .triage_left = any<std::optional<std::uint64_t>>()});
  gives<const Progress&>(OwnProgress());
  any<Progress&>().advanced(any<Snapshot>());
  any<Progress&>().notice(any<std::string_view>());
  any<Progress&>().ended(any<Snapshot>());
}

void use_model_record() {
  gives<Tally>({any<Signature>(), any<std::uint64_t>()});
  gives<Tally>({.signature = any<Signature>(), .cases = any<std::uint64_t>()});
  gives<bool>(any<Tally>() == any<Tally>());
  gives<Sample>({any<Example>(), any<std::uint64_t>(), any<double>()});
  gives<Sample>(
      {.example = any<Example>(), .index = any<std::uint64_t>(), .seconds = any<double>()});
  gives<Evidence>({any<std::uint64_t>(), any<std::uint64_t>()});
  gives<Evidence>({.traced = any<std::uint64_t>(), .examined = any<std::uint64_t>()});
  gives<Attribution>({any<Evidence>(), any<std::map<std::string, Evidence>>(), any<std::uint64_t>(),
                      any<std::uint64_t>(), any<double>()});
  gives<Attribution>({.total = any<Evidence>(),
                      .by_cause = any<std::map<std::string, Evidence>>(),
                      .invalid = any<std::uint64_t>(),
                      .not_repeated = any<std::uint64_t>(),
                      .dry = any<double>()});
  gives<RunRecord>({any<RunInfo>(), any<std::vector<Tally>>(), any<std::vector<Sample>>(),
                    any<std::vector<Cause>>(), any<std::map<Signature, Attribution>>(),
                    any<std::vector<std::string>>()});
  gives<RunRecord>({.run = any<RunInfo>(),
                    .tallies = any<std::vector<Tally>>(),
                    .samples = any<std::vector<Sample>>(),
                    .causes = any<std::vector<Cause>>(),
                    .attributions = any<std::map<Signature, Attribution>>(),
                    .notices = any<std::vector<std::string>>()});
}

void use_store_database() {
  gives<Blob>({any<BytesView>()});
  gives<Blob>({.bytes = any<BytesView>()});
  gives<const Rows&>(Rows(any<Database>(), any<sqlite3_stmt*>()));
  gives<bool>(any<Rows&>().next());
  gives<Rows&>(any<Rows&>().one());
  gives<Bytes>(any<Rows&>().bytes());
  gives<double>(any<Rows&>().real());
  gives<bool>(any<Rows&>().skip_null());
  gives<const Database&>(Database(any<std::filesystem::path>(), any<bool>()));
  any<Database&>().execute_script(any<std::string_view>());
  gives<int>(any<Random&>().pick(any<const std::vector<int>&>()));
  gives<std::string_view>(Database::sql(any<std::string_view>()));
  gives<const std::filesystem::path&>(any<const Database&>().file());
  any<const Database&>().fail();
  any<const Database&>().fail_as_damaged(any<std::string_view>());
}

void use_store_store() {
  gives<std::vector<Store::Access>>(
      {Store::Access::read, Store::Access::update, Store::Access::create});
  gives<const Store&>(Store(any<std::filesystem::path>(), any<Store::Access>()));
  gives<Database&>(any<Store&>().read());
  gives<Database&>(any<Store&>().write());
  any<Store&>().commit();
}

void use_store_runs() {
  static_assert(std::is_same_v<RunId, std::int64_t>);
  gives<RunId>(add_run(any<Store&>(), any<RunInfo>()));
  gives<std::vector<RunId>>(load_run_ids(any<Store&>()));
  gives<RunInfo>(load_run(any<Store&>(), any<RunId>()));
  gives<std::filesystem::path>(load_panel_path(any<Store&>(), any<RunId>()));
  save_budget(any<Store&>(), any<RunId>(), any<Budget>());
  gives<Budget>(load_budget(any<Store&>(), any<RunId>()));
  save_position(any<Store&>(), any<RunId>(), any<std::uint64_t>(), any<double>(), any<bool>());
  add_notice(any<Store&>(), any<RunId>(), any<std::string_view>());
  gives<std::vector<std::string>>(load_notices(any<Store&>(), any<RunId>()));
  add_tally(any<Store&>(), any<RunId>(), any<Tally>());
  gives<std::vector<Tally>>(load_tallies(any<Store&>(), any<RunId>()));
}

void use_triage_settings() {
  gives<TriageSettings>({any<std::uint64_t>(), any<double>(), any<std::optional<bool>>(),
                         any<std::shared_ptr<Validator>>()});
  gives<TriageSettings>({.tries = any<std::uint64_t>(),
                         .seconds = any<double>(),
                         .text = any<std::optional<bool>>(),
                         .validator = any<std::shared_ptr<Validator>>()});
}

void use_campaign_campaign() {
  gives<CampaignSettings>({any<Budget>(), any<std::size_t>(), any<double>(),
                           any<const std::atomic<bool>*>(), any<TriageSettings>(),
                           any<std::vector<RepairRule>>()});
  gives<CampaignSettings>({.budget = any<Budget>(),
                           .jobs = any<std::size_t>(),
                           .seconds_spent = any<double>(),
                           .interrupt = any<const std::atomic<bool>*>(),
                           .triage = any<TriageSettings>(),
                           .repairs = any<std::vector<RepairRule>>()});
  run_campaign(any<Roster>(), any<const Judge&>(), any<Inputs>(), any<CampaignSettings>(),
               any<Store&>(), any<RunId>(), any<Progress&>());
}

void use_model_error() {
  gives<const Error&>(any<Error&>());
  gives<const LaunchError&>(any<LaunchError&>());
}

void use_store_examples() {
  static_assert(std::is_same_v<ExampleId, std::int64_t>);
  gives<ExampleId>(add_example(any<Store&>(), any<Example>()));
  gives<Example>(load_example(any<Store&>(), any<ExampleId>()));
  remove_example(any<Store&>(), any<ExampleId>());
  gives<SampleEntry>({any<ExampleId>(), any<Signature>(), any<std::size_t>(), any<std::uint64_t>(),
                      any<double>()});
  gives<SampleEntry>({.example = any<ExampleId>(),
                      .signature = any<Signature>(),
                      .size = any<std::size_t>(),
                      .index = any<std::uint64_t>(),
                      .seconds = any<double>()});
  gives<ExampleId>(add_sample(any<Store&>(), any<RunId>(), any<Sample>()));
  gives<std::vector<SampleEntry>>(load_samples(any<Store&>(), any<RunId>()));
  gives<RunRecord>(load_record(any<Store&>(), any<RunId>()));
}

void use_transports_config() {
  static_assert(std::is_same_v<Duration, std::chrono::nanoseconds>);
  static_assert(std::is_same_v<Arguments, std::vector<std::string>>);
  gives<std::vector<Framing>>({Framing::hex, Framing::binary});
  gives<PipeConfig>({any<Arguments>(), any<Framing>()});
  gives<PipeConfig>({.command = any<Arguments>(), .framing = any<Framing>()});
  gives<FfiConfig>({any<std::filesystem::path>(), any<bool>()});
  gives<FfiConfig>({.library = any<std::filesystem::path>(), .fork = any<bool>()});
  gives<SecretVariable>({any<std::string>(), any<std::string>(), any<std::string>()});
  gives<SecretVariable>(
      {.name = any<std::string>(), .prefix = any<std::string>(), .variable = any<std::string>()});
  gives<HttpHeader>({any<std::string>(), any<std::string>(), any<std::string>()});
  gives<HttpHeader>(
      {.name = any<std::string>(), .prefix = any<std::string>(), .variable = any<std::string>()});
  gives<HttpConfig>({any<std::string>(), any<Arguments>(), any<bool>(),
                     any<std::vector<HttpHeader>>(), any<std::string>(),
                     any<std::filesystem::path>(), any<std::map<int, Status>>()});
  gives<HttpConfig>({.url = any<std::string>(),
                     .start = any<Arguments>(),
                     .batched = any<bool>(),
                     .headers = any<std::vector<HttpHeader>>(),
                     .content_type = any<std::string>(),
                     .ca_file = any<std::filesystem::path>(),
                     .statuses = any<std::map<int, Status>>()});
  gives<CommandConfig>({any<Arguments>(), any<Arguments>(), any<std::string>(), any<Duration>(),
                        any<std::map<int, Status>>(), any<std::map<int, Status>>()});
  gives<CommandConfig>({.command = any<Arguments>(),
                        .compile = any<Arguments>(),
                        .suffix = any<std::string>(),
                        .compile_timeout = any<Duration>(),
                        .exit_codes = any<std::map<int, Status>>(),
                        .compile_exit_codes = any<std::map<int, Status>>()});
  gives<SocketConfig>(
      {any<std::string>(), any<Arguments>(), any<std::map<std::string, std::string>>()});
  gives<SocketConfig>({.address = any<std::string>(),
                       .start = any<Arguments>(),
                       .options = any<std::map<std::string, std::string>>()});
  gives<TransportConfig>(
      {any<std::string>(), any<std::string>(),
       any<std::variant<PipeConfig, FfiConfig, HttpConfig, CommandConfig, SocketConfig>>(),
       any<std::string>(), any<std::map<std::string, std::vector<std::string>>>(),
       any<std::filesystem::path>(), any<std::map<std::string, std::string>>(), any<Duration>(),
       any<Duration>(), any<std::size_t>(), any<bool>(), any<std::size_t>(), any<std::uint64_t>(),
       any<std::vector<SecretVariable>>()});
  gives<TransportConfig>(
      {.name = any<std::string>(),
       .origin = any<std::string>(),
       .kind = any<std::variant<PipeConfig, FfiConfig, HttpConfig, CommandConfig, SocketConfig>>(),
       .preset = any<std::string>(),
       .options = any<std::map<std::string, std::vector<std::string>>>(),
       .folder = any<std::filesystem::path>(),
       .env = any<std::map<std::string, std::string>>(),
       .timeout = any<Duration>(),
       .start_timeout = any<Duration>(),
       .output_limit = any<std::size_t>(),
       .may_reject = any<bool>(),
       .memory_limit = any<std::size_t>(),
       .recycle_after = any<std::uint64_t>(),
       .secret_env = any<std::vector<SecretVariable>>()});
}

void use_transports_launcher() {
  gives<std::unique_ptr<Launcher>>(make_launcher(any<TransportConfig>()));
}

void use_voting_policy() {
  gives<std::vector<CompareAs>>(
      {CompareAs::bytes, CompareAs::text, CompareAs::json, CompareAs::status});
  gives<Rounding>({any<std::string>(), any<int>()});
  gives<Rounding>({.path = any<std::string>(), .digits = any<int>()});
  gives<Replacement>({any<std::string>(), any<std::string>()});
  gives<Replacement>({.pattern = any<std::string>(), .with = any<std::string>()});
  gives<ComparePolicy>({any<CompareAs>(), any<std::vector<std::string>>(),
                        any<std::vector<std::string>>(), any<std::vector<Rounding>>(),
                        any<std::vector<std::string>>(), any<std::vector<std::string>>(),
                        any<std::vector<Replacement>>(), any<std::optional<std::string>>(),
                        any<bool>()});
  gives<ComparePolicy>({.as = any<CompareAs>(),
                        .ignore = any<std::vector<std::string>>(),
                        .unordered = any<std::vector<std::string>>(),
                        .round = any<std::vector<Rounding>>(),
                        .doubles = any<std::vector<std::string>>(),
                        .nan = any<std::vector<std::string>>(),
                        .replace = any<std::vector<Replacement>>(),
                        .error_class = any<std::optional<std::string>>(),
                        .toml_tags = any<bool>()});
  gives<Fraction>({any<std::uint32_t>(), any<std::uint32_t>()});
  gives<Fraction>({.numerator = any<std::uint32_t>(), .denominator = any<std::uint32_t>()});
  gives<VotePolicy>({any<Fraction>(), any<std::optional<std::size_t>>()});
  gives<VotePolicy>({.majority = any<Fraction>(), .reference = any<std::optional<std::size_t>>()});
}

void use_voting_judge() {
  gives<std::unique_ptr<Judge>>(
      make_judge(any<std::vector<Member>>(), any<ComparePolicy>(), any<VotePolicy>()));
  check_path(any<std::string_view>());
  check_regex(any<std::string_view>());
  check_replacement(any<Replacement>());
}

void use_voting_scorecard() {
  gives<ScoreOptions>({any<RankBy>(), any<std::function<void(std::vector<Finding>&)>>()});
  gives<ScoreOptions>(
      {.order = any<RankBy>(), .review = any<std::function<void(std::vector<Finding>&)>>()});
  gives<Finding>(make_finding(any<Cause>(), any<const Judge&>()));
  gives<Scorecard>(make_scorecard(any<RunRecord>(), any<const Judge&>(), any<ScoreOptions>()));
  gives<Scorecard>(make_scorecard(any<RunRecord>(), any<const Judge&>()));
  gives<Scorecard>(make_scorecard(any<RunRecord>(), any<const Judge&>(), any<RankBy>()));
}

void use_templates() {
  gives<RuleSetting<double>>({.name = "rule", .value = 1, .origin = "outvote.toml:1"});
  gives<int>(any<Database&>().query("name", 1, 0.5, Blob{}, std::optional<int>()).integer<int>());
  any<Database&>().execute("name", std::string_view());
  gives<int>(any<Random&>().pick(any<const std::vector<int>&>()));
}

}  // namespace frozen

int main() {}
