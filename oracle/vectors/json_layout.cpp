// Vectors in JSON files: an object each, or an array of objects.

#include <fmt/core.h>

#include <algorithm>

#include "core/json/document.h"
#include "core/json/escape.h"
#include "core/json/pointer.h"
#include "core/model/error.h"
#include "core/model/files.h"
#include "oracle/vectors/layouts.h"

namespace outvote {
namespace {

bool is_prefix(const std::string& pick) {
  return !pick.empty() && !pick.starts_with('/');
}

std::string_view prefix_of(const std::string& pick) {
  return std::string_view(pick).substr(0, pick.size() - 1);
}

/// Whether `pick` takes the member `key`, or something inside it.
bool touches(const std::string& pick, const Bytes& key) {
  if (is_prefix(pick)) return key.starts_with(prefix_of(pick));
  return pick.empty() || json::split_pointer(pick).front() == key;
}

void add_member(std::string& members, BytesView key, json::Value value) {
  members += fmt::format(R"({}"{}":{})", members.empty() ? "" : ",", json::escape(key),
                         json::write(value));
}

/// Takes one vector apart.
class Picker {
 public:
  Picker(json::Value vector, const VectorsConfig& config) : vector_(vector), config_(config) {}

  /// The pick for the expected answer. Nothing if it finds none here.
  std::optional<std::string> expected_pick() const {
    std::vector<std::string> picks = {"expected-*", "expected_*", "/expected", "/output"};
    if (config_.expected) picks = {*config_.expected};
    for (const std::string& pick : picks) {
      if (take(pick)) return pick;
    }
    return std::nullopt;
  }

  Expectation expectation(const std::string& pick) const {
    return Expectation::value(take(pick).value_or(""));
  }

  /// Whether it says `"refused": true`, in place of an expected answer.
  bool is_refusal() const {
    const std::optional<json::Value> refused = vector_.find("/refused");
    return refused && refused->text() == "true";
  }

  Bytes input(const std::string& expected_pick) const {
    if (config_.input) {
      if (std::optional<Bytes> input = take(*config_.input)) return std::move(*input);
      throw Error(fmt::format("it has no input at '{}'", *config_.input));
    }
    if (!is_prefix(expected_pick)) {
      if (std::optional<Bytes> input = take("/input")) return std::move(*input);
    }
    const std::vector<std::string> omit = config_.omit.value_or(std::vector<std::string>{"name"});
    std::string members;
    for (const json::Value member : vector_) {
      const Bytes key = member.key();
      const bool omitted = std::find(omit.begin(), omit.end(), key) != omit.end();
      if (!omitted && !touches(expected_pick, key)) add_member(members, key, member);
    }
    if (members.empty()) throw Error("it has no input");
    return "{" + members + "}";
  }

 private:
  std::optional<Bytes> take(const std::string& pick) const {
    if (!is_prefix(pick)) {
      const std::optional<json::Value> value = vector_.find(pick);
      return value ? std::optional(decode(*value, pick)) : std::nullopt;
    }
    std::string members;
    for (const json::Value member : vector_) {
      const Bytes key = member.key();
      if (touches(pick, key)) add_member(members, key.substr(prefix_of(pick).size()), member);
    }
    return members.empty() ? std::nullopt : std::optional("{" + members + "}");
  }

  Bytes decode(json::Value value, const std::string& pick) const {
    if (value.kind() != json::Kind::string || config_.strings == "json") return json::write(value);
    Bytes text = value.string();
    if (config_.strings != "hex") return text;
    std::optional<Bytes> bytes = from_hex(text.substr(text.starts_with("0x") ? 2 : 0));
    if (!bytes) throw Error(fmt::format("the string at '{}' is not hex", pick));
    return std::move(*bytes);
  }

  json::Value vector_;
  const VectorsConfig& config_;
};

/// Nothing if `value` has no expected answer.
std::optional<TestVector> read_vector(json::Value value, const std::string& name,
                                      const VectorsConfig& config) {
  if (value.kind() != json::Kind::object) return std::nullopt;
  try {
    const Picker picker(value, config);
    const std::optional<std::string> pick = picker.expected_pick();
    if (!pick && !picker.is_refusal()) return std::nullopt;
    return TestVector{name,
                      Case::of(picker.input(pick.value_or("/refused"))),
                      {pick ? picker.expectation(*pick) : Expectation::refusal()}};
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", name, error.what()));
  }
}

std::vector<TestVector> read_array(json::Value array, const std::string& file,
                                   const VectorsConfig& config) {
  std::vector<TestVector> vectors;
  std::optional<std::string> incomplete;
  std::size_t index = 0;
  for (const json::Value element : array) {
    std::string name = fmt::format("{}[{}]", file, index++);
    if (const std::optional<json::Value> own = element.find("/name");
        own && own->kind() == json::Kind::string) {
      name += " " + own->string();
    }
    if (std::optional<TestVector> vector = read_vector(element, name, config)) {
      vectors.push_back(std::move(*vector));
    } else if (!incomplete) {
      incomplete = name;
    }
  }
  if (incomplete && !vectors.empty()) {
    throw Error(fmt::format("{}: it has no expected answer, unlike the others", *incomplete));
  }
  return vectors;
}

std::vector<TestVector> read_json_file(const std::string& file, const VectorsConfig& config) {
  const std::string text = read_text_file(file);
  json::Document document;
  if (!document.parse(text)) {
    const std::string_view before = std::string_view(text).substr(0, document.problem().offset);
    throw Error(fmt::format("{}:{}: not valid JSON: {}", file,
                            1 + std::count(before.begin(), before.end(), '\n'),
                            document.problem().cause));
  }
  if (document.root().kind() == json::Kind::array) return read_array(document.root(), file, config);
  std::optional<TestVector> vector = read_vector(document.root(), file, config);
  if (!vector) return {};
  return {std::move(*vector)};
}

}  // namespace

std::vector<TestVector> read_json_vectors(FileList& files, const VectorsConfig& config) {
  // Where names tell inputs apart, the files left over are inputs too, and need not be JSON.
  const bool by_name = !config.accept.empty() || !config.refuse.empty() || !config.either.empty();
  if (by_name && !config.expected && config.layout.empty()) return {};
  std::vector<TestVector> vectors;
  FileList others;
  for (std::filesystem::path& file : files) {
    std::vector<TestVector> found;
    if (file.extension() == ".json") found = read_json_file(file.string(), config);
    if (found.empty()) others.push_back(std::move(file));
    for (TestVector& vector : found) vectors.push_back(std::move(vector));
  }
  files = std::move(others);
  return vectors;
}

}  // namespace outvote
