#include "transports/presets/jam/trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "core/model/error.h"
#include "core/model/files.h"
#include "core/model/regex.h"
#include "transports/presets/jam/messages.h"
#include "transports/presets/jam/states.h"
#include "transports/presets/jam/steps.h"

namespace outvote::jam {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_in_trace(const fs::path& file, std::string_view cause) {
  throw Error(fmt::format("{}: {}", file.string(), cause));
}

bool is_numbered(const fs::path& file) {
  static const Regex name(R"(\A\d+\.(?i:bin)\z)");
  return name.finds(file.filename().native());
}

Bytes leaf(BytesView key, BytesView value) {
  const bool embedded = value.size() <= hash_size;
  Bytes node(1, static_cast<char>(embedded ? 0x80 | value.size() : 0xc0));
  node.append(key).append(embedded ? Bytes(value) : blake2b(value));
  node.resize(2 * hash_size);
  return node;
}

/// The keys in [first, end) are alike in all bits before `bit`.
Bytes subtree(State::const_iterator first, State::const_iterator end, std::size_t bit) {
  Bytes node(hash_size, '\0');
  if (first == end) return node;
  if (std::next(first) == end) return blake2b(leaf(first->first, first->second));
  const auto middle = std::partition_point(first, end, [&](const auto& entry) {
    return (entry.first[bit / 8] & (0x80 >> (bit % 8))) == 0;
  });
  node = subtree(first, middle, bit + 1) + subtree(middle, end, bit + 1);
  node[0] &= 0x7f;
  return blake2b(node);
}

/// The root of the state's Merkle trie (Gray Paper, appendix D).
Bytes state_root(const State& state) {
  return subtree(state.begin(), state.end(), 0);
}

/// Its views point into the file.
struct RootedState {
  BytesView root;
  BytesView encoded;  ///< The keys and values, as a message holds them.
  State entries;

  std::size_t size() const { return root.size() + encoded.size(); }
  bool is_sound() const { return state_root(entries) == root; }
  Answer answer() const { return {Status::ok, "0x" + to_hex(root)}; }
};

std::optional<RootedState> state_at_start(BytesView bytes) {
  Reader reader(bytes);
  RootedState state{.root = reader.take(hash_size), .encoded = reader.rest()};
  state.entries = read_state(reader);
  state.encoded.remove_suffix(reader.rest().size());
  return reader.good() ? std::optional(std::move(state)) : std::nullopt;
}

std::optional<RootedState> state_filling(BytesView bytes) {
  std::optional<RootedState> state = state_at_start(bytes);
  return state && state->size() == bytes.size() && state->is_sound() ? state : std::nullopt;
}

struct TraceStep {
  RootedState before;
  BytesView block;
  RootedState after;

  /// A refused block leaves the state as it was. Some tools write an empty one instead.
  bool is_refused() const { return after.root == before.root || after.entries.empty(); }
};

/// A block does not state its size, and its layout changes with every version of JAM. So it ends
/// where the rest of the file is a state that has the root which it claims.
TraceStep decode_step(BytesView bytes, const fs::path& file) {
  std::optional<RootedState> before = state_at_start(bytes);
  if (!before)
    fail_in_trace(file, "this is no step of a JAM trace: it does not start with a state");
  const BytesView rest = bytes.substr(before->size());
  for (std::size_t size = hash_size; size < rest.size(); ++size) {
    if (std::optional<RootedState> after = state_filling(rest.substr(size))) {
      return {std::move(*before), rest.substr(0, size), std::move(*after)};
    }
  }
  fail_in_trace(file,
                "this step does not end with a state that fits its root; is the file cut short?");
}

/// A trace does not state its version, but the published ones lie in VERSION/traces/NAME.
Version version_for(const fs::path& folder, const State& state) {
  const fs::path list = fs::canonical(folder).parent_path();
  const std::optional<Version> named = parse_version(list.parent_path().filename().native());
  return named && list.filename() == "traces" ? *named : version_of(state);
}

class TraceReader {
 public:
  explicit TraceReader(const fs::path& folder) : folder_(folder) {}

