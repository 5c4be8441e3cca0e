// What both readers build beside a value before it takes that in.
#pragma once

#include <cstddef>
#include <exception>
#include <new>
#include <utility>
#include <vector>

#include <tarn/io/reading.hpp>
#include <tarn/io/text.hpp>
#include <tarn/reflect/descriptions.hpp>

#include "staged_values.hpp"

namespace tarn::detail::io {

/// What an entry of a map or a set may take, besides its key and its value.
inline constexpr std::size_t entry_overhead = 64;

/// The entries of a map or a set.
class StagedEntries {
 public:
  StagedEntries(const Type& type, std::size_t count)
      : type_(&type),
        keys_(type.key(), count),
        values_(type.kind() == Kind::map ? StagedValues(type.element(), count) : StagedValues()) {
    entries_.reserve(count);
  }

  /// These give default values to read into, each key before its value.
  void* add_key() {
    void* key = keys_.append();
    entries_.push_back({key});
    return key;
  }
  void* add_value() { return entries_.back().value = values_.append(); }

  void assign_to(void* map, Reading& reading, Where where) {
    if (type_->assign(map, std::move(entries_)) == 0) return;
    reading.warn(where, "a key of " + type_->name() + " is given twice, and the last counts");
  }

 private:
  const Type* type_;
  StagedValues keys_;
  StagedValues values_;
  std::vector<MapEntry> entries_;
};

/// Runs the program's own function, and gives what that throws its place in the file.
template <class Fn>
void call_located(Where where, const Fn& fn) {
  try {
    fn();
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    raise_bad_file(where(), cause_of(error));
  }
}

/// Has `read` write over what stands in for `value`, and makes that the value. It starts as a
/// default value, unless it `keeps` what is left out.
template <class Read>
void read_stand_in(Where where, const Type& type, void* value, const Read& read,
                   bool keeps = false) {
  const ValueBox stand_in =
      keeps ? stand_in_for(type, value) : ValueBox(internals(type.element()).ops);
  read(stand_in.get());
  call_located(where, [&] { internals(type).convert.from(stand_in.get(), value); });
}

/// The same for a value of the type's earlier version.
template <class Read>
void read_earlier(Where where, const Type& type, void* value, const Read& read) {
  ValueBox::Room room;
  const ValueOps& ops = internals(*type.evolution().earlier).ops;
  const ValueBox earlier(ops, nullptr, room.of(ops));
  read(earlier.get());
  call_located(where, [&] { type.evolution().upgrade(earlier.get(), value); });
}

}  // namespace tarn::detail::io
