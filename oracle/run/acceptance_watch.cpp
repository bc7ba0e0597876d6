#include "oracle/run/acceptance_watch.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "core/findings/pattern.h"
#include "core/model/dissent.h"
#include "core/store/reviews.h"
#include "oracle/process/process.h"
#include "oracle/rulings/ruled_inputs.h"

namespace outvote {
namespace {

constexpr double most_seconds = 30;

bool all_accept(const Signature& signature) {
  return !signature.divergent() && has_status(signature, Status::ok);
}

std::string kind_of_byte(unsigned char byte) {
  if (std::isdigit(byte) != 0) return "digit";
  if (std::isalpha(byte) != 0) return "letter";
  if (std::isprint(byte) != 0) return {static_cast<char>(byte)};
  return byte < 0x80 ? "control" : "high";
}

}  // namespace

AcceptanceWatch::AcceptanceWatch(const LivePanel& live, const Spec& spec)
    : live_(live), spec_(spec), rulebook_(spec.rulebook(*live.judge, live.members)) {}

bool AcceptanceWatch::is_needed() const {
  return spec_.panel().grammar_role == GrammarRole::decide || rulebook_.refuses_any_class();
}

std::optional<AcceptanceWatch::Fault> AcceptanceWatch::fault_of(const Case& subject) const {
  if (const FiledRuling* ruling = rulebook_.class_that_refuses(subject)) {
    return Fault{"ruling " + ruling->finding, "ruling " + ruling->finding};
  }
  if (spec_.panel().grammar_role != GrammarRole::decide) return std::nullopt;
  const std::optional<Spec::GrammarFault> fault = spec_.grammar_fault(subject);
  if (!fault) return std::nullopt;
  const auto& [text, offset] = *fault;
  return Fault{offset < text.size() ? kind_of_byte(text[offset]) : "end",
               skeleton_of(BytesView(text).substr(0, offset))};
}

void AcceptanceWatch::observe(const Case& subject, const Signature& signature) {
  const std::optional<Fault> fault = all_accept(signature) ? fault_of(subject) : std::nullopt;
  if (!fault) return;
  const std::scoped_lock lock(mutex_);
  Case& known = shortest_.try_emplace(fault->kind, subject).first->second;
  if (std::pair(subject.input.size(), BytesView(subject.input)) <
      std::pair(known.input.size(), BytesView(known.input))) {
    known = subject;
  }
}

Case AcceptanceWatch::reduce(Experiments& experiments, const Case& subject,
                             const std::string& kind) const {
  const auto keeps_fault = [&](std::span<const Case> candidates) {
    std::vector<bool> kept;
    for (const Case& candidate : candidates) {
      const std::optional<Fault> fault = fault_of(candidate);
      kept.push_back(fault && fault->kind == kind &&
                     all_accept(experiments.ask(candidate).signature));
      if (kept.back()) break;
    }
    return kept;
  };
  experiments.renew_budget();
  return experiments.reduce(subject, keeps_fault, {}).smallest;
}

void AcceptanceWatch::store_findings(const TriageSettings& settings, Store& store,
                                     RunId run) const {
  // Junk after a whole text is one fault, whichever byte it starts with.
  std::set<std::string> kinds;
  std::set<Bytes> valid_parts;
  for (const RuledInput& input : load_ruled_inputs(store, run)) {
    const std::optional<Fault> fault = fault_of(input.example.subject);
    if (!fault || !all_accept(input.example.signature)) continue;
    kinds.insert(fault->kind);
    valid_parts.insert(fault->valid_part);
  }
  std::vector<InputToAsk> to_ask;
  {
    StepTimer time("reducing what all wrongly accept", shortest_.size(), most_seconds);
    const TriagePanel panel(live_.roster, *live_.judge, spec_.languages(), settings);
    Experiments experiments(panel, nullptr);
    experiments.hurry = [&] { return time.stop().load(); };
    for (const auto& [kind, subject] : shortest_) {
      if (kinds.contains(kind)) continue;
      const Case smallest = time.stop() ? subject : reduce(experiments, subject, kind);
      const std::optional<Fault> fault = fault_of(smallest);
      if (fault && valid_parts.insert(fault->valid_part).second) to_ask.push_back({smallest});
      time.count(0, 1);
    }
  }
  StepTimer time("confirming what all wrongly accept", to_ask.size(), std::nullopt);
  store_asked_inputs(live_, rulebook_, std::move(to_ask), time, store, run);
}

}  // namespace outvote
