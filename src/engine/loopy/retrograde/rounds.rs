//! The backward analysis of the new nodes of a graph, one round for each value.

use hashbrown::HashMap;

use super::{Graph, INFINITE, Label, Labels};
use crate::base::budget::{Budget, Stop};

/// Gives the labels that a single analysis of the old and new nodes together would.
pub(super) fn label(graph: &Graph, old: &Labels, budget: &Budget) -> Result<Vec<Label>, Stop> {
    let mut rounds = Rounds::new(graph, old, budget)?;
    let mut value = 0;
    while !rounds.running.is_empty() {
        rounds.hand_out(value)?;
        value += 1;
    }
    Ok(rounds.labels)
}

#[derive(Clone, Copy)]
struct Counters {
    /// The options that have no finite value yet.
    unlabelled: u32,
    /// Those of them that have no reply of this round's value yet.
    unanswered: u32,
    /// The latest round in which an option was labelled.
    answered_in: Option<u32>,
    running: bool,
}

/// An old node that a new one moves to.
#[derive(Clone, Copy)]
struct Border {
    node: u32,
    /// Its row among the sources, after those of the new nodes.
    row: u32,
}

/// What happened to an old node at some rank of this round, when it was analysed.
#[derive(Clone, Copy)]
enum Event {
    Labelled,
    Answered,
}

/// New nodes are numbered from 0 here.
struct Rounds<'a> {
    old: &'a Labels,
    sources: Graph,
    /// Those whose value has not been handed out yet.
    border: Vec<Border>,
    counters: Vec<Counters>,
    /// The unlabelled nodes that have an option of each value handed out so far.
    running: Vec<u32>,
    /// The nodes labelled in this round, in order of rank.
    queue: Vec<u32>,
    labels: Vec<Label>,
    budget: Budget,
}

impl<'a> Rounds<'a> {
    fn new(graph: &Graph, old: &'a Labels, budget: &Budget) -> Result<Self, Stop> {
        let len = graph.len();
        let (mut border, mut rows) = (Vec::new(), HashMap::new());
        let row_of = |option: u32| {
            option.checked_sub(old.len() as u32).unwrap_or_else(|| {
                *rows.entry(option).or_insert_with(|| {
                    let row = (len + border.len()) as u32;
                    border.push(Border { node: option, row });
                    row
                })
            })
        };
        let sources = graph.reversed(row_of, budget)?;
        budget.require(len as u128, size_of::<Counters>() + 2 * size_of::<Label>())?;
        let (mut counters, mut running, mut labels) =
            (Vec::with_capacity(len), Vec::with_capacity(len), Vec::with_capacity(len));
        for node in 0..len as u32 {
            budget.spend(1)?;
            let unlabelled = graph.options(node).len() as u32;
            counters.push(Counters { unlabelled, unanswered: 0, answered_in: None, running: true });
            running.push(node);
            labels.push(Label { value: INFINITE, rank: 0 });
        }
        Ok(Self {
            old,
            sources,
            border,
            counters,
            running,
            queue: Vec::with_capacity(len),
            labels,
            budget: budget.clone(),
        })
    }

    fn hand_out(&mut self, value: u32) -> Result<(), Stop> {
        self.queue.clear();
        for &node in &self.running {
            self.budget.spend(1)?;
            let counters = &mut self.counters[node as usize];
            counters.unanswered = counters.unlabelled;
            if counters.unanswered == 0 {
                self.labels[node as usize].value = value;
                self.queue.push(node);
            }
        }
        let mut next = 0;
        for (rank, row, event) in self.border_events(value)? {
            self.work_through_queue(&mut next, rank)?;
            let label = Label { value, rank: rank + 1 };
            match event {
                Event::Labelled => self.work_back_from(row, label)?,
                Event::Answered => self.answer_moves_to(row, label)?,
            }
        }
        self.work_through_queue(&mut next, u32::MAX)?;
        self.drop_unanswered(value)
    }

    /// In order of rank.
    fn border_events(&mut self, value: u32) -> Result<Vec<(u32, u32, Event)>, Stop> {
        self.budget.spend(self.border.len() as u64)?;
        let (old, mut events) = (self.old, Vec::new());
        self.border.retain(|&Border { node, row }| {
            if old.value(node) == Some(value) {
                events.push((old.rank(node), row, Event::Labelled));
                return false;
            }
            let replies = old.replies(node);
            if let Ok(index) = replies.binary_search_by_key(&value, |reply| reply.value) {
                events.push((replies[index].rank, row, Event::Answered));
            }
            true
        });
        events.sort_unstable_by_key(|event| event.0);
        Ok(events)
    }

    fn work_through_queue(&mut self, next: &mut usize, last_rank: u32) -> Result<(), Stop> {
        while let Some(&reply) = self.queue.get(*next).filter(|&&node| self.labels[node as usize].rank <= last_rank) {
            let Label { value, rank } = self.labels[reply as usize];
            self.work_back_from(reply, Label { value, rank: rank + 1 })?;
            *next += 1;
        }
        Ok(())
    }

    /// Every move to a position that has `reply` as an option can now be answered.
    fn work_back_from(&mut self, reply: u32, label: Label) -> Result<(), Stop> {
        for index in 0..self.sources.options(reply).len() {
            self.budget.spend(1)?;
            let answered = self.sources.options(reply)[index];
            let counters = &mut self.counters[answered as usize];
            counters.unlabelled -= 1;
            let is_news = counters.answered_in.replace(label.value) != Some(label.value);
            if is_news && self.labels[answered as usize].value == INFINITE {
                self.answer_moves_to(answered, label)?;
            }
        }
        Ok(())
    }

    /// A node whose last unanswered move this was takes the label.
    fn answer_moves_to(&mut self, answered: u32, label: Label) -> Result<(), Stop> {
        for &node in self.sources.options(answered) {
            self.budget.spend(1)?;
            let counters = &mut self.counters[node as usize];
            if !counters.running {
                continue;
            }
            // An option that takes this value is never answered, so it keeps the count above 0.
            counters.unanswered -= 1;
            if counters.unanswered == 0 {
                self.labels[node as usize] = label;
                self.queue.push(node);
            }
        }
        Ok(())
    }

    /// Those that leave the running have either just taken `value` or are infinite.
    fn drop_unanswered(&mut self, value: u32) -> Result<(), Stop> {
        let mut kept = 0;
        for index in 0..self.running.len() {
            self.budget.spend(1)?;
            let node = self.running[index];
            let counters = &mut self.counters[node as usize];
            counters.running = counters.answered_in == Some(value);
            self.running[kept] = node;
            kept += usize::from(counters.running);
        }
        self.running.truncate(kept);
        Ok(())
    }
}
