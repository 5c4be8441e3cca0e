#include <tarn/core/undo.hpp>
#include <tarn/storage/pool_editor.hpp>

namespace tarn::detail {

std::uint32_t PoolEditor::open(void* wanted) const {
  const std::uint32_t pool = table_->prepare_to_open();
  ops_->fill(store_, pool, wanted);
  table_->open();
  return pool;
}

void PoolEditor::fulfil(std::uint32_t pool, void* wanted) const {
  table_->prepare_to_fulfil(pool);
  ops_->fill(store_, pool, wanted);
  table_->fulfil(pool);
}

void PoolEditor::assign(std::uint32_t pool, void* wanted) const {
  edit(pool, [&] { ops_->assign(store_, pool, wanted); });
}

void PoolEditor::edit(std::uint32_t pool, FunctionRef<void()> change) const {
  table_->mark_edited(pool);
  const Undo touch([&] { ops_->touch != nullptr ? ops_->touch(store_, pool) : void(); });
  change();
}

std::uint32_t PoolEditor::intern(const void* value, const Comparer& comparer, Values values,
                                 FunctionRef<std::uint32_t()> otherwise) const {
  const std::uint32_t hash = comparer.hash(store_, value);
  std::uint32_t pool = table_->interned().find(hash, [&](std::uint32_t candidate) {
    const void* other = values(candidate);
    return other != nullptr && comparer.same(store_, other, value);
  });
  if (pool != no_pool) return pool;
  pool = otherwise();
  if (pool == no_pool) return pool;
  Undo undo([&] { drop_if_unused(pool); });
  table_->prepare_to_intern();
  undo.dismiss();
  table_->intern(pool, hash);
  return pool;
}

std::uint32_t PoolEditor::intern(const void* value, FunctionRef<std::uint32_t()> otherwise) const {
  const auto stored = [this](std::uint32_t pool) {
    return table_->exists(pool) ? this->value(pool) : nullptr;
  };
  return intern(value, ops_->comparer, stored, otherwise);
}

std::size_t PoolEditor::merge() const {
  const Comparer& comparer = ops_->comparer;
  const std::size_t merged = table_->merge(
      [&](std::uint32_t pool) { return comparer.hash(store_, value(pool)); },
      [&](std::uint32_t a, std::uint32_t b) { return comparer.same(store_, value(a), value(b)); },
      dropper());
  if (merged != 0) ops_->try_to_compact(store_);
  return merged;
}

void PoolEditor::join(Entity entity, std::uint32_t pool) const {
  Undo undo([&] { drop_if_unused(pool); });
  drop(table_->join(entity.index(), pool));
  undo.dismiss();
}

void PoolEditor::join(std::span<const Entity> entities, std::uint32_t pool) const {
  const Undo settle([&] { drop_if_unused(pool); });
  table_->join(entities, pool, dropper());
}

void* PoolEditor::set(Entity entity, void* wanted) const {
  std::uint32_t pool = pool_of(entity);
  if (ops_->interns_on_write) {
    join(entity, pool = intern(wanted, [&] { return open(wanted); }));
  } else if (pool != no_pool && table_->is_private(pool)) {
    assign(pool, wanted);
  } else {
    join(entity, pool = open(wanted));
  }
  return value(pool);
}

}  // namespace tarn::detail
