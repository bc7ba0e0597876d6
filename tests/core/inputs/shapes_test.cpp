#include "core/inputs/shapes/shapes.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "core/inputs/random.h"
#include "core/model/language.h"
#include "tests/support/scratch_folder.h"

namespace outvote {
namespace {

using Strings = std::set<std::string>;

std::shared_ptr<Generator> load(std::string_view text, ShapesConfig config = {}) {
  const ScratchFolder folder;
  config.file = folder.write("my.shapes", text);
  return load_shapes(config);
}

/// The message, from the file's name on.
std::string refusal(std::string_view text, const ShapesConfig& config = {}) {
  const std::string message = error_of([&] { load(text, config); });
  return message.substr(std::min(message.find("my.shapes"), message.size()));
}

Case make(Generator& generator, Bytes choices) {
  Case made;
  made.generator = 0;
  made.choices = std::move(choices);
  generator.generate({&made, 1}, nullptr);
  return made;
}

Case random_case(Generator& generator, std::uint64_t seed) {
  Random random(1, seed);
  Bytes choices(1024, '\0');
  std::ranges::generate(choices, [&] { return static_cast<char>(random.next()); });
  return make(generator, choices);
}

std::string smallest(std::string_view text) {
  return make(*load(text), "").input;
}

Strings language(std::string_view text, const ShapesConfig& config = {}) {
  const auto generator = load(text, config);
  Strings cases;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    cases.insert(random_case(*generator, seed).input);
  }
  return cases;
}

/// A language in which every token is a word, so that `Checker` can read it.
constexpr std::string_view program = R"(
type Program
  : <Stmt*1..12>
type Stmt
  print 2: print <Int>
  declare 3: let <new Int> <Int>
  assign 2: set <var Int> <Int>
  loop.for:
    for <local Counter> {
      <Stmt*0..3 +loop>
    }
  loop.break 3 in loop: break
  function:
    def <new Fn> <local Int> {
      <Stmt*0..3 keep -loop -Counter>
      return <Int -Counter>
    }
type Int
  digit: <0..9>
  read 3 = <var Int> | <var Counter>
  call 2: call <var Fn> <Int>
  add: + <Int> <Int>
  length: length <Text>
type Text
  word: 'a'
  show: show <Int>
)";

/// Checks the types, scopes and contexts of a `program`, knowing nothing of the generator.
class Checker {
 public:
  static bool accepts(const std::string& text) {
    Checker checker(text + " }");
    Strings scope;
    return checker.block(scope, false, "}") && checker.next().empty();
  }

 private:
  explicit Checker(const std::string& text) : in_(text) {}

  std::string next() {
    std::string word;
    in_ >> word;
    return word;
  }

  bool uses(const Strings& scope, std::string_view kind) {
    const std::string name = next();
    return name.starts_with(kind) && scope.contains(name);
  }

  bool text(const Strings& scope) {
    const std::string word = next();
    return word == "'a'" || (word == "show" && integer(scope));
  }

  bool integer(const Strings& scope) {
    const std::string word = next();
    if (word == "call") return uses(scope, "fn_") && integer(scope);
    if (word == "+") return integer(scope) && integer(scope);
    if (word == "length") return text(scope);
    if (word.size() == 1) return word >= "0" && word <= "9";
    return scope.contains(word) && !word.starts_with("fn_");
  }

  bool declare(Strings& scope, const std::string& name) {
    scope.insert(name);
    return declared_.insert(name).second;
  }

  bool statement(const std::string& word, Strings& scope, bool in_loop) {
    if (word == "print") return integer(scope);
    if (word == "set") return uses(scope, "int_") && integer(scope);
    if (word == "break") return in_loop;
    const std::string name = next();
    if (word == "let") return integer(scope) && declare(scope, name);
    Strings inner = scope;
    if (word == "for") return declare(inner, name) && next() == "{" && block(inner, true, "}");
    std::erase_if(inner, [](const std::string& one) { return one.starts_with("counter_"); });
    return word == "def" && declare(inner, next()) && next() == "{" &&
           block(inner, false, "return") && integer(inner) && next() == "}" && declare(scope, name);
  }

  bool block(Strings& scope, bool in_loop, std::string_view end) {
    for (std::string word = next(); word != end; word = next()) {
      if (!statement(word, scope, in_loop)) return false;
    }
    return true;
  }

