//! Answers a script's `import`, from the files that were read with it.

use std::rc::Rc;

use rhai::{AST, Engine, EvalAltResult, Expr, Module, ModuleResolver, Position, Stmt};

use super::constants::TopLevels;
use super::convert::Fallible;
use crate::players::script_imports::import_name;

impl ModuleResolver for TopLevels {
    fn resolve(&self, _: &Engine, _: Option<&str>, path: &str, place: Position) -> Fallible<Rc<Module>> {
        let found = import_name(path).and_then(|name| self.get(&name));
        found.ok_or_else(|| EvalAltResult::ErrorModuleNotFound(path.to_owned(), place).into())
    }
}

/// Lets the script's functions use what its top level imports.
pub fn share_imports(engine: &mut Engine, program: &AST, files: &TopLevels) {
    for statement in program.statements() {
        if let Stmt::Import(parts, _) = statement
            && let (Expr::StringConstant(path, _), alias) = &**parts
            && !alias.name.is_empty()
            && let Some(module) = import_name(path).and_then(|name| files.get(&name))
        {
            engine.register_static_module(alias.name.as_str(), module);
        }
    }
}
