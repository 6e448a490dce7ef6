//! Sweeps the rows of a slab on several threads.
//!
//! Threads take rows in order. A cell that needs one in an earlier row waits for it, which cannot deadlock, as the
//! earliest unfinished row waits for nothing. Any other need ends the pass and is left to the one-thread sweep, so
//! chases and cycles come out as they do without threads.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::thread;

use crate::base::budget::{Budget, Stop};
use crate::engine::value::tables::cells::Grid;
use crate::engine::value::tables::cells::order::WORK_PER_CHECK;
use crate::engine::value::tables::cells::slab::Slab;
use crate::flat::jit::code::Program;
use crate::flat::jit::runner::{self, Runner, Scratch};
use crate::flat::word;
use crate::flat::word::index_in;

const SPINS_BEFORE_YIELDING: u32 = 256;

pub(super) fn run(
    program: &Program,
    grid: &mut Grid,
    slab: &Slab,
    first_row: usize,
    jobs: usize,
    budget: &Budget,
) -> Result<(), Stop> {
    let swept = grid.cells_swept();
    let (sizes, words) = grid.sizes_and_words_mut();
    let (words, next_row, ended) = (runner::share(words), first_row.into(), false.into());
    let pass = Pass { program, sizes, words, slab, budget, swept, next_row, ended, stop: OnceLock::new() };
    thread::scope(|scope| {
        for _ in 1..jobs.min(slab.rows() - first_row) {
            // The rows are done by however many threads the system allows.
            if thread::Builder::new().spawn_scoped(scope, || pass.take_part()).is_err() {
                break;
            }
        }
        pass.take_part();
    });
    pass.stop.into_inner().map_or(Ok(()), Err)
}

struct Pass<'a> {
    program: &'a Program,
    sizes: &'a [usize],
    words: &'a [AtomicU32],
    slab: &'a Slab,
    budget: &'a Budget,
    /// The cells that were swept before this slab.
    swept: u64,
    next_row: AtomicUsize,
    ended: AtomicBool,
    stop: OnceLock<Stop>,
}

impl Pass<'_> {
    fn take_part(&self) {
        let mut scratch = Scratch::new(self.program);
        if self.sweep_rows(&mut Runner::new(self.program, &mut scratch, None, self.budget)).is_none() {
            self.ended.store(true, Relaxed);
        }
    }

    /// Gives `None` to end the pass, as do the other methods.
    fn sweep_rows(&self, runner: &mut Runner<'_>) -> Option<()> {
        let (rows, length, mut unchecked_work) = (self.slab.rows(), self.slab.row_length(), 0);
        loop {
            let row = self.next_row.fetch_add(1, Relaxed);
            if row >= rows {
                return Some(());
            }
            let at = &mut self.slab.row_start(row)[..];
            for cell in &self.words[index_in(self.sizes, at)?..][..length] {
                while cell.load(Relaxed) == word::UNKNOWN {
                    if self.ended.load(Relaxed) {
                        return None;
                    }
                    let evaluation = self.unless_stopped(runner.evaluate(at, self.sizes, self.words.into()))?;
                    if evaluation.word != word::UNKNOWN {
                        cell.store(evaluation.word, Relaxed);
                    } else if self.wait_for(runner.needed(), at)? == word::GIVEN_UP {
                        cell.store(word::GIVEN_UP, Relaxed);
                    }
                    unchecked_work += evaluation.work;
                    if unchecked_work >= WORK_PER_CHECK {
                        unchecked_work = 0;
                        self.budget.advance_to(self.swept + (row * length) as u64);
                        self.unless_stopped(self.budget.check())?;
                    }
                }
                at[at.len() - 1] += 1;
            }
        }
    }

    fn wait_for(&self, needed: &[i64], at: &[i64]) -> Option<u32> {
        let cell = &self.words[index_in(self.sizes, needed)?];
        let in_slab = (0..at.len()).all(|axis| (self.slab.start[axis]..self.slab.end[axis]).contains(&needed[axis]));
        let mut spins = 0;
        loop {
            match cell.load(Relaxed) {
                word::UNKNOWN if !in_slab || needed >= at || self.ended.load(Relaxed) => return None,
                word::UNKNOWN if spins < SPINS_BEFORE_YIELDING => {
                    spins += 1;
                    std::hint::spin_loop();
                }
                word::UNKNOWN => thread::yield_now(),
                settled => return Some(settled),
            }
        }
    }

    fn unless_stopped<T>(&self, result: Result<T, Stop>) -> Option<T> {
        result.map_err(|stop| self.stop.get_or_init(|| stop)).ok()
    }
}
