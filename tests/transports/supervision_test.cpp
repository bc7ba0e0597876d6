// What all transports share: running a server's process, and laying a failure to a case.

#include "tests/transports/attached.h"
#include "transports/batch_progress.h"
#include "transports/process/server_process.h"

namespace outvote::attached {
namespace {

/// A server on a free port whose first `losses` starts find that port taken.
TransportConfig losing_its_port(const std::string& transport, const ScratchFolder& folder,
                                int losses) {
  const std::string script =
      R"(echo >>starts; [ $(wc -l <starts) -gt $0 ] && exec /usr/bin/python3 -B "$@"
         echo Address already in use; exit 1)";
  Arguments start{"sh", "-c", script, std::to_string(losses)};
  TransportConfig config = echo_over(transport);
  config.folder = folder.path();
  if (transport == "http") {
    start.insert(start.end(),
                 {OUTVOTE_SOURCE_DIR "/tests/transports/http_planted.py", "--http", "{port}"});
    config.kind = HttpConfig{"http://127.0.0.1:{port}/", start};
  } else {
    start.insert(start.end(), {OUTVOTE_SOURCE_DIR "/tests/e2e/socket_server.py", "{port}"});
    config.kind = SocketConfig{"tcp://127.0.0.1:{port}", start};
  }
  return config;
}

class RaceForAPort : public OverTransport {};

INSTANTIATE_TEST_SUITE_P(Over, RaceForAPort, testing::Values("http", "socket"),
                         OverTransport::name);

TEST_P(RaceForAPort, AServerThatLosesItIsStartedAgain) {
  const ScratchFolder folder;
  EXPECT_EQ(Attached(losing_its_port(GetParam(), folder, 2)).ask({"a"}), "ok:a");
}

TEST_P(RaceForAPort, TheThirdLossIsALaunchErrorWithTheLog) {
  const ScratchFolder folder;
  EXPECT_TRUE(holds(launch_failure(losing_its_port(GetParam(), folder, 3)), "already in use"));
}

TEST(ServerProcess, AnExitThatFollowsALostConnectionIsAwaited) {
  ServerProcess server;
  server.start({{"sh", "-c", "sleep 0.05; exit 3"}});
  // A few waits are allowed, for a loaded machine. As many looks that did not wait would miss it.
  std::optional<Exit> exit;
  for (int waits = 0; waits < 50 && !exit; ++waits) exit = server.exit_after_lost_connection();
  EXPECT_EQ(exit.value_or(Exit{}).code, 3);
}

TEST(ServerProcess, OneThatWeKilledHasNoExitToBeBlamedFor) {
  ServerProcess server;
  server.start({{"sleep", "60"}});
  EXPECT_FALSE(server.exit_if_dying());
  server.kill();
  EXPECT_FALSE(server.exit_after_lost_connection());
}

/// A batch of two cases, both suspected of a crash.
class Inquiry : public testing::Test {
 protected:
  using Evidence = BatchProgress::Evidence;
  using Sequel = BatchProgress::Sequel;

  void open(Evidence evidence) { batch_.open_inquiry(2, {Status::crash, "died"}, evidence); }

  const std::vector<Case> cases_{Case::of("a"), Case::of("b")};
  const BatchOptions options_{};
  AnswerList out_;
  BatchProgress batch_{cases_, options_, out_};
};

TEST_F(Inquiry, ASuspectThatHangsDoesNotExplainTheCrash) {
  open(Evidence::death_seen);
  batch_.charge({Status::timeout, "hung"});
  EXPECT_FALSE(batch_.goes_on());
  ASSERT_EQ(out_.deaths.size(), 1);
  EXPECT_EQ(out_.deaths[0].sequel, Sequel::cut_short);
}

TEST_F(Inquiry, ASuspectThatGoesUnansweredDoesNotExplainTheCrash) {
  open(Evidence::death_seen);
  batch_.charge({Status::absent, "the target went away"});
  EXPECT_EQ(out_.deaths.size(), 1);
}

TEST_F(Inquiry, ALostConnectionIsADeathOnlyIfTheServerStaysAway) {
  open(Evidence::connection_lost);
  batch_.close_inquiry(Sequel::answered);
  EXPECT_TRUE(out_.deaths.empty());
  open(Evidence::connection_lost);
  batch_.give_up({Status::absent, "no connection"});
  EXPECT_EQ(out_.size(), 2);
  EXPECT_EQ(out_.deaths.size(), 1);
}

}  // namespace
}  // namespace outvote::attached
