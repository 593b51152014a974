// What differs between compilers and their options.
#pragma once

// MSVC's __cplusplus says 1998 whatever the standard.
#ifdef _MSVC_LANG
#define NEXTEV_DETAIL_STANDARD _MSVC_LANG
#else
#define NEXTEV_DETAIL_STANDARD __cplusplus
#endif

#if NEXTEV_DETAIL_STANDARD < 201703L
#error "nextev.hpp needs C++17: pass -std=c++17 or /std:c++17, or include nextev.h instead"
#endif

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define NEXTEV_DETAIL_EXCEPTIONS
#endif

// Marks whatever throws, catches or cleans up after an exception. Without exceptions that is other
// code, so it gets another name, or the linker would keep just one of the two for the whole
// program.
#if !defined(NEXTEV_DETAIL_EXCEPTIONS) && defined(__GNUC__)
#define NEXTEV_DETAIL_THROWS [[gnu::abi_tag("no_exceptions")]]
#else
#define NEXTEV_DETAIL_THROWS
#endif

// These keep what is seldom needed, such as the handling of a refusal, out of its callers.
#ifdef __GNUC__
#define NEXTEV_DETAIL_COLD __attribute__((cold, noinline))
#define NEXTEV_DETAIL_NOINLINE __attribute__((noinline))
#else
#define NEXTEV_DETAIL_NOINLINE
#define NEXTEV_DETAIL_COLD
#endif
