#include "oracle/vectors/describe_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/json/pointer.h"
#include "core/model/error.h"
#include "oracle/vectors/json_entries.h"
#include "reports/text/text.h"

namespace outvote {
namespace {

constexpr std::size_t deepest_list = 4;
constexpr std::size_t most_lists = 6;
constexpr std::size_t most_named = 16;

using Counts = std::map<std::string, std::size_t>;

/// The objects in the arrays at one pointer, which has `*` for every index.
struct ObjectList {
  std::size_t objects = 0;
  Counts keys;
};

void find_lists(json::Value value, const std::string& pointer, std::size_t depth,
                std::map<std::string, ObjectList>& lists) {
  if (depth > deepest_list) return;
  const bool is_array = value.kind() == json::Kind::array;
  for (const json::Value child : value) {
    if (is_array && child.kind() == json::Kind::object) {
      ++lists[pointer].objects;
      for (const json::Value member : child) ++lists[pointer].keys[member.key()];
    }
    std::string inner = pointer;
    json::append_step(inner, is_array ? "*" : child.key());
    find_lists(child, inner, depth + 1, lists);
  }
}

/// What `say` makes of the most frequent, with commas between.
template <typename Say>
std::string most_frequent(const Counts& counts, Say say) {
  std::vector<std::pair<std::string, std::size_t>> sorted(counts.begin(), counts.end());
  std::ranges::stable_sort(sorted, std::greater(), [](const auto& one) { return one.second; });
  std::vector<std::string> items;
  for (const auto& [name, count] : std::span(sorted).first(std::min(sorted.size(), most_named))) {
    items.push_back(say(printable(name), count));
  }
  return fmt::format("{}{}", fmt::join(items, ", "), sorted.size() > most_named ? " and more" : "");
}

/// A line for each of its longest lists of objects. Empty if it has none, or is not JSON.
std::string describe_lists(const std::filesystem::path& file) {
  json::Document document;
  try {
    read_json_file(file.string(), document);
  } catch (const Error&) {
    return {};
  }
  std::map<std::string, ObjectList> found;
  find_lists(document.root(), "", 0, found);
  std::vector<std::pair<std::string, ObjectList>> lists(found.begin(), found.end());
  std::ranges::stable_sort(lists, std::greater(),
                           [](const auto& one) { return one.second.objects; });
  lists.resize(std::min(lists.size(), most_lists));
  std::string text;
  for (const auto& [pointer, list] : lists) {
    const auto key = [objects = list.objects](const std::string& name, std::size_t count) {
      return count < objects ? fmt::format("{} (in {})", name, count) : name;
    };
    text += fmt::format("\n  {} {}, with the keys {}", counted(list.objects, "object"),
                        pointer.empty() ? "in one list" : "at " + printable(pointer),
                        most_frequent(list.keys, key));
  }
  return text;
}

}  // namespace

std::string describe_files(const FileList& files) {
  if (files.empty()) return "There is no file there.";
  Counts endings;
  for (const std::filesystem::path& file : files) ++endings[file.extension()];
  const auto kind = [](const std::string& ending, std::size_t count) {
    return counted(count, "file") + (ending.empty() ? " with no ending" : " ending in " + ending);
  };
  std::string text =
      files.size() > 1 ? fmt::format("It holds {}. ", most_frequent(endings, kind)) : "";
  for (const std::filesystem::path& file : files) {
    const std::string lists = ends_in(file.native(), ".json") ? describe_lists(file) : "";
    if (lists.empty()) continue;
    text += fmt::format("The file {} holds:{}\n", printable(file.string()), lists);
    break;
  }
  return text + "'outvote test --help' lists the settings that describe a layout.";
}

}  // namespace outvote
