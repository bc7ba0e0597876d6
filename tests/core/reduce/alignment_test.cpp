#include "core/reduce/alignment.h"

#include <gtest/gtest.h>

namespace outvote {
namespace {

/// What stands in `after` where `part` stood in `before`, with its offset.
std::string followed(BytesView before, BytesView part, BytesView after) {
  const std::size_t at = before.find(part);
  const std::optional<Range> range = Alignment(before, after).follow({at, at + part.size()});
  return range ? Bytes(range->in(after)) + " at " + std::to_string(range->begin) : "gone";
}

TEST(Alignment, AStretchIsFollowedWhenWhatIsAroundItGoes) {
  EXPECT_EQ(followed("key=[7,+10];", "+", "a=+10;"), "+ at 2");
  EXPECT_EQ(followed("f(g(x), 1)", "g(x)", "print(g(x))"), "g(x) at 6");
}

TEST(Alignment, AStretchThatIsRewrittenInItsPlaceIsFollowed) {
  EXPECT_EQ(followed("a=[nan];", "nan", "a=[0];"), "0 at 3");
  EXPECT_EQ(followed("nan", "nan", "0"), "0 at 0");
}

TEST(Alignment, AStretchIsGoneIfItIsDeletedOrRewrittenWithItsNeighbour) {
  EXPECT_EQ(followed("a=+1;", "+", "a=1;"), "gone");
  EXPECT_EQ(followed("a=-0;", "-", "a=1;"), "gone");
  EXPECT_EQ(followed("abc", "b", ""), "gone");
}

TEST(Alignment, TheDistanceCountsEachChangeAndNotWhatIsBetweenThem) {
  EXPECT_EQ(Alignment("<em>some text</em>", "<em>some text</em>").distance(), 0);
  EXPECT_EQ(Alignment("<em>some text</em>", "some text").distance(), 9);
}

}  // namespace
}  // namespace outvote
