#pragma once

#include "core/campaign/line_repair.h"
#include "core/campaign/poll.h"
