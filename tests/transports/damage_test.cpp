#include <csignal>

#include "tests/transports/attached.h"

namespace outvote::attached {
namespace {

using namespace std::string_literals;
using testing::Values;

constexpr std::size_t mebibyte = std::size_t{1} << 20;

class AnyTransport : public OverTransport {};
INSTANTIATE_TEST_SUITE_P(, AnyTransport, Values("hex", "binary", "ffi", "stdin", "file"),
                         OverTransport::name);

TEST_P(AnyTransport, EmptyInputNulAndInvalidUtf8ArriveIntact) {
  EXPECT_EQ(Attached(config_).ask({"", "a\0b"s, "\xff\xc0\r\n"}), "ok:|ok:a\0b|ok:\xff\xc0\r\n"s);
}

TEST_P(AnyTransport, ATenMebibyteInputArrivesIntact) {
  Bytes input;
  for (int i = 0; input.size() < 10 * mebibyte; ++i) input += std::to_string(i) + "\0\xff\n"s;
  EXPECT_TRUE(Attached(config_).value_of(input) == input);
}

TEST_P(AnyTransport, AnAnswerOfJustTheLimitArrivesIntact) {
  EXPECT_TRUE(Attached(config_).value_of("!big 16777216") == Bytes(16 * mebibyte, 'b'));
}

TEST_P(AnyTransport, AnAnswerPastTheLimitIsAnAbsenceThatNamesTheSetting) {
  config_.output_limit = 100;
  EXPECT_EQ(Attached(config_).ask({"a", "!big 101", "b"}),
            "ok:a|absent:the answer is larger than 100 bytes (`output_limit`)|ok:b");
}

TEST_P(AnyTransport, ARefusalKeepsItsTextAndIsASkipUnderMayReject) {
  EXPECT_EQ(Attached(config_).ask({"!error no way"}), "error:no way");
  config_.may_reject = true;
  EXPECT_EQ(Attached(config_).ask({"!error no way", "a"}), "skip:no way|ok:a");
}

TEST_P(AnyTransport, ASegfaultLandsOnItsOwnCaseWithOnlyItsOwnLog) {
  Attached echo(config_);
  EXPECT_EQ(echo.ask({"a", "!log old", "!segv", "!abort", "b"}),
            "ok:a|ok:!log old|crash:killed by SIGSEGV|crash:killed by SIGABRT|ok:b");
  EXPECT_EQ(echo.answers[2].log, "planted segfault\n");
  EXPECT_TRUE(echo.answers.deaths.empty());
}

TEST_P(AnyTransport, ASanitizersReportIsACrashOfItsOwnCaseThoughTheProcessLivesOn) {
  for (const std::string report : {"parse.c:3:9: runtime error: signed integer overflow",
                                   "==7==ERROR: AddressSanitizer: heap-buffer-overflow"}) {
    Attached echo(config_);
    echo.ask({"a", "!log " + report, "!log input:3:9: runtime error: of its own", "b"});
    ASSERT_EQ(echo.answers.size(), 4);
    for (const std::size_t innocent : {0, 2, 3})
      EXPECT_EQ(echo.answers[innocent].status, Status::ok);
    EXPECT_EQ(echo.answers[1].status, Status::crash);
    EXPECT_PRED2(holds, echo.answers[1].value, "a sanitizer reported a fault");
    EXPECT_EQ(echo.answers[1].log, report + "\n");
    EXPECT_TRUE(echo.answers.deaths.empty());
  }
}

/// The status of a command that writes `errors`, and exits with `code`.
Status status_after(const std::string& errors, int code, std::map<int, Status> exit_codes = {}) {
  TransportConfig config = echo_over("stdin");
  config.kind = CommandConfig{.command = {"sh", "-c", "cat >&2; exit " + std::to_string(code)},
                              .exit_codes = std::move(exit_codes)};
  Attached command(config);
  command.ask({errors});
  return command.answers[0].status;
}

TEST(AnyCommand, APanicIsACrashUnlessItsExitCodeIsMapped) {
  const std::string rust = "\nthread 'main' (81) panicked at src/main.rs:3:5:\nout of bounds\n";
  EXPECT_EQ(status_after(rust, 101), Status::crash);
  EXPECT_EQ(status_after(rust, 101, {{101, Status::error}}), Status::error);
  EXPECT_EQ(status_after("panic: nil map\n\ngoroutine 1 [running]:\n", 2), Status::crash);
}

TEST(AnyCommand, ARefusalByAnExceptionOrInAlarmingWordsStaysARefusal) {
  EXPECT_EQ(status_after("Traceback (most recent call last):\nValueError: no\n", 1), Status::error);
  EXPECT_EQ(status_after("panic: the input is bad\n", 2), Status::error);
}

TEST_P(AnyTransport, AHangLandsOnItsOwnCaseAndEndsTheBatch) {
  config_.timeout = short_limit;
  Attached echo(config_);
  EXPECT_EQ(echo.ask({"a", "!hang", "b"}), "ok:a|timeout:no answer within 1s (`timeout`)");
  EXPECT_EQ(echo.ask({"b"}, {.patience = 50}), "ok:b");
}

TEST_P(AnyTransport, PatienceMultipliesTheTimeLimit) {
  config_.timeout = 10ms;
  EXPECT_EQ(Attached(config_).ask({"!sleep 100"}, {.patience = 5000}), "ok:!sleep 100");
}

TEST_P(AnyTransport, AFloodOnStandardErrorIsHarmlessAndOnlyItsTailIsKept) {
  Attached echo(config_);
  EXPECT_EQ(echo.ask({"!flood-stderr", "!flood-and-segv"}),
            "ok:!flood-stderr|crash:killed by SIGSEGV");
  EXPECT_LT(echo.answers[1].log.size(), 5000);
  EXPECT_TRUE(echo.answers[1].log.ends_with("planted segfault\n"));
}

TEST_P(AnyTransport, AnExitIsNoticedThoughAGrandchildHoldsThePipes) {
  const bool is_command = std::holds_alternative<CommandConfig>(config_.kind);
  config_.timeout = 1h;
  EXPECT_EQ(Attached(config_).ask({"!orphan"}),
            is_command ? "error:" : "crash:exited with status 1");
}

TEST_P(AnyTransport, NoGrandchildOutlivesItsInstance) {
  const std::string grandchild = Attached(config_).value_of("!grandchild");
  ASSERT_GT(std::stoi(grandchild), 1);
  EXPECT_TRUE(ends(grandchild));
}

TEST_P(AnyTransport, AStopEndsTheBatchAndBlamesNoCase) {
  config_.timeout = 1h;
  Attached echo(config_);
  std::atomic<bool> stop = false;
  const std::jthread stopper([&] {
    std::this_thread::sleep_for(50ms);
    stop = true;
  });
  EXPECT_EQ(
      echo.ask_cases({Case::sequence({{Verb::run, "a"}, {Verb::run, "!hang"}})}, {.stop = &stop}),
      "");
  EXPECT_EQ(echo.ask({"b"}), "ok:b");
}

TEST_P(AnyTransport, TheStepsAfterACrashAreAbsent) {
  const Case doomed = Case::sequence({{Verb::run, "a"}, {Verb::run, "!segv"}, {Verb::run, "b"}});
  EXPECT_EQ(Attached(config_).ask_cases({Case::of("x"), doomed, Case::of("y")}),
            "ok:x|ok:a|crash:killed by SIGSEGV|absent:an earlier step failed|ok:y");
}

TEST_P(AnyTransport, LargeAnswersEndTheBatchEarlyAndTheNextIsInStep) {
  Attached echo(config_);
  echo.ask(std::vector<Bytes>(20, "!big 1048576"));
  EXPECT_EQ(echo.answers.size(), 8);
  EXPECT_EQ(echo.ask({"a"}), "ok:a");
}

/// The transports that keep a process from case to case.
class KeptProcess : public OverTransport {};
INSTANTIATE_TEST_SUITE_P(, KeptProcess, Values("hex", "binary", "ffi"), OverTransport::name);

TEST_P(KeptProcess, InitGivesTheVersion) {
  EXPECT_EQ(Attached(config_).instance->version(), "misbehaving 1.0");
}

TEST_P(KeptProcess, InitMayBeSkipped) {
  config_.env["MISBEHAVE_INIT"] = "skip why not";
  Attached echo(config_);
  EXPECT_EQ(echo.instance->version(), "");
  EXPECT_EQ(echo.ask({"a"}), "ok:a");
}

TEST_P(KeptProcess, ARefusedInitIsALaunchError) {
  config_.env["MISBEHAVE_INIT"] = "error no licence";
  EXPECT_EQ(launch_failure(config_), "it refused `init`: no licence");
}

TEST_P(KeptProcess, ADeathAtInitIsALaunchErrorWithTheLog) {
  config_.env["MISBEHAVE_INIT"] = "segv";
  EXPECT_EQ(launch_failure(config_),
            "killed by SIGSEGV, before answering `init`\n  | planted segfault");
}

TEST_P(KeptProcess, InitHasItsOwnTimeLimit) {
  config_.env["MISBEHAVE_INIT"] = "sleep 100";
  config_.timeout = 10ms;
  EXPECT_EQ(launch_failure(config_), "no error");
  config_.env["MISBEHAVE_INIT"] = "hang";
  config_.start_timeout = 20ms;
  EXPECT_PRED2(holds, launch_failure(config_), "within 20ms (`start_timeout`)");
}

TEST_P(KeptProcess, TheProcessOutlastsTheThreadThatLaunchedIt) {
  std::optional<Attached> echo;
  std::jthread([&] { echo.emplace(config_).ask({"a"}); }).join();
  EXPECT_EQ(echo->ask({"!count"}), "ok:2");
}

TEST_P(KeptProcess, ALongBatchIsAnsweredInOrderAroundItsCrashes) {
  std::vector<Bytes> inputs;
  inputs.reserve(20000);
  for (int i = 0; i < 20000; ++i) inputs.push_back(i % 7000 == 99 ? "!segv" : std::to_string(i));
  Attached echo(config_);
  echo.ask(inputs);
  ASSERT_EQ(echo.answers.size(), inputs.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    ASSERT_EQ(echo.answers[i].value, inputs[i] == "!segv" ? "killed by SIGSEGV" : inputs[i]);
  }
}

TEST_P(KeptProcess, AnEarlyExitWithStatusZeroIsACrash) {
  EXPECT_EQ(Attached(config_).ask({"a", "!exit 0", "b"}), "ok:a|crash:exited with status 0|ok:b");
}

TEST_P(KeptProcess, AGarbageStatusIsACrash) {
  Attached echo(config_);
  EXPECT_PRED2(holds, echo.ask({"a", "!bad-status", "b"}), ", which is not ");
  EXPECT_EQ(echo.answers[1].status, Status::crash);
  EXPECT_EQ(echo.answers[2].value, "b");
}

TEST_P(KeptProcess, ADeathFromEarlierStateIsUnexplainedAndBlamesNoCase) {
  Attached echo(config_);
  EXPECT_EQ(echo.ask({"!poison", "victim"}), "ok:!poison|ok:victim");
  ASSERT_EQ(echo.answers.deaths.size(), 1);
  EXPECT_EQ(echo.answers.deaths[0].end_case, 2);
  EXPECT_EQ(echo.answers.deaths[0].failure.value, "killed by SIGSEGV");
}

TEST_P(KeptProcess, SinglyADeathLandsOnTheStepInFlight) {
  EXPECT_EQ(Attached(config_).ask({"!poison", "victim", "a"}, {.singly = true}),
            "ok:!poison|crash:killed by SIGSEGV|ok:a");
}

TEST_P(KeptProcess, ASequenceIsReplayedFromItsFirstStep) {
  const Case counting = Case::sequence({{Verb::run, "a"}, {Verb::nop, ""}, {Verb::call, "!count"}});
  EXPECT_EQ(Attached(config_).ask_cases({Case::of("!poison"), counting}),
            "ok:!poison|ok:a|ok:|ok:" + std::string(GetParam() == "ffi" ? "2" : "3"));
}

TEST_P(KeptProcess, ADeathWhileIdleIsChargedToNoCase) {
  Attached echo(config_);
  const std::string process = echo.value_of("!pid");
  ASSERT_GT(std::stoi(process), 1);
  kill(std::stoi(process), SIGKILL);
  ASSERT_TRUE(ends(process));
  EXPECT_EQ(echo.ask({"a"}, {.singly = true}), "ok:a");
}

TEST_P(KeptProcess, OneThatCannotBeRestartedIsAbsentUntilItComesBack) {
  const ScratchFolder folder;
  config_.env["MISBEHAVE_INIT"] = "segv-if " + (folder.path() / "broken").string();
  Attached echo(config_);
  const auto marker = folder.write("broken", "");
  EXPECT_EQ(echo.ask({"!abort", "a"}, {.singly = true}),
            "crash:killed by SIGABRT|"
            "absent:cannot be restarted: killed by SIGSEGV, before answering `init`");
  std::filesystem::remove(marker);
  EXPECT_TRUE(eventually([&] { return echo.ask({"a"}) == "ok:a"; }));
}

TEST_P(KeptProcess, TheTimeLimitStartsAtThePreviousReply) {
  config_.timeout = 2s;
  Attached echo(config_);
  EXPECT_FALSE(holds(echo.ask(std::vector<Bytes>(11, "!sleep 200")), "timeout"));
  EXPECT_EQ(echo.answers.size(), 11);
}

class AnyPipe : public OverTransport {};
INSTANTIATE_TEST_SUITE_P(, AnyPipe, Values("hex", "binary"), OverTransport::name);

TEST_P(AnyPipe, AWrongIdIsACrash) {
  EXPECT_EQ(Attached(config_).ask({"a", "!wrong-id", "b"}),
            "ok:a|crash:replied with the wrong id, higher than the request's|ok:b");
}

TEST_P(AnyPipe, ASecondReplyIsNotChargedToTheNextCase) {
  Attached echo(config_);
  EXPECT_EQ(echo.ask({"!reply-twice", "a"}), "ok:!reply-twice|ok:a");
  EXPECT_EQ(echo.answers.deaths.size(), 1);
}

TEST_P(AnyPipe, AnExitAfterAReplyIsNotChargedToTheNextCase) {
  EXPECT_EQ(Attached(config_).ask({"!reply-and-exit", "a"}), "ok:!reply-and-exit|ok:a");
}

TEST_P(AnyPipe, DrippingDoesNotExtendTheTimeLimit) {
  config_.timeout = 100ms;
  EXPECT_EQ(Attached(config_).ask({"!drip"}), "timeout:no answer within 100ms (`timeout`)");
}

TEST_P(AnyPipe, OneThatStopsReadingTimesOutAndDoesNotBlockTheOracle) {
  config_.timeout = 100ms;
  Attached echo(config_);
  echo.ask({"!stop-reading"}, {.patience = 500});
  EXPECT_EQ(echo.ask({Bytes(mebibyte, 'x')}), "timeout:no answer within 100ms (`timeout`)");
}

TEST_P(AnyPipe, AClosedInputRaisesNoSigpipeAndBlamesNoCase) {
  config_.timeout = 1h;
  EXPECT_EQ(Attached(config_).ask({"!close-stdin", Bytes(mebibyte, 'x')}),
            "ok:!close-stdin|ok:" + Bytes(200, 'x'));
}

TEST_P(AnyPipe, AClosedOutputIsACrash) {
  EXPECT_EQ(Attached(config_).ask({"!close-stdout"}), "crash:closed its standard output");
}

TEST(BinaryPipe, AFourGibibyteFrameIsNotRead) {
  EXPECT_EQ(Attached(echo_over("binary")).ask({"!huge-frame", "a"}),
            "absent:the answer is larger than 16 MiB (`output_limit`)|ok:a");
}

TEST(BinaryPipe, OutOfMemoryInMidStreamIsACrashThatQuotesIt) {
  Attached echo(echo_over("binary"));
  EXPECT_PRED2(holds, echo.ask({"a", "!print Out of memory", "b"}),
               R"(ok:a|crash:wrote "Out of memory" where a frame was due)");
  EXPECT_EQ(echo.answers[2].value, "b");
}

TEST(BinaryPipe, AFloodOnStandardOutputIsACrash) {
  Attached echo(echo_over("binary"));
  EXPECT_PRED2(holds, echo.ask({"a", "!flood-stdout", "b"}), "ok:a|crash:wrote \"xxx");
  EXPECT_EQ(echo.answers[2].value, "b");
}

TEST(AnyCommand, OutputWithoutEndIsCutOffAtTheLimit) {
  TransportConfig config = echo_over("stdin");
  config.output_limit = mebibyte;
  EXPECT_EQ(Attached(config).ask({"!chatter", "a"}),
            "absent:the answer is larger than 1 MiB (`output_limit`)|ok:a");
}

TEST(HexPipe, PrintsAreLogOutput) {
  EXPECT_EQ(Attached(echo_over("hex")).ask({"!print Out of memory", "!flood-stdout"}),
            "ok:!print Out of memory|ok:!flood-stdout");
}

TEST(HexPipe, LogLinesDoNotExtendTheTimeLimit) {
  TransportConfig config = echo_over("hex");
  config.timeout = 100ms;
  EXPECT_EQ(Attached(config).ask({"!chatter"}), "timeout:no answer within 100ms (`timeout`)");
}

TEST(HexPipe, AnAdapterThatTakesInitForAnEmptyRunWorks) {
  TransportConfig config = echo_over("hex");
  config.kind = PipeConfig{{"sh", "-c", R"(
    while read id verb hex; do
      if [ -z "$hex" ]; then echo "$id error 6e6f"; else echo "$id ok $hex"; fi
    done)"}};
  EXPECT_EQ(Attached(config).ask({"a", ""}), "ok:a|error:no");
}

TEST(Ffi, PrintsDisturbNothing) {
  EXPECT_EQ(Attached(echo_over("ffi")).ask({"!flood-stdout", "a"}), "ok:!flood-stdout|ok:a");
}

TEST(Ffi, AMissingOptionalFunctionSkips) {
  EXPECT_EQ(Attached(echo_over("ffi")).ask_cases({Case::sequence({{Verb::compile, "a"}})}),
            "skip:");
}

TEST(Ffi, AnErrorThatLeavesTheSizeAloneHasNoText) {
  EXPECT_EQ(Attached(echo_over("ffi")).ask({"!bare-error"}), "error:");
}

TEST(Ffi, AMissingOrUnusableLibraryIsALaunchErrorThatNamesIt) {
  const ScratchFolder folder;
  TransportConfig config = echo_over("ffi");
  config.kind = FfiConfig{"/no/such.so"};
  EXPECT_EQ(launch_failure(config), "library /no/such.so does not exist");
  config.kind = FfiConfig{folder.write("text.so", "no library")};
  EXPECT_PRED2(holds, launch_failure(config), "cannot load the library: " + folder.path().string());
}

TEST(Ffi, AMissingRunFunctionIsALaunchErrorThatNamesIt) {
  TransportConfig config = echo_over("ffi");
  config.kind = FfiConfig{"libmisbehaving_without_run.so"};
  EXPECT_PRED2(holds, launch_failure(config), "run.so does not export the symbol outvote_run");
}

}  // namespace
}  // namespace outvote::attached
