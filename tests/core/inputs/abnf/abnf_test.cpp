#include "core/inputs/abnf/abnf.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/abnf_grammars.h"

namespace outvote::abnf_grammars {
namespace {

constexpr std::string_view lists = R"(
list   = "[" ws [ item *( "," ws item ) ] "]"
item   = list / word / number
word   = %s"no" / %s"yes"
number = 1*DIGIT [ frac ]
frac   = "." 1*DIGIT
ws     = *SP
)";

/// Without the scratch folder.
std::string refusal(std::string_view text, const GrammarConfig& config = {}) {
  const std::string message = error_of([&] { load(text, config); });
  const std::size_t file = message.find("g.abnf");
  return file == std::string::npos ? message : message.substr(file);
}

std::vector<Case> sample(Generator& generator, std::size_t count = 2000) {
  Random random(1);
  std::vector<Case> cases;
  cases.reserve(count);
  while (cases.size() < count) cases.push_back(make(generator, random_bytes(random, 200)));
  return cases;
}

Texts language(std::string_view text, const GrammarConfig& config = {}) {
  Texts texts;
  for (const Case& each : sample(*load(text, config))) texts.insert(each.input);
  return texts;
}

std::ptrdiff_t count_of(std::string_view wanted, std::string_view text,
                        const GrammarConfig& config = {}) {
  return std::ranges::count(sample(*load(text, config)), wanted, &Case::input);
}

TEST(AbnfSyntax, EveryFormOfRepetitionGivesJustItsCounts) {
  EXPECT_EQ(language(R"(a = 3"1")"), Texts{"111"});
  EXPECT_EQ(language(R"(a = *2"1")"), (Texts{"", "1", "11"}));
  EXPECT_EQ(language(R"(a = 1*3"1")"), (Texts{"1", "11", "111"}));
  EXPECT_EQ(language(R"(a = 2*"1")", {.max_size = 3}), (Texts{"11", "111"}));
  EXPECT_EQ(language(R"(a = *"1")", {.max_size = 2}), (Texts{"", "1", "11"}));
  EXPECT_EQ(language(R"(a = ["1"] "2" 0<prose> 0undefined)"), (Texts{"12", "2"}));
}

TEST(AbnfSyntax, ConcatenationBindsTighterThanAlternation) {
  EXPECT_EQ(language(R"(a = "1" "2" / "3" ("4" / "5"))"), (Texts{"12", "34", "35"}));
}

TEST(AbnfSyntax, StringsIgnoreCaseUnlessMarked) {
  EXPECT_EQ(language(R"(a = "a-B")"), (Texts{"a-b", "a-B", "A-b", "A-B"}));
  EXPECT_EQ(language(R"(a = %i"a" %s"b;" %S"C")"), (Texts{"ab;C", "Ab;C"}));
  EXPECT_EQ(load(R"(a = "a[")")->accepts("A["), true);
  EXPECT_EQ(load(R"(a = "a[")")->accepts("a{"), false);
  EXPECT_EQ(load(R"(a = %s"a")")->accepts("A"), false);
}

TEST(AbnfSyntax, ValuesComeInThreeBasesAndTwoEncodings) {
  EXPECT_EQ(language("a = %b1000001 %d66.67 %X44-45"), (Texts{"ABCD", "ABCE"}));
  EXPECT_EQ(language("a = %xE9"), Texts{"\xc3\xa9"});
  EXPECT_EQ(language("a = %xE9", {.encoding = GrammarEncoding::bytes}), Texts{"\xe9"});
  EXPECT_EQ(load("a = %xE9")->accepts("\xe9"), false);
  EXPECT_EQ(load("a = %xE9", {.encoding = GrammarEncoding::bytes})->accepts("\xe9"), true);
}

TEST(AbnfSyntax, APasteWithPageBreaksAndWindowsLineEndsIsRead) {
  const std::string_view pasted =
      "\xef\xbb\xbf"
      "Top = \"1\" /  ; the first line lost its indentation\r\n"
      "\r\n"
      "Someone & Other          Standards Track          [Page 12]\r\n"
      "\f\r\n"
      "RFC 9999                    A Title              May 2030\r\n"
      "\r\n"
      "            TWO\r\n"
      "   two\xc2\xa0= \"2\" ; see [Page 3]\r\n"
      "   top =/ \"3\" / \"4\"\r\n"
      "   two = \"2\"\r\n"
      "   top\r\n"
      "\t=/ \"5\"";
  EXPECT_EQ(language(pasted), (Texts{"1", "2", "3", "4", "5"}));
}

TEST(AbnfSyntax, CoreRulesAreThereAndGiveWayToTheGrammarsOwn) {
  EXPECT_EQ(language("a = BIT crlf"), (Texts{"0\r\n", "1\r\n"}));
  EXPECT_EQ(language("a = CHAR\nchar = \"!\""), Texts{"!"});
  EXPECT_EQ(language("a = BIT\nBIT =/ \"2\""), (Texts{"0", "1", "2"}));
}

TEST(AbnfErrors, EachFaultIsRefusedWithItsLine) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"a = \"x\"\n  nmae\nname = \"y\"",
       ":2: the rule 'nmae' is not defined; the nearest name is 'name'"},
      {"a = b\nb = <any\n text>",
       ":2: <any  text> is prose, from which nothing can be generated; paste in the real "
       "definition, or give the panel an override of 'b'"},
      {"a = [b]\nb = \"x\" c\nc = 1*b",
       ":2: the rule 'b' cannot end: no alternative leads out of b -> c -> b"},
      {"a = %x39-30", ":1: the range %x39-30 ends below its start"},
      {"a = %x20-110000", ":1: %x20-110000 goes past %x10FFFF"},
      {"a = %xD800-DBFF", ":1: %xD800-DBFF asks for a surrogate"},
      {"a = %x1.2-3", ":1: %x1.2-3 is no value"},
      {"a = %b2", ":1: %b2 is no value"},
      {"a = %", ":1: % is no value"},
      {"a = 3*2SP", ":1: the repetition 3*2 has its least count above its most"},
      {"a = 99999999999SP", ":1: a repetition's count may be at most 1000000"},
      {"a = (SP\n  SP\nb = SP", ":1: this '(' is not closed by a ')'"},
      {"a = SP)", ":1: unexpected ')'"},
      {"a = \"x\nb = \"y\"", ":1: this string is not closed"},
      {"a = \"\xc3\xa9\"", ":1: a quoted string holds printable ASCII only"},
      {"a = SP | CR", ":1: ABNF separates alternatives with '/'"},
      {"a ::= SP", ":1: unexpected ':'"},
      {"a = SP /\n\nb = SP", ":1: the rule ends where"},
      {"a = SP\nA = CR", ":2: 'A' is already defined on line 1"},
      {"a = SP\nb = SP\nSome remark", ":3: the line that starts with 'Some' begins no rule"},
      {"; nothing", ": the grammar has no rule"},
      {"a = 5000SP", ":1: 'a' needs at least 5000 bytes, but `max_size` is 4096"},
      {"a = " + std::string(101, '(') + "SP", ":1: brackets may nest at most 100 deep"},
      {std::string(2 << 20, ' '), ": a grammar may be at most 1 MiB"}};
  for (const auto& [text, message] : faults) {
    EXPECT_EQ(refusal(text).substr(0, 6 + message.size()), "g.abnf" + message);
  }
  EXPECT_EQ(refusal("a = %x100", {.encoding = GrammarEncoding::bytes}),
            "g.abnf:1: %x100 goes past %xFF, and the encoding is \"bytes\"");
}

