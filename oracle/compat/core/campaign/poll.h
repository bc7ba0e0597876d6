#pragma once

#include "core/campaign/crew.h"
#include "core/execution/panel_runner.h"

namespace outvote {

using Poll = PanelRunner;

}  // namespace outvote
