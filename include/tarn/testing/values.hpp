// The awkward value types that a storage template is tried with.
//
// Each is built from a number and, but for `Empty`, gives it back. The parameter says where a
// Ledger keeps the type: in the default storage, or for `StoredIn<F>` in `F::storage<T>`.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>

#include <tarn/storage/storage.hpp>
#include <tarn/testing/fuse.hpp>

namespace tarn::detail::conformance {

template <class Family>
struct StoredIn {};

/// What `number()` gives for a value that was default-constructed or moved from.
inline constexpr int no_number = -1;

/// An aggregate that can be copied as bytes.
template <class Home = void>
struct Plain {
  int value;

  [[nodiscard]] int number() const noexcept { return value; }
  bool operator==(const Plain&) const = default;
};

/// Owns memory, and is empty once moved from.
template <class Home = void>
class Text {
 public:
  Text() = default;
  explicit Text(int number) : text_(std::to_string(number) + " and too long to be stored inline") {}

  [[nodiscard]] int number() const { return text_.empty() ? no_number : std::stoi(text_); }
  bool operator==(const Text&) const = default;
  friend std::size_t hash_value(const Text& value) { return std::hash<std::string>{}(value.text_); }

 private:
  std::string text_;
};

template <class Home = void>
struct Empty {
  bool operator==(const Empty&) const = default;
};

/// Compares and hashes a value by its `number()`.
template <class T>
struct ByNumber {
  friend bool operator==(const T& a, const T& b) noexcept { return a.number() == b.number(); }
  friend std::size_t hash_value(const T& value) noexcept {
    return static_cast<std::size_t>(value.number());
  }
};

template <class Home = void>
class MoveOnly : ByNumber<MoveOnly<Home>> {
 public:
  MoveOnly() = default;
  explicit MoveOnly(int number) : number_(std::make_unique<int>(number)) {}

  [[nodiscard]] int number() const noexcept { return number_ ? *number_ : no_number; }

 private:
  std::unique_ptr<int> number_;
};

template <class Home = void>
class NoDefault : ByNumber<NoDefault<Home>> {
 public:
  explicit NoDefault(int number) noexcept : number_(number) {}

  [[nodiscard]] int number() const noexcept { return number_; }

 private:
  int number_;
};

template <class Home = void>
struct alignas(256) OverAligned {
  int value;

  [[nodiscard]] int number() const noexcept { return value; }
  bool operator==(const OverAligned&) const = default;
};

/// Only a storage that has `emplace` and never moves a value can hold this.
template <class Home = void>
class Immovable : ByNumber<Immovable<Home>> {
 public:
  explicit Immovable(int number = no_number) noexcept : number_(number) {}
  Immovable(const Immovable&) = delete;
  Immovable& operator=(const Immovable&) = delete;
  ~Immovable() = default;

  [[nodiscard]] int number() const noexcept { return number_; }

 private:
  int number_;
};

/// How many `Throwing` values this thread has.
struct Census {
  std::ptrdiff_t objects = 0;
  std::ptrdiff_t numbered = 0;  ///< those that are neither default-constructed nor moved from

  bool operator==(const Census&) const = default;
};

inline thread_local Census census;

/// Is counted in the `census`. Its constructors (the move too), its `==` and its hash each tick the
/// `Fuse`; assignment never throws.
template <class Home = void>
class Throwing {
 public:
  Throwing() : Throwing(no_number) {}
  explicit Throwing(int number) {
    Fuse::tick();
    ++census.objects;
    renumber(number);
  }
  Throwing(const Throwing& other) : Throwing(other.number_) {}
  // NOLINTNEXTLINE(performance-noexcept-move-constructor, bugprone-exception-escape)
  Throwing(Throwing&& other) noexcept(false) : Throwing(other.number_) {
    other.renumber(no_number);
  }
  Throwing& operator=(const Throwing& other) noexcept {
    if (this != &other) renumber(other.number_);
    return *this;
  }
  Throwing& operator=(Throwing&& other) noexcept {
    renumber(other.renumber(no_number));
    return *this;
  }
  ~Throwing() {
    renumber(no_number);
    --census.objects;
  }

  [[nodiscard]] int number() const noexcept { return number_; }

  friend bool operator==(const Throwing& a, const Throwing& b) {
    Fuse::tick();
    return a.number_ == b.number_;
  }
  friend std::size_t hash_value(const Throwing& value) {
    Fuse::tick();
    return static_cast<std::size_t>(value.number_);
  }

 private:
  /// Returns the old number.
  int renumber(int number) noexcept {
    census.numbered += int{number != no_number} - int{number_ != no_number};
    return std::exchange(number_, number);
  }

  int number_ = no_number;
};

}  // namespace tarn::detail::conformance

template <template <class> class Awkward, class Family>
struct tarn::storage_for<Awkward<tarn::detail::conformance::StoredIn<Family>>> {
  using type = typename Family::template storage<Awkward<detail::conformance::StoredIn<Family>>>;
};