TEST(AbnfErrors, ALongChainOfRulesIsRefusedBeforeItCanOverflowTheStack) {
  std::string text;
  for (int i = 0; i < 20'000; ++i) {
    text += "r" + std::to_string(i) + " = r" + std::to_string(i + 1) + "\n";
  }
  EXPECT_EQ(refusal(text + "r20000 = SP"),
            "g.abnf:1: the shortest form of 'r0' nests more than 1000 rules and groups deep");
}

TEST(AbnfErrors, RulesThatTheStartDoesNotReachMayBeIncomplete) {
  EXPECT_EQ(language("a = b <prose>\nb = b\nc = \"1\"", {.start = "C"}), Texts{"1"});
}

TEST(AbnfErrors, AWrongSettingIsRefusedWithItsOrigin) {
  EXPECT_EQ(refusal(lists, {.start = "lsit", .start_origin = "p:1"}),
            "p:1: `start`: the grammar has no rule 'lsit'; the nearest name is 'list'");
  EXPECT_EQ(refusal(lists, {.weights = {{"wrod", 2, "p:2"}}}),
            "p:2: the weight of 'wrod' names no rule of the grammar; the nearest name is 'word'");
  EXPECT_EQ(refusal(lists, {.weights = {{"word", 5000, "p:2"}}}),
            "p:2: the weight of 'word' must be 0, or from 0.001 to 1000");
  EXPECT_TRUE(refusal(lists, {.weights = {{"ALPHA", 2, "p:2"}}})
                  .starts_with("p:2: the weight of 'ALPHA' changes nothing"));
  EXPECT_EQ(refusal(lists, {.overrides = {{"wrod", "SP", "p:3"}}}),
            "p:3: the override of 'wrod': the grammar neither defines nor uses this rule; the "
            "nearest name is 'word'");
  EXPECT_EQ(refusal(lists, {.overrides = {{"word", "SP )", "p:3"}}}),
            "p:3: the override of 'word': unexpected ')'");
}

