#include <algorithm>

#include <tarn/core/memory.hpp>
#include <tarn/core/modules.hpp>

#include "platform.hpp"

namespace tarn::detail {

Modules::Modules() noexcept : home_(&this_module) {}

Modules::~Modules() {
  for (const Kept& kept : kept_) {
    if (kept.handle != nullptr) close_module(kept.handle);
  }
}

void Modules::keep(const void* address) {
  keep_one(address);
  keep_one(&this_module);
}

void Modules::keep_all(const Modules& other) {
  keep(other.home_);
  for (const Kept& kept : other.kept_) keep_one(kept.address);
}

void Modules::keep_one(const void* address) {
  if (address == nullptr || address == home_) return;
  if (std::ranges::find(kept_, address, &Kept::address) != kept_.end()) return;
  make_room(kept_, kept_.size() + 1);
  kept_.push_back({address, open_module_at(address)});
}

}  // namespace tarn::detail
