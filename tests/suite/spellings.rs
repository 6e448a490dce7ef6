//! Random games in many spellings, whose every answer must be that of `--engine plain`.
//!
//! `SGL_SPELLINGS_SEED` picks other games, and `SGL_SPELLINGS_TIMES` multiplies their number.

use fastrand::Rng;
use serde_json::Value;

use crate::shapes::{DEFINITIONS, GENERAL, GRID, agree};
use crate::support::{json, json_lines};

/// Replaces each `@x` by a random choice for that letter, until none is left.
fn expand(pattern: &str, rng: &mut Rng) -> String {
    let Some((before, after)) = pattern.split_once('@') else { return pattern.into() };
    let choices = match &after[..1] {
        "d" => "0|1|1|2|3",
        "p" => "1|1|2|3|5",
        "r" => "..|..=",
        "c" => "<|<=|>|>=|==|!=",
        "e" => {
            "n|n|n - @d|n + @d|n / @p|(n - @d) / 2|isqrt(n)|min(n, @p@d)|max(@p@d, n / 3)|@p|@p@d|n - n / 3|ilog2(n)"
        }
        "g" => {
            "|||| if n @c @d| if n > 0| if n @c @p@d| if n % @p == 0| if n > @d or n == 0| with x = 9 / (n - @p@d)| if not n in S"
        }
        "t" => {
            "||| if t @c @e| if @p * t @c n| if t % @p == 1| if is_prime(t + @d)| if t in S| if 9 / (t - @p@d) < 1| if n - t @c @d| if t * t <= n"
        }
        "i" => "||| if i @c n - i| if 2 * i @c n - @d| if i @c @d| if i < n - i or i > n - i + @d| if n - i @c @d",
        "H" => {
            "take @p, @p@d@L@g|take @p@r@e@L@g|take @p@r@e step @p@g|take @p.. step @p@L@g|take upto(primes, @e)@L@g|take t@L for t in @d@r@e@t@g\
             |take t * t - @d for t in @d@r@e@t|take 2 ** t for t in 0@r@e@g|move to n - @d@g|move to nothing if n @c @d|move to @d if n > @d\
             |move to n - t for t in @d@r@e@t@g|move to t for t in @d@r@e@t@g|move to t for t in @e@rn - @d@t|move to n - @p * t - @d for t in 1@r@e@t\
             |move to n - t for t in S@t@g|move to n / 2 if n > @d|move to self[i, n - @d - i] for i in @d@r@e@i@g\
             |move to self[i, n - @p - i] for i in @d@rn - @d@i|move to self[i, n - i] for i in 1@rn - @p@i\
             |move to self[i, n - t - i] for t in @p@r@e for i in @d@rn - t@i|split into 2 heaps@g|octal 0.@d@p7@g"
        }
        "L" => "||| leaving @d heaps| leaving @d..=2 heaps| leaving 1..=2 unequal heaps| leaving [0, 2] heaps",
        "x" => {
            "| if n @c @d| if n @c @p@d| if n != @p@d| if n > @d and n != @p| if @p < n < @p@d| if n not in S| if n / @p > @d\
             | if 2 * n @c @p@d| if n % 2 == 0 and n < @p@d| if n > @p@d or is_prime(n)"
        }
        "O" => {
            "take @p@x|take @p..=@p + @d@L@x|take @p, @p@d@x|move to n - @p@x|move to @d if n == @p + 3|move to nothing if n == @p@d\
             |take t for t in 1..=@p if n + t != @p@d|take 1..=(if n < @p@d then @p else @p)|take divisors(n) if n < @p@d\
             |move to self[n / 2, n / 3] if 0 < n < @p@d|move to 2 * self[@d] if n == @p + 3|take squares if n < @p@d\
             |take 1..=n / 2 if n <= @p@d|split into 2 heaps@x|split into any equal heaps if n < @p@d|octal 0.@d@p7@x\
             |move to self[i, n - @p - i] for i in 0..=n@x|take 1 leaving any heaps if n < 1@d|take 1..=max(@p, @p@d - n)"
        }
        "I" => {
            "take @p..@x|take any@x|take 1..=@p@d0@x|take 1..=@p@d0 leaving 1 heap@x|take 1..=@p@d@x|take @p@d0..@x\
             |take @p..=1e17@x|move to m for m in @d..n@x|take @p.. leaving 0..=1 heaps@x"
        }
        "E" => {
            "move to @d if n == @p + 3|move to nothing if n == @p@d|split into 2 heaps if n < @p@d|take @p if n < @p@d\
             |move to self[n / 2, n / 3] if 0 < n < @p@d|take any if n == @p@d|take @p@d"
        }
        "C" => {
            "take @p..=@p@d|take @p..|take 1..=@p@d leaving 0..=1 heaps|move to n - t for t in @p..=@p@d|take @p, @p, @p\
             |move to m for m in n - @p@d..n if m > @p or m < n - @d|take {n / n, @p, @p}|take 1..=@p@d leaving [0, 1, 1] heaps\
             |move to self[i, n - t - i] for t in 1..=@p@d for i in 0..=n if i == 0|take 1..=@p@d for again in 0..@p@d\
             |move to self[i, n - t - i] for t in 1..=@p@d for i in 0..=n if i == 0 or i == n - t\
             |take t for t in 1..=n if t in [1, 2, 2, @p]|take @p from [1, 1] heaps equally|take 1..=max(@p, min(n, @p@d))"
        }
        "k" => "any|@d..|@d + 2..|@d..=n|@d..=heap - @d|@d..=17 + @d|@d..=3 + @p|3|[1, 3, 17, 18]|@d..=min(n, @p + 3)",
        "M" => {
            "take @p leaving @k heaps@x|take @p..=@p@d leaving @k unequal heaps@x|split into @K heaps@x|split into @K unequal heaps|take squares leaving @k heaps|@O"
        }
        "K" => "any|@d + 2..|2..=n|2..=17 + @d|2 + @d..=5|3 + @d",
        "w" => {
            "|||where n >= @d|where n != @d|where n != @p@d|where n not in S|where n > @p@d or n % 2 == 0|where n < @p@d0|where n != @p and n != 2 * @p"
        }
        "W" => {
            "|||||; win if n == @d|; win if n <= @d|; win if n == @p@d|; win if n == k * k for k in 1..=@p|; win if @p < n < @p@d"
        }
        "B" => "1e18|3e18|5e18|9e18|4611686018427387904|9223372036854775800",
        "V" => {
            "|| with x = n + @B| with x = @p * n| with x = n + t| with x = t - n - @B| if @p * t > n| if n + @d > 5| if n - t - t < @B"
        }
        "b" => "a|b|a|b|min(a, b)|max(a, b)|a + b|a - @d|b / 2|min(a, b / 2)|@p",
        "h" => "||||| if a > 0| if a @c b| if b @c @d| if a + b > @d",
        "G" => {
            "take any from a@h|take @p..@h|take any from both heaps equally@h|take 1@r@b from b|take @p, @p@h|move to self[a - @d, b - @d]@h\
             |move to self[a - @d * k, b - @p * k] for k in @p@r@b@h|move to self[a - k - @d, b - @d] for k in @d@r@b@h\
             |move to self[i, b - @d] for i in @d@r@b@h|move to self[i, b - a + i] for i in 0@r@b|move to self[a - k, b + k] for k in 1..=a"
        }
        other => unreachable!("no choices for {other}"),
    };
    let choice = rng.choice(choices.split('|').collect::<Vec<_>>()).unwrap();
    format!("{before}{}", expand(&format!("{choice}{}", &after[1..]), rng))
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect("the setting is a number"))
}

