// Who reads an `Inherit::shared` value through a base, found at the cost of the answer and not of
// all the ledger's instances.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <tarn/state/component_column.hpp>
#include <tarn/state/link_table.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

/// It serves one use of a query: the links to bases, and the rows asked about, must not change.
class InheritedValues {
 public:
  explicit InheritedValues(const World& world) noexcept;

  /// Null if the ledger has not met `InstanceOf`.
  [[nodiscard]] const LinkTable* bases() const noexcept { return bases_; }

  /// The row that an entity with no value of its own reads, or `npos`. It remembers where long
  /// chains lead, so asking for each member of one takes linear time.
  [[nodiscard]] std::size_t row_of(const ComponentColumn& column, std::uint32_t id) const noexcept;
  /// Puts that in each of `rows` that is `no_row`, for at most `batch_size` entities.
  void fill_rows(const ComponentColumn& column, std::span<const std::uint32_t> ids,
                 std::uint32_t* rows) const noexcept;

  /// The entities that read the value of one of `holders` through their bases, in no special order.
  /// Nothing if finding them is not much cheaper than walking `rival` entities.
  [[nodiscard]] std::optional<std::vector<std::uint32_t>> few_heirs(
      const ComponentColumn& column, std::vector<std::uint32_t> holders, std::size_t rival) const;
  /// The same for all the holders.
  [[nodiscard]] std::optional<std::vector<std::uint32_t>> few_heirs(const ComponentColumn& column,
                                                                    std::size_t rival) const;
  /// Gives instances the order of their links, and removes repeats.
  void sort(std::vector<std::uint32_t>& instances) const;

 private:
  struct Shortcuts;

  [[nodiscard]] std::uint32_t base_of(std::uint32_t id) const noexcept;
  [[nodiscard]] std::size_t far_row_of(const ComponentColumn& column,
                                       std::uint32_t id) const noexcept;

  const LinkTable* bases_ = nullptr;
  mutable std::shared_ptr<Shortcuts> shortcuts_;
};

}  // namespace tarn::detail
