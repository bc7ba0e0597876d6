#include "transports/command/builds.h"

#include <algorithm>

namespace outvote {
namespace {

constexpr std::size_t most_builds_kept = 32;

}  // namespace

Build::Build(const std::string& suffix, std::vector<Bytes> inputs)
    : workspace_(suffix), inputs_(std::move(inputs)) {
  for (std::size_t index = 0; index < inputs_.size(); ++index)
    workspace_.write_input(inputs_[index], index);
}

std::optional<std::size_t> Build::index_of(BytesView input) const {
  const auto found = std::ranges::find(inputs_, input);
  if (found == inputs_.end()) return std::nullopt;
  return found - inputs_.begin();
}

Build::Files Build::list() const {
  Files files;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(workspace_.folder(), error), end;
       entry != end; entry.increment(error)) {
    // A folder's time changes with whatever is put in it and removed again.
    files[entry->path()] =
        entry->is_directory(error) ? Files::mapped_type() : entry->last_write_time(error);
  }
  return files;
}

bool Build::restore() const {
  Files now = list();
  std::erase_if(now, [&](const Files::value_type& file) {
    std::error_code error;
    if (files_.contains(file.first)) return false;
    std::filesystem::remove_all(file.first, error);
    return !error;
  });
  return now == files_;
}

std::unique_ptr<Build> BuildCache::take(BytesView input) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find_if(
      builds_, [&](const auto& build) { return build->index_of(input).has_value(); });
  if (found == builds_.end()) return nullptr;
  std::unique_ptr<Build> build = std::move(*found);
  builds_.erase(found);
  return build;
}

void BuildCache::put(std::unique_ptr<Build> build) {
  const std::scoped_lock lock(mutex_);
  builds_.push_back(std::move(build));
  if (builds_.size() > most_builds_kept) builds_.pop_front();
}

}  // namespace outvote
