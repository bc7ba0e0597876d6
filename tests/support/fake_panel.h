#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "core/execution/roster.h"
#include "core/model/error.h"

namespace outvote {

/// What one instance of a fake does with a step. Each instance gets its own copy, so a mutable
/// lambda's captures are the state of one process.
using Behaviour = std::function<Answer(StepView, const BatchOptions&)>;

/// An implementation in the test's own process. A failure resets its state, as a restart would.
class FakeImplementation final : public Implementation {
 public:
  explicit FakeImplementation(const Behaviour& behaviour) : fresh_(behaviour), live_(behaviour) {}

  void answer(std::span<const Case> cases, const BatchOptions& options, AnswerList& out) override {
    for (const Case& subject : cases) {
      bool dead = false;
      for (std::size_t step = 0; step < subject.step_count(); ++step) {
        const Answer answer = dead ? Answer{} : live_(subject.step(step), options);
        out.add(answer.view());
        dead |= failed(answer.status);
      }
      if (dead) live_ = fresh_;
    }
  }

  std::string version() const override { return "fake 1"; }

 private:
  Behaviour fresh_;
  Behaviour live_;
};

/// Cannot start if it has no behaviour.
class FakeLauncher final : public Launcher {
 public:
  explicit FakeLauncher(Behaviour behaviour) : behaviour_(std::move(behaviour)) {}

  std::unique_ptr<Implementation> launch(const std::atomic<bool>* /*stop*/) override {
    if (!behaviour_) throw LaunchError("planted launch failure");
    return std::make_unique<FakeImplementation>(behaviour_);
  }

 private:
  Behaviour behaviour_;
};

inline Answer ok(BytesView value) {
  return {Status::ok, Bytes(value)};
}

inline Answer echo(StepView step, const BatchOptions& /*options*/) {
  return ok(step.payload);
}

/// Echoes, but for a planted fault: it gives `fault` to any step that holds `trigger`.
inline Behaviour faulty_on(Bytes trigger, Answer fault = ok("planted fault")) {
  return
      [trigger = std::move(trigger), fault = std::move(fault)](StepView step, const BatchOptions&) {
        return step.payload.find(trigger) == BytesView::npos ? ok(step.payload) : fault;
      };
}

/// Members named a, b, c and so on, each a team and a family of its own.
inline Roster fake_roster(const std::vector<Behaviour>& behaviours) {
  Roster roster;
  for (const Behaviour& behaviour : behaviours) {
    std::string name(1, static_cast<char>('a' + roster.size() % 26));
    if (roster.size() >= 26) name += std::to_string(roster.size() / 26);
    roster.push_back({{name, name, name}, std::make_shared<FakeLauncher>(behaviour)});
  }
  return roster;
}

}  // namespace outvote
