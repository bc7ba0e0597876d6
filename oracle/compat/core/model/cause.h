#pragma once

#include "core/model/core_record.h"
