#pragma once

#include "core/model/case.h"
#include "core/model/member.h"
#include "core/model/record.h"
#include "core/store/database.h"

namespace outvote {

/// Reads the columns is_sequence, generator, choices and input.
inline Case read_case_columns(Rows& row) {
  const bool is_sequence = row.integer<bool>();
  std::optional<std::uint16_t> generator;
  if (!row.skip_null()) generator = row.integer<std::uint16_t>();
  Bytes choices = row.bytes();
  Case subject = is_sequence ? Case::parse(row.bytes()) : Case::of(row.bytes());
  subject.generator = generator;
  subject.choices = std::move(choices);
  return subject;
}

/// A column with a byte for each member's position.
inline MemberList read_members(const Database& database, BytesView bytes, std::size_t panel_size) {
  MemberList members;
  for (const unsigned char member : bytes) {
    if (member >= panel_size) database.fail_as_damaged("a finding names no member of the panel");
    members.push_back(member);
  }
  return members;
}

/// A column in which each text ends in a line feed.
Bytes pack_lines(std::span<const std::string> lines);
std::vector<std::string> read_lines(BytesView text);

/// A byte each for the member, whether it is outvoted, the two statuses and the speaker, and then
/// the reason, with secrets masked.
Bytes pack_symptom(const Symptom& symptom);
Symptom read_symptom(const Database& database, BytesView bytes, std::size_t panel_size);

/// Throws an Error unless it is the signature of a divergent case.
void check_divergent(const Database& database, const Signature& signature);

}  // namespace outvote
