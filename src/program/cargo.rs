//! The dependencies of a Rust source that lies in a Cargo project.
//!
//! Cargo builds only those that the source names. rustc then builds the source itself as it would
//! any other, which keeps warm starts and the traced build.

use std::ffi::OsString;
use std::path::{Path, PathBuf, absolute};
use std::{env, fs};

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;

use super::recipe::Recipe;
use super::{access, includes, tool};
use crate::cache::Area;
use crate::changes;

const MANIFEST: &str = "Cargo.toml";

/// What rustc needs in order to use them.
pub struct Dependencies {
    pub flags: Vec<OsString>,
    /// Holds the libraries.
    pub folder: PathBuf,
}

/// The parts that matter here of what `cargo metadata` prints.
#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    resolve: Resolve,
    workspace_root: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    edition: String,
    manifest_path: PathBuf,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

#[derive(Deserialize)]
struct Resolve {
    root: String,
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    deps: Vec<Library>,
}

/// A crate by the name that the source knows it by, and its package.
#[derive(Clone, Deserialize)]
struct Library {
    name: String,
    pkg: String,
}

/// One line of what `cargo build` prints.
#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    target: Target,
    filenames: Vec<PathBuf>,
}

/// Builds the crates that `source` uses, if there are any. Their build scripts run in the sandbox
/// if `is_sandboxed`.
pub fn dependencies(source: &Path, is_sandboxed: bool) -> Result<Option<Dependencies>> {
    let (source, code) = (absolute(source)?, includes::text_of(source));
    let manifests = source.ancestors().skip(1).map(|folder| folder.join(MANIFEST));
    let Some(manifest) = manifests.into_iter().find(|it| it.is_file()) else { return Ok(None) };
    // Asking Cargo takes a while, and may fail for reasons that are nothing to this source.
    if !crate_names(&manifest).iter().any(|name| names_crate(&code, name)) {
        return Ok(None);
    }
    changes::depend_on(&manifest);
    let context = || format!("cannot build the dependencies in {}", manifest.display());
    build(&manifest, &code, is_sandboxed).with_context(context).map(Some)
}

/// The names of the package and of its dependencies.
fn crate_names(manifest: &Path) -> Vec<String> {
    let table: toml::Table = toml::from_str(&includes::text_of(manifest)).unwrap_or_default();
    let listed = table.get("dependencies").and_then(toml::Value::as_table).into_iter();
    let own = ["package", "lib"].map(|key| table.get(key)?.get("name")?.as_str());
    let names =
        listed.flat_map(|it| it.keys().map(String::as_str)).chain(own.into_iter().flatten());
    // A package such as `ac-library-rs` tends to leave the ending out of its crate's name.
    names.flat_map(|it| [it, it.trim_end_matches("-rs")]).map(|it| it.replace('-', "_")).collect()
}

fn names_crate(code: &str, name: &str) -> bool {
    code.match_indices(name).any(|(at, _)| {
        let (before, after) = (&code[..at], &code[at + name.len()..]);
        !before.ends_with(|c: char| c.is_alphanumeric() || c == '_')
            && (after.starts_with("::") || before.ends_with("crate ") || before.ends_with("use "))
    })
}

fn build(manifest: &Path, code: &str, is_sandboxed: bool) -> Result<Dependencies> {
    let cargo = which::which("cargo").context("that needs cargo on PATH")?;
    let words = |args: &[&str]| {
        let place = ["--quiet".into(), "--manifest-path".into(), manifest.into()];
        Vec::<OsString>::from_iter(args.iter().map(Into::into).chain(place))
    };
    let call = |program: &Path, args, sandbox| {
        tool::call_patiently(program, args, sandbox)?.output().map_err(|why| anyhow!(why))
    };
    // This downloads what is missing, so it cannot be confined. Cargo takes its settings, which may
    // name programs, from the current folder, and for a stranger's project that must be another one.
    let start = if is_sandboxed { r#"cd / && exec "$0" "$@""# } else { r#"exec "$0" "$@""# };
    let shell = vec!["-c".into(), start.into(), cargo.clone().into()];
    let asked = [shell, words(&["metadata", "--format-version=1"])].concat();
    let metadata: Metadata = serde_json::from_str(&call("/bin/sh".as_ref(), asked, None)?)?;
    let Resolve { root, nodes } = &metadata.resolve;
    let own = metadata.packages.iter().find(|it| it.id == *root).context("it has no package")?;
    let own_library = own.targets.iter().filter(|it| it.is_library());
    let own_library = own_library.map(|it| Library { name: it.name.clone(), pkg: root.clone() });
    let listed = nodes.iter().filter(|it| it.id == *root).flat_map(|it| it.deps.iter().cloned());
    let used = Vec::from_iter(listed.chain(own_library).filter(|it| names_crate(code, &it.name)));

    let key = Recipe::default().add(&metadata.workspace_root).add(is_sandboxed.to_string()).key();
    let folder = Area::Builds.claim(key)?;
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let mut flags = vec![format!("--edition={}", own.edition).into()];
    if used.is_empty() {
        return Ok(Dependencies { flags, folder });
    }
    let sandbox = is_sandboxed.then(|| {
        let rustc = which::which("rustc").into_iter().flat_map(|it| access::installation(&it));
        access::toolchain(&cargo).reading(rustc).reading(metadata.sources()).writing([&folder])
    });
    let packages = used.iter().map(|it| format!("--package={}", it.pkg).into());
    let more = packages.chain(["--target-dir".into(), folder.clone().into()]).collect();
    let args = [
        "build",
        "--lib",
        "--release",
        "--frozen",
        "--message-format=json-render-diagnostics",
        // The source is built with rustc's usual settings, which the libraries have to match.
        "--config=profile.release.lto=false",
        "--config=profile.release.panic='unwind'",
    ];
    let printed = call(&cargo, [words(&args), more].concat(), sandbox)?;
    let built = printed.lines().filter_map(|line| serde_json::from_str::<Artifact>(line).ok());
    let built = Vec::from_iter(built.filter(|it| it.target.is_library()));
    for Library { name, pkg } in &used {
        let artifact = built.iter().rfind(|it| it.package_id == *pkg);
        let file = artifact.and_then(|it| it.filenames.first());
        let file = file.with_context(|| format!("cargo made no library for {name}"))?;
        flags.push(OsString::from_iter([format!("--extern={name}=").as_ref(), file.as_os_str()]));
    }
    flags.push(OsString::from_iter([
        "-Ldependency=".into(),
        folder.join("release/deps").into_os_string(),
    ]));
    Ok(Dependencies { flags, folder })
}

impl Target {
    fn is_library(&self) -> bool {
        self.kind.iter().any(|it| ["lib", "rlib", "proc-macro"].contains(&it.as_str()))
    }
}

impl Metadata {
    /// What Cargo has to read: the packages, its downloads and its settings, but no credentials.
    fn sources(&self) -> Vec<PathBuf> {
        let usual = env::home_dir().unwrap_or_default().join(".cargo");
        let home = env::var_os("CARGO_HOME").map_or(usual, Into::into);
        let here = env::current_dir().unwrap_or_default();
        let settings = here.ancestors().map(|it| it.join(".cargo")).chain([home.clone()]);
        let packages = self.packages.iter().map(|it| it.manifest_path.with_file_name(""));
        (settings.flat_map(|it| ["config", "config.toml"].map(|name| it.join(name))))
            .chain(["registry", "git"].map(|name| home.join(name)))
            .chain([MANIFEST, "Cargo.lock"].map(|name| self.workspace_root.join(name)))
            .chain(packages)
            .collect()
    }
}
