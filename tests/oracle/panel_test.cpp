#include "oracle/panel/panel_config.h"

#include <gtest/gtest.h>

#include "oracle/panel/quantities.h"
#include "tests/support/scratch_folder.h"

namespace outvote {
namespace {

using namespace std::chrono_literals;

std::string declare(const std::string& name, const std::string& keys = "pipe = ['cat']\n") {
  return "[[implementation]]\nname = '" + name + "'\n" + keys;
}

class PanelFile : public testing::Test {
 protected:
  /// The folder's name would be a pattern, if it were taken for one.
  std::filesystem::path write(const std::string& name, const std::string& text) {
    return scratch_.write("my [é] panel/" + name, text);
  }

  PanelConfig load(const std::string& text) { return load_panel(write("outvote.toml", text)); }

  /// The message, without the folder.
  std::string refusal(const std::string& text) {
    std::string message = error_of([&] { load(text); });
    const std::string folder = (scratch_.path() / "my [é] panel/").string();
    for (auto at = message.find(folder); at != std::string::npos; at = message.find(folder)) {
      message.erase(at, folder.size());
    }
    return message;
  }

  void expect_refusals(const std::vector<std::pair<std::string, std::string>>& table) {
    for (const auto& [text, start] : table) {
      const std::string expected = "outvote.toml:" + start;
      EXPECT_EQ(refusal(text).substr(0, expected.size()), expected) << text;
    }
  }

