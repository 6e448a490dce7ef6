//! What `sg`, `wins` and their kin stand for in a claim, at each of three stages.

use std::cell::RefCell;
use std::rc::Rc;

use crate::base::operations::{Comparison, Operator};
use crate::flat::lower::Asked;
use crate::ir::builtin::Question;
use crate::proof::Subject;
use crate::proof::description::Reader;
use crate::proof::graph::Encoding;
use crate::proof::logic::{Formula, Linear, Variable};
use crate::proof::reasons::Attempt;
use crate::proof::translate::{Detail, Number, Owner, Sum, Summand, Translator, out_of_scope};

/// A game, by its place among those of the claim, and what must be known of it.
pub(super) type Need = (usize, Subject);

fn lone_part(sum: &Sum) -> Option<&Summand> {
    if let [part] = &sum.parts[..] { Some(part).filter(|part| part.copies.as_constant() == Some(1)) } else { None }
}

fn subject(asked: &Asked, detail: Detail, sum: &Sum) -> Attempt<Subject> {
    let is_lone = sum.parts.is_empty() || lone_part(sum).is_some();
    match asked.question {
        Question::MisereWins if is_lone => Ok(Subject::MisereOutcomes),
        Question::MisereWins => out_of_scope("misère play of a sum"),
        Question::Sg if detail == Detail::Whole => Ok(Subject::Values),
        _ => Ok(if is_lone { Subject::Outcomes } else { Subject::Values }),
    }
}

/// First: notes what is needed. The stand-in is a small number, which any operation can take.
pub(super) fn note_needs(
    translator: &mut Translator,
    asked: &Asked,
    detail: Detail,
    needs: &RefCell<Vec<Need>>,
) -> Attempt<Number> {
    for sum in translator.sums(&asked.pieces)? {
        let subject = subject(asked, detail, &sum)?;
        for part in &sum.parts {
            if let Owner::Other(game) = part.owner
                && !needs.borrow().contains(&(game, subject))
            {
                needs.borrow_mut().push((game, subject));
            }
        }
    }
    Ok(Linear::of(translator.open(Some(1))).into())
}

/// Second: the answer is a free variable, so that the claim itself becomes a hypothesis.
pub(super) struct Unknown {
    pub at: Vec<Variable>,
    pub value: Variable,
    pub encoding: Encoding,
    pub base: i64,
    /// That the position which is asked about is the one at the variables.
    pub places: RefCell<Vec<Formula>>,
}

impl Unknown {
    pub(super) fn answer(&self, translator: &mut Translator, asked: &Asked) -> Attempt<Number> {
        let sums = translator.sums(&asked.pieces)?;
        let [sum] = &sums[..] else { return out_of_scope("a sum as a hypothesis") };
        let Some(part) = lone_part(sum).filter(|part| part.at.len() == self.at.len()) else {
            return out_of_scope("a sum as a hypothesis");
        };
        let same = part
            .at
            .iter()
            .zip(&self.at)
            .map(|(number, &variable)| translator.close(Linear::of(variable).equals(number.clone())));
        self.places.borrow_mut().push(Formula::all(same));
        Ok(if self.encoding == Encoding::Power {
            Number::exponent(self.base, self.value)
        } else {
            Linear::of(self.value).into()
        })
    }
}

/// Third: the answers come from what has been proven.
pub(super) struct Knowledge {
    pub readers: Vec<(Need, Rc<Reader>)>,
    pub skips_absent: bool,
    /// Where a position is asked about that the descriptions are silent on.
    pub gaps: RefCell<Vec<Formula>>,
    /// Where a binding is no case.
    pub skips: RefCell<Vec<Formula>>,
}

impl Knowledge {
    pub(super) fn answer(&self, translator: &mut Translator, asked: &Asked, detail: Detail) -> Attempt<Number> {
        let mut answer: Option<Number> = None;
        for sum in translator.sums(&asked.pieces)? {
            let own = translator.under(&sum.when, |translator| self.answer_for(translator, asked, detail, &sum))?;
            answer = Some(match answer {
                Some(otherwise) => translator.choose(sum.when, own, otherwise)?,
                None => own,
            });
        }
        Ok(answer.unwrap_or(Linear::default().into()))
    }

    fn answer_for(&self, translator: &mut Translator, asked: &Asked, detail: Detail, sum: &Sum) -> Attempt<Number> {
        let subject = subject(asked, detail, sum)?;
        let is_misere = subject == Subject::MisereOutcomes;
        let zero = || Number::from(Linear::default());
        let mut all_exist = Formula::constant(true);
        let mut all_have_values = Formula::constant(true);
        let mut total: Option<Number> = None;
        for part in &sum.parts {
            let reader = self.readers.iter().find(|(need, _)| (Owner::Other(need.0), need.1) == (part.owner, subject));
            let value = match (reader.map(|(_, reader)| &reader.description), part.owner) {
                (Some(description), _) => {
                    let has_value = translator.satisfies(&description.logic.numbered, &part.at);
                    let is_silent = has_value.clone() & !translator.satisfies(&description.graph.domain, &part.at);
                    self.gaps.borrow_mut().push(translator.here(is_silent));
                    all_exist = all_exist & translator.satisfies(&description.logic.exists, &part.at);
                    all_have_values = all_have_values & has_value;
                    translator.look_up(&description.graph, &part.at)?
                }
                (None, Owner::Star) => {
                    all_exist = all_exist & !translator.is_below(&part.at[0], 0);
                    (part.at[0].clone() - Linear::number(is_misere)).into()
                }
                _ => return out_of_scope("a question that depends on an answer"),
            };
            let parity = translator.binary(Operator::Rem, part.copies.clone().into(), Linear::number(2).into())?;
            let is_odd = translator.compare(parity, Comparison::Ne, zero())?;
            let value = translator.choose(is_odd, value, zero())?;
            total = Some(match total {
                Some(total) => translator.binary(Operator::Xor, total, value)?,
                None => value,
            });
        }
        if self.skips_absent {
            self.skips.borrow_mut().push(translator.here(!all_exist));
        } else {
            translator.fail_if(!all_exist);
        }
        let total = total.unwrap_or(Linear::number(is_misere).into());
        match asked.question {
            Question::Sg if self.skips_absent => self.skips.borrow_mut().push(translator.here(!all_have_values)),
            Question::Sg => translator.fail_if(!all_have_values),
            // Play has been proven to end.
            Question::Draws => return Ok(zero()),
            _ => {
                let wins = !all_have_values | translator.compare(total, Comparison::Ne, zero())?;
                return Ok(translator.indicator(wins));
            }
        }
        Ok(total)
    }
}
