#include "sides/tarn/world.hpp"

namespace tarn::bench::with_tarn {
namespace {

template <std::size_t bytes, bool is_pooled>
struct Words {
  static constexpr bool pooled = is_pooled;
  using tarn_storage = std::conditional_t<pooled, PooledComponent<Words>, Component<Words>>;

  std::array<std::uint32_t, bytes / sizeof(std::uint32_t)> words;
};

template <class T>
struct Write : Populated<> {
  StorageRef<T> values = ledger.storage<T>();

  explicit Write(const Input& given) : Populated(given) { ledger.shrink_to_fit(); }
  void run() {
    for (std::size_t i = 0; i < entities.size(); ++i) {
      T value{};
      value.words.fill(input.choice[i]);
      if constexpr (T::pooled) {
        values.intern(entities[i], value);
      } else {
        values.set(entities[i], value);
      }
    }
  }
  [[nodiscard]] std::uint64_t result() {
    std::uint64_t sum = 0;
    ledger.query<const T>().each([&sum](const T& value) { sum += value.words.front(); });
    return sum;
  }
};

template <class T>
struct Read : Write<T> {
  std::uint64_t total = 0;

  explicit Read(const Input& given) : Write<T>(given) { Write<T>::run(); }
  void run() { total += Write<T>::result(); }
  [[nodiscard]] std::uint64_t result() const { return total; }
};

template <class T>
struct SweepBytes : Write<T> {
  using Write<T>::Write;
  void run() {
    Write<T>::run();
    this->ledger.shrink_to_fit();
  }
};

const Sides sweep_sides{
    once<Write<Words<4, false>>>("sweep_4_write", "plain"),
    once<Write<Words<4, true>>>("sweep_4_write", "pooled"),
    repeated<Read<Words<4, false>>>("sweep_4_read", "plain"),
    repeated<Read<Words<4, true>>>("sweep_4_read", "pooled"),
    once<SweepBytes<Words<4, false>>>("sweep_4_bytes", "plain"),
    once<SweepBytes<Words<4, true>>>("sweep_4_bytes", "pooled"),
    once<Write<Words<64, false>>>("sweep_64_write", "plain"),
    once<Write<Words<64, true>>>("sweep_64_write", "pooled"),
    repeated<Read<Words<64, false>>>("sweep_64_read", "plain"),
    repeated<Read<Words<64, true>>>("sweep_64_read", "pooled"),
    once<SweepBytes<Words<64, false>>>("sweep_64_bytes", "plain"),
    once<SweepBytes<Words<64, true>>>("sweep_64_bytes", "pooled"),
};

}  // namespace
}  // namespace tarn::bench::with_tarn
