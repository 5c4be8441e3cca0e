#pragma once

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
  bool is_soloist = false;
};

/// A listener that knows the type of the value. While it is the only one that a change concerns, it
/// takes the steps around its own call, so that the change costs one virtual call and no batch.
class Soloist : public Listener {
 public:
  Soloist() noexcept { is_soloist = true; }

  /// Nothing is deferred. `value` has just been written, or is about to be removed. For
  /// `on_add` it leaves `T{}` there and a deferral open: the write and `finish_add` must follow.
  virtual void perform(Entity entity, void* value) = 0;
};

/// Listeners, called in the order in which they connected. They may connect and disconnect while
/// they are being called: a new one hears the next event, and one that has left hears no more.
class Signal {
 public:
  /// `owner` is told when listeners come and go.
  explicit Signal(Column* owner = nullptr) noexcept : owner_(owner) {}
  Signal(const Signal&) = delete;
  Signal& operator=(const Signal&) = delete;
  ~Signal();

  [[nodiscard]] bool empty() const noexcept { return connected_ == 0; }
  [[nodiscard]] bool has(Role role) const noexcept {
    return role == Role::observer ? observers_ != 0 : connected_ != observers_;
  }

  /// Null unless one is connected, and no other listener.
  [[nodiscard]] Soloist* soloist() const noexcept {
    return only_ != nullptr && only_->is_soloist ? static_cast<Soloist*>(only_) : nullptr;
  }

  /// Keeps the listeners that disconnect meanwhile from ending.
  class [[nodiscard]] Emission {
   public:
    explicit Emission(Signal& signal) noexcept : signal_(&signal) { ++signal.emitting_; }
    Emission(const Emission&) = delete;
    Emission& operator=(const Emission&) = delete;
    ~Emission() {
      --signal_->emitting_;
      if (signal_->disconnected_ != 0) [[unlikely]]
        signal_->sweep();
    }

   private:
    Signal* signal_;
  };

  template <class Fn>
  Connection connect(Fn fn, Role role = Role::listener) {
    struct Adapter final : Listener {
      explicit Adapter(Fn&& body) : fn(std::move(body)) {}
      void call(const Event& event) override { fn(event); }
      Fn fn;
    };
    return add(std::unique_ptr<Listener>(new Adapter(std::move(fn))), role);
  }
  Connection add(std::unique_ptr<Listener> listener, Role role);
  void disconnect(Listener& listener) noexcept;
  /// For the end of the ledger: the owner is not told.
  void disconnect_all() noexcept;

  /// Calls them all, although some throw.
  void emit(const Event& event, FirstError& errors) noexcept {
    if (only_ != nullptr) {
      tell_only(event, errors);
    } else if (!empty()) {
      tell_each(Role::observer, event, errors);
      tell_each(Role::listener, event, errors);
    }
  }
  /// The same for one role. Returns whether any returned.
  bool tell(Role role, const Event& event, FirstError& errors) noexcept {
    if (!has(role)) return false;
    return only_ != nullptr ? tell_only(event, errors) : tell_each(role, event, errors);
  }

 private:
  bool tell_only(const Event& event, FirstError& errors) noexcept {
    const Emission emission(*this);
    return errors.attempt([&] { only_->call(event); });
  }
  bool tell_each(Role role, const Event& event, FirstError& errors) noexcept;
  void note_change() noexcept;
  /// Ends the listeners that have disconnected, unless one may be running.
  [[gnu::cold]] void sweep() noexcept;

  Listener* only_ = nullptr;  // null unless exactly one is connected
  std::uint32_t connected_ = 0;
  std::uint32_t disconnected_ = 0;  // but still listed, until the next sweep
  std::uint32_t observers_ = 0;
  std::uint32_t emitting_ = 0;
  std::vector<std::shared_ptr<Listener>> listeners_;
  Column* owner_;
};

}  // namespace tarn::detail
