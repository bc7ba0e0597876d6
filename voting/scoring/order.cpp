#include "voting/scoring/order.h"

#include <algorithm>
#include <bitset>
#include <span>
#include <tuple>

#include "core/model/dissent.h"

namespace outvote {
namespace {

/// Nobody reads further than this to get an impression, and the rest stay commonest first.
constexpr std::size_t most_spread = 200;
constexpr std::size_t longest_text = 256;

auto firmness(const Finding& finding) {
  const Verdict& verdict = finding.vote.verdict;
  return std::tuple(!finding.stands(), finding.confirmation.stability == Stability::unconfirmed,
                    -static_cast<int>(verdict.confidence), verdict.kind);
}

/// Who dissents how, and the pairs of bytes in the trigger, each as a set of hashes.
class Likeness {
 public:
  explicit Likeness(const Finding& finding) {
    const Example& example = finding.vote.example;
    for (const std::size_t member : dissenters(example.signature)) {
      if (contains(finding.set_aside, member)) continue;
      const auto status = static_cast<std::size_t>(example.signature.status(member));
      dissent_.set((5 * member + status) % dissent_.size());
    }
    const bool has_text = finding.trigger && !finding.trigger->text.empty();
    const BytesView text = has_text ? finding.trigger->text : example.subject.input;
    for (std::size_t at = 0; at < std::min(text.size(), longest_text); ++at) {
      text_.set(hash_bytes(text.substr(at, 2)) % text_.size());
    }
  }

  double to(const Likeness& other) const {
    return overlap(dissent_, other.dissent_) + overlap(text_, other.text_);
  }

 private:
  using Hashes = std::bitset<512>;

  static double overlap(const Hashes& a, const Hashes& b) {
    return static_cast<double>((a & b).count()) /
           static_cast<double>(std::max<std::size_t>(1, (a | b).count()));
  }

  Hashes dissent_;
  Hashes text_;
};

void spread(std::span<Finding> findings) {
  struct Candidate {
    std::size_t index;
    Likeness likeness;
    double closest = 0;
  };
  std::vector<Candidate> order;
  order.reserve(findings.size());
  for (const Finding& finding : findings) order.push_back({order.size(), Likeness(finding)});
  for (auto next = order.begin(); next != order.begin() + std::min(order.size(), most_spread);
       ++next) {
    const auto least = std::ranges::min_element(next, order.end(), {}, &Candidate::closest);
    std::rotate(next, least, least + 1);
    for (auto later = next + 1; later != order.end(); ++later) {
      later->closest = std::max(later->closest, later->likeness.to(next->likeness));
    }
  }
  std::vector<Finding> ordered;
  ordered.reserve(findings.size());
  for (const Candidate& candidate : order) ordered.push_back(std::move(findings[candidate.index]));
  std::ranges::move(ordered, findings.begin());
}

}  // namespace

void order_findings(std::vector<Finding>& findings) {
  std::ranges::sort(findings, {}, [](const Finding& finding) {
    return std::tuple(firmness(finding), ~finding.cases, std::string_view(finding.id));
  });
  for (auto first = findings.begin(); first != findings.end();) {
    const auto end = std::find_if(first, findings.end(), [&](const Finding& finding) {
      return firmness(finding) != firmness(*first);
    });
    spread({first, end});
    first = end;
  }
}

}  // namespace outvote
