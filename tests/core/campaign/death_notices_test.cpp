#include "core/campaign/death_notices.h"

#include <gtest/gtest.h>

#include "core/model/case_parts.h"
#include "core/secrets/quote.h"

namespace outvote {
namespace {

TEST(DeathNotices, AnInputWithPartsIsQuotedPartByPart) {
  const Case subject{.input = join_parts({{"query", "$.a"}, {"document", "[\r]"}})};
  EXPECT_EQ(quote_input(subject), R"(query="$.a" document="[\r]")");
}

}  // namespace
}  // namespace outvote
