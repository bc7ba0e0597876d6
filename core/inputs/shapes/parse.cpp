#include <fmt/core.h>

#include <span>

#include "core/inputs/shapes/grammar.h"
#include "core/inputs/shapes/holes.h"
#include "core/inputs/shapes/names.h"
#include "core/inputs/shapes/words.h"
#include "core/model/error.h"
#include "core/model/nearest.h"

namespace outvote::shapes {
namespace {

constexpr std::size_t largest_file = std::size_t{1} << 20;

struct Line {
  std::string_view text;  ///< Without blanks at its end.
  std::size_t number = 0;

  bool is_blank() const { return text.empty(); }
  bool is_comment() const { return trim(text).starts_with('#'); }
};

using Lines = std::span<const Line>;
using Words = std::vector<std::string_view>;

std::vector<Line> split_lines(std::string_view text) {
  std::vector<Line> lines;
  while (!text.empty()) {
    const std::string_view line = take_until(text, '\n');
    lines.push_back({line.substr(0, line.find_last_not_of(blanks) + 1), lines.size() + 1});
  }
  return lines;
}

std::size_t column_after(std::size_t column, char blank) {
  constexpr std::size_t tab_stop = 8;
  return blank == '\t' ? (column / tab_stop + 1) * tab_stop : column + 1;
}

std::size_t column_of(const Line& line) {
  std::size_t column = 0;
  for (const char blank : indentation(line.text)) {
    column = column_after(column, blank);
  }
  return column;
}

/// A line, and the lines below it that are indented further.
struct Section {
  Line head;
  std::vector<Line> body;
};

std::vector<Section> split_sections(Lines lines) {
  std::vector<Section> sections;
  for (const Line& line : lines) {
    const bool in_body =
        !sections.empty() && (line.is_blank() || column_of(line) > column_of(sections.back().head));
    if (in_body) {
      sections.back().body.push_back(line);
    } else if (!line.is_blank() && !line.is_comment()) {
      sections.push_back({.head = line, .body = {}});
    }
  }
  return sections;
}

/// Without blank lines at either end, and without the indentation that all lines share.
std::vector<Line> text_block(Lines lines) {
  while (!lines.empty() && lines.front().is_blank()) lines = lines.subspan(1);
  while (!lines.empty() && lines.back().is_blank()) lines = lines.first(lines.size() - 1);
  std::size_t margin = SIZE_MAX;
  for (const Line& line : lines) {
    if (!line.is_blank()) margin = std::min(margin, column_of(line));
  }
  std::vector<Line> block(lines.begin(), lines.end());
  for (Line& line : block) {
    for (std::size_t column = 0; column < margin && !line.is_blank(); line.text.remove_prefix(1)) {
      column = column_after(column, line.text[0]);
    }
  }
  return block;
}

bool is_shape_name(std::string_view name) {
  const auto is_allowed = [](char c) { return is_word_character(c) || c == '.' || c == '-'; };
  return is_word(name.substr(0, 1)) && std::ranges::all_of(name, is_allowed);
}

class Parser {
 public:
  explicit Parser(Grammar& grammar) : grammar_(grammar), names_(grammar) {}

  void read(Lines lines) {
    for (const Section& section : split_sections(lines)) {
      read_section(section);
    }
    if (grammar_.types.empty()) grammar_.fail(1, "no type; start one with a line like 'type Int'");
    names_.check();
  }

 private:
  void read_section(const Section& section) {
    const std::size_t line = section.head.number;
    const Words words = split_words(section.head.text);
    const std::string_view keyword = words[0];
    if (keyword == "type") {
      read_type(section, words);
    } else if (keyword == "prologue" || keyword == "epilogue") {
      const bool is_helper = keyword == "prologue" && words.size() > 2 && words[1] == "if";
      if (words.size() != 1 && !is_helper) {
        grammar_.fail(line, fmt::format("the text of the {} goes below it, indented", keyword));
      }
      if (is_helper) grammar_.helpers.push_back({{words.begin() + 2, words.end()}});
      std::string& text = is_helper               ? grammar_.helpers.back().text
                          : keyword == "prologue" ? grammar_.prologue
                                                  : grammar_.epilogue;
      for (const Line& next : text_block(section.body)) {
        text.append(next.text).push_back('\n');
      }
    } else if (keyword == "depth") {
      refuse_body(section, "'depth' takes no indented lines");
      grammar_.depth = read_number(words.size() == 2 ? words[1] : "", 1, max_depth, "depth", line);
    } else if (keyword == "holes") {
      refuse_body(section, "'holes' takes no indented lines");
      if (words.size() != 3) grammar_.fail(line, "'holes' takes two brackets, as in 'holes {{ }}'");
      brackets_ = {.open = std::string(words[1]), .close = std::string(words[2])};
    } else {
      const std::vector<std::string> keywords{"type", "prologue", "epilogue", "depth", "holes"};
      grammar_.fail(line, fmt::format("unknown keyword '{}'; the nearest is '{}'. A shape goes "
                                      "below its type, indented",
                                      keyword, nearest(keyword, keywords)));
    }
  }

