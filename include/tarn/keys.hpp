// Components that can be found by their value.
#pragma once

#include <tarn/core/baseline.hpp>
#include <tarn/ledger/entity_name.hpp>
#include <tarn/storage/indexed_component.hpp>
#include <tarn/storage/key_rules.hpp>
#include <tarn/tarn.hpp>
