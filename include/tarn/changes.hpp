// Changes as data: diff, patch, undo and a hash of the state.
#pragma once

#include <tarn/changes/handle_map.hpp>
#include <tarn/changes/hash.hpp>
#include <tarn/changes/history.hpp>
#include <tarn/changes/patch.hpp>
#include <tarn/changes/scope.hpp>
#include <tarn/core/baseline.hpp>
#include <tarn/tarn.hpp>