/// Random games from some patterns in turn. Asserts that the check says yes to an eighth of them or more.
fn for_games(seed: u64, count: u64, patterns: &[&str], mut check: impl FnMut(&str, &mut Rng) -> bool) {
    let mut rng = Rng::with_seed(seed + 100 * setting("SGL_SPELLINGS_SEED", 0));
    let count = (count * setting("SGL_SPELLINGS_TIMES", 1)) as usize;
    let games = patterns.iter().cycle().take(count);
    let fruitful = games.filter(|game| check(&format!("{DEFINITIONS}\n{}", expand(game, &mut rng)), &mut rng)).count();
    assert!(8 * fruitful >= count, "only {fruitful} of {count}");
}

/// The heaps of a table that have a number.
fn playable(table: &Value) -> Vec<usize> {
    let cells = table["values"].as_array().unwrap();
    (0..cells.len()).filter(|&heap| cells[heap].is_number()).collect()
}

fn move_queries(heaps: &[usize], rng: &mut Rng) -> String {
    let heaps = rng.choose_multiple(heaps, 8);
    format!(
        "let H = {heaps:?}
         solve g[n] + star(k) for n in H for k in {{0, 1, 2, 5, sg(g[n]) / 2, max(0, sg(g[n]) - 1), sg(g[n]) + 1}}
         solve g[H]
         print winning_moves(g[n] + star(k)), winning_ways(g[n] + star(k)) for n in H for k in 0..4"
    )
}

