#include "voting/compare/toml_tags.h"

#include <gtest/gtest.h>

#include "tests/voting/judging.h"

namespace outvote {
namespace {

using Camps = std::vector<std::vector<std::string>>;

std::string tagged(const std::string& type, const std::string& value) {
  return R"({"a":[{"value":")" + value + R"(","type":")" + type + R"("}]})";
}

bool same(const std::string& a, const std::string& b) {
  static const auto judge =
      make_judge(members_for(2), {.as = CompareAs::json, .toml_tags = true}, {});
  return judge->same(ok(a), ok(b));
}

/// Every value equals those of its camp and no other, and its respelling is final.
void expect_tag_camps(const std::string& type, const Camps& camps) {
  for (const auto& camp : camps) {
    for (const std::string& a : camp) {
      const std::string form = json::respell_toml_tags(tagged(type, a));
      EXPECT_EQ(json::respell_toml_tags(form), form);
      for (const auto& other : camps) {
        for (const std::string& b : other) {
          EXPECT_EQ(same(tagged(type, a), tagged(type, b)), &camp == &other) << a << " and " << b;
        }
      }
    }
  }
}

TEST(TomlTags, FloatsAreDoublesWithOneZeroAndOneNan) {
  expect_tag_camps("float", {{"1000", "1e3", "+1.0E+03", "1000.00000000000000001"},
                             {"1000.0000000000001"},
                             {"0", "-0.0", "1e-999"},
                             {"5e-324", "4.9406564584124654e-324"},
                             {"nan", "-nan", "+NaN"},
                             {"inf", "+Inf", "Infinity", "1e999"},
                             {"-inf", "-1e999"},
                             {"1000x"},
                             {"+-inf"},
                             {""}});
}

TEST(TomlTags, DatetimesAreInstantsToTheMillisecond) {
  expect_tag_camps(
      "datetime",
      {{"2000-03-01T00:30:00Z", "2000-02-29 23:00:00-01:30", "2000-03-01t00:30:00.0009z"},
       {"2000-03-01T00:30:00.001Z", "2000-03-01T00:30:00.001999999999+00:00"},
       {"2000-03-01T00:30:00.1Z", "2000-03-01T00:30:00.100Z"},
       {"2000-03-01T00:29:60Z", "2000-03-01T01:29:60+01:00"},
       {"2000-02-30T00:30:00Z"},
       {"2000-03-01T00:30:00"},
       {"0000-01-01T00:00:00+01:00", "0000-01-01T01:00:00+02:00"},
       {"9999-12-31T23:00:00-02:00"}});
  expect_tag_camps("datetime-local", {{"2000-01-01T01:00:00", "2000-01-01 01:00:00.000"},
                                      {"2000-01-01T01:00:00Z"},
                                      {"2000-01-01T01:00:01"}});
  expect_tag_camps("time-local",
                   {{"01:02:00", "01:02", "01:02:00.0"}, {"01:02:00.5"}, {"25:02:00"}});
}

TEST(TomlTags, OtherValuesAreTextButForCaseInBooleansAndLineEndsInStrings) {
  expect_tag_camps("bool", {{"true", "True"}, {"false"}});
  expect_tag_camps("integer", {{"9007199254740992"}, {"9007199254740993"}, {"1"}, {"1.0"}});
  expect_tag_camps("string", {{"1.0"}, {"1"}, {"A"}, {"a"}, {R"(\"\n)", R"(\"\r\n)"}, {R"(\"\r)"}});
  EXPECT_FALSE(same(tagged("float", "1"), tagged("integer", "1")));
}

TEST(TomlTags, ATableWithTheKeysOfATagIsStillATable) {
  const auto table = [](const std::string& number) {
    return R"({"type":{"type":"string","value":"float"},"value":{"type":"float","value":")" +
           number + R"("}})";
  };
  EXPECT_TRUE(same(table("1"), table("1.0")));
  EXPECT_FALSE(same(table("1"), table("2")));
}

}  // namespace
}  // namespace outvote
