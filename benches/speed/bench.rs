//! A folder to measure in, and what every table does there.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

/// How long each search runs.
pub const SECONDS: u32 = 5;

/// A folder with a build cache of its own, so that no earlier run can help or hinder.
pub struct Bench {
    folder: TempDir,
    /// PATH, with the Python that starts quickest ahead of the others.
    search_path: String,
}

impl Bench {
    pub fn new(problem: &str) -> Result<Self> {
        let mut bench = Self { folder: tempfile::tempdir()?, search_path: env::var("PATH")? };
        let own = || Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/programs");
        let programs = env::var_os("BENCH_PROGRAMS").map_or_else(own, PathBuf::from);
        for file in fs::read_dir(programs.join(problem))? {
            let file = file?;
            fs::copy(file.path(), bench.path("").join(file.file_name()))?;
        }
        let python = bench.quickest_python()?;
        bench.shell(&format!(
            "mkdir bin; ln -s '{}' bin/python3; ln -s python3 bin/python",
            python.display()
        ))?;
        bench.search_path.insert_str(0, &format!("{}:", bench.path("bin").display()));
        Ok(bench)
    }

    /// An interpreter that starts slowly would flatter refute, which starts it only once.
    fn quickest_python(&self) -> Result<PathBuf> {
        let mut times = Vec::new();
        for python in which::which_all("python3")? {
            // A version manager's wrapper and a virtual environment's link only stand for one.
            let named = self
                .shell(&format!("'{}' -c 'import sys; print(sys.executable)'", python.display()))?;
            let real = fs::canonicalize(named.trim())?;
            let starts = format!("for i in 1 2 3 4 5; do '{}' -c pass; done", real.display());
            times.push((self.seconds(&starts)?, real));
        }
        Ok(times.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).context("there is no python3")?.1)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// How many `runs` or `cases` a search gets through in a second. It must find nothing.
    pub fn stress(&self, arguments: &str, counter: &str) -> Result<f64> {
        let json =
            self.shell(&format!("refute stress {arguments} --seed 1 --time {SECONDS} --json"))?;
        let json: serde_json::Value = serde_json::from_str(&json)?;
        let number = |key: &str| json[key].as_f64().with_context(|| format!("no {key} in {json}"));
        Ok(number(counter)? / number("seconds")?)
    }

    /// How many inputs the usual stress loop gets through in a second. It must find nothing.
    pub fn shell_loop(&self, sources: [&str; 3]) -> Result<f64> {
        self.rounds_a_second(&Self::round(&self.build_all(sources)?))
    }

    pub fn rounds_a_second(&self, round: &str) -> Result<f64> {
        let start = Instant::now();
        // Bash counts whole seconds, so the loop may stop early; the clock here is exact.
        let inputs = self.shell(&format!(
            "for ((i = 0; SECONDS < {SECONDS}; i++)); do {round}; done; echo $i"
        ))?;
        Ok(inputs.trim().parse::<f64>()? / start.elapsed().as_secs_f64())
    }

    /// The body of that loop, for input number `$i`.
    pub fn round([generator, solution, reference]: &[String; 3]) -> String {
        format!("{generator} $i > in; {solution} < in > out; {reference} < in > ans; cmp out ans")
    }

    pub fn build_all(&self, [first, second, third]: [&str; 3]) -> Result<[String; 3]> {
        Ok([self.build(first)?, self.build(second)?, self.build(third)?])
    }

    /// Compiles a source as a contestant would, and gives the command that runs it.
    pub fn build(&self, source: &str) -> Result<String> {
        let (compiler, command) = match source.rsplit_once('.') {
            Some((name, "cpp")) => (format!("g++ -std=gnu++20 -O2 -o {name}"), format!("./{name}")),
            Some((name, "rs")) => ("rustc --edition 2021 -O".into(), format!("./{name}")),
            Some((name, "java")) => ("javac".into(), format!("java {name}")),
            Some((_, "py")) => return Ok(format!("python3 {source}")),
            Some((_, "js")) => return Ok(format!("node {source}")),
            _ => bail!("there is no rule to build {source}"),
        };
        self.shell(&format!("{compiler} {source}"))?;
        Ok(command)
    }

    /// A program that asks for its process id is forked for each run.
    pub fn prevent_rewinding(&self) -> Result<()> {
        self.shell("sed -i '$a extern \"C\" int getpid(); int process_id = getpid();' *.cpp")
            .map(drop)
    }

    pub fn seconds(&self, script: &str) -> Result<f64> {
        let start = Instant::now();
        self.shell(script)?;
        Ok(start.elapsed().as_secs_f64())
    }

    /// Runs a script and gives its output. Every command in it must succeed.
    pub fn shell(&self, script: &str) -> Result<String> {
        let output = self.bash(script).output().context("cannot start bash")?;
        let [stdout, stderr] =
            [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        ensure!(output.status.success(), "`{script}` failed:\n{stdout}{stderr}");
        Ok(stdout.into_owned())
    }

    /// A Bash script in the folder, where `refute` is the binary under test.
    pub fn bash(&self, script: &str) -> Command {
        let binaries = Path::new(env!("CARGO_BIN_EXE_refute")).with_file_name("");
        let mut bash = Command::new("bash");
        bash.args(["-ec", script])
            .current_dir(self.folder.path())
            .env("PATH", format!("{}:{}", binaries.display(), self.search_path))
            .env("XDG_CACHE_HOME", self.path("cache"))
            // Cargo sets this, and the loader would search it at each start of the loop's programs.
            .env_remove("LD_LIBRARY_PATH")
            .stdin(Stdio::null());
        bash
    }
}
