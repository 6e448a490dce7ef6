use std::collections::HashMap;

use fastrand::Rng;

use super::*;
use crate::base::budget::Limits;

/// For each part, its options, each a sum of earlier parts.
type Rules = Vec<Vec<Vec<usize>>>;

const KAYLES: &[u8] = &[0, 7, 7];

fn octal(code: &[u8], largest: usize) -> Rules {
    let options = |heap: usize| {
        let mut options = Vec::new();
        for (taken, digit) in code.iter().enumerate().take(heap + 1) {
            let rest = heap - taken;
            if digit & if rest == 0 { 1 } else { 2 } != 0 {
                options.push(vec![rest]);
            }
            if digit & 4 != 0 {
                options.extend((1..=rest / 2).map(|left| vec![left, rest - left]));
            }
        }
        options
    };
    (0..=largest).map(options).collect()
}

fn random_rules(rng: &mut Rng, len: usize) -> Rules {
    let option =
        |rng: &mut Rng, part| (0..if part < 7 { rng.usize(1..=2) } else { 1 }).map(|_| rng.usize(..part)).collect();
    (0..len).map(|part| (0..rng.usize(part.min(1)..=part.min(5))).map(|_| option(rng, part)).collect()).collect()
}

fn build(forms: &mut Forms, rules: &Rules, budget: &Budget) -> Result<Vec<Form>, Stop> {
    let mut built: Vec<Form> = Vec::new();
    for options in rules {
        let mut sums = Vec::new();
        for parts in options {
            sums.push(
                parts
                    .iter()
                    .try_fold(forms.nim_heap(0), |sum, &part| forms.total(&[(sum, 1), (built[part], 1)], budget))?,
            );
        }
        built.push(forms.with_options(&sums, budget)?);
    }
    Ok(built)
}

fn built(rules: &Rules) -> (Forms, Vec<Form>) {
    let mut forms = Forms::new();
    let parts = build(&mut forms, rules, &Budget::default()).unwrap();
    (forms, parts)
}

fn genus(forms: &mut Forms, sum: &[(Form, u64)]) -> String {
    forms.genus(sum, &Budget::default()).unwrap().to_string()
}

/// Searches whole sums by the definitions alone.
struct Direct {
    rules: Rules,
    /// Where the Nim heaps start among the parts.
    nim: usize,
    known: HashMap<Vec<usize>, (u64, u64)>,
}

impl Direct {
    fn new(mut rules: Rules) -> Self {
        let nim = rules.len();
        rules.extend((0..140).map(|size| (0..size).map(|smaller| vec![nim + smaller]).collect()));
        Self { rules, nim, known: HashMap::new() }
    }

    /// The normal and the misère value.
    fn values(&mut self, mut sum: Vec<usize>) -> (u64, u64) {
        sum.retain(|&part| !self.rules[part].is_empty());
        sum.sort_unstable();
        if let Some(&values) = self.known.get(&sum) {
            return values;
        }
        let mut seen = Vec::new();
        for (index, &part) in sum.iter().enumerate().filter(|&(index, part)| index == 0 || sum[index - 1] != *part) {
            for option in self.rules[part].clone() {
                seen.push(self.values([&sum[..index], &option, &sum[index + 1..]].concat()));
            }
        }
        let normal = (0..).find(|&value| seen.iter().all(|pair| pair.0 != value)).unwrap();
        let misere = (0..).find(|&value| seen.iter().all(|pair| pair.1 != value)).unwrap();
        let values = (normal, if seen.is_empty() { 1 } else { misere });
        self.known.insert(sum, values);
        values
    }

    fn assert_genus(&mut self, sum: &[usize], genus: &Genus, most_twos: usize) {
        for twos in 0..=most_twos {
            let expected = self.values([sum, &vec![self.nim + 2; twos]].concat());
            let found = (genus.normal_value() ^ (twos as u64 % 2 * 2), genus.misere_value(twos));
            assert_eq!(found, expected, "{sum:?} and {twos} twos in {:?}", &self.rules[..self.nim]);
        }
    }
}

