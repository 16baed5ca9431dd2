#pragma once

// TRANSITIONAL: include core/tensor/plane.h.
#include "core/tensor/plane.h"
