//! The only place that calls foreign code.
//!
//! A callback re-enters the calendar, so no reference to it may live across one. `Handle` makes
//! the borrow checker see to that: borrowing the calendar and calling out both need `&mut Handle`.
//! Invariant: a `Handle` points to a live calendar, which `free` refuses while a callback is open.

use super::*;
use crate::calendar::Action;
use crate::memory::seldom;
use std::marker::PhantomData;
use std::ptr::NonNull;

pub(super) struct Handle<'a>(NonNull<nextev_calendar>, PhantomData<&'a mut ()>);

/// Runs `body`, through which a C++ exception may pass.
///
/// # Safety
/// `calendar` is NULL or live, and no other thread is using it.
#[inline(always)]
pub(super) unsafe fn enter(
    calendar: *mut nextev_calendar,
    body: impl FnOnce(&mut Handle) -> Result,
) -> nextev_status {
    let guard = AbortOnPanic;
    let status = with(NonNull::new(calendar), |it| body(&mut Handle(it, PhantomData)));
    std::mem::forget(guard);
    status
}

/// A Rust panic is a bug here, and must not unwind into C. Its message has been printed by now.
struct AbortOnPanic;

impl Drop for AbortOnPanic {
    fn drop(&mut self) {
        if std::thread::panicking() {
            std::process::abort();
        }
    }
}

/// Counts as an open callback until it is dropped. With fibers, callbacks end in any order.
pub(super) struct Open<'a>(pub Handle<'a>);

impl Drop for Open<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.get().mode -= CALLBACK;
    }
}

impl Open<'_> {
    /// The caller checks for a failure.
    #[inline(always)]
    pub fn call(&mut self, callback: nextev_callback, data: *mut c_void) {
        if let Some(callback) = callback {
            // SAFETY: the user gave this function for this data.
            unsafe { callback(self.0.0.as_ptr(), data) };
        }
    }
}

/// A program with `-static-libgcc` throws with an unwinder of its own, and then this library's,
/// which has never run, aborts for want of a table. Starting one backtrace fills that in.
pub(super) fn prepare_unwinder() {
    #[cfg(all(target_os = "linux", target_env = "gnu", not(miri)))]
    {
        use std::ffi::c_int;
        type Step = extern "C" fn(*mut c_void, *mut c_void) -> c_int;
        unsafe extern "C" {
            fn _Unwind_Backtrace(step: Step, argument: *mut c_void) -> c_int;
        }
        extern "C" fn stop(_: *mut c_void, _: *mut c_void) -> c_int {
            const END_OF_STACK: c_int = 5;
            END_OF_STACK
        }
        static ONCE: std::sync::Once = std::sync::Once::new();
        // SAFETY: it only calls `stop`, which reads nothing.
        ONCE.call_once(|| _ = unsafe { _Unwind_Backtrace(stop, std::ptr::null_mut()) });
    }
}

impl Handle<'_> {
    /// Unlike `&mut Handle`, this lets a function that is not inlined keep the pointer in a register.
    #[inline(always)]
    pub fn reborrow(&mut self) -> Handle<'_> {
        Handle(self.0, PhantomData)
    }

    #[inline(always)]
    pub fn get(&mut self) -> &mut nextev_calendar {
        // SAFETY: it is live, and any other `Handle` on it is calling out and so holds no borrow.
        unsafe { self.0.as_mut() }
    }

    #[inline(always)]
    pub fn open(&mut self) -> Open<'_> {
        self.get().mode += CALLBACK;
        Open(self.reborrow())
    }

    /// `STOPPED` if the callback that has just returned has failed.
    #[inline(always)]
    pub fn check_failure(&mut self) -> Result {
        let mode = &mut self.get().mode;
        if seldom(*mode & FAILING != 0) {
            *mode -= FAILING;
            return Err(STOPPED);
        }
        Ok(())
    }

    #[inline(always)]
    fn call_out<R>(&mut self, call: impl FnOnce(*mut nextev_calendar) -> R) -> Result<R> {
        let answer = call(self.open().0.0.as_ptr());
        self.check_failure().map(|()| answer)
    }

    #[inline(always)]
    pub fn call(&mut self, callback: nextev_callback, data: *mut c_void) -> Result {
        // SAFETY: the user gave this function for this data.
        callback.map_or(Ok(()), |callback| self.call_out(|it| unsafe { callback(it, data) }))
    }

    /// The visitor's answer, or `None` if the event is no longer pending.
    pub fn ask(
        &mut self,
        visitor: nextev_visitor,
        token: Token,
        context: *mut c_void,
    ) -> Result<Option<bool>> {
        let Some((visitor, event)) = visitor.zip(self.get().get(token)) else { return Ok(None) };
        // SAFETY: the user gave this function for this context, and `event` outlives the call.
        self.call_out(|calendar| Some(unsafe { visitor(calendar, &event, context) }))
    }

    #[inline(always)]
    pub fn trace(&mut self, action: Action, event: Event<Callbacks>) -> Result {
        let calendar = self.get();
        if seldom(calendar.trace.is_some()) {
            let event = export(calendar.inner.clock, event);
            return self.call_hook(action, &event);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn trace_pending(&mut self, action: Action, token: Token) -> Result {
        #[cold]
        #[inline(never)]
        fn trace(mut handle: Handle, action: Action, token: Token) -> Result {
            let event = handle.get().get(token).expect("a pending event");
            handle.call_hook(action, &event)
        }
        if self.get().trace.is_some() { trace(self.reborrow(), action, token) } else { Ok(()) }
    }

    #[inline(always)]
    fn call_hook(&mut self, action: Action, event: &nextev_event) -> Result {
        let nextev_calendar { trace: Some(hook), trace_context, .. } = *self.get() else {
            return Ok(());
        };
        // SAFETY: the user gave this function for this context, and `event` outlives the call.
        self.call_out(|it| unsafe { hook(it, action as nextev_action, event, trace_context) })
    }
}
