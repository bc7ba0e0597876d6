#include <algorithm>
#include <array>

#include "core/reduce/passes.h"

namespace outvote {
namespace {

/// Bounds the edits of a long case, in which each part has many that could replace it.
constexpr std::size_t most_hoists_per_span = 12;
constexpr std::size_t most_slow_hoists_per_span = 2;

BytesView byte(unsigned value) {
  static constexpr auto all = [] {
    std::array<char, 256> bytes{};
    for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<char>(i);
    return bytes;
  }();
  return {&all[value], 1};
}

BytesView zeros(std::size_t count) {
  static constexpr std::array<char, 4096> all{};
  return {all.data(), std::min(count, all.size())};
}

/// A generator reads zeros past the end of its choices, so a span may reach beyond them.
std::vector<ChoiceSpan> spans_within(Generator& generator, BytesView choices) {
  std::vector<ChoiceSpan> spans = generator.spans(choices);
  for (ChoiceSpan& span : spans) span.end = std::min<std::size_t>(span.end, choices.size());
  std::erase_if(spans, [](const ChoiceSpan& span) { return span.begin >= span.end; });
  // The largest first, since one success there saves trying all within it.
  std::stable_sort(spans.begin(), spans.end(), [](const ChoiceSpan& a, const ChoiceSpan& b) {
    return a.end - a.begin > b.end - b.begin;
  });
  return spans;
}

Edits truncations(BytesView choices) {
  Edits edits;
  for (std::size_t cut = choices.size(); cut > choices.size() / 16; cut /= 2) {
    edits.push_back({choices.size() - cut, choices.size()});
  }
  return edits;
}

Edits span_deletions(const std::vector<ChoiceSpan>& spans) {
  Edits edits;
  for (const ChoiceSpan& span : spans) edits.push_back({span.begin, span.end});
  return edits;
}

/// Only the deletions that leave all other parts as they were, as that of an item of a list does.
/// Any other shifts the later choices to new meanings, which is seldom worth a slow try.
Edits clean_deletions(Generator& generator, BytesView choices) {
  const std::vector<ChoiceSpan> spans = spans_within(generator, choices);
  Edits edits;
  for (const ChoiceSpan& span : spans) {
    const std::size_t within = std::count_if(spans.begin(), spans.end(), [&](const ChoiceSpan& s) {
      return s.begin >= span.begin && s.end <= span.end;
    });
    const Bytes rest = Bytes(choices).erase(span.begin, span.end - span.begin);
    if (spans_within(generator, rest).size() + within == spans.size()) {
      edits.push_back({span.begin, span.end});
    }
  }
  return edits;
}

/// A part is replaced by one of its own kind within it, or by the simplest of its kind.
Edits span_replacements(BytesView choices, const std::vector<ChoiceSpan>& spans, bool slow) {
  Edits edits;
  for (const ChoiceSpan& outer : spans) {
    std::size_t hoists = 0;
    for (const ChoiceSpan& inner : spans) {
      const bool within = inner.begin >= outer.begin && inner.end <= outer.end &&
                          inner.end - inner.begin < outer.end - outer.begin;
      if (!within || inner.label != outer.label) continue;
      edits.push_back(
          {outer.begin, outer.end, choices.substr(inner.begin, inner.end - inner.begin)});
      if (++hoists == (slow ? most_slow_hoists_per_span : most_hoists_per_span)) break;
    }
    const std::size_t size = outer.end - outer.begin;
    for (std::size_t count = 1; count <= (slow ? 1 : 3) && count < size; ++count) {
      edits.push_back({outer.begin, outer.end, zeros(count)});
    }
    if (!slow || size == 1) edits.push_back({outer.begin, outer.end, zeros(size)});
  }
  return edits;
}

Edits zeroed_runs(BytesView choices, std::size_t length) {
  Edits edits;
  for (std::size_t begin = 0; begin < choices.size(); begin += length) {
    const std::size_t end = std::min(choices.size(), begin + length);
    edits.push_back({begin, end, zeros(end - begin)});
  }
  return edits;
}

/// The lowest first, so that a sweep tries the same place again after a success.
Edits lowerings(BytesView choices) {
  Edits edits;
  for (std::size_t at = 0; at < choices.size(); ++at) {
    const unsigned value = static_cast<unsigned char>(choices[at]);
    if (value == 0) continue;
    for (const unsigned lower : {1U, 2U, 3U, value / 2, value - 1}) {
      edits.push_back({at, at + 1, byte(std::min(lower, value))});
    }
  }
  return edits;
}

}  // namespace

void shrink_choices(Problem& problem, Generator& generator) {
  const View view = View::of_choices(problem, generator);
  for (std::size_t before = SIZE_MAX; weight_of(problem.best()) < before && !problem.spent();) {
    before = weight_of(problem.best());
    view.sweep(truncations, true);
    view.sweep([&](BytesView choices) {
      return problem.slow() ? clean_deletions(generator, choices)
                            : span_deletions(spans_within(generator, choices));
    });
    view.sweep([&](BytesView choices) {
      return span_replacements(choices, spans_within(generator, choices), problem.slow());
    });
    if (weight_of(problem.best()) < before) continue;
    for (const std::size_t length : {8, 1}) {
      view.sweep([&](BytesView choices) { return zeroed_runs(choices, length); });
    }
    // Cutting across parts seldom pays where the parts are known and a try is dear.
    if (!problem.slow() || generator.spans(view.text()).empty()) delete_chunks(view);
    if (!problem.slow()) view.sweep(lowerings);
  }
}

}  // namespace outvote
