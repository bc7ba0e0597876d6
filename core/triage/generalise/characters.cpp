#include <fmt/format.h>

#include <algorithm>

#include "core/inputs/words.h"
#include "core/reduce/passes.h"
#include "core/reduce/tokens.h"
#include "core/triage/generalise/generalise.h"

namespace outvote {
namespace {

using RepairPlace = Pattern::Repair::Place;
using Samples = std::vector<BytesView>;

/// Up to this size, every sign is tried in the place of each, and as a repair if none is plainer.
constexpr std::size_t longest_for_signs = 24;

constexpr BytesView signs = ";,=:\"')]}([{<>.-+*/\\_#!?&|%$@^`~\n\r";

/// One of each class that could stand in a character's place, the most telling first.
Samples samples_for(BytesView character) {
  if (character.size() > 1) return {"z", "ü", "~", "中", "😀"};
  switch (class_of(character[0])) {
    case ByteClass::punctuation:
      return {"z", "0", " ", "~"};
    case ByteClass::space:
    case ByteClass::control:
      return {"z", " ", "\t", "\n", "\x01", "\x1f", "~"};
    case ByteClass::high:
      return {"z", "\x81", "~"};
    default:
      return {"z", "7", "4", "a", "Z", "0", "~"};
  }
}

/// The bytes that the samples which showed the symptom speak for.
ByteSet implied_by(const std::set<BytesView>& showing) {
  const auto has = [&](BytesView sample) { return showing.contains(sample); };
  if (has("z") && has("~")) return ByteSet().set();
  ByteSet set;
  for (const BytesView sample : showing) set.set(static_cast<unsigned char>(sample[0]));
  if (has("z")) set |= members_of(ByteClass::lower);
  if (has("Z")) set |= members_of(ByteClass::upper);
  // A few signs or digits that show it may each have a fault of their own, so only most will do.
  const ByteSet digits = members_of(ByteClass::digit).reset('0');
  if (!has("7") && !has("z")) set.reset('0');
  const ByteSet marks = members_of(ByteClass::punctuation);
  set = has("7") && has("4") ? set | digits : set & ~digits;
  if (2 * (set & marks).count() < marks.count()) set &= ~marks;
  if (has("7") && has("a")) {
    for (const char digit : BytesView("bcdefABCDEF")) set.set(digit);
  }
  if (has("\x01") && has("\x1f")) set |= members_of(ByteClass::control);
  if (has("ü") || has("\x81")) set |= members_of(ByteClass::high);
  // A fault may need a character of three bytes, or of four, and any of those will do.
  for (unsigned byte = 0x80; byte <= 0xf4; ++byte) {
    const bool is_in_three = byte < 0xc0 || (byte >= 0xe0 && byte < 0xf0);
    const bool is_in_four = byte < 0xc0 || byte >= 0xf0;
    if ((has("中") && is_in_three) || (has("😀") && is_in_four)) set.set(byte);
  }
  return set;
}

std::string spelled(BytesView character) {
  const auto byte = static_cast<unsigned char>(character[0]);
  if (character.size() > 1 || (byte >= ' ' && byte < 0x7f)) return Bytes(character);
  return byte == 0 ? "<NUL>" : fmt::format("<0x{:02x}>", byte);
}

std::string shown_as(BytesView character, const ByteSet& values) {
  if (values.all()) return "<any>";
  if (values['z']) return values['7'] ? "<letter or digit>" : "<letter>";
  if (values['7'] && values['4'])
    return values['b'] ? "<hex digit>" : values['0'] ? "<digit>" : "<1-9>";
  if ((values & members_of(ByteClass::punctuation)).count() > 1) return "<sign>";
  if (values[0x1e]) return "<control>";
  if (values[0x80] && values[0xff]) return "<not ASCII>";
  if (values[0xe0] && values[0xef]) return "<U+0800 or above>";
  if (values[0xf0] && values[0xf4]) return "<U+10000 or above>";
  return values[' '] && values['\t'] ? "<blank>" : spelled(character);
}

}  // namespace

/// Finds the units of one branch of free text.
class CharacterSearch {
 public:
  CharacterSearch(Generaliser& whole, std::size_t branch)
      : whole_(whole),
        tree_(whole.tree()),
        branch_(branch),
        text_(tree_.text(branch)),
        need_(whole.found_.pattern.needs.size()) {}

  std::string find() {
    list_characters();
    free_shared_words();
    find_limits();
    vary();
    const auto is_gentle = [](const Generaliser::Cure& cure) {
      return cure.repair && cure.distance == 0;
    };
    // Only a forbidden text can be short of a sign.
    if (std::ranges::none_of(whole_.cures_, is_gentle) && is_small() &&
        whole_.core_.symptom.other == Status::error) {
      try_signs();
    }
    whole_.found_.pattern.needs.push_back({tree_.branches()[branch_].name, "", {}, units_});
    std::string shown;
    for (const Character& each : characters_) {
      const Pattern::Unit& unit = units_[each.unit];
      shown +=
          each.hole.empty() && each.unit > 0 && unit.gap['z'] && !each.shown ? "<…>" : each.hole;
      shown += each.shown.value_or(shown_as(each.text, unit.values));
    }
    whole_.found_.place += place() + '\n';
    return shown + last_hole_;
  }

