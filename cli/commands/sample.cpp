#include <fmt/format.h>

#include <random>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "core/inputs/parts/language.h"
#include "core/model/files.h"
#include "oracle/inputs/sources.h"
#include "reports/text/text.h"

namespace outvote {
namespace {

class SampleCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("--cases", "N", "How many (default: 10)",
              [this](const std::string& text) { count_ = parse_count(text, 1); });
    flags.add("--seed", "N", "Gives the same cases again (default: a random one)",
              [this](const std::string& text) { seed_ = parse_count(text); });
    flags.add("--avoid", "A,B", "Use none of these grammar rules or shapes",
              append_items_to(avoid_), Flags::Count::any);
    flags.add("-o,--output", "DIR", "Write each case to a file there, and print none",
              store_in(folder_));
    common_.declare_panel(flags);
  }

  int run() override {
    const Panel panel = common_.load();
    const Inputs inputs = load_inputs(panel.config(), avoid_);
    if (inputs.size()) {
      throw Error(fmt::format(
          "{} generates no cases: it has no grammar, shapes or generator, and mutate is false",
          panel.config().file.string()));
    }
    Case subject;
    for (std::uint64_t number = 1; number <= count_; ++number) {
      stop_if_interrupted();
      inputs.make(seed_, inputs.corpus_size() + number - 1, subject);
      folder_ ? save(subject, number) : show(subject, number, inputs);
    }
    return exit_clean;
  }

 private:
  void save(const Case& subject, std::uint64_t number) const {
    const std::filesystem::path file = folder_.value_or("") / fmt::format("{}-{}", seed_, number);
    if (std::filesystem::exists(file) && read_file(file) != subject.input)
      throw Error(fmt::format("{} is there already; give another folder", file.string()));
    write_file(file, subject.input);
  }

  /// Each line of the case is indented, so that none can pass for one of ours.
  void show(const Case& subject, std::uint64_t number, const Inputs& inputs) const {
    const Description description = describe_case(inputs.generators(), subject);
    std::string text =
        fmt::format("Case {} of seed {}, {}", number, seed_, counted(subject.input.size(), "byte"));
    if (!description.rules.empty())
      text += printable(fmt::format(", uses {}", fmt::join(description.rules, " ")));
    text += "\n  | ";
    BytesView shown = description.rendering.empty() ? subject.input : description.rendering;
    if (shown.ends_with('\n')) shown.remove_suffix(1);
    for (const char c : printable_lines(shown)) text += c == '\n' ? "\n  | " : std::string(1, c);
    print(text + "\n\n");
  }

  CommonFlags common_;
  std::uint64_t count_ = 10;
  std::uint64_t seed_ = std::random_device()();
  std::vector<std::string> avoid_;
  std::optional<std::filesystem::path> folder_;
};

}  // namespace

std::unique_ptr<Command> make_sample_command() {
  return std::make_unique<SampleCommand>();
}

}  // namespace outvote
