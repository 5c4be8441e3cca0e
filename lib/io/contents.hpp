// What a save holds apart from values, in the form that both formats are written from and read to.
// Entities are named by index here: the slots give their generations.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tarn/align/alignment.hpp>
#include <tarn/core/entity.hpp>
#include <tarn/io/reading.hpp>
#include <tarn/reflect/type.hpp>
#include <tarn/state/column.hpp>
#include <tarn/state/stage_clocks.hpp>
#include <tarn/storage/pool_layout.hpp>

namespace tarn::detail::io {

inline constexpr std::uint32_t format_version = 2;
/// What a binary save starts with. A transfer that takes it for text changes these bytes.
inline constexpr std::string_view binary_mark = "\x89TARN\r\n\x1A";

/// In the size of a binary block: it holds pairs of a first number and a count.
inline constexpr std::uint64_t block_of_runs = std::uint64_t{1} << 63U;
/// This keeps the memory that a file can ask for in proportion to its size.
inline constexpr std::uint32_t longest_run = 256;

/// How many bits a binary save gives the pool of each row.
[[nodiscard]] inline unsigned pool_index_bits(const PoolLayout& layout) noexcept {
  const std::size_t extent = layout.pools.size() + layout.vacant.size();
  return static_cast<unsigned>(
      std::bit_width(static_cast<std::uint32_t>(extent - (extent != 0 ? 1 : 0))));
}

/// Claims the memory of a set of `count` entities, among that many `slots`.
void claim_index(Reading& reading, Where where, std::size_t count, std::size_t slots);

/// Numbers that lie in a ledger or in a file's bytes, or else are owned.
template <class T>
class Numbers : public std::span<const T> {
 public:
  Numbers() noexcept = default;
  Numbers(std::span<const T> borrowed) noexcept : std::span<const T>(borrowed) {}
  Numbers(std::vector<T>&& owned) noexcept : std::span<const T>(owned), owned_(std::move(owned)) {}
  Numbers(Numbers&&) noexcept = default;
  Numbers& operator=(Numbers&&) noexcept = default;
  ~Numbers() = default;

  bool known_to_rise = false;  ///< each is more than the last, which spares two checks

 private:
  std::vector<T> owned_;
};

using Indices = Numbers<std::uint32_t>;

struct Population {
  Numbers<std::int32_t> slots;  ///< as in `EntityTable`
  std::int32_t first_generation = 0;
  Numbers<Entity> doomed;
  bool reset = false;
  /// Without it, the file says nothing of who orders rows.
  std::optional<std::uint64_t> alignment_wait;
  StageClocks clocks;
  std::vector<Entity> floors;

  [[nodiscard]] Entity at(std::uint32_t index) const noexcept {
    return Entity(index, static_cast<std::uint32_t>(slots[index]));
  }
  [[nodiscard]] bool occupied(std::uint32_t index) const noexcept {
    return index < slots.size() && slots[index] >= 0;
  }
  [[nodiscard]] bool alive(Entity entity) const noexcept {
    return occupied(entity.index()) && at(entity.index()) == entity;
  }
};

enum class TypeRole : std::uint8_t { component, relation, resource };

/// All that is saved of one type.
struct Section {
  std::string name;
  TypeRole role = TypeRole::component;
  Policy policy{};
  OrderState order{};
  bool pooled = false;
  bool interns_on_write = false;
  const Type* type = nullptr;  ///< of the values as the file has them; JSON need not say

  Indices rows;  ///< the holders of a component, or the source of each link
  Indices disabled;
  Indices timed;
  Numbers<double> seconds;  ///< by `timed`

  PoolLayout layout;
  Indices pool_of;  ///< by row

  Indices targets;  ///< by link
  /// For `LinkTable::reorder`. Empty where the order of the links themselves gives the same.
  Indices source_order;
  Indices target_order;

  /// One for each row, link or pool.
  [[nodiscard]] std::size_t value_count() const noexcept {
    if (role == TypeRole::resource) return 1;
    return pooled ? layout.pools.size() : rows.size();
  }
};

/// Checks a file against every rule that the ledger's parts rely on, so that loading cannot fail.
class ContentsCheck {
 public:
  ContentsCheck(Reading& reading, const Population& population, Where where);

  /// Pool indices that the file skips become vacant.
  void check(Section& section, std::size_t value_bytes, Where where);

 private:
  void check_alive(const Indices& indices, Where where);
  void check_holders(const Indices& indices, Where where);
  void check_hidden(const Section& section, Where where);
  void check_pools(Section& section, std::size_t value_bytes, Where where);
  void check_links(const Section& section, Where where);

  Reading* reading_;
  const Population* population_;
  bool all_occupied_;
};

}  // namespace tarn::detail::io