TEST(AbnfOfHttp, AListHasItsItemsBetweenCommas) {
  const auto without_blanks = [](std::string_view grammar) {
    Texts texts;
    for (Bytes text : language(grammar)) {
      std::erase_if(text, [](char each) { return each == ' ' || each == '\t'; });
      texts.insert(text);
    }
    return texts;
  };
  EXPECT_EQ(without_blanks("a = 2#3\"1\""), (Texts{"1,1", "1,1,1"}));
  EXPECT_EQ(without_blanks("a = #2(\"1\" \"2\")"), (Texts{"", "12", "12,12"}));
  EXPECT_TRUE(language("a = 1#DIGIT").contains("0, 0"));
}

TEST(AbnfOfHttp, EmptyItemsAreNotGeneratedButAreNoFault) {
  const auto generator = load("a = 1#DIGIT");
  for (const char* input : {"1,,2", ", 1 ,", "1\t,2"}) {
    EXPECT_EQ(generator->describe(Case::of(input)).rendering, "") << input;
  }
  for (const char* input : {"", ",", "1 2"}) {
    EXPECT_NE(generator->describe(Case::of(input)).rendering, "") << input;
  }
  EXPECT_EQ(generator->accepts("1,,2"), false);
}

TEST(AbnfOfHttp, ARealDefinitionTakesThePlaceOfAnImport) {
  const std::string imports =
      "a = uri-host port\nuri-host = <host, see [URI], Section 3.2.2>\n"
      "port = <port, see [URI], Section 3.2.3>\n";
  const std::string real = "port = \"2\"\nhost = \"1\"\n";
  EXPECT_EQ(language(imports + real), Texts{"12"});
  EXPECT_EQ(language(real + imports, {.start = "a"}), Texts{"12"});
  EXPECT_NE(refusal(imports).find("is prose"), std::string::npos);
}

TEST(AbnfOfHttp, AnImportKeepsItsRuleApartFromOneOfTheSameName) {
  const std::string http =
      "a = Host authority\nHost = uri-host \":\"\nuri-host = <host, see [URI]>\n";
  const std::string uri = "authority = \"@\" host\nhost = \"1\"\n";
  EXPECT_EQ(language(http + uri), Texts{"1:@1"});
  EXPECT_NE(refusal("Host = \"1\"\nhost = \"2\"\n").find("already defined"), std::string::npos);
}

