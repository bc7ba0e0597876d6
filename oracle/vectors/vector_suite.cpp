#include "oracle/vectors/vector_suite.h"

#include <algorithm>

#include "core/model/error.h"
#include "voting/rulings/ruling.h"

namespace outvote {
namespace {

constexpr std::size_t most_vector_bytes_kept = std::size_t{8} << 20;

}  // namespace

bool VectorSuite::add(Reader read) {
  Source source{std::move(read), size_};
  ++unread_;
  source.count = vectors_of(source)->size();
  if (source.count == 0) return false;
  size_ += source.count;
  sources_.push_back(std::move(source));
  return true;
}

void VectorSuite::add_session(Reader read) {
  sources_.push_back({std::move(read), size_++, 1});
  ++unread_;
}

VectorSuite::Vectors VectorSuite::vectors_of(Source& source) const {
  if (source.kept) return source.kept;
  if (source.is_indexed && latest_.second && latest_.first == source.first) return latest_.second;
  latest_ = {};
  Vectors vectors = std::make_shared<const std::vector<TestVector>>(source.read());
  if (!vectors->empty()) latest_ = {source.first, vectors};
  if (std::exchange(source.is_indexed, true)) {
    if (vectors->size() != source.count) throw Error("the test vectors changed while in use");
    return vectors;
  }
  --unread_;
  std::size_t bytes = 0;
  for (std::size_t index = 0; index < vectors->size(); ++index) {
    const TestVector& vector = (*vectors)[index];
    bytes += vector.size();
    std::uint64_t key = 0;
    for (std::size_t step = 0; step < vector.steps.size(); ++step) {
      key = input_key(key, vector.subject.step(step));
      if (vector.steps[step].kind == Expectation::Kind::unchecked) continue;
      const std::pair place(source.first + index, step);
      auto& known = by_input_.try_emplace(key, place).first->second;
      known = std::min(known, place);
    }
  }
  if (bytes_kept_ + bytes <= most_vector_bytes_kept) {
    bytes_kept_ += bytes;
    source.kept = vectors;
  }
  return vectors;
}

std::shared_ptr<const TestVector> VectorSuite::at(std::size_t index) const {
  const std::scoped_lock lock(mutex_);
  Source& source = *std::prev(std::ranges::upper_bound(sources_, index, {}, &Source::first));
  const Vectors vectors = vectors_of(source);
  return {vectors, &vectors->at(index - source.first)};
}

void VectorSuite::check_all() const {
  const std::scoped_lock lock(mutex_);
  for (auto source = sources_.begin(); unread_ > 0; ++source) {
    if (!source->is_indexed) vectors_of(*source);
  }
}

VectorSuite::Step VectorSuite::find(const Case& subject) const {
  const std::scoped_lock lock(mutex_);
  if (subject.is_sequence()) check_all();
  const auto place = by_input_.find(input_key(subject));
  return place == by_input_.end() ? Step() : Step{at(place->second.first), place->second.second};
}

}  // namespace outvote
