#include <tarn/core/memory.hpp>
#include <tarn/core/undo.hpp>
#include <tarn/state/value_ops.hpp>

namespace tarn::detail {

ValueBox::ValueBox(const ValueOps& ops, const void* original)
    : ValueBox(ops, [&](void* at) {
        return original != nullptr ? ops.copy(ops, at, original) : ops.construct(ops, at);
      }) {}

ValueBox ValueBox::moved_from(const ValueOps& ops, void* original) {
  return {ops, [&](void* at) { ops.move(ops, at, original); }};
}

ValueBox::ValueBox(const ValueOps& ops, FunctionRef<void(void*)> construct) : ops_(&ops) {
  void* block = Memory{}.allocate(ops.size, ops.alignment);
  Undo undo([&] { Memory{}.deallocate(block, ops.size, ops.alignment); });
  construct(block);
  undo.dismiss();
  value_ = block;
}

ValueBox::~ValueBox() {
  if (value_ == nullptr) return;
  ops_->destroy(*ops_, value_);
  Memory{}.deallocate(value_, ops_->size, ops_->alignment);
}

}  // namespace tarn::detail