/// Compares a table, and the moves of some of its heaps. Gives whether the game has a shape.
fn values_and_moves_agree(game: &str, last: usize, rng: &mut Rng) -> bool {
    let run = agree(&format!("{game}\ntable g[0..={last}]"));
    if run.status != 0 || run.stderr.contains(GENERAL) {
        return false;
    }
    let heaps = playable(&json_lines(&run.stdout)[0]);
    agree(&format!("{game}\n{}", move_queries(&heaps, rng))).status == 0
}

#[test]
fn on_one_heap() {
    let games = ["game g { @H }", "game g { @H; @H }", "game g @w { @H@W }", "game g @w { @H; @O@W }"];
    for_games(1, 200, &games, |game, rng| values_and_moves_agree(game, 70, rng));
}

#[test]
fn into_many_heaps() {
    let games = ["game g { @M }", "game g @w { @M; @M@W }"];
    for_games(2, 50, &games, |game, rng| values_and_moves_agree(game, 19, rng));
}

#[test]
fn of_closed_forms() {
    let games = ["game g { @C }", "game g { @C; @C }", "game g { take 1..=2; @C; @C }"];
    for_games(3, 60, &games, |game, rng| values_and_moves_agree(game, 120, rng));
}

#[test]
fn in_misere_play() {
    for_games(4, 60, &["game g { @C }", "game g { take 1..=2; @C }", "game g @w { @O; @O }"], |game, rng| {
        let heaps = playable(&json(&format!("{game}\ntable g[0..14]"), &[])[0]);
        let heaps = rng.choose_multiple(heaps, 5);
        agree(&format!("{game}\nmisere solve g[n] + star(k) for n in {heaps:?} for k in 0..3")).status == 0
    });
}

/// Checks that a period is the least, and starts as early as it can, in a table that shows it twice.
fn assert_period(found: &Value, cells: &[Value], game: &str) {
    let [period, start, saltus] = ["period", "preperiod", "saltus"].map(|key| found[key].as_u64().unwrap() as usize);
    let rise = |period: usize, heap: usize| Some(cells[heap + period].as_i64()? - cells[heap].as_i64()?);
    let holds = |heap: usize| rise(period, heap) == Some(saltus as i64);
    let heaps = start..cells.len().saturating_sub(period);
    assert!(heaps.clone().all(holds), "{game}\n{found}");
    assert!(start == 0 || heaps.is_empty() || !holds(start - 1), "{game}\n{found}: it starts earlier");
    let is_period = |less: usize| heaps.clone().all(|heap| rise(less, heap) == rise(less, start));
    assert!(heaps.len() <= period || !(1..period).any(is_period), "{game}\n{found}: there is a shorter one");
}

