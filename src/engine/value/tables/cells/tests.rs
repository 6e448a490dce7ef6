//! The sweep, on games given as lists of moves.

use super::*;

/// Gives the options of a cell, or `None` to give it up.
struct Moves<F> {
    options: F,
    attempts: usize,
    stop_after: usize,
}

fn moves<F: Fn(&[i64]) -> Option<Vec<Vec<i64>>>>(options: F) -> Moves<F> {
    Moves { options, attempts: 0, stop_after: usize::MAX }
}

impl<F: Fn(&[i64]) -> Option<Vec<Vec<i64>>>> CellRules for Moves<F> {
    fn attempt(&mut self, at: &[i64], grid: &Grid) -> Result<Attempt, Stop> {
        self.attempts += 1;
        if self.attempts > self.stop_after {
            return Err(Stop::Cancelled);
        }
        let Some(options) = (self.options)(at) else { return Ok(Attempt::GiveUp) };
        if let Some(unready) = options.iter().find(|option| grid.get(option).is_none()) {
            return Ok(Attempt::Needs(Point::from_slice(unready)));
        }
        let is_missing = |cell: &Cell| options.iter().all(|option| grid.get(option) != Some(*cell));
        Ok(Attempt::Done((0..).map(Cell::Number).find(is_missing).unwrap()))
    }
}

/// Coins move one step down, so the value is the xor of the odd steps. It raises every coordinate but the last.
fn staircase(at: &[i64]) -> Option<Vec<Vec<i64>>> {
    let moved = |step: usize, coins| {
        let mut next = at.to_vec();
        next[step] -= coins;
        next[..step].iter_mut().rev().take(1).for_each(|below| *below += coins);
        next
    };
    Some((0..at.len()).flat_map(|step| (1..=at[step]).map(move |coins| moved(step, coins))).collect())
}

fn assert_staircase(grid: &Grid, corner: &[i64]) {
    let cells = slab::Slab { start: corner.iter().map(|_| 0).collect(), end: corner.iter().map(|c| c + 1).collect() };
    for row in 0..cells.rows() {
        let mut at = cells.row_start(row);
        for last in 0..cells.row_length() {
            at[corner.len() - 1] = last as i64;
            let value = at.iter().step_by(2).fold(0, |xor, &coins| xor ^ coins as u64);
            assert_eq!(grid.get(&at), Some(Cell::Number(value)), "at {at:?}");
        }
    }
}

#[test]
fn uneven_fills_survive_stops_and_restores() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let dimensions = random.usize(1..=4);
        let (mut grid, mut rules) = (Grid::new(dimensions), moves(staircase));
        for _ in 0..4 {
            let corner: Vec<i64> = (0..dimensions).map(|_| random.i64(0..12 / dimensions as i64)).collect();
            for _ in 0..random.usize(..4) {
                rules.stop_after = rules.attempts + random.usize(..30);
                let stopped = grid.fill(&Target::corner(&corner), &mut rules, &Budget::default()).is_err();
                assert_eq!(stopped, grid.cells_to_cover(&corner) > 0);
            }
            rules.stop_after = usize::MAX;
            grid.fill(&Target::corner(&corner), &mut rules, &Budget::default()).unwrap();
            assert_eq!(grid.cells_to_cover(&corner), 0);
            assert_staircase(&grid, &corner);
            if random.bool() {
                let (sizes, cells) = grid.save();
                grid = Grid::restore(&sizes, cells.to_vec()).unwrap();
                rules.stop_after = 0;
                grid.fill(&Target::corner(&corner), &mut rules, &Budget::default()).expect("known cells are skipped");
            }
        }
    }
}

#[test]
fn rising_corners_attempt_each_cell_once() {
    let (mut grid, mut rules) = (Grid::new(2), moves(|_| Some(Vec::new())));
    for corner in (0..300).flat_map(|a| (0..300).map(move |b| [a, b])) {
        grid.fill(&Target::corner(&corner), &mut rules, &Budget::default()).unwrap();
    }
    assert_eq!(rules.attempts, 300 * 300);
    assert!(grid.bytes() < 3 * 4 * 300 * 300);
}

#[test]
fn failures_and_cycles_take_only_their_dependants_with_them() {
    let mut rules = moves(|at| match at[0] {
        1 => None,
        2 | 6 => Some(vec![vec![at[0] - 1]]),
        3 => Some(vec![vec![5]]),
        4 => Some(vec![vec![0]]),
        5 => Some(vec![vec![3]]),
        7 => Some(vec![vec![7]]),
        8 => Some(vec![vec![i64::MAX]]),
        _ => Some(Vec::new()),
    });
    let mut grid = Grid::new(1);
    grid.fill(&Target::corner(&[9]), &mut rules, &Budget::default()).unwrap();
    assert_eq!((0..12).filter(|&n| grid.get(&[n]).is_some()).collect::<Vec<_>>(), [0, 4, 9]);
    let attempts = rules.attempts;
    grid.fill(&Target::corner(&[10]), &mut rules, &Budget::default()).unwrap();
    assert_eq!(rules.attempts, attempts + 1);
}

#[test]
fn a_chase_goes_far_but_not_for_ever() {
    let budget = |max_memory| Budget::new(crate::Limits { max_memory: Some(max_memory), ..Default::default() });
    let cases = [
        (200_001, 24, Some(Cell::Number(1)), 5),
        (i64::MAX, 24, None, 5),
        (3_000_001, 4096, Some(Cell::Number(1)), 24),
    ];
    for (top, allowed_mib, expected, held_mib) in cases {
        let mut grid = Grid::new(1);
        let mut rules = moves(|at| Some(if at[0] < top { vec![vec![at[0] + 1]] } else { Vec::new() }));
        grid.fill(&Target::corner(&[0]), &mut rules, &budget(allowed_mib << 20)).unwrap();
        assert_eq!(grid.get(&[0]), expected);
        assert!(grid.bytes() < held_mib << 20);
    }
}

#[test]
fn the_budget_is_obeyed() {
    let (mut grid, mut rules, budget) = (Grid::new(2), moves(staircase), Budget::default());
    for corner in [[i64::MAX, i64::MAX], [0, 1 << 32], [1 << 30, 1 << 30]] {
        assert!(grid.cells_to_cover(&corner) > 1 << 32);
        assert!(matches!(grid.fill(&Target::corner(&corner), &mut rules, &budget), Err(Stop::Memory { .. })));
    }
    assert_eq!(grid.fill(&Target::corner(&[5, -1]), &mut rules, &budget), Ok(()));
    budget.cancel();
    let mut no_moves = moves(|_| Some(Vec::new()));
    assert_eq!(grid.fill(&Target::corner(&[500, 500]), &mut no_moves, &budget), Err(Stop::Cancelled));
}

#[test]
fn a_restore_checks_its_input() {
    let grid = Grid::restore(&[2, 2], vec![7, 0x8000_0001, 0x8000_0002, 0x8000_0014]).unwrap();
    assert_eq!([[0, 0], [0, 1], [1, 0]].map(|at| grid.get(&at).unwrap()), [Cell::Number(7), Cell::Absent, Cell::Win]);
    assert_eq!(grid.save().1[3], 0x8000_0004);
    assert!(Grid::restore(&[0, 0], Vec::new()).is_some());
    for (sizes, cells) in [(&[][..], vec![0]), (&[2], vec![0]), (&[0, 9], vec![]), (&[1], vec![word::VALUE_LIMIT])] {
        assert!(Grid::restore(sizes, cells).is_none());
    }
}