fn compare_with_direct_search(rules: Rules, rng: &mut Rng) {
    let (mut forms, parts) = built(&rules);
    let (mut direct, budget) = (Direct::new(rules), Budget::default());
    for (part, &form) in parts.iter().enumerate() {
        direct.assert_genus(&[part], &forms.genus(&[(form, 1)], &budget).unwrap(), 5);
    }
    for _ in 0..4 {
        let (a, b, copies, heap) = (rng.usize(..parts.len()), rng.usize(..7), rng.usize(..3), rng.usize(..6));
        let sum = [(parts[a], 1), (parts[b], copies as u64), (forms.nim_heap(heap as u64), 1)];
        let written_out = [vec![a, direct.nim + heap], vec![b; copies]].concat();
        direct.assert_genus(&written_out, &forms.genus(&sum, &budget).unwrap(), 1);
    }
}

#[test]
fn random_octal_games_match_a_direct_search() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..60 {
        let code = [4 * u8::from(rng.u8(..6) == 0), rng.u8(..8), rng.u8(..8), rng.u8(..8)];
        compare_with_direct_search(octal(&code, 12), &mut rng);
    }
}

#[test]
fn random_games_match_a_direct_search() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..150 {
        compare_with_direct_search(random_rules(&mut rng, 12), &mut rng);
    }
}

#[test]
fn wild_games_with_large_heaps_match_a_direct_search() {
    let mut rng = Rng::with_seed(3);
    for round in 0..4 {
        let rules = if round == 0 { octal(KAYLES, 7) } else { random_rules(&mut rng, 9) };
        let (mut forms, parts) = built(&rules);
        let (mut direct, budget) = (Direct::new(rules), Budget::default());
        for (part, &form) in parts.iter().enumerate() {
            for heaps in [[rng.usize(66..140), 0], [rng.usize(34..50), rng.usize(4..8)]] {
                let sum =
                    [form, forms.nim_heap(heaps[0] as u64), forms.nim_heap(heaps[1] as u64)].map(|form| (form, 1));
                let written_out = [part, direct.nim + heaps[0], direct.nim + heaps[1]];
                direct.assert_genus(&written_out, &forms.genus(&sum, &budget).unwrap(), 1);
            }
        }
    }
}

#[test]
fn kayles_has_its_published_genera() {
    let (mut forms, heaps) = built(&octal(KAYLES, 25));
    let found: Vec<_> = heaps.iter().map(|&heap| genus(&mut forms, &[(heap, 1)])).collect();
    let expected = "0^120 1^031 2^20 3^31 1^031 4^146 3^31 2^20 1^13 4^046 2^20 6^46 4^046";
    assert_eq!(found[..13].join(" "), expected);
    assert_eq!(forms.misere_value(&[(heaps[25], 1)], &Budget::default()), Ok(7));
}

#[test]
fn the_genus_of_a_nim_heap_does_not_make_a_game_tame() {
    let (mut forms, heaps) = built(&octal(&[0, 3, 1, 4], 9));
    assert_eq!([7, 9].map(|heap| genus(&mut forms, &[(heaps[heap], 1)])), ["2^20", "2^20"]);
    assert!(!(forms.is_tame(heaps[7]) && forms.is_tame(heaps[9])));
    assert_eq!(forms.misere_value(&[(heaps[7], 1), (heaps[9], 1)], &Budget::default()), Ok(4));
}

