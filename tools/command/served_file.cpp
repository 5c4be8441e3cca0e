#include "served_file.hpp"

#include <algorithm>
#include <stdexcept>
#include <system_error>
#include <utility>
#include <vector>

#include <tarn/core/undo.hpp>
#include <tarn/explorer/options.hpp>
#include <tarn/io/replace_file.hpp>
#include <tarn/io/saves.hpp>
#include <tarn/io/text.hpp>

#include "console/command_line.hpp"
#include "console/file_names.hpp"
#include "progress.hpp"

namespace command {

ServedFile::ServedFile(std::filesystem::path path, Purpose purpose)
    : path_(std::move(path)), purpose_(purpose) {
  reload();
}

void ServedFile::reload() {
  const std::optional<Stamp> stamp = stamp_of(path_);  // first, so that a write meanwhile shows
  tarn::Ledger loaded = read_save(path_, purpose_);
  loaded.shrink_to_fit();  // as `tarn stats` does, so that both give the same figures
  if (purpose_ == Purpose::rewrite) {
    if (!std::filesystem::is_regular_file(path_)) {
      throw std::runtime_error("cannot save edits to " + text_of(path_) +
                               ": it is not a plain file");
    }
    permissions_ = std::filesystem::status(path_).permissions();
    format_ = format_of(path_);
  }
  ledger_ = std::move(loaded);
  stamp_ = stamp;
}

/// The file is looked at as late as can be, since a large ledger takes a while to write.
void ServedFile::save() {
  with_progress("writing " + text_of(path_.filename()), [this] {
    std::vector<std::byte> bytes;
    tarn::Report report = tarn::save(ledger_, bytes, {.format = format_});
    tarn::detail::io::replace_file(path_, [&](tarn::detail::io::Sink sink) {
      sink({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
      if (const std::optional<Stamp> now = stamp_of(path_); now && now != stamp_) {
        throw tarn::SaveConflict("Another program has written " + text_of(path_.filename()) +
                                 " since it was read here.");
      }
    });
    return report;
  });
  stamp_ = stamp_of(path_);
}

void ServedFile::save_as(std::string_view name) {
  const std::string quoted = tarn::detail::io::in_quotes(name);
  const auto is_allowed = [](unsigned char byte) {
    return byte >= ' ' && byte != '/' && byte != '\\' && byte != ':';
  };
  if (name.empty() || name.starts_with('.') || !std::ranges::all_of(name, is_allowed)) {
    throw std::invalid_argument(quoted + " must be a file's name, with no folder or leading dot");
  }
  try {
    console::check_name_of_save(path_of(name));
  } catch (const console::UsageError& error) {
    throw std::invalid_argument(error.what());
  }
  if (!save_new(path_.parent_path() / path_of(name))) {
    throw tarn::SaveConflict("There is a file " + quoted + " already.");
  }
}

void ServedFile::save_aside() {
  for (int number = 1;; ++number) {
    std::filesystem::path aside = path_;
    aside.replace_extension();
    aside += number == 1 ? ".unsaved" : ".unsaved-" + std::to_string(number);
    aside += path_.extension();
    if (save_new(aside)) return;
  }
}

/// An empty file claims the name, and makes the copy no more readable than the original.
bool ServedFile::save_new(const std::filesystem::path& path) {
  if (!claim_name(path, permissions_)) return false;
  tarn::detail::Undo give_up([&path] {
    std::error_code ignored;
    std::filesystem::remove(path, ignored);
  });
  const bool keeps_format = path.extension() == path_.extension();
  write_save(ledger_, path,
             keeps_format ? tarn::SaveOptions{.format = format_} : tarn::SaveOptions{});
  give_up.dismiss();
  path_ = path;
  format_ = format_of(path_);
  stamp_ = stamp_of(path_);
  return true;
}

}  // namespace command
