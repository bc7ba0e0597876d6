#include "voting/scorecard.h"

#include <fmt/core.h>

#include "voting/scoring/counter.h"
#include "voting/scoring/listing.h"
#include "voting/scoring/parties.h"
#include "voting/scoring/ranking.h"
#include "voting/scoring/shared_cores.h"

namespace outvote {
namespace {

/// The variants of an unconfirmed finding are whole cases, and a few give an idea of them.
constexpr std::size_t most_unconfirmed_variants = 8;

void note_if(std::uint64_t cases, std::string_view rest, Scorecard& card) {
  if (cases == 0) return;
  card.notices.push_back(fmt::format("{} divergent case{} {}", cases, cases == 1 ? "" : "s", rest));
}

/// A member that refuses everything may only be set up wrongly, as with a missing module.
void note_who_accepted_nothing(Scorecard& card) {
  for (const Standing& standing : card.ranking) {
    if (standing.accepted > 0 || standing.answered == 0) continue;
    card.notices.push_back(fmt::format(
        "{} accepted none of the {} that it answered; if some are valid, it may be set up wrongly, "
        "which `outvote check` can show",
        card.run.members[standing.member].name,
        standing.answered == 1 ? "1 case" : fmt::format("{} cases", standing.answered)));
  }
}

}  // namespace

Scorecard make_scorecard(RunRecord record, const Judge& judge, const ScoreOptions& options) {
  adopt_shared_cores(record, judge);
  Scorecard card{.run = record.run, .ranked_by = options.order, .notices = record.notices};
  Division division = divide_cases(record, judge);
  card.findings = list_findings(record, division, judge, options.rulings);
  if (options.review) options.review(card.findings);
  card.findings = deal_to_parties(std::move(card.findings), record, judge);

  card.lapses = std::move(division.unexplained);

  Counter counter(card, judge);
  for (const Tally& tally : record.tallies)
    counter.count(tally, division.by_signature[tally.signature]);
  counter.finish();
  note_if(counter.invalid(), "failed the validity check: counted as inconclusive, blaming nobody",
          card);
  note_if(counter.not_repeated(),
          "did not recur when run again: counted as inconclusive, blaming nobody", card);
  note_if(card.awaiting_followers,
          "can be in no finding until the followers have voted; --resume with a longer --time",
          card);
  note_who_accepted_nothing(card);
  for (Finding& finding : card.findings) {
    if (finding.confirmation.stability != Stability::unconfirmed) continue;
    finding.variants.resize(std::min(finding.variants.size(), most_unconfirmed_variants));
  }
  order_findings(card.findings);
  rank(card.ranking, record.run.cases, options.order);
  return card;
}

}  // namespace outvote
