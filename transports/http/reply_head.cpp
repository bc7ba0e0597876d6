#include "transports/http/reply_head.h"

#include <httplib.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string.hpp>
#include <charconv>
#include <ctime>

namespace outvote::http {
namespace {

using namespace std::chrono_literals;

/// Those that this build of httplib can undo.
constexpr std::array known_codings = {
#ifdef CPPHTTPLIB_ZLIB_SUPPORT
    "gzip", "deflate",
#endif
#ifdef CPPHTTPLIB_BROTLI_SUPPORT
    "br",
#endif
#ifdef CPPHTTPLIB_ZSTD_SUPPORT
    "zstd",
#endif
    ""};

/// All the values of a header as one list in lower case, without `identity`, which changes nothing.
std::string codings_in(const httplib::Response& reply, const char* header) {
  std::vector<std::string> codings;
  const auto [first, end] = reply.headers.equal_range(header);
  for (auto line = first; line != end; ++line) {
    std::vector<std::string> items;
    for (std::string& item : boost::split(items, line->second, boost::is_any_of(","))) {
      item = boost::to_lower_copy(boost::trim_copy(item));
      if (!item.empty() && item != "identity") codings.push_back(item == "x-gzip" ? "gzip" : item);
    }
  }
  return boost::join(codings, ", ");
}

}  // namespace

std::optional<std::string> prepare_for_body(httplib::Response& reply) {
  if (reply.status < 200) return "an interim reply, HTTP " + std::to_string(reply.status);
  const std::string transfer = codings_in(reply, "Transfer-Encoding");
  if (!transfer.empty() && transfer != "chunked") return "Transfer-Encoding: " + transfer;
  const std::string content = codings_in(reply, "Content-Encoding");
  if (std::ranges::count(known_codings, content) == 0) return "Content-Encoding: " + content;
  reply.headers.erase("Content-Encoding");
  if (!content.empty()) reply.headers.emplace("Content-Encoding", content);
  // A 304 has no body, whatever its headers say.
  if (reply.status == 304) {
    reply.headers.erase("Transfer-Encoding");
    reply.headers.erase("Content-Length");
    reply.headers.emplace("Content-Length", "0");
  }
  return std::nullopt;
}

Duration parse_retry_after(const std::string& text) {
  std::int64_t seconds = 0;
  std::from_chars(text.data(), text.data() + text.size(), seconds);
  for (const char* form :
       {"%a, %d %b %Y %H:%M:%S GMT", "%A, %d-%b-%y %H:%M:%S GMT", "%a %b %e %H:%M:%S %Y"}) {
    if (std::tm date{}; strptime(text.c_str(), form, &date) != nullptr) {
      seconds = timegm(&date) - std::time(nullptr);
    }
  }
  return std::clamp<std::chrono::seconds>(std::chrono::seconds(seconds), 0s, 24h);
}

}  // namespace outvote::http
