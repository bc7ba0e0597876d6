// The file is edited as text, since writing a parsed document out would lose people's comments.

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "core/model/error.h"
#include "core/model/files.h"
#include "oracle/spec/rulings_file.h"
#include "reports/text/text.h"
#include "transports/process/descriptor.h"

namespace outvote {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view preamble =
    "# Decisions that override the vote. `outvote rule` adds to this file, and you may edit it.\n";

bool holds(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// Whether a reader of the file would see all that is in it.
bool is_readable(BytesView bytes) {
  Bytes text(bytes);
  std::erase(text, '\r');
  return is_utf8(bytes) && printable_lines(text) == text;
}

std::string escaped_string(std::string_view text) {
  std::string out = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') {
      out.append({'\\', c});
    } else if (c == '\n') {
      out += "\\n";
    } else if (static_cast<std::uint8_t>(c) < ' ' || c == '\x7f') {
      out += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      out += c;
    }
  }
  return out + '"';
}

/// In the form that needs the fewest escapes. `text` must be UTF-8.
std::string toml_string(std::string_view text) {
  // An editor may well strip a space at the end of a line, or turn a tab into spaces.
  const bool fragile = text.find_first_of("\r\t") != std::string_view::npos || holds(text, " \n");
  if (fragile || !is_readable(text)) return escaped_string(text);
  if (holds(text, "\n")) {
    const bool fits = !holds(text, "'''") && !text.ends_with('\'');
    return fits ? fmt::format("'''\n{}'''", text) : escaped_string(text);
  }
  const bool needs_escapes = text.find_first_of("\"\\") != std::string_view::npos;
  return needs_escapes && !holds(text, "'") ? fmt::format("'{}'", text) : escaped_string(text);
}

std::string toml_list(const std::vector<std::string>& texts) {
  std::string items;
  for (const std::string& text : texts) {
    items.append(items.empty() ? "" : ", ").append(toml_string(text));
  }
  return "[" + items + "]";
}

/// Under `key` if all are readable, or else under `key`_hex.
std::string bytes_line(std::string key, std::vector<Bytes> values) {
  if (values.empty()) return {};
  if (!std::all_of(values.begin(), values.end(), is_readable)) {
    key += "_hex";
    for (Bytes& value : values) value = to_hex(value);
  }
  return fmt::format("{} = {}\n", key,
                     values.size() == 1 ? toml_string(values[0]) : toml_list(values));
}

std::string text_line(std::string_view key, const std::string& text) {
  if (text.empty()) return {};
  if (!is_utf8(text)) throw Error(fmt::format("a ruling's {} must be UTF-8 text", key));
  return fmt::format("{} = {}\n", key, toml_string(text));
}

std::string answer_lines(const std::vector<Answer>& answers) {
  std::vector<Bytes> values;
  std::vector<Bytes> refusals;
  for (const Answer& answer : answers) {
    (answer.status == Status::ok ? values : refusals).push_back(answer.value);
  }
  const bool any_refusal = std::count(refusals.begin(), refusals.end(), "") > 0;
  return bytes_line("answer", values) +
         (any_refusal ? "refused = true\n" : bytes_line("refused", refusals));
}

std::string list_line(std::string_view key, const std::vector<std::string>& texts) {
  return texts.empty() ? "" : fmt::format("{} = {}\n", key, toml_list(texts));
}

std::string scope_lines(const Ruling& ruling) {
  if (ruling.scope == Ruling::Scope::inputs) {
    return text_line("part", ruling.inputs.part) + text_line("matches", ruling.inputs.matches) +
           text_line("uses", ruling.inputs.uses) + text_line("error", ruling.inputs.error) +
           text_line("field", ruling.inputs.field);
  }
  std::string text;
  if (ruling.scope == Ruling::Scope::finding) {
    text = text_line("covers", "finding");
    if (is_utf8(ruling.trigger)) text += text_line("trigger", ruling.trigger);
  }
  const Case& subject = ruling.subject;
  return text + (subject.is_sequence() ? text_line("steps", subject.input)
                                       : bytes_line("input", {subject.input}));
}

std::string entry_text(const FiledRuling& ruling) {
  std::string text = "[[ruling]]\n" + text_line("finding", ruling.finding);
  text += text_line("kind", std::string(ruling_word(ruling.kind)));
  text += text_line("same_as", ruling.same_as);
  text += scope_lines(ruling) + list_line("for", ruling.only) + answer_lines(ruling.answers);
  text += list_line("right", ruling.right) + list_line("any_order", ruling.unordered);
  if (ruling.blamed) text += fmt::format("blamed = {}\n", toml_list(*ruling.blamed));
  text += list_line("symptoms", ruling.symptoms);
  if (ruling.tries > 1) text += fmt::format("tries = {}\n", ruling.tries);
  return text + text_line("reason", ruling.reason) + text_line("cite", ruling.citation) +
         text_line("link", ruling.link) + list_line("seen", ruling.seen);
}

