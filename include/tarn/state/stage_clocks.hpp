#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tarn/core/flat_array.hpp>

namespace tarn::detail {

/// For each stage with a fixed step, the share of a step that has passed and not been run. Copies
/// share the names, so after `make_room_for` an assignment cannot fail.
class StageClocks {
 public:
  StageClocks() = default;
  /// `names` must be sorted.
  StageClocks(std::vector<std::string> names, std::span<const double> remainders);

  [[nodiscard]] std::span<const std::string> names() const noexcept {
    return names_ ? std::span(*names_) : std::span<const std::string>();
  }
  /// Null if there is none.
  [[nodiscard]] const double* find(std::string_view stage) const noexcept;
  /// A new one is at 0.
  double& operator[](std::string_view stage);

  void make_room_for(const StageClocks& other) { remainders_.make_room_for(other.remainders_); }

 private:
  std::shared_ptr<const std::vector<std::string>> names_;
  FlatArray<double> remainders_;
};

}  // namespace tarn::detail
