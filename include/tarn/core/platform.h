// What differs between compilers, for C and C++. The attributes go inside `[[ ]]`, where one that
// a compiler lacks is an empty place in the list. System calls are in each library's platform.cpp.
#pragma once

// clang-format off
#if defined(__GNUC__) || defined(__clang__)

#define TARN_ALWAYS_INLINE gnu::always_inline
#define TARN_NOINLINE gnu::noinline
#define TARN_FLATTEN gnu::flatten
#define TARN_COLD gnu::cold
#define TARN_PURE gnu::pure

#define TARN_PREFETCH(address) __builtin_prefetch(address)
#define TARN_PREFETCH_TO_WRITE(address) __builtin_prefetch(address, 1)
#define TARN_UNREACHABLE() __builtin_unreachable()
/// Hides a variable's value from the optimiser, which then cannot vectorise the loop around it.
#define TARN_KEEP_SCALAR(variable) __asm__("" : "+r"(variable))
#define TARN_UNROLL_8 _Pragma("GCC unroll 8")
/// The function's signature, with its template arguments.
#define TARN_SIGNATURE __PRETTY_FUNCTION__

/// These two enclose code that initialises an aggregate of unknown shape.
#define TARN_BEGIN_LOOSE_INITIALISERS                                \
  _Pragma("GCC diagnostic push")                                     \
  _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"") \
  _Pragma("GCC diagnostic ignored \"-Wmissing-braces\"")             \
  _Pragma("GCC diagnostic ignored \"-Wdeprecated-declarations\"")    \
  _Pragma("GCC diagnostic ignored \"-Wconversion\"")
#define TARN_END_LOOSE_INITIALISERS _Pragma("GCC diagnostic pop")

/// `[[maybe_unused]]`, for C too.
#define TARN_MAYBE_UNUSED __attribute__((unused))
/// An inline function that is emitted even if only another language calls it.
#define TARN_EMITTED __attribute__((used)) TARN_EXPORT
/// Starts the declaration of a function that nothing need define. Its address is then null, or
/// that of `fallback`.
#define TARN_WEAK(name, fallback) __attribute__((weak)) TARN_EXPORT

#else  // MSVC

#define TARN_ALWAYS_INLINE msvc::forceinline
#define TARN_NOINLINE msvc::noinline
#define TARN_FLATTEN msvc::flatten
#define TARN_COLD
#define TARN_PURE

#define TARN_PREFETCH(address) ((void)(address))
#define TARN_PREFETCH_TO_WRITE(address) ((void)(address))
#define TARN_UNREACHABLE() __assume(0)
#define TARN_KEEP_SCALAR(variable) ((void)(variable))
#define TARN_UNROLL_8
#define TARN_SIGNATURE __FUNCSIG__

#define TARN_BEGIN_LOOSE_INITIALISERS __pragma(warning(push)) __pragma(warning(disable : 4244 4267))
#define TARN_END_LOOSE_INITIALISERS __pragma(warning(pop))

#define TARN_MAYBE_UNUSED
#define TARN_EMITTED __declspec(dllexport)
#define TARN_WEAK(name, fallback) __pragma(comment(linker, "/alternatename:" #name "=" #fallback))

#endif

// TARN_EXPORT marks what all modules of a program share, even one built with hidden visibility,
// and TARN_MODULE_LOCAL what each has its own of. A DLL needs neither: it is linked to export all
// its symbols, and shares none that it defines itself.
#ifdef _WIN32
#define TARN_EXPORT
#define TARN_MODULE_LOCAL
#else
#define TARN_EXPORT __attribute__((visibility("default")))
#define TARN_MODULE_LOCAL __attribute__((visibility("hidden")))
#endif

#ifdef __cplusplus

#ifdef _MSVC_LANG
#define TARN_CPLUSPLUS _MSVC_LANG
#else
#define TARN_CPLUSPLUS __cplusplus
#endif

/// Marks a class that only points at what it hands out, so that a reference or a range from a
/// temporary one outlives it. Otherwise g++ warns of `for (e : ledger.relation<R>().sources(x))`.
#if __has_cpp_attribute(gnu::no_dangling)
#define TARN_DETAIL_HANDLE [[gnu::no_dangling]]
#else
#define TARN_DETAIL_HANDLE
#endif

// The last two are defined only where the compiler has them.
#ifdef __SIZEOF_INT128__
#define TARN_UINT128 __uint128_t
#endif
#ifdef __has_builtin
#if __has_builtin(__builtin_clear_padding)
#define TARN_CLEAR_PADDING(address) __builtin_clear_padding(address)
#endif
#endif

#endif
// clang-format on
