#pragma once

#include <cstdint>
#include <string>

#include "core/model/files.h"
#include "reports/formats/template.h"

namespace outvote {

/// One line of GitHub-flavoured Markdown that renders as the phrase and nothing else. It may
/// stand in a table cell or a link's text only if the phrase has no literals.
std::string to_markdown(const Phrase& phrase);

/// A fenced block, without a final line end, that the text cannot close.
std::string to_markdown(const Block& block);

/// The templates in reports/templates.
enum class MarkdownPage : std::uint8_t { ranking, team, spec_questions, finding, issue, summary };

/// `fields` must outlive what it returns.
Producer render_markdown(MarkdownPage page, const Fields& fields);

}  // namespace outvote
