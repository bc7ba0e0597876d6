#include "reports/formats/template.h"

#include <kainjow/mustache.hpp>

#include <algorithm>
#include <deque>
#include <iterator>
#include <span>

#include "core/model/byte_class.h"
#include "core/model/bytes.h"
#include "core/model/error.h"

namespace outvote {
namespace {

namespace mustache = kainjow::mustache;

/// Ends each of a template's lines while it is filled. No printable text holds it.
constexpr char line_mark = '\x01';

/// Lets the library read Fields where they are. Its own tree would escape values that the template
/// never uses, and copies itself at every level.
class FieldsContext final : public mustache::basic_context<std::string> {
 public:
  FieldsContext(const Fields& fields, const Format& format) : format_(format) {
    scopes_.push_back({&fields});
  }

  void push(const mustache::data* data) override {
    Scope& outer = scopes_.back();
    Scope& scope = scopes_.emplace_back();
    const std::less<> before;
    if (before(data, outer.items.data()) || !before(data, std::to_address(outer.items.end())))
      return;
    const auto index = static_cast<std::size_t>(data - outer.items.data());
    scope.fields = outer.list != nullptr ? &(*outer.list)[index]
                                         : &scope.made.emplace(outer.lazy_list->item(index));
  }

  void pop() override { scopes_.pop_back(); }

  const mustache::data* get(const std::string& name) const override {
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
      if (scope->fields == nullptr) continue;
      for (const Fields::Entry& entry : scope->fields->entries()) {
        if (entry.name != name) continue;
        return std::visit([this](const auto& value) { return data_of(value); }, entry.value);
      }
    }
    return nullptr;
  }

  const mustache::data* get_partial(const std::string& /*name*/) const override { return nullptr; }

 private:
  /// The page, or one pass through a section.
  struct Scope {
    const Fields* fields = nullptr;  ///< Null for a section that is no list.
    std::optional<Fields> made;      ///< The item, if its list is lazy.
    /// What was looked up in it last. The library is done with that before it asks for the next.
    std::optional<mustache::data> value;
    // If that is a list: what stands for its items, and one of the two that it is.
    std::span<const mustache::data> items;
    const Fields::List* list = nullptr;
    const Fields::LazyList* lazy_list = nullptr;
  };

  const mustache::data* keep(const std::string& text) const {
    scopes_.back().items = {};
    return text.empty() ? &no_ : &scopes_.back().value.emplace(text);
  }

  const mustache::data* keep_list(std::size_t size, const Fields::List* list,
                                  const Fields::LazyList* lazy_list) const {
    Scope& scope = scopes_.back();
    scope.items = scope.value.emplace(mustache::list(size, yes_)).list_value();
    scope.list = list;
    scope.lazy_list = lazy_list;
    return &*scope.value;
  }

  const mustache::data* data_of(bool flag) const { return flag ? &yes_ : &no_; }
  const mustache::data* data_of(const Phrase& phrase) const { return keep(format_.phrase(phrase)); }
  const mustache::data* data_of(const Link& link) const { return keep(format_.link(link)); }
  const mustache::data* data_of(const Block& block) const {
    return block.text.empty() ? &no_ : keep(format_.block(block));
  }
  const mustache::data* data_of(const Url& url) const {
    return url.usable() ? keep(format_.link({.target = url.address})) : &no_;
  }
  const mustache::data* data_of(const Fields::List& list) const {
    return keep_list(list.size(), &list, nullptr);
  }
  const mustache::data* data_of(const Fields::LazyList& list) const {
    return keep_list(list.size, nullptr, &list);
  }

  const Format& format_;
  mutable std::deque<Scope> scopes_;
  mustache::data yes_{true};
  mustache::data no_{false};
};

/// What the library writes its lines to.
class LineSink {
 public:
  explicit LineSink(const Sink& sink) : sink_(sink) {}

  void operator<<(const std::string& text) {
    line_ = text;
    std::erase(line_, line_mark);
    sink_(line_);
  }

 private:
  const Sink& sink_;
  std::string line_;
};

bool is_lone_tag(std::string_view line, std::string_view kinds) {
  return line.size() > 4 && line.starts_with("{{") && kinds.find(line[2]) < kinds.size() &&
         line.find("}}") + 2 == line.size();
}

/// Mustache drops a line that holds only a section tag, but the library leaves a blank one where
/// the section is skipped. So lines are decided here, and marked so that it keeps them. Partials
/// are pasted in, since it would parse one anew for every finding. Indentation is for the
/// template's reader.
std::string flattened(std::string_view source, const Format& format) {
  std::string text;
  while (!source.empty()) {
    const std::string_view line = take_until(source, '\n');
    const std::string_view bare = line.substr(std::min(line.size(), line.find_first_not_of(' ')));
    if (is_lone_tag(bare, ">")) {
      text += flattened(format.partials.at(bare.substr(3, bare.size() - 5)), format);
    } else if (is_lone_tag(bare, "#^/")) {
      text += bare;
    } else {
      text.append(bare.starts_with('<') ? bare : line).append({line_mark, '\n'});
    }
  }
  return text;
}

/// Per thread, since rendering is not const.
mustache::mustache& parsed(std::string_view source, const Format& format) {
  thread_local std::map<const char*, mustache::mustache> templates;
  if (!templates.contains(source.data())) {
    mustache::mustache parsed_template(flattened(source, format));
    if (!parsed_template.is_valid()) {
      throw Error("a report's template is broken: " + parsed_template.error_message());
    }
    // The format has escaped every value, each by its type.
    parsed_template.set_custom_escape([](const std::string& text) { return text; });
    templates.emplace(source.data(), std::move(parsed_template));
  }
  return templates.at(source.data());
}

}  // namespace

bool Url::usable() const {
  // Leaves out all that could end a link in any format.
  const auto is_plain = [](char c) {
    return is_alphanumeric(c) ||
           std::string_view("-._~:/?#@!$&+,;=%").find(c) != std::string_view::npos;
  };
  return (address.starts_with("https://") || address.starts_with("http://")) &&
         std::ranges::all_of(address, is_plain);
}

Fields& Fields::set(std::string name, Value value) {
  // Spares a large run millions of small allocations.
  constexpr std::size_t least_room = 4;
  if (entries_.size() == entries_.capacity()) {
    entries_.reserve(std::max(least_room, least_room * entries_.size()));
  }
  entries_.push_back({std::move(name), std::move(value)});
  return *this;
}

Fields& Fields::text(std::string name, BytesView prose) {
  return set(std::move(name), Phrase(prose));
}

Fields& Fields::number(std::string name, std::uint64_t number) {
  return text(std::move(name), std::to_string(number));
}

Fields& Fields::items(const std::string& name, const std::vector<Phrase>& phrases) {
  List items(phrases.size());
  for (std::size_t at = 0; at < phrases.size(); ++at) items[at].set("item", phrases[at]);
  return list(name, std::move(items));
}

Fields& Fields::merge(Fields other) {
  std::ranges::move(other.entries_, std::back_inserter(entries_));
  return *this;
}

Fields& Fields::list(const std::string& name, List list) {
  set("has_" + name, !list.empty());
  return set(name, std::move(list));
}

Producer filled(std::string_view source, const Format& format, const Fields& fields) {
  return [source, &format, &fields](const Sink& sink) {
    FieldsContext context(fields, format);
    LineSink lines(sink);
    parsed(source, format).render(context, lines);
  };
}

}  // namespace outvote
