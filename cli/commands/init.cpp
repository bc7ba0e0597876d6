#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "cli/command.h"
#include "core/model/error.h"
#include "core/model/files.h"
#include "reports/text/text.h"

namespace outvote {

namespace embedded {
extern const std::string_view outvote_toml;
extern const std::string_view adapter_py;
extern const std::string_view outvote_py;
extern const std::string_view seeds_txt;
extern const std::string_view welcome_txt;
}  // namespace embedded

namespace {

namespace fs = std::filesystem;

struct StarterFile {
  fs::path path;
  std::string_view content;
};

std::vector<StarterFile> starter_files(const fs::path& folder) {
  std::vector<StarterFile> files{{folder / "adapter.py", embedded::adapter_py},
                                 {folder / "outvote.py", embedded::outvote_py}};
  // A seed is its exact bytes, so each line becomes a file without the line end.
  std::string_view seeds = embedded::seeds_txt;
  for (int number = 1; !seeds.empty(); ++number) {
    const std::string_view line = take_until(seeds, '\n');
    files.push_back({folder / "seeds" / fmt::format("address-{}", number), line});
  }
  // Last, so that a failure never leaves a panel without its files.
  files.push_back({folder / "outvote.toml", embedded::outvote_toml});
  return files;
}

void refuse_if_taken(const fs::path& folder) {
  std::string taken;
  for (const char* name : {"outvote.toml", "adapter.py", "outvote.py", "seeds"}) {
    std::error_code ignored;
    if (!fs::exists(fs::symlink_status(folder / name, ignored))) continue;
    taken += (taken.empty() ? "" : ", ") + (folder / name).string();
  }
  if (taken.empty()) return;
  throw Error(fmt::format(
      "nothing was written, since init never overwrites and would need {}. Name a new folder: "
      "outvote init DIR",
      taken));
}

/// As an argument of `cd` in a POSIX shell.
std::string for_shell(const fs::path& folder) {
  std::string text = folder.string();
  if (text.starts_with('-')) text.insert(0, "./");
  const auto plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || std::string_view("./_-").find(byte) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, plain)) return text;
  std::string quoted = "'";
  for (const char character : text) {
    quoted += character == '\'' ? std::string("'\\''") : std::string(1, character);
  }
  return quoted + "'";
}

class InitCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("DIR", "DIR", "Where to write; created if missing (default: here)",
              store_in(folder_));
  }

  int run() override {
    refuse_if_taken(folder_);
    for (const StarterFile& file : starter_files(folder_)) write_file(file.path, file.content);
    const std::string change_folder =
        folder_.empty() ? "" : fmt::format("  cd {}\n", printable(for_shell(folder_)));
    print(fmt::format(fmt::runtime(embedded::welcome_txt), change_folder));
    return exit_clean;
  }

 private:
  fs::path folder_;
};

}  // namespace

std::unique_ptr<Command> make_init_command() {
  return std::make_unique<InitCommand>();
}

}  // namespace outvote
