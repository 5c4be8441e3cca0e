// tarn for C11, and for programs that mix C with C++.
#pragma once

#include <tarn/c/calls.h>
#include <tarn/c/macros.h>
#include <tarn/c/types.h>
#include <tarn/c/values.h>
