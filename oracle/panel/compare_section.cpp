#include <fmt/core.h>

#include "oracle/panel/sections.h"
#include "voting/judge.h"

namespace outvote {
namespace {

constexpr std::int64_t most_digits = 1000;

std::vector<std::string> read_paths(const Table& section, std::string_view key) {
  std::vector<std::string> paths;
  for (const Setting& item : section.items(key)) {
    paths.push_back(item.string());
    item.check([&] { check_path(paths.back()); });
  }
  return paths;
}

std::vector<Rounding> read_roundings(const Setting& round) {
  if (round.type != Setting::Type::table) {
    round.fail(R"(round must map paths to digits, as in round = {"/mean" = 6}; "" is every path)");
  }
  std::vector<Rounding> roundings;
  for (Setting digits : round.children) {
    const std::string path = std::exchange(digits.key, "round");
    digits.check([&] { check_path(path); });
    roundings.push_back({path, static_cast<int>(digits.integer(1, most_digits))});
  }
  return roundings;
}

Replacement read_replacement(const Setting& item) {
  if (item.type != Setting::Type::table) {
    item.fail(R"(replace must be a list of tables, as in [{pattern = '\d+ms', with = "TIME"}])");
  }
  const Table table = item.table();
  table.allow_only({"pattern", "with"}, "replace");
  Replacement replacement{table.require("pattern").string(), table.require("with").string()};
  item.check([&] { check_replacement(replacement); });
  return replacement;
}

/// An option that the comparison would not read must not pass as if it worked.
void refuse(const Table& section, const std::vector<std::string>& keys, std::string_view needed) {
  for (const std::string& key : keys) {
    if (const Setting* setting = section.find(key)) {
      setting->fail(fmt::format("{} needs as = \"{}\" in [compare]", key, needed));
    }
  }
}

}  // namespace

ComparePolicy read_compare(const Table& section) {
  section.allow_only(
      {"as", "ignore", "unordered", "round", "doubles", "nan", "replace", "error_class"},
      "[compare]");
  ComparePolicy policy;
  if (const Setting* as = section.find("as")) {
    policy.as = as->choice<CompareAs>({{"bytes", CompareAs::bytes},
                                       {"text", CompareAs::text},
                                       {"json", CompareAs::json},
                                       {"toml-test", CompareAs::json},
                                       {"status", CompareAs::status}});
    policy.toml_tags = as->text == "toml-test";
  }
  if (policy.as != CompareAs::json) {
    refuse(section, {"ignore", "unordered", "round", "doubles", "nan"}, "json");
  }
  if (policy.as != CompareAs::text) refuse(section, {"replace"}, "text");

  policy.ignore = read_paths(section, "ignore");
  policy.unordered = read_paths(section, "unordered");
  policy.doubles = read_paths(section, "doubles");
  policy.nan = read_paths(section, "nan");
  if (const Setting* round = section.find("round")) policy.round = read_roundings(*round);
  for (const Setting& item : section.items("replace")) {
    policy.replace.push_back(read_replacement(item));
  }
  if (const Setting* pattern = section.find("error_class")) {
    policy.error_class = pattern->string();
    pattern->check([&] { check_regex(pattern->text); });
  }
  return policy;
}

}  // namespace outvote
