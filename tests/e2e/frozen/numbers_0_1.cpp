// The library example of release 0.1. This file is frozen: it must build and run as it is.
//
// Lets three standard ways of reading a decimal integer vote, all inside this process.

#include <charconv>
#include <exception>
#include <iostream>
#include <optional>
#include <sstream>
#include <string>

#include "core/campaign/campaign.h"
#include "core/store/examples.h"
#include "voting/judge.h"
#include "voting/scorecard.h"

namespace {

using Parse = std::optional<int> (*)(const std::string&);

std::optional<int> with_from_chars(const std::string& text) {
  int number = 0;
  const char* end = text.data() + text.size();
  const std::from_chars_result result = std::from_chars(text.data(), end, number);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return number;
}

std::optional<int> with_stoi(const std::string& text) {
  try {
    std::size_t used = 0;
    const int number = std::stoi(text, &used);
    return used == text.size() ? std::optional(number) : std::nullopt;
  } catch (const std::logic_error&) {
    return std::nullopt;
  }
}

std::optional<int> with_stream(const std::string& text) {
  std::istringstream stream(text);
  int number = 0;
  return stream >> number && stream.eof() ? std::optional(number) : std::nullopt;
}

/// The port: one running instance, which gives an answer for each step of each case.
class Parser final : public outvote::Implementation {
 public:
  explicit Parser(Parse parse) : parse_(parse) {}

  void answer(std::span<const outvote::Case> cases, const outvote::BatchOptions& /*options*/,
              outvote::AnswerList& out) override {
    for (const outvote::Case& subject : cases) {
      for (std::size_t index = 0; index < subject.step_count(); ++index) {
        const outvote::StepView step = subject.step(index);
        if (step.verb != outvote::Verb::run) {
          out.add(outvote::Status::skip, "");
        } else if (const std::optional<int> number = parse_(std::string(step.payload))) {
          out.add(outvote::Status::ok, std::to_string(*number));
        } else {
          out.add(outvote::Status::error, "not a number");
        }
      }
    }
  }

 private:
  Parse parse_;
};

/// A campaign launches an instance for each job, and fresh ones to confirm what it finds.
class ParserLauncher final : public outvote::Launcher {
 public:
  explicit ParserLauncher(Parse parse) : parse_(parse) {}

  std::unique_ptr<outvote::Implementation> launch(const std::atomic<bool>* /*stop*/) override {
    return std::make_unique<Parser>(parse_);
  }

 private:
  Parse parse_;
};

outvote::Seat seat(const std::string& name, Parse parse) {
  return {{.name = name, .team = name, .family = name}, std::make_shared<ParserLauncher>(parse)};
}

outvote::Scorecard campaign(const std::filesystem::path& folder) {
  const outvote::Roster roster{seat("from_chars", with_from_chars), seat("stoi", with_stoi),
                               seat("stream", with_stream)};
  const std::vector<outvote::Member> members = outvote::members_of(roster);
  const auto judge = outvote::make_judge(members, outvote::ComparePolicy{}, outvote::VotePolicy{});
  const outvote::Inputs inputs({}, {outvote::Case::of("42"), outvote::Case::of("-7")},
                               /*dictionary=*/{"+", " "});

  outvote::Store store(folder, outvote::Store::Access::create);
  const outvote::RunId run =
      outvote::add_run(store, {.panel_name = "numbers", .members = members, .seed = 1});
  outvote::Progress silence;
  outvote::run_campaign(roster, *judge, inputs, {.budget = {.cases = 5000}}, store, run, silence);
  return outvote::make_scorecard(outvote::load_record(store, run), *judge);
}

void print(const outvote::Scorecard& card) {
  std::cout << card.run.cases << " cases\n";
  for (const outvote::Finding& finding : card.findings) {
    const outvote::Verdict& verdict = finding.vote.verdict;
    std::cout << "input " << outvote::to_hex(finding.vote.example.subject.input) << ": "
              << to_string(verdict.kind);
    for (const std::size_t member : verdict.outliers) {
      std::cout << ' ' << card.run.members[member].name;
    }
    std::cout << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    print(campaign(argc > 1 ? argv[1] : "numbers-out"));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
