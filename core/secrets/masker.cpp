#include "core/secrets/masker.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <optional>
#include <tuple>

#include "core/model/byte_class.h"
#include "core/secrets/guess.h"

namespace outvote {
namespace {

constexpr std::string_view mask_start = "[secret ";
constexpr std::size_t key_size = sizeof(std::uint64_t);
constexpr std::size_t longest_mask = 300;

std::uint64_t key_of(BytesView text) {
  std::uint64_t word = 0;
  std::memcpy(&word, text.data(), key_size);
  return word * 0x9e3779b97f4a7c15;
}

struct Mask {
  std::string_view name;
  std::string_view range;  ///< "FROM-TO", or empty for the whole secret.
  std::size_t size;
};

std::optional<Mask> mask_at(BytesView text) {
  if (!text.starts_with(mask_start)) return std::nullopt;
  const std::size_t close = text.substr(0, longest_mask).find(']');
  if (close == text.npos) return std::nullopt;
  const std::string_view inside = text.substr(mask_start.size(), close - mask_start.size());
  const std::size_t colon = inside.find(':');
  if (colon != inside.npos && inside.find_first_not_of("0123456789-", colon + 1) != inside.npos) {
    return std::nullopt;
  }
  return Mask{inside.substr(0, colon), colon == inside.npos ? "" : inside.substr(colon + 1),
              close + 1};
}

/// As each of the usual encoders writes it. They differ in what they leave, and in how they spell.
std::vector<Bytes> url_spellings(BytesView value) {
  std::vector<Bytes> spellings;
  for (const BytesView kept : {"-._~", "-._~/", "-._~!*'()", "-._*"}) {
    for (const char* escape : {"%{:02X}", "%{:02x}"}) {
      for (const BytesView space : {"%20", "+"}) {
        Bytes& text = spellings.emplace_back();
        for (const char c : value) {
          if (is_alphanumeric(c) || kept.find(c) != BytesView::npos) {
            text += c;
          } else {
            text += c == ' ' ? Bytes(space)
                             : fmt::format(fmt::runtime(escape), static_cast<std::uint8_t>(c));
          }
        }
      }
    }
  }
  return spellings;
}

/// The digits that `value` alone decides, at each offset in a group of three bytes and in both
/// alphabets. In "Basic dXNlcjpzZWNyZXQ=", the user's name comes first.
std::vector<Bytes> base64_spellings(BytesView value) {
  std::vector<Bytes> spellings;
  for (std::size_t offset = 0; offset < 3; ++offset) {
    Bytes digits;
    append_base64(digits, Bytes(offset, '\0').append(value));
    digits.resize((offset + value.size()) * 8 / 6);
    digits.erase(0, (offset * 8 + 5) / 6);
    spellings.push_back(digits);
    std::ranges::replace(digits, '+', '-');
    std::ranges::replace(digits, '/', '_');
    spellings.push_back(digits);
  }
  return spellings;
}

}  // namespace

void Masker::add(std::string_view name, std::string_view value, std::size_t shortest_piece) {
  // A value that came from a file often ends in a newline.
  value = value.substr(0, value.find_last_not_of(" \t\r\n") + 1);
  if (value.empty()) return;
  const std::string label = label_for(name, value);
  add_form({label, Bytes(value), shortest_piece});
  // The spellings of a shorter one would be met by chance.
  if (value.size() < shortest_secret) return;
  const auto add_all = [&](std::string_view coding, const std::vector<Bytes>& spellings,
                           std::size_t piece) {
    for (const Bytes& text : spellings) {
      add_form({label_for(fmt::format("{} in {}", label, coding), text), text, piece});
    }
  };
  // A reply in hex framing that goes astray ends up in the log.
  add_all("hex", {to_hex(value)}, 2 * shortest_piece);
  add_all("a URL", url_spellings(value), shortest_piece);
  add_all("Base64", base64_spellings(value), shortest_piece * 4 / 3);
}

std::string Masker::label_for(std::string_view name, std::string_view value) const {
  const auto known = std::ranges::find(forms_, value, &Form::value);
  if (known != forms_.end()) return known->name;
  std::string label(name);
  for (int number = 2; knows(label); ++number) label = fmt::format("{}#{}", name, number);
  return label;
}

void Masker::add_form(Form form) {
  const auto known = std::ranges::find(forms_, form.value, &Form::value);
  if (known != forms_.end()) {
    known->shortest_piece = std::min(known->shortest_piece, form.shortest_piece);
    return;
  }
  const BytesView value = form.value;
  if (value.size() < key_size) short_forms_.push_back(forms_.size());
  for (std::size_t offset = 0; offset + key_size <= value.size(); ++offset) {
    const std::uint64_t key = key_of(value.substr(offset));
    pieces_.emplace(key, Place{forms_.size(), offset});
    filter_.set(key >> (64 - filter_bits));
  }
  forms_.push_back(std::move(form));
}

Masker::Match Masker::longest_match(BytesView text) const {
  Match best;
  for (const std::size_t form : short_forms_) {
    const Bytes& value = forms_[form].value;
    if (value.size() > best.size && text.starts_with(value)) best = {{form, 0}, value.size()};
  }
  if (text.size() < key_size) return best;
  const std::uint64_t key = key_of(text);
  if (!filter_[key >> (64 - filter_bits)]) return best;
  for (auto [entry, end] = pieces_.equal_range(key); entry != end; ++entry) {
    const Place place = entry->second;
    const Form& form = forms_[place.form];
    const BytesView rest = BytesView(form.value).substr(place.offset);
    const std::size_t size = std::ranges::mismatch(rest, text).in1 - rest.begin();
    if (size < std::min(form.shortest_piece, form.value.size())) continue;
    // Of equals the first wins, whatever the table's order is.
    if (std::tie(best.size, place.form, place.offset) <
        std::tie(size, best.place.form, best.place.offset)) {
      best = {place, size};
    }
  }
  return best;
}

std::string Masker::mask_of(const Match& match) const {
  const Form& form = forms_[match.place.form];
  if (match.size == form.value.size()) return fmt::format("{}{}]", mask_start, form.name);
  const std::size_t from = match.place.offset;
  return fmt::format("{}{}:{}-{}]", mask_start, form.name, from, from + match.size);
}

bool Masker::knows(std::string_view name) const {
  return std::ranges::find(forms_, name, &Form::name) != forms_.end();
}

Bytes Masker::hide(BytesView text, BytesView input) const {
  if (forms_.empty()) return Bytes(text);
  Bytes hidden;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size();) {
    const BytesView rest = text.substr(at);
    if (const std::optional<Mask> mask = mask_at(rest); mask && knows(mask->name)) {
      at += mask->size;
      continue;
    }
    const Match match = longest_match(rest);
    if (match.size > 0 && input.find(rest.substr(0, match.size)) == input.npos) {
      hidden.append(text.substr(copied, at - copied)).append(mask_of(match));
      copied = at + match.size;
    }
    at += std::max<std::size_t>(match.size, 1);
  }
  return hidden.append(text.substr(copied));
}