  Recording read(const std::vector<fs::path>& files) {
    for (const fs::path& file : files) {
      const Bytes bytes = read_file(file);
      const TraceStep step = decode_step(bytes, file);
      if (&file == &files.front()) begin(step.before.entries);
      add(step, file);
    }
    if (steps_.size() < 2) {
      fail_in_trace(folder_,
                    "the trace has no block to import: without genesis.bin, its first accepted "
                    "block only gives the state to start from");
    }
    recording_.subject = Case::sequence(std::move(steps_));
    return std::move(recording_);
  }

 private:
  void begin(const State& first) {
    jam_ = version_for(folder_, first);
    parameters_ = fits(first, full, jam_) ? full : tiny;
    const fs::path file = folder_ / "genesis.bin";
    if (!fs::exists(file)) return;
    const Bytes bytes = read_file(file);
    const BytesView header = header_in(bytes, file);
    const std::optional<RootedState> state = state_filling(BytesView(bytes).substr(header.size()));
    if (!state)
      fail_in_trace(file, fmt::format("this is no header and state of JAM {}", describe(jam_)));
    initialize(header, *state, as_ancestor(header), file);
    recording_.states[0] = [listing = listing_of(*state)] { return listing; };
  }

  void add(const TraceStep& step, const fs::path& file) {
    if (step.is_refused() && steps_.empty()) {
      recording_.caveats.push_back(fmt::format("{} is left out, since the trace lacks its parent",
                                               file.filename().string()));
      return;
    }
    if (step.is_refused()) {
      add_step(import_step(step.block), {Status::error}, file);
      return;
    }
    const BytesView header = header_in(step.block, file);
    if (steps_.empty()) {
      initialize(header, step.after, "", file);
    } else if (imported_.contains(Bytes(header.substr(0, hash_size)))) {
      imported_.insert(blake2b(header));
      add_step(import_step(step.block), step.after.answer(), file);
    } else {
      // Every target would rightly refuse it.
      fail_in_trace(file,
                    "the parent of this block is not in the trace; is an earlier step missing?");
    }
    recording_.states[steps_.size() - 1] = [file] {
      const Bytes bytes = read_file(file);
      return listing_of(decode_step(bytes, file).after);
    };
  }

  /// Only a trace from genesis has all `ancestors`, and a part of them would fail a sound block.
  void initialize(BytesView header, const RootedState& state, const Bytes& ancestors,
                  const fs::path& file) {
    imported_.insert(blake2b(header));
    const Bytes body = Bytes(header).append(state.encoded) +
                       encode_natural(ancestors.size() / ancestor_size) + ancestors;
    add_step(initialize_step(jam_, body, !ancestors.empty()), state.answer(), file);
  }

  void add_step(Step step, Answer reply, const fs::path& file) {
    step.origin = origin_of(file);
    steps_.push_back(std::move(step));
    recording_.replies.emplace_back(std::move(reply));
  }

  BytesView header_in(BytesView bytes, const fs::path& file) const {
    const std::optional<BytesView> header = header_of(bytes, parameters_, jam_);
    if (!header)
      fail_in_trace(file, fmt::format("its header is malformed for JAM {}", describe(jam_)));
    return *header;
  }

  static Bytes listing_of(const RootedState& state) {
    return format_listing(list_state(state.entries));
  }

  const fs::path& folder_;
  Version jam_{};
  Parameters parameters_ = tiny;
  std::set<Bytes> imported_;  ///< The hashes of headers.
  std::vector<Step> steps_;
  Recording recording_;
};

}  // namespace

bool is_trace_step(const fs::path& file) {
  if (!is_numbered(file)) return false;
  const Bytes bytes = read_file(file);
  const std::optional<RootedState> state = state_at_start(bytes);
  return state && !state->entries.empty() && state->is_sound();
}

Recording read_trace(const fs::path& folder) {
  std::vector<fs::path> files = list_files(folder);
  std::erase_if(files, [&](const fs::path& file) {
    return !is_numbered(file) || !fs::equivalent(file.parent_path(), folder);
  });
  if (files.empty())
    fail_in_trace(folder, "this folder holds neither a recording nor a trace of JAM");
  std::ranges::stable_sort(files, {}, [](const fs::path& file) { return file.native().size(); });
  return TraceReader(folder).read(files);
}

}  // namespace outvote::jam
