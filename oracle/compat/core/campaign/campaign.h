#pragma once

#include "core/campaign/repair.h"
#include "core/campaign/run_campaign.h"
