#include "reports/formats/html.h"

#include <array>

#include "core/model/byte_class.h"
#include "reports/formats/template.h"
#include "reports/text/layout.h"

namespace outvote {
namespace embedded {
extern const std::string_view overview_html_mustache;
extern const std::string_view team_html_mustache;
extern const std::string_view spec_questions_html_mustache;
extern const std::string_view findings_html_mustache;
extern const std::string_view finding_html_mustache;
extern const std::string_view history_html_mustache;
extern const std::string_view events_html_mustache;
extern const std::string_view classes_html_mustache;
extern const std::string_view head_html_mustache;
extern const std::string_view top_html_mustache;
extern const std::string_view foot_html_mustache;
extern const std::string_view card_html_mustache;
extern const std::string_view evidence_html_mustache;
extern const std::string_view filters_html_mustache;
extern const std::string_view legend_html_mustache;
extern const std::string_view junit_xml_mustache;
extern const std::string_view badge_svg_mustache;
extern const std::string_view site_css;
extern const std::string_view site_js;
}  // namespace embedded

namespace {

std::string_view entity_for(char c) {
  switch (c) {
    case '<':
      return "&lt;";
    case '>':
      return "&gt;";
    case '&':
      return "&amp;";
    case '"':
      return "&quot;";
    case '\'':
      return "&#39;";
    default:
      return {};
  }
}

/// Safe in an element and in a quoted attribute, of HTML and of XML.
void append_escaped(std::string& out, std::string_view text) {
  std::size_t done = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view entity = entity_for(text[at]);
    if (entity.empty()) continue;
    out.append(text.substr(done, at - done)).append(entity);
    done = at + 1;
  }
  out.append(text.substr(done));
}

std::string escaped(std::string_view text) {
  std::string out;
  append_escaped(out, text);
  return out;
}

/// Sets off the likes of ‹LF›, which stand for what cannot be seen.
void append_value(std::string& out, std::string_view text) {
  constexpr std::string_view closer = "›";
  constexpr std::size_t longest_escape = 16;
  for (std::size_t open = text.find("‹"); open < text.size(); open = text.find("‹")) {
    const std::size_t close = text.substr(open, longest_escape).find(closer);
    if (close == std::string_view::npos) break;
    append_escaped(out, text.substr(0, open));
    out += "<i>";
    append_escaped(out, text.substr(open, close + closer.size()));
    out += "</i>";
    text.remove_prefix(open + close + closer.size());
  }
  append_escaped(out, text);
}

std::string data_url(BytesView content) {
  std::string url = "data:application/octet-stream,";
  for (std::size_t at = 0; at < content.size(); ++at) {
    if (is_alphanumeric(content[at])) {
      url += content[at];
    } else {
      url += '%';
      append_hex(url, content.substr(at, 1));
    }
  }
  return url;
}

std::string href(const Link& link) {
  if (link.content) return data_url(*link.content);
  return escaped(link.is_page ? Layout::as_html(link.target) : link.target);
}

/// A team's page is mailed alone, so it has no link to another file of the site.
std::string self_contained_href(const Link& link) {
  return link.content || Url{link.target}.usable() ? href(link) : "";
}

std::string xml_phrase(const Phrase& phrase) {
  return escaped(phrase.plain());
}

std::string xml_block(const Block& block) {
  return escaped(block.text);
}

}  // namespace

std::string to_html(const Phrase& phrase) {
  std::string html;
  for (const Phrase::Part& part : phrase.parts()) {
    if (part.literal) {
      html += "<code>";
      append_value(html, part.text);
      html += "</code>";
    } else {
      append_escaped(html, part.text);
    }
  }
  return html;
}

std::string to_html(const Block& block) {
  const std::string_view text = block.text;
  std::string html;
  std::size_t done = 0;
  for (const Stretch& mark : block.marks) {
    append_value(html, text.substr(done, mark.begin - done));
    html += "<mark>";
    append_value(html, text.substr(mark.begin, mark.end - mark.begin));
    html += "</mark>";
    done = mark.end;
  }
  append_value(html, text.substr(done));
  return html;
}

Producer render_html(HtmlPage page, const Fields& fields) {
  static const Format format{to_html,
                             to_html,
                             href,
                             {{"head", embedded::head_html_mustache},
                              {"top", embedded::top_html_mustache},
                              {"foot", embedded::foot_html_mustache},
                              {"card", embedded::card_html_mustache},
                              {"evidence", embedded::evidence_html_mustache},
                              {"filters", embedded::filters_html_mustache},
                              {"legend", embedded::legend_html_mustache},
                              {"events", embedded::events_html_mustache},
                              {"classes", embedded::classes_html_mustache},
                              {"style", site_style()},
                              {"script", site_script()}}};
  static const std::array sources = {
      embedded::overview_html_mustache,       embedded::team_html_mustache,
      embedded::spec_questions_html_mustache, embedded::findings_html_mustache,
      embedded::finding_html_mustache,        embedded::history_html_mustache};
  static const Format alone{to_html, to_html, self_contained_href, format.partials};
  return filled(sources.at(static_cast<std::size_t>(page)), page == HtmlPage::team ? alone : format,
                fields);
}

Producer render_xml(XmlPage page, const Fields& fields) {
  static const Format format{xml_phrase, xml_block, href, {}};
  return filled(
      page == XmlPage::junit ? embedded::junit_xml_mustache : embedded::badge_svg_mustache, format,
      fields);
}

std::string_view site_style() {
  return embedded::site_css;
}

std::string_view site_script() {
  return embedded::site_js;
}

}  // namespace outvote
