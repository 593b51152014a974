/// \file
/// Why a wait ended.
#pragma once

namespace nextev {

/// Why a wait ended.
enum class wake {
    done,        ///< It succeeded.
    timed_out,   ///< Its patience ran out.
    interrupted, ///< Somebody called process::interrupt.
    preempted,   ///< The process lost servers that it held.
    refused, ///< The line was full, the awaited process did not return, or what it waited on has
             ///< gone.
};

} // namespace nextev
