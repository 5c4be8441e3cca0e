#pragma once

#include <vector>

#include <tarn/core/type_key.hpp>

namespace tarn::detail {

/// As a default argument, it stands for the program or shared library that makes the call.
struct Caller {
  const char* module = &this_module;
};

/// References to the shared libraries whose code a ledger or a checkpoint may call, so that one
/// which the program unloads stays in memory for as long as this does.
class Modules {
 public:
  /// The module that holds the copy of tarn which builds it is taken to outlive it.
  Modules() noexcept;
  Modules(const Modules&) = delete;
  Modules& operator=(const Modules&) = delete;
  ~Modules();

  /// Keeps the module in which `address` lies, if there is one, and the one whose copy of tarn is
  /// called. If it throws, the first may be kept.
  void keep(const void* address);
  void keep(const TypeKey* key) { keep(key != nullptr && key->size != 0 ? key->module : nullptr); }
  void keep_all(const Modules& other);

 private:
  struct Kept {
    const void* address;
    void* handle;  // null for the program itself
  };

  void keep_one(const void* address);

  const void* home_;  // NOLINT(*-default-member-init): the address is private to a source file
  std::vector<Kept> kept_;
};

}  // namespace tarn::detail