 private:
  ScratchFolder scratch_;
};

TEST_F(PanelFile, ANameAndATransportAreEnough) {
  const PanelConfig panel = load(declare("a"));
  EXPECT_EQ(panel.name, "my [é] panel");
  EXPECT_EQ(panel.compare.as, CompareAs::bytes);
  const PanelEntry& entry = panel.implementations.at(0);
  EXPECT_EQ(entry.member, (Member{"a", "a", "a"}));
  EXPECT_EQ(entry.transport.folder, panel.folder);
  EXPECT_EQ(entry.transport.timeout, 2s);
  EXPECT_TRUE(entry.transport.origin.ends_with("outvote.toml:3"));
}

TEST_F(PanelFile, InputsComparisonAndVoteAreRead) {
  write("seeds/one", "");
  write("words.dict", "");
  const PanelConfig panel = load(R"(name = "json"
spec = "RFC 8259"
inputs = {corpus = "seeds", dictionary = "words.dict", guided = false, max_size = "1KiB", round = 8}
vote = {majority = 0.75, reference = "a"}
[compare]
as = "json"
ignore = ["/a", "/b"]
unordered = "/c"
round = {"/d" = 6}
error_class = '\w+'
)" + declare("a"));
  EXPECT_EQ(panel.spec, "RFC 8259");
  EXPECT_EQ(panel.inputs.corpus, std::vector{panel.folder / "seeds"});
  EXPECT_EQ(panel.inputs.dictionary, panel.folder / "words.dict");
  EXPECT_FALSE(panel.inputs.guided);
  EXPECT_EQ(panel.inputs.max_size, 1024);
  EXPECT_EQ(panel.inputs.round, 8);
  EXPECT_EQ(panel.majority.numerator, 3);
  EXPECT_EQ(panel.majority.denominator, 4);
  EXPECT_EQ(panel.reference, "a");
  EXPECT_EQ(panel.compare.ignore, (std::vector<std::string>{"/a", "/b"}));
  EXPECT_EQ(panel.compare.unordered, std::vector<std::string>{"/c"});
  EXPECT_EQ(panel.compare.round.at(0).path, "/d");
  EXPECT_EQ(panel.compare.round.at(0).digits, 6);
  EXPECT_EQ(panel.compare.error_class, R"(\w+)");
}

TEST_F(PanelFile, EachTransportReadsItsKeys) {
  const PanelConfig panel = load(declare("web", R"(http = "http://127.0.0.1:{port}/"
start = ["serve", "{port}"]
framing = "binary"
headers = {X-Mode = "strict", Authorization = {env = "TOKEN", prefix = "Bearer "}}
statuses = {404 = "error"}
)") + declare("cc", R"(compile = ["cc", "{input}"]
command = ["{output}"]
compile_timeout = "1m30s"
exit_codes = {3 = "skip"}
may_reject = true
votes = false
)") + declare("lib", "ffi = 'a.so'\ninstances = 4\noptional = true\nfolder = 'sub'\n"));
  const auto& http = std::get<HttpConfig>(panel.implementations.at(0).transport.kind);
  EXPECT_TRUE(http.batched);
  EXPECT_EQ(http.headers.at(0).prefix, "strict");
  EXPECT_EQ(http.headers.at(1).variable, "TOKEN");
  EXPECT_EQ(http.statuses.at(404), Status::error);
  const PanelEntry& compiler = panel.implementations.at(1);
  const auto& command = std::get<CommandConfig>(compiler.transport.kind);
  EXPECT_EQ(command.compile_timeout, 90s);
  EXPECT_EQ(command.exit_codes.at(3), Status::skip);
  EXPECT_TRUE(compiler.transport.may_reject);
  EXPECT_FALSE(compiler.member.votes);
  const PanelEntry& library = panel.implementations.at(2);
  EXPECT_EQ(std::get<FfiConfig>(library.transport.kind).library, "a.so");
  EXPECT_EQ(library.transport.folder, panel.folder / "sub");
  EXPECT_EQ(library.instances, 4);
  EXPECT_TRUE(library.optional);
}

TEST_F(PanelFile, DefaultsGoWhereTheyApplyAndEnvironmentsMerge) {
  const PanelConfig panel =
      load("[defaults]\ntimeout = '5s'\nframing = 'binary'\nenv = {A = '1', B = '1'}\n" +
           declare("a", "pipe = ['cat']\nenv = {B = '2'}\n") +
           declare("b", "ffi = 'b.so'\ntimeout = '1s'\n"));
  const TransportConfig& a = panel.implementations.at(0).transport;
  EXPECT_EQ(a.timeout, 5s);
  EXPECT_EQ(std::get<PipeConfig>(a.kind).framing, Framing::binary);
  EXPECT_EQ(a.env, (std::map<std::string, std::string>{{"A", "1"}, {"B", "2"}}));
  EXPECT_EQ(panel.implementations.at(1).transport.timeout, 1s);
}

TEST_F(PanelFile, LimitsOnAProcessApplyOnlyWhereThereIsOneOfOurOwn) {
  const std::string remote = "http = 'http://127.0.0.1:1/'\n";
  const PanelConfig panel =
      load("[defaults]\nmemory_limit = '2MiB'\nrecycle_after = 9\n" +
           declare("a", "ffi = 'a.so'\nfork = true\n") + declare("b", remote));
  const TransportConfig& a = panel.implementations.at(0).transport;
  EXPECT_EQ(a.memory_limit, 2 << 20);
  EXPECT_EQ(a.recycle_after, 9);
  EXPECT_TRUE(std::get<FfiConfig>(a.kind).fork);
  EXPECT_EQ(panel.implementations.at(1).transport.recycle_after, 0);
  expect_refusals({
      {declare("b", remote + "recycle_after = 9\n"), "4: recycle_after needs a start command"},
      {declare("a") + "memory_limit = 512\n", "4: memory_limit is at least 1MiB; give a unit"},
  });
}

TEST_F(PanelFile, IncludedFilesComeSortedOnceEachAndKeepTheirDefaultsToThemselves) {
  write("teams/y.toml", declare("y"));
  write("teams/x.toml", "[defaults]\nteam = 'ex'\n" + declare("x"));
  const PanelConfig panel = load(
      "include = ['teams/*.toml', 'teams/x.toml']\n[defaults]\ntimeout = '9s'\n" + declare("a"));
  ASSERT_EQ(panel.implementations.size(), 3);
  EXPECT_EQ(panel.implementations[1].member, (Member{"x", "ex", "x"}));
  EXPECT_EQ(panel.implementations[1].transport.timeout, 9s);
  EXPECT_EQ(panel.implementations[1].transport.folder, panel.folder);
  EXPECT_EQ(panel.implementations[2].member.team, "y");
}

TEST_F(PanelFile, AMistakeInAnIncludedFileNamesThatFile) {
  write("twice.toml", declare("a"));
  write("loop.toml", "\ninclude = 'outvote.toml'\n");
  EXPECT_EQ(refusal("include = 'twice.toml'\n" + declare("a")),
            R"(twice.toml:2: duplicate name "a", first used at outvote.toml:3)");
  EXPECT_EQ(refusal("include = 'loop.toml'\n"),
            "loop.toml:2: include: outvote.toml would include itself");
}

TEST_F(PanelFile, AMistakeInASectionNamesItsLineAndCause) {
  const std::string a = declare("a");
  expect_refusals({
      {"\nname = \n", "2: not valid TOML"},
      {"", "1: the panel has no [[implementation]]"},
      {"[[implementations]]\n",
       R"(1: unknown key "implementations" in the panel; the nearest is "implementation")"},
      {"include = 'teams/*'\n", R"(1: include: no file matches "teams/*")"},
      {"[inputs]\ncorpus = [\n'gone']\n", "3: corpus: gone: no such file or folder"},
      {"[inputs]\nmutate = 'no'\n", "2: mutate must be true or false, not a string"},
      {"[compare]\nas = 'JSON'\n", R"(2: as must be one of "bytes", "text", "json", "toml-test")"},
      {"[compare]\nignore = '/a'\n", R"(2: ignore needs as = "json")"},
      {"[compare]\nas = 'json'\nnan = 'a'\n", R"(3: nan: "a" is not a JSON Pointer)"},
      {"[compare]\nas = 'json'\nround = {'' = 0}\n", "3: round must be from 1 to 1000, not 0"},
      {"[compare]\nerror_class = '('\n", "2: error_class: '(' is not a valid RE2 regex"},
      {"[compare]\nas = 'text'\nreplace = [{pattern = 'a'}]\n",
       R"(3: replace lacks the key "with")"},
      {"[vote]\nmajority = '1/3'\n" + a, "2: majority must be from 1/2 to 1, not 1/3"},
      {"[vote]\nmajority = 1.5\n" + a, "2: majority must be from 1/2 to 1, not 1.5"},
      {"[vote]\nmajority = '1/0'\n" + a, R"(2: majority: "1/0" is not a fraction)"},
      {"[vote]\nreference = 'b'\n" + a, R"(2: unknown reference "b")"},
      {"[defaults]\ntimeout = 'soon'\n", R"(2: timeout: "soon" is not a duration)"},
  });
}

TEST_F(PanelFile, AMistakeInAnImplementationNamesItsLineAndCause) {
  const std::string a = declare("a");
  std::string crowd;
  for (std::size_t count = 0; count <= max_members; ++count)
    crowd += declare(std::to_string(count));
  expect_refusals({
      {a + "timout = '1s'\n",
       R"(4: unknown key "timout" in [[implementation]]; the nearest is "timeout")"},
      {a + "timeout = 2\n", "4: timeout must be a duration with its unit"},
      {a + "ffi = 'a.so'\n", "4: an implementation has one transport, but both pipe and ffi"},
      {a + "suffix = '.c'\n", "4: suffix does not apply to an implementation that is attached by"},
      {"[[implementation]]\npipe = ['cat']\n", R"(1: implementation lacks the key "name")"},
      {declare("a", ""), R"(1: implementation "a" has no transport)"},
      {declare("a,b"), "2: name must not hold a comma"},
      {declare("a", "pipe = []\n"), "3: pipe names no program"},
      {declare("a", "pipe = \"python3 'my file.py'\"\n"),
       "3: pipe must be a list of arguments, since no shell reads it: "
       R"(write pipe = ["python3", "my file.py"])"},
      {declare("a", "command = ['{output}']\n"), "3: command runs {output}, but there is no"},
      {declare("a", "http = 'http://127.0.0.1:{port}'\n"), "3: the URL holds {port}"},
      {declare("a", "http = 'http://127.0.0.1'\nstatuses = {4xx = 'skip'}\n"),
       "4: statuses maps numbers from 100 to 599"},
      {declare("a", "http = 'http://127.0.0.1'\nheaders = {A = \"b\\r\\nC: d\"}\n"),
       "4: A must not hold a control character"},
      {crowd, "751: a panel holds at most 250 implementations"},
  });
}

TEST_F(PanelFile, AByteOrderMarkAndCrlfChangeNothing) {
  EXPECT_EQ(load("\xef\xbb\xbfname = 'é'\r\n" + declare("a")).name, "é");
}

TEST_F(PanelFile, OnlyKeepsThePanelsOrderAndTheReferenceIfItIsNamed) {
  PanelConfig panel =
      load("vote.reference = 'two'\n" + declare("one") + declare("two") + declare("six"));
  EXPECT_TRUE(error_of([&] { keep_only(panel, {"tow"}); }).ends_with(R"(the nearest is "two")"));
  keep_only(panel, {"six", "two"});
  const std::vector<Member> members{panel.implementations.at(0).member,
                                    panel.implementations.at(1).member};
  EXPECT_EQ(vote_policy(panel, members).reference, 0);
  keep_only(panel, {"six"});
  EXPECT_FALSE(vote_policy(panel, {panel.implementations.at(0).member}).reference);
}

TEST(Quantities, DurationsSizesAndFractionsAreReadAsPeopleWriteThem) {
  EXPECT_EQ(parse_duration("1.5 s"), 1500ms);
  EXPECT_EQ(parse_duration("1h 30min"), 90min);
  EXPECT_EQ(parse_size("16MiB"), 16 << 20);
  EXPECT_EQ(parse_size("64 kB"), 64000);
  EXPECT_EQ(parse_fraction("62.5%").denominator, 8);
  EXPECT_EQ(parse_fraction("4 / 6").denominator, 3);
  for (const char* text : {"", "5", "s", "-1s", "0s", "1e3s", "1..2s", "400d"}) {
    EXPECT_NE(error_of([&] { parse_duration(text); }), "no error") << text;
  }
  for (const char* text : {"", "0", "-1", "1MiB2", "1 XB"}) {
    EXPECT_NE(error_of([&] { parse_size(text); }), "no error") << text;
  }
}

}  // namespace
}  // namespace outvote
