#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/model/finding.h"

namespace outvote {

/// Names every file that reports write, relative to the output folder. Paths are ASCII, need no
/// escaping in a link, and differ even where a file system ignores case.
///
/// A name of letters, digits and `_+-.` is used as it is. Any other, or one that differs from
/// another only in case, is reduced to such characters and followed by `~` and a hash.
class Layout {
 public:
  using Path = std::string;  ///< With `/` between its parts.

  explicit Layout(std::span<const Member> members);

  static Path report_json() { return "report.json"; }
  static Path ranking() { return "ranking.md"; }
  static Path spec_questions() { return "spec-questions.md"; }
  static Path finding_list() { return "findings.html"; }
  static Path history() { return "history.html"; }
  static Path style() { return "site.css"; }
  static Path site_script() { return "site.js"; }
  static Path report_schema() { return "report.schema.json"; }
  static Path junit() { return "junit.xml"; }
  static Path summary() { return "summary.md"; }
  static Path team_folder() { return "teams"; }
  /// The list of files written, by which stale ones are told from the user's own.
  static Path manifest() { return ".outvote-files"; }

  /// The HTML page that says what the Markdown page at `path`, which may be relative, says.
  static Path as_html(const Path& path);

  /// In the order of their first members.
  const std::vector<std::string>& teams() const { return teams_; }
  /// `team` must be one of `teams()`.
  Path team_page(const std::string& team) const;

  /// The member's name in a file name or an address.
  const std::string& key(std::size_t member) const { return member_stems_[member]; }
  Path badge(std::size_t member) const { return "badges/" + key(member) + ".svg"; }

  /// All that every run writes, whatever it finds.
  std::vector<Path> standing_files() const;

  /// The finding's name in an address.
  static std::string anchor(const Finding& finding);
  static Path finding_folder(const Finding& finding) { return "findings/" + anchor(finding); }
  static Path finding_page(const Finding& finding) {
    return finding_folder(finding) + "/README.md";
  }
  static Path input(const Finding& finding) { return finding_folder(finding) + "/input"; }
  static Path original(const Finding& finding) { return finding_folder(finding) + "/original"; }
  static Path rendering(const Finding& finding) {
    return finding_folder(finding) + "/rendering.txt";
  }
  static Path variant(const Finding& finding, const Finding& variant) {
    return finding_folder(finding) + "/variants/" + anchor(variant);
  }
  static Path ruled_answer(const Finding& finding) {
    return finding_folder(finding) + "/ruled-answer";
  }
  static Path issue(const Finding& finding) { return finding_folder(finding) + "/issue.md"; }
  /// For an input that a notice quotes the start of.
  static Path noted_input(BytesView input);
  static Path vote_json(const Finding& finding) { return finding_folder(finding) + "/vote.json"; }
  static Path script(const Finding& finding) { return finding_folder(finding) + "/repeat.sh"; }
  /// Never the path of any other file in the folder.
  static Path attachment(const Finding& finding, const std::string& name);
  Path answer(const Finding& finding, std::size_t member) const;
  Path log(const Finding& finding, std::size_t member) const;

 private:
  std::vector<std::string> teams_;
  std::map<std::string, std::string> team_stems_;
  std::vector<std::string> member_stems_;
};

}  // namespace outvote
