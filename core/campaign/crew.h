#pragma once

// Programs written against release 0.1 include it by this name.
#include "core/execution/crew.h"
