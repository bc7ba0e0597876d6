#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <outvote/panel.hpp>
#include <string>

#include "core/model/gate.h"
#include "core/model/register.h"
#include "core/model/scorecard.h"

namespace outvote {

struct OpenRun;

/// The command line turns these into its exit statuses 0, 1 and 2.
enum class Conclusion : std::uint8_t { passed, failed, undecided };

/// Gives the panel by which to score a stored run, from the path of the panel file that it
/// recorded.
using PanelChooser = std::function<Panel(const std::filesystem::path& recorded)>;

struct OpenOptions {
  PanelChooser panel = Panel::load;
  std::optional<std::size_t> run;  ///< Counted from 1. By default the latest.
  /// It can then be opened while a run goes on, and be scored, but cannot write reports.
  bool read_only = false;
};

struct ReportSettings {
  RankBy rank_by = RankBy::outliers;
  Gate gate;
  /// Keeps the other teams' names out of each team's pages. The store remembers it; if it is not
  /// given, it is as the store remembers or the panel says.
  std::optional<bool> hide_names;
};

/// What `Results::write_reports` wrote.
struct Report {
  std::filesystem::path folder;
  std::shared_ptr<const Scorecard> scorecard;
  GateResult gate;  ///< Points into the scorecard.
  Conclusion conclusion = Conclusion::passed;
  std::string why_undecided;  ///< Empty for the other conclusions.

  /// The ranking and the firmest findings, on one screen of plain text.
  std::string summary() const;
};

/// One run in a store. The store holds only facts, so the run is scored by what its panel says
/// today: a new ruling or threshold changes the findings without running anything again.
///
/// Unless it is read-only, it keeps other writers out of the folder for as long as it lives. Used
/// by one thread at a time.
class Results {
 public:
  /// `folder` is the one that a run wrote to. Throws an Error if it holds no such run.
  static Results open(const std::filesystem::path& folder, const OpenOptions& options = {});

  Results(Results&&) noexcept;
  Results& operator=(Results&&) noexcept;
  ~Results();

  const Panel& panel() const;

  /// The findings and the ranking, set against the store's earlier runs.
  Scorecard score(RankBy order = RankBy::outliers);

  /// Scores the run and writes all its reports: those of the latest run beside the store, and
  /// those of an earlier one to `runs/N` below it.
  Report write_reports(const ReportSettings& settings = {});

  /// For the library's own use.
  explicit Results(std::unique_ptr<OpenRun> run);
  OpenRun& open_run() { return *run_; }

 private:
  std::unique_ptr<OpenRun> run_;
};

}  // namespace outvote