Bytes Masker::reveal(BytesView text) const {
  Bytes plain;
  std::size_t copied = 0;
  for (auto at = text.find(mask_start); at != text.npos; at = text.find(mask_start, at + 1)) {
    const std::optional<Mask> mask = at < copied ? std::nullopt : mask_at(text.substr(at));
    const auto form = mask ? std::ranges::find(forms_, mask->name, &Form::name) : forms_.end();
    if (form == forms_.end()) continue;
    std::size_t from = 0;
    std::size_t to = form->value.size();
    if (const std::size_t dash = mask->range.find('-'); dash != text.npos) {
      std::from_chars(mask->range.begin(), mask->range.end(), from);
      std::from_chars(mask->range.begin() + dash + 1, mask->range.end(), to);
    }
    const BytesView start = BytesView(form->value).substr(0, to);
    plain.append(text.substr(copied, at - copied))
        .append(start.substr(std::min(from, start.size())));
    copied = at + mask->size;
  }
  return plain.append(text.substr(copied));
}

bool Masker::holds_unknown_mask(BytesView text) const {
  for (auto at = text.find(mask_start); at != text.npos; at = text.find(mask_start, at + 1)) {
    const std::optional<Mask> mask = mask_at(text.substr(at));
    if (mask && !knows(mask->name)) return true;
  }
  return false;
}

}  // namespace outvote
