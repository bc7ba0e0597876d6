// The protocols that a panel describes by a request template.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/json/pointer.h"
#include "core/model/error.h"
#include "transports/failures.h"
#include "transports/presets/options.h"
#include "transports/presets/templates/embed.h"
#include "transports/presets/templates/protocol.h"

namespace outvote::templates {
namespace {

using Texts = std::vector<std::string>;

/// JSON with holes: `{{id}}`, and `{{input|FILTER}}` or `{{input/POINTER|FILTER}}`. Whatever the
/// input is, what comes out is the JSON that the template describes, or nothing.
class RequestTemplate {
 public:
  /// Throws an Error that gives the cause and the cure.
  explicit RequestTemplate(std::string_view text);

  bool has_id() const;

  /// Replaces `out` by one line without its end. After an obstacle `out` is unspecified.
  Obstacle fill(BytesView input, std::uint32_t id, std::string& out) const;

  /// A request with an empty string or array for the input.
  std::string sample(std::uint32_t id) const;

 private:
  enum class Filter : std::uint8_t { id, string, hex, base64, value, structure, any_value };

  struct Hole {
    std::string before;  ///< The text since the last hole.
    Filter filter = Filter::id;
    std::string pointer;  ///< Into the input. Empty for all of it.
    bool in_string = false;

    bool takes_json() const { return filter >= Filter::value; }
  };

  static Hole read_hole(std::string_view inside, bool in_string);
  /// The first step of its pointer names the part.
  static Obstacle append_part(Hole hole, const CaseParts& parts, std::string& out);
  static Obstacle append_text(const Hole& hole, BytesView text, std::string& out);
  static Obstacle append_json(const Hole& hole, BytesView input, json::Value root,
                              std::string& out);

