#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tarn/ledger/ledger.hpp>
#include <tarn/lifecycle/log.hpp>

namespace tarn {
namespace {

using detail::Column;
using detail::Event;
using detail::Role;
using detail::Signal;

/// Unformatted, so that the flags of `out` neither affect it nor change.
void write_line(std::ostream& out, std::string line) {
  line += '\n';
  out.write(line.data(), std::ssize(line));
}

/// The observer of new types. It owns all the log's other connections, which thus end with it.
class Log {
 public:
  Log(detail::World& world, std::ostream& out) : out_(&out) {
    observe(world.on_reset, [&out](const Event&) { write_line(out, "reset"); });
    observe(world.on_restore, [&out](const Event&) { write_line(out, "restore"); });
    for (const auto& column : world.types.all()) cover(*column);
  }

  void operator()(const Event& registered) { cover(*static_cast<Column*>(registered.value)); }

 private:
  void cover(Column& column) {
    observe_changes(column, column.on_add, "add ");
    observe_changes(column, column.on_set, "set ");
    observe_changes(column, column.on_remove, "remove ");
  }

  void observe_changes(const Column& column, Signal& signal, std::string_view verb) {
    observe(signal, [out = out_, &column, verb](const Event& event) {
      std::string line = to_string(event.entity) + ' ';
      line.append(verb).append(column.name());
      if (event.target) line.append(" -> ").append(to_string(event.target));
      write_line(*out, std::move(line));
    });
  }

  template <class Fn>
  void observe(Signal& signal, Fn fn) {
    ScopedConnection connection = signal.connect(std::move(fn), Role::observer);
    connections_.push_back(std::move(connection));
  }

  std::ostream* out_;
  std::vector<ScopedConnection> connections_;
};

}  // namespace

ScopedConnection log_lifecycle(Ledger& ledger, std::ostream& out) {
  detail::World& world = detail::LedgerAccess::world(ledger);
  world.queue.check_not_frozen("a new log");
  return world.types.on_register.connect(Log(world, out), Role::observer);
}

}  // namespace tarn