 private:
  struct Character {
    std::size_t at = 0;
    BytesView text;
    std::size_t unit = 0;              ///< Its first.
    std::string hole;                  ///< The hole before it, as it is shown.
    std::optional<std::string> shown;  ///< If it is part of a word that varies as a whole.
  };

  bool is_small() const { return !whole_.is_dear() && text_.size() <= longest_for_signs; }

  /// Names that must differ are reduced to any letters, so those that are free are left out. A
  /// wrong value often hangs on a number and a length together, which no reduction brings to one
  /// form. So for a value, numbers, holes and the commas between them are left out too.
  Bytes place() const {
    const bool is_value = is_about_values(whole_.core_.symptom);
    Bytes place;
    for (const Character& each : characters_) {
      const ByteClass kind = class_of(each.text[0]);
      const bool is_name = units_[each.unit].values['z'] && is_alphanumeric(each.text[0]) &&
                           kind != ByteClass::digit;
      if (!is_value) place += each.hole;
      if (is_name ||
          (is_value && (kind == ByteClass::digit || (each.text == "," && !each.hole.empty()))))
        continue;
      const ByteSet& values = units_[each.unit].values;
      const bool is_any_wide = each.text.size() > 2 && values[0x80] && values[0xbf];
      place += is_any_wide || (is_value && kind == ByteClass::high) ? "é" : each.text;
    }
    return skeleton_of(place);
  }

  /// All that are in no node of the grammar that is a hole.
  void list_characters() {
    const Language* language = tree_.language(branch_);
    const std::vector<TreeNode>& nodes = tree_.nodes(branch_);
    auto node = nodes.begin();
    for (std::size_t at = 0; at < text_.size();) {
      for (; node != nodes.end() && node->begin <= at; ++node) {
        if (node->begin < at || node->slot == 0 || whole_.is_dear()) continue;
        // Something must be left to know it by.
        if (node->end == text_.size() &&
            std::ranges::all_of(characters_, is_alphanumeric,
                                [](auto& each) { return each.text[0]; }))
          continue;
        const std::vector<Bytes> texts = language->stand_ins(node->slot);
        if (texts.back().size() < 2 || !whole_.is_hole(branch_, at, node->end, texts)) continue;
        last_hole_ += fmt::format("<{}>", language->slot_name(node->slot));
        at = node->end;
      }
      if (at == text_.size()) break;
      const BytesView character = character_at(text_, at);
      characters_.push_back({at, character, units_.size(), std::exchange(last_hole_, {})});
      for (const unsigned char byte : character) units_.push_back({ByteSet().set(byte)});
      if (!characters_.back().hole.empty()) units_[characters_.back().unit].gap.set();
      at += character.size();
    }
  }

  /// Lets any word or number of at least this length stand there.
  void free_word(BytesView word, const ByteSet& values, const std::string& shown) {
    const std::size_t begin = word.data() - text_.data();
    for (Character& each : characters_) {
      if (each.at > begin && each.at <= begin + word.size()) units_[each.unit].gap |= values;
      if (each.at < begin || each.at >= begin + word.size()) continue;
      units_[each.unit].values |= values;
      each.shown = each.at == begin ? shown : "";
    }
  }

  /// To change a key that a query names would only break the link between the two.
  void free_shared_words() {
    for (const BytesView word : words_in(text_)) {
      const Edit edit = renaming(tree_, word, word.starts_with('0') ? "7" : "zq");
      if (edit.size() < 2 || edit.front().branch == edit.back().branch ||
          whole_.run({{edit}})[0] != Generaliser::Result::shows) {
        continue;
      }
      free_word(word, implied_by({"z", "Z", "0", "7", "4", "ü"}), "<word>");
    }
  }

  /// A number or a name may be past some limit. Any longer one is too, though no change of one
  /// character would cure that.
  void find_limits() {
    for (const Character& each : characters_) {
      const ByteClass kind = class_of(each.text[0]);
      const auto in_word = [&](char c) { return class_of(c) == kind; };
      if (!is_alphanumeric(each.text[0]) || (each.at > 0 && in_word(text_[each.at - 1]))) continue;
      const BytesView rest = BytesView(text_).substr(each.at);
      const BytesView word = rest.substr(0, std::ranges::find_if_not(rest, in_word) - rest.begin());
      if (word.size() < 3) continue;
      const char plain = kind == ByteClass::digit ? '1' : 'z';
      const auto change = [&](std::size_t size) {
        return Edit{{branch_, each.at, each.at + word.size(), tree_.hold(Bytes(size, plain))}};
      };
      if (whole_.run({{change(word.size() + 1)}})[0] != Generaliser::Result::shows) continue;
      const Pattern::Repair repair{need_, RepairPlace::word, each.unit, {plain}};
      if (whole_.run({{change(1), repair}})[0] != Generaliser::Result::cured) continue;
      free_word(word, members_of(kind),
                kind == ByteClass::digit ? fmt::format("<{} or longer>", word)
                                         : fmt::format("<{} or more letters>", word.size()));
    }
  }

