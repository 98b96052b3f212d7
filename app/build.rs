//! Gives the main thread on Windows the stack that it has on Linux, where the limits on nesting are tested.

const STACK_BYTES: u32 = 8 << 20;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = ["OS", "ENV"].map(|part| std::env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default());
    match target.each_ref().map(String::as_str) {
        ["windows", "msvc"] => println!("cargo::rustc-link-arg-bins=/STACK:{STACK_BYTES}"),
        ["windows", _] => println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK_BYTES}"),
        _ => {}
    }
}
