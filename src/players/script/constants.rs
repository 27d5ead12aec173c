//! A script's top-level constants: which of them are options, and how its functions see them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use rhai::{AST, ASTFlags, Dynamic, Engine, Expr, Module, Scope, Stmt, Token};

use super::api::ScriptTurn;
use crate::protocol::{BotOptions, OptionValue};

/// Gives the constants with literal values the values in `options`, and returns what each of them now has.
pub fn apply_options(program: &AST, options: &BotOptions) -> (AST, BotOptions) {
    let (mut statements, mut values) = (program.statements().to_vec(), BotOptions::new());
    for statement in &mut statements {
        if let Stmt::Var(parts, flags, _) = statement
            && flags.contains(ASTFlags::CONSTANT)
            && let Some(written) = literal(&parts.1)
        {
            let (name, place) = (parts.0.name.to_string(), parts.1.position());
            let value = options.get(&name).cloned().unwrap_or(written);
            parts.1 = match &value {
                OptionValue::Boolean(value) => Expr::BoolConstant(*value, place),
                OptionValue::Integer(value) => Expr::IntegerConstant(*value, place),
                OptionValue::Float(value) => Expr::FloatConstant((*value).into(), place),
                OptionValue::String(value) => Expr::StringConstant(value.into(), place),
            };
            values.insert(name, value);
        }
    }
    (AST::new(statements, Rc::clone(program.shared_lib())), values)
}

fn literal(expression: &Expr) -> Option<OptionValue> {
    Some(match expression {
        Expr::BoolConstant(value, _) => OptionValue::Boolean(*value),
        Expr::IntegerConstant(value, _) => OptionValue::Integer(*value),
        Expr::FloatConstant(value, _) if value.is_finite() => OptionValue::Float(**value),
        Expr::StringConstant(value, _) => OptionValue::String(value.to_string()),
        _ => return None,
    })
}

/// The same imported file, with all of its constants exported.
pub fn export_constants(program: &AST) -> AST {
    let mut statements = program.statements().to_vec();
    for statement in &mut statements {
        if let Stmt::Var(_, flags, _) = statement
            && flags.contains(ASTFlags::CONSTANT)
        {
            flags.insert(ASTFlags::EXPORTED);
        }
    }
    AST::new(statements, Rc::clone(program.shared_lib()))
}

/// What `global` is renamed to in a script that has imports, in whose files `global` must keep Rhai's own meaning.
pub const OWN_GLOBAL: &str = "global of the script";

pub fn rename_global(parser: &mut Engine) {
    #[allow(deprecated, reason = "Rhai's mark for an API that may change; it is not going away")]
    parser.on_parse_token(|token, _, _| match token {
        Token::Identifier(name) if *name == "global" => Token::Identifier(Box::new(OWN_GLOBAL.into())),
        other => other,
    });
}

/// The top level of each file that has been run, by its import's name. The script's own has the empty name.
#[derive(Clone, Default)]
pub struct TopLevels(Rc<RefCell<BTreeMap<String, Rc<Module>>>>);

impl TopLevels {
    pub fn add(&self, name: &str, module: Rc<Module>) {
        self.0.borrow_mut().insert(name.to_owned(), module);
    }

    pub fn get(&self, name: &str) -> Option<Rc<Module>> {
        self.0.borrow().get(name).cloned()
    }

    /// Whether any file has a constant of which `is_so` is true.
    pub fn any_constant(&self, is_so: impl Fn(&Dynamic) -> bool) -> bool {
        self.0.borrow().values().any(|file| file.iter_var().any(|(_, value)| is_so(value)))
    }

    /// Rhai functions cannot see the top level, so the script's constants become a module that they can.
    pub fn share_own(&self, engine: &mut Engine, top_level: &Scope, namespace: &str) {
        let mut constants = Module::new();
        for (name, _, value) in top_level.iter().filter(|&(_, is_constant, _)| is_constant) {
            constants.set_var(name, value);
        }
        constants.build_index();
        let constants = Rc::new(constants);
        engine
            .register_global_module(Rc::clone(&constants))
            .register_static_module(namespace, Rc::clone(&constants));
        self.add("", constants);
    }

    /// Looks up each variable that is not in scope among the constants of its own file. That slows every variable.
    pub fn resolve_variables(&self, engine: &mut Engine) {
        let files = self.clone();
        // A closure captures from the scope or a resolver, never from a module. And what it captures from the
        // scope is locked in a chain like `turn.legal.map(|m| score(turn, m))`, so the turn is resolved too.
        #[allow(deprecated, reason = "Rhai's mark for an API that may change; it is not going away")]
        engine.on_var(move |name, _, context| {
            Ok(match context.scope().get(name) {
                Some(value) => (!value.is_shared() && value.is::<ScriptTurn>()).then(|| value.clone()),
                None => files.get(context.source().unwrap_or_default()).and_then(|file| file.get_var(name)),
            })
        });
    }
}
