#include "core/model/regex.h"

#include <fmt/core.h>
#include <re2/re2.h>
#include <re2/set.h>

#include <algorithm>
#include <array>

#include "core/model/error.h"

namespace outvote {
namespace {

RE2::Options options_for(RE2::Options::Encoding encoding) {
  RE2::Options options;
  options.set_encoding(encoding);
  options.set_log_errors(false);
  return options;
}

std::shared_ptr<const RE2> compile(const std::string& pattern, RE2::Options::Encoding encoding) {
  return std::make_shared<const RE2>(pattern, options_for(encoding));
}

}  // namespace

Regex::Regex(std::string_view pattern) {
  // As written first, so that a message quotes nothing but the user's own text.
  const auto as_written = compile(std::string(pattern), RE2::Options::EncodingUTF8);
  if (!as_written->ok()) {
    throw Error(fmt::format("'{}' is not a valid RE2 regex: {}", pattern, as_written->error()));
  }
  const std::string by_lines = fmt::format("(?m){}", pattern);
  by_characters_ = compile(by_lines, RE2::Options::EncodingUTF8);
  by_bytes_ = compile(by_lines, RE2::Options::EncodingLatin1);
  // A pattern that names a code point past 255 has no reading by bytes.
  if (!by_bytes_->ok()) by_bytes_ = by_characters_;
}

void Regex::check_rewrite(std::string_view with) const {
  std::string cause;
  if (!by_characters_->CheckRewriteString({with.data(), with.size()}, &cause)) {
    throw Error(fmt::format("'{}' is not a valid replacement: {}", with, cause));
  }
}

void Regex::replace_all(Bytes& text, std::string_view with) const {
  RE2::GlobalReplace(&text, matcher_for(text), {with.data(), with.size()});
}

bool Regex::finds(BytesView text) const {
  return RE2::PartialMatch(re2::StringPiece(text.data(), text.size()), matcher_for(text));
}

std::optional<BytesView> Regex::extract(BytesView text) const {
  const RE2& matcher = matcher_for(text);
  const int wanted = matcher.NumberOfCapturingGroups() > 0 ? 1 : 0;
  std::array<re2::StringPiece, 2> groups;
  if (!matcher.Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, groups.data(),
                     wanted + 1)) {
    return std::nullopt;
  }
  return BytesView(groups[wanted].data(), groups[wanted].size());
}

std::vector<BytesView> Regex::groups(BytesView text) const {
  std::vector<re2::StringPiece> all(1 + group_count());
  std::vector<BytesView> found;
  if (matcher_for(text).Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED,
                              all.data(), static_cast<int>(all.size()))) {
    for (std::size_t at = 1; at < all.size(); ++at)
      found.emplace_back(all[at].data(), all[at].size());
  }
  return found;
}

std::vector<BytesView> Regex::extract_all(BytesView text) const {
  return scan(text, 1);
}

std::vector<BytesView> Regex::find_all(BytesView text) const {
  return scan(text, 0);
}

std::vector<BytesView> Regex::scan(BytesView text, int first_group) const {
  const RE2& matcher = matcher_for(text);
  std::vector<re2::StringPiece> groups(1 + group_count());
  std::vector<BytesView> found;
  std::size_t from = 0;
  while (from < text.size() &&
         matcher.Match({text.data(), text.size()}, from, text.size(), RE2::UNANCHORED,
                       groups.data(), static_cast<int>(groups.size()))) {
    const auto group = std::find_if(groups.begin() + first_group, groups.end(),
                                    [](re2::StringPiece piece) { return piece.data() != nullptr; });
    if (group != groups.end()) found.emplace_back(group->data(), group->size());
    from = std::max<std::size_t>(from + 1, groups[0].data() + groups[0].size() - text.data());
  }
  return found;
}

int Regex::group_count() const {
  return by_characters_->NumberOfCapturingGroups();
}

const RE2& Regex::matcher_for(BytesView text) const {
  return is_utf8(text) ? *by_characters_ : *by_bytes_;
}

struct RegexSet::Reading {
  Reading(const std::vector<std::string>& patterns, RE2::Options::Encoding encoding)
      : set(with_room(options_for(encoding)), RE2::UNANCHORED) {
    for (std::size_t index = 0; index < patterns.size(); ++index) {
      (set.Add("(?m)" + patterns[index], nullptr) < 0 ? left_out : inside).push_back(index);
    }
    is_compiled = !inside.empty() && set.Compile();
  }

  /// It is a limit on the states that matching caches, which are made as they are needed.
  static RE2::Options with_room(RE2::Options options) {
    options.set_max_mem(std::int64_t{64} << 20);
    return options;
  }

  RE2::Set set;
  std::vector<std::size_t> inside;    ///< By their index in the set.
  std::vector<std::size_t> left_out;  ///< Those that have no reading in this encoding.
  bool is_compiled = false;
};

RegexSet::RegexSet(const std::vector<std::string>& patterns)
    : by_characters_(std::make_shared<const Reading>(patterns, RE2::Options::EncodingUTF8)),
      by_bytes_(std::make_shared<const Reading>(patterns, RE2::Options::EncodingLatin1)) {}

void RegexSet::add_candidates(BytesView text, std::vector<std::size_t>& out) const {
  const Reading& reading = is_utf8(text) ? *by_characters_ : *by_bytes_;
  out.insert(out.end(), reading.left_out.begin(), reading.left_out.end());
  std::vector<int> found;
  RE2::Set::ErrorInfo error{RE2::Set::kNotCompiled};
  if (reading.is_compiled) reading.set.Match({text.data(), text.size()}, &found, &error);
  if (error.kind != RE2::Set::kNoError) {
    out.insert(out.end(), reading.inside.begin(), reading.inside.end());
  }
  for (const int index : found) out.push_back(reading.inside[index]);
}

}  // namespace outvote
