//! Compares every kernel with a naive mex loop, on seeded random rules.

mod game;
mod grids;
mod guides;
mod one_heap;
mod vectors;
