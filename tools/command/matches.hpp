#pragma once

#include <string_view>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/fwd.hpp>

namespace command {

/// By index. A wrong query throws `console::UsageError`.
[[nodiscard]] std::vector<tarn::Entity> find_matches(const tarn::Ledger& ledger,
                                                     std::string_view query);

}  // namespace command
