#pragma once

#include <cstddef>

#include <tarn/core/flat_array.hpp>
#include <tarn/core/memory.hpp>

namespace tarn::detail {

/// Hands out equal cells of raw memory that never move. Cells are cut from pages of about 2 KB,
/// and a released one holds the link to the next, so releasing never allocates.
class Slab {
 public:
  Slab(std::size_t size, std::size_t alignment, Memory memory) noexcept;
  Slab(Slab&& other) noexcept;
  Slab& operator=(Slab&& other) noexcept;
  ~Slab();

  [[nodiscard]] void* acquire();
  void release(void* cell) noexcept;
  /// After this, that many cells can be in use.
  void reserve(std::size_t cells);

  /// Frees the pages that have no cell in use.
  void shrink_to_fit();
  [[nodiscard]] MemoryUsage memory_usage() const noexcept;

 private:
  [[nodiscard]] std::size_t page_bytes() const noexcept { return cell_bytes_ * cells_per_page_; }
  void add_free(void* cell) noexcept;
  void free_page(std::byte* page) const noexcept;

  std::size_t alignment_;
  std::size_t cell_bytes_;
  std::size_t cells_per_page_;
  FlatArray<std::byte*> pages_;
  void* free_ = nullptr;
  std::size_t in_use_ = 0;
};

}  // namespace tarn::detail
