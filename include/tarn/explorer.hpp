// A REST server and a web page that show a ledger. They need the Meson dependency `tarn-explorer`.
#pragma once

#include <tarn/core/baseline.hpp>
#include <tarn/explorer/explorer.hpp>
#include <tarn/explorer/options.hpp>
#include <tarn/reflect.hpp>
#include <tarn/tarn.hpp>