  std::vector<Hole> holes_;
  std::string end_;  ///< The text after the last hole.
};

std::string one_line(std::string_view text) {
  std::string line;
  append_one_line(line, text);
  return line;
}

Obstacle parse_input(BytesView input, json::Document& document) {
  if (!is_utf8(input)) return "the input is not UTF-8";
  if (document.parse(input)) return std::nullopt;
  return fmt::format("the input is not JSON: {}", document.problem().cause);
}

/// A fixed message, on one line. Throws an Error unless `text` is JSON.
std::string fixed_message(std::string_view text) {
  json::Document document;
  if (!is_utf8(text)) throw Error("it is not UTF-8");
  if (!document.parse(text)) {
    const std::string_view rest = text.substr(document.problem().offset);
    throw Error(fmt::format("it is not JSON: {} at {}", document.problem().cause,
                            rest.empty() ? "its end" : quote_start(rest)));
  }
  return one_line(trim(text));
}

RequestTemplate::RequestTemplate(std::string_view text) {
  if (!is_utf8(text)) throw Error("it is not UTF-8");
  text = trim(text);
  bool in_string = false;
  std::size_t literal = 0;
  for (std::size_t at = 0; at < text.size();) {
    // Of three braces, the first opens an object whose first key is the hole.
    if (text.substr(at, 2) != "{{" || text.substr(at, 3) == "{{{") {
      if (text[at] == '"') in_string = !in_string;
      at += text[at] == '\\' ? 2 : 1;
      continue;
    }
    const std::size_t close = text.find("}}", at);
    if (close == std::string_view::npos) throw Error("a {{ has no }} after it");
    holes_.push_back(read_hole(text.substr(at + 2, close - at - 2), in_string));
    holes_.back().before = one_line(text.substr(literal, at - literal));
    at = literal = close + 2;
  }
  end_ = one_line(text.substr(literal));
  if (std::ranges::all_of(holes_, [](const Hole& hole) { return hole.filter == Filter::id; })) {
    throw Error("it does not use the input; put {{input|string}} or {{input|value}} in it");
  }
  // What is JSON with these is JSON with any input: nothing but a value can stand where they do.
  fixed_message(sample(1));
}

RequestTemplate::Hole RequestTemplate::read_hole(std::string_view inside, bool in_string) {
  constexpr std::array<std::string_view, 7> names = {"",      "string",    "hex",      "base64",
                                                     "value", "structure", "any_value"};
  if (trim(inside) == "id") return {.in_string = in_string};
  const std::size_t bar = std::min(inside.rfind('|'), inside.size());
  const std::string_view source = trim(inside.substr(0, bar));
  if (source != "input" && !source.starts_with("input/")) {
    throw Error("{{" + std::string(inside) + "}} is neither {{id}} nor {{input|FILTER}}");
  }
  const std::string_view filter = trim(inside.substr(std::min(bar + 1, inside.size())));
  const auto* name = std::find(names.begin() + 1, names.end(), filter);
  if (name == names.end()) {
    throw Error("{{" + std::string(inside) +
                "}} needs one of the filters string, hex and base64 for a JSON string, or value, "
                "structure and any_value for embedded JSON, as in {{input|string}}");
  }
  Hole hole{.filter = static_cast<Filter>(name - names.begin()),
            .pointer = std::string(source.substr(std::string_view("input").size())),
            .in_string = in_string};
  json::split_pointer(hole.pointer);
  if (in_string && hole.takes_json()) {
    throw Error("{{" + std::string(inside) +
                "}} stands inside a string; take away the quotes, or use the filter string");
  }
  return hole;
}

bool RequestTemplate::has_id() const {
  return std::ranges::find(holes_, Filter::id, &Hole::filter) != holes_.end();
}

std::string RequestTemplate::sample(std::uint32_t id) const {
  std::string out;
  for (const Hole& hole : holes_) {
    out += hole.before;
    if (hole.filter == Filter::id) {
      out += std::to_string(id);
    } else if (hole.takes_json()) {
      out += "[]";
    } else {
      append_text(hole, "", out);
    }
  }
  return out + end_;
}

Obstacle RequestTemplate::fill(BytesView input, std::uint32_t id, std::string& out) const {
  out.clear();
  const std::optional<CaseParts> parts = split_parts(input);
  std::optional<json::Document> document;
  for (const Hole& hole : holes_) {
    out += hole.before;
    Obstacle obstacle;
    if (hole.filter == Filter::id) {
      out += std::to_string(id);
    } else if (parts) {
      obstacle = append_part(hole, *parts, out);
    } else if (!hole.takes_json() && hole.pointer.empty()) {
      obstacle = append_text(hole, input, out);
    } else {
      if (!document) obstacle = parse_input(input, document.emplace());
      if (!obstacle) obstacle = append_json(hole, input, document->root(), out);
    }
    if (obstacle) return obstacle;
  }
  out += end_;
  return std::nullopt;
}

Obstacle RequestTemplate::append_part(Hole hole, const CaseParts& parts, std::string& out) {
  Bytes text;
  if (hole.pointer.empty()) {
    text = hole.takes_json() ? as_json_object(parts).value_or("") : join_parts(parts);
  } else {
    const std::string name = json::split_pointer(hole.pointer).front();
    const Bytes* part = find_part(parts, name);
    if (part == nullptr) return "the input has no part " + name;
    text = *part;
    hole.pointer.erase(0, name.size() + 1);
  }
  if (!hole.takes_json() && hole.pointer.empty()) return append_text(hole, text, out);
  json::Document document;
  const Obstacle obstacle = parse_input(text, document);
  return obstacle ? obstacle : append_json(hole, text, document.root(), out);
}

Obstacle RequestTemplate::append_text(const Hole& hole, BytesView text, std::string& out) {
  if (hole.filter == Filter::string && !is_utf8(text)) return "the input is not UTF-8";
  if (!hole.in_string) out += '"';
  if (hole.filter == Filter::string) append_string_content(out, text);
  if (hole.filter == Filter::hex) append_hex(out, text);
  if (hole.filter == Filter::base64) append_base64(out, text);
  if (!hole.in_string) out += '"';
  return std::nullopt;
}

Obstacle RequestTemplate::append_json(const Hole& hole, BytesView input, json::Value root,
                                      std::string& out) {
  const std::optional<json::Value> part = root.find(hole.pointer);
  if (!part) return "the input has nothing at " + hole.pointer;
  if (!hole.takes_json()) {
    if (part->kind() != json::Kind::string) return "the input has no string at " + hole.pointer;
    return append_text(hole, part->string(), out);
  }
  if (hole.filter == Filter::structure && !part->is_container()) {
    return "the input is neither an array nor an object";
  }
  if (hole.filter != Filter::any_value) {
    if (Obstacle obstacle = find_unportable(*part)) return obstacle;
  }
  append_one_line(out, hole.pointer.empty() ? trim(input) : part->text());
  return std::nullopt;
}

class TemplateProtocol final : public Protocol {
 public:
  TemplateProtocol(Script script, RequestTemplate request)
      : Protocol(std::move(script)), request_(std::move(request)) {}

  Obstacle write_request(BytesView input, std::uint32_t id, std::string& out) const override {
    return request_.fill(input, id, out);
  }
  std::string sample_request(std::uint32_t id) const override { return request_.sample(id); }

