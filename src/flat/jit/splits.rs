//! Rewrites a move to a number of heaps as loops over their sizes, which ascend so that each way is met once.

use crate::base::operations::{Comparison, Operator, Sizes};
use crate::flat::{Piece, Source, Step, Term, Var};

/// The steps and the sum for `count` heaps. They bind variables from `unused` on, two for each heap and one more.
pub(crate) fn as_loops(total: &Term, count: usize, sizes: Sizes, unused: Var) -> (Vec<Step>, Vec<Piece>) {
    let binary = |operator, a, b| Term::Binary(operator, Box::new(a), Box::new(b));
    let only_if = |a, comparison, b| Step::If(Term::Compare(comparison, Box::new(a), Box::new(Term::Const(b))));
    let heaps = |size, copies| Piece::Part { other: None, coordinates: vec![size], copies: Term::Const(copies) };
    let count = i64::try_from(count).unwrap_or(i64::MAX);
    let mut rest = unused;
    let enough = if count == 0 { Comparison::Eq } else { Comparison::Ge };
    let mut steps = vec![Step::Let(rest, total.clone()), only_if(Term::Var(rest), enough, count)];
    if count == 0 {
        return (steps, Vec::new());
    }
    if sizes == Sizes::Equal {
        steps.push(only_if(binary(Operator::Rem, Term::Var(rest), Term::Const(count)), Comparison::Eq, 0));
        return (steps, vec![heaps(binary(Operator::Div, Term::Var(rest), Term::Const(count)), count)]);
    }
    let gap = i64::from(sizes == Sizes::Unequal);
    let (mut pieces, mut least) = (Vec::new(), Term::Const(1));
    for left in (2..=count).rev() {
        let heap = rest + 1;
        let without_gaps = binary(Operator::Sub, Term::Var(rest), Term::Const(gap * left * (left - 1) / 2));
        let last = binary(Operator::Div, without_gaps, Term::Const(left));
        steps.push(Step::For(heap, Source::Range { first: least, last, step: Term::Const(1) }));
        steps.push(Step::Let(heap + 1, binary(Operator::Sub, Term::Var(rest), Term::Var(heap))));
        pieces.push(heaps(Term::Var(heap), 1));
        (rest, least) = (heap + 1, binary(Operator::Add, Term::Var(heap), Term::Const(gap)));
    }
    pieces.push(heaps(Term::Var(rest), 1));
    (steps, pieces)
}
