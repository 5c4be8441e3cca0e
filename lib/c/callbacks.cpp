// Hooks, and the other calls that take a C function.
#include <memory>

#include "boundary.hpp"

struct tarn_connection {
  tarn::Connection connection;
};

namespace tarn::c {
namespace {

/// The handle is allocated first, so that a call which fails has connected nothing.
void connect(tarn_connection** out, FunctionRef<Connection()> listen) {
  if (out == nullptr) return void(listen());
  *out = nullptr;
  auto handle = std::make_unique<tarn_connection>();
  handle->connection = listen();
  *out = handle.release();
}

auto action_with(tarn_action action, void* context) {
  return [call = given(action, "the action"), context](Ledger& ledger) {
    check_callback(call(to_c(ledger), context));
  };
}

auto listener_with(const Ledger& ledger, tarn_listener listener, void* context) {
  return [&world = detail::LedgerAccess::world(ledger), call = given(listener, "the listener"),
          context](const by_id::Event& event) {
    const tarn_event told{.ledger = to_c(*world.owner),
                          .entity = to_c(event.entity),
                          .value = event.value,
                          .incoming = event.incoming,
                          .target = to_c(event.target)};
    check_callback(call(&told, context));
  };
}

by_id::Hook hook_from(tarn_hook hook) {
  if (hook > TARN_ON_REMOVE) detail::raise(ErrorCode::invalid_argument, {"the hook is unknown"});
  return static_cast<by_id::Hook>(hook);
}

}  // namespace

by_id::Edit edit_with(tarn_edit edit, void* context) {
  return [call = given(edit, "the edit"), context](void* value) { call(value, context); };
}

extern "C" {

tarn_status tarn_defer(tarn_ledger* ledger, tarn_action action, void* context) {
  return status_of(
      [&] { ledger_at(ledger).defer([&] { action_with(action, context)(from_c(ledger)); }); });
}

tarn_status tarn_listen(tarn_ledger* ledger, tarn_id id, tarn_hook hook, bool skip_disabled,
                        tarn_listener listener, void* context, tarn_connection** out) {
  return status_of([&] {
    connect(out, [&] {
      return by_id::listen(ledger_at(ledger), ComponentId{id}, hook_from(hook),
                           listener_with(ledger_at(ledger), listener, context),
                           {.skip_disabled = skip_disabled});
    });
  });
}

tarn_status tarn_on_reset(tarn_ledger* ledger, tarn_action action, void* context,
                          tarn_connection** out) {
  return status_of([&] {
    connect(out, [&] { return ledger_at(ledger).on_reset(action_with(action, context)); });
  });
}

tarn_status tarn_on_restore(tarn_ledger* ledger, tarn_action action, void* context,
                            tarn_connection** out) {
  return status_of([&] {
    connect(out, [&] { return ledger_at(ledger).on_restore(action_with(action, context)); });
  });
}

void tarn_disconnect(tarn_connection* connection) {
  if (connection != nullptr) connection->connection.disconnect();
  delete connection;
}

}  // extern "C"
}  // namespace tarn::c
