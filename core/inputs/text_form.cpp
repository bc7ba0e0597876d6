#include "core/inputs/text_form.h"

#include <array>

#include "core/inputs/characters.h"
#include "core/json/edit.h"
#include "core/json/portable.h"

namespace outvote {
namespace {

using namespace std::string_view_literals;

constexpr std::array plain_values = {"null"sv, "true"sv,  "false"sv,  "0"sv,  "1"sv, "-1"sv,
                                     "1.5"sv,  R"("")"sv, R"("a")"sv, "[]"sv, "{}"sv};

/// None if `text` is not JSON.
std::vector<json::Value> values_in(BytesView text, json::Document& document) {
  return document.parse(text) ? json::all_values(document.root()) : std::vector<json::Value>();
}

Bytes written_with(json::Value root, json::Value target, Bytes with) {
  return json::write_changed(root, json::only_at(target, std::move(with)));
}

}  // namespace

bool has_form(BytesView text, TextForm form) {
  if (form == TextForm::bytes) return true;
  if (!is_utf8(text)) return false;
  json::Document document;
  return form == TextForm::utf8 || (document.parse(text) && !find_unportable(document.root()));
}

void mend_utf8(Bytes& text, Random& random) {
  if (is_utf8(text)) return;
  Bytes mended;
  bool in_damage = false;
  for (BytesView rest = text; !rest.empty();) {
    const std::optional<CodePoint> next = decode_utf8(rest);
    if (next) mended += rest.substr(0, next->size);
    if (!next && !in_damage && !random.one_in(4)) append_utf8(mended, draw_character(random));
    in_damage = !next;
    rest.remove_prefix(next ? next->size : 1);
  }
  text = std::move(mended);
}

void edit_json(Bytes& text, BytesView donor, Random& random) {
  json::Document document;
  json::Document other;
  const std::vector<json::Value> own = values_in(text, document);
  if (own.empty()) return;
  std::vector<json::Value> all = values_in(donor, other);
  all.insert(all.end(), own.begin(), own.end());
  const json::Value target = random.pick(own);
  const json::Value source = random.pick(all);
  const Bytes value = random.one_in(3) ? Bytes(random.pick(plain_values)) : json::write(source);
  const Bytes key = '"' + Bytes(source.escaped_key()) + "\":";

  Bytes with = json::write(target);
  const std::uint64_t edit = random.below(4);
  if (edit == 0 && document.root().precedes(target)) {
    with.clear();
  } else if (edit == 1 && target.is_container()) {
    const Bytes item = target.kind() == json::Kind::object ? key + value : value;
    with.insert(with.size() - 1, with.size() > 2 ? "," + item : item);
  } else if (edit == 2) {
    with = random.one_in(2) ? "[" + with + "]" : "{" + key + with + "}";
  } else {
    with = value;
  }
  text = written_with(document.root(), target, with);
}

}  // namespace outvote
