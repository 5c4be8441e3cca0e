#include <tarn/core/memory.hpp>
#include <tarn/core/undo.hpp>
#include <tarn/state/value_ops.hpp>

namespace tarn::detail {

ValueBox::ValueBox(const ValueOps& ops, const void* original) : ops_(&ops) {
  void* block = Memory{}.allocate(ops.size, ops.alignment);
  Undo undo([&] { Memory{}.deallocate(block, ops.size, ops.alignment); });
  if (original != nullptr) {
    ops.copy(ops, block, original);
  } else {
    ops.construct(ops, block);
  }
  undo.dismiss();
  value_ = block;
}

ValueBox::~ValueBox() {
  if (value_ == nullptr) return;
  ops_->destroy(*ops_, value_);
  Memory{}.deallocate(value_, ops_->size, ops_->alignment);
}

}  // namespace tarn::detail
