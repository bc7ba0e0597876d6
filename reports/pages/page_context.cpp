#include "reports/pages/page_context.h"

#include <algorithm>

namespace outvote {
namespace {

constexpr std::size_t most_bytes_carried = std::size_t{64} << 10;

}  // namespace

Link PageContext::link(std::string_view target) const {
  if (hides_names()) return {};
  std::string_view from = page;
  for (std::size_t slash = from.find('/'); slash != std::string_view::npos;
       slash = from.find('/')) {
    if (!target.starts_with(from.substr(0, slash + 1))) break;
    from.remove_prefix(slash + 1);
    target.remove_prefix(slash + 1);
  }
  Link link;
  for (auto up = std::ranges::count(from, '/'); up > 0; --up) link.target += "../";
  link.target += target;
  return link;
}

Link PageContext::page_link(std::string_view target) const {
  Link result = link(target);
  result.is_page = !result.target.empty();
  return result;
}

Link PageContext::link(std::string_view target, BytesView content) const {
  Link result = link(target);
  if (team && content.size() <= most_bytes_carried) result.content = content;
  return result;
}

}  // namespace outvote
