#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include <tarn/core/seconds.hpp>
#include <tarn/explorer/options.hpp>
#include <tarn/fwd.hpp>

namespace tarn {

/// Serves a ledger over HTTP: as JSON, and as a page at `url()`.
///
/// It has no thread. It touches the ledger only inside `poll`, so the program needs no lock.
class Explorer {
 public:
  /// Starts to listen. `ledger` must stay where it is for as long as `poll` is called. Throws
  /// `ErrorCode::invalid_argument` for unsafe or senseless options, and `io` if the port is taken.
  explicit Explorer(Ledger& ledger, ExplorerOptions options = {});
  /// `other` can then only be assigned to or destroyed.
  Explorer(Explorer&& other) noexcept;
  Explorer& operator=(Explorer&& other) noexcept;
  /// Closes the port and every connection.
  ~Explorer();

  /// Answers the requests that have arrived whole, and returns how many. It never waits for a
  /// client. Edits run their hooks here, and what those throw goes to the client, not the caller.
  /// It throws inside a loop, a hook or a system.
  std::size_t poll();
  /// The same, but if there is no request it waits up to `wait` for one.
  std::size_t poll(Seconds wait);

  [[nodiscard]] std::uint16_t port() const noexcept;
  /// The address of the page, with the token if there is one.
  [[nodiscard]] std::string url() const;
  /// Empty if none is required.
  [[nodiscard]] const std::string& token() const noexcept;

  void set_title(std::string title) noexcept;
  void allow_writes(bool allowed = true) noexcept;
  /// How many edits the ledger is from its start, its last save or its last reload.
  [[nodiscard]] std::size_t unsaved_edits() const noexcept;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tarn
