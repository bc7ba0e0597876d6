// Changing a byte can turn one cause into another with the same vote: the parsers that accept `0.`
// may accept `00` too, for another reason. So a byte moves only where there is evidence that its
// value hardly matters: several others of its class do as well, or any letter does.

#include <algorithm>

#include "core/model/byte_class.h"
#include "core/reduce/passes.h"
#include "core/reduce/tokens.h"

namespace outvote {
namespace {

constexpr std::size_t longest_text = 48;

ByteSet set_of(BytesView bytes) {
  ByteSet set;
  for (const unsigned char byte : bytes) set.set(byte);
  return set;
}

class ByteSlot {
 public:
  ByteSlot(const View& view, std::size_t at) : view_(view), at_(at) {}

  unsigned char value() const { return view_.text()[at_]; }

  /// Those of `values` with which the case passes.
  ByteSet passing(const ByteSet& values) const {
    std::vector<unsigned> tried;
    std::vector<Bytes> texts;
    for (unsigned byte = 0; byte < values.size(); ++byte) {
      if (!values[byte]) continue;
      tried.push_back(byte);
      texts.push_back(text_with(byte));
    }
    const std::vector<bool> results = view_.problem().probe(view_.build(std::move(texts)));
    ByteSet set;
    for (std::size_t i = 0; i < tried.size(); ++i) set[tried[i]] = results[i];
    return set;
  }

  /// Each of `values` must pass. NUL comes last, as it so often has a meaning of its own.
  void take_lowest(const ByteSet& values) const {
    for (unsigned step = 1; step <= values.size(); ++step) {
      const unsigned byte = step % values.size();
      if (!values[byte]) continue;
      if (byte != value()) view_.problem().adopt(view_.build({text_with(byte)}).front());
      return;
    }
  }

 private:
  Bytes text_with(unsigned byte) const {
    Bytes text(view_.text());
    text[at_] = static_cast<char>(byte);
    return text;
  }

  const View& view_;
  std::size_t at_;
};

ByteSet simpler_bytes(const ByteSlot& slot) {
  if (class_of(slot.value()) == ByteClass::upper) {
    slot.take_lowest(slot.passing(ByteSet().set(slot.value() - 'A' + 'a')));
  }
  if (slot.passing(set_of("z")).any() && slot.passing(set_of("am")).count() == 2) {
    slot.take_lowest(set_of("a"));
    return members_of(ByteClass::lower);
  }
  if (const ByteSet blanks = set_of(" \t\n\r");
      blanks[slot.value()] && slot.passing(blanks) == blanks) {
    slot.take_lowest(set_of(" "));
    return blanks;
  }
  const ByteClass kind = class_of(slot.value());
  ByteSet leeway = slot.passing(members_of(kind));
  if ((kind == ByteClass::lower || kind == ByteClass::upper) && leeway.count() >= 2) {
    // A letter that some other letters and some digits can replace is most often a hex digit.
    if (const ByteSet digits = slot.passing(members_of(ByteClass::digit)); digits.count() >= 2) {
      slot.take_lowest(digits);
      return digits.count() >= 3 ? digits : ByteSet().set(slot.value());
    }
  }
  // Two neighbours that do not print, such as 0xc0 and 0xc1, are a range rather than two causes.
  const bool is_range =
      (kind == ByteClass::control || kind == ByteClass::high) && (leeway & leeway << 1).any();
  if (!is_range && leeway.count() < (kind == ByteClass::punctuation ? 5U : 3U)) {
    return ByteSet().set(slot.value());
  }
  slot.take_lowest(leeway);
  return leeway;
}

void adopt_first_passing(const View& view, std::vector<Bytes> forms) {
  const std::vector<Case> candidates = view.build(std::move(forms));
  const std::vector<bool> results = view.problem().probe(candidates);
  const auto first = std::find(results.begin(), results.end(), true);
  if (first != results.end()) view.problem().adopt(candidates[first - results.begin()]);
}

/// Brings a number of several digits down to the limit that it is past, digit by digit: each is
/// made as low as it can be with nines after it.
void lower_numbers(const View& view) {
  constexpr std::string_view digits = "0123456789";
  for (std::size_t at = 0; at < view.text().size() && !view.problem().spent(); ++at) {
    const BytesView text = view.text();
    const std::size_t begin = text.substr(0, at).find_last_not_of(digits) + 1;
    const std::size_t end = std::min(text.find_first_not_of(digits, at), text.size());
    if (end <= at || end - begin < 3) continue;
    std::vector<Bytes> lower;
    if (at == begin && text[at] != '0')
      lower.push_back(Bytes(text).replace(at, end - at, end - at - 1, '9'));
    for (char digit = at == begin ? '1' : '0'; digit < text[at]; ++digit) {
      lower.push_back(Bytes(text).replace(at, end - at, digit + Bytes(end - at - 1, '9')));
    }
    const std::size_t size = text.size();
    adopt_first_passing(view, std::move(lower));
    if (view.text().size() < size) --at;
  }
}

/// A letter or digit that must be the same in several places, as a repeated key must, can only be
/// changed in all of them at once.
void simplify_repeats(const View& view, std::vector<ByteSet>& leeway) {
  for (std::size_t at = 0; at < leeway.size(); ++at) {
    const Bytes text(view.text());
    const char byte = text[at];
    if (!is_alphanumeric(byte) || leeway[at].count() > 1 || std::ranges::count(text, byte) < 2)
      continue;
    std::vector<Bytes> forms;
    for (const char letter : std::string_view("abcdez")) {
      if (letter != byte && text.find(letter) != Bytes::npos) continue;
      std::ranges::replace(forms.emplace_back(text), byte, letter);
    }
    const std::vector<Case> candidates = view.build(std::move(forms));
    const std::vector<bool> results = view.problem().probe(candidates);
    if (results.size() < 2 || std::ranges::count(results, false) > 0) continue;
    view.problem().adopt(candidates.front());
    for (std::size_t other = at; other < text.size(); ++other) {
      if (text[other] == byte) leeway[other] = members_of(ByteClass::lower);
    }
  }
}

}  // namespace

void shorten_repeats(const View& view) {
  if (view.text().size() > 2 * longest_text) return;
  view.problem().attempt(view.build(with_repeats_cut(view.text())));
}

std::vector<ByteSet> simplify_bytes(const View& view) {
  if (view.text().size() > longest_text) return {};
  lower_numbers(view);
  std::vector<ByteSet> leeway;
  for (std::size_t at = 0; at < view.text().size() && !view.problem().spent(); ++at) {
    leeway.push_back(simpler_bytes(ByteSlot(view, at)));
  }
  simplify_repeats(view, leeway);
  if (view.problem().spent()) leeway.clear();
  return leeway;
}

}  // namespace outvote
