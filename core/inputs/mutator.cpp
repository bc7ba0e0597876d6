#include "core/inputs/mutator.h"

#include <algorithm>
#include <array>

#include "core/inputs/characters.h"
#include "core/inputs/text_form.h"
#include "core/model/byte_class.h"

namespace outvote {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t max_steps = 256;
constexpr int most_attempts = 16;
/// Apart from each other, and from the features of generators.
constexpr std::uint64_t first_edit_feature = std::uint64_t{1} << 62;
constexpr std::uint64_t first_word_feature = std::uint64_t{1} << 63;

/// What an edit works on and with.
struct Workbench {
  Bytes& bytes;
  BytesView donor;
  const std::vector<Bytes>& dictionary;
  Random& random;
  const Omissions& omissions;

  /// One of `items` that is not left out, if it can. Their features count up from `first`.
  template <typename Items>
  const auto& pick_kept(const Items& items, std::uint64_t first) {
    std::size_t index = random.below(items.size());
    for (int left = Omissions::most_redraws; left > 0 && omissions.leave_out(first + index);
         --left) {
      index = random.below(items.size());
    }
    return items[index];
  }

  std::size_t gap() { return random.below(bytes.size() + 1); }
  char& any_byte() { return bytes[random.below(bytes.size())]; }

  /// A run within `source`, usually a short one.
  BytesView run_of(BytesView source) {
    source.remove_prefix(random.below(source.size()));
    const std::size_t limit = random.one_in(4) ? source.size() : 8;
    return source.substr(0, 1 + random.below(std::min(limit, source.size())));
  }

  /// The letters and digits around some byte of `source`, or else that byte alone.
  BytesView word_of(BytesView source) {
    std::size_t begin = random.below(source.size());
    if (source.empty() || !is_alphanumeric(source[begin])) return source.substr(begin, 1);
    while (begin > 0 && is_alphanumeric(source[begin - 1])) --begin;
    source.remove_prefix(begin);
    return {source.begin(), std::ranges::find_if_not(source, is_alphanumeric)};
  }

  /// With its line end.
  BytesView line_of(BytesView source) {
    const std::size_t end = std::min(source.find('\n', random.below(source.size())), source.size());
    const std::size_t begin = source.substr(0, end).rfind('\n') + 1;
    return source.substr(begin, end + 1 - begin);
  }

  /// `part` is a view of the bytes.
  void replace(BytesView part, BytesView text) {
    bytes.replace(part.data() - bytes.data(), part.size(), text);
  }

  char new_byte() {
    constexpr std::string_view edges = "\0\1\t\n\r \x7f\x80\xff"sv;
    switch (random.below(4)) {
      case 0:
        return random.pick(edges);
      case 1:
        return static_cast<char>(' ' + random.below(95));
      case 2:
        if (!donor.empty()) return random.pick(donor);
        [[fallthrough]];
      default:
        return static_cast<char>(random.next());
    }
  }

  /// Inserts `text`, or writes it over what is there.
  void place(BytesView text) {
    const std::size_t at = gap();
    bytes.replace(at, random.one_in(3) ? text.size() : 0, text);
  }
};

void insert_byte(Workbench& bench) {
  const char byte = bench.new_byte();
  bench.bytes.insert(bench.gap(), 1, byte);
}

void set_byte(Workbench& bench) {
  const char byte = bench.new_byte();
  bench.any_byte() = byte;
}

void flip_bit(Workbench& bench) {
  char& byte = bench.any_byte();
  byte = static_cast<char>(byte ^ 1 << bench.random.below(8));
}

void nudge_byte(Workbench& bench) {
  char& byte = bench.any_byte();
  const int distance = 1 + static_cast<int>(bench.random.below(4));
  byte = static_cast<char>(bench.random.one_in(2) ? byte + distance : byte - distance);
}

void swap_bytes(Workbench& bench) {
  char& first = bench.any_byte();
  std::swap(first, bench.any_byte());
}

void erase_run(Workbench& bench) {
  const BytesView run = bench.run_of(bench.bytes);
  bench.bytes.erase(run.data() - bench.bytes.data(), run.size());
}

void copy_run(Workbench& bench) {
  bench.place(bench.run_of(bench.bytes));
}

/// Reaches limits on length and nesting, which single edits would take too long to.
void repeat_run(Workbench& bench) {
  const BytesView run = bench.run_of(bench.bytes).substr(0, 8);
  const std::size_t at = run.data() - bench.bytes.data();
  const std::size_t size = run.size();
  const std::size_t copies = 1 + bench.random.below(bench.random.one_in(16) ? 300 : 3);
  bench.bytes.insert(at + size, copies * size, '\0');
  for (std::size_t i = at; i < at + copies * size; ++i) bench.bytes[i + size] = bench.bytes[i];
}

void splice_run(Workbench& bench) {
  bench.place(bench.run_of(bench.donor));
}

void splice_tail(Workbench& bench) {
  bench.bytes.resize(bench.gap());
  bench.bytes += bench.donor.substr(bench.random.below(bench.donor.size()));
}

void place_token(Workbench& bench) {
  if (bench.dictionary.empty()) return insert_byte(bench);
  bench.place(bench.pick_kept(bench.dictionary, first_word_feature));
}

/// Makes `a = false` of `a = true`, which an edit that ignores where words end seldom would.
void replace_word(Workbench& bench) {
  const BytesView word = bench.word_of(bench.bytes);
  const bool is_donors = bench.dictionary.empty() || bench.random.one_in(2);
  bench.replace(word, is_donors ? bench.word_of(bench.donor)
                                : bench.pick_kept(bench.dictionary, first_word_feature));
}

/// Two statements that are each right may clash, as two definitions of one name do.
void splice_line(Workbench& bench) {
  Bytes line(bench.line_of(bench.random.one_in(3) ? bench.bytes : bench.donor));
  const BytesView own = bench.line_of(bench.bytes);
  if (!own.ends_with('\n')) line.insert(0, 1, '\n');
  bench.replace(own.substr(own.size()), line);
}

void place_character(Workbench& bench) {
  Bytes character;
  append_utf8(character, draw_character(bench.random));
  const std::size_t at = bench.gap();
  bench.bytes.replace(at, bench.random.below(2), character);
}

/// Replaces a decimal number by one at the edge of an integer type.
void set_number(Workbench& bench) {
  constexpr std::array edges = {"0"sv,
                                "1"sv,
                                "127"sv,
                                "128"sv,
                                "255"sv,
                                "256"sv,
                                "65535"sv,
                                "65536"sv,
                                "2147483647"sv,
                                "2147483648"sv,
                                "4294967296"sv,
                                "9007199254740993"sv,
                                "9223372036854775807"sv,
                                "9223372036854775808"sv,
                                "18446744073709551615"sv,
                                "18446744073709551616"sv};
  constexpr std::string_view digits = "0123456789";
  const std::size_t first = bench.bytes.find_first_of(digits, bench.gap());
  if (first == Bytes::npos) return set_byte(bench);
  const std::size_t end = bench.bytes.find_first_not_of(digits, first);
  bench.bytes.replace(first, end - first, bench.random.pick(edges));
}

/// An edit that is listed twice is made twice as often. All but `insert_byte` need a byte to
/// work on.
constexpr std::array edits = {insert_byte, insert_byte,     set_byte,     set_byte,    flip_bit,
                              nudge_byte,  swap_bytes,      erase_run,    erase_run,   copy_run,
                              repeat_run,  splice_run,      splice_tail,  place_token, place_token,
                              set_number,  place_character, replace_word, splice_line, replace_word,
                              splice_line};

}  // namespace

