#pragma once

#include <memory>
#include <span>
#include <utility>

#include <tarn/ledger/writes.hpp>

namespace tarn::detail {

/// A batch whose values have been moved into the queue's arena, where it waits its turn.
class KeptWrites {
 public:
  KeptWrites(CommandBuffer& buffer, std::span<const Write> writes) : KeptWrites() {
    first_ = static_cast<Write*>(buffer.allocate(writes.size_bytes() + 1, alignof(Write)));
    for (Write write : writes) {
      if (write.value != nullptr) {
        const ValueOps& ops = write.column->ops();
        void* place = buffer.allocate(ops.size, ops.alignment);
        ops.move(ops, place, std::exchange(write.value, place));
      }
      std::construct_at(first_ + size_++, write);
    }
  }
  KeptWrites(KeptWrites&& other) noexcept
      : first_(other.first_), size_(std::exchange(other.size_, 0)) {}
  KeptWrites& operator=(KeptWrites&&) = delete;

  ~KeptWrites() {
    for (const Write& write : writes()) {
      if (write.value != nullptr) write.column->ops().destroy(write.column->ops(), write.value);
    }
  }

  [[nodiscard]] std::span<const Write> writes() const noexcept { return {first_, size_}; }

 private:
  KeptWrites() noexcept = default;

  Write* first_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace tarn::detail
