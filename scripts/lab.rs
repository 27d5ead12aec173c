//! Tunes and measures the built-ins: `cargo run --release --features lab --example lab -- --help`.

fn main() {
    dekabes::lab::main();
}
