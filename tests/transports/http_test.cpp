#include <csignal>
#include <future>

#include "tests/transports/http_support.h"
#include "transports/http/connection.h"
#include "transports/process/child.h"

namespace outvote::http_testing {
namespace {

using httplib::Request;
using httplib::Response;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* token = "s3cr3t-0123456789";

void status_from_body(const Request& request, Response& response) {
  response.status = std::stoi(request.body);
  response.set_header("Location", "/");
}

/// Sends `piece` for ever.
httplib::Server::Handler endless(const std::string& piece, Duration pause) {
  return [=](const Request&, Response& response) {
    response.body.clear();
    response.set_chunked_content_provider("text/plain", [=](std::size_t, httplib::DataSink& sink) {
      std::this_thread::sleep_for(pause);
      return sink.write(piece.data(), piece.size());
    });
  };
}

TEST(HttpStatuses, MapToAnswersAndThoseOfTheSetUpBlameNobody) {
  const TestServer server(status_from_body);
  const Attached web(config_of({server.url()}));
  EXPECT_THAT(summary(ask(*web.instance, {"201", "400", "422", "413", "501", "500", "502"})),
              ElementsAre("201", "error", "error", "skip", "skip", "crash", "absent"));
  EXPECT_THAT(summary(ask(*web.instance, {"401", "403", "405", "307", "200"})),
              ElementsAre("absent", "absent", "absent", "absent", "200"));
}

TEST(HttpStatuses, CanBeMappedOtherwise) {
  const TestServer server(status_from_body);
  const std::map<int, Status> statuses{
      {500, Status::error}, {404, Status::crash}, {503, Status::skip}};
  const Attached web(config_of({.url = server.url(), .statuses = statuses}));
  EXPECT_THAT(summary(ask(*web.instance, {"500", "404", "503"})),
              ElementsAre("error", "crash", "skip"));
}

TEST(HttpStatuses, ABusyServerIsAskedAgainNoSoonerThanItSays) {
  std::atomic<int> requests = 0;
  const TestServer server([&](const Request&, Response& response) {
    if (++requests > 1) return;
    response.status = 429;
    response.set_header("Retry-After", "1");
  });
  const Attached web(config_of({server.url()}));
  const auto start = Clock::now();
  EXPECT_THAT(summary(ask(*web.instance, {"a"})), ElementsAre("a"));
  EXPECT_GE(Clock::now() - start, 1s);
}

TEST(HttpStatuses, AServerThatStaysBusyIsAbsent) {
  const TestServer server([](const Request& request, Response& response) {
    response.status = 503;
    if (request.body == "later")
      response.set_header("Retry-After", "Fri, 01 Jan 2100 00:00:00 GMT");
  });
  const Attached web(config_of({server.url()}));
  EXPECT_THAT(summary(ask(*web.instance, {"later", "now", ""})),
              ElementsAre("absent", "absent", ""));
}

TEST(HttpLaunch, NamesWhatIsWrongWithTheSetUp) {
  const TestServer server(TestServer::echo);
  const std::string nowhere = "http://127.0.0.1:" + std::to_string(unused_port()) + "/";
  const std::string any_port = "http://127.0.0.1:{port}/";
  const std::vector<std::pair<HttpConfig, std::string>> mistakes{
      {{"127.0.0.1/parse"}, "must start with http://"},
      {{"http://127.0.0.1:99999/"}, "port '99999'"},
      {{any_port}, "no `start`"},
      {{nowhere}, "no connection"},
      {{server.url() + "typo"}, "HTTP 404: check the URL's path"},
      {{server.url(), {"sleep", "60"}}, "another server is listening"},
      {{any_port, {"no-such-program"}}, "no-such-program"},
      {{any_port, {"sh", "-c", "echo bad flag; exit 3"}}, "3 before it answered\n  | bad flag"},
      {{.url = server.url(), .headers = {{"Key", "", "OUTVOTE_UNSET"}}}, "OUTVOTE_UNSET"},
      {{.url = server.url(), .headers = {{"Key", "a\r\nb: c"}}}, "control character"},
      {{.url = server.url(), .ca_file = "missing.pem"}, "missing.pem"},
  };
  for (const auto& [http, cause] : mistakes) {
    EXPECT_THAT(launch_error_of(config_of(http)),
                AllOf(testing::StartsWith("panel.toml:7: implementation 'web'"), HasSubstr(cause)));
  }
}

TEST(HttpLaunch, GivesUpOnAServerThatNeverListens) {
  TransportConfig config = config_of({"http://127.0.0.1:{port}/", {"sleep", "60"}});
  config.start_timeout = 100ms;
  EXPECT_THAT(launch_error_of(config), HasSubstr("`start_timeout`"));
}

TEST(HttpSecrets, AreSent) {
  const TestServer server([](const Request& request, Response& response) {
    response.body = request.get_header_value("Authorization");
  });
  TransportConfig config =
      config_of({.url = server.url(), .headers = {{"Authorization", "Bearer ", "TOKEN"}}});
  config.env["TOKEN"] = token + std::string("\n");
  const Attached web(config);
  EXPECT_THAT(summary(ask(*web.instance, {"a"})), ElementsAre(std::string("Bearer ") + token));
}

TEST(HttpTls, TrustsOnlyACertificateOfTheGivenAuthorityForTheRightHost) {
  const ScratchFolder folder;
  Child openssl(
      {{"openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=127.0.0.1",
        "-addext", "subjectAltName=DNS:localhost", "-keyout", "key", "-out", "cert"},
       folder.path()});
  ASSERT_EQ(openssl.wait(60s).value().code, 0) << openssl.log().tail();
  const std::filesystem::path cert = folder.path() / "cert";
  const TestServer server(
      TestServer::echo, 0,
      std::make_unique<httplib::SSLServer>(cert.c_str(), (folder.path() / "key").c_str()));
  const std::string port = ":" + std::to_string(server.port());

  const Attached web(config_of({.url = "https://localhost" + port, .ca_file = cert}));
  EXPECT_THAT(summary(ask(*web.instance, {"a", "b"})), ElementsAre("a", "b"));
  EXPECT_THAT(launch_error_of(config_of({"https://localhost" + port})), HasSubstr("not trusted"));
  EXPECT_THAT(launch_error_of(config_of({.url = "https://127.0.0.1" + port, .ca_file = cert})),
              HasSubstr("another host"));
}

TEST(HttpTls, NeverGoesByTheCommonName) {
  for (const char* extension : {"subjectAltName=DNS:other.invalid", "keyUsage=digitalSignature"}) {
    const ScratchFolder folder;
    Child openssl({{"openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj",
                    "/CN=localhost", "-addext", extension, "-keyout", "key", "-out", "cert"},
                   folder.path()});
    ASSERT_EQ(openssl.wait(60s).value().code, 0) << openssl.log().tail();
    const std::filesystem::path cert = folder.path() / "cert";
    const TestServer server(
        TestServer::echo, 0,
        std::make_unique<httplib::SSLServer>(cert.c_str(), (folder.path() / "key").c_str()));
    const std::string url = "https://localhost:" + std::to_string(server.port());
    EXPECT_THAT(launch_error_of(config_of({.url = url, .ca_file = cert})),
                HasSubstr("another host"));
  }
}

TEST(HttpLimits, ADrippingReplyTimesOutAndEndsTheBatch) {
  const TestServer server(endless("x", 10ms));
  const Attached web(config_of({server.url()}));
  EXPECT_THAT(summary(ask(*web.instance, {"a", "b"}, {.patience = 0.01})), ElementsAre("timeout"));
}

TEST(HttpLimits, EndlessAndCompressedBodiesAreCapped) {
  const auto compressed = [](const Request&, Response& response) {
    response.set_content(std::string(1 << 20, 'x'), "text/plain");
  };
  for (const auto& handler : {endless(std::string(4096, 'x'), 0ms), {compressed}}) {
    const TestServer server(handler);
    TransportConfig config =
        config_of({.url = server.url(), .headers = {{"Accept-Encoding", "gzip"}}});
    config.output_limit = 100'000;
    const Attached web(config);
    const AnswerList answers = ask(*web.instance, {"a", ""});
    ASSERT_THAT(summary(answers), ElementsAre("absent", ""));
    EXPECT_THAT(std::string(answers[0].value), HasSubstr("`output_limit`"));
  }
}

// Debian 12's httplib reads this reply, and later releases stop at 100 headers.
TEST(HttpLimits, AReplyWithManyHeadersIsNoCrash) {
  const TestServer server([](const Request&, Response& response) {
    for (int number = 0; number < 200; ++number) response.set_header("X-More", "1");
  });
  const Attached web(config_of({server.url()}));
  EXPECT_THAT(summary(ask(*web.instance, {"a"})), ElementsAre(testing::AnyOf("a", "absent")));
}

TEST(HttpLimits, StoppingEndsARequestInFlightAndBlamesNobody) {
  std::atomic<bool> stop = false;
  const TestServer server([&](const Request& request, Response& response) {
    stop = true;
    endless("x", 10ms)(request, response);
  });
  const Attached web(config_of({server.url()}, 1h));
  EXPECT_TRUE(ask(*web.instance, {"a"}, {.stop = &stop}).empty());
}

TEST(HttpConnections, OneThatIsDroppedOnceBlamesNobodyButAlwaysIsACrash) {
  std::atomic<int> requests = 0;
  const TestServer server([&](const Request& request, Response& response) {
    if (++requests != 2 && request.body != "drop") return;
    response.body.clear();
    response.set_content_provider(1, "text/plain", [](auto, auto, auto&) { return false; });
  });
  const Attached web(config_of({server.url()}));
  EXPECT_THAT(summary(ask(*web.instance, {"a", "b", "drop", "c"})),
              ElementsAre("a", "b", "crash", "c"));
}

TEST(HttpConnections, AServerThatGoesAwayIsAbsentUntilItComesBack) {
  std::optional<TestServer> server(std::in_place, TestServer::echo);
  const int port = server->port();
  const Attached web(config_of({server->url()}, 500ms));
  server.reset();
  EXPECT_THAT(summary(ask(*web.instance, {"a", "b"})), ElementsAre("absent", "absent"));

  server.emplace(TestServer::echo, port);
  Words words{"absent"};
  for (; words[0] == "absent"; words = summary(ask(*web.instance, {"a"}, {.patience = 60}))) {
    std::this_thread::sleep_for(50ms);
  }
  EXPECT_THAT(words, ElementsAre("a"));
}

TEST(HttpConnections, AreNoLongerReusedOnceOnlyReusedOnesStall) {
  for (const auto time_when_new : {1ms, 50ms}) {
    http::StallDetector detector;
    while (detector.wants_reuse()) detector.record(true, 42ms);
    detector.record(false, time_when_new);
    EXPECT_EQ(detector.wants_reuse(), time_when_new == 50ms);
  }
}

/// The parameter says whether requests are batched.
class StartedServer : public testing::TestWithParam<bool> {
 protected:
  static TransportConfig planted(const std::string& port = "{port}", Duration timeout = 30s) {
    return config_of({.url = "http://127.0.0.1:" + port + (GetParam() ? "/batch" : "/"),
                      .start = {"/usr/bin/python3", "-B", "http_planted.py", "--http", port},
                      .batched = GetParam()},
                     timeout);
  }
};

INSTANTIATE_TEST_SUITE_P(Http, StartedServer, testing::Bool(),
                         [](const auto& info) { return info.param ? "Batched" : "Plain"; });

TEST_P(StartedServer, GetsInputsIntactWhateverTheirBytesAndSize) {
  const Attached web(planted());
  Bytes large(10 << 20, '\0');
  for (std::size_t at = 0; at < large.size(); at += 251) large[at] = static_cast<char>(at);
  const Words inputs{"", Bytes("a\0b", 3), "\xff\xc0\r\n", large};
  EXPECT_TRUE(summary(ask(*web.instance, inputs)) == inputs);
  EXPECT_EQ(web.instance->version(), GetParam() ? "planted 1.0" : "");
}

TEST_P(StartedServer, IsChargedWithACrashOnTheCaseThatCausedItAndNoOther) {
  const Attached web(planted());
  const AnswerList answers = ask(*web.instance, {"a", "die", "b", "throw", "c"});
  ASSERT_THAT(summary(answers), ElementsAre("a", "crash", "b", "crash", "c"));
  EXPECT_EQ(answers[1].value, "killed by SIGKILL");
  EXPECT_EQ(answers[1].log, "last words\n");
  EXPECT_THAT(std::string(answers[3].log), HasSubstr("planted exception"));
  EXPECT_TRUE(answers.deaths.empty());
}

TEST_P(StartedServer, DyingOfAnEarlierCaseChargesNoCaseUnlessAskedSingly) {
  const Attached web(planted());
  ask(*web.instance, {"poison"});
  const AnswerList answers = ask(*web.instance, {"a"});
  EXPECT_THAT(summary(answers), ElementsAre("a"));
  EXPECT_EQ(answers.deaths.size(), 1);
  EXPECT_THAT(summary(ask(*web.instance, {"poison", "a", "b"}, {.singly = true})),
              ElementsAre("poison", "crash", "b"));
}

TEST_P(StartedServer, IsChargedWithASanitizersReportThoughItLivesOn) {
  const Attached web(planted());
  EXPECT_THAT(summary(ask(*web.instance, {"a", "overflow", "b"})), ElementsAre("a", "crash", "b"));
}

TEST_P(StartedServer, IsReplacedAfterAHang) {
  const Attached web(planted());
  EXPECT_THAT(summary(ask(*web.instance, {"a", "hang", "b"}, {.patience = 0.05})),
              ElementsAre("a", "timeout"));
  EXPECT_THAT(summary(ask(*web.instance, {"b"})), ElementsAre("b"));
}

TEST_P(StartedServer, IsRecycledAfterSoManyCases) {
  TransportConfig config = planted();
  config.recycle_after = 2;
  const Attached web(config);
  const AnswerList answers = ask(*web.instance, {"pid", "pid", "pid", "pid"});
  const Words ids = summary(answers);
  EXPECT_THAT(ids, ElementsAre(ids[0], ids[0], ids[2], ids[2]));
  EXPECT_NE(ids[0], ids[2]);
  EXPECT_TRUE(answers.deaths.empty());
}

TEST_P(StartedServer, IsNotChargedForCasesThatAreOnlySlowTogether) {
  const Attached web(planted());
  const Words inputs(9, "slow");
  const AnswerList answers = ask(*web.instance, inputs, {.patience = 0.05});
  EXPECT_EQ(summary(answers), inputs);
  EXPECT_TRUE(answers.deaths.empty());
}

TEST_P(StartedServer, IsOnePerInstanceWithAFreePortAndEndsWithIt) {
  Attached web(planted());
  const Words pid = summary(ask(*web.instance, {"pid"}));
  EXPECT_NE(summary(ask(*web.launcher->launch(nullptr), {"pid"})), pid);
  web.instance.reset();
  EXPECT_EQ(kill(std::stoi(pid[0]), 0), -1);
}

TEST_P(StartedServer, WhenSharedChargesNoInstanceWithAnothersCrash) {
  const Attached web(planted(std::to_string(unused_port())));
  const auto other = web.launcher->launch(nullptr);
  EXPECT_EQ(summary(ask(*web.instance, {"pid"})), summary(ask(*other, {"pid"})));

  const Words innocent(5, "slow");
  auto bystander = std::async(std::launch::async, [&] { return summary(ask(*other, innocent)); });
  EXPECT_THAT(summary(ask(*web.instance, {"a", "die", "b", "die"})),
              ElementsAre("a", "crash", "b", "crash"));
  EXPECT_EQ(bystander.get(), innocent);
}

TEST_P(StartedServer, RunsSequencesOnlyIfBatched) {
  const Attached web(planted());
  const std::vector<Case> cases{
      Case::sequence({{Verb::run, "a"}, {Verb::call, "set x"}, {Verb::call, "get"}}),
      Case::sequence({{Verb::compile, "die"}, {Verb::run, "b"}}), Case::of("c")};
  AnswerList answers;
  web.instance->answer(cases, {}, answers);
  if (GetParam()) {
    ASSERT_THAT(summary(answers), ElementsAre("a", "", "x", "crash", "absent", "c"));
    EXPECT_EQ(answers[3].stage, Stage::compile);
  } else {
    EXPECT_THAT(summary(answers), ElementsAre("a", "skip", "skip", "skip", "skip", "c"));
  }
}

}  // namespace
}  // namespace outvote::http_testing
