#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/model/case_parts.h"
#include "core/model/nearest.h"
#include "oracle/panel/case_form.h"
#include "oracle/panel/sections.h"
#include "oracle/panel/table.h"
#include "oracle/spec/rulings_file.h"
#include "voting/judge.h"
#include "voting/rulings/field_ruling.h"
#include "voting/rulings/known_symptoms.h"

namespace outvote {
namespace {

using Kind = Ruling::Kind;
using Scope = Ruling::Scope;

Bytes read_hex(const Setting& setting) {
  std::string digits = setting.string();
  std::erase_if(digits, [](char c) { return c == ' ' || c == '\t' || c == '\n'; });
  std::optional<Bytes> bytes = from_hex(digits);
  if (!bytes) setting.fail(fmt::format("{} must be pairs of hex digits", setting.key));
  return std::move(*bytes);
}

Case read_subject(const Table& entry) {
  const Setting* given = nullptr;
  for (const std::string_view key : {"input", "input_hex", "steps"}) {
    const Setting* setting = entry.find(key);
    if (setting == nullptr) continue;
    if (given != nullptr) {
      setting->fail(fmt::format("a ruling has one input, but both {} and {}", given->key, key));
    }
    given = setting;
  }
  if (given == nullptr) {
    entry.fail("a ruling needs input, input_hex or steps; or for a class, matches, uses or error");
  }
  if (given->key == "input") {
    const std::optional<CaseParts> parts = split_parts(given->string());
    return Case::of(parts ? join_parts(*parts) : given->string());
  }
  if (given->key == "input_hex") return Case::of(read_hex(*given));
  const std::string& text = given->string();
  const Case steps = given->check([&] { return Case::parse(text, "line"); });
  if (!steps.is_sequence()) given->fail("steps must start with the line '#outvote steps'");
  return Case::sequence(steps.steps);
}

std::vector<Answer> read_answers(const Table& entry) {
  std::vector<Answer> answers;
  for (const Setting& item : entry.items("answer")) answers.push_back({Status::ok, item.string()});
  for (const Setting& item : entry.items("answer_hex")) {
    answers.push_back({Status::ok, read_hex(item)});
  }
  for (const Setting& item : entry.items("refused")) {
    if (item.type == Setting::Type::string) {
      answers.push_back({Status::error, item.string()});
    } else if (item.boolean()) {
      answers.push_back({Status::error});
    }
  }
  for (const Setting& item : entry.items("refused_hex")) {
    answers.push_back({Status::error, read_hex(item)});
  }
  return answers;
}

std::string read_id(const Table& entry, const Ruling& ruling) {
  const Setting* setting = entry.find("finding");
  if (setting == nullptr) {
    return ruling.scope == Scope::inputs ? id_of_class(ruling) : id_of_input(ruling.subject);
  }
  const std::string& id = setting->label();
  if (id.size() > 64 || id.find_first_not_of("0123456789abcdef") != std::string::npos) {
    setting->fail("finding must be a finding's id, in lower-case hex digits");
  }
  return id;
}

std::string read_regex(const Table& entry, std::string_view key) {
  const Setting* setting = entry.find(key);
  if (setting == nullptr) return {};
  if (setting->string().empty()) setting->fail(fmt::format("{} must not be empty", key));
  setting->check([&] { check_regex(setting->string()); });
  return setting->string();
}

void read_scope(const Table& entry, FiledRuling& ruling) {
  const Setting* uses = entry.find("uses");
  ruling.inputs = {read_regex(entry, "matches"), uses == nullptr ? "" : uses->label(),
                   read_regex(entry, "error")};
  if (const Setting* part = entry.find("part")) {
    if (ruling.inputs.matches.empty() && uses == nullptr) part->fail("part needs matches or uses");
    ruling.inputs.part = part->label();
  }
  if (const Setting* field = entry.find("field")) ruling.inputs.field = field->label();
  ruling.only = entry.labels("for");
  std::ranges::sort(ruling.only);
  if (ruling.inputs == InputClass{}) {
    ruling.subject = read_subject(entry);
    if (const Setting* covers = entry.find("covers")) {
      ruling.scope = covers->choice<Scope>({{"input", Scope::input}, {"finding", Scope::finding}});
    }
    return;
  }
  ruling.scope = Scope::inputs;
  for (const std::string_view key : {"input", "input_hex", "steps", "covers"}) {
    if (const Setting* setting = entry.find(key)) {
      setting->fail(fmt::format("a ruling with matches, uses, error or field takes no {}", key));
    }
  }
}

void check_kind(const Table& entry, const FiledRuling& ruling) {
  const std::string_view word = ruling_word(ruling.kind);
  const bool names_answers =
      !ruling.answers.empty() || !ruling.right.empty() || !ruling.unordered.empty();
  if ((ruling.kind == Kind::expect || ruling.kind == Kind::allow) && !names_answers) {
    entry.fail(fmt::format(R"(a ruling of kind "{}" needs answer, answer_hex or refused)", word));
  }
  if ((ruling.kind == Kind::invalid || ruling.kind == Kind::unsupported ||
       ruling.kind == Kind::same) &&
      names_answers) {
    entry.fail(fmt::format(R"(a ruling of kind "{}" names no answer)", word));
  }
  if (ruling.kind == Kind::expect && ruling.answers.size() + ruling.right.size() != 1) {
    entry.fail(R"(a ruling of kind "expect" names one answer; "allow" takes several)");
  }
  if (ruling.kind != Kind::known && ruling.blamed) {
    entry.require("blamed").fail(R"(blamed applies only to a ruling of kind "known")");
  }
  if (ruling.kind != Kind::known && !ruling.symptoms.empty()) {
    entry.require("symptoms").fail(R"(symptoms applies only to a ruling of kind "known")");
  }
  if (ruling.kind == Kind::unsupported && ruling.only.empty()) {
    entry.fail(R"(a ruling of kind "unsupported" needs for = "NAME")");
  }
  if ((ruling.kind == Kind::same) == ruling.same_as.empty()) {
    entry.fail(R"(a ruling of kind "same", and no other, needs same_as)");
  }
  if (ruling.kind == Kind::same && ruling.scope != Scope::finding) {
    entry.fail(R"(a ruling of kind "same" needs an input, and covers = "finding")");
  }
  if (!ruling.right.empty() && ruling.scope != Scope::inputs) {
    entry.require("right").fail("right applies only with matches, uses or error; give the answer");
  }
}

FiledRuling read_ruling(const Table& entry) {
  entry.allow_only(
      {"finding",     "kind",  "covers",    "trigger", "input",    "input_hex",  "steps",
       "matches",     "uses",  "error",     "for",     "answer",   "answer_hex", "refused",
       "refused_hex", "right", "any_order", "blamed",  "tries",    "seen",       "reason",
       "cite",        "link",  "part",      "same_as", "symptoms", "field"},
      "[[ruling]]");
  const auto text = [&](std::string_view key) {
    const Setting* setting = entry.find(key);
    return setting == nullptr ? std::string() : setting->string();
  };
  FiledRuling ruling;
  ruling.kind = entry.require("kind").choice<Kind>({{"expect", Kind::expect},
                                                    {"allow", Kind::allow},
                                                    {"known", Kind::known},
                                                    {"invalid", Kind::invalid},
                                                    {"unsupported", Kind::unsupported},
                                                    {"same", Kind::same}});
  read_scope(entry, ruling);
  ruling.finding = read_id(entry, ruling);
  ruling.trigger = text("trigger");
  ruling.same_as = text("same_as");
  ruling.answers = read_answers(entry);
  ruling.right = entry.labels("right");
  for (const Setting& path : entry.items("any_order")) {
    path.check([&] { check_path(path.string()); });
    ruling.unordered.push_back(path.string());
  }
  ruling.seen = entry.labels("seen");
  for (const Setting& line : entry.items("symptoms")) ruling.symptoms.push_back(line.string());
  ruling.reason = text("reason");
  ruling.citation = text("cite");
  ruling.link = text("link");
  if (entry.find("blamed") != nullptr) ruling.blamed = entry.labels("blamed");
  if (const Setting* tries = entry.find("tries")) {
    ruling.tries = static_cast<std::uint32_t>(tries->integer(1, max_tries));
  }
  check_kind(entry, ruling);
  if (const Setting* field = entry.find("field")) field->check([&] { check_field_ruling(ruling); });
  return ruling;
}

/// A ruling that lapsed in silence would hand the blame back to the vote.
void check_names(const RulingEntry& entry, const PanelConfig& panel) {
  const FiledRuling& ruling = entry.ruling;
  const std::vector<std::string> known = names_of(panel.implementations);
  std::vector<std::string> names = ruling.blamed.value_or(std::vector<std::string>());
  names.insert(names.end(), ruling.only.begin(), ruling.only.end());
  names.insert(names.end(), ruling.right.begin(), ruling.right.end());
  for (const std::string& line : ruling.symptoms) {
    const auto is_about = [&](const std::string& name) { return line.starts_with(name + ": "); };
    if (line != question_line && std::ranges::none_of(known, is_about))
      names.push_back(line.substr(0, line.find(": ")));
  }
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) > 0) continue;
    throw Error(fmt::format(
        R"({}:{}: this ruling names "{}", but {} has no such implementation; the nearest is "{}". )"
        "Change the name, or remove the ruling",
        panel.rulings.string(), entry.line, name, panel.file.string(), nearest(name, known)));
  }
}

}  // namespace

