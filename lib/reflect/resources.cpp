#include <functional>
#include <memory>
#include <utility>

#include <tarn/reflect/resources.hpp>

#include "arguments.hpp"
#include "cells.hpp"
#include "registry.hpp"

namespace tarn {
namespace detail {
namespace {

/// It has a key of its own. To `same_type`, that is one from another module, so namesakes in two
/// ledgers are one resource; its size of 0 keeps it from being any C++ type.
struct RuntimeDeclaration : Declaration, std::enable_shared_from_this<RuntimeDeclaration> {
  TypeKey own_key{};
};

class RuntimeResource final : public ResourceSlot {
 public:
  explicit RuntimeResource(std::shared_ptr<const RuntimeDeclaration> declared) noexcept
      : ResourceSlot(*declared->key, declared->transient, type_in(*declared).can_copy()),
        declared_(std::move(declared)) {
    ops = &internals(type_in(*declared_)).ops;
  }

  [[nodiscard]] void* value() noexcept override { return held_.get(); }
  void reset() noexcept override { held_ = ValueBox(); }
  [[nodiscard]] std::unique_ptr<ResourceSlot> make_empty() const override {
    return std::make_unique<RuntimeResource>(declared_);
  }
  void copy_from(const ResourceSlot& other) override {
    assign(ValueBox(*ops, static_cast<const RuntimeResource&>(other).held_.get()).get());
  }

  void trade(ResourceSlot& other) override {
    ValueBox& theirs = static_cast<RuntimeResource&>(other).held_;
    const bool both = held_.get() != nullptr && theirs.get() != nullptr;
    both ? ops->swap(*ops, held_.get(), theirs.get()) : std::swap(held_, theirs);
  }

  void assign(void* incoming) override {
    if (held_.get() != nullptr) return move_over(type_in(*declared_), held_.get(), incoming);
    held_ = ValueBox::moved_from(*ops, incoming);
  }

 private:
  std::shared_ptr<const RuntimeDeclaration> declared_;
  ValueBox held_;
};

void set_runtime_resource(const Declaration& declared, Resources& resources, void* value) {
  const RuntimeResource model(static_cast<const RuntimeDeclaration&>(declared).shared_from_this());
  ResourceAccess::slot_like(resources, model).assign(value);
}

/// Null if the resource has never had a value.
ResourceSlot* slot_named(const World& world, std::string_view name) noexcept {
  const Declaration* declared = world.types.declaration(name);
  return declared != nullptr ? ResourceAccess::find(world.resources, *declared->key) : nullptr;
}

void* resource_named(const World& world, std::string_view name) noexcept {
  ResourceSlot* slot = slot_named(world, name);
  return slot != nullptr ? slot->value() : nullptr;
}

}  // namespace
}  // namespace detail

namespace by_id {

using detail::world_of;

void register_resource(Ledger& ledger, ResourceDescriptor descriptor, detail::Caller caller) {
  detail::keep_loaded(world_of(ledger), caller.module);
  world_of(ledger).queue.check_not_frozen(descriptor.name);
  const auto declared = std::make_shared<detail::RuntimeDeclaration>();
  declared->description =
      detail::described_type(descriptor.name, descriptor.type, std::move(descriptor.layout));
  declared->name = std::move(descriptor.name);
  declared->own_key = {.name = declared->name,
                       .hash = static_cast<std::uint32_t>(std::hash<std::string>{}(declared->name)),
                       .size = 0,
                       .module = declared->name.data(),
                       .rtti = nullptr};
  declared->key = &declared->own_key;
  declared->set_resource = detail::set_runtime_resource;
  declared->transient = descriptor.transient;
  const detail::Declaration* known = world_of(ledger).types.declaration(*declared->key);
  if (known != nullptr && known->transient != declared->transient) {
    detail::raise(ErrorCode::registration, {"\"", known->name, "\" is already registered, as ",
                                            known->transient ? "" : "not ", "transient"});
  }
  world_of(ledger).types.declare(declared);
}

const Type* resource_type(const Ledger& ledger, std::string_view name) noexcept {
  const detail::Declaration* declared = world_of(ledger).types.declaration(name);
  if (declared == nullptr || declared->set_resource == nullptr) return nullptr;
  return &detail::type_in(*declared);
}

void* set_resource(Ledger& ledger, std::string_view name, Source value) {
  detail::World& world = world_of(ledger);
  world.queue.check_not_frozen(name);
  const Type* type = resource_type(ledger, name);
  if (type == nullptr) {
    detail::raise(ErrorCode::registration, {"this ledger knows no resource named \"", name, "\""});
  }
  const detail::Declaration& declared = *world.types.declaration(name);
  declared.set_resource(declared, world.resources,
                        detail::boxed(detail::internals(*type).ops, name, value).get());
  return detail::resource_named(world, declared.name);
}

bool remove_resource(Ledger& ledger, std::string_view name) {
  world_of(ledger).queue.check_not_frozen(name);
  detail::ResourceSlot* slot = detail::slot_named(world_of(ledger), name);
  if (slot == nullptr || slot->value() == nullptr) return false;
  slot->reset();
  return true;
}

void* try_get_resource(Ledger& ledger, std::string_view name) noexcept {
  return detail::resource_named(world_of(ledger), name);
}

const void* try_get_resource(const Ledger& ledger, std::string_view name) noexcept {
  return detail::resource_named(world_of(ledger), name);
}

std::vector<ResourceInfo> resources(const Ledger& ledger) {
  std::vector<ResourceInfo> all;
  for (const auto& slot : detail::ResourceAccess::slots_of(ledger.resources())) {
    if (slot->value() == nullptr) continue;
    const detail::Declaration* declared = world_of(ledger).types.declaration(*slot->key);
    all.push_back({.name = declared != nullptr ? declared->name : std::string(slot->key->name),
                   .type = declared != nullptr ? &detail::type_in(*declared) : nullptr,
                   .value = slot->value(),
                   .transient = slot->transient});
  }
  return all;
}

}  // namespace by_id
}  // namespace tarn
