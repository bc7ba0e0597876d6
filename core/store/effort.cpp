#include "core/store/effort.h"

#include <algorithm>

namespace outvote {

void add_effort(Store& store, RunId run, const Effort& more) {
  Database& database = store.write();
  database.execute("add_own_effort", run, more.own_seconds, more.skipped);
  for (std::size_t member = 0; member < more.seconds.size(); ++member) {
    database.execute("add_member_effort", run, member, more.seconds[member],
                     std::ranges::binary_search(more.followers, member));
  }
}

Effort load_effort(Store& store, RunId run) {
  Rows own = store.read().query("own_effort", run);
  Effort effort{.own_seconds = own.one().real(), .skipped = own.integer<std::uint64_t>()};
  for (Rows row = store.read().query("member_effort", run); row.next();) {
    effort.seconds.push_back(row.real());
    if (row.integer<bool>()) effort.followers.push_back(effort.seconds.size() - 1);
  }
  return effort;
}

}  // namespace outvote
