fn main() {
    let out_dir = std::env::var("OUT_DIR").expect("Cargo sets this");
    reins_bundle::build(
        "crates/browser/page",
        &["src", "package.json"],
        &[&format!("--outdir={out_dir}")],
    );
}
