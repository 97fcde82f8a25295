//! Writes random specs that use every form of the language.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.0.next_u64() % count as u64) as usize
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }
}

/// A spec whose counts go up to `most`. It need not have any valid input.
pub fn random_spec(seed: u64, most: usize) -> String {
    Writer { dice: Dice::new(seed), names: 0, most }.block(Vec::new(), 0)
}

/// The same with one of the later forms at its end. Stored fingerprints depend on [`random_spec`].
pub fn extended_spec(seed: u64, most: usize) -> String {
    let forms = [
        "1 <= l < r <= 2x1 + 2",
        "repeat 0..3 { a[0..2]: 0..2 } until 0",
        "a[0..3]: -1..1 until 0",
        "s: line(0..5, \"ab \")",
        "p[x1]: 1..99 prime sorted",
        "repeat x1 { u: 1..9 sorted, v: 1..9 distinct }",
        "polygon x1 + 3 convex { u: 0..99, v: 0..99 }",
        "polygon 4 simple { u: 0..3, v: 0..3 }",
        "graph 4, 5 directed reachable path 2 to 3 { u, v }",
        "bag S; repeat x1 { either { 1, u: 1..9 not in S; add u to S } or { 2; remove min from S } }",
    ];
    format!("{}\n{}", random_spec(seed, most), forms.get(seed as usize % 30).unwrap_or(&""))
}

struct Writer {
    dice: Dice,
    names: usize,
    most: usize,
}

impl Writer {
    fn name(&mut self) -> String {
        self.names += 1;
        format!("x{}", self.names)
    }

    fn block(&mut self, mut counts: Vec<String>, depth: usize) -> String {
        let mut lines = Vec::new();
        if counts.is_empty() || self.dice.below(3) == 0 {
            let name = self.name();
            lines.push(format!("{name}: {}..{}", self.dice.below(2), self.most));
            counts.push(name);
        }
        for _ in 0..=self.dice.below(if self.most > 2 { 3 } else { 1 }) {
            lines.push(self.statement(&counts, depth));
        }
        lines.join("\n")
    }

    fn statement(&mut self, counts: &[String], depth: usize) -> String {
        let (n, m) = (self.dice.pick(counts), self.dice.pick(counts));
        let (a, b, most) = (self.name(), self.name(), self.most);
        let top = if most > 2 { self.dice.pick(&["5", "1e9", "10^30"]) } else { "2" };
        let flag = self.dice.pick(&["", "", "sorted", "distinct", "distinct sorted"]);
        let flags = self.dice.pick(&[
            "",
            "simple",
            "simple connected",
            "acyclic",
            "directed simple from 0",
        ]);
        let form = self.dice.below(if depth < 2 { 22 } else { 18 });
        let mut inner = || self.block(counts.to_vec(), depth + 1);
        match form {
            0 => format!("{a}: 1..{n}, {b}: {a}..{n}"),
            1 => format!("{a}[{n}]: -1..{top} {flag}"),
            2 => format!("{a}[{n}-1]: 0..{m} {flag}, {b}: \"yes\" | \"no\""),
            3 => format!("{a}[{n}]: permutation"),
            4 => format!("{a}[{n}-1]: parents from 0"),
            5 => format!("{a}: string({n}, \"ab\")"),
            6 => format!("{a}[{n}]: string(1..2, \"ab\") {flag}"),
            7 => format!("{a}: brackets(2*{n})"),
            8 => format!("{a}: pattern(\"0|[12]a{{0,{most}}}\"), 7"),
            9 => format!("{a}: -0.1..0.1 decimals 1"),
            10 => format!("tree {n} {{ {a}, {b} }}"),
            11 => format!("{a}m: 0..{most}\ngraph {n}, {a}m {flags} {{ {a}, {b} }}"),
            12 => format!("{a}[{n}]: 0..{top} {flag}\nrequire sum({a}) <= {m}*{m}"),
            13 => format!("{a}[{n}]: -2..2\nrequire sum({a}) == {m} || max({a}) < 0"),
            14 => {
                format!("repeat {n} {{ {a}: string({m}, \".S\") }}\nrequire count({a}, \"S\") == 1")
            }
            15 => format!("repeat {n} {{ {a}: 1..{m}, {b}: 1..2 }}\nrequire distinct({a}, {b})"),
            16 => format!("{a}: 0..{top}, {b}: 0..2\nrequire {a} != {b} && ({a} + {n}) % 2 == 0"),
            17 => format!("{a}[{n}*{m}]: 1 | 3"),
            18 => format!("repeat {n} {{\n{}\n}}", inner()),
            19 => format!("repeat {a} in 1..{n} {{ {b}: 1..{a} }}"),
            20 => format!("cases {a}: 1..2 {{\n{}\n}}", inner()),
            _ => format!("either {{ 1\n{}\n}} or {{ 2, {a}: 1..{n} }}", inner()),
        }
    }
}
