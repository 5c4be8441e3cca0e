// Finds what a Ledger keeps for a C++ type.
//
// An open-addressed table on the hash of the type's name, which is a compile-time constant, so the
// usual look-up is one load and one comparison of key addresses. A collision, or a key from another
// shared library, takes the slower way. Nothing is ever removed.
#pragma once

#include <cstddef>

#include <tarn/core/flat_array.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/core/platform.h>
#include <tarn/core/type_key.hpp>

namespace tarn::detail {

class TypeMap {
 public:
  explicit TypeMap(Memory memory);

  /// Null if `key` has no entry.
  [[nodiscard]] void* find(const TypeKey& key) const noexcept {
    const Slot& slot = slots_[key.hash & last_];
    return slot.key == &key ? slot.value : search(key);
  }

  /// `key` must have no entry.
  void insert(const TypeKey& key, void* value);
  [[nodiscard]] MemoryUsage memory_usage() const noexcept { return heap_bytes(slots_); }

 private:
  struct Slot {
    const TypeKey* key = nullptr;
    void* value = nullptr;
  };

  [[nodiscard, TARN_PURE]] void* search(const TypeKey& key) const noexcept;
  void place(Slot entry) noexcept;

  FlatArray<Slot> slots_;
  std::size_t last_ = 0;
  std::size_t size_ = 0;
};

}  // namespace tarn::detail
