// A harness trusts Bowtie to send well-formed cases, and may die of any other. So a request is
// built from the parts of the input, and never holds the input as it is.

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "core/json/document.h"
#include "core/json/edit.h"
#include "core/json/escape.h"
#include "core/model/error.h"
#include "core/model/files.h"
#include "core/model/regex.h"
#include "transports/presets/options.h"
#include "transports/presets/templates/protocol.h"

namespace outvote::templates {
namespace {

using json::Kind;
using json::Value;

constexpr std::string_view usual_dialect = "https://json-schema.org/draft/2020-12/schema";
enum Greeting : std::uint8_t { start, dialect };

/// The schemas that the JSON Schema Test Suite expects to be served, from its folder `remotes`.
/// Nothing is served: they are sent along with a case, as its registry.
class Remotes {
 public:
  static constexpr std::string_view base = "http://localhost:1234/";

  Remotes() = default;
  /// Leaves out those for another dialect. Throws an Error that gives the cause alone.
  Remotes(const std::filesystem::path& folder, std::string_view dialect);

  bool empty() const { return schemas_.empty(); }
  /// A JSON object of those whose file names `schema` holds, and of those that they name in turn.
  std::string registry_for(std::string_view schema) const;

 private:
  struct Remote {
    std::string uri;
    std::string file_name;
    std::string text;
  };

  std::vector<Remote> schemas_;
};

/// Whether it lies in a folder such as draft7 or draft2020-12 that is not this dialect's.
bool is_for_another_draft(const std::string& path, std::string_view dialect) {
  static const Regex number(R"(/draft[-/]0?([\d-]+)/)");
  const std::optional<BytesView> own = number.extract(dialect);
  return own && path.starts_with("draft") && !path.starts_with(fmt::format("draft{}/", *own));
}

Remotes::Remotes(const std::filesystem::path& folder, std::string_view dialect) {
  if (dialect.ends_with('#')) dialect.remove_suffix(1);
  for (const std::filesystem::path& file : list_files(folder)) {
    json::Document document;
    const std::string path = file.lexically_relative(folder).generic_string();
    if (file.extension() != ".json" || is_for_another_draft(path, dialect)) continue;
    if (!document.parse(read_text_file(file))) throw Error(file.string() + " is not JSON");
    const std::optional<json::Value> named = document.root().find("/$schema");
    if (named && !named->string().starts_with(dialect)) continue;
    schemas_.push_back({std::string(base) + path, file.filename(), json::write(document.root())});
  }
  if (empty()) throw Error(folder.string() + " holds no schema of this dialect");
}

std::string Remotes::registry_for(std::string_view schema) const {
  std::string members;
  std::string naming(schema);
  std::vector<bool> taken(schemas_.size());
  for (std::size_t before = 0; before < naming.size();) {
    before = naming.size();
    for (std::size_t index = 0; index < schemas_.size(); ++index) {
      const Remote& remote = schemas_[index];
      if (taken[index] || naming.find(remote.file_name) == std::string::npos) continue;
      taken[index] = true;
      naming += remote.text;
      json::add_member(members, json::escape(remote.uri), remote.text);
    }
  }
  return "{" + members + "}";
}

bool same_dialect(std::string_view a, std::string_view b) {
  if (a.ends_with('#')) a.remove_suffix(1);
  if (b.ends_with('#')) b.remove_suffix(1);
  return a == b;
}

bool is_schema(Value value) {
  return value.kind() == Kind::object || value.kind() == Kind::boolean;
}

/// Only the characters of RFC 3986, and a scheme.
bool is_absolute_uri(std::string_view text) {
  const auto allowed = [](char c) {
    return c > ' ' && c < 0x7f && std::string_view("\"<>\\^`{|}").find(c) == std::string_view::npos;
  };
  const std::size_t colon = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
  return colon > 0 && colon < text.size() && text[colon] == ':' &&
         std::ranges::all_of(text, allowed);
}

bool is_registry(Value registry) {
  for (const Value entry : registry) {
    if (!is_absolute_uri(entry.key()) || !is_schema(entry)) return false;
  }
  return registry.kind() == Kind::object;
}

/// Those of Bowtie's cases or of the JSON Schema Test Suite's, or a lone one. None if any is amiss.
std::vector<Value> find_instances(Value subject) {
  if (const std::optional<Value> instance = subject.find("/instance")) return {*instance};
  const std::optional<Value> tests = subject.find("/tests");
  if (!tests || tests->kind() != Kind::array) return {};
  std::vector<Value> instances;
  for (const Value test : *tests) {
    std::optional<Value> instance = test.find("/instance");
    if (!instance) instance = test.find("/data");
    if (!instance) return {};
    instances.push_back(*instance);
  }
  return instances;
}

Script make_script(const std::string& dialect_uri, Status errored) {
  std::string uri;
  append_string_content(uri, dialect_uri);
  Script script{.handshake = {R"({"cmd":"start","version":1})",
                              R"({"cmd":"dialect","dialect":")" + uri + "\"}"},
                .farewell = R"({"cmd":"stop"})",
                .version = Path("/implementation/version"),
                .rules = {.id = Path("/seq"), .result = Path("/results")},
                .sample_is_valid = true};
  script.rules.marks = {Mark::parse("/skipped", Status::skip), Mark::parse("/errored", errored)};
  script.rules.part_marks = script.rules.marks;
  for (const char* message :
       {"/message", "/context/message", "/context/traceback", "/context/stderr"}) {
    script.rules.messages.emplace_back(message);
  }
  return script;
}

class Bowtie final : public Protocol {
 public:
  Bowtie(std::string dialect_uri, bool send_output, Status errored, Remotes remotes)
      : Protocol(make_script(dialect_uri, errored)),
        dialect_(std::move(dialect_uri)),
        send_output_(send_output),
        remotes_(std::move(remotes)) {}

