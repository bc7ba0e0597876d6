#include <gtest/gtest.h>

#include "transports/framing/frames.h"
#include "transports/framing/reply_decoder.h"

namespace outvote {
namespace {

using namespace std::string_literals;
using Kind = Decoded::Kind;

/// What a decoder makes of `stream` in pieces of `piece` bytes, when ids start at 7.
std::string decode(Framing framing, BytesView stream, std::size_t piece = 1000) {
  ReplyDecoder decoder(framing, 100);
  std::string seen;
  std::uint32_t id = 7;
  for (std::size_t at = 0; at < stream.size(); at += piece) {
    decoder.feed(stream.substr(at, piece));
    for (Decoded next = decoder.next(id); next.kind != Kind::incomplete; next = decoder.next(id)) {
      if (next.kind == Kind::log) continue;
      seen.append(to_string(next.status)).append(":").append(next.text).append(";");
      if (next.kind == Kind::violation) return seen;
      ++id;
    }
  }
  return seen;
}

TEST(Framing, RequestsAreEncodedAsDocumented) {
  Bytes out;
  append_request(out, Framing::hex, 7, {Verb::run, "[]"});
  EXPECT_EQ(out, "7 run 5b5d\n");
  out.clear();
  append_request(out, Framing::binary, 258, {Verb::run, "[]"});
  EXPECT_EQ(out, "\2\1\0\0\3\0\0\0\2\0\0\0[]"s);
}

TEST(Framing, RepliesDoNotDependOnHowTheStreamIsCut) {
  Bytes frames;
  append_frame(frames, 7, 0, "[]");
  append_frame(frames, 8, 1, "");
  const Bytes lines = "7 ok 5b5d\n" + Bytes(600, 'x') + " 8 ok 00\n8 error\n";
  for (std::size_t piece = 1; piece < 400; ++piece) {
    EXPECT_EQ(decode(Framing::binary, frames, piece), "ok:[];error:;");
    EXPECT_EQ(decode(Framing::hex, lines, piece), "ok:[];error:;");
  }
}

TEST(Framing, CrlfAndUpperCaseHexAreFine) {
  EXPECT_EQ(decode(Framing::hex, "7 ok 5B5D\r\n8 skip \r\n"), "ok:[];skip:;");
}

TEST(Framing, LinesThatAreNoReplyAreLogOutput) {
  EXPECT_EQ(decode(Framing::hex, "\nhello\n3 warnings\n1 error found\n7 run 41\n7 ok 41\n"),
            "ok:A;");
}

TEST(Framing, AReplyThatIsNotHexIsAViolation) {
  EXPECT_EQ(decode(Framing::hex, "7 ok []\n"), "crash:replied with \"[]\", which is not hex;");
}

TEST(Framing, AReplyLineThatNeverEndsPassesTheOutputLimit) {
  EXPECT_EQ(decode(Framing::hex, "7 ok " + Bytes(1000, 'a')),
            "absent:the answer is larger than 100 bytes (`output_limit`);");
}

TEST(Framing, TextAmongBinaryFramesIsQuoted) {
  EXPECT_EQ(decode(Framing::binary, "Out of memory\n"),
            "crash:wrote \"Out of memory\" where a frame was due; logs belong on standard error;");
}

}  // namespace
}  // namespace outvote
