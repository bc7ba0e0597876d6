#include "core/secrets/quote.h"

#include <fmt/format.h>

#include "core/model/case_parts.h"
#include "core/secrets/secrets.h"

namespace outvote {
namespace {

constexpr std::size_t longest_quote = 120;

std::string quote(BytesView text) {
  const std::string shown = hide_secrets(Bytes(text));
  return fmt::format("{:?}{}", shown.substr(0, longest_quote),
                     shown.size() > longest_quote ? "..." : "");
}

}  // namespace

std::string quote_input(const Case& subject) {
  const std::optional<CaseParts> parts = split_parts(subject.input);
  if (!parts) return quote(subject.input);
  std::string quotes;
  for (const auto& [name, text] : *parts) {
    quotes += fmt::format("{}{}={}", quotes.empty() ? "" : " ", name, quote(text));
  }
  return quotes;
}

std::string quote_answer(const Answer& answer, const char* plain) {
  if (failed(answer.status)) return fmt::format("failed ({})", answer.value);
  if (answer.value.empty()) return answer.status == Status::ok ? plain : "refused it";
  return (answer.status == Status::ok ? "returned " : "refused it with ") + quote(answer.value);
}

}  // namespace outvote