void Mutator::mutate(Bytes& bytes, BytesView donor, Random& random,
                     const Omissions& omissions) const {
  if (form_ == TextForm::bytes) return edit(bytes, donor, random, omissions);
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    Bytes mutant = bytes;
    // Most edits of bytes break JSON, but only they reach into its strings and numbers.
    if (form_ == TextForm::json && random.one_in(4)) {
      edit_json(mutant, donor, random);
    } else {
      edit(mutant, donor, random, omissions);
      mend_utf8(mutant, random);
    }
    if (mutant != bytes && mutant.size() <= max_size_ && has_form(mutant, form_)) {
      bytes = std::move(mutant);
      return;
    }
  }
}

void Mutator::edit(Bytes& bytes, BytesView donor, Random& random,
                   const Omissions& omissions) const {
  Workbench bench{bytes, donor, dictionary_, random, omissions};
  // Half of the mutants have one edit: each further one makes a refusal by all more likely.
  for (int left = 8; left > 0; --left) {
    (bytes.empty() ? place_token : bench.pick_kept(edits, first_edit_feature))(bench);
    if (bytes.size() > max_size_) bytes.resize(max_size_);
    if (random.one_in(2)) break;
  }
}

void Mutator::mutate_steps(std::vector<Step>& steps, const Case& donor, Random& random,
                           const Omissions& omissions) const {
  const auto at = static_cast<std::ptrdiff_t>(random.below(steps.size()));
  const StepView other = donor.step(random.below(donor.step_count()));
  const std::uint64_t choice = random.below(4);
  // A first `call` sets up the state that the others read, so it stays first.
  const bool is_call = steps[at].verb == Verb::call;
  const bool sets_up = is_call && at == 0;
  if (choice == 0 && steps.size() > 1 && !sets_up) {
    steps.erase(steps.begin() + at);
  } else if (choice == 1 && steps.size() < max_steps) {
    const std::uint64_t after = sets_up ? 1 : random.below(2);
    steps.insert(steps.begin() + at + after, Step{other.verb, Bytes(other.payload)});
  } else {
    // A call keeps its name: one that nobody knows would only be skipped.
    Bytes& payload = steps[at].payload;
    const std::size_t name_size = is_call ? payload.find(' ') + 1 : 0;
    Bytes argument = payload.substr(name_size);
    mutate(argument, other.payload, random, omissions);
    payload.replace(name_size, Bytes::npos, argument);
  }
}

void Mutator::mutate(const Case& parent, const Case& donor, Random& random, Case& out,
                     const Omissions& omissions) const {
  if (parent.is_sequence()) {
    std::vector<Step> steps = parent.steps;
    mutate_steps(steps, donor, random, omissions);
    out = Case::sequence(std::move(steps));
    return;
  }
  out.steps.clear();
  out.generator.reset();
  out.choices.clear();
  out.input = parent.input;
  mutate(out.input, donor.step(0).payload, random, omissions);
}

}  // namespace outvote
