// Saves, prefab files and the bytes of patches. They need the Meson dependency `tarn-io`.
#pragma once

#include <tarn/core/baseline.hpp>
#include <tarn/io/json.hpp>
#include <tarn/io/options.hpp>
#include <tarn/io/patches.hpp>
#include <tarn/io/prefab_files.hpp>
#include <tarn/io/saves.hpp>
#include <tarn/reflect.hpp>
#include <tarn/tarn.hpp>
