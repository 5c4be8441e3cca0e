// Timers, death, change tracking and the lifecycle log. Hooks and enabling are the Ledger's own.
#pragma once

#include <tarn/core/baseline.hpp>
#include <tarn/lifecycle/death.hpp>
#include <tarn/lifecycle/log.hpp>
#include <tarn/lifecycle/timers.hpp>
#include <tarn/lifecycle/tracker.hpp>
#include <tarn/tarn.hpp>
