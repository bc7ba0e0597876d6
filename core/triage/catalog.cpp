#include "core/triage/catalog.h"

#include <fmt/core.h>

#include <utility>

#include "core/findings/grouping.h"
#include "core/model/dissent.h"

namespace outvote {

MemberList KnownCore::losers(Pair pair) const {
  MemberList both = pair.both();
  const auto answers = [&](std::size_t member) { return answered(signature.status(member)); };
  const std::vector<MemberList> camps = camps_of(signature);
  if (!std::ranges::all_of(both, answers)) {
    std::erase_if(both, answers);
  } else if (has_lead(camps)) {
    std::erase_if(both, [&](std::size_t member) { return contains(camps[0], member); });
  }
  return both;
}

Catalog::Catalog(std::vector<Member> members, const Judge& judge,
                 std::span<const CoreRecord> stored)
    : members_(std::move(members)), judge_(judge) {
  for (const CoreRecord& record : stored) {
    if (record.trigger) {
      add(make_core(record));
    } else {
      untriggered_.insert(record.id);
    }
  }
}

CoreRef Catalog::make_core(const CoreRecord& record) const {
  return std::make_shared<KnownCore>(
      KnownCore{record.id, finding_id(record, members_, judge_), record.smallest,
                effective_signature(record, judge_), record.confirmation.inconsistent,
                record.trigger->place, dissent_of(record, members_, judge_),
                decode_pattern(record.trigger->pattern), record.trigger->text});
}

void Catalog::add(const CoreRef& core) {
  auto grown = std::make_shared<Cores>(*cores_);
  grown->push_back(core);
  cores_ = std::move(grown);
  by_id_[core->id] = core;
  by_finding_[core->finding].push_back(core);
}

std::shared_ptr<const Cores> Catalog::cores() const {
  const std::scoped_lock lock(mutex_);
  return cores_;
}

CoreRef Catalog::find(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : found->second;
}

bool Catalog::has_finding(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  return by_finding_.contains(id);
}

std::size_t Catalog::findings() const {
  const std::scoped_lock lock(mutex_);
  return by_finding_.size();
}

CoreRef Catalog::admit(CoreRecord record) {
  CoreRef core = make_core(record);
  const std::scoped_lock lock(mutex_);
  if (const auto known = by_id_.find(core->id); known != by_id_.end()) return known->second;
  const auto finding = by_finding_.find(core->finding);
  if (finding != by_finding_.end() && finding->second.size() >= most_cores_per_finding) {
    news_.notices.insert(fmt::format(
        "the finding {} has more than {} smallest inputs; the others are counted for it, but not "
        "listed",
        core->finding, most_cores_per_finding));
    return finding->second.front();
  }
  if (cores_->size() >= most_cores) {
    news_.notices.insert(fmt::format(
        "the run has more than {} smallest inputs; the cases of the others count as unexplained",
        most_cores));
    return nullptr;
  }
  add(core);
  if (!untriggered_.contains(record.id)) news_.cores.push_back(std::move(record));
  return core;
}

void Catalog::add_notice(std::string sentence) {
  const std::scoped_lock lock(mutex_);
  news_.notices.insert(std::move(sentence));
}

Catalog::News Catalog::take_news() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(news_, {});
}

}  // namespace outvote
