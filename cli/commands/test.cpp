#include <unistd.h>

#include <algorithm>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "oracle/suites/suites.h"

namespace outvote {
namespace {

class TestCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("PATH", "PATH", "Files or folders of vectors (default: the panel's [vectors] paths)",
              append_to(request_.paths), Flags::Count::any);
    common_.declare_panel(flags);
    common_.declare_only(flags);
    flags.add("--out", "DIR", "Has no effect: a test stores nothing", store_in(common_.out));
    flags.add_switch("--json", "Print every result as JSON", json_);
    flags.add_switch("--all", "Show every failure, however many there are", all_);
    flags.add_switch("--partial", "Compare only the fields that a vector has", request_.partial);
    for (const VectorsKey& key : layout_keys()) declare(key, flags);
  }

  int run() override {
    const TestReport report = test_vectors(common_.load(), request_);
    print(json_ ? render_test_json(report)
                : render_test_report(report, all_, TerminalStyle::of(STDOUT_FILENO)));
    return exit_status(conclude_test(report));
  }

 private:
  void declare(const VectorsKey& key, Flags& flags) {
    using Takes = VectorsKey::Takes;
    std::string flag = "--" + key.name;
    std::ranges::replace(flag, '_', '-');
    const bool is_list = key.takes == Takes::several || key.takes == Takes::items;
    const auto read = [this, &key, flag, is_list](const std::string& text) {
      if (key.takes == Takes::pick && (text.starts_with('{') || text.starts_with('['))) {
        return request_.keys.set(Table::parse(key.name + " = " + text, flag).require(key.name));
      }
      // Unlike the panel's paths, one that is typed starts at the working folder.
      std::vector<std::string> texts{
          key.value_name == "FILE" ? std::filesystem::absolute(text).string() : text};
      if (key.takes == Takes::items) append_items_to(texts = {})(text);
      Setting list{key.name, flag, Setting::Type::list, "", request_.keys.items(key.name)};
      for (const std::string& each : texts)
        list.children.push_back({key.name, flag, Setting::Type::string, each});
      request_.keys.set(is_list ? list : list.children.back());
    };
    flags.add(flag, key.value_name, key.help, read,
              is_list ? Flags::Count::any : Flags::Count::optional);
  }

  CommonFlags common_;
  TestRequest request_;
  bool json_ = false;
  bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> make_test_command() {
  return std::make_unique<TestCommand>();
}

}  // namespace outvote
