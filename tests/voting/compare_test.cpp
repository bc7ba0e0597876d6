#include <gtest/gtest.h>

#include "core/json/document.h"
#include "tests/support/scratch_folder.h"
#include "tests/voting/judging.h"

namespace outvote {
namespace {

using namespace std::string_literals;
using Pairs = std::vector<std::pair<std::string, std::string>>;
using Differences = std::vector<Difference>;
using Kind = Difference::Kind;

constexpr CompareAs as_json = CompareAs::json;

std::unique_ptr<Judge> judge_for(const ComparePolicy& policy) {
  return make_judge(members_for(2), policy, {});
}

void expect_camps(const ComparePolicy& policy, const Pairs& same, const Pairs& different) {
  const auto judge = judge_for(policy);
  for (const auto& [a, b] : same) EXPECT_TRUE(judge->same(ok(a), ok(b))) << a << " and " << b;
  for (const auto& [a, b] : different) EXPECT_FALSE(judge->same(ok(a), ok(b))) << a << " and " << b;
}

std::string nested(std::size_t depth, const std::string& inner) {
  return std::string(depth, '[') + inner + std::string(depth, ']');
}

TEST(Compare, BytesAreExactAndStatusLooksAtNothingElse) {
  expect_camps({}, {{"a\0b"s, "a\0b"s}}, {{"a\0b"s, "a\0c"s}, {"a", "a\n"}});
  expect_camps({.as = CompareAs::status}, {{"a", "b"}}, {});
  EXPECT_FALSE(judge_for({.as = CompareAs::status})->same(ok(""), {Status::error, ""}));
}

TEST(Compare, TextSetsAsideLineEndsAndTrailingSpace) {
  expect_camps({.as = CompareAs::text}, {{"a \t\r\nb\r\n\n", "a\nb"}, {"a\rb", "a\nb"}, {"\n", ""}},
               {{" a", "a"}, {"a\n\nb", "a\nb"}, {"a b", "a  b"}, {"\na", "a"}});
}

TEST(Compare, ReplacementsApplyInOrderByLineAndToInvalidUtf8) {
  const ComparePolicy policy{
      .as = CompareAs::text,
      .replace = {{R"((\w+)@0x[0-9a-f]+)", R"(\1)"}, {"#.*$", ""}, {"^<.>$", "one"}}};
  expect_camps(policy,
               {{"f@0x1f # a\r\ng", "f@0x2\ng"}, {"\xff #\xfe\xfd x", "\xff"}, {"<é>", "<e>"}},
               {{"f@0x1", "g@0x1"}, {"\xff #", "\xfe #"}});
}

TEST(Compare, JsonSetsAsideSpaceKeyOrderAndEscapes) {
  expect_camps({.as = as_json},
               {{R"( {"b": [1, 2], "a": null} )", R"({"a":null,"b":[1,2]})"},
                {R"("\u00e9\/\u000a\u0041")", R"("é/\nA")"},
                {R"("\ud83d\uDE00")", R"("😀")"},
                {R"({"\u0062":1,"a":2})", R"({"a":2,"b":1})"},
                {R"("\uD800")", R"("\ud800")"},
                {"[ \"\xff\", 1.0]", "[\"\xff\",1]"}},
               {{"[1,2]", "[2,1]"},
                {"1", "\"1\""},
                {R"("\ud800")", R"("\ud801")"},
                {R"("\ud800")", R"("\ufffd")"},
                {R"("\ud800")", "\"\xed\xa0\x80\""},
                {R"("\\u0041")", R"("A")"},
                {R"("a\u0000b")", R"("a")"},
                {"\"\xff\"", R"("\u00ff")"}});
}

TEST(Compare, JsonNumbersAreExactDecimalsOfAnySize) {
  expect_camps({.as = as_json},
               {{"1", "1.000"},
                {"100", "1E+2"},
                {"0.001", "10e-4"},
                {"-0", "0.0e99999999999999999999"},
                {"1e20", "100000000000000000000"},
                {"1e30", "1000000000000000000000000000000"},
                {"1e999999999", "10e999999998"},
                {"1e100000000000000000", "10e99999999999999999"},
                {"0.1e1000000000000000000000", "1e999999999999999999999"},
                {"100e-1000000000000000000001", "1e-999999999999999999999"}},
               {{"-1", "18446744073709551615"},
                {"9007199254740993", "9007199254740992"},
                {"0.1", "0.10000000000000001"},
                {"1e999999999", "1e999999998"},
                {"1e18446744073709551617", "1e1"},
                {"1e-400", "0"}});
}

TEST(Compare, DuplicateKeysStayVisibleAndKeepTheirOrder) {
  expect_camps({.as = as_json}, {{R"({"a":1,"b":0,"a":2})", R"({"b":0,"a":1,"a":2})"}},
               {{R"({"a":1,"a":1})", R"({"a":1})"}, {R"({"a":1,"a":2})", R"({"a":2,"a":1})"}});
}

TEST(Compare, WhatIsNotJsonIsComparedAsBytes) {
  const std::size_t limit = json::max_depth;
  expect_camps({.as = as_json}, {{"[1,]", "[1,]"}, {nested(limit, "1"), nested(limit, "1.0")}},
               {{"01", "1"},
                {"1.", "1"},
                {"[1,]", "[1]"},
                {"1\0"s, "1"},
                {"\xef\xbb\xbf[]", "[]"},
                {"\"\t\"", R"("\t")"},
                {"[NaN]", "[ NaN ]"},
                {"", " "},
                {nested(limit + 1, "1"), nested(limit, "1")},
                {nested(1'000'000, "1"), "1"}});
}

TEST(Compare, IgnoredPlacesDoNotCountAndShiftNothing) {
  expect_camps(
      {.as = as_json, .ignore = {"/t", "/rows/*/id", "/**/x~1y", "/list/1"}},
      {{R"({"t":1,"a":2})", R"({"a":2})"},
       {R"({"rows":[{"id":1},{"id":2}]})", R"({"rows":[{"id":3},{}]})"},
       {R"({"x/y":1,"a":[{"x/y":2}]})", R"({"a":[{}]})"},
       {R"({"list":[1,2,3]})", R"({"list":[1,9,3]})"},
       {R"({"list":[1,2]})", R"({"list":[1]})"}},
      {{R"({"a":{"t":1}})", R"({"a":{"t":2}})"}, {R"({"list":[1,2,3]})", R"({"list":[1,3]})"}});
}

TEST(Compare, AnUnorderedArrayIsAMultisetAndItsElementsKeepTheirOwnOrder) {
  expect_camps({.as = as_json, .unordered = {""}}, {{"[1,[2,3],1.0]", "[[2,3],1,1]"}},
               {{"[1,1,2]", "[1,2,2]"}, {"[[2,3]]", "[[3,2]]"}});
}

TEST(Compare, RoundingIsToSignificantDigitsAndTheInnermostPathWins) {
  expect_camps(
      {.as = as_json, .round = {{"", 3}, {"/fine", 5}}},
      {{"[1.2349]", "[1.23]"}, {"999.5", "1e3"}, {"1.245", "1.24"}, {"1.2451", "1.25"}},
      {{"1.234", "1.236"}, {"1e-9", "2e-9"}, {R"({"fine":[1.2341]})", R"({"fine":[1.234]})"}});
}

TEST(Compare, DoublesAreEqualIfTheyReadAsOneDouble) {
  expect_camps({.as = as_json, .doubles = {""}},
               {{"0.1", "0.10000000000000001"},
                {"9007199254740993", "9007199254740992"},
                {"1e999", "Infinity"},
                {"-1e99999999999999999999999", "-inf"},
                {"1e-999", "-0.0"},
                {"5e-324", "4.9406564584124654e-324"}},
               {{"0.3", "0.30000000000000004"}, {"5e-324", "0"}, {"1e999", "-1e999"}});
}

TEST(Compare, EverySpellingOfNanIsOneValueWhereThatIsAsked) {
  expect_camps({.as = as_json, .nan = {"/a"}},
               {{R"({"a":[NaN,-nan(0x1),"+NaN"]})", R"({"a":["nan", nan, "nan:0x4"]})"}},
               {{R"({"a":NaN})", R"({"a":null})"},
                {R"({"a":"nanny"})", R"({"a":"nan"})"},
                {R"({"b":"NaN"})", R"({"b":"nan"})"},
                {R"({"b":NaN})", R"({"b": NaN})"}});
}

TEST(Compare, ErrorsAreAllEqualUnlessAClassTellsThemApart) {
  const auto error = [](BytesView text) { return AnswerView{Status::error, text}; };
  EXPECT_TRUE(judge_for({})->same(error("a"), error("b")));
  const auto judge = judge_for({.error_class = R"((\w+)Error)"});
  EXPECT_TRUE(judge->same(error("\xff TypeError at 1"), error("TypeError at 2")));
  EXPECT_TRUE(judge->same(error("no class"), error("none either")));
  EXPECT_EQ(judge->differences(error("TypeError"), error("RangeError")),
            (Differences{{Kind::status, "", "error: Type", "error: Range"}}));
}

TEST(Compare, ABadPathRegexOrReplacementIsRefusedWithItsCause) {
  EXPECT_EQ(error_of([] { check_path("a"); }),
            R"("a" is not a JSON Pointer: it must start with "/")");
  EXPECT_EQ(error_of([] { check_regex("(a"); }), "'(a' is not a valid RE2 regex: missing ): (a");
  EXPECT_TRUE(error_of([] { check_replacement({"a", R"(\1)"}); }).starts_with(R"('\1' is not)"));
}

TEST(Differences, NameEachFieldThatDiffers) {
  const auto judge = judge_for({.as = as_json, .ignore = {"/t"}, .unordered = {"/set"}});
  EXPECT_EQ(judge->differences(ok(R"({"a/b":[1,2],"k":1,"set":[1,2,3],"t":1,"z":{}})"),
                               ok(R"({"a/b":[1.0,3,4],"k":1,"k":2,"set":[3,2],"t":2,"z":[]})")),
            (Differences{{Kind::field, "/a~1b/1", "2", "3"},
                         {Kind::field, "/a~1b/2", std::nullopt, "4"},
                         {Kind::field, "/k", std::nullopt, "2"},
                         {Kind::field, "/set", "1", std::nullopt},
                         {Kind::field, "/z", "{}", "[]"}}));
}

TEST(Differences, NameLinesBytesAndStages) {
  EXPECT_EQ(judge_for({.as = CompareAs::text})->differences(ok("a\nb\nc"), ok("a\nnew\nb\nc")),
            (Differences{{Kind::line, "2", std::nullopt, "new"}}));
  EXPECT_EQ(judge_for({.as = as_json})->differences(ok("[1]"), ok("[1]x")),
            (Differences{{Kind::byte, "3", std::nullopt, "x"}}));
  EXPECT_EQ(judge_for({})->differences({Status::crash}, {Status::crash, "", "", Stage::compile}),
            (Differences{{Kind::status, "", "crash", "crash while compiling"}}));
}

TEST(Differences, AreFewAndShortYetShowWhereTheValuesPart) {
  std::string filler;
  for (int count = 0; count < 500; ++count) filler += "é";
  std::string expected;
  std::string actual;
  for (int line = 0; line < 100; ++line) {
    expected.append(filler).append("A").append(filler).append("\n");
    actual.append(filler).append("B").append(filler).append("\n");
  }
  const auto found = judge_for({.as = CompareAs::text})->differences(ok(expected), ok(actual));
  ASSERT_EQ(found.size(), 24);
  EXPECT_LT(found[0].actual->size(), 200);
  EXPECT_NE(found[0].actual->find('B'), std::string::npos);
  EXPECT_TRUE(is_utf8(*found[0].actual));
}

TEST(JsonDocument, FindsValuesByPointerAndWritesThemWithTheirExactNumbers) {
  json::Document document;
  ASSERT_TRUE(document.parse(R"({"a\/b": [0, {"n": 1.0e999, "s": "\u00e9\n"}]})"));
  const json::Value root = document.root();
  EXPECT_EQ(json::write(*root.find("/a~1b/1")), R"({"n":1.0e999,"s":"é\n"})");
  EXPECT_EQ(root.find("/a~1b/1/s")->string(), "é\n");
  EXPECT_EQ((*root.begin()).key(), "a/b");
  EXPECT_FALSE(root.find("/a~1b/2"));
  EXPECT_FALSE(root.find("/a~1b/0/x"));
}

TEST(JsonDocument, SaysWhereAndWhyATextIsNotJson) {
  json::Document document;
  ASSERT_FALSE(document.parse("[1, NaN]"));
  EXPECT_EQ(document.problem().offset, 4);
  EXPECT_EQ(document.problem().cause, "expected a value");
}

TEST(JsonDocument, AcceptsAndRefusesWhatJsonTestSuiteSays) {
  const auto data = std::filesystem::path(OUTVOTE_SOURCE_DIR) / "../shared/data";
  if (!std::filesystem::exists(data)) GTEST_SKIP() << "JSONTestSuite is not beside the checkout";
  std::size_t labelled = 0;
  json::Document document;
  for (const auto& file : list_files(data)) {
    const std::string name = file.filename().string();
    if (!name.starts_with("y_") && !name.starts_with("n_")) continue;
    EXPECT_EQ(document.parse(read_file(file)), name.starts_with("y_")) << name;
    ++labelled;
  }
  EXPECT_GT(labelled, 250);
}

TEST(CompareJson, ValuesInARowAreComparedOneByOne) {
  const ComparePolicy policy{.as = as_json, .ignore = {"/t"}};
  expect_camps(policy,
               {{R"({"a":0,"b":9} {"t":1})", "{\"b\": 9, \"a\": 0}\n{}\n"},
                {"1 2", "1.0\n2"},
                {"[1][2]", "[1] [2]"}},
               {{"1 2", "2 1"}, {"1 2", "[1,2]"}, {"01", "0 1"}, {"1 2 x", "1  2 x"}});
  const auto judge = judge_for(policy);
  EXPECT_EQ(judge->differences(ok(R"({} {"pc":1})"), ok(R"({} {"pc":2})")),
            (Differences{{Kind::field, "/1/pc", "1", "2"}}));
  EXPECT_EQ(judge->differences(ok("1 2"), ok("1")),
            (Differences{{Kind::field, "/1", "2", std::nullopt}}));
}

}  // namespace
}  // namespace outvote
