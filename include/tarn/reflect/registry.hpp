// Making, finding and listing a ledger's types at run time.
//
// Components, relations and resources each have their own names. A built-in one always has its C++
// name, such as `tarn::ChildOf`, and is also found without the `tarn::` unless another type has
// that.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/core/modules.hpp>
#include <tarn/fwd.hpp>
#include <tarn/reflect/schema.hpp>
#include <tarn/reflect/type.hpp>
#include <tarn/state/options.hpp>

namespace tarn {

struct ComponentDescriptor {
  std::string name{};
  const Type* type = nullptr;  ///< of its values; if null, `layout` gives it
  Layout layout{};
  bool pooled = false;
  Dedup dedup = Dedup::on_request;
  Inherit inheritance = Inherit::copy;
  Cleanup on_delete = Cleanup::remove;
  /// As the members of those names, so not for a pooled type. With `on_destroy` and no `copy`
  /// function, values cannot go into a checkpoint, nor without `on_create` to an instance.
  std::function<void(void* value, Entity entity)> on_create{};
  std::function<void(void* value)> on_destroy{};
  bool transient = false;  ///< saves leave it out
};

struct RelationDescriptor {
  std::string name{};
  const Type* type = nullptr;  ///< of the data on each link; if null, `layout` gives it
  Layout layout{};
  Cleanup on_delete_target = Cleanup::remove;
  bool exclusive = false;
  bool acyclic = false;
  Cleanup on_delete = Cleanup::remove;
  bool transient = false;  ///< saves leave it out
};

/// A component or a relation, as it is now.
struct TypeInfo {
  ComponentId id{};
  std::string name{};
  const Type* type = nullptr;  ///< null for a C++ type that is not reflected
  std::size_t size = 0;
  std::size_t alignment = 1;

  bool is_relation = false;
  bool is_builtin = false;
  bool is_runtime = false;  ///< it was made from a descriptor
  bool pooled = false;
  bool comparable = false;  ///< it is pooled, and `intern` and `make_unique` work
  Dedup dedup = Dedup::on_request;
  Inherit inheritance = Inherit::copy;
  Cleanup on_delete = Cleanup::remove;
  Cleanup on_delete_target = Cleanup::remove;
  bool exclusive = false;
  bool acyclic = false;

  std::size_t count = 0;  ///< of holders, or of links
  std::size_t pools = 0;
  std::size_t bytes = 0;  ///< as `Ledger::memory_usage` counts them
  std::size_t spare = 0;  ///< of those
};

/// The Ledger's verbs, for types that are named by a `ComponentId`: C++ types and run-time types
/// alike, with the same hooks, deferral and errors. An id of the wrong role, or one that the ledger
/// did not issue, throws.
namespace by_id {

/// Registering the same again gives the same id. Another layout or other options under that name
/// throw, unless the type has been dropped.
ComponentId register_component(Ledger& ledger, ComponentDescriptor descriptor,
                               detail::Caller caller = {});
ComponentId register_relation(Ledger& ledger, RelationDescriptor descriptor,
                              detail::Caller caller = {});

/// These see the types that have an id in that role.
[[nodiscard]] std::optional<ComponentId> find_component(const Ledger& ledger,
                                                        std::string_view name) noexcept;
[[nodiscard]] std::optional<ComponentId> find_relation(const Ledger& ledger,
                                                       std::string_view name) noexcept;

/// The same, but a built-in or reflected type that has not had that role yet is registered now, as
/// by its first use. Throws if there is no such type.
ComponentId component(Ledger& ledger, std::string_view name);
ComponentId relation(Ledger& ledger, std::string_view name);

/// The C++ type that `reflect` gave this name, in use or not; null if there is none.
[[nodiscard]] const Type* find_reflected(const Ledger& ledger, std::string_view name) noexcept;
/// Their names, in the order of the calls.
[[nodiscard]] std::vector<std::string> reflected_names(const Ledger& ledger);

[[nodiscard]] TypeInfo info(const Ledger& ledger, ComponentId id);
/// Every component and relation, in the order of their ids.
[[nodiscard]] std::vector<TypeInfo> types(const Ledger& ledger);
/// Null for a C++ type that is not reflected. It lasts as long as the ledger.
[[nodiscard]] const Type* type(const Ledger& ledger, ComponentId id);

/// For a component or a relation. The id stays good.
void drop(Ledger& ledger, ComponentId id);

}  // namespace by_id
}  // namespace tarn
