#pragma once

#include <filesystem>
#include <memory>
#include <outvote/panel.hpp>

#include "core/store/runs.h"
#include "oracle/spec/spec.h"

namespace outvote {

/// The insides of `Results`: one stored run, with what its panel says today.
struct OpenRun {
  OpenRun(Panel given, std::filesystem::path out)
      : panel(std::move(given)), spec(panel.config()), folder(std::move(out)) {}

  const Panel panel;
  const Spec spec;
  const std::filesystem::path folder;
  /// Is opened last, so that a call that is refused leaves no folder behind.
  std::unique_ptr<Store> store;
  RunId run = 0;
  bool read_only = false;
};

}  // namespace outvote
