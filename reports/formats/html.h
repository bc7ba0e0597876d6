#pragma once

#include <cstdint>
#include <string>

#include "core/model/files.h"
#include "reports/formats/template.h"

namespace outvote {

/// Literals become `code` elements, so only a phrase without any can stand in an attribute.
std::string to_html(const Phrase& phrase);

/// The content of a `pre` element, with its marks and escapes set off.
std::string to_html(const Block& block);

/// The templates in reports/templates.
enum class HtmlPage : std::uint8_t {
  overview,
  team,
  spec_questions,
  finding_list,
  finding,
  history
};
enum class XmlPage : std::uint8_t { junit, badge };

// `fields` must outlive what these return.
Producer render_html(HtmlPage page, const Fields& fields);
Producer render_xml(XmlPage page, const Fields& fields);

/// What pages share. A team's page holds its own copy.
std::string_view site_style();
std::string_view site_script();

}  // namespace outvote
