//! Another build of a program, with tracing or with sanitizers. Most searches end before they
//! need one, so it is made only on demand, and in the background.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, JoinHandle};

use crate::program::{self, BuildOptions, Program, Source};
use crate::run::Sites;

#[derive(Clone)]
pub(crate) struct SecondBuild(Arc<Shared>);

struct Shared {
    source: Source,
    options: BuildOptions,
    builder: OnceLock<JoinHandle<()>>,
    /// None if the build failed. The search then does without it.
    program: Arc<OnceLock<Option<Program>>>,
    /// The places in the code that all the runs of a traced build have reached.
    sites: Mutex<Sites>,
}

impl SecondBuild {
    /// No traced build exists for a language that cannot be traced.
    pub fn traced(solution: &Source, options: &BuildOptions) -> Option<Self> {
        Some(Self::new(solution.traced()?, BuildOptions { sanitize: false, ..options.clone() }))
    }

    /// No second build is needed if the first build has sanitizers already.
    pub fn sanitized(solution: &Source, options: &BuildOptions) -> Option<Self> {
        let is_new = solution.can_sanitize() && !options.sanitize;
        is_new.then(|| {
            let flags = [&options.flags, solution.hasty_flags()].concat();
            Self::new(solution.clone(), BuildOptions { sanitize: true, flags, ..options.clone() })
        })
    }

    fn new(source: Source, options: BuildOptions) -> Self {
        let (builder, program, sites, is_abandoned) = Default::default();
        let options = BuildOptions { is_abandoned, ..options };
        Self(Shared { source, options, builder, program, sites }.into())
    }

    /// Starts the build on a thread of its own.
    pub fn start(&self) {
        let Shared { source, options, builder, program, .. } = &*self.0;
        builder.get_or_init(|| {
            let (source, options, program) = (source.clone(), options.clone(), program.clone());
            thread::spawn(move || _ = program.set(program::build(&source, &options).ok()))
        });
    }

    /// `None` while the build is unfinished, and `Some(None)` if it has failed.
    pub fn finished(&self) -> Option<Option<&Program>> {
        self.0.program.get().map(Option::as_ref)
    }

    pub fn wait(&self) -> Option<&Program> {
        self.start();
        self.0.program.wait().as_ref()
    }

    pub fn add_sites(&self, sites: Sites) {
        self.0.sites.lock().expect("no worker panicked").merge(sites);
    }

    /// The lines of the source that no traced run has reached, if any run was traced.
    pub fn unreached_lines(&self) -> Option<Vec<usize>> {
        let sites = self.0.sites.lock().expect("no worker panicked");
        if !sites.reached.values().any(|&is_reached| is_reached) {
            return None;
        }
        program::unreached_lines(self.finished()??, &sites)
    }
}

/// A compiler that outlived the search would go on writing to the cache while refute tidies that up.
impl Drop for Shared {
    fn drop(&mut self) {
        self.options.is_abandoned.store(true, Relaxed);
        if let Some(builder) = self.builder.take() {
            _ = builder.join();
        }
    }
}