#[test]
fn reversible_options_are_pruned() {
    let (mut forms, budget) = (Forms::new(), Budget::default());
    let [zero, one, two, three, four] = [0, 1, 2, 3, 4].map(|size| forms.nim_heap(size));
    let two_twos = forms.total(&[(two, 1), (two, 1)], &budget).unwrap();
    assert_eq!(forms.total(&[(one, 1), (one, 1)], &budget), Ok(zero));
    assert_eq!(forms.total(&[(four, 1), (one, 1)], &budget), Ok(forms.nim_heap(5)));
    assert_eq!(forms.with_options(&[three, two, two], &budget), Ok(two_twos));
    assert_eq!(forms.with_options(&[zero, one, two_twos], &budget), Ok(two));
    assert_ne!(forms.with_options(&[two], &budget), Ok(zero));
}

#[test]
fn tame_sums_follow_nim_at_any_size() {
    const HUGE: u64 = 1_000_000_000_000_000_000;
    let (mut forms, budget) = (Forms::new(), Budget::default());
    let [one, twelve, huge] = [1, 12, HUGE].map(|size| forms.nim_heap(size));
    let above_huge = forms.with_options(&[huge], &budget).unwrap();
    assert_eq!(genus(&mut forms, &[(one, HUGE), (huge, 0)]), "0^120");
    assert_eq!(genus(&mut forms, &[(one, HUGE + 1), (huge, HUGE)]), "1^13");
    assert_eq!(genus(&mut forms, &[(twelve, 1), (above_huge, HUGE + 1)]), "12^(12)(14)");
}

#[test]
fn a_wild_part_takes_any_number_of_small_heaps() {
    let (mut forms, heaps) = built(&octal(KAYLES, 5));
    assert_eq!(genus(&mut forms, &[(heaps[5], 1), (heaps[2], 1 << 60)]), "4^64");
    assert_eq!(genus(&mut forms, &[(heaps[5], 1), (heaps[3], (1 << 60) + 1)]), "7^57");
    assert!(matches!(forms.genus(&[(heaps[5], 1 << 60)], &Budget::default()), Err(Stop::Memory { .. })));
}

#[test]
fn a_wild_part_takes_one_heap_of_any_size() {
    let (mut forms, heaps) = built(&octal(KAYLES, 12));
    let budget = Budget::default();
    for size in [1_000_000_000, 1_000_000_000_000_000_005, i64::MAX as u64 - 100] {
        // `G + *n + *m` loses just when `m` is the value of `G + *n`, and so when `n` is that of `G + *m`.
        let value = forms.misere_value(&[(heaps[12], 1), (forms.nim_heap(size), 1)], &budget).unwrap();
        assert_eq!(forms.misere_value(&[(heaps[12], 1), (forms.nim_heap(value), 1)], &budget), Ok(size));
    }
    let many_heaps: Vec<_> = (1..1000).map(|size| (forms.nim_heap(size), 1)).collect();
    for beside in [&many_heaps[..], &[(forms.nim_heap(1_000_000_000), 2)]] {
        assert!(matches!(forms.genus(&[beside, &[(heaps[12], 1)]].concat(), &budget), Err(Stop::Memory { .. })));
    }
}

#[test]
fn a_deep_game_needs_no_deep_stack() {
    let (mut forms, heaps) = built(&octal(KAYLES, 5));
    let budget = Budget::default();
    let tower = (0..50_000).fold(heaps[5], |below, _| forms.with_options(&[below], &budget).unwrap());
    let value = forms.misere_value(&[(tower, 1), (heaps[5], 1)], &budget).unwrap();
    assert_eq!(forms.misere_value(&[(tower, 1), (heaps[5], 1), (forms.nim_heap(value), 1)], &budget), Ok(0));
}

#[test]
fn work_can_be_resumed_after_a_stop() {
    let rules = octal(KAYLES, 24);
    let [(mut stopped, heaps), (mut fresh, _)] = [built(&rules), built(&rules)];
    let sum = [(heaps[24], 1), (heaps[23], 1), (heaps[14], 1)];
    let expired = Budget::new(Limits { timeout: Some(std::time::Duration::ZERO), ..Limits::default() });
    assert!(stopped.genus(&sum, &expired).is_err());
    assert_eq!(genus(&mut stopped, &sum), genus(&mut fresh, &sum));
}
