// Hashes of values that are the same on every platform. Patches and peers depend on them, so they
// do not change.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <tarn/core/entity.hpp>
#include <tarn/core/function_ref.hpp>

namespace tarn {
class Type;
}  // namespace tarn

namespace tarn::detail::changes {

/// What a handle counts as.
using Renaming = FunctionRef<Entity(Entity)>;

/// Takes bytes in any number of pieces, eight to a word. The length is not part of the result.
class Digest {
 public:
  explicit Digest(std::uint64_t seed = 0) noexcept : state_((seed + 1) * 0x1656'67B1'9E37'79F9U) {}
  explicit Digest(Entity entity) noexcept : Digest(std::bit_cast<std::uint64_t>(entity)) {}

  /// No bytes may be waiting.
  void add_word(std::uint64_t word) noexcept {
    state_ = std::rotl(state_ + (word * 0xC2B2'AE3D'27D4'EB4FU), 31) * 0x9E37'79B1'85EB'CA87U;
  }
  void add_bytes(const void* bytes, std::size_t size) noexcept;
  void add(std::uint64_t number) noexcept { add_bytes(&number, sizeof number); }
  void add(Entity entity) noexcept { add_bytes(&entity, sizeof entity); }
  void add(std::string_view text) noexcept;
  void add(const Type& type, const void* value, Renaming rename);

  [[nodiscard]] std::uint64_t result() const noexcept {
    Digest last = *this;
    if (waiting_bytes_ != 0) last.add_word(waiting_);
    const std::uint64_t mixed = (last.state_ ^ (last.state_ >> 32U)) * 0x85EB'CA77'C2B2'AE63U;
    return mixed ^ (mixed >> 29U);
  }

 private:
  std::uint64_t state_;
  std::uint64_t waiting_ = 0;
  std::size_t waiting_bytes_ = 0;
};

}  // namespace tarn::detail::changes
