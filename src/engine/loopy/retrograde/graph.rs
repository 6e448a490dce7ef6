//! A finite game graph in compressed rows.

use crate::base::budget::{Budget, Stop};

/// Nodes are numbered from 0 in the order in which they are pushed.
#[derive(Debug, Clone)]
pub(crate) struct Graph {
    /// Where each node's options start, and then where the last one's end.
    starts: Vec<usize>,
    options: Vec<u32>,
}

impl Graph {
    pub(crate) fn new() -> Self {
        Self { starts: vec![0], options: Vec::new() }
    }

    /// Options may repeat, and may name this node or later ones.
    pub(crate) fn push_node(&mut self, options: &[u32], budget: &Budget) -> Result<(), Stop> {
        if self.len().max(options.len()) >= u32::MAX as usize {
            return Err(budget.out_of_memory());
        }
        budget.reserve(&mut self.starts, 1)?;
        budget.reserve(&mut self.options, options.len())?;
        self.options.extend_from_slice(options);
        self.starts.push(self.options.len());
        Ok(())
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn options(&self, node: u32) -> &[u32] {
        &self.options[self.starts[node as usize]..self.starts[node as usize + 1]]
    }

    /// The same graph with every move turned round, into the row that `row_of` gives its target.
    pub(super) fn reversed(&self, mut row_of: impl FnMut(u32) -> u32, budget: &Budget) -> Result<Self, Stop> {
        budget.require((size_of_val(&self.starts[..]) + size_of_val(&self.options[..])) as u128, 1)?;
        let mut starts = vec![0; self.starts.len()];
        for &option in &self.options {
            budget.spend(1)?;
            let row = row_of(option) as usize;
            starts.resize(starts.len().max(row + 2), 0);
            starts[row] += 1;
        }
        // Each row is filled from its end, which leaves its cursor at its start.
        let mut end = 0;
        for cursor in &mut starts {
            budget.spend(1)?;
            end += *cursor;
            *cursor = end;
        }
        let mut options = vec![0; self.options.len()];
        for node in 0..self.len() as u32 {
            budget.spend(1)?;
            for &option in self.options(node) {
                budget.spend(1)?;
                let cursor = &mut starts[row_of(option) as usize];
                *cursor -= 1;
                options[*cursor] = node;
            }
        }
        Ok(Self { starts, options })
    }
}
