#include "parquet.hpp"

#ifdef TARN_WITH_PARQUET

#include <arrow/c/bridge.h>
#include <arrow/io/interfaces.h>
#include <arrow/record_batch.h>
#include <cstdint>
#include <exception>
#include <memory>
#include <parquet/arrow/writer.h>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace command {
namespace {

void check(const arrow::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.message());
}

template <class T>
T value_of(arrow::Result<T> result) {
  check(result.status());
  return std::move(result).ValueUnsafe();
}

/// Arrow expects a status where a sink throws.
class SinkStream final : public arrow::io::OutputStream {
 public:
  explicit SinkStream(tarn::detail::io::Sink sink) noexcept : sink_(sink) {}

  arrow::Status Write(const void* data, std::int64_t size) override try {
    sink_({static_cast<const char*>(data), static_cast<std::size_t>(size)});
    written_ += size;
    return arrow::Status::OK();
  } catch (const std::exception& error) {
    if (!failure_) failure_ = std::current_exception();
    return arrow::Status::IOError(error.what());
  }
  arrow::Result<std::int64_t> Tell() const override { return written_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

  /// The sink's own error is clearer than what Arrow makes of it.
  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  tarn::detail::io::Sink sink_;
  std::int64_t written_ = 0;
  std::exception_ptr failure_;
};

void copy_batches(arrow::RecordBatchReader& reader, const std::shared_ptr<SinkStream>& out) {
  const auto properties =
      parquet::WriterProperties::Builder().compression(arrow::Compression::SNAPPY)->build();
  const auto writer = value_of(parquet::arrow::FileWriter::Open(
      *reader.schema(), arrow::default_memory_pool(), out, properties));
  while (const auto batch = value_of(reader.Next())) {
    check(writer->NewBufferedRowGroup());
    check(writer->WriteRecordBatch(*batch));
  }
  check(writer->Close());
}

void write_with_arrow(ArrowArrayStream* stream, tarn::detail::io::Sink sink) {
  const auto reader = value_of(arrow::ImportRecordBatchReader(stream));
  const auto out = std::make_shared<SinkStream>(sink);
  try {
    copy_batches(*reader, out);
  } catch (const std::exception&) {
    out->rethrow_failure();
    throw;
  }
  out->rethrow_failure();
}

}  // namespace

const WriteParquet write_parquet = write_with_arrow;

}  // namespace command

#else

const command::WriteParquet command::write_parquet = nullptr;

#endif
