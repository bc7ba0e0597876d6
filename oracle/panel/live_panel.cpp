#include "oracle/panel/live_panel.h"

#include <fmt/core.h>

#include "core/model/error.h"
#include "core/secrets/secrets.h"
#include "oracle/panel/case_form.h"
#include "oracle/process/process.h"
#include "transports/command/capture.h"
#include "transports/presets/presets.h"
#include "transports/secret_variables.h"
#include "transports/service/pool.h"
#include "transports/validator.h"
#include "voting/judge.h"

namespace outvote {

namespace {

constexpr std::size_t version_output_limit = 4096;

/// The first line that the command prints. Some, such as `java -version`, use standard error.
std::string ask_version(const PanelEntry& entry) {
  const TransportConfig& config = entry.transport;
  ChildSpec spec = ChildSpec::of(entry.version_command, config).with_pipes(false, true, true);
  spec.env = with_secrets(spec.env, config.secret_env);
  const Capture result =
      capture(spec, "", {config.start_timeout, version_output_limit, true, &interrupted()});
  if (result.end != Capture::End::exited) throw Error("it did not end in time");
  if (result.exit.code != 0 || result.exit.signal != 0) throw Error(result.exit.describe());
  std::string text = result.output + result.first_errors;
  text.erase(0, text.find_first_not_of(" \r\n"));
  return hide_secrets(text.substr(0, text.find_first_of("\r\n")));
}

void state_versions(const PanelConfig& panel, Roster& roster, std::vector<std::string>& notices) {
  for (const PanelEntry& entry : panel.implementations) {
    const auto is_it = [&](const RosterEntry& listed) {
      return listed.member.name == entry.member.name;
    };
    const auto listed = std::ranges::find_if(roster, is_it);
    if (listed == roster.end()) continue;
    if (!entry.version.empty()) listed->member.version = entry.version;
    try {
      if (!entry.version_command.empty()) listed->member.version = ask_version(entry);
    } catch (const Error& error) {
      notices.push_back(fmt::format("{} has no version, since its version command failed: {}",
                                    entry.member.name, error.what()));
    }
  }
}

/// Null unless it has a preset that offers follow-ups.
const Preset* preset_of(const PanelConfig& panel, const Member& member) {
  for (const PanelEntry& entry : panel.implementations) {
    if (entry.member.name != member.name) continue;
    const Preset* preset = find_preset(entry.transport.preset);
    if (preset != nullptr && preset->recorded != nullptr) return preset;
  }
  return nullptr;
}

}  // namespace

LivePanel::LivePanel(const PanelConfig& panel) {
  ServicePool services(warn);
  for (const PanelEntry& entry : panel.implementations) {
    std::shared_ptr<Launcher> launcher = entry.launcher;
    if (!launcher) launcher = services.launcher(entry.transport, entry.needs);
    const auto* command = std::get_if<CommandConfig>(&entry.transport.kind);
    roster.push_back({entry.member, std::move(launcher), entry.optional, entry.instances,
                      entry.follows, command != nullptr ? command->batch.value_or(1) : 1,
                      command == nullptr});
    if (!entry.gives_coverage) continue;
    roster.back().coverage = entry.coverage_build
                                 ? services.launcher(*entry.coverage_build, entry.needs)
                                 : roster.back().launcher;
  }
  notices = start_members(roster, &interrupted());
  state_versions(panel, roster, notices);
  members = members_of(roster);
  for (const PanelEntry& entry : panel.implementations) {
    const std::string& name = entry.member.name;
    if (std::ranges::count(members, name, &Member::name) == 0) left_out.push_back(name);
  }
  const VotePolicy policy = vote_policy(panel, members, left_out);
  if (panel.reference && !policy.reference) {
    notices.push_back(
        fmt::format("the reference, {}, is left out, so this is a plain vote among the others",
                    *panel.reference));
  }
  for (const std::string& notice : notices) warn(notice);
  judge = make_judge(members, panel.compare, policy);
}

bool has_follow_ups(const PanelConfig& panel, const LivePanel& live) {
  return std::ranges::any_of(
      live.members, [&](const Member& member) { return preset_of(panel, member) != nullptr; });
}

FollowUps follow_ups_of(const PanelConfig& panel, const LivePanel& live) {
  const auto offer = [&](std::size_t member, const Case& subject, std::size_t step) {
    const Preset* preset = preset_of(panel, live.members[member]);
    return preset != nullptr ? preset->recorded->ask_for_state(subject, step) : std::nullopt;
  };
  return {live.roster, offer, &interrupted()};
}

TriageSettings triage_settings(const PanelConfig& panel) {
  TriageSettings settings = panel.reduce.settings;
  settings.mutates = panel.inputs.mutate;
  for (const PanelEntry& entry : panel.implementations) {
    if (const Preset* preset = preset_of(panel, entry.member)) settings.recorded = preset->recorded;
  }
  if (panel.reduce.validity) settings.validator = attach_validator(*panel.reduce.validity);
  if (!panel.inputs.parts.empty() || panel.inputs.valid != TextForm::bytes) {
    settings.has_form = [inputs = panel.inputs](const Case& subject) {
      return has_form(subject, inputs);
    };
  }
  return settings;
}

}  // namespace outvote
