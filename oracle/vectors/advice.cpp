#include "oracle/vectors/advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/json/escape.h"
#include "core/json/pointer.h"
#include "core/model/regex.h"
#include "oracle/vectors/picker.h"
#include "reports/text/text.h"

namespace outvote {
namespace {

namespace fs = std::filesystem;
using Lines = std::vector<std::string>;

constexpr std::size_t deepest_list = 4;
constexpr std::size_t most_named = 16;

std::string in_quotes(std::string_view text) {
  return '"' + json::escape(text) + '"';
}

/// Counts the objects in each array, by a pointer with `*` for every index.
void count_objects(json::Value value, const std::string& pointer, std::size_t depth,
                   std::map<std::string, std::size_t>& counts) {
  if (depth > deepest_list) return;
  for (const json::Value child : value) {
    std::string inner = pointer;
    json::append_step(inner, value.kind() == json::Kind::array ? "*" : child.key());
    if (value.kind() == json::Kind::array && child.kind() == json::Kind::object) ++counts[pointer];
    count_objects(child, inner, depth + 1, counts);
  }
}

/// One key of the tests in a list.
struct KeyUse {
  std::string name;
  std::size_t tests = 0;
  bool is_shared = false;  ///< It stands in the group around them.

  std::string pointer() const {
    std::string text;
    json::append_step(text, name);
    return text;
  }
  bool is_like(const char* pattern) const {
    return Regex(fmt::format("(?i){}", pattern)).finds(name);
  }
};

std::vector<KeyUse> keys_of(const std::vector<JsonEntry>& entries) {
  std::vector<KeyUse> keys;
  for (const JsonEntry& entry : entries) {
    // The outermost object describes the file, and not a group.
    const std::size_t scopes =
        entry.place.find_first_of("0123456789") < entry.place.rfind('/') ? 2 : 1;
    for (std::size_t scope = 0; scope < std::min(scopes, entry.scopes.size()); ++scope) {
      for (const json::Value member : entry.scopes[scope]) {
        if (scope > 0 &&
            (is_title_key(member.key()) || entry.place.find(member.key()) != Bytes::npos))
          continue;
        auto key = std::ranges::find(keys, member.key(), &KeyUse::name);
        if (key == keys.end())
          key = keys.insert(key, {.name = member.key(), .is_shared = scope > 0});
        ++key->tests;
      }
    }
  }
  return keys;
}

/// A guess from the names of the keys.
Lines settings_for(const std::vector<KeyUse>& keys, const VectorsConfig& config) {
  std::map<std::string, std::string> guessed;
  Lines inputs;
  std::string lone_input;
  for (const KeyUse& key : keys) {
    const std::string pointer = in_quotes(key.pointer());
    if (key.is_like("^(disabled?|skip|ignored?)$")) {
      guessed.emplace("disabled", pointer);
    } else if (key.is_like("invalid|fail|error")) {
      guessed.emplace("refused", pointer);
    } else if (key.is_like("^(results|outputs)$")) {
      guessed.emplace("any_of", pointer);
    } else if (key.is_like("^(expect(ed)?|result|out(put)?|valid|html|want)$")) {
      guessed.emplace("expected", pointer);
    } else if (!is_title_key(key.name) &&
               !key.is_like("tags?$|id$|line$|paths$|^(section|example)$")) {
      const std::size_t index = inputs.size();
      if (!config.parts.empty() && index == config.parts.size()) continue;
      inputs.push_back(fmt::format(
          "{} = {}", config.parts.empty() ? in_quotes(key.name) : config.parts[index].name,
          pointer));
      lone_input = pointer;
    }
  }
  // With no key that is named like an answer, the answer is spread over many.
  if (!guessed.contains("expected") && inputs.size() > 2) {
    inputs.resize(2);
    guessed.emplace("expected", in_quotes("*"));
  }
  Lines lines{"input = " +
              (inputs.size() == 1 ? lone_input : fmt::format("{{ {} }}", fmt::join(inputs, ", ")))};
  for (const auto& [key, value] : guessed) lines.push_back(fmt::format("{} = {}", key, value));
  return lines;
}

std::string with_settings(const std::string& text, const Lines& settings) {
  if (settings.empty())
    return text + "\n'outvote test --help' lists the settings that describe a layout.";
  return text + fmt::format(
                    "\nGoing by the names, these settings may read it. Each is also a flag.\n\n"
                    "    [vectors]\n    {}",
                    fmt::join(settings, "\n    "));
}

bool is_named_like_tests(const std::string& pointer) {
  static const Regex tests("(?i)(test|case|vector|example)s?$");
  return tests.finds(pointer);
}

/// Nothing if it has no list of objects. One that may be the answer to a file beside it must have a
/// list that is named like one of tests.
std::optional<std::string> advise_on_json(const fs::path& file, const VectorsConfig& config,
                                          bool may_be_answer) {
  json::Document document;
  try {
    read_json_file(file.string(), document);
  } catch (const Error&) {
    return std::nullopt;
  }
  std::map<std::string, std::size_t> counts;
  count_objects(document.root(), "", 0, counts);
  if (counts.empty()) return std::nullopt;
  // A list inside each test, such as the operations of a patch, may be the longest of all.
  const auto rank = [](const auto& list) {
    return std::tuple(is_named_like_tests(list.first), -std::ssize(list.first), list.second);
  };
  const auto& [list, count] = *std::ranges::max_element(counts, {}, rank);
  if (may_be_answer && !is_named_like_tests(list)) return std::nullopt;
  const std::vector<KeyUse> keys = keys_of(find_entries(document.root(), list));
  Lines named;
  for (const KeyUse& key : std::span(keys).first(std::min(keys.size(), most_named))) {
    named.push_back(key.name + (key.is_shared       ? " (shared)"
                                : key.tests < count ? fmt::format(" (in {})", key.tests)
                                                    : ""));
  }
  Lines settings = settings_for(keys, config);
  if (!list.empty()) settings.insert(settings.begin(), "list = " + in_quotes(list));
  return with_settings(
      fmt::format("{} holds {} {}, with the keys {}{}.", file.string(), counted(count, "object"),
                  list.empty() ? "in one list" : "at " + list, fmt::join(named, ", "),
                  keys.size() > most_named ? " and more" : ""),
      settings);
}

/// The two endings that most files have both of, with the more frequent first.
std::optional<std::pair<std::string, std::string>> paired_endings(
    const FileList& files, const std::map<std::string, std::size_t>& counts) {
  std::map<fs::path, Lines> by_stem;
  for (const fs::path& file : files)
    by_stem[fs::path(file).replace_extension()].push_back(file.extension());
  std::map<std::pair<std::string, std::string>, std::size_t> pairs;
  for (auto& [stem, endings] : by_stem) {
    std::ranges::sort(endings, std::greater(), [&](const std::string& ending) {
      return std::pair(counts.at(ending), ending != ".json");
    });
    if (endings.size() > 1) ++pairs[{endings[0], endings[1]}];
  }
  if (pairs.empty()) return std::nullopt;
  return std::ranges::max_element(pairs, {}, [](const auto& pair) { return pair.second; })->first;
}

}  // namespace

std::string advise_on(const FileList& files, const VectorsConfig& config) {
  if (files.empty()) return "There is no file there.";
  std::map<std::string, std::size_t> counts;
  for (const fs::path& file : files) ++counts[file.extension()];
  const auto paired = paired_endings(files, counts);
  for (const fs::path& file : files) {
    if (!ends_in(file.native(), ".json")) continue;
    if (std::optional<std::string> advice = advise_on_json(file, config, paired.has_value()))
      return *advice;
  }
  Lines kinds;
  for (const auto& [ending, count] : counts) {
    if (kinds.size() == most_named) break;
    kinds.push_back(counted(count, "file") +
                    (ending.empty() ? " with no ending" : " ending in " + ending));
  }
  Lines settings;
  if (paired)
    settings = {"input_suffix = " + in_quotes(paired->first),
                "output_suffix = " + in_quotes(paired->second)};
  static const Regex bad("(?i)/(invalid|fail|bad|errors?)/");
  static const Regex good("(?i)/(valid|pass|good|ok)/");
  for (const auto& [key, folder] : {std::pair("refuse", &bad), std::pair("accept", &good)}) {
    const auto file = std::ranges::find_if(
        files, [&](const fs::path& each) { return folder->finds("/" + each.native()); });
    if (file == files.end() || (paired && folder == &good)) continue;
    const std::string path = "/" + file->native();
    settings.push_back(fmt::format(R"({} = "{}/*")", key, folder->extract(path).value_or("")));
  }
  return with_settings(fmt::format("It holds {}.", fmt::join(kinds, ", ")), settings);
}

}  // namespace outvote
