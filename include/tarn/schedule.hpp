// Systems, in stages, on all cores.
#pragma once

#include <tarn/core/baseline.hpp>
#include <tarn/core/executor.hpp>
#include <tarn/schedule/remainders.hpp>
#include <tarn/schedule/resource.hpp>
#include <tarn/schedule/schedule.hpp>
#include <tarn/tarn.hpp>
