//! Fast ways to fill a table, for games whose rules have a known shape. Nothing here sees syntax or runs a rule.
//!
//! [`HeapTable`] serves games on one heap. Each kind of move has a kernel, and `combined` joins them:
//!
//! | Moves | Kernel |
//! |---|---|
//! | Take one of a set of amounts | `fixed_set` |
//! | Move to any heap of an interval | `sliding` |
//! | Take one of a few amounts and split in two | `splits::search`, or `sparse` where the values allow it |
//! | Take one of many amounts and split, or split in three or more | `splits::wide` |
//!
//! `holes` says how they get past heaps that no move may leave.
//! [`fill_grid`] serves games that move along lines of a grid.
//!
//! Sets of values are read a *page* at a time: a `u64` with one bit for each of 64 consecutive values. The vector
//! code works on a *block* of 32 consecutive heaps, each in a *lane* of its own.

mod amounts;
mod combined;
mod fixed_set;
mod grid;
mod holes;
mod pages;
mod probed;
mod rules;
mod sliding;
mod sparse;
mod splits;
mod storage;
mod table;
#[cfg(test)]
mod tests;
mod vector;

pub(crate) use grid::fill_grid;
pub(crate) use rules::method_name;
pub(crate) use splits::SplitGuide;
pub(crate) use table::HeapTable;
