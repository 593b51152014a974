/// \file
/// Processes for C++20: a model in which each customer or machine is one function.
///
/// A function that returns a nextev::task waits with `co_await`, and nextev::simulation::spawn
/// starts it as a process. Whatever is spawned or woken runs at the present time, behind the events
/// that are pending then. A wait that can succeed at once, with nobody ahead of it, does not
/// suspend. Every wait says why it ended, as a nextev::wake.
///
/// A process, a simulation and whatever they wait on may be destroyed in any order.
#pragma once

#include "detail/config.hpp"

#if NEXTEV_DETAIL_STANDARD < 202002L
#error "nextev/process.hpp needs C++20: pass -std=c++20 or /std:c++20"
#else

#if defined(NEXTEV_DETAIL_OLD_GCC) && !defined(NEXTEV_ALLOW_OLD_GCC)
// clang-format off
#pragma message "nextev: GCC before 13 miscompiles some coroutines. See Compilers in processes.md, and define NEXTEV_ALLOW_OLD_GCC to silence this."
// clang-format on
#endif

#include "../nextev.hpp"
#include "process/condition.hpp"
#include "process/container.hpp"
#include "process/servers.hpp"
#include "process/simulation.hpp"
#include "process/store.hpp"
#endif
