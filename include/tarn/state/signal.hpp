#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/core/first_error.hpp>
#include <tarn/state/connection.hpp>

namespace tarn::detail {

class Column;
class Signal;

/// What a listener is told. Each kind of hook uses the members that it has.
struct Event {
  Entity entity{};
  void* value = nullptr;
  void* incoming = nullptr;
  Entity target{};
};

enum class Role : std::uint8_t {
  listener,
  /// Only takes notes, for a tracker or a log. It is called before the listeners, and its presence
  /// changes nothing that they see.
  observer,
  /// Makes room for an observer's note before the change, which does not happen if that throws.
  preparer,
};

class Listener {
 public:
  Listener() = default;
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  virtual ~Listener() = default;

  virtual void call(const Event& event) = 0;

  Signal* signal = nullptr;  ///< null once disconnected
  Role role = Role::listener;
  std::size_t place = 0;          ///< in the signal's list
  Listener* next_gone = nullptr;  ///< among those that wait for a sweep
};

template <class Fn>
[[nodiscard]] std::unique_ptr<Listener> make_listener(Fn fn) {
  struct Adapter final : Listener {
    explicit Adapter(Fn&& body) : fn(std::move(body)) {}
    void call(const Event& event) override { fn(event); }
    Fn fn;
  };
  return std::unique_ptr<Listener>(new Adapter(std::move(fn)));
}

/// Listeners, called in the order in which they connected. They may connect and disconnect while
/// they are being called: a new one hears the next event, and one that has left hears no more.
/// One that leaves makes a hole in the list, so both cost O(1) amortised.
class Signal {
 public:
  /// `owner` is told when listeners come and go.
  explicit Signal(Column* owner = nullptr) noexcept : owner_(owner) {}
  Signal(const Signal&) = delete;
  Signal& operator=(const Signal&) = delete;
  ~Signal();

  [[nodiscard]] bool empty() const noexcept { return connected_ == 0; }
  [[nodiscard]] bool has(Role role) const noexcept {
    return by_role_[static_cast<std::size_t>(role)] != 0;
  }

  template <class Fn>
  Connection connect(Fn fn, Role role = Role::listener) {
    return add(detail::make_listener(std::move(fn)), role);
  }
  Connection add(std::unique_ptr<Listener> listener, Role role = Role::listener);
  void disconnect(Listener& listener) noexcept;
  /// For the end of the ledger: the owner is not told.
  void disconnect_all() noexcept;

  /// Calls the preparers, and throws what they throw.
  void prepare(Entity entity) {
    if (has(Role::preparer)) [[unlikely]]
      tell_preparers(entity);
  }
  /// Calls the observers and listeners, although some throw.
  void tell_all(const Event& event, FirstError& errors) noexcept {
    if (only_ == nullptr) [[unlikely]]
      tell(Role::observer, event, errors);
    tell(Role::listener, event, errors);
  }
  /// The same for one role. Returns whether any returned.
  bool tell(Role role, const Event& event, FirstError& errors) noexcept {
    if (role == Role::listener && only_ != nullptr) [[likely]] {
      ++emitting_;
      const bool heard = errors.attempt([&] { only_->call(event); });
      --emitting_;
      if (gone_ != nullptr) [[unlikely]]
        sweep();
      return heard;
    }
    return has(role) && tell_each(role, Event(event), errors);
  }

 private:
  bool tell_each(Role role, const Event& event, FirstError& errors) noexcept;
  void tell_preparers(Entity entity);
  void note_change() noexcept;
  /// Ends the listeners that have disconnected, unless one may be running.
  void sweep() noexcept;

  Listener* only_ = nullptr;  // null unless exactly one is connected, as a listener
  Listener* gone_ = nullptr;
  std::uint32_t connected_ = 0;
  std::array<std::uint32_t, 3> by_role_{};
  std::uint32_t emitting_ = 0;
  std::vector<std::shared_ptr<Listener>> listeners_;
  Column* owner_;
};

}  // namespace tarn::detail
