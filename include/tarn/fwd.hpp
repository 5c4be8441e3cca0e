// The names of tarn's classes, for headers that only pass them by reference.
#pragma once

#include <cstdint>

namespace tarn {

/// When a `PooledComponent` looks for an equal value to share.
enum class Dedup : std::uint8_t {
  on_request,  ///< in `intern` and `make_unique`
  on_write,    ///< in every `set` and `modify` too
};

class Checkpoint;
class Commands;
class Entity;
class EntityRef;
class Error;
class Executor;
class Ledger;
class PoolId;
class Resources;
class Schedule;
class SparseIntSet;

template <class T>
class Component;
template <class T>
class IndexedComponent;
template <class T>
class StableComponent;
template <class T, Dedup dedup = Dedup::on_request>
class PooledComponent;
template <class T>
class StorageRef;
template <class R>
class RelationRef;

}  // namespace tarn
