#pragma once

/// Marks a class that only points at what it hands out, so that a reference or a range from a
/// temporary one outlives it. Otherwise g++ warns of `for (e : ledger.relation<R>().sources(x))`.
#if __has_cpp_attribute(gnu::no_dangling)
#define TARN_DETAIL_HANDLE [[gnu::no_dangling]]
#else
#define TARN_DETAIL_HANDLE
#endif
