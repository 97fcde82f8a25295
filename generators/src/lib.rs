//! An input spec language that generates, validates, enumerates and minimises contest inputs.
//!
//! ```
//! use refute_generators::{Generator, Spec, Strictness};
//!
//! let spec = Spec::parse("n: 1..5\na[n]: 1..100 sorted")?;
//! let input = Generator::new(&spec).generate(7, 0, None)?;
//! assert!(spec.validate(&input.text, Strictness::Strict).is_ok());
//! # Ok::<(), refute_generators::SpecError>(())
//! ```
//!
//! Only what this example uses is stable. The other items serve refute, and change with it.

// `format` may use `inputs`, and all may use `language`.
mod format;
mod inputs;
mod language;
mod starter;

pub use format::{
    Below, Code, Evidence, Format, FormatSearch, Judging, Language, Open, Origin, Sample,
    SeveralAnswers, Statement, expand_loop_macros,
};
pub use inputs::coverage::Coverage;
pub use inputs::edit::{Edit, Editor, Mutator, Parents, Repair};
pub use inputs::enumerate::Enumerator;
pub use inputs::figure::{Column, Figure, Grid, Network, Shape};
pub use inputs::generate::{Aim, Generator};
pub use inputs::input::Input;
pub use inputs::narrow::{Choice, Narrowing};
pub use inputs::palette::Palette;
pub use inputs::plan;
pub use inputs::search::{Gauge, Gauges, Size, Sweep};
pub use language::error::{Place, SpecError};
pub use language::read::{InputError, Reading, Strictness};
pub use language::spec::Spec;
pub use language::walk::Extent;
pub use starter::{NOT_FILLED_IN, Starter};
