#include <fmt/format.h>

#include <algorithm>
#include <outvote/panel.hpp>

#include "oracle/panel/sections.h"
#include "transports/secret_variables.h"
#include "transports/service/service.h"

namespace outvote {
namespace {

/// Stands where a panel file's name would, in errors and in the commands that reports print.
constexpr std::string_view built_panel_name = "(panel built in code)";

class FunctionImplementation final : public Implementation {
 public:
  explicit FunctionImplementation(const PanelBuilder::Function& function) : function_(function) {}

  void answer(std::span<const Case> cases, const BatchOptions& options, AnswerList& out) override {
    for (const Case& subject : cases) {
      if (options.stopped() || out.full()) return;
      bool crashed = false;
      for (std::size_t index = 0; index < subject.step_count(); ++index) {
        const Answer answer = crashed ? Answer{Status::absent} : answer_step(subject.step(index));
        crashed |= failed(answer.status);
        out.add(answer.view());
      }
    }
  }

 private:
  Answer answer_step(StepView step) const {
    if (step.verb != Verb::run) return {Status::skip};
    try {
      return function_(step.payload);
    } catch (const std::exception& error) {
      return {Status::crash, "threw an exception", error.what()};
    } catch (...) {
      return {Status::crash, "threw an exception"};
    }
  }

  const PanelBuilder::Function& function_;
};

class FunctionLauncher final : public Launcher {
 public:
  explicit FunctionLauncher(PanelBuilder::Function function) : function_(std::move(function)) {}

  std::unique_ptr<Implementation> launch(const std::atomic<bool>* /*stop*/) override {
    return std::make_unique<FunctionImplementation>(function_);
  }

 private:
  PanelBuilder::Function function_;
};

/// Holds the name to the rules for one in a panel file.
void check_built_name(const std::string& name) {
  const Setting setting{"name", std::string(built_panel_name), Setting::Type::string, name};
  if (setting.label().find(',') != std::string::npos) setting.fail("name must not hold a comma");
}

}  // namespace

Panel::Panel(PanelConfig config) : config_(std::make_shared<const PanelConfig>(std::move(config))) {
  // Even if nothing is started: reports hold parts of the panel, and rulings meet masked answers.
  for (const PanelEntry& entry : config_->implementations) {
    keep_secrets_of(entry.transport);
    keep_secrets_of(entry.version_command);
    for (const ServiceConfig& need : entry.needs) keep_secrets_of(need);
  }
}

Panel Panel::load(const std::filesystem::path& file) {
  return Panel(load_panel(file));
}

Panel Panel::only(const std::vector<std::string>& names) const {
  PanelConfig fewer = *config_;
  keep_only(fewer, names);
  Panel panel = *this;
  panel.config_ = std::make_shared<const PanelConfig>(std::move(fewer));
  return panel;
}

const std::string& Panel::name() const {
  return config_->name;
}

std::vector<Member> Panel::members() const {
  std::vector<Member> members;
  members.reserve(config_->implementations.size());
  for (const PanelEntry& entry : config_->implementations) members.push_back(entry.member);
  return members;
}

PanelBuilder::PanelBuilder(std::string name, std::filesystem::path folder)
    : name_(std::move(name)), folder_(std::move(folder)) {}

PanelBuilder& PanelBuilder::add(const std::string& name, Function function) {
  if (!function) throw Error(fmt::format("{} was given no function", name));
  return add({name}, std::make_shared<FunctionLauncher>(std::move(function)));
}

PanelBuilder& PanelBuilder::add(Member member, std::shared_ptr<Launcher> launcher) {
  if (!launcher) throw Error(fmt::format("{} was given no launcher", member.name));
  check_built_name(member.name);
  if (member.team.empty()) member.team = member.name;
  if (member.family.empty()) member.family = member.name;
  members_.emplace_back(std::move(member), std::move(launcher));
  return *this;
}

PanelBuilder& PanelBuilder::add_seed(Bytes input) {
  seeds_.push_back(std::move(input));
  return *this;
}

PanelBuilder& PanelBuilder::add_settings(std::string_view toml) {
  settings_.append(toml).push_back('\n');
  return *this;
}

Panel PanelBuilder::build() const {
  if (std::error_code ignored; !std::filesystem::is_directory(folder_, ignored)) {
    throw Error(fmt::format("the panel's folder, {}, is no folder", folder_.string()));
  }
  std::vector<PanelEntry> built;
  built.reserve(members_.size());
  for (const auto& [member, launcher] : members_) {
    built.push_back({.member = member,
                     .transport = {.name = member.name},
                     .version = member.version,
                     .launcher = launcher});
  }
  const std::string origin(built_panel_name);
  Table root = Table::parse(settings_, origin);
  root.set({"name", origin, Setting::Type::string, name_});
  PanelConfig config = read_panel(root, folder_ / origin, std::move(built));
  config.seeds = seeds_;

  std::vector<std::string> names = names_of(config.implementations);
  if (names.size() > max_members) {
    throw Error(fmt::format("a panel holds at most {} implementations", max_members));
  }
  std::ranges::sort(names);
  if (const auto twice = std::ranges::adjacent_find(names); twice != names.end()) {
    throw Error(fmt::format("{}: duplicate name \"{}\"", origin, *twice));
  }
  return Panel(std::move(config));
}

}  // namespace outvote
