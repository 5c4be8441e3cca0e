// A workload is one job, such as "create". A side is one way to do it: with tarn, with EnTT, or
// with plain arrays. Each source file in sides/ lists the ones that it defines in a `Sides`.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <memory>
#include <string_view>
#include <vector>

namespace tarn::bench {

/// What every side of a workload is given. It is the same in every run, and outlives the fixtures.
struct Input {
  static constexpr std::size_t usual_distinct = 1000;

  explicit Input(std::size_t entities, std::size_t values = usual_distinct);

  std::size_t size;
  std::size_t distinct;
  /// 0 to `size` - 1, in random order.
  std::vector<std::uint32_t> shuffled;
  /// For each entity, which of the `distinct` values it has: at random, each equally often.
  std::vector<std::uint32_t> choice;
};

/// Only `run` is measured. `result` digests what it did, and must be the same on every side. If the
/// fixture has a `prepare`, that comes before each run.
template <class F>
concept Fixture = std::constructible_from<F, const Input&> && requires(F& fixture) {
  fixture.run();
  { fixture.result() } -> std::same_as<std::uint64_t>;
};

class AnyFixture {
 public:
  AnyFixture() = default;
  AnyFixture(const AnyFixture&) = delete;
  AnyFixture& operator=(const AnyFixture&) = delete;
  virtual ~AnyFixture() = default;

  virtual void prepare() = 0;
  virtual void run() = 0;
  [[nodiscard]] virtual std::uint64_t result() = 0;
};

struct Side {
  std::string_view workload;
  std::string_view name;
  bool consumes_fixture;
  /// Above this size the side is left out. A fixture sets it with a static member of this name.
  std::size_t max_size;
  std::unique_ptr<AnyFixture> (*build)(const Input&);
  /// Whether each run does other work than the last, so that all sides must make the same runs. A
  /// fixture sets it with a static member of this name.
  bool evolves = false;
};

/// A side whose fixture is built once and run many times.
template <Fixture F>
Side repeated(std::string_view workload, std::string_view name) {
  class Holder final : public AnyFixture {
   public:
    explicit Holder(const Input& input) : fixture_(input) {}
    void prepare() override {
      if constexpr (requires { fixture_.prepare(); }) fixture_.prepare();
    }
    void run() override { fixture_.run(); }
    std::uint64_t result() override { return fixture_.result(); }

   private:
    F fixture_;
  };

  Side side{workload, name, false, std::numeric_limits<std::size_t>::max(),
            [](const Input& input) -> std::unique_ptr<AnyFixture> {
              return std::make_unique<Holder>(input);
            }};
  if constexpr (requires { F::max_size; }) side.max_size = F::max_size;
  if constexpr (requires { F::evolves; }) side.evolves = F::evolves;
  return side;
}

/// A side that needs a new fixture for each run.
template <Fixture F>
Side once(std::string_view workload, std::string_view name) {
  Side side = repeated<F>(workload, name);
  side.consumes_fixture = true;
  return side;
}

/// Makes sides known to the program. Define one at namespace scope.
struct Sides {
  Sides(std::initializer_list<Side> sides);
};

/// Null if this build has no such side, or it cannot take `size` entities.
[[nodiscard]] const Side* find_side(std::string_view workload, std::string_view name,
                                    std::size_t size);

}  // namespace tarn::bench
