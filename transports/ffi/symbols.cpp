#include "transports/ffi/symbols.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "core/model/error.h"
#include "core/model/files.h"
#include "core/model/marked_value.h"
#include "core/model/regex.h"
#include "transports/command/capture.h"

namespace outvote {
namespace {

/// As a reply to `cover` has them.
struct Place {
  std::string function;  ///< With its file before it.
  std::string branch;
};

/// From its package on, as "rapidjson/reader.h" or "serde_json-1.0.145/src/de.rs". Failing that,
/// the last two parts of its path.
std::string short_name(BytesView path) {
  static const Regex in_package(R"(.*/(?:include|registry/src/[^/]+)/(.+))");
  static const Regex end(R"(((?:[^/]+/)?[^/]+)$)");
  return std::string(in_package.extract(path).value_or(end.extract(path).value_or(path)));
}

/// Without its parameters, its template arguments and Rust's hash.
std::string short_function(std::string name) {
  static const Regex arguments(R"((\w)<[^<>]*>)");
  static const Regex rest(R"((\w)\(.*|::h[0-9a-f]{16}$|::\{\{closure\}\})");
  static const Regex last_two(R"(((?:\w+>?::)?\w+)$)");
  while (arguments.finds(name)) arguments.replace_all(name, R"(\1)");
  rest.replace_all(name, R"(\1)");
  name = last_two.extract(name).value_or(name);
  std::erase(name, '>');
  return name;
}

class Symbolising final : public Implementation {
 public:
  Symbolising(std::unique_ptr<Implementation> inner, const TransportConfig& config)
      : inner_(std::move(inner)), config_(config) {}

  void answer(std::span<const Case> cases, const BatchOptions& options, AnswerList& out) override {
    const StepView first = cases.empty() ? StepView{} : cases[0].step(0);
    if (first.verb == Verb::source) return out.add(source(Bytes(first.payload)).view());
    inner_->answer(cases, options, out);
    if (first.verb != Verb::cover) return;
    const AnswerList given = out;
    look_up_new(given, options);
    out.truncate(0);
    for (std::size_t at = 0; at < given.size(); ++at) {
      given[at].status == Status::ok ? out.add(Status::ok, reply_of(given[at].value))
                                     : out.add(given[at]);
    }
  }

  std::string version() const override { return inner_->version(); }

 private:
  template <typename Action>
  static void for_each_address(BytesView blocks, Action action) {
    for (const BytesView line : pieces_of(blocks, '\n')) {
      const std::size_t tab = line.rfind('\t');
      for (const BytesView address : pieces_of(line.substr(tab + 1), ' '))
        action(line.substr(0, tab), address);
    }
  }

  void look_up_new(const AnswerList& given, const BatchOptions& options) {
    std::map<BytesView, std::set<BytesView>> unknown;
    for (std::size_t at = 0; at < given.size(); ++at) {
      if (given[at].status != Status::ok) continue;
      for_each_address(given[at].value, [&](BytesView module, BytesView address) {
        if (!places_of(module).contains(address)) unknown[module].insert(address);
      });
    }
    for (const auto& [module, addresses] : unknown) look_up(module, addresses, options);
  }

  /// For each address, addr2line prints that and then "FUNCTION at FILE:LINE" for each inlined
  /// call, from the innermost out. The language's own library is passed over.
  void look_up(BytesView module, const std::set<BytesView>& addresses,
               const BatchOptions& options) {
    static const Regex frame(
        R"(^(?:0x\w+: | \(inlined by\) )(.*) at (/.*):(\d+)(?: \(discriminator (\d+)\))?$)");
    static const Regex standard(R"(^/rustc/|/include/c\+\+/|/outvote\.(rs|h)$)");
    static const Regex entry(R"(^outvote_run$|outvote::Adapter>::run\b)");
    const ChildSpec spec = ChildSpec::of({"addr2line", "-afiCp", "-e", Bytes(module)}, config_)
                               .with_pipes(true, true, true);
    Bytes output;
    try {
      output = capture(spec, fmt::format("{}\n", fmt::join(addresses, "\n")),
                       {config_.start_timeout, SIZE_MAX, false, options.stop})
                   .output;
    } catch (const Error&) {
      return;  // Without binutils there are no suspects.
    }
    auto address = addresses.begin();
    Place* place = nullptr;
    for (const BytesView line : pieces_of(output, '\n')) {
      if (line.starts_with("0x") && address != addresses.end())
        place = &places_of(module)[Bytes(*address++)];
      const std::vector<BytesView> parts = frame.groups(line);
      if (place == nullptr || !place->branch.empty() || parts.empty() || standard.finds(parts[1]))
        continue;
      const std::string file = short_name(parts[1]);
      paths_[file] = parts[1];
      if (entry.finds(parts[0])) adapter_ = file + '\t';
      *place = {file + '\t' + short_function(Bytes(parts[0])),
                fmt::format("{}.{}", parts[2], parts[3])};
    }
  }

  Bytes reply_of(BytesView blocks) {
    std::map<BytesView, Bytes> branches;
    for_each_address(blocks, [&](BytesView module, BytesView address) {
      const auto place = places_of(module).find(address);
      if (place == places_of(module).end() || place->second.branch.empty()) return;
      branches[place->second.function].append(place->second.branch) += ' ';
    });
    Bytes reply(coverage_mark);
    for (const auto& [function, list] : branches) {
      reply += fmt::format("\n{}\t{}{}", function, list,
                           function.starts_with(adapter_) ? "\tadapter" : "");
    }
    return reply;
  }

  Answer source(const std::string& file) {
    try {
      return {Status::ok, read_file(paths_[file])};
    } catch (const Error& error) {
      return {Status::skip, error.what()};
    }
  }

  /// By address.
  using Places = std::map<std::string, Place, std::less<>>;

  Places& places_of(BytesView module) {
    const auto known = places_.find(module);
    return known != places_.end() ? known->second : places_[Bytes(module)];
  }

  std::unique_ptr<Implementation> inner_;
  const TransportConfig& config_;
  std::map<std::string, Places, std::less<>> places_;  ///< By module.
  std::string adapter_ = "\t";  ///< How the functions of the adapter's own file start.
  std::map<std::string, std::string> paths_;  ///< By the names that replies have given.
};

}  // namespace

std::unique_ptr<Implementation> with_symbols(std::unique_ptr<Implementation> library,
                                             const TransportConfig& config) {
  return std::make_unique<Symbolising>(std::move(library), config);
}

}  // namespace outvote
