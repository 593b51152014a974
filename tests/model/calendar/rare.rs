//! Makes the calendar's rare paths common, and counts which are taken during which calls.

use super::*;
use std::collections::BTreeMap;

/// The calls that may change the engine or the slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Call {
    Post,
    PostAhead,
    PostEvery,
    Postpone,
    BringForward,
    SetPriority,
    Cancel,
    CancelMany,
    Peek,
    FirstTokens,
    AdvanceTo,
    Pop,
    Run,
    Shrink,
    Load,
    Reset,
    /// Everything else, which should take no rare path.
    Other,
}

impl Call {
    pub const ALL: [Self; 17] = {
        use Call::*;
        [
            Post,
            PostAhead,
            PostEvery,
            Postpone,
            BringForward,
            SetPriority,
            Cancel,
            CancelMany,
            Peek,
            FirstTokens,
            AdvanceTo,
            Pop,
            Run,
            Shrink,
            Load,
            Reset,
            Other,
        ]
    };
}

/// For each call, how often it took each of `Rare::ALL`.
pub type RareCounts = BTreeMap<Call, [u64; Rare::ALL.len()]>;

pub struct RarePaths {
    are_common: bool,
    /// The innermost call in progress.
    call: Cell<Call>,
    counts: RefCell<RareCounts>,
}

impl RarePaths {
    /// Must precede the making of the calendar.
    pub fn new(script: &Script, are_common: bool) -> Self {
        Rare::divide_limits(if are_common { script.pick(&[4, 8, 16]) } else { 1 });
        Rare::take_counts();
        Self { are_common, call: Cell::new(Call::Other), counts: RefCell::default() }
    }

    pub fn finish(self) -> RareCounts {
        self.switch_to(Call::Other);
        Rare::divide_limits(1);
        self.counts.into_inner()
    }

    /// Charges what has happened so far to the call that was in progress, and returns that.
    fn switch_to(&self, next: Call) -> Call {
        let ended = self.call.replace(next);
        let taken = Rare::take_counts();
        if taken.iter().any(|&count| count > 0) {
            let mut counts = self.counts.borrow_mut();
            for (total, count) in counts.entry(ended).or_default().iter_mut().zip(taken) {
                *total += count;
            }
        }
        ended
    }
}

/// A call in progress.
pub struct Calling<'a> {
    paths: &'a RarePaths,
    outer: Call,
}

impl Drop for Calling<'_> {
    fn drop(&mut self) {
        self.paths.switch_to(self.outer);
    }
}

impl<C: Clock> Model<'_, C> {
    /// Starts a call. Now and then the turns, or a slot's generations, are about to run out.
    pub(super) fn calling(&self, call: Call) -> Calling<'_> {
        if self.rare_paths.are_common {
            let calendar = self.handle().unwrap().probe();
            match self.script.random() % 32 {
                left @ 0..3 => calendar.age_turns(left as u32),
                3..7 => calendar.age_next_slot(),
                _ => {}
            }
        }
        Calling { paths: &self.rare_paths, outer: self.rare_paths.switch_to(call) }
    }

    /// Single calls of every kind in quick succession, since a script's bursts are mostly posts.
    pub(super) fn mix_calls(&self) {
        let shape = self.script.random() as u8;
        for index in 0..self.script.random() % 32 {
            let time = self.now().plus(C::units(self.script.delay(shape, index) as i64));
            match self.script.random() % 16 {
                0..3 => self.post(0, time),
                3 => self.post(2, time),
                4 => self.post(3, time),
                5..9 => self.reschedule(self.token(), Some(time)),
                9 => self.reschedule(self.token(), None),
                10 => self.cancel(self.token()),
                11 => self.look(),
                12 => self.check_first_tokens(self.script.random() as usize % 40),
                13 => self.advance_to(time),
                _ => self.pop(None),
            }
            self.handle().unwrap().probe().check();
        }
    }
}
