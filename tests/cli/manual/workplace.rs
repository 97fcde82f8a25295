//! A folder with the files that the manual's examples name. They are all for one problem, the
//! largest sum of a non-empty subarray.

use std::fs;
use std::path::Path;

use super::page::ROOT;
use crate::common::Folder;

const FAST: &str = r#"#include <cstdio>
int main() {
    long long best = -2e9, here = 0, x;
    for (scanf("%*d"); scanf("%lld", &x) == 1; best = here > best ? here : best)
        here = here > 0 ? here + x : x;
    printf("%lld\n", best);
}"#;

const PYTHON: &str = "n, a = int(input()), list(map(int, input().split()))
print(max(sum(a[l:r + 1]) for r in range(n) for l in range(r + 1)))";

const PERL: &str = "<>; $best = -2e9;
for (split ' ', <>) { $here = $here > 0 ? $here + $_ : $_; $best = $here if $here > $best }
print $best;";

const KATTIS_CHECKER: &str = "import sys\nsys.exit(42 if sys.stdin.read().split() == open(sys.argv[2]).read().split() else 43)";

const MIXED: &str = "4\n2 -1 3 -9\n";
const NEGATIVE: &str = "6\n-31 -4 -15 -92 -65 -35\n";

const FILES: &[(&str, &str)] = &[
    ("input.spec", "n: 1..2e5\na[n]: -1e9..1e9\n"),
    ("fast.cpp", FAST),
    ("sol.pl", PERL),
    ("validate.py", KATTIS_CHECKER),
    ("submissions/ann.py", PYTHON),
    ("samples/1.in", MIXED),
    ("samples/1.ans", "4\n"),
    ("official/1.in", MIXED),
    ("official/1.ans", "4\n"),
    ("official/2.in", NEGATIVE),
    ("official/2.ans", "-4\n"),
    ("extra/tricky.in", NEGATIVE),
    ("test17.in", NEGATIVE),
    ("1.in", MIXED),
    ("1.ans", "4\n"),
    ("mine.out", "4\n"),
];

/// Folders of the repository, and where their files go.
const COPIES: [(&str, &str); 4] = [
    ("examples/max-subarray", "."),
    ("examples/max-subarray", "examples/max-subarray"),
    ("examples/from-statement", "examples/from-statement"),
    ("solutions/first-chess", "solutions/first-chess"),
];

pub fn workplace() -> Folder {
    let folder = Folder::with(FILES);
    for (from, to) in COPIES {
        let paths = fs::read_dir(Path::new(ROOT).join(from)).unwrap().map(|it| it.unwrap().path());
        for path in paths.filter(|path| path.is_file()) {
            let name = path.file_name().unwrap().display();
            folder.write(&format!("{to}/{name}"), fs::read(&path).unwrap());
        }
    }
    folder.write("submissions/bob.cpp", folder.read("sol.cpp"));
    folder
}
