#include "reports/formats/markdown.h"

#include <algorithm>
#include <array>

#include "core/model/byte_class.h"
#include "reports/formats/template.h"

namespace outvote {
namespace embedded {
extern const std::string_view ranking_md_mustache;
extern const std::string_view team_md_mustache;
extern const std::string_view spec_questions_md_mustache;
extern const std::string_view finding_md_mustache;
extern const std::string_view issue_md_mustache;
extern const std::string_view summary_md_mustache;
extern const std::string_view evidence_md_mustache;
extern const std::string_view choices_md_mustache;
extern const std::string_view legend_md_mustache;
}  // namespace embedded

namespace {

/// Characters that are markup only in some places are escaped only there, so that the file stays
/// pleasant to read unrendered.
bool needs_backslash(std::string_view text, std::size_t at) {
  const std::string_view before = text.substr(0, at);
  const std::string_view after = text.substr(at + 1);
  const bool ends_word = after.empty() || after.front() == ' ';
  const bool ends_list_number =
      at > 0 && ends_word && before.find_first_not_of("0123456789") == std::string_view::npos;
  switch (text[at]) {
    case '_':
      return at == 0 || after.empty() || !is_alphanumeric(before.back()) ||
             !is_alphanumeric(after.front());
    case ':':
      return after.starts_with("//");
    case '.':
      return before.ends_with("www") || ends_list_number;
    case ')':
      return ends_list_number;
    case '-':
    case '+':
    case '=':
      return at == 0 && !after.empty();
    default:
      return std::string_view("\\`*[]#~$@").find(text[at]) != std::string_view::npos;
  }
}

std::string escape_prose(std::string_view text) {
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '<') {
      escaped += "&lt;";
    } else if (c == '>') {
      escaped += "&gt;";
    } else if (c == '&') {
      escaped += "&amp;";
    } else if (c == '|') {
      // Renderers disagree on a backslash before an escaped pipe.
      escaped += "&#124;";
    } else {
      if (needs_backslash(text, at)) escaped += '\\';
      escaped += c;
    }
  }
  return escaped;
}

/// More backticks than `text` has in a row.
std::string fence_for(std::string_view text, std::size_t least) {
  std::size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    least = std::max(least, run + 1);
  }
  return std::string(least, '`');
}

std::string code_span(const std::string& text) {
  const std::string fence = fence_for(text, 1);
  // A renderer strips one space from each end, if both have one.
  const bool padded = fence.size() > 1 || (text.starts_with(' ') && text.ends_with(' '));
  return padded ? fence + " " + text + " " + fence : fence + text + fence;
}

std::string link_target(const Link& link) {
  return link.target;
}

}  // namespace

std::string to_markdown(const Phrase& phrase) {
  std::string markdown;
  for (const Phrase::Part& part : phrase.parts()) {
    markdown += part.literal ? code_span(part.text) : escape_prose(part.text);
  }
  // Leading spaces could start a code block, or hide the start of a list from `escape_prose`.
  return markdown.starts_with(' ') ? "&#32;" + markdown.substr(1) : markdown;
}

std::string to_markdown(const Block& block) {
  const std::string fence = fence_for(block.text, 3);
  return fence + "text\n" + block.text + "\n" + fence;
}

Producer render_markdown(MarkdownPage page, const Fields& fields) {
  static const Format format{to_markdown,
                             to_markdown,
                             link_target,
                             {{"evidence", embedded::evidence_md_mustache},
                              {"choices", embedded::choices_md_mustache},
                              {"legend", embedded::legend_md_mustache}}};
  static const std::array sources = {
      embedded::ranking_md_mustache,        embedded::team_md_mustache,
      embedded::spec_questions_md_mustache, embedded::finding_md_mustache,
      embedded::issue_md_mustache,          embedded::summary_md_mustache};
  return filled(sources.at(static_cast<std::size_t>(page)), format, fields);
}

}  // namespace outvote
