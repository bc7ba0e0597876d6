#pragma once

#include "core/model/case.h"
#include "core/model/member.h"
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

}  // namespace outvote