  Generaliser::Change change(const Character* each, RepairPlace place, BytesView with) const {
    const std::size_t at = each != nullptr ? each->at : text_.size();
    const std::size_t size = place == RepairPlace::character ? each->text.size() : 0;
    const Range range = place == RepairPlace::word ? word_around(text_, at) : Range{at, at + size};
    return {{{branch_, range.begin, range.end, with}},
            Pattern::Repair{need_, place, each != nullptr ? each->unit : 0, Bytes(with)}};
  }

  /// Tries to delete each character, to replace it, and to put more before it.
  void vary() {
    struct Trial {
      const Character* character;
      RepairPlace place;
      BytesView with;
    };
    std::vector<Trial> trials;
    const auto add = [&](const Character* each, RepairPlace place, Samples samples) {
      if (whole_.is_dear()) samples.resize(1);
      for (const BytesView sample : samples) trials.push_back({each, place, sample});
    };
    // The last characters are the least likely to be shared with a sibling that starts alike.
    for (auto each = characters_.rbegin(); each != characters_.rend(); ++each) {
      if (each->shown) continue;
      add(&*each, RepairPlace::character, {""});
      add(&*each, RepairPlace::character, samples_for(each->text));
      if (!is_small()) continue;
      if (is_alphanumeric(each->text[0])) {
        if (class_of(each->text[0]) == ByteClass::digit) continue;
        add(&*each, RepairPlace::character,
            {tree_.hold({static_cast<char>(each->text[0] ^ ('a' - 'A'))})});
        continue;
      }
      for (const char& sign : signs) add(&*each, RepairPlace::character, {{&sign, 1}});
    }
    for (const Character& each : characters_) {
      const bool starts_word =
          is_alphanumeric(each.text[0]) &&
          (each.at == 0 || class_of(text_[each.at - 1]) != class_of(each.text[0]));
      if (!each.shown && starts_word && word_around(text_, each.at).size() > 1)
        add(&each, RepairPlace::word, {"0"});
      if (!each.shown) add(&each, RepairPlace::before, {"z", "7", "4", " "});
    }
    add(nullptr, RepairPlace::end, {"z", "7"});

    std::vector<Generaliser::Change> changes;
    changes.reserve(trials.size());
    for (const auto& [each, place, with] : trials) changes.push_back(change(each, place, with));
    const std::vector<Generaliser::Result> results = whole_.run(changes);
    std::map<std::pair<const Character*, RepairPlace>, std::set<BytesView>> showing;
    for (std::size_t index = 0; index < trials.size(); ++index) {
      const auto& [each, place, with] = trials[index];
      if (results[index] == Generaliser::Result::shows && !with.empty())
        showing[{each, place}].insert(with);
    }
    for (const Character& each : characters_) {
      widen(each, implied_by(showing[{&each, RepairPlace::character}]),
            implied_by(showing[{&each, RepairPlace::before}]));
    }
  }

  void widen(const Character& each, const ByteSet& values, ByteSet gap) {
    const ByteSet high = members_of(ByteClass::high);
    for (std::size_t byte = 0; byte < each.text.size(); ++byte) {
      units_[each.unit + byte].values |= byte == 0 ? values : values & high;
    }
    if (const std::size_t next = each.unit + each.text.size();
        (values & high).any() && next < units_.size()) {
      units_[next].gap |= high;
    }
    if (gap['7']) gap.set('0');
    if (gap[' ']) gap.set('\t').set('\n').set('\r');
    // Where there is room for a letter there is for most things, but a sign may end what it opened.
    if (gap['z'] && each.at > 0) {
      gap.set();
      for (const char sign : {text_[each.at - 1], text_[each.at]}) {
        if (class_of(sign) == ByteClass::punctuation) gap.reset(sign);
      }
    }
    units_[each.unit].gap |= gap;
  }

  void try_signs() {
    std::vector<Generaliser::Change> changes;
    for (const char& sign : signs) {
      changes.push_back(change(nullptr, RepairPlace::end, {&sign, 1}));
      for (const Character& each : characters_) {
        if (!each.shown) changes.push_back(change(&each, RepairPlace::before, {&sign, 1}));
      }
    }
    whole_.run(changes);
  }

  Generaliser& whole_;
  const InputTree& tree_;
  std::size_t branch_;
  const Bytes& text_;
  std::size_t need_;
  std::vector<Character> characters_;
  std::vector<Pattern::Unit> units_;
  std::string last_hole_;
};

std::string Generaliser::add_characters(std::size_t branch) {
  const Bytes& text = tree().text(branch);
  if (text.size() <= largest_to_simplify) return CharacterSearch(*this, branch).find();
  found_.place += skeleton_of(text) + '\n';
  // Without this need, the other branches would match too much.
  found_.pattern.needs.push_back({tree().branches()[branch].name});
  return text;
}

}  // namespace outvote
