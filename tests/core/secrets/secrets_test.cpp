#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "core/secrets/guess.h"
#include "core/secrets/masker.h"

namespace outvote {
namespace {

constexpr std::string_view token = "planted-0123456789";

Masker masker_of(std::string_view value) {
  Masker masker;
  masker.add("KEY", value, 8);
  return masker;
}

TEST(Masker, ASecretAndItsLongPiecesGetMasksOfTheirOwn) {
  const Masker masker = masker_of("planted-0123456789\n");
  EXPECT_EQ(masker.hide("a planted-0123456789, planted-01 or 0123456789; planted", ""),
            "a [secret KEY], [secret KEY:0-10] or [secret KEY:8-18]; planted");
  EXPECT_EQ(masker.hide("7 ok " + to_hex(token), ""), "7 ok [secret KEY in hex]");
}

TEST(Masker, ASecretIsFoundInUrlEscapes) {
  const Masker masker = masker_of("a/b+c d=e");
  for (const char* spelling : {"a%2Fb%2Bc%20d%3De", "a%2fb%2bc+d%3de", "a/b%2Bc%20d%3De"}) {
    const Bytes hidden = masker.hide(spelling, "");
    EXPECT_TRUE(hidden.starts_with("[secret KEY in a URL") && hidden.ends_with(']')) << hidden;
  }
}

TEST(Masker, ASecretIsFoundInBase64AtAnyOffset) {
  for (const Bytes before : {"", "a", "ab", "user:"}) {
    Bytes digits;
    append_base64(digits, before + Bytes(token));
    const Bytes hidden = masker_of(token).hide(digits, "");
    ASSERT_LE(hidden.find("[secret KEY in Base64"), before.size() * 4 / 3 + 1) << hidden;
    EXPECT_LE(hidden.size() - hidden.find(']') - 1, 3) << hidden;
  }
}

TEST(GuessSecret, ArgumentsAreNamedByWhatComesBeforeThem) {
  const std::vector<std::string> command = {"env",
                                            "A_TOKEN=first-1",
                                            "tool",
                                            "--api-key",
                                            "second",
                                            "--password=third-3",
                                            "-H",
                                            "Authorization: Bearer fourth",
                                            "http://h/?v=1&key=fifth-5",
                                            "db://me:sixth-6@h",
                                            "--key",
                                            "{input.key}",
                                            "--token",
                                            "--verbose",
                                            "--name",
                                            "harmless"};
  std::vector<std::string_view> secrets;
  for (const auto& [name, value] : named_values(command)) {
    if (const auto secret = guess_secret(name, value); !secret.empty()) secrets.push_back(secret);
  }
  EXPECT_EQ(secrets, (std::vector<std::string_view>{"first-1", "second", "third-3", "fourth",
                                                    "fifth-5", "sixth-6"}));
}

TEST(Masker, TwoSecretsOfOneNameStayApart) {
  Masker masker = masker_of("first");
  masker.add("KEY", "second", 8);
  masker.add("OTHER", "first", 8);
  EXPECT_EQ(masker.hide("first second", ""), "[secret KEY] [secret KEY#2]");
}

TEST(Masker, AMaskIsNotMaskedAgain) {
  const Masker masker = masker_of("secret");
  EXPECT_EQ(masker.hide(masker.hide("a secret", ""), ""), "a [secret KEY]");
  EXPECT_EQ(masker.hide("[secret KEY:secret]", "").find("secret]"), Bytes::npos);
}

TEST(Masker, OnlyWhatTheInputHoldsTooIsLeft) {
  EXPECT_EQ(masker_of(token).hide("planted-x planted-0123456789", "planted-x"),
            "planted-x [secret KEY]");
}

TEST(Masker, RevealsWhatItHidAndNoStrangersMask) {
  const Masker masker = masker_of(token);
  const Bytes text = "planted-01, " + Bytes(token) + to_hex(token) + " [secret OTHER] 0123456789";
  ASSERT_EQ(masker.hide(text, "").find("0123"), Bytes::npos);
  EXPECT_EQ(masker.reveal(masker.hide(text, "")), text);
  EXPECT_EQ(masker.reveal("[secret KEY:90-99][secret KEY:5-2]"), "");
}

TEST(Masker, KnowsWhichMasksAreItsOwn) {
  EXPECT_FALSE(masker_of(token).holds_unknown_mask("[secret KEY:0-9] [secret"));
  EXPECT_TRUE(masker_of(token).holds_unknown_mask("[secret KEY] [secret OTHER]"));
}

TEST(Masker, NoLongPieceIsLeftAndNothingElseIsLost) {
  EXPECT_TRUE(rc::check([] {
    Bytes text;
    for (int parts = *rc::gen::inRange(0, 6); parts > 0; --parts) {
      text += token.substr(*rc::gen::inRange<std::size_t>(0, 12), *rc::gen::inRange(1, 30));
    }
    Bytes hidden = masker_of(token).hide(text, "");
    for (std::size_t at = 0; at + 8 <= token.size(); ++at) {
      RC_ASSERT(hidden.find(token.substr(at, 8)) == Bytes::npos);
    }
    for (std::size_t at = 0; (at = hidden.find('[')) != Bytes::npos;) {
      const std::string mask = hidden.substr(at, hidden.find(']') + 1 - at);
      const bool whole = mask == "[secret KEY]";
      const std::size_t from = whole ? 0 : std::stoul(mask.substr(mask.find(':') + 1));
      const std::size_t to = whole ? token.size() : std::stoul(mask.substr(mask.find('-') + 1));
      hidden.replace(at, mask.size(), token.substr(from, to - from));
    }
    RC_ASSERT(hidden == text);
  }));
}

TEST(GuessSecret, GoesByTheNameOrByAPasswordInAUrl) {
  for (const char* name : {"GITHUB_TOKEN", "PGPASSWORD", "AWS_SECRET_ACCESS_KEY", "MYSQL_PWD",
                           "X-Api-Key", "key", "SECRET_KEY_BASE"}) {
    EXPECT_EQ(guess_secret(name, token), token) << name;
  }
  for (const char* name : {"PWD", "OLDPWD", "PATH", "SSH_AUTH_SOCK", "TOKEN_FILE", "MONKEY",
                           "TOKENIZERS_PARALLELISM", "AWS_ACCESS_KEY_ID"}) {
    EXPECT_EQ(guess_secret(name, token), "") << name;
  }
  EXPECT_EQ(guess_secret("Authorization", "Bearer planted"), "planted");
  EXPECT_EQ(guess_secret("SORT_KEY", "name"), "");
  EXPECT_EQ(guess_secret("DATABASE_URL", "mysql://root:pl@nted@localhost:3306/a"), "pl@nted");
  EXPECT_EQ(guess_secret("DATABASE_URL", "mysql://localhost:330600/a@b"), "");
}

}  // namespace
}  // namespace outvote
