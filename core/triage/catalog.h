#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "core/findings/pattern.h"
#include "core/findings/symptom.h"
#include "core/model/core_record.h"

namespace outvote {

/// A core, in the form in which other cases are held against it.
struct KnownCore {
  std::string id;
  std::string finding;
  Example example;
  Signature signature;  ///< Without those that are set aside.
  MemberList inconsistent;
  Bytes place;
  Bytes dissent;
  Pattern pattern;
  std::string trigger;  ///< Its text.

  /// Those of `pair` that it speaks against: both, if neither has the most on its side.
  MemberList losers(Pair pair) const;
};

using CoreRef = std::shared_ptr<const KnownCore>;
using Cores = std::vector<CoreRef>;

/// The cores of one run. Safe to use from several threads.
class Catalog {
 public:
  static constexpr std::size_t most_cores_per_finding = 64;
  static constexpr std::size_t most_cores = 20'000;

  /// Of `stored`, it leaves out those with no trigger, which nothing could be traced to.
  Catalog(std::vector<Member> members, const Judge& judge, std::span<const CoreRecord> stored);

  /// As they are now. Later cores only ever follow these.
  std::shared_ptr<const Cores> cores() const;
  CoreRef find(const std::string& id) const;
  bool has_finding(const std::string& id) const;
  std::size_t findings() const;

  /// Returns the core with its id, adding it if there is none. Past the limit for one finding it
  /// gives that finding's first core, and past the limit for all it gives null; both with a notice.
  CoreRef admit(CoreRecord record);

  struct News {
    std::vector<CoreRecord> cores;
    std::set<std::string> notices;
  };
  void add_notice(std::string sentence);
  /// What has not been taken before.
  News take_news();

 private:
  CoreRef make_core(const CoreRecord& record) const;
  void add(const CoreRef& core);

  const std::vector<Member> members_;
  const Judge& judge_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Cores> cores_ = std::make_shared<Cores>();
  std::map<std::string, CoreRef> by_id_;
  std::map<std::string, Cores> by_finding_;
  std::set<std::string> untriggered_;  ///< The ids of the stored cores that were left out.
  News news_;
};

}  // namespace outvote
