// Entities, storages, queries and the Ledger: all that most programs need.
#pragma once

#include <tarn/core/baseline.hpp>
#include <tarn/core/entity.hpp>
#include <tarn/core/error.hpp>
#include <tarn/core/executor.hpp>
#include <tarn/ledger/commands.hpp>
#include <tarn/ledger/entity_ref.hpp>
#include <tarn/ledger/ledger.hpp>
#include <tarn/query/query.hpp>
#include <tarn/storage/component.hpp>
#include <tarn/storage/pooled_component.hpp>
#include <tarn/storage/sparse_int_set.hpp>
#include <tarn/storage/stable_component.hpp>
#include <tarn/storage/storage_base.hpp>
