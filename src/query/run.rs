//! Takes queries in turn, and keeps the tables and assumptions that pass from one to the next.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;
use std::sync::Arc;

use super::assume::Assumptions;
use super::guess::{Extend, Surroundings};
use super::results::{Answer, Origin, Outcome};
use super::stretches::Loop;
use super::survey::{Sink, Survey};
use super::{Workspace, check, guess, parallel, printing, prove};
use crate::base::budget::Budget;
use crate::base::problem::Fallible;
use crate::engine::Config;
use crate::ir::{Ask, ExprKind, Module};
use crate::position::Flow;
use crate::syntax::Source;

/// It is given `None` at the end of each query.
pub(crate) type SinkWithEnds<'a> = &'a mut dyn FnMut(Option<Outcome>) -> Flow;

/// How a run of queries ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Whether every `check` and `assume` that ran held, and every `prove` succeeded. A false `assume` also ends the run.
    pub checks_hold: bool,
}

/// What shapes the results of a run.
#[derive(Clone, Copy)]
pub(crate) struct Plan<'a> {
    pub max_moves: usize,
    /// Which share of the bindings, from 1 up to the number of shares.
    pub shard: Option<(u64, u64)>,
    /// The index that the first query's results carry.
    pub first_index: usize,
    pub extend: Extend<'a>,
}

pub(crate) struct Runner {
    config: Config,
    budget: Budget,
    /// Its engine never uses an assumption.
    exact: Rc<RefCell<Workspace>>,
    assumptions: Assumptions,
    /// Present once an `assume` has held.
    assuming: Option<Workspace>,
}

impl Runner {
    pub(crate) fn new(module: &Arc<Module>, config: Config, budget: &Budget) -> Self {
        let budget = &budget.with_own_steps();
        let exact = Rc::new(RefCell::new(Workspace::new(module, config.clone(), None, budget)));
        Self { config, budget: budget.clone(), exact, assumptions: Assumptions::default(), assuming: None }
    }

    pub(crate) fn exact(&self) -> RefMut<'_, Workspace> {
        self.exact.borrow_mut()
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.budget
    }

    pub(crate) fn set_budget(&mut self, budget: &Budget) {
        let budget = &budget.with_own_steps();
        self.budget = budget.clone();
        self.exact().worker().set_budget(budget);
        self.assuming.iter_mut().for_each(|workspace| workspace.worker().set_budget(budget));
    }

    pub(crate) fn save_tables(&self) {
        self.exact().save_tables();
        self.assuming.iter().for_each(Workspace::save_tables);
    }

    /// Runs the queries of a module that has the same definitions as the one that the runner was made for.
    pub(crate) fn run(
        &mut self,
        module: &Arc<Module>,
        sources: &Arc<[Source]>,
        plan: Plan,
        sink: SinkWithEnds,
    ) -> Fallible<Summary> {
        let mut summary = Summary { checks_hold: true };
        for (index, query) in module.queries.iter().enumerate() {
            let (line, _) = sources[query.span.source as usize].locate(query.span.start as usize);
            let printed = if let Ask::Print(items) = &query.ask { &items[..] } else { &[] };
            let printed =
                printed.iter().map(|item| (!matches!(item.kind, ExprKind::Text(_))).then_some(item.span)).collect();
            let origin =
                Origin { index: plan.first_index + index, printed, line, span: query.span, sources: sources.clone() };
            let flow = self.query(module, index, origin, plan, &mut |outcome| {
                let is_false = match &outcome.answer {
                    Answer::Check(check) | Answer::Assume(check) => check.counterexample.is_some(),
                    Answer::Prove(proof) => proof.settlement.holds() != Some(true),
                    _ => false,
                };
                let ends_run = is_false && matches!(outcome.answer, Answer::Assume(_));
                summary.checks_hold &= !is_false;
                sink(Some(outcome))?;
                if ends_run { Flow::Break(()) } else { Flow::Continue(()) }
            });
            // After an error the progress stays, to tell how far the work came.
            if flow.map_err(|problem| problem.at(query.span))?.is_break() || sink(None).is_break() {
                break;
            }
            self.budget.finish();
        }
        Ok(summary)
    }

    fn query(&mut self, module: &Arc<Module>, index: usize, origin: Origin, plan: Plan, sink: Sink) -> Fallible<Flow> {
        self.budget.check()?;
        let query = &module.queries[index];
        let answer = match &query.ask {
            Ask::Check(condition) => {
                let cases = Loop::of(module, query, &self.config, &self.budget);
                Answer::Check(check::run(&mut self.exact().worker(), &cases, condition)?)
            }
            Ask::Guess(cells) => {
                let surroundings = Surroundings { origin: &origin, config: &self.config, extend: plan.extend };
                Answer::Guess(guess::run(&mut self.exact().worker(), query, cells, &surroundings)?)
            }
            Ask::Prove(condition) => Answer::Prove(prove::claim(&mut self.exact().worker(), query, condition)?),
            Ask::Assume(_) => self.assume(module, index)?,
            ask => {
                let Plan { max_moves, shard, .. } = plan;
                let survey =
                    Survey { module, query, origin, config: &self.config, budget: &self.budget, max_moves, shard };
                let may_assume = !query.misere && !matches!(ask, Ask::Period { .. } | Ask::ProveGame(_));
                if let Some(workspace) = self.assuming.as_mut().filter(|_| may_assume) {
                    workspace.adopt_theorems(&self.exact.borrow());
                    return survey.run_in_turn(&mut workspace.worker(), &mut 0, sink);
                }
                let mut workspace = self.exact.borrow_mut();
                let worker = &mut workspace.worker();
                if let Some(flow) = printing::run(&survey, worker, sink)? {
                    return Ok(flow);
                }
                // A theorem stays on the thread that has proven it.
                let is_parallel = survey.repeats()
                    && !query.shares_tables
                    && self.config.jobs > 1
                    && !matches!(ask, Ask::ProveGame(_));
                return if is_parallel {
                    parallel::run(&survey, worker, sink)
                } else {
                    survey.run_in_turn(worker, &mut 0, sink)
                };
            }
        };
        Ok(sink(Outcome { origin: Some(origin), bindings: None, misere: false, assumed: false, answer }))
    }

    fn assume(&mut self, module: &Arc<Module>, index: usize) -> Fallible<Answer> {
        let cases = Loop::of(module, &module.queries[index], &self.config, &self.budget);
        let check = self.assumptions.add(&self.exact, &cases, index)?;
        if check.counterexample.is_none() {
            self.save_tables();
            // A fresh engine, so that no value that it holds was found before the assumption.
            // On one thread its tables come at the same moment in every run, and with them the same marks.
            let config = Config { jobs: 1, ..self.config.clone() };
            self.assuming = Some(Workspace::new(module, config, Some(self.assumptions.oracle()), &self.budget));
        }
        Ok(Answer::Assume(check))
    }
}
