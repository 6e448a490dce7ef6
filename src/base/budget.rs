//! What a run may spend: time, memory and the user's patience. Every long loop checks a [`Budget`].

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// Reading the memory in use is a system call, so it is done at most this often.
const MEMORY_POLL_MICROS: u64 = 2_000;
/// Smaller allocations are left to the regular poll.
const LARGE_ALLOCATION: u128 = 1 << 20;
/// The steps that a [`Meter`] lets pass between two checks.
const STEPS_PER_CHECK: u64 = 1 << 14;

/// Why work had to stop before it was finished.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stop {
    Cancelled,
    Timeout(Duration),
    Memory { limit: u64, needed: Option<u128> },
}

/// The limits of a run.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Limits {
    /// How long the run may take, from the making of its [`Budget`].
    pub timeout: Option<Duration>,
    /// The most bytes that the process may hold.
    pub max_memory: Option<u64>,
    /// Measures the bytes that the process holds. Without it only single allocations are held to `max_memory`.
    pub memory_in_use: Option<fn() -> u64>,
}

/// How far the current piece of long work has come.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What is being computed, such as `kayles`.
    pub task: String,
    /// What `done` and `total` count, such as `heaps`.
    pub unit: &'static str,
    /// How many are finished.
    pub done: u64,
    /// How many there are, where that is known.
    pub total: Option<u64>,
}

/// A handle that limits a run, cancels it and shows its progress. Clones share one state, across threads too.
#[derive(Clone)]
pub struct Budget(Arc<State>);

struct State {
    limits: Limits,
    start: Instant,
    parent: Option<Budget>,
    cancelled: AtomicBool,
    next_memory_poll: AtomicU64,
    task: Mutex<Option<Progress>>,
    done: AtomicU64,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(Limits::default())
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Budget").field(&self.0.limits).finish()
    }
}

impl Budget {
    /// Starts the clock on these limits.
    pub fn new(limits: Limits) -> Self {
        Self::under(None, limits)
    }

    fn under(parent: Option<Budget>, limits: Limits) -> Self {
        Self(Arc::new(State {
            limits,
            start: Instant::now(),
            parent,
            cancelled: AtomicBool::new(false),
            next_memory_poll: AtomicU64::new(MEMORY_POLL_MICROS),
            task: Mutex::new(None),
            done: AtomicU64::new(0),
        }))
    }

    /// A budget within this one that can be cancelled alone, and keeps its progress to itself.
    pub(crate) fn child(&self) -> Self {
        Self::under(Some(self.clone()), Limits::default())
    }

    /// A child that also runs out after `time`, for an attempt that may be given up.
    pub(crate) fn briefly(&self, time: Duration) -> Self {
        Self::under(Some(self.clone()), Limits { timeout: Some(time), ..Limits::default() })
    }

    /// Asks the run to stop. It ends soon after, with an error.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// The latest piece of long work, if there is one.
    pub fn progress(&self) -> Option<Progress> {
        let task = self.0.task.lock().unwrap_or_else(PoisonError::into_inner).clone();
        task.map(|task| Progress { done: self.0.done.load(Relaxed), ..task })
    }

    /// Names the work that [`Budget::advance_to`] counts from now on.
    pub(crate) fn begin(&self, task: String, unit: &'static str, total: Option<u64>) {
        self.0.done.store(0, Relaxed);
        *self.0.task.lock().unwrap_or_else(PoisonError::into_inner) = Some(Progress { task, unit, done: 0, total });
    }

    pub(crate) fn advance_to(&self, done: u64) {
        self.0.done.store(done, Relaxed);
    }

    pub(crate) fn finish(&self) {
        *self.0.task.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }

    /// Reads the clock, so tight loops go through a [`Meter`].
    pub(crate) fn check(&self) -> Result<(), Stop> {
        let state = &*self.0;
        if state.cancelled.load(Relaxed) {
            return Err(Stop::Cancelled);
        }
        if let Some(parent) = &state.parent {
            parent.check()?;
        }
        let elapsed = state.start.elapsed();
        if let Some(timeout) = state.limits.timeout.filter(|&timeout| elapsed >= timeout) {
            return Err(Stop::Timeout(timeout));
        }
        let micros = elapsed.as_micros() as u64;
        if micros >= state.next_memory_poll.load(Relaxed) {
            if let Some(limit) = state.limits.max_memory.filter(|&limit| self.in_use() > limit) {
                return Err(Stop::Memory { limit, needed: None });
            }
            state.next_memory_poll.store(micros + MEMORY_POLL_MICROS, Relaxed);
        }
        Ok(())
    }

    /// Refuses `count` more items of `size` bytes each, before they are allocated, if they would not fit.
    pub(crate) fn require(&self, count: u128, size: usize) -> Result<(), Stop> {
        let bytes = count.saturating_mul(size as u128);
        if bytes < LARGE_ALLOCATION {
            return Ok(());
        }
        if let Some(parent) = &self.0.parent {
            return parent.require(count, size);
        }
        let limit = self.max_memory();
        let needed = bytes.saturating_add(self.in_use().into());
        if needed > limit.into() { Err(Stop::Memory { limit, needed: Some(needed) }) } else { Ok(()) }
    }

    /// Makes room for `more` items, growing by less than double when memory is short.
    #[inline]
    pub(crate) fn reserve<T>(&self, items: &mut Vec<T>, more: usize) -> Result<(), Stop> {
        if items.capacity() - items.len() >= more { Ok(()) } else { self.grow(items, more) }
    }

    #[cold]
    fn grow<T>(&self, items: &mut Vec<T>, more: usize) -> Result<(), Stop> {
        let mut extra = more.max(items.len()).max(4);
        if self.require(extra as u128, size_of::<T>()).is_err() {
            extra = more.max(items.len() / 8);
            self.require(extra as u128, size_of::<T>())?;
        }
        items.try_reserve_exact(extra).map_err(|_| Stop::Memory { limit: self.max_memory(), needed: None })
    }

    /// With no limit set, this is still one that keeps absurd sizes from the allocator.
    pub(crate) fn max_memory(&self) -> u64 {
        match &self.0.parent {
            Some(parent) => parent.max_memory(),
            None => self.0.limits.max_memory.unwrap_or(1 << 36),
        }
    }

    fn in_use(&self) -> u64 {
        self.0.limits.memory_in_use.map_or(0, |measure| measure())
    }

    pub(crate) fn meter(&self) -> Meter {
        Meter { budget: self.clone(), left: STEPS_PER_CHECK }
    }
}

/// Counts the small steps of a tight loop, and checks the budget every few thousand.
#[derive(Debug, Clone)]
pub(crate) struct Meter {
    budget: Budget,
    left: u64,
}

impl Meter {
    #[inline]
    pub(crate) fn spend(&mut self, steps: u64) -> Result<(), Stop> {
        if steps < self.left {
            self.left -= steps;
            return Ok(());
        }
        self.left = STEPS_PER_CHECK;
        self.budget.check()
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.budget
    }
}