TEST(AbnfSettings, AnOverrideMendsProseAGapOrBadSyntax) {
  const GrammarConfig config{.overrides = {{"B", "\"1\""}, {"c", "\"2\""}, {"d", "\"3\""}}};
  EXPECT_EQ(language("a = b c d\nb = <prose>\nb =/ SP\nd = 1|x", config), Texts{"123"});
}

TEST(AbnfSettings, WhatTheFileDoesNotSpellOutIsNeverOutsideTheGrammar) {
  const GrammarConfig config{.overrides = {{"b", "\"1\""}, {"DIGIT", "\"2\""}}};
  const auto generator = load("a = \"<\" b / \"(\" c / DIGIT\nb = 1|x\nc =/ \"3\"", config);
  for (const char* input : {"<any", "(other", "7"}) {
    EXPECT_EQ(generator->describe(Case::of(input)).rendering, "") << input;
  }
  EXPECT_NE(generator->describe(Case::of("x")).rendering, "");
}

TEST(AbnfSettings, AvoidingARuleRemovesWhatNeedsIt) {
  const std::string_view text = "a = \"1\" [b] / c\nb = \"2\"\nc = \"3\" b";
  EXPECT_EQ(language(text), (Texts{"1", "12", "32"}));
  EXPECT_EQ(language(text, {.avoid = {"B", "another-generators"}}), Texts{"1"});
  EXPECT_EQ(language(text, {.weights = {{"c", 0}}}), (Texts{"1", "12"}));
  EXPECT_EQ(load(text, {.avoid = {"b"}})->rules(), (Names{"a", "b", "c"}));
  EXPECT_EQ(refusal(text, {.start = "c", .avoid = {"b"}}),
            "g.abnf:3: nothing is left of 'c' when avoiding b");
}

TEST(AbnfSettings, AWeightMultipliesTheOddsOfARule) {
  const std::string_view choice = "a = \"1\" / b\nb = \"2\"";
  EXPECT_NEAR(count_of("2", choice), 1000, 100);
  EXPECT_NEAR(count_of("2", choice, {.weights = {{"b", 9}}}), 1800, 100);
  EXPECT_NEAR(count_of("", "a = [b]\nb = SP", {.weights = {{"b", 0.25}}}), 1600, 100);
  EXPECT_GT(count_of("", "ws = *SP", {.weights = {{"ws", 0.01}}}), 1950);
}

TEST(AbnfGeneration, ZerosGiveTheShortestText) {
  const auto generator = load("a = a a / \"long\" / \"(\" a \")\" / 2%x31-39 *a");
  EXPECT_EQ(make(*generator, "").input, "11");
  EXPECT_EQ(make(*generator, Bytes(50, '\0')).input, "11");
}

TEST(AbnfGeneration, AnAlternativeBehindManyOthersIsReached) {
  std::string text;
  for (int i = 0; i < 12; ++i) {
    text += "r" + std::to_string(i) + " = \"1\" / \"2\" / r" + std::to_string(i + 1) + "\n";
  }
  // Even odds would give it once in half a million.
  EXPECT_GT(count_of("!", text + "r12 = \"!\""), 0);
}

TEST(AbnfGeneration, EachOfManyAlternativesIsReached) {
  std::string text = "a = \"0\"";
  for (int i = 1; i < 300; ++i) text += " / \"" + std::to_string(i) + "\"";
  Texts texts;
  for (const Case& each : sample(*load(text), 6000)) texts.insert(each.input);
  EXPECT_EQ(texts.size(), 300);
}

TEST(AbnfGeneration, RangeEndsAreFavouredAndSurrogatesLeftOut) {
  EXPECT_GT(count_of("]", "a = %x5D-10FFFF"), 200);
  EXPECT_GT(count_of("\xf4\x8f\xbf\xbf", "a = %x5D-10FFFF"), 200);
  EXPECT_GT(count_of("\xef\xbf\xbf", "a = %x5D-10FFFF"), 0);
  EXPECT_TRUE(
      std::ranges::all_of(language("a = %xD7F0-E010 / %xDC00-E001 / %xD7FE-D900"), is_utf8));
  EXPECT_EQ(language("a = %x30-39").size(), 10);
}

TEST(AbnfGeneration, LongRunsComeUp) {
  EXPECT_GT(std::ranges::max(language("a = 1*DIGIT"), {}, &Bytes::size).size(), 60);
}

TEST(AbnfGeneration, RepeatingNothingEnds) {
  const auto generator = load("a = 1000000(1000000(1000000\"\")) \"1\"");
  EXPECT_EQ(make(*generator, "any choices").input, "1");
}

TEST(AbnfGeneration, EndlessRequestsForDepthEnd) {
  const auto generator = load("a = \"1\" / \"(\" a \")\"", {.max_size = 1 << 20});
  const Bytes deep = make(*generator, Bytes(400'000, '\xff')).input;
  EXPECT_GT(deep.size(), 2000);
  EXPECT_EQ(generator->accepts(deep), true);
}

TEST(AbnfSpans, DeletingAnItemsSpanLeavesTheOtherItems) {
  const auto generator = load("a = *%x30-39 %x41-5A");
  const Case made = make(*generator, Bytes("\xf0\x00\xf0\xff\x00\xff", 6));
  ASSERT_EQ(made.input, "09Z");
  Texts left;
  for (const ChoiceSpan& span : generator->spans(made.choices)) {
    left.insert(
        make(*generator, Bytes(made.choices).erase(span.begin, span.end - span.begin)).input);
  }
  EXPECT_EQ(left, (Texts{"A", "9Z", "0Z"}));
}

TEST(AbnfSpans, AnInnerSpanOfTheSameLabelGivesAPartOfTheText) {
  const auto generator = load(lists, {.max_size = 1 << 20});
  int hoisted = 0;
  for (const Case& each : sample(*generator, 300)) {
    const std::vector<ChoiceSpan> spans = generator->spans(each.choices);
    for (const ChoiceSpan& span : std::span(spans).subspan(1)) {
      if (span.label != spans.front().label) continue;
      const Case inner = make(*generator, each.choices.substr(span.begin, span.end - span.begin));
      EXPECT_NE(each.input.find(inner.input), Bytes::npos);
      ++hoisted;
    }
  }
  EXPECT_GT(hoisted, 50);
}

TEST(AbnfDescriptions, AnInputFromAFileNamesTheRulesThatMatchSomething) {
  const auto generator = load(lists);
  EXPECT_EQ(generator->describe(Case::of("[no]")), (Description{{"item", "list", "word"}}));
  for (const Case& each : sample(*generator, 100)) {
    EXPECT_EQ(generator->describe(each), generator->describe(Case::of(each.input)));
  }
}

TEST(AbnfDescriptions, ANearMissNamesTheRulesAroundItsFault) {
  const auto generator = load(lists);
  EXPECT_EQ(generator->describe(Case::of("[ no,1.]")),
            (Description{{"frac", "item", "list", "number"},
                         "Outside the grammar: no rule allows what stands at byte offset 7."}));
  EXPECT_EQ(
      generator->describe(Case::of("[ye")),
      (Description{{"item", "list", "word"}, "Outside the grammar: the input ends too early."}));
  EXPECT_EQ(generator->describe(Case::of("?")).rules, Names{"list"});
}

TEST(AbnfRecogniser, ItGivesUpOnALongAndVeryAmbiguousInput) {
  const auto generator = load("a = a a / \"1\"");
  EXPECT_EQ(generator->accepts(Bytes(50, '1')), true);
  EXPECT_EQ(generator->accepts(Bytes(5000, '1')), std::nullopt);
}

}  // namespace
}  // namespace outvote::abnf_grammars
