#pragma once

#include <memory>
#include <utility>

namespace tarn {
namespace detail {
class Listener;
}  // namespace detail

/// A handle to a listener, which stays until `disconnect()` whether or not the handle is kept.
/// It is safe to use from inside the listener, and after the Ledger has ended.
class Connection {
 public:
  Connection() noexcept = default;
  explicit Connection(std::weak_ptr<detail::Listener> listener) noexcept
      : listener_(std::move(listener)) {}

  [[nodiscard]] bool connected() const noexcept;
  /// Twice is once.
  void disconnect() const noexcept;

 private:
  std::weak_ptr<detail::Listener> listener_;
};

/// Disconnects when it ends.
class [[nodiscard]] ScopedConnection {
 public:
  ScopedConnection() noexcept = default;
  ScopedConnection(Connection connection) noexcept : connection_(std::move(connection)) {}
  ScopedConnection(ScopedConnection&& other) noexcept : connection_(other.release()) {}
  ScopedConnection& operator=(ScopedConnection&& other) noexcept {
    std::exchange(connection_, other.release()).disconnect();
    return *this;
  }
  ~ScopedConnection() { disconnect(); }

  [[nodiscard]] bool connected() const noexcept { return connection_.connected(); }
  void disconnect() const noexcept { connection_.disconnect(); }
  /// Lets the listener stay.
  Connection release() noexcept { return std::exchange(connection_, {}); }

 private:
  Connection connection_;
};

}  // namespace tarn
