//! Runs the tests' bots, on any system: `puppet FILE ARGUMENT...`.
//!
//! Such a file is Rhai, but it is a program and no script of the referee's: it has its own streams, files and children,
//! and so can misbehave in any way. Its arguments are `ARGS`, and the first, or else "", is `WAY`.

mod speech;
mod system;

use rhai::{Array, Dynamic, Engine, Scope};

fn main() {
    let mut words = std::env::args().skip(1);
    let file = words.next().expect("a file is named");
    let arguments: Vec<String> = words.collect();
    let mut engine = Engine::new();
    engine.set_max_expr_depths(0, 0);
    speech::register(&mut engine);
    system::register(&mut engine);
    let mut scope = Scope::new();
    scope.push_constant("FILE", file.clone());
    scope.push_constant("WAY", arguments.first().cloned().unwrap_or_default());
    scope.push_constant("ARGS", arguments.into_iter().map(Dynamic::from).collect::<Array>());
    if let Err(error) = engine.run_file_with_scope(&mut scope, file.into()) {
        eprintln!("{error}");
        std::process::exit(1);
    }
}