/// Where the string that opens at `start` ends. The text is valid TOML.
std::size_t end_of_string(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const std::string triple(3, quote);
  const bool is_long = text.substr(start).starts_with(triple);
  const std::string_view close = std::string_view(triple).substr(0, is_long ? 3 : 1);
  std::size_t at = start + close.size();
  while (at < text.size() && !text.substr(at).starts_with(close)) {
    at += quote == '"' && text[at] == '\\' ? 2 : 1;
  }
  // A long string's content may end in quotes.
  return is_long ? std::min(text.find_first_not_of(quote, at), text.size()) : at + 1;
}

/// What is left of an entry once its heading and keys are gone.
struct Remains {
  std::string comments;  ///< Those among its keys, each on a line.
  std::string tail;      ///< All that follows its last key, which is mostly about the next entry.
};

Remains remains_of(std::string_view entry) {
  Remains remains;
  std::string pending;
  std::size_t end_of_keys = 0;
  for (std::size_t at = 0; at < entry.size();) {
    const char c = entry[at];
    const std::size_t end_of_line = std::min(entry.find('\n', at), entry.size() - 1) + 1;
    if (c == '#') {
      (at < end_of_keys ? remains.comments : pending) += entry.substr(at, end_of_line - at);
      at = end_of_line;
    } else if (c == ' ' || c == '\t' || c == '\n') {
      ++at;
    } else {
      at = c == '"' || c == '\'' ? end_of_string(entry, at) : at + 1;
      end_of_keys = std::min(entry.find('\n', at), entry.size() - 1) + 1;
      remains.comments += std::exchange(pending, {});
    }
  }
  remains.tail = entry.substr(end_of_keys);
  return remains;
}

std::size_t start_of_line(std::string_view text, std::size_t line) {
  std::size_t at = 0;
  while (--line > 0) at = text.find('\n', at) + 1;
  return at;
}

/// Waits until no other outvote edits `file`, and keeps them out while the result lives. The lock
/// is on the folder, since each edit replaces the file.
Descriptor lock_for_editing(const fs::path& file) {
  const fs::path folder = fs::weakly_canonical(fs::absolute(file)).parent_path();
  std::error_code ignored;  // Writing the file fails too, and says why.
  fs::create_directories(folder, ignored);
  Descriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock) TEMP_FAILURE_RETRY(flock(lock.get(), LOCK_EX));
  return lock;
}

/// Puts `replacement` in the place of the entries with the scope of `like`, or at the end if there
/// are none.
bool edit(const PanelConfig& panel, const Ruling& like, std::string replacement) {
  const fs::path& file = panel.rulings;
  const Descriptor lock = lock_for_editing(file);
  const std::vector<RulingEntry> entries = load_ruling_entries(panel);
  const bool exists = fs::exists(file);
  std::string text = exists ? read_text_file(file) : std::string(preamble);
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  bool found = false;
  std::size_t end = text.size();
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    const std::size_t start = start_of_line(text, entry->line);
    if (text.compare(text.find_first_not_of(" \t", start), 2, "[[") != 0) {
      throw Error(
          fmt::format("{}:{}: outvote can edit this file only if each ruling has a "
                      "[[ruling]] heading",
                      file.string(), entry->line));
    }
    if (same_scope(entry->ruling, like)) {
      const Remains remains = remains_of(std::string_view(text).substr(start, end - start));
      text.replace(start, end - start,
                   remains.comments + std::exchange(replacement, {}) + remains.tail);
      found = true;
    }
    end = start;
  }
  if (!found && replacement.empty()) return false;
  if (!found) text += (text.empty() || text.ends_with("\n\n") ? "" : "\n") + replacement;
  if (exists && holds(read_file(file), "\r\n")) {
    for (std::size_t at = 0; (at = text.find('\n', at)) != std::string::npos; at += 2) {
      text.insert(at, 1, '\r');
    }
  }
  write_file(exists ? fs::canonical(file) : file, text);
  return found;
}

}  // namespace

bool save_ruling(const PanelConfig& panel, const FiledRuling& ruling) {
  return edit(panel, ruling, entry_text(ruling));
}

bool remove_ruling(const PanelConfig& panel, const Ruling& like) {
  return edit(panel, like, "");
}

}  // namespace outvote
