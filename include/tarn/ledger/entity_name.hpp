#pragma once

#include <string>

#include <tarn/storage/indexed_component.hpp>

namespace tarn {

/// The component behind `Ledger::set_name`, for queries and hooks.
struct EntityName {
  std::string text;
  using tarn_index = EqualKey<&EntityName::text>;
};

}  // namespace tarn