/// Whether a period is proven. If so, it must give the values and the moves far past its proof.
fn proof_holds(game: &str, misere: &str, rng: &mut Rng) -> bool {
    let query = format!("{game}\n{misere} period g up to 260");
    let found = json_lines(&agree(&query).stdout).remove(0);
    if found["proven"] != true {
        return false;
    }
    let table = json_lines(&agree(&format!("{query}\n{misere} table g[0..1100]")).stdout).remove(1);
    assert_period(&found, table["values"].as_array().unwrap(), game);
    let [period, start, saltus] = ["period", "preperiod", "saltus"].map(|key| found[key].as_u64().unwrap());
    if let Some(value) = table["values"][start as usize].as_u64().filter(|_| period < 1000) {
        let value_of = if misere.is_empty() { "sg" } else { "misere_sg" };
        let far = json(&format!("{game}\nprint {value_of}(g[{start} + 1e15 * {period}])"), &[]).remove(0);
        assert_eq!(far["values"][0], value + saltus * 10_u64.pow(15), "{game}");
    }
    if misere.is_empty() {
        let heaps: Vec<usize> = playable(&table).into_iter().filter(|&heap| heap < 700).collect();
        agree(&format!("{query}\n{}", move_queries(&heaps, rng)));
    }
    true
}

#[test]
fn with_exceptions_before_a_period() {
    for_games(5, 40, &["game g @w { @O; @O@W }", "game g @w { take @p; @O; @O@W }"], |game, rng| {
        // Three heaps or more would take the plain engine too long.
        !game.contains("leaving 3") && proof_holds(game, "", rng)
    });
}

#[test]
fn with_exceptions_before_an_interval() {
    for_games(6, 30, &["game g @w { @I@W }", "game g @w { @I; @E@W }"], |game, rng| {
        agree(&format!("{game}\ntable g[0..600]"));
        proof_holds(game, "", rng)
    });
}

#[test]
fn with_exceptions_in_misere_play() {
    let games =
        ["game g @w { take @p@x; take @p..=@p + @d@x }", "game g @w { take @p, @p@d; move to @d if n == @p + 3 }"];
    for_games(7, 20, &games, |game, rng| proof_holds(game, "misere", rng));
}

/// Amounts this large leave the plain engine few positions, so it can tell which heaps overflow.
#[test]
fn near_the_end_of_64_bits() {
    let games = [
        "let A = @B\ngame g { move to n - t for t in A..=A + @d@V }",
        "let A = @B\ngame g { take t for t in A..=A + @d@V }",
        "let A = @B\ngame g where @p * n >= 0 { take A..=A + @d }",
    ];
    for_games(8, 60, &games, |game, rng| {
        let heaps = expand("@B - @d, @B + @d, 9223372036854775807 - @d", rng);
        agree(&format!("{game}\nsolve g[n] for n in {{{heaps}}}")).stderr.contains("closed form")
    });
}

/// If all amounts are multiples of `K`, then so many times a heap, and up to `K - 1` more, play like that heap.
#[test]
fn of_wide_intervals() {
    let games = ["take @p * K..=(5 + @d) * K", "take @p * K..", "move to m for m in max(0, n - 9 * K)..=n - @p * K"];
    for_games(9, 15, &games, |rules, rng| {
        let scale = rng.u64(1 << 59..=i64::MAX as u64 / 9);
        let heaps = format!("min(h * K + {}, 9223372036854775807)", rng.u64(..scale).min(i64::MAX as u64 - 9 * scale));
        let wide = json(&format!("let K = {scale}\n{rules}\nprint [sg(main[{heaps}]) for h in 0..=9]"), &[]);
        let narrow = json(&format!("let K = 1\n{rules}\nprint [sg(main[h]) for h in 0..=9]"), &["--engine", "plain"]);
        assert_eq!(wide[0]["values"], narrow[0]["values"], "{rules} with K = {scale}");
        true
    });
}

#[test]
fn on_a_grid() {
    let games = [
        "game g[a, b] { take any from b; @G }",
        "game g[a, b] where a + b >= @d - 2 { take any from b; @G }",
        "game g[a, b] { take any from b; @G; @G }",
    ];
    for_games(10, 120, &games, |game, _| agree(&format!("{game}\ntable g[0..9, 0..11]")).stderr.contains(GRID));
}
