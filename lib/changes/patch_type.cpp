#include <algorithm>
#include <utility>

#include <tarn/changes/patch_type.hpp>
#include <tarn/reflect/builtins.hpp>
#include <tarn/reflect/descriptions.hpp>

namespace tarn::detail::changes {
namespace {

bool has_unseen_part(const Type& whole) {
  return any_type_in(whole, [](const Type& part) {
    const TypeData& data = internals(part);
    return !data.omits.empty() ||
           (part.kind() == Kind::opaque && !part.is_plain() && !data.functions.equal);
  });
}

/// Whether its bytes in memory are just those that a `Digest` takes.
bool is_solid(const Type& type) {
  if (type.kind() == Kind::array) return is_solid(type.element());
  if (type.kind() == Kind::opaque) return !internals(type).functions.equal;
  if (type.kind() != Kind::structure)
    return type.kind() <= Kind::enumeration && type.kind() != Kind::string;
  std::size_t end = 0;
  for (const Field& field : type.fields()) {
    if (field.offset != end || !is_solid(*field.type)) return false;
    end += field.type->size();
  }
  return end == type.size();
}

[[noreturn]] void refuse(const PatchType& type, std::string_view verb, std::string_view cause) {
  raise(ErrorCode::registration,
        {"cannot ", verb, " ", type.recipe.name, ": ",
         type.described != nullptr ? "its description leaves out a member" : cause,
         type.described != nullptr ? "; describe that" : "; reflect the type",
         ", or leave the type out with Scope::except"});
}

}  // namespace

PatchType::PatchType(Recipe column, const ValueOps* native, bool is_pooled,
                     std::shared_ptr<const Declaration> declaration)
    : role(column.is_relation ? Role::relation : Role::component),
      pooled(is_pooled),
      recipe(std::move(column)),
      declared(std::move(declaration)),
      described(type_in(recipe)),
      ops(native) {
  if (const Builtin* builtin = builtin_of(recipe.key)) {
    described = &builtin->type();
    recipe.name = builtin->name;
  }
  if (ops == nullptr) ops = &internals(*described).ops;
  choose_rules();
}

PatchType::PatchType(const ResourceSlot& resource, std::shared_ptr<const Declaration> declaration)
    : role(Role::resource),
      recipe{.key = resource.key,
             .name = declaration ? declaration->name : std::string(resource.key->name)},
      declared(std::move(declaration)),
      empty_slot(resource.make_empty()),
      described(declared ? &type_in(*declared) : nullptr),
      ops(resource.ops) {
  choose_rules();
}

void PatchType::choose_rules() {
  const bool is_native = recipe.key != nullptr && (!declared || declared->is_native());
  by_description_ = described != nullptr && !has_unseen_part(*described);
  if (ops == nullptr) return;
  size = is_native ? ops->size : described->size();
  if (is_native && ops->is_tag) size = 0;
  is_plain = is_native ? ops->is_plain : described->is_plain();
  is_bytes = is_plain && (size == 0 || (by_description_ ? is_solid(*described) : ops->is_bytes));
}

bool PatchType::can_copy() const noexcept {
  return ops != nullptr && ops->copy != nullptr && ops->move != nullptr;
}

void PatchType::check_can_diff(bool may_copy) const {
  if (!may_copy || !can_copy()) {
    raise(ErrorCode::not_copyable, {"cannot diff ", recipe.name,
                                    ": its values cannot be copied; leave it out with "
                                    "Scope::except"});
  }
  if (!can_diff()) refuse(*this, "diff", "its values cannot be compared");
}

void PatchType::check_can_hash() const {
  if (!can_hash()) refuse(*this, "hash", "its bytes are not just its value");
}

void PatchType::check_can_rename() const {
  if (by_description_ || size < sizeof(Entity)) return;
  refuse(*this, "map the handles in", "nothing says where they are");
}

void PatchType::digest(Digest& digest, const void* value, Renaming rename) const {
  if (is_bytes && !(by_description_ && holds_entities())) return digest.add_bytes(value, size);
  digest.add(*described, value, rename);
}

std::uint64_t PatchType::digest_without_handles(const void* value) const {
  Digest result;
  digest(result, value, [](Entity) { return Entity{}; });
  return result.result();
}

ValueList::ValueList(std::shared_ptr<const PatchType> type, std::size_t capacity)
    : type_(std::move(type)),
      bytes_(std::max(capacity * type_->size, type_->ops->alignment)),
      first_(static_cast<std::byte*>(Memory{}.allocate(bytes_, type_->ops->alignment))) {}

ValueList::~ValueList() {
  const ValueOps& ops = *type_->ops;
  while (!type_->is_plain && size_ != 0) ops.destroy(ops, (*this)[--size_]);
  Memory{}.deallocate(first_, bytes_, ops.alignment);
}

void* ValueList::append(const void* values, std::size_t count) {
  void* copies = (*this)[size_];
  if (type_->is_plain) {
    if (type_->size != 0) std::memcpy(copies, values, count * type_->size);
    size_ += count;
    return copies;
  }
  for (std::size_t at = 0; at < count; ++at, ++size_) {
    type_->ops->copy(*type_->ops, (*this)[size_],
                     static_cast<const std::byte*>(values) + (at * type_->size));
  }
  return copies;
}

void ValueList::append_moved(void* value) {
  type_->ops->move(*type_->ops, (*this)[size_], value);
  ++size_;
}

}  // namespace tarn::detail::changes
