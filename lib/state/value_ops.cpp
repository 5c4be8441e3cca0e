#include <tarn/core/memory.hpp>
#include <tarn/core/undo.hpp>
#include <tarn/state/value_ops.hpp>

namespace tarn::detail {

ValueBox::ValueBox(const ValueOps& ops, const void* original, void* place)
    : ValueBox(ops, place, [&](void* at) {
        return original != nullptr ? ops.copy(ops, at, original) : ops.construct(ops, at);
      }) {}

ValueBox ValueBox::moved_from(const ValueOps& ops, void* original, void* place) {
  return {ops, place, [&](void* at) { ops.move(ops, at, original); }};
}

ValueBox::ValueBox(const ValueOps& ops, void* place, FunctionRef<void(void*)> construct)
    : ops_(&ops), on_heap_(place == nullptr) {
  void* block = on_heap_ ? Memory{}.allocate(ops.size, ops.alignment) : place;
  Undo undo([&] {
    if (on_heap_) Memory{}.deallocate(block, ops.size, ops.alignment);
  });
  construct(block);
  undo.dismiss();
  value_ = block;
}

void ValueBox::destroy() noexcept {
  ops_->destroy(*ops_, value_);
  if (on_heap_) Memory{}.deallocate(value_, ops_->size, ops_->alignment);
}

}  // namespace tarn::detail
