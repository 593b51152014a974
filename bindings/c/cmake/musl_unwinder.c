/* An exception passes only if the library asks the unwinder that threw it. On musl that is libgcc_s
 * with GCC, and with Clang often a hidden copy of LLVM's, which has a twin in this library. */
#include <dlfcn.h>
#include <stdint.h>

/* Their arguments and results are all integers or pointers. */
typedef uintptr_t function(uintptr_t, uintptr_t, uintptr_t);

#define FORWARD(name)                                                                              \
    function __real__Unwind_##name;                                                                \
    __attribute__((visibility("hidden")))                                                          \
    uintptr_t __wrap__Unwind_##name(uintptr_t a, uintptr_t b, uintptr_t c) {                       \
        function *shared = (function *)(uintptr_t)dlsym(RTLD_DEFAULT, "_Unwind_" #name);           \
        return (shared ? shared : __real__Unwind_##name)(a, b, c);                                 \
    }

FORWARD(GetIP)
FORWARD(GetLanguageSpecificData)
FORWARD(GetRegionStart)
FORWARD(RaiseException)
FORWARD(Resume)
FORWARD(SetGR)
FORWARD(SetIP)

/* The library's own references are weak, and would bring in no twin. */
function _Unwind_GetGR;
__attribute__((used)) static function *const twin = _Unwind_GetGR;
