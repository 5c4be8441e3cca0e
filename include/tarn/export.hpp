// Tables for other programs, as Arrow streams and CSV. They need the Meson dependency `tarn-io`.
#pragma once

#include <tarn/core/baseline.hpp>
#include <tarn/export/arrow_stream.hpp>
#include <tarn/export/to_arrow.hpp>
#include <tarn/reflect.hpp>
#include <tarn/tarn.hpp>
