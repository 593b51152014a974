/// \file
/// The type that a process's functions return.
#pragma once

#include "detail/frame_pool.hpp"
#include "detail/old_gcc.hpp"
#include "detail/scheduler.hpp"

namespace nextev {

namespace detail {

template <class T> struct result {
    std::optional<T> value;
    template <class U = T> void return_value(U &&given) { value.emplace(std::forward<U>(given)); }
    T take() { return std::move(*value); }
};
template <> struct result<void> {
    void return_void() noexcept {}
    void take() noexcept {}
};

} // namespace detail

NEXTEV_DETAIL_BEGIN_THROWS

template <class Time = std::int64_t> class simulation;

/// What a function returns if it waits with `co_await`. Calling the function runs none of it.
///
/// Awaiting the task runs it inside the caller's process, like a function call, and gives its value
/// or its exception. simulation::spawn makes it a process of its own. Either uses the task up.
template <class T = void> class [[nodiscard]] task {
public:
    /// \cond
    using needs_await = void;

    struct promise_type : detail::frame, detail::result<T> {
        struct ending : std::suspend_always {
            void await_suspend(std::coroutine_handle<promise_type> handle) const noexcept {
                const detail::frame &it = handle.promise();
                if (it.caller) it.process->next = it.caller->self;
            }
        };
        static void *operator new(std::size_t size) {
            void *const memory = detail::frame_pool::allocate(size);
            detail::note_new_frame(memory, size);
            return memory;
        }
        static void operator delete(void *memory, std::size_t size) noexcept {
            detail::frame_pool::release(memory, size);
        }

        task get_return_object() {
            self = std::coroutine_handle<promise_type>::from_promise(*this);
            return task(detail::check_new_frame(self) ? this : nullptr);
        }
        std::suspend_always initial_suspend() const noexcept { return {}; }
        ending final_suspend() const noexcept { return {}; }
        void unhandled_exception() noexcept { exception = std::current_exception(); }
    };

    struct awaiter {
        task &source;
        promise_type *callee = nullptr;

        bool await_ready() const noexcept { return false; }
        template <class Promise> void await_suspend(std::coroutine_handle<Promise> handle) {
            detail::frame &caller = handle.promise();
            detail::process_state &process = *caller.process;
            callee = std::exchange(source.promise_, nullptr);
            if (!callee) {
                detail::scheduler::of(process.poster).refuse_to_go_on(process);
                return;
            }
            callee->process = &process;
            callee->caller = &caller;
            process.top = callee;
            process.next = callee->self;
        }
        T await_resume() {
            callee->process->top = callee->caller;
            const task finished(callee);
            if (callee->exception) std::rethrow_exception(callee->exception);
            return callee->take();
        }
    };
    awaiter operator co_await() noexcept { return {*this}; }
    /// \endcond

    /// Makes an empty task, which is refused wherever it is used.
    task() = default;
    /// Takes over the other's function.
    task(task &&other) noexcept : promise_(std::exchange(other.promise_, nullptr)) {}
    /// Drops its own function, and takes over the other's.
    task &operator=(task other) noexcept {
        std::swap(promise_, other.promise_);
        return *this;
    }
    /// Drops a function that has not been started.
    ~task() {
        if (promise_) promise_->self.destroy();
    }

private:
    template <class Time> friend class simulation;
    explicit task(promise_type *promise) noexcept : promise_(promise) {}

    promise_type *promise_ = nullptr;
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev
