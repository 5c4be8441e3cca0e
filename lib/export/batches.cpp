#include "batches.hpp"

#include <algorithm>
#include <utility>

#include <tarn/core/error.hpp>

#include "appender.hpp"
#include "column_types.hpp"

namespace tarn::detail::table {
namespace {

/// Frees what only a growing batch needs.
void seal(Array& array) {
  array.codes = {};
  for (Array& child : array.children) seal(child);
}

}  // namespace

Batches::Batches(std::vector<Entity> entities, std::vector<Source> sources,
                 const ExportOptions& options)
    : entities_(std::move(entities)), options_(options), rows_(entities_.size()) {
  if (options.batch_rows == 0 || options.batch_bytes == 0) {
    raise(ErrorCode::invalid_argument, {"batch_rows and batch_bytes must be at least 1"});
  }
  options_.batch_bytes = std::min(options.batch_bytes, Appender::heaviest_batch);
  for (Source& source : sources) {
    if (source.type != nullptr) {
      sources_.push_back(std::move(source));
    } else {
      warnings_.insert(source.name + " is left out, because tarn::reflect has not described it");
    }
  }
  schema_ = empty_batch(sources_);
  if (options.borrow) return;

  while (copied_ < rows_) copy_batch();
  entities_ = std::vector<Entity>();
  sources_.clear();
}

std::optional<Array> Batches::next() {
  if (ready_.empty() && copied_ < rows_) copy_batch();
  is_unread_ = false;
  if (ready_.empty()) return std::nullopt;
  Array batch = std::move(ready_.front());
  ready_.pop_front();
  return batch;
}

void Batches::copy_batch() {
  Array batch = schema_;
  Appender appender(batch, warnings_);
  std::size_t row = copied_;
  for (; row < rows_ && batch.length < options_.batch_rows; ++row) {
    if (appender.weight() >= options_.batch_bytes) break;
    appender.add_row(sources_, row, entities_[row]);
  }
  seal(batch);
  ready_.push_back(std::move(batch));
  copied_ = row;
}

}  // namespace tarn::detail::table
