//! The built-ins from up to three whole numbers to one. An entry here is all that the checker, the interpreter, flat code
//! and machine code need.

use super::{Builtin, Entry, Gives};
use crate::base::numbers::{self, Number};
use crate::ir::kinds::{Kinds, NUMBER, TRUTH};

/// What is known of all the results of a function.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Results {
    Any,
    Natural,
    /// 1 for true, and 0 for false.
    Truth,
}

struct Definition {
    results: Results,
    /// The cost of a call, where an addition costs 1.
    #[cfg_attr(not(feature = "jit"), expect(dead_code, reason = "only machine code counts it"))]
    cost: u64,
    compute: fn([i64; 3]) -> Number,
}

/// Code that is compiled once for each function, so that it need not choose among them when it runs.
#[cfg(feature = "jit")]
pub(crate) trait Specialise {
    type Output;

    /// The function is [`NumberFunction::ALL`] at this index.
    fn to<const INDEX: usize>() -> Self::Output;
}

macro_rules! number_functions {
    ($($function:ident {
        usage: $usage:literal,
        about: $about:literal,
        example: $expression:literal => $printed:literal,
        results: $results:ident,
        cost: $cost:literal,
        compute: $compute:expr,
    })+) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum NumberFunction {
            $($function),+
        }

        const DEFINITIONS: &[Definition] =
            &[$(Definition { results: Results::$results, cost: $cost, compute: $compute }),+];

        pub(super) const ENTRIES: &[Entry] =
            &[$(entry(NumberFunction::$function, $usage).about($about).example($expression, $printed)),+];

        impl NumberFunction {
            #[cfg(feature = "jit")]
            pub(crate) const ALL: &[Self] = &[$(Self::$function),+];

            /// Arguments that the function does not take are ignored.
            #[inline]
            pub(crate) fn apply(self, arguments: [i64; 3]) -> Number {
                // Each arm calls a constant, so the short functions are inlined.
                match self {
                    $(Self::$function => (const { Self::$function.compute() })(arguments)),+
                }
            }

            #[cfg(feature = "jit")]
            pub(crate) fn specialise<S: Specialise>(self) -> S::Output {
                match self {
                    $(Self::$function => S::to::<{ Self::$function as usize }>()),+
                }
            }
        }
    };
}

number_functions! {
    Abs {
        usage: "abs(n)",
        about: "The absolute value.",
        example: "abs(-7)" => "7",
        results: Natural,
        cost: 1,
        compute: |[n, ..]| numbers::abs(n),
    }
    Min {
        usage: "min(a, b)",
        about: "The lesser of two numbers.",
        example: "min(4, -2)" => "-2",
        results: Any,
        cost: 1,
        compute: |[a, b, _]| Ok(a.min(b)),
    }
    Max {
        usage: "max(a, b)",
        about: "The greater of two numbers.",
        example: "max(4, -2)" => "4",
        results: Any,
        cost: 1,
        compute: |[a, b, _]| Ok(a.max(b)),
    }
    Gcd {
        usage: "gcd(a, b)",
        about: "The greatest common divisor.",
        example: "gcd(12, 18)" => "6",
        results: Natural,
        cost: 288,
        compute: |[a, b, _]| numbers::gcd(a, b),
    }
    Lcm {
        usage: "lcm(a, b)",
        about: "The least common multiple.",
        example: "lcm(4, 6)" => "12",
        results: Natural,
        cost: 192,
        compute: |[a, b, _]| numbers::lcm(a, b),
    }
    Isqrt {
        usage: "isqrt(n)",
        about: "The square root, rounded down.",
        example: "isqrt(24)" => "4",
        results: Natural,
        cost: 24,
        compute: |[n, ..]| numbers::isqrt(n),
    }
    Ilog2 {
        usage: "ilog2(n)",
        about: "The binary logarithm, rounded down.",
        example: "ilog2(1000)" => "9",
        results: Natural,
        cost: 1,
        compute: |[n, ..]| numbers::ilog2(n),
    }
    Popcount {
        usage: "popcount(n)",
        about: "The number of one bits.",
        example: "popcount(0b1011)" => "3",
        results: Natural,
        cost: 1,
        compute: |[n, ..]| numbers::popcount(n),
    }
    Ctz {
        usage: "ctz(n)",
        about: "The number of trailing zero bits.",
        example: "ctz(0b1100)" => "2",
        results: Natural,
        cost: 1,
        compute: |[n, ..]| numbers::ctz(n),
    }
    Factorial {
        usage: "factorial(n)",
        about: "n!",
        example: "factorial(5)" => "120",
        results: Natural,
        cost: 48,
        compute: |[n, ..]| numbers::factorial(n),
    }
    Binomial {
        usage: "binomial(n, k)",
        about: "n choose k.",
        example: "binomial(5, 2)" => "10",
        results: Natural,
        cost: 512,
        compute: |[n, k, _]| numbers::binomial(n, k),
    }
    Powmod {
        usage: "powmod(base, exponent, modulus)",
        about: "A modular power, without overflow.",
        example: "powmod(2, 10, 1000)" => "24",
        results: Natural,
        cost: 1024,
        compute: |[base, exponent, modulus]| numbers::powmod(base, exponent, modulus),
    }
    Nimmul {
        usage: "nimmul(a, b)",
        about: "The nim product.",
        example: "nimmul(2, 2)" => "3",
        results: Natural,
        cost: 512,
        compute: |[a, b, _]| numbers::nimmul(a, b),
    }
    IsPrime {
        usage: "is_prime(n)",
        about: "Whether `n` is prime.",
        example: "is_prime(91)" => "false",
        results: Truth,
        cost: 16,
        compute: |[n, ..]| Ok(numbers::is_prime(n).into()),
    }
}

impl NumberFunction {
    const fn definition(self) -> &'static Definition {
        &DEFINITIONS[self as usize]
    }

    pub(crate) const fn compute(self) -> fn([i64; 3]) -> Number {
        self.definition().compute
    }

    pub(crate) fn name(self) -> &'static str {
        ENTRIES[self as usize].name()
    }

    #[inline]
    pub(crate) const fn gives_truth(self) -> bool {
        matches!(self.definition().results, Results::Truth)
    }

    #[cfg(feature = "jit")]
    pub(crate) fn results(self) -> Results {
        self.definition().results
    }

    #[cfg(feature = "jit")]
    pub(crate) fn cost(self) -> u64 {
        self.definition().cost
    }
}

const fn entry(function: NumberFunction, usage: &'static str) -> Entry {
    let gives = if function.gives_truth() { TRUTH } else { NUMBER };
    Entry::function(usage, Builtin::Number(function), parameters(usage), Gives::One(gives))
}

/// A number for each parameter that the usage shows. A fourth does not compile.
const fn parameters(usage: &str) -> &'static [Kinds] {
    let mut count = 1;
    let mut rest = usage.as_bytes();
    while let [byte, after @ ..] = rest {
        count += (*byte == b',') as usize;
        rest = after;
    }
    [NUMBER; 3].split_at(count).0
}
