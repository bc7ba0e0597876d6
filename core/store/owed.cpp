#include "core/store/owed.h"

#include "core/store/case_columns.h"

namespace outvote {

void add_owed(Store& store, RunId run, const OwedCase& owed) {
  const Case& subject = owed.subject;
  store.write().execute("add_owed", run, owed.number, owed.reason, Blob{owed.vote.bytes()},
                        subject.is_sequence(), subject.generator, Blob{subject.choices},
                        Blob{subject.input});
}

void remove_owed(Store& store, RunId run, std::uint64_t number) {
  store.write().execute("remove_owed", run, number);
}

void remove_owed_before(Store& store, RunId run) {
  store.write().execute("remove_old_owed", run);
}

std::vector<OwedCase> load_owed(Store& store, RunId run) {
  std::vector<OwedCase> cases;
  for (Rows row = store.read().query("owed", run); row.next();) {
    const OwedCase& owed =
        cases.emplace_back(OwedCase{row.integer<std::uint64_t>(), row.integer<OwedCase::Reason>(),
                                    Signature(row.bytes()), read_case_columns(row)});
    if (owed.reason >= OwedCase::Reason::none || owed.vote.bytes().size() <= 2 * owed.vote.size()) {
      store.read().fail_as_damaged("a case for the followers is malformed");
    }
  }
  return cases;
}

}  // namespace outvote
