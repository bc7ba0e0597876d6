// The protocols that a panel describes by a request template.

#include <algorithm>

#include "transports/presets/options.h"
#include "transports/presets/templates/protocols.h"
#include "transports/presets/templates/request_template.h"

namespace outvote::templates {
namespace {

using Texts = std::vector<std::string>;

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

std::unique_ptr<Protocol> make_custom(const TransportConfig& config) {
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
