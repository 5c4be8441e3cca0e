// A plugin that is unloaded. Each function leaves code of its own in the ledger in another way.
#include <string>

#include <tarn/reflect.hpp>
#include <tarn/tarn.h>
#include <tarn/tarn.hpp>

namespace tarn::test::identity {
namespace {

/// Counts its values in the host's memory.
struct Visitor {
  explicit Visitor(int* count) : alive(count) { ++*alive; }
  Visitor(const Visitor& other) : Visitor(other.alive) {}
  Visitor& operator=(const Visitor&) = default;
  ~Visitor() { --*alive; }

  int* alive;
};

Layout counted_in(int* alive) {
  return {.size = 1,
          .functions = {.construct = [alive](void*) { ++*alive; },
                        .copy = [alive](void*, const void*) { ++*alive; },
                        .destroy = [alive](void*) { --*alive; }}};
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

void leave_component(Ledger& ledger, int* alive) { ledger.create(Visitor(alive)); }

void leave_dropped_component(Ledger& ledger, int* alive) {
  leave_component(ledger, alive);
  ledger.drop<Visitor>();
}

void leave_link(Ledger& ledger, int* alive) {
  const Entity entity = ledger.create();
  ledger.relation<Visitor>().set(entity, ledger.create(), Visitor(alive));
}

void leave_resource(Ledger& ledger, int* alive) { ledger.resources().set(Visitor(alive)); }

void leave_runtime_component(Ledger& ledger, int* alive) {
  by_id::add(ledger, ledger.create(),
             by_id::register_component(ledger, {.name = "Visitor", .layout = counted_in(alive)}));
}

void leave_c_component(Ledger& ledger, int* alive) {
  tarn_type type{};
  type.name = "Visitor";
  type.kind = TARN_KIND_STRUCT;
  type.size = 1;
  type.functions.context = alive;
  type.functions.construct = [](void*, void* count) { ++*static_cast<int*>(count); };
  type.functions.copy = [](void*, const void*, void* count) { ++*static_cast<int*>(count); };
  type.functions.destroy = [](void*, void* count) { --*static_cast<int*>(count); };
  tarn_add(to_c(ledger), to_c(ledger.create()), tarn_id_of(to_c(ledger), &type));
}

}  // extern "C"
#pragma GCC visibility pop

}  // namespace tarn::test::identity