  std::istringstream in_;
  Strings declared_;
};

TEST(Shapes, TheCheckerOfTheseTestsRefusesFaultyPrograms) {
  EXPECT_TRUE(Checker::accepts("let int_1 1 for counter_2 { set int_1 counter_2 break }"));
  for (const char* faulty :
       {"print int_1", "break", "print 'a'", "for counter_1 { set counter_1 1 }",
        "for counter_1 { def fn_2 int_3 { break return 1 } }", "let int_1 int_1",
        "def fn_1 int_2 { return call fn_1 1 }", "for counter_1 { let int_2 1 } print int_2"}) {
    EXPECT_FALSE(Checker::accepts(faulty)) << faulty;
  }
}

TEST(Shapes, ArbitraryChoicesGiveWellTypedProgramsThatUseEveryShape) {
  const auto generator = load(program);
  Strings used;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    const Case made = random_case(*generator, seed);
    ASSERT_TRUE(Checker::accepts(made.input)) << made.input;
    const Description description = generator->describe(made);
    used.insert(description.rules.begin(), description.rules.end());
    EXPECT_EQ(std::ranges::count(description.rules, "loop.break") == 1,
              made.input.find("break") != std::string::npos);
  }
  EXPECT_EQ(std::vector(used.begin(), used.end()), generator->rules());
}

TEST(Shapes, ShrunkChoicesGiveWellTypedPrograms) {
  const auto generator = load(program);
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Random random(seed);
    for (Bytes choices = random_case(*generator, seed).choices; !choices.empty();) {
      choices.erase(random.below(choices.size()), 1 + random.below(12));
      if (!choices.empty()) choices[random.below(choices.size())] = 0;
      const Case made = make(*generator, choices);
      ASSERT_TRUE(Checker::accepts(made.input)) << made.input;
    }
  }
}

TEST(Shapes, ACaseFitsItsSizeAndTheChoicesThatAreLeftMakeItAgain) {
  for (const std::size_t max_size : {7, 20, 100, 400}) {
    ShapesConfig config;
    config.max_size = max_size;
    const auto generator = load(program, config);
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
      const Case made = random_case(*generator, seed);
      ASSERT_LE(made.input.size(), max_size);
      ASSERT_TRUE(Checker::accepts(made.input)) << made.input;
      ASSERT_EQ(make(*generator, made.choices), made);
    }
  }
}

TEST(Shapes, EveryProgramIsParsedBackEvenIfOnlyIndentationEndsItsBlocks) {
  const auto generator = load(R"(
type Program
  : <Stmt*1..5>

type Stmt
  : <new Int> = <Int>
  : <var Int> = <Int>
  :
    if <Int>:
      <Stmt*1..2>
  :
    if <Int>:
      <Stmt*1..2>
    else:
      <Stmt*1..2>

type Int
  : <-9..9>
  : <var Int>
  : <Int> - <Int>
)");
  const Language& language = *generator->language();
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const Bytes text = random_case(*generator, seed).input;
    EXPECT_TRUE(language.nodes_of(text)) << text;
  }
  EXPECT_FALSE(language.nodes_of("int_1 = int_2"));
}

TEST(Shapes, APartIsRunByItselfWhereItsValueShowsEvenIfADeclarationIsShorter) {
  const auto generator = load(R"(
type Program
  : <Stmt*2..4>
type Stmt
  print: print_line(<Int>)
  declare: <new Int> = <Int>
type Int
  digit: <0..9>
  negate: neg(<Int>)
)");
  const std::vector<Bytes> parts =
      generator->language()->innermost("int_1 = neg(neg(7))\nint_2 = neg(1)\n");
  EXPECT_TRUE(std::ranges::any_of(parts, [](const Bytes& part) {
    return part.find("print_line(neg(7))") != Bytes::npos;
  })) << testing::PrintToString(parts);
}

TEST(Shapes, ZerosGiveTheSmallestCase) {
  const auto generator = load(program);
  EXPECT_EQ(make(*generator, "").input, "print 0");
  EXPECT_EQ(make(*generator, Bytes(100, '\0')).input, "print 0");
}

TEST(Shapes, NestedRepeatsStayWithinTheSize) {
  const auto generator = load("depth 32\ntype A\n  : x\n  100: (<a=A><a><a><a>)\n");
  EXPECT_LE(make(*generator, Bytes(500, '\xff')).input.size(), 4096U);
}

