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
  table.allow_only({"pattern", "with", "lower_case", "at"}, "replace");
  Replacement replacement{.pattern = table.require("pattern").string(),
                          .at = read_paths(table, "at")};
  if (const Setting* lower = table.find("lower_case")) replacement.lower_case = lower->boolean();
  if (!replacement.lower_case) {
    replacement.with = table.require("with").string();
  } else if (const Setting* with = table.find("with")) {
    with->fail("a replacement has either with or lower_case");
  }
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
  section.allow_only({"as", "ignore", "unordered", "round", "doubles", "nan", "replace",
                      "error_class", "error_fields", "http_status", "unordered_if_marked"},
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
    refuse(section, {"ignore", "unordered", "round", "doubles", "nan", "unordered_if_marked"},
           "json");
  }
  if (policy.as != CompareAs::text && policy.as != CompareAs::json) {
    refuse(section, {"replace"}, R"(text" or "json)");
  }
  if (section.find("unordered_if_marked") != nullptr) {
    policy.unordered_if_marked = read_paths(section, "unordered_if_marked");
  }
  policy.error_fields = read_paths(section, "error_fields");
  if (const Setting* status = section.find("http_status")) policy.http_status = status->boolean();

  policy.ignore = read_paths(section, "ignore");
  policy.unordered = read_paths(section, "unordered");
  policy.doubles = read_paths(section, "doubles");
  policy.nan = read_paths(section, "nan");
  if (const Setting* round = section.find("round")) policy.round = read_roundings(*round);
  for (const Setting& item : section.items("replace")) {
    policy.replace.push_back(read_replacement(item));
    if (policy.as != CompareAs::json) refuse(item.table(), {"at"}, "json");
  }
  if (const Setting* pattern = section.find("error_class")) {
    policy.error_class = pattern->string();
    pattern->check([&] { check_regex(pattern->text); });
  }
  return policy;
}

}  // namespace outvote
