#include <fmt/format.h>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "oracle/suites/suites.h"
#include "reports/text/text.h"

namespace outvote {
namespace {

class ExportCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("ID", "ID", "Findings, by the start of their ids (default: all of the latest run)",
              append_to(ids_), Flags::Count::any);
    flags.add("-o,--output", "DIR", "Where to write the vectors (default: vectors, below --out)",
              store_in(folder_));
    common_.declare_panel(flags);
    common_.declare_out(flags);
    flags.add_switch("--strong", "Leave out findings whose verdict is weak", strong_);
  }

  int run() override {
    Results results =
        Results::open(common_.out, {.panel = common_.panel_chooser(), .read_only = true});
    const std::filesystem::path folder = folder_.value_or(common_.out / "vectors");
    const auto [written, left_out] = export_vectors(results, {ids_, folder, strong_});
    print(fmt::format("Wrote {} to {}.\n", counted(written, "vector"), printable(folder.string())));
    return left_out == 0 || ids_.empty() ? exit_clean : exit_trouble;
  }

 private:
  CommonFlags common_;
  std::vector<std::string> ids_;
  std::optional<std::filesystem::path> folder_;
  bool strong_ = false;
};

}  // namespace

std::unique_ptr<Command> make_export_command() {
  return std::make_unique<ExportCommand>();
}

}  // namespace outvote