TEST(Shapes, DeletingTheSpanOfAnItemDeletesThatItemAlone) {
  const auto generator = load(R"(
type Program
  : <Line*1..5>;<Int>
type Line
  : <Int>
type Int
  : <0..999>
  3: (<Int>+<Int>)
)");
  int deleted = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const Case made = random_case(*generator, seed);
    std::size_t line = 0;
    for (const ChoiceSpan& span : generator->spans(made.choices)) {
      const std::size_t end = made.input.find('\n', line);
      if (span.label % 2 == 0 || end >= made.input.find(';')) continue;
      Bytes expected = Bytes(made.input).erase(line, end + 1 - line);
      if (std::ranges::count(expected, '\n') == 1) expected.pop_back();
      const Bytes choices = Bytes(made.choices).erase(span.begin, span.end - span.begin);
      ASSERT_EQ(make(*generator, choices).input, expected);
      line = end + 1;
      ++deleted;
    }
  }
  EXPECT_GT(deleted, 40);
}

TEST(Shapes, AnInnerSpanMeansTheSameOnItsOwn) {
  const auto generator = load("depth 3\ntype Int\n  : <0..999>\n  5: (<Int>+<Int>)\n");
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const Case made = random_case(*generator, seed);
    for (const ChoiceSpan& span : generator->spans(made.choices)) {
      const Case part = make(*generator, made.choices.substr(span.begin, span.end - span.begin));
      ASSERT_NE(made.input.find(part.input), std::string::npos) << made.input << " " << part.input;
    }
  }
}

TEST(Shapes, AUseKeepsItsNameWhenAnotherDeclarationIsDeleted) {
  const auto generator = load("type P\n  : <D*1..9 keep \" \"> <var V>\ntype D\n  : <new V>\n");
  int checked = 0;
  for (int use = 1; use < 256; ++use) {
    const Bytes rest = Bytes("\xff\x22\xff\x33") + '\0' + static_cast<char>(use);
    const char before = make(*generator, "\xff\x11" + rest).input.back();
    if (before == '1') continue;
    EXPECT_EQ(make(*generator, rest).input.back(), before - 1);
    ++checked;
  }
  EXPECT_GT(checked, 100);
}

TEST(Shapes, CodeNeedsNoEscaping) {
  const std::string code = R"(a < b && c <= d << 2 > e; {{ "\n" $x }} <stdio.h> <sys/a.h> x|y <>)";
  EXPECT_EQ(smallest("type A\n  : " + code), code);
  EXPECT_EQ(smallest(R"(type A
  : List<"<">T><" ">)"),
            "List<T> ");
  EXPECT_EQ(smallest("holes {{ }}\ntype A\n  : <B>{{B}}</B>\ntype B\n  : b"), "<B>b</B>");
}

TEST(Shapes, BlocksAreIndentedAndEmptyListsLeaveNoLine) {
  EXPECT_EQ(smallest(R"(
prologue
  #include <Header>
epilogue
  end
# A comment.
type A
  # Another.
  :
    {
      <B*2>
      <B*>
    }
type B
  :
    <B*>
    #if
      x
)"),
            "#include <Header>\n{\n  #if\n    x\n  #if\n    x\n}\nend\n");
}

TEST(Shapes, ValuesRangesListsAndLabelsGiveExactlyTheirLanguage) {
  EXPECT_EQ(language("type A\n  = a || b | <\"|\"> |\n    <\"\"> | <-1..1>"),
            (Strings{"a || b", "|", "", "-1", "0", "1"}));
  EXPECT_EQ(language("type A\n  : <B*1..3 \", \">\ntype B\n  : b"),
            (Strings{"b", "b, b", "b, b, b"}));
  EXPECT_EQ(language("type A\n  : <x=1..2><y=new V><x><y>"), (Strings{"1v_11v_1", "2v_12v_1"}));
}

TEST(Shapes, AWideRangeFavoursItsEnds) {
  const Strings signed_values = language("type A\n : <-9223372036854775808..9223372036854775807>");
  for (const char* value : {"-9223372036854775808", "-1", "0", "9223372036854775807"}) {
    EXPECT_TRUE(signed_values.contains(value)) << value;
  }
  EXPECT_TRUE(language("type A\n : <0..18446744073709551615>").contains("18446744073709551615"));
}

