#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <tarn/schedule.hpp>

#include "support/errors.hpp"
#include "support/thread_executor.hpp"

namespace tarn::test::frames {

struct Number {
  int value = 0;
};
struct Other {
  int value = 0;
};
struct Marked {};
struct Paint {
  using tarn_storage = PooledComponent<Paint>;
  int colour = 0;
};
struct Likes {
  int how_much = 0;
};

using Ints = std::vector<int>;
using Numbers = Query<Number>;
using ConstNumbers = Query<const Number>;

/// A ledger whose tasks run in the worst order.
class Backwards : public ::testing::Test {
 public:
  Backwards() { ledger.set_executor(executor); }

  /// Entities with the Numbers from 0 up.
  std::vector<Entity> populate(int count) {
    std::vector<Entity> made(static_cast<std::size_t>(count));
    int next = 0;
    for (Entity& entity : made) entity = ledger.create(Number{next++});
    return made;
  }

  /// Records a command that adds `value` to the log.
  void note(Commands& commands, int value) {
    commands.run([this, value](Ledger&) { log.push_back(value); });
  }

  BackwardExecutor executor;
  Ledger ledger;
  Ints log;
};

#ifdef __cpp_exceptions
/// The message of what `action` throws.
inline std::string thrown_by(FunctionRef<void()> action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "nothing";
}
#endif

}  // namespace tarn::test::frames