std::string_view ruling_word(Ruling::Kind kind) {
  constexpr std::array words = {"expect", "allow", "known", "invalid", "unsupported", "same"};
  return words.at(static_cast<std::size_t>(kind));
}

std::vector<RulingEntry> load_ruling_entries(const PanelConfig& panel) {
  const std::filesystem::path& file = panel.rulings;
  std::error_code ignored;
  if (std::filesystem::symlink_status(file, ignored).type() ==
      std::filesystem::file_type::not_found) {
    return {};
  }
  const Table root = Table::read(file);
  root.allow_only({"ruling"}, "a rulings file");
  std::vector<RulingEntry> entries;
  for (const Setting& item : root.items("ruling")) {
    entries.push_back(
        {read_ruling(item.table()), std::stoul(item.origin.substr(item.origin.rfind(':') + 1))});
    add_default_parts(entries.back().ruling.subject, panel.inputs.parts);
  }
  return entries;
}

std::vector<FiledRuling> load_rulings(const PanelConfig& panel) {
  std::vector<FiledRuling> rulings;
  for (RulingEntry& entry : load_ruling_entries(panel)) {
    if (panel.whole) check_names(entry, panel);
    std::erase_if(rulings,
                  [&](const FiledRuling& earlier) { return same_scope(earlier, entry.ruling); });
    rulings.push_back(std::move(entry.ruling));
  }
  return rulings;
}

}  // namespace outvote
