#include "transports/service/pool.h"

#include <fmt/core.h>

#include "core/model/error.h"
#include "transports/launcher.h"
#include "transports/service/placeholders.h"
#include "transports/service/service.h"

namespace outvote {
namespace {

using Services = std::vector<std::shared_ptr<Service>>;
using Lives = std::vector<Service::Life>;

bool has(const AnswerList& answers, Status status) {
  for (std::size_t i = 0; i < answers.size(); ++i) {
    if (answers.status(i) == status) return true;
  }
  return false;
}

/// Whether `answers` hold anything that a failing service is likely to cause.
bool shows_trouble(const AnswerList& answers) {
  return has(answers, Status::error) || has(answers, Status::crash) ||
         has(answers, Status::timeout) || has(answers, Status::absent) || !answers.deaths.empty();
}

/// `one` answers the batch's case number `index`.
void append(const AnswerList& one, std::uint32_t index, AnswerList& out) {
  for (std::size_t i = 0; i < one.size(); ++i) out.add(one[i]);
  for (const UnexplainedDeath& death : one.deaths) {
    out.deaths.push_back({index, index + 1, death.failure, death.sequel});
  }
  for (const Feature& feature : one.features) out.features.push_back({index, feature.id});
}

void add_absences(std::span<const Case> cases, AnswerView absence, AnswerList& out) {
  for (const Case& each : cases) {
    for (std::size_t step = 0; step < each.step_count(); ++step) out.add(absence);
    if (out.full()) return;
  }
}

/// The end of a service's life, as a dependant met it.
struct Loss {
  Service* service;
  Outage outage;
};

/// An instance for one life of each of its services.
struct Attachment {
  Lives lives;
  std::shared_ptr<Launcher> launcher;
  std::unique_ptr<Implementation> instance;
};

/// Launches instances that bring their services up first, and never answer for a service's failure.
/// The placeholders of the config are filled in already.
class DependantLauncher final : public Launcher {
 public:
  DependantLauncher(TransportConfig config, Services services)
      : services_(std::move(services)), config_(std::move(config)) {}

  std::unique_ptr<Implementation> launch(const std::atomic<bool>* stop) override;

  /// Brings the services up and starts an instance. Throws a LaunchError.
  Attachment attach(const std::atomic<bool>* stop) {
    Attachment attachment;
    for (const auto& service : services_) attachment.lives.push_back(service->bring_up(stop));
    attachment.launcher = launcher_for(attachment.lives);
    attachment.instance = attachment.launcher->launch(stop);
    return attachment;
  }

  std::optional<Loss> find_loss(const Lives& lives, bool thoroughly,
                                const std::atomic<bool>* stop) const {
    for (std::size_t i = 0; i < services_.size(); ++i) {
      if (auto outage = services_[i]->outage_of(lives[i], thoroughly, stop)) {
        return Loss{services_[i].get(), std::move(*outage)};
      }
    }
    return std::nullopt;
  }

 private:
  /// Makes a new launcher after a service has restarted. The old one may keep a process that its
  /// instances share, whose connections to the service are dead.
  std::shared_ptr<Launcher> launcher_for(const Lives& lives) {
    const std::scoped_lock lock(mutex_);
    if (lives > lives_) {
      launcher_ = make_launcher(config_);
      lives_ = lives;
    }
    return launcher_;
  }

  const Services services_;  ///< First, so that they stop last.
  const TransportConfig config_;
  std::mutex mutex_;
  Lives lives_;
  std::shared_ptr<Launcher> launcher_;
};

/// An implementation that needs services. It keeps only answers given while they all were up.
class Dependant final : public Implementation {
 public:
  Dependant(DependantLauncher& launcher, const std::atomic<bool>* stop)
      : launcher_(launcher),
        attachment_(launcher.attach(stop)),
        version_(attachment_->instance->version()) {}

  void answer(std::span<const Case> cases, const BatchOptions& options, AnswerList& out) override {
    if (!attempt(cases, options, out)) return;
    // Any case of that batch may have killed the service, so they go again one at a time.
    AnswerList one;
    for (std::uint32_t index = 0; index < cases.size() && !out.full(); ++index) {
      one.clear();
      if (!options.stopped()) answer_alone(cases.subspan(index, 1), options, one);
      if (one.empty()) return;
      append(one, index, out);
      if (has(one, Status::timeout)) return;
    }
  }

  std::string version() const override { return version_; }

 private:
  void answer_alone(std::span<const Case> only, const BatchOptions& options, AnswerList& out) {
    const std::optional<Loss> loss = attempt(only, options, out);
    if (!loss || options.stopped()) return;
    loss->service->note_fatal_input(only.front().input);
    const std::string reason = fmt::format("service '{}' went down during this case: {}",
                                           loss->service->name(), loss->outage.cause);
    add_absences(only, {Status::absent, reason, loss->outage.log}, out);
  }

  /// Fills `out`, unless a service went down meanwhile.
  std::optional<Loss> attempt(std::span<const Case> cases, const BatchOptions& options,
                              AnswerList& out) {
    if (attachment_ && launcher_.find_loss(attachment_->lives, false, options.stop)) {
      attachment_.reset();
    }
    try {
      if (!attachment_) attachment_ = launcher_.attach(options.stop);
    } catch (const LaunchError& error) {
      const std::string_view message = error.what();
      const AnswerView absence{Status::absent, message.substr(0, message.find('\n'))};
      if (!options.stopped()) add_absences(cases, absence, out);
      return std::nullopt;
    }
    attachment_->instance->answer(cases, options, out);
    auto loss = launcher_.find_loss(attachment_->lives, shows_trouble(out), options.stop);
    if (loss) {
      out.clear();
      attachment_.reset();
    }
    return loss;
  }

  DependantLauncher& launcher_;
  std::optional<Attachment> attachment_;
  std::string version_;
};

std::unique_ptr<Implementation> DependantLauncher::launch(const std::atomic<bool>* stop) {
  return std::make_unique<Dependant>(*this, stop);
}

}  // namespace

std::unique_ptr<Launcher> ServicePool::launcher(TransportConfig config,
                                                const std::vector<ServiceConfig>& needs) {
  if (needs.empty()) return make_launcher(std::move(config));
  Services services;
  for (const ServiceConfig& need : needs) {
    std::shared_ptr<Service>& service = services_[need.name];
    if (!service) service = std::make_shared<Service>(need, warn_);
    for (std::string* text : texts_with_placeholders(config)) {
      service->address().fill_in(*text, need.name + ".");
    }
    services.push_back(service);
  }
  return std::make_unique<DependantLauncher>(std::move(config), std::move(services));
}

}  // namespace outvote
