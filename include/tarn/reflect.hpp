// Descriptions of types, types made at run time, and every verb by `ComponentId`.
#pragma once

#include <tarn/core/baseline.hpp>
#include <tarn/reflect/components.hpp>
#include <tarn/reflect/describe.hpp>
#include <tarn/reflect/pools.hpp>
#include <tarn/reflect/query.hpp>
#include <tarn/reflect/registry.hpp>
#include <tarn/reflect/relations.hpp>
#include <tarn/reflect/resources.hpp>
#include <tarn/reflect/schema.hpp>
#include <tarn/reflect/type.hpp>
#include <tarn/reflect/value.hpp>
#include <tarn/tarn.hpp>
