//! A table comes out the same however often it is stopped, saved and resumed.

use fastrand::Rng;

use super::{HeapValues, ProofPace};
use crate::Program;
use crate::base::budget::Budget;
use crate::interp::World;
use crate::shape::{Shape, analyse};

fn unfilled(game: &str) -> HeapValues {
    let world = World::new(Program::parse(&format!("game g {game}")).unwrap().module().clone());
    let analysis = analyse(&world, &world.instance(0, &[]), &Budget::default()).unwrap();
    let Shape::Heap(shape) = &analysis.shape else { panic!("{game} has no shape") };
    HeapValues::new(shape)
}

#[test]
fn stops_and_resumes_change_no_value() {
    const END: u64 = 400;
    let mut rng = Rng::with_seed(1);
    let budget = &Budget::default();
    for game in [
        "where n not in [0, 7, 150] { take squares if n > 5; take 1..=n / 3 if n < 200 }",
        "where n != 40 { take any; split into 2 heaps if n > 90; win if 100 < n < 130 }",
        "where n != 2 { take 1..=300; take divisors(n) if n < 280; move to self[3, 9] if n == 70 }",
        "{ split into any unequal heaps; take 1 leaving 3..=20 heaps if n > 50; win if n == 3 }",
        "where n != 9 { octal 0.137 if n != 33; take 1 leaving any heaps if n < 100 }",
    ] {
        let mut straight = unfilled(game);
        straight.grow(END, ProofPace::InPassing, budget).unwrap();
        let mut broken = unfilled(game);
        let mut steps = 1;
        while budget.within(steps, || broken.grow(END, ProofPace::Eager, budget)).unwrap().is_none() {
            steps += 1 + steps / 16;
            if rng.u8(..8) == 0 {
                let saved = broken.stored(budget).unwrap();
                broken = unfilled(game);
                broken.resume(&saved, budget).unwrap();
            }
        }
        let wrong = (0..END).find(|&heap| straight.get(heap).is_none() || broken.get(heap) != straight.get(heap));
        assert_eq!(wrong, None, "{game}");
    }
}
