// The file that `tarn serve` shows. No call here replaces what another program has written.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include <tarn/io/options.hpp>
#include <tarn/ledger/ledger.hpp>

#include "files.hpp"
#include "platform.hpp"

namespace command {

class ServedFile {
 public:
  ServedFile(std::filesystem::path path, Purpose purpose);

  [[nodiscard]] tarn::Ledger& ledger() noexcept { return ledger_; }
  [[nodiscard]] const std::filesystem::path& path() const noexcept { return path_; }

  /// If it throws, the ledger is as it was.
  void reload();
  /// Throws `tarn::SaveConflict` if the file has changed since it was read or saved.
  void save();
  /// To a new file in the same folder, which is the served one from then on.
  void save_as(std::string_view name);
  /// The same, under the first free name like "world.unsaved.tarn".
  void save_aside();

 private:
  /// False if the name is taken.
  [[nodiscard]] bool save_new(const std::filesystem::path& path);

  std::filesystem::path path_;
  Purpose purpose_;
  tarn::Ledger ledger_;
  tarn::Format format_ = tarn::Format::binary;
  std::filesystem::perms permissions_{};
  std::optional<Stamp> stamp_;
};

}  // namespace command
