#include "reports/text/layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "core/model/byte_class.h"

namespace outvote {
namespace {

constexpr std::size_t longest_stem = 100;

std::string folded(std::string name) {
  for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return name;
}

/// Never empty, hidden or like an option.
std::string reduced(std::string_view name) {
  std::string stem;
  for (const char c : name.substr(0, longest_stem)) {
    const bool may_lead = is_alphanumeric(c) || c == '_';
    if (may_lead || (!stem.empty() && (c == '-' || c == '+' || c == '.'))) {
      stem += c;
    } else if (!stem.empty() && !stem.ends_with('-')) {
      stem += '-';
    }
  }
  return stem.empty() ? "unnamed" : stem;
}

/// No ordinary name holds a `~`, so none can pose as one of these.
std::string hashed(std::string_view name, std::uint64_t attempt) {
  return fmt::format("{}~{:08x}", reduced(name), hash_bytes(name, attempt) >> 32);
}

std::vector<std::string> distinct_stems(const std::vector<std::string>& names) {
  std::multiset<std::string> folded_names;
  for (const std::string& name : names) folded_names.insert(folded(name));

  std::vector<std::string> stems;
  std::set<std::string> taken;
  for (const std::string& name : names) {
    const bool ordinary = reduced(name) == name && folded_names.count(folded(name)) == 1;
    std::string stem = ordinary ? name : hashed(name, 0);
    for (std::uint64_t attempt = 1; !taken.insert(folded(stem)).second; ++attempt) {
      stem = hashed(name, attempt);
    }
    stems.push_back(std::move(stem));
  }
  return stems;
}

}  // namespace

Layout::Layout(std::span<const Member> members) {
  std::vector<std::string> names;
  for (const Member& member : members) {
    names.push_back(member.name);
    if (std::find(teams_.begin(), teams_.end(), member.team) == teams_.end()) {
      teams_.push_back(member.team);
    }
  }
  member_stems_ = distinct_stems(names);
  const std::vector<std::string> stems = distinct_stems(teams_);
  for (std::size_t team = 0; team < teams_.size(); ++team) team_stems_[teams_[team]] = stems[team];
}

Layout::Path Layout::as_html(const Path& path) {
  const std::size_t name = path.rfind('/') + 1;
  // A team may be called ranking, or README.
  const bool is_team = path.substr(0, name).ends_with(team_folder() + "/");
  const bool is_index = path.substr(name) == ranking() || path.substr(name) == "README.md";
  if (is_index && !is_team) return path.substr(0, name) + "index.html";
  return path.substr(0, path.rfind('.')) + ".html";
}

Layout::Path Layout::team_page(const std::string& team) const {
  return fmt::format("{}/{}.md", team_folder(), team_stems_.at(team));
}

std::string Layout::anchor(const Finding& finding) {
  // An id comes from a store, which may be somebody else's.
  return reduced(finding.id) == finding.id ? finding.id : hashed(finding.id, 0);
}

Layout::Path Layout::noted_input(BytesView input) {
  return fmt::format("notices/{:016x}.input", hash_bytes(input));
}

Layout::Path Layout::attachment(const Finding& finding, const std::string& name) {
  static const std::set<std::string> taken = {
      "readme.md", "index.html", "input",   "original", "ruled-answer", "rendering.txt",
      "vote.json", "repeat.sh",  "answers", "variants", "issue.md"};
  const bool ordinary = reduced(name) == name && !taken.contains(folded(name));
  return finding_folder(finding) + "/" + (ordinary ? name : hashed(name, 0));
}

Layout::Path Layout::answer(const Finding& finding, std::size_t member) const {
  const std::string_view status = to_string(finding.vote.example.answers[member].status);
  return fmt::format("{}/answers/{}.{}", finding_folder(finding), member_stems_[member], status);
}

Layout::Path Layout::log(const Finding& finding, std::size_t member) const {
  return fmt::format("{}/answers/{}.stderr", finding_folder(finding), member_stems_[member]);
}

std::vector<Layout::Path> Layout::standing_files() const {
  std::vector<Path> pages = {ranking(), spec_questions()};
  for (const std::string& team : teams_) pages.push_back(team_page(team));
  std::vector<Path> files = {report_json(), report_schema(), finding_list(), history(),
                             style(),       site_script(),   junit(),        summary()};
  for (const Path& page : pages) files.insert(files.end(), {page, as_html(page)});
  for (std::size_t member = 0; member < member_stems_.size(); ++member)
    files.push_back(badge(member));
  return files;
}

}  // namespace outvote
