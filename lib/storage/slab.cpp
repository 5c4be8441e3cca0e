#include <algorithm>
#include <functional>
#include <new>
#include <utility>
#include <vector>

#include <tarn/storage/slab.hpp>

namespace tarn::detail {
namespace {

constexpr std::size_t preferred_page_bytes = 2048;

void* next_of(void* cell) noexcept { return *std::launder(static_cast<void**>(cell)); }

}  // namespace

Slab::Slab(std::size_t size, std::size_t alignment, Memory memory) noexcept
    : alignment_(std::max(alignment, alignof(void*))),
      cell_bytes_((size + alignment_ - 1) / alignment_ * alignment_),
      cells_per_page_(std::max<std::size_t>(1, preferred_page_bytes / cell_bytes_)),
      pages_(memory) {}

Slab::Slab(Slab&& other) noexcept : Slab(other.cell_bytes_, other.alignment_, Memory{}) {
  *this = std::move(other);
}

Slab& Slab::operator=(Slab&& other) noexcept {
  for (std::byte* page : pages_) free_page(page);
  pages_ = std::move(other.pages_);
  free_ = std::exchange(other.free_, nullptr);
  in_use_ = std::exchange(other.in_use_, 0);
  return *this;
}

Slab::~Slab() {
  for (std::byte* page : pages_) free_page(page);
}

void Slab::reserve(std::size_t cells) {
  while (pages_.size() * cells_per_page_ < cells) {
    make_room(pages_, pages_.size() + 1);
    auto* page = static_cast<std::byte*>(pages_.memory().allocate(page_bytes(), alignment_));
    pages_.push_back(page);
    for (std::size_t cell = cells_per_page_; cell-- != 0;) add_free(page + (cell * cell_bytes_));
  }
}

void* Slab::acquire() {
  if (free_ == nullptr) reserve(in_use_ + 1);
  ++in_use_;
  return std::exchange(free_, next_of(free_));
}

void Slab::release(void* cell) noexcept {
  --in_use_;
  add_free(cell);
}

void Slab::add_free(void* cell) noexcept {
  ::new (cell) void*(free_);
  free_ = cell;
}

void Slab::shrink_to_fit() {
  std::ranges::sort(pages_);
  std::vector<std::size_t> free_cells(pages_.size());
  const auto free_cells_beside = [&](void* cell) -> std::size_t& {
    auto* const after = std::ranges::upper_bound(pages_, static_cast<std::byte*>(cell));
    return free_cells[static_cast<std::size_t>(after - pages_.begin()) - 1];
  };
  for (void* cell = free_; cell != nullptr; cell = next_of(cell)) ++free_cells_beside(cell);

  for (void* rest = std::exchange(free_, nullptr); rest != nullptr;) {
    void* cell = std::exchange(rest, next_of(rest));
    if (free_cells_beside(cell) != cells_per_page_) add_free(cell);
  }
  for (std::size_t page = 0; page < pages_.size(); ++page) {
    if (free_cells[page] == cells_per_page_) free_page(std::exchange(pages_[page], nullptr));
  }
  pages_.resize(pages_.size() - std::ranges::remove(pages_, nullptr).size());
  pages_.shrink_to_fit();
}

MemoryUsage Slab::memory_usage() const noexcept {
  return heap_bytes(pages_) + usage_of(in_use_, pages_.size() * cells_per_page_, cell_bytes_);
}

void Slab::free_page(std::byte* page) const noexcept {
  pages_.memory().deallocate(page, page_bytes(), alignment_);
}

}  // namespace tarn::detail
