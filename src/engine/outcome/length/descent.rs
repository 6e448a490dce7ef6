//! Both lengths of play in one depth-first search, which lists each node once.

use super::backward::is_lost;
use super::nodes::{Figures, Listing, Node, Nodes};
use crate::base::problem::Fallible;
use crate::engine::outcome::Length;

/// Kept between questions, so that a small one allocates nothing.
#[derive(Default)]
pub(super) struct Descent {
    frames: Vec<Frame>,
    /// The options that had no lengths when they were listed.
    waiting: Vec<Node>,
}

struct Frame {
    node: Node,
    first_waiting: usize,
    /// What the options so far make of it.
    figures: Figures,
}

impl Descent {
    /// It gives up at a cycle or a failure, and leaves the root without its lengths.
    pub(super) fn run(&mut self, root: Node, nodes: &mut Nodes) -> Fallible<()> {
        let mut goes_on = self.enter(root, nodes)?;
        while let Some(frame) = self.frames.last_mut().filter(|_| goes_on) {
            let Some(&option) = self.waiting[frame.first_waiting..].last() else {
                nodes.set(frame.node, frame.figures)?;
                self.frames.pop();
                continue;
            };
            match nodes.figures(option) {
                Figures::UNKNOWN => goes_on = self.enter(option, nodes)?,
                figures if is_finite(figures) => {
                    frame.figures = with_option(frame.figures, figures);
                    self.waiting.pop();
                }
                _ => goes_on = false,
            }
        }
        self.waiting.clear();
        self.frames.drain(..).try_for_each(|frame| nodes.set(frame.node, Figures::UNKNOWN))
    }

    fn enter(&mut self, node: Node, nodes: &mut Nodes) -> Fallible<bool> {
        let budget = nodes.budget();
        let mut figures = match nodes.list(node)? {
            Listing::WonAtOnce => Figures::both(1),
            Listing::Whole => Figures::both(0),
            Listing::Failed(_) => return Ok(false),
        };
        let first_waiting = self.waiting.len();
        budget.reserve(&mut self.waiting, nodes.options().len())?;
        for &option in nodes.options() {
            match nodes.figures(option) {
                known if is_finite(known) => figures = with_option(figures, known),
                _ => self.waiting.push(option),
            }
        }
        // Starting from the smaller end keeps the stacks short.
        if let [first, _, .., last] = self.waiting[first_waiting..]
            && nodes.size(first) < nodes.size(last)
        {
            self.waiting[first_waiting..].reverse();
        }
        budget.reserve(&mut self.frames, 1)?;
        self.frames.push(Frame { node, first_waiting, figures });
        nodes.set(node, Figures::ON_LINE)?;
        Ok(true)
    }
}

#[inline]
fn is_finite(figures: Figures) -> bool {
    figures.has(Length::Suspense) && figures.suspense != super::backward::ENDLESS
}

/// A node with no options so far has both lengths 0.
#[inline]
fn with_option(so_far: Figures, option: Figures) -> Figures {
    let (remoteness, suspense) = (option.remoteness + 1, option.suspense + 1);
    match (is_lost(so_far.remoteness), is_lost(remoteness)) {
        (false, true) => so_far,
        (false, false) => {
            Figures { remoteness: so_far.remoteness.min(remoteness), suspense: so_far.suspense.max(suspense) }
        }
        (true, true) if so_far.remoteness > 0 => {
            Figures { remoteness: so_far.remoteness.max(remoteness), suspense: so_far.suspense.min(suspense) }
        }
        (true, _) => Figures { remoteness, suspense },
    }
}