TEST(Shapes, AShapeCanRelyOnWhatItsEarlierHolesDeclare) {
  EXPECT_EQ(smallest("type A\n  : <D> <var V>\ntype D\n  : <new V>"), "v_1 v_1");
}

TEST(Shapes, WeightsSetHowOftenAShapeComes) {
  ShapesConfig config;
  config.weights = {{"g", 0}, {"g.b", 9}};
  const auto generator = load("type A\n  a: a\n  g.b: b\n  g.c: c", config);
  std::map<std::string, int> counts;
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    ++counts[random_case(*generator, seed).input];
  }
  EXPECT_NEAR(counts["b"], 450, 25);
  EXPECT_EQ(counts["c"], 0);
}

TEST(Shapes, AvoidingAGroupSwitchesOffWhatCannotDoWithoutIt) {
  const std::string text = "type A\n  go: a\n  b: (<B>)\n  : c<B*>\ntype B\n  g.x: x\n  g.y: y";
  ShapesConfig config;
  config.avoid = {"g", "of-another-generator"};
  EXPECT_EQ(language(text, config), (Strings{"a", "c"}));
  config.avoid = {"a"};
  EXPECT_EQ(refusal("type A\n  a: a", config),
            "my.shapes:1: no 'A' can be made without the shapes that are avoided or have weight 0");
}

TEST(Shapes, APrologueCanMakeEveryCaseASequence) {
  const auto generator = load("prologue\n  #outvote steps\ntype A\n  : <B*2>\ntype B\n  : nop");
  EXPECT_EQ(make(*generator, "").steps.size(), 2U);
}

TEST(Shapes, AFileFromWindowsOrWithTabsReadsTheSame) {
  EXPECT_EQ(smallest("\xef\xbb\xbftype A \r\n\t:\r\n\t\t{\r\n\t\t\té \r\n\t\t}\r\n"),
            "{\n\té\n}\n");
}

TEST(Shapes, AFaultyFileIsRefusedWithItsLineAndCause) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"", "1: no type"},
      {"tpye A", "1: unknown keyword 'tpye'; the nearest is 'type'"},
      {"type A", "1: type 'A' has no shapes"},
      {"type Int\n :\n  a\n  <Itn>", "4: unknown type 'Itn'; the nearest is 'Int'"},
      {"type A\n : <new Fn> <var Fm>", "2: unknown kind 'Fm': no 'new' or 'local' declares it; "},
      {"type A\n in lop: <A* +loop>", "2: unknown context 'lop': no hole has '+lop'; the nearest"},
      {"type A\n : <i=1..2><j>", "2: in <j>: no earlier hole of this shape has the label 'j'"},
      {"type A\n : a\ntype A\n : b", "3: type 'A' is already defined on line 1"},
      {"type A\n x: a\ntype B\n x: b", "4: shape 'x' is already defined on line 2"},
      {"type A\n : <B>\ntype B\n = (<B>) | -<B>", "3: type 'B' cannot end"},
      {"type A\n : <new V> <var V>", "1: the first type, 'A', makes the case, but it cannot end"},
      {"type A\n : <9..1>", "2: in <9..1>: the range is empty"},
      {"type A\n : <0..18446744073709551616>", "2: in <0..18446744073709551616>: the ends"},
      {"type A\n : <A*3..1>", "2: in <A*3..1>: the length of a list"},
      {"type A\n : a<1 AND b>2", "2: in <1 AND b>: expected a type"},
      {"type A\n x 1.5: a", "2: a weight is a whole number from 0 to 10000"},
      {"type A\n x: a\n  y: b", "3: this line is indented further"},
      {"type A\n x:", "2: the shape has no text"},
      {"type A\n : <B*9999>\ntype B\n : <C*9999>\ntype C\n : c", "2: the shortest text"},
  };
  for (const auto& [text, message] : faults) {
    const std::string expected = "my.shapes:" + message;
    EXPECT_EQ(refusal(text).substr(0, expected.size()), expected);
  }
  ShapesConfig config;
  config.weights = {{"ad", 2}};
  EXPECT_TRUE(refusal(program, config).ends_with("no such shape; the nearest is 'add'"));
}

}  // namespace
}  // namespace outvote