  Obstacle write_request(BytesView input, std::uint32_t id, std::string& out) const override {
    const std::optional<CaseParts> parts = split_parts(input);
    const Bytes object = parts ? as_json_object(*parts).value_or("") : Bytes(input);
    json::Document document;
    if (!is_utf8(object) || !document.parse(object)) return "the input is not JSON";
    const Value subject = document.root();
    if (Obstacle obstacle = find_unportable(subject)) return obstacle;
    const std::optional<Value> schema = subject.find("/schema");
    if (!schema || !is_schema(*schema)) return "the input has no object or boolean at /schema";
    std::optional<Value> registry = subject.find("/registry");
    json::Document served;
    if (!registry && schema->text().find(Remotes::base) != std::string_view::npos) {
      if (remotes_.empty() || !served.parse(remotes_.registry_for(schema->text()))) {
        return "the schema may need the test suite's remotes; name their folder in `remotes`";
      }
      registry = served.root();
    }
    if (registry && !is_registry(*registry)) return "/registry does not map URIs to schemas";
    if (Obstacle obstacle = check_dialect(*schema, registry)) return obstacle;
    const std::vector<Value> instances = find_instances(subject);
    if (instances.empty()) return "the input has no /instance, nor /tests that each have one";

    std::string text = fmt::format(R"({{"cmd":"run","seq":{},{}"case":{{"description":"case",)", id,
                                   send_output_ ? R"("output":"flag",)" : "");
    text += R"("schema":)" + json::write(*schema);
    if (registry) text += R"(,"registry":)" + json::write(*registry);
    text += R"(,"tests":[)";
    for (const Value instance : instances) {
      text += R"({"description":"test","instance":)" + json::write(instance) + "},";
    }
    text.back() = ']';
    out.clear();
    append_one_line(out, text + "}}");
    return std::nullopt;
  }

  std::string sample_request(std::uint32_t id) const override {
    std::string request;
    write_request(R"({"instance":0,"schema":{"$schema":")" + dialect_ + R"("}})", id, request);
    return request;
  }

 private:
  void learn(std::size_t index, Value reply) override {
    // A harness that answers `dialect` with "ok": false is sent every case all the same.
    if (index == Greeting::dialect) return;
    const std::optional<Value> version = reply.find("/version");
    if (!version || version->text() != "1") {
      throw Error("its reply to `start` does not confirm version 1 of Bowtie's protocol");
    }
    std::string offered;
    for (const Value each : Path("/implementation/dialects/*").find_all(reply)) {
      if (each.string() == dialect_) return;
      offered.append(offered.empty() ? "" : ", ").append(each.text());
    }
    throw Error(fmt::format("it lacks the dialect {}; `dialect` in `options` may be one of: {}",
                            dialect_, offered));
  }

  Obstacle check_dialect(Value schema, const std::optional<Value>& registry) const {
    const std::optional<Value> named = schema.find("/$schema");
    if (!named || same_dialect(named->string(), dialect_)) return std::nullopt;
    if (registry) {
      for (const Value entry : *registry) {
        if (same_dialect(named->string(), entry.key())) return std::nullopt;
      }
    }
    return "$schema is neither the panel's dialect nor in /registry";
  }

  std::string dialect_;
  bool send_output_;
  Remotes remotes_;
};

std::string read_dialect(const std::string& text) {
  if (is_absolute_uri(text)) return text;
  throw Error(fmt::format(R"(it must be a URI, such as "{}")", usual_dialect));
}

}  // namespace

std::unique_ptr<Protocol> make_bowtie(const TransportConfig& config) {
  const OptionReader options(config, {"dialect", "send_output", "errors_vote", "remotes"});
  // An error is wrong if the schema is valid, and if it is not, anything is right. So unless all
  // schemas are known to be valid, errors could only outvote the innocent.
  const bool errors_vote = options.flag("errors_vote", false) || config.gets_only_vectors;
  const Status errored = errors_vote ? Status::error : Status::skip;
  const std::string dialect =
      options.one("dialect", read_dialect).value_or(std::string(usual_dialect));
  const auto read_remotes = [&](const std::string& folder) {
    return Remotes(config.folder / folder, dialect);
  };
  return std::make_unique<Bowtie>(dialect, options.flag("send_output", true), errored,
                                  options.one("remotes", read_remotes).value_or(Remotes()));
}

}  // namespace outvote::templates
