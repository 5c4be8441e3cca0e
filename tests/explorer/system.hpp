// What the tests of the explorer ask of the operating system.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <gtest/gtest.h>

#ifdef _WIN32
#include <winsock2.h>
#else
#include <arpa/inet.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

#ifdef __GLIBC__
#include <malloc.h>

// NOLINTNEXTLINE(readability-identifier-naming): a sanitizer's own count, if there is one
extern "C" [[gnu::weak]] std::size_t __sanitizer_get_current_allocated_bytes();
#endif

namespace tarn::test::serving {

inline std::optional<std::size_t> heap_in_use() {
#ifdef __GLIBC__
  if (__sanitizer_get_current_allocated_bytes != nullptr) {
    return __sanitizer_get_current_allocated_bytes();
  }
  return mallinfo2().uordblks + mallinfo2().hblkhd;
#else
  return std::nullopt;
#endif
}

class LoopbackSocket {
 public:
  explicit LoopbackSocket(std::uint16_t port) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(port);
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    EXPECT_EQ(::connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  }
  LoopbackSocket(const LoopbackSocket&) = delete;
  LoopbackSocket& operator=(const LoopbackSocket&) = delete;
  ~LoopbackSocket() { close_socket(socket_); }

  void send(std::string_view bytes) const {
    EXPECT_EQ(::send(socket_, bytes.data(), bytes.size(), no_signal), std::ssize(bytes));
  }

  /// Appends what has come, without waiting. False once the connection has closed.
  [[nodiscard]] bool receive(std::string& bytes) const {
    pollfd waiting{socket_, POLLIN, 0};
    if (poll_sockets(&waiting, 1, 0) <= 0) return true;
    std::array<char, 16'384> buffer{};
    const auto got = ::recv(socket_, buffer.data(), buffer.size(), 0);
    if (got > 0) bytes.append(buffer.data(), static_cast<std::size_t>(got));
    return got > 0;
  }

 private:
#ifdef _WIN32
  static inline const auto close_socket = ::closesocket;
  static inline const auto poll_sockets = ::WSAPoll;
  static constexpr int no_signal = 0;
#else
  static constexpr auto close_socket = ::close;
  static constexpr auto poll_sockets = ::poll;
  static constexpr int no_signal = MSG_NOSIGNAL;
#endif

  decltype(::socket(0, 0, 0)) socket_ = ::socket(AF_INET, SOCK_STREAM, 0);
};

}  // namespace tarn::test::serving