 private:
  RequestTemplate request_;
};

/// What a preset has for the options that are not given.
struct Usual {
  std::string result;
  Texts skipped;
  Texts errored;
  Texts message;
};

RequestTemplate read_template(const std::string& text) {
  return RequestTemplate(text);
}

Path read_path(const std::string& text) {
  return Path(text);
}

Path read_single_path(const std::string& text) {
  Path path(text);
  if (std::ranges::find(path.steps(), "*") != path.steps().end()) {
    throw Error("it must point at one value, so no step can be *");
  }
  return path;
}

OptionReader read_options(const TransportConfig& config, Texts known) {
  known.insert(known.end(),
               {"request", "handshake", "notify", "version", "result", "result_is_text", "skipped",
                "errored", "crashed", "message", "unordered"});
  if (std::holds_alternative<PipeConfig>(config.kind)) known.emplace_back("farewell");
  return {config, known};
}

Script read_script(const OptionReader& options, const Usual& usual) {
  Script script{options.each("handshake", fixed_message), options.each("notify", fixed_message),
                options.one("farewell", fixed_message), options.one("version", read_single_path)};
  if (script.version && script.handshake.empty()) {
    throw OptionError("version", "version points into a reply of the handshake; add `handshake`");
  }
  ReplyRules& rules = script.rules;
  rules.result = options.one("result", read_single_path).value_or(Path(usual.result));
  rules.result_is_text = options.flag("result_is_text", false);
  rules.messages = options.each("message", read_path, usual.message);
  const auto add_marks = [&](const std::string& name, Status status, const Texts& otherwise) {
    const auto read = [&](const std::string& text) { return Mark::parse(text, status); };
    for (Mark& mark : options.each(name, read, otherwise)) rules.marks.push_back(std::move(mark));
  };
  add_marks("skipped", Status::skip, usual.skipped);
  add_marks("crashed", Status::crash, {});
  add_marks("errored", Status::error, usual.errored);
  rules.unordered = options.each(
      "unordered", [](const std::string& text) { return Mark::parse(text, Status::ok); });
  return script;
}

/// Each implementation counts its own ids, so one in the value would set them all at odds.
void keep_id_out_of_result(const ReplyRules& rules) {
  const Texts& result = rules.result.steps();
  if (rules.id && std::ranges::mismatch(result, rules.id->steps()).in1 == result.end()) {
    throw OptionError("result", R"(the result would hold the id, which differs each time; point )"
                                R"(`result` at the value alone, as in result = "/value")");
  }
}

RequestTemplate read_call(const OptionReader& options) {
  if (std::optional<RequestTemplate> request = options.one("request", read_template)) {
    for (const std::string name : {"method", "params"}) {
      if (options.has(name)) throw OptionError(name, name + " is part of `request`; leave one out");
    }
    if (request->has_id()) return *request;
    throw OptionError("request", R"(request needs "id": {{id}}, or it would get no reply)");
  }
  const std::optional<std::string> method = options.text("method");
  if (!method) {
    throw OptionError("method", R"(the preset json-rpc needs options = {method = "NAME"}, )"
                                "or a whole `request` there");
  }
  std::string head = R"({"jsonrpc":"2.0","id":{{id}},"method":")";
  append_string_content(head, *method);
  const auto with_params = [&](const std::string& params) {
    const std::string sample = RequestTemplate(params).sample(first_id);
    if (!sample.starts_with('[') && !sample.starts_with('{')) {
      throw Error("JSON-RPC takes an array or an object, such as [{{input|string}}]");
    }
    return RequestTemplate(head + R"(","params":)" + params + "}");
  };
  // The method is part of the template, and a mistake in it is not one of `params`.
  const auto plain =
      options.one("method", [&](const std::string&) { return with_params("{{input|structure}}"); });
  return options.one("params", with_params).value_or(*plain);
}

}  // namespace

std::unique_ptr<Protocol> make_from_options(const TransportConfig& config) {
  const OptionReader options = read_options(config, {"id"});
  std::optional<RequestTemplate> request = options.one("request", read_template);
  if (!request) {
    throw OptionError("request", "the preset " + config.preset +
                                     R"( needs options = {request = '{"text": {{input|string}}}'})"
                                     " or the like");
  }
  Script script = read_script(options, {});
  script.rules.id = options.one("id", read_single_path);
  if (request->has_id() && !script.rules.id) {
    throw OptionError("request", R"(request has {{id}}; say where replies hold it: id = "/id")");
  }
  if (!request->has_id() && script.rules.id) {
    throw OptionError("id", "id is given, but `request` has no {{id}}");
  }
  keep_id_out_of_result(script.rules);
  return std::make_unique<TemplateProtocol>(std::move(script), std::move(*request));
}

std::unique_ptr<Protocol> make_json_rpc(const TransportConfig& config) {
  const OptionReader options = read_options(config, {"method", "params"});
  RequestTemplate request = read_call(options);
  // With "method not found" and "parse error", the input has not reached the method.
  Script script =
      read_script(options, {.result = "/result",
                            .skipped = {"/error/code == -32601", "/error/code == -32700"},
                            .errored = {"/error"},
                            .message = {"/error"}});
  script.rules.id.emplace("/id");
  keep_id_out_of_result(script.rules);
  return std::make_unique<TemplateProtocol>(std::move(script), std::move(request));
}

}  // namespace outvote::templates
