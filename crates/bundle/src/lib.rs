//! Runs an npm build from a Cargo build script, so that `cargo build` alone makes a whole program.

use std::{fs, path::Path, process::Command};

/// Runs the `build` script of the npm workspace in `package`, a path from the repository's root,
/// and has Cargo do so again when one of `inputs`, paths from that workspace, changes.
///
/// # Panics
///
/// If npm is missing or fails, which is how a build script reports an error.
pub fn build(package: &str, inputs: &[&str], args: &[&str]) {
    let root =
        Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is in crates/");
    for input in inputs {
        println!("cargo::rerun-if-changed={}", root.join(package).join(input).display());
    }
    println!("cargo::rerun-if-changed={}", root.join("package-lock.json").display());
    install(root);
    npm(root, &[&["run", "build", "--workspace", package, "--"], args].concat());
}

fn install(root: &Path) {
    // Cargo runs build scripts side by side, and they share one node_modules.
    let _turn = fs::create_dir_all(root.join(".tools"))
        .and_then(|()| fs::File::create(root.join(".tools/npm.lock")))
        .and_then(|file| file.lock().map(|()| file))
        .expect("the repository can be written to");
    let modified = |name: &str| fs::metadata(root.join(name)).and_then(|file| file.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        npm(root, &["ci", "--include=dev", "--no-audit", "--no-fund"]);
    }
}

fn npm(root: &Path, args: &[&str]) {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let status =
        Command::new(program).args(args).current_dir(root).stdout(std::io::stderr()).status();
    let status = status.unwrap_or_else(|error| {
        panic!("Cannot run npm ({error}). Install Node.js 20.19 or later.")
    });
    assert!(status.success(), "`npm {}` failed", args.join(" "));
}