  void read_type(const Section& section, const Words& words) {
    const std::size_t line = section.head.number;
    if (words.size() != 2 || !is_capitalised(words[1])) {
      grammar_.fail(line, "'type' takes one name, which starts with a capital, as in 'type Int'");
    }
    const std::size_t type = names_.define_type(words[1], line);
    for (const Section& part : split_sections(section.body)) {
      Shape shape = read_shape(part);
      grammar_.types[type].shapes.push_back(std::move(shape));
    }
    if (grammar_.types[type].shapes.empty()) {
      grammar_.fail(line, fmt::format("type '{}' has no shapes; indent them below it", words[1]));
    }
  }

  Shape read_shape(const Section& section) {
    const auto& [text, line] = section.head;
    const std::size_t mark = text.find_first_of(":=");
    if (mark == std::string_view::npos) {
      grammar_.fail(line, "expected a shape, as in 'name: text' or 'name = a | b'");
    }
    Shape shape = read_heading(split_words(text.substr(0, mark)), line);
    const std::string_view rest = trim(text.substr(mark + 1));
    if (text[mark] == '=') {
      Hole values;
      values.type = read_values(rest, section);
      shape.pieces.push_back({std::move(values)});
      return shape;
    }
    std::vector<Line> block{{rest, line}};
    if (rest.empty()) {
      block = text_block(section.body);
    } else {
      refuse_body(section,
                  "this line is indented further than the shape above; text of several "
                  "lines starts below the colon");
    }
    if (block.empty()) {
      grammar_.fail(line, fmt::format(R"(the shape has no text; write {}""{} if that is meant)",
                                      brackets_.open, brackets_.close));
    }
    read_pieces(block, shape);
    return shape;
  }

  Shape read_heading(const Words& words, std::size_t line) {
    Shape shape;
    shape.line = line;
    auto word = words.begin();
    // A lone "in" is a name: SQL has such an operator.
    const auto at_contexts = [&] {
      return words.end() - word > 1 && *word == "in" && is_lower_word(word[1]);
    };
    if (word != words.end() && is_shape_name(*word) && !at_contexts()) {
      shape.name = *word++;
      names_.define_shape(shape.name, line);
    }
    if (word != words.end() && (is_digit(word->front()) || word->front() == '-')) {
      shape.weight = read_number(*word++, 0, max_count, "weight", line);
    }
    if (at_contexts()) {
      for (++word; word != words.end() && is_lower_word(*word); ++word) {
        shape.contexts |= condition_bit(names_.use_condition(*word, line));
      }
    }
    if (word != words.end()) {
      grammar_.fail(line, fmt::format("unexpected '{}'; a shape starts with [name] [weight] "
                                      "[in context...] and then ':' or '='",
                                      *word));
    }
    return shape;
  }

  /// Returns a new type, which has a shape for each value.
  std::size_t read_values(std::string_view first, const Section& section) {
    std::vector<Line> lines{{first, section.head.number}};
    for (const Line& line : section.body) {
      if (!line.is_comment()) lines.push_back(line);
    }
    const std::size_t type = names_.add_unnamed_type(section.head.number);
    for (const Line& line : lines) {
      for (const std::string_view value : split_values(line.text, brackets_)) {
        Shape shape;
        shape.line = line.number;
        read_pieces({{value, line.number}}, shape);
        grammar_.types[type].shapes.push_back(std::move(shape));
      }
    }
    if (grammar_.types[type].shapes.empty()) {
      grammar_.fail(section.head.number, "no values follow '='");
    }
    return type;
  }

  void read_pieces(const std::vector<Line>& lines, Shape& shape) {
    PieceReader reader(grammar_, names_, brackets_, shape);
    for (const Line& line : lines) {
      reader.read_line(line.text, line.number);
    }
  }

  std::uint32_t read_number(std::string_view word, std::uint32_t least, std::uint32_t most,
                            std::string_view what, std::size_t line) const {
    const auto number = parse_integer(word);
    if (!number || *number < least || *number > most) {
      grammar_.fail(line, fmt::format("a {} is a whole number from {} to {}", what, least, most));
    }
    return static_cast<std::uint32_t>(*number);
  }

  void refuse_body(const Section& section, const std::string& message) const {
    for (const Line& line : section.body) {
      if (!line.is_blank() && !line.is_comment()) grammar_.fail(line.number, message);
    }
  }

  Grammar& grammar_;
  Names names_;
  Brackets brackets_;
};

}  // namespace

Grammar parse(std::string_view text, std::string origin) {
  Grammar grammar;
  grammar.origin = std::move(origin);
  if (text.size() > largest_file)
    throw Error(grammar.origin + ": a shapes file may be at most 1 MiB");
  Parser(grammar).read(split_lines(text));
  return grammar;
}

}  // namespace outvote::shapes
