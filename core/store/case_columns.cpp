#include "core/store/case_columns.h"

#include "core/secrets/secrets.h"

namespace outvote {

Bytes pack_lines(std::span<const std::string> lines) {
  Bytes text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

std::vector<std::string> read_lines(BytesView text) {
  std::vector<std::string> lines;
  while (!text.empty()) lines.emplace_back(take_until(text, '\n'));
  return lines;
}

Bytes pack_symptom(const Symptom& symptom) {
  return Bytes{static_cast<char>(symptom.member), static_cast<char>(symptom.outvoted),
               static_cast<char>(symptom.own), static_cast<char>(symptom.other),
               static_cast<char>(symptom.speaker)} +
         hide_secrets(symptom.reason);
}

Symptom read_symptom(const Database& database, BytesView bytes, std::size_t panel_size) {
  const auto at = [&](std::size_t index) { return static_cast<std::uint8_t>(bytes[index]); };
  if (bytes.size() < 5 || std::max(at(0), at(4)) >= panel_size ||
      Status{std::max(at(2), at(3))} > Status::absent) {
    database.fail_as_damaged("a symptom is malformed");
  }
  return {at(0), at(1) != 0, Status{at(2)}, Status{at(3)}, at(4), Bytes(bytes.substr(5))};
}

void check_divergent(const Database& database, const Signature& signature) {
  if (signature.bytes().size() <= 2 * signature.size() || !signature.divergent()) {
    database.fail_as_damaged("a divergent case is malformed");
  }
}

}  // namespace outvote
