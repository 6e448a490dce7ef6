//! Writes random terms and games.

use fastrand::Rng;

pub(super) struct Writer {
    pub random: Rng,
    pub names: Vec<&'static str>,
}

impl Writer {
    pub(super) fn new(seed: u64, names: &[&'static str]) -> Self {
        Self { random: Rng::with_seed(seed), names: names.to_vec() }
    }

    /// One of the templates, with a random number for each `N`, truth value for each `T`, name for each `V` and
    /// constant for each `C`.
    pub(super) fn fill(&mut self, templates: &[&str], depth: u32) -> String {
        let template = templates[self.random.usize(..templates.len())];
        let filled = template.chars().map(|symbol| match symbol {
            'N' => self.number(depth.saturating_sub(1)),
            'T' => self.truth(depth.saturating_sub(1)),
            'V' => self.names[self.random.usize(..self.names.len())].to_string(),
            'C' => self.random.u8(1..7).to_string(),
            _ => symbol.to_string(),
        });
        filled.collect()
    }

    /// It may be negative, and may fail.
    pub(super) fn number(&mut self, depth: u32) -> String {
        const COMPOUND: &[&str] = &[
            "V",
            "(N + N)",
            "(N - N)",
            "(N - C)",
            "(C * N)",
            "(N / C)",
            "(N % C)",
            "(N / -C)",
            "(N % -C)",
            "(-N)",
            "(N xor N)",
            "(N & N)",
            "(N | N)",
            "(N >> 1)",
            "(N << V % 3)",
            "((N >> C) & 1)",
            "(N % 128)",
            "min(N, N)",
            "max(N, N)",
            "abs(N)",
            "gcd(N, C)",
            "(if T then N else N)",
            "(V % 3 * N)",
            "(N / (V % 3))",
            "(N % (V % 3 + 1))",
            "[3, -1, 4, 0][N % 4]",
            "[2, 7, 1][N]",
            "(ctz(N) % 3)",
            "(2 ** ilog2(V + 1))",
            "(popcount(N) % 2)",
            "(2 ** (ctz(V + 1) - 1))",
            "(2 ** min(ctz(V + 1), 2))",
            "isqrt(N % 9)",
            "sum([i * V for i in 1..=3 if T])",
            "max([i for i in 0..=N if i % C == 0])",
            "nimsum([N, N, C])",
            "max(digits(V, 3))",
            "(sum(digits(N, 3)) % C)",
            "(1 << (if V == 0 then C else ilog2(V)))",
        ];
        self.fill(if depth == 0 { &["V", "V", "C"] } else { COMPOUND }, depth)
    }

    pub(super) fn truth(&mut self, depth: u32) -> String {
        const COMPOUND: &[&str] = &[
            "(N < N)",
            "(N == N)",
            "(N != N)",
            "(N >= N)",
            "(T and T)",
            "(T or T)",
            "(not T)",
            "(N in {1, 4, -2, 9})",
            "(N in powers(2))",
            "(N in powers(3))",
            "(N in powers(4))",
            "(N in fibonacci)",
            "(N in 2.. step C)",
            "any([i + i == N for i in N..N])",
            "all([i % 5 != 4 for i in N..=N step C])",
            "(popcount(V) > C - 3)",
            "(ctz(V + 1) < ilog2(V + 1) - 1)",
            "(ilog2(N) == V % 4)",
            "is_prime(N % 12)",
            "(0 in digits(V, 2))",
            "any([2 ** i == N for i in 1..=ilog2(V + 1)])",
        ];
        self.fill(if depth == 0 { &["(V % C == 0)", "(V > C)", "(V < V + C - 3)"] } else { COMPOUND }, depth)
    }

    /// Wild rules may fail, and need not end.
    pub(super) fn game(&mut self, is_wild: bool) -> String {
        const HEAP: &[&str] = &[
            "take C",
            "take C, C",
            "take C if T",
            "take 1..=C",
            "take C.. step C",
            "take any",
            "take powers(2)",
            "take powers(3)",
            "take 1..=n / C",
            "take (n + 1) / 2..=n",
            "take C leaving 0..=2 heaps",
            "move to nothing",
            "split into 2 heaps",
            "take C leaving 3 heaps",
            "take C leaving 0..=3 heaps",
            "split into 2 equal heaps",
            "move to star(C) if T",
            "take k for k in 1..=n if k not in {C, C}",
            "move to other[n / 2]",
            "move to n / 2 if n > 0",
            "take C if n > 1C0",
            "win if n == C",
            "take C leaving 2 unequal heaps",
            "move to n + 1 if n < 1C",
            "take 2 ** i for i in 0..=ilog2(n) if n >> i & 1 == 1",
            "move to n % 3 * self[n - C] + star(1) if n > 6",
        ];
        const PLANE: &[&str] = &[
            "take C",
            "take any",
            "take any from both heaps equally",
            "take C from a",
            "take 1..=C from b",
            "move to self[a - C, b - C]",
            "move to self[a - 1, b + C]",
            "move to self[b, a] if a > b",
            "win if a == C",
            "move to self[a - k, b + k] for k in 1..=a",
            "take C from both heaps equally",
            "take any from a if T",
            "move to other[a] if b == 0",
            "move to self[a - k, 2 * k] for k in 1..=min(a, b)",
        ];
        const WILD_HEAP: &[&str] = &[
            "take N",
            "take N..=N if T",
            "move to N",
            "move to self[N] + other[N]",
            "move to N * self[N]",
            "win if T",
            "move to self[i] + star(N) for i in N..N step C",
            "take N leaving 2 heaps",
            "take N leaving 3 unequal heaps",
            "move to sum([self[N - i] for i in [1, 2] if T])",
            "move to if T then nothing else self[N]",
        ];
        const WILD_PLANE: &[&str] =
            &["move to self[N, N] if T", "take N from a", "move to self[i, N] for i in N..=N", "win if T"];
        let is_heap = self.random.u8(..3) > 0;
        self.names = if is_heap { vec!["n"] } else { vec!["a", "b"] };
        let templates = match (is_wild, is_heap) {
            (false, true) => HEAP,
            (false, false) => PLANE,
            (true, true) => WILD_HEAP,
            (true, false) => WILD_PLANE,
        };
        let depth = if is_wild { 3 } else { 1 };
        let rules: Vec<String> = (0..self.random.u8(1..4)).map(|_| self.fill(templates, depth)).collect();
        let condition = self.fill(&["", "", "", "where not T"], depth);
        format!(
            "game other {{ take 1, 2 }}\ngame g[{}] {condition} {{\n{}\n}}\n",
            self.names.join(", "),
            rules.join("\n")
        )
    }
}
