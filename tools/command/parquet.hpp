// Parquet, through Arrow C++ if the build has found it. Only parquet.cpp knows that library.
#pragma once

#include <tarn/export/arrow_abi.hpp>
#include <tarn/io/output.hpp>

namespace command {

/// It takes the stream over, and makes a row group of each batch.
using WriteParquet = void (*)(ArrowArrayStream* stream, tarn::detail::io::Sink sink);

/// Null in a build without Arrow C++.
extern const WriteParquet write_parquet;

}  // namespace command
