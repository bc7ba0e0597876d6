#include <fmt/core.h>

#include <algorithm>

#include "core/model/nearest.h"
#include "oracle/panel/quantities.h"
#include "oracle/panel/sections.h"

namespace outvote {
namespace {

Fraction read_majority(const Setting& setting) {
  const Fraction share = setting.check([&] { return parse_fraction(setting.text); });
  if (std::uint64_t{2} * share.numerator < share.denominator ||
      share.numerator > share.denominator) {
    setting.fail(fmt::format("majority must be from 1/2 to 1, not {}", setting.text));
  }
  return share;
}

std::string read_reference(const Setting& setting, const std::vector<std::string>& names) {
  const std::string& name = setting.label();
  if (std::find(names.begin(), names.end(), name) == names.end()) {
    setting.fail(fmt::format(R"(unknown reference "{}"; the nearest implementation is "{}")", name,
                             nearest(name, names)));
  }
  return name;
}

}  // namespace

void read_vote(const Table& section, PanelConfig& panel) {
  section.allow_only({"majority", "reference", "grammar"}, "[vote]");
  if (const Setting* role = section.find("grammar")) {
    panel.grammar_role = role->choice<GrammarRole>({{"advise", GrammarRole::advise},
                                                    {"decide", GrammarRole::decide},
                                                    {"ignore", GrammarRole::ignore}});
    const auto has_grammar = [](const PartConfig& part) { return !part.inputs.grammar.empty(); };
    if (panel.grammar_role == GrammarRole::decide && panel.inputs.grammar.empty() &&
        std::ranges::none_of(panel.inputs.parts, has_grammar)) {
      role->fail(R"(grammar = "decide" needs a grammar under [inputs])");
    }
  }
  if (const Setting* majority = section.find("majority")) panel.majority = read_majority(*majority);
  if (const Setting* reference = section.find("reference")) {
    panel.reference = read_reference(*reference, names_of(panel.implementations));
  }
}

}  // namespace outvote
