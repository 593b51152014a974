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

#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 13
#define NEXTEV_DETAIL_OLD_GCC
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define NEXTEV_DETAIL_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) ||                         \
    __has_feature(memory_sanitizer)
#define NEXTEV_DETAIL_SANITIZED
#endif
#endif

// Whatever throws, catches or cleans up after an exception is other code without exceptions. So it
// gets another name then, or the linker would keep just one of the two for the whole program. The
// pair does that for all that stands between them. A class that may be passed from one kind of file
// to the other must keep its name, so its members are marked one by one.
#if !defined(NEXTEV_DETAIL_EXCEPTIONS) && defined(__GNUC__)
#define NEXTEV_DETAIL_THROWS [[gnu::abi_tag("no_exceptions")]]
#define NEXTEV_DETAIL_BEGIN_THROWS                                                                 \
    inline namespace nextev_no_exceptions __attribute__((abi_tag("no_exceptions"))) {
#define NEXTEV_DETAIL_END_THROWS }
#else
#define NEXTEV_DETAIL_THROWS
#define NEXTEV_DETAIL_BEGIN_THROWS
#define NEXTEV_DETAIL_END_THROWS
#endif

// Checks an invariant of these headers. The tests turn it on.
#ifdef NEXTEV_DETAIL_ASSERTIONS
#include <cassert>
#define NEXTEV_DETAIL_ASSERT(...) assert((__VA_ARGS__))
#else
#define NEXTEV_DETAIL_ASSERT(...) ((void)sizeof(!(__VA_ARGS__)))
#endif

// Has a variable of this class reported as unused, though it has a destructor.
#ifdef __GNUC__
#define NEXTEV_DETAIL_MUST_USE gnu::warn_unused
#else
#define NEXTEV_DETAIL_MUST_USE
#endif

// These keep what is seldom needed, such as the handling of a refusal, out of its callers.
#ifdef __GNUC__
#define NEXTEV_DETAIL_COLD __attribute__((cold, noinline))
#define NEXTEV_DETAIL_NOINLINE __attribute__((noinline))
#else
#define NEXTEV_DETAIL_NOINLINE
#define NEXTEV_DETAIL_COLD
#endif

// This is for the few short steps of every event, which a compiler would otherwise call.
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define NEXTEV_DETAIL_INLINE __attribute__((always_inline))
#else
#define NEXTEV_DETAIL_INLINE
#endif
