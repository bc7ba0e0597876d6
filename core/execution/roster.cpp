#include "core/execution/roster.h"

#include <fmt/core.h>

#include <future>
#include <mutex>
#include <numeric>

#include "core/model/error.h"
#include "core/secrets/secrets.h"

namespace outvote {
namespace {

/// Hands out an instance that is running already before it starts any other.
class PrimedLauncher final : public Launcher {
 public:
  PrimedLauncher(std::shared_ptr<Launcher> launcher, std::unique_ptr<Implementation> first)
      : launcher_(std::move(launcher)), first_(std::move(first)) {}

  std::unique_ptr<Implementation> launch(const std::atomic<bool>* stop) override {
    if (const std::scoped_lock lock(mutex_); first_) return std::move(first_);
    return launcher_->launch(stop);
  }

 private:
  std::shared_ptr<Launcher> launcher_;
  std::mutex mutex_;
  std::unique_ptr<Implementation> first_;
};

}  // namespace

std::vector<Member> members_of(const Roster& roster) {
  std::vector<Member> members;
  for (const RosterEntry& entry : roster) members.push_back(entry.member);
  return members;
}

MemberList all_members(std::size_t size) {
  MemberList members(size);
  std::iota(members.begin(), members.end(), 0);
  return members;
}

MemberList followers_of(const Roster& roster) {
  MemberList followers = all_members(roster.size());
  std::erase_if(followers, [&](std::size_t member) { return !roster[member].follows; });
  return followers.size() == roster.size() ? MemberList() : followers;
}

std::vector<std::string> start_members(Roster& roster, const std::atomic<bool>* stop) {
  std::vector<std::future<std::unique_ptr<Implementation>>> launches;
  for (const RosterEntry& entry : roster) {
    launches.push_back(
        std::async(std::launch::async, [&entry, stop] { return entry.launcher->launch(stop); }));
  }
  Roster present;
  std::vector<std::string> notices;
  for (std::size_t i = 0; i < roster.size(); ++i) {
    try {
      std::unique_ptr<Implementation> instance = launches[i].get();
      RosterEntry& entry = present.emplace_back(roster[i]);
      entry.member.version = hide_secrets(instance->version());
      entry.launcher = std::make_shared<PrimedLauncher>(entry.launcher, std::move(instance));
    } catch (const LaunchError& error) {
      if (stop != nullptr && *stop) throw LaunchError("stopped before the panel had started");
      if (!roster[i].optional) throw;
      notices.push_back(
          fmt::format("{} is optional and was left out: {}", roster[i].member.name, error.what()));
    }
  }
  if (present.empty()) {
    throw LaunchError(notices.empty() ? "the panel is empty"
                                      : "no implementation could start; " + notices.front());
  }
  roster = std::move(present);
  return notices;
}

}  // namespace outvote
