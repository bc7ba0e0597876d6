#include "transports/framing/reply_decoder.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <utility>

#include "transports/failures.h"

namespace outvote {
namespace {

using Kind = Decoded::Kind;

/// More than the id, the status and the blanks of any reply line.
constexpr std::size_t longest_line_start = 256;

bool is_blank(char character) {
  return character == ' ' || character == '\t' || character == '\r' || character == '\n';
}

std::string_view take_field(std::string_view& rest) {
  rest = trim(rest);
  const std::string_view field(rest.begin(), std::ranges::find_if(rest, is_blank));
  rest.remove_prefix(field.size());
  return field;
}

std::optional<std::uint64_t> take_id(std::string_view& rest) {
  const std::string_view field = take_field(rest);
  std::uint64_t id = 0;
  const auto [end, error] = std::from_chars(field.begin(), field.end(), id);
  if (error != std::errc() || end != field.end()) return std::nullopt;
  return id;
}

std::optional<Status> wire_status(std::string_view word) {
  const auto status = parse_status(word);
  return status <= Status::skip ? status : std::nullopt;
}

std::string wrong_id(std::uint64_t given, std::uint32_t expected) {
  // The request's own id varies with what came before, and a reason should not.
  if (given > expected) return "replied with the wrong id, higher than the request's";
  return "replied with the wrong id, lower than the request's";
}

bool is_text(BytesView bytes) {
  return std::ranges::all_of(bytes, [](unsigned char c) { return c >= ' ' || is_blank(c); });
}

}  // namespace

void ReplyDecoder::feed(BytesView bytes) {
  std::ranges::copy(bytes, room(bytes.size()).begin());
  commit(bytes.size());
}

std::span<char> ReplyDecoder::room(std::size_t size) {
  if (begin_ > 0) {
    std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
  }
  if (buffer_.size() < end_ + size) buffer_.resize(end_ + size);
  return {buffer_.data() + end_, size};
}

Decoded ReplyDecoder::bad_frame(FrameHeader header, std::uint32_t id) {
  const BytesView bytes = pending();
  if (header.id != id) {
    if (!is_text(bytes.substr(0, 4))) return violation(wrong_id(header.id, id));
    return violation(fmt::format("wrote {} where a frame was due; logs belong on standard error",
                                 quote_start(bytes.substr(0, bytes.find('\n', 1)))));
  }
  if (header.code > static_cast<std::uint32_t>(Status::crash)) {
    return violation(fmt::format("replied with status {}, which is not 0, 1, 2 or 3", header.code));
  }
  return past_limit();
}

Decoded ReplyDecoder::next_line(std::uint32_t id) {
  const std::size_t line_end = pending().find('\n', searched_);
  if (line_end == std::string_view::npos) return unfinished_line(id);
  const std::string_view line = pending().substr(0, line_end + 1);
  begin_ += line.size();
  searched_ = 0;
  if (std::exchange(in_log_line_, false)) return {.kind = Kind::log, .text = line};
  return decode_line(line, id);
}

Decoded ReplyDecoder::unfinished_line(std::uint32_t id) {
  const std::string_view line = pending();
  searched_ = line.size();
  if (line.size() <= longest_line_start) return {};
  std::string_view start = line.substr(0, longest_line_start);
  const auto given = take_id(start);
  if (!in_log_line_ && given && (given == id || wire_status(take_field(start)))) {
    if ((line.size() - longest_line_start) / 2 <= output_limit_) return {};
    return past_limit();
  }
  // A log line may never end, so it is passed on in pieces.
  begin_ = end_;
  searched_ = 0;
  in_log_line_ = true;
  return {.kind = Kind::log, .text = line};
}

Decoded ReplyDecoder::decode_line(std::string_view line, std::uint32_t id) {
  const Decoded log{.kind = Kind::log, .text = line};
  std::string_view rest = line;
  const auto given = take_id(rest);
  if (!given) return log;
  const std::string_view word = take_field(rest);
  // A line of a log may well read "3 crash".
  const auto status = given == id && word == "crash" ? Status::crash : wire_status(word);
  if (!status) {
    const bool echoes_request = parse_verb(word).has_value();
    if (given != id || echoes_request) return log;
    return violation(fmt::format("replied with status {}, which is not ok, error, skip or crash",
                                 quote_start(word)));
  }
  rest = trim(rest);
  text_.clear();
  if (!append_from_hex(text_, rest)) {
    if (given != id) return log;
    return violation(fmt::format("replied with {}, which is not hex", quote_start(rest)));
  }
  if (given != id) return violation(wrong_id(*given, id));
  if (text_.size() > output_limit_) return past_limit();
  return {Kind::reply, *status, text_};
}

Decoded ReplyDecoder::violation(std::string reason) {
  text_ = std::move(reason);
  return {Kind::violation, Status::crash, text_};
}

Decoded ReplyDecoder::past_limit() {
  text_ = output_limit_reason(output_limit_);
  return {Kind::violation, Status::absent, text_};
}

}  // namespace outvote
