#include <fmt/core.h>
#include <unistd.h>

#include <outvote/vote.hpp>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "oracle/inputs/input_files.h"
#include "oracle/panel/case_form.h"
#include "oracle/spec/rulings_file.h"
#include "reports/formats/json.h"
#include "reports/terminal/terminal.h"
#include "reports/text/text.h"

namespace outvote {
namespace {

// Small enough that results appear steadily and memory stays low.
constexpr std::size_t max_batch_size = 64;
constexpr std::size_t max_batch_bytes = std::size_t{2} << 20;

class VoteCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("FILE", "FILE", "Inputs; a folder means its files, - standard input",
              append_to(arguments_), Flags::Count::any);
    flags.add(
        "--part", "NAME=TEXT", "In place of files: one part of a case, for a panel with parts",
        [this](const std::string& part) {
          const std::size_t equals = part.find('=');
          if (equals == std::string::npos) throw Error("expected NAME=TEXT");
          parts_.push_back({part.substr(0, equals), part.substr(equals + 1)});
        },
        Flags::Count::any);
    common_.declare_panel(flags);
    common_.declare_only(flags);
    flags.add("--out", "DIR", "Has no effect: a vote stores nothing", store_in(common_.out));
    flags.add_switch("--json", "Print a line of JSON for each input", json_);
    flags.add_switch("--no-rulings",
                     "Show the vote as it is without rulings, vectors or the grammar",
                     ignore_rulings_);
  }

  int run() override {
    if (arguments_.empty() == parts_.empty()) throw Error("FILE is required, or else --part");
    const Panel panel = common_.load();
    const std::vector<std::string> names =
        parts_.empty() ? expand_inputs(arguments_) : std::vector<std::string>{"the case"};
    Voter voter(panel, {.use_rulings = !ignore_rulings_});
    bool found = false;
    bool undecided = false;
    for (std::span<const std::string> left = names; !left.empty();) {
      voter.vote(read_batch(left, panel.config().inputs), [&](const VoteResult& result) {
        found |= result.fails;
        undecided |= result.undecided;
        show(left.front(), result, voter.members());
        left = left.subspan(1);
      });
    }
    for (const auto& [member, reason] : voter.absences()) {
      warn(fmt::format("{} could not be asked: {}", voter.members()[member].name, reason));
    }
    if (found) return exit_found;
    return undecided ? exit_trouble : exit_clean;
  }

 private:
  std::vector<Case> read_batch(std::span<const std::string> names,
                               const InputsConfig& inputs) const {
    if (!parts_.empty()) return {case_from_parts(parts_, inputs.parts)};
    std::vector<Case> cases;
    std::size_t bytes = 0;
    for (const std::string& name : names) {
      bytes += cases.emplace_back(read_case(name, inputs)).input.size();
      if (cases.size() == max_batch_size || bytes >= max_batch_bytes) break;
    }
    return cases;
  }

  void show(const std::string& name, const VoteResult& result,
            const std::vector<Member>& members) const {
    if (result.invalid)
      warn(name + " fails the panel's validity check, so nobody is blamed for it");
    const Ruling* ruling = result.ruling ? &*result.ruling : nullptr;
    print(json_
              ? render_vote_json(name, result.vote, members)
              : render_vote(name, result.vote, members, TerminalStyle::of(STDOUT_FILENO), ruling));
    if (!result.vector.empty())
      warn(fmt::format("{} is the input of the test vector {}", name, result.vector));
    if (ruling == nullptr || ruling->source != Ruling::Source::person) return;
    std::string note = fmt::format(R"({} has the ruling {}, of kind "{}")", name,
                                   printable(ruling->finding), ruling_word(ruling->kind));
    for (const std::string& detail : {ruling->reason, ruling->citation, ruling->link}) {
      if (!detail.empty()) note += "; " + printable(detail);
    }
    warn(note);
  }

  CommonFlags common_;
  std::vector<std::string> arguments_;
  CaseParts parts_;
  bool json_ = false;
  bool ignore_rulings_ = false;
};

}  // namespace

std::unique_ptr<Command> make_vote_command() {
  return std::make_unique<VoteCommand>();
}

}  // namespace outvote
