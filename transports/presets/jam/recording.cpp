#include "transports/presets/jam/recording.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "core/model/error.h"
#include "core/model/files.h"
#include "transports/presets/jam/steps.h"
#include "transports/presets/jam/trace.h"

namespace outvote::jam {
namespace {

namespace fs = std::filesystem;

struct MessageName {
  std::uint64_t number = 0;
  bool is_request = false;
};

std::optional<MessageName> parse_name(const fs::path& file) {
  const std::string text = file.filename().string();
  MessageName name;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), name.number);
  const std::string_view rest = std::string_view(text).substr(end - text.data());
  name.is_request = rest.starts_with("_fuzzer_");
  if (error != std::errc() || !rest.ends_with(".bin")) return std::nullopt;
  if (!name.is_request && !rest.starts_with("_target_")) return std::nullopt;
  return name;
}

fs::path folder_of(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

[[noreturn]] void fail(const fs::path& file, std::string_view cause) {
  throw Error(fmt::format("{}: {}", file.string(), cause));
}

/// The files of one request and its reply.
struct Pair {
  fs::path request;
  fs::path reply;  ///< Empty if there is none.
};

std::map<std::uint64_t, Pair> list_pairs(const fs::path& folder) {
  std::map<std::uint64_t, Pair> pairs;
  for (const fs::path& file : list_files(folder)) {
    const std::optional<MessageName> name = parse_name(file);
    if (!name || !fs::equivalent(file.parent_path(), folder)) continue;
    fs::path& place = name->is_request ? pairs[name->number].request : pairs[name->number].reply;
    if (!place.empty()) fail(file, "it has the same number as " + place.filename().string());
    place = file;
  }
  return pairs;
}

std::optional<Answer> read_reply(const Pair& pair, Tag request) {
  if (pair.reply.empty()) return std::nullopt;
  std::optional<Answer> answer = answer_of(request, read_file(pair.reply));
  if (!answer) fail(pair.reply, "this is no valid reply to " + describe(request));
  return answer;
}

class Builder {
 public:
  void add(const Pair& pair) {
    if (pair.request.empty()) fail(pair.reply, "the request that it answers is missing");
    const Bytes message = read_file(pair.request);
    if (message.empty()) fail(pair.request, "it is empty");
    const auto tag = static_cast<Tag>(message.front());
    const BytesView body = BytesView(message).substr(1);
    if (tag == Tag::peer_info) {
      add_peer_info(pair, body);
    } else if (tag == Tag::initialize) {
      add_initialize(pair, body);
    } else if (tag != Tag::import_block && tag != Tag::get_state) {
      fail(pair.request, describe(tag) + " is no request; is the file saved with a length prefix?");
    } else if (steps_.empty()) {
      fail(pair.request, "no Initialize comes before it");
    } else if (tag == Tag::import_block) {
      add_step(import_step(body), pair, tag);
    } else if (const std::optional<Answer> state = read_reply(pair, tag)) {
      recording_.states[steps_.size() - 1] = [listing = state->value] { return listing; };
      recording_.caveats.push_back(
          fmt::format("the fuzzer asked for the state after step {}, so it held the recorded root "
                      "to be wrong; a correct target may well fail there",
                      steps_.size()));
    }
  }

  Recording finish(const fs::path& folder) {
    if (steps_.empty()) fail(folder, "the recording has no Initialize");
    recording_.subject = Case::sequence(std::move(steps_));
    return std::move(recording_);
  }

 private:
  void add_peer_info(const Pair& pair, BytesView body) {
    peer_ = decode_peer_info(body);
    if (!peer_ || peer_->protocol != protocol_version) {
      fail(pair.request, "this is no PeerInfo of version 1 of the JAM fuzz protocol");
    }
  }

  void add_initialize(const Pair& pair, BytesView body) {
    if (!peer_) fail(pair.request, "no PeerInfo comes before it");
    if (!decode_initialize(body, peer_->jam)) {
      fail(pair.request, fmt::format("this Initialize is malformed for JAM {}, or is for neither "
                                     "tiny nor full parameters",
                                     describe(peer_->jam)));
    }
    add_step(initialize_step(peer_->jam, body), pair, Tag::initialize);
  }

  void add_step(Step step, const Pair& pair, Tag request) {
    step.origin = origin_of(pair.request);
    steps_.push_back(std::move(step));
    recording_.replies.push_back(read_reply(pair, request));
  }

  std::optional<PeerInfo> peer_;
  std::vector<Step> steps_;
  Recording recording_;
};

}  // namespace

std::string origin_of(const fs::path& file) {
  std::string name = fs::canonical(folder_of(file)).filename() / file.filename();
  std::ranges::replace_if(name, [](unsigned char c) { return c < ' '; }, '?');
  return name;
}

std::vector<fs::path> take_recordings(std::vector<fs::path>& files) {
  std::set<fs::path> folders;
  for (const fs::path& file : files) {
    const std::optional<MessageName> name = parse_name(file);
    if (folders.contains(folder_of(file))) continue;
    if ((name && name->is_request) || is_trace_step(file)) folders.insert(folder_of(file));
  }
  std::erase_if(files, [&](const fs::path& file) { return folders.contains(folder_of(file)); });
  return {folders.begin(), folders.end()};
}

Recording read_recording(const fs::path& folder) {
  const std::map<std::uint64_t, Pair> pairs = list_pairs(folder);
  if (pairs.empty()) return read_trace(folder);
  Builder builder;
  std::optional<std::uint64_t> previous;
  for (const auto& [number, pair] : pairs) {
    // The replies after a gap would be expected of targets that never saw the missing block.
    if (previous && number != *previous + 1) {
      fail(folder, fmt::format("the recording lacks message {}", *previous + 1));
    }
    previous = number;
    builder.add(pair);
  }
  return builder.finish(folder);
}

}  // namespace outvote::jam
