//! Settles, before a file runs, which constant or imported function each name in it means.
//!
//! Left to Rhai, functions would not see the top level, each use of a constant would copy it, and each file would
//! index all that it imports along every path of imports.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::rc::Rc;

use rhai::{
    AST, ASTFlags, BinaryExpr, Dynamic, EvalAltResult, Expr, FnCallExpr, FnCallHashes, FnPtr, Ident,
    ImmutableString, Module, Namespace, ScriptFuncDef, Stmt,
};

use super::api::capture_turn;
use super::constants::{Constant, Lender};
use super::syntax::{Rewrite, block_of, native, statements_of};
use crate::bots::script_file::{import_name, plain_parser};

/// The files that have run, by the names that [`import_name`] gives.
pub type Files = BTreeMap<String, Rc<TopLevel>>;

/// What a file's functions, and the files that import it, can see of it.
pub struct TopLevel {
    /// The name under which the engine has its functions.
    pub module: ImmutableString,
    pub constants: BTreeMap<ImmutableString, Rc<Constant>>,
    imports: Vec<Import>,
}

#[derive(Clone)]
struct Import {
    alias: ImmutableString,
    file: Rc<TopLevel>,
}

impl TopLevel {
    pub fn of(name: &str, program: &AST, files: &Files) -> Self {
        let mut constants = BTreeMap::new();
        for statement in program.statements() {
            if let Stmt::Var(parts, flags, _) = statement
                && flags.contains(ASTFlags::CONSTANT)
            {
                constants.insert(parts.0.name.clone(), Constant::new(&parts.0.name, None));
            }
        }
        let imports = program.statements().iter().filter_map(|it| Import::of(it, files)).collect();
        Self { module: name.replace("::", ":_:").into(), constants, imports }
    }

    /// To an importer, the variables that the file has exported are constants too.
    pub fn add_exports(&mut self, module: &Module) {
        for (name, value) in module.iter_var() {
            self.constants.entry(name.into()).or_insert_with(|| Constant::new(name, Some(value.clone())));
        }
    }
}

impl Import {
    fn of(statement: &Stmt, files: &Files) -> Option<Self> {
        let Stmt::Import(parts, _) = statement else { return None };
        let (Expr::StringConstant(path, _), alias) = &**parts else { return None };
        Some(Self { alias: alias.name.clone(), file: Rc::clone(files.get(&import_name(path)?)?) })
    }

    fn find<'a>(imports: &'a [Self], alias: &str) -> Option<&'a Rc<TopLevel>> {
        imports.iter().rfind(|import| import.alias == alias).map(|import| &import.file)
    }
}

/// A file's statements, with every name settled.
pub struct Linked {
    pub top_level: Vec<Stmt>,
    pub functions: Vec<(Rc<ScriptFuncDef>, Vec<Stmt>)>,
}

pub fn link(program: &AST, own: &TopLevel, files: &Files, lender: &Lender) -> Linked {
    let mut linker = Linker {
        program,
        own,
        files,
        lender,
        visible: Visible::default(),
        closures: BTreeMap::new(),
        pending: Vec::new(),
    };
    for function in program.iter_fn_def().cloned() {
        if function.name.starts_with("anon$") {
            linker.closures.insert(function.name.clone(), function);
        } else {
            linker.pending.push((function, Visible { imports: own.imports.clone(), captured: Vec::new() }));
        }
    }

    let mut top_level = program.statements().to_vec();
    linker.block(&mut top_level);
    for statement in &mut top_level {
        if let Stmt::Var(parts, flags, _) = statement
            && flags.contains(ASTFlags::CONSTANT)
        {
            parts.1 = Rc::clone(&own.constants[&parts.0.name]).defined_as(parts.1.take());
        }
    }

    let mut functions = Vec::new();
    while let Some((function, visible)) = linker.pending.pop() {
        let mut statements = statements_of(&function);
        linker.visible = visible;
        linker.block(&mut statements);
        functions.push((function, statements));
    }
    Linked { top_level, functions }
}

struct Linker<'a> {
    program: &'a AST,
    own: &'a TopLevel,
    files: &'a Files,
    lender: &'a Lender,
    visible: Visible,
    /// A closure waits here until the walk meets it, since only then is it known what it can see.
    closures: BTreeMap<ImmutableString, Rc<ScriptFuncDef>>,
    pending: Vec<(Rc<ScriptFuncDef>, Visible)>,
}

/// What is in scope, besides the local variables. Rhai's parser has given each use of those an index.
#[derive(Default)]
struct Visible {
    /// The innermost last.
    imports: Vec<Import>,
    captured: Vec<ImmutableString>,
}

impl Rewrite for Linker<'_> {
    fn block(&mut self, statements: &mut [Stmt]) {
        if let [Stmt::Share(variables), Stmt::Expr(closure)] = statements
            && let Expr::FnCall(curry, _) = &mut **closure
        {
            self.capture(variables.iter().cloned(), curry);
            statements[0] = Stmt::default();
            return;
        }
        let outer_imports = self.visible.imports.len();
        self.inside_block(statements);
        self.visible.imports.truncate(outer_imports);
    }

    fn statement(&mut self, statement: &mut Stmt) {
        if let Some(import) = Import::of(statement, self.files) {
            self.visible.imports.push(import);
            *statement = Stmt::default();
            return;
        }
        // In plain sight, the optimizer would read a missing field of a constant map as `()`.
        if let Stmt::Var(parts, flags, position) = statement
            && flags.contains(ASTFlags::CONSTANT)
            && matches!(parts.1, Expr::Map(..))
        {
            parts.1 = native(*position, [parts.1.take()], |context, it| context.eval_expression_tree(&it[0]));
        }
        if let Stmt::Assignment(parts) = statement {
            let BinaryExpr { lhs, rhs } = &mut parts.1;
            match root_of(lhs) {
                Expr::ThisPtr(_) => *rhs = unless_this_is_constant(lhs, rhs.take()),
                root @ Expr::Variable(variable, ..) if self.constant(root).is_some() => {
                    *statement = refusal_to_change(variable.1.clone(), root);
                    return;
                }
                _ => {}
            }
        }
        self.inside_statement(statement);
    }

    fn expression(&mut self, expression: &mut Expr) {
        if let Expr::FnCall(call, position) = expression
            && self.only_looks_into_a_constant(call)
        {
            // `key in BOOK` is a call of `contains`, which would be given a copy. A method is not.
            let mut chain = call.args.remove(0);
            call.hashes = FnCallHashes::from_native_only(call.hashes.native());
            call.op_token = None;
            append_to_chain(&mut chain, Expr::MethodCall(call.clone(), *position));
            *expression = chain;
        }
        if let Some(constant) = self.constant(expression) {
            *expression = constant.copied(expression.start_position());
            return;
        }
        match expression {
            Expr::Dot(chain, ..) | Expr::Index(chain, ..) => {
                if let Some(constant) = self.constant(&chain.lhs) {
                    chain.lhs = self.lender.variable_for(constant, chain.lhs.start_position());
                }
            }
            Expr::FnCall(call, _) if call.is_qualified() => {
                let is_nested = call.namespace.path.len() > 1;
                if self.shorten(&mut call.namespace) && is_nested {
                    call.hashes = qualified_hashes(call);
                }
            }
            // It does not exist, and the error should say so.
            Expr::Variable(variable, ..) if !variable.2.is_empty() => _ = self.shorten(&mut variable.2),
            Expr::DynamicConstant(..) => self.meet_closure(expression, Vec::new()),
            _ => {}
        }
        self.inside_expression(expression);
    }
}

impl Linker<'_> {
    /// The constant that the expression names, if it is such a name.
    fn constant(&self, expression: &Expr) -> Option<Rc<Constant>> {
        let Expr::Variable(variable, None, _) = expression else { return None };
        let (None, name, namespace, _) = &**variable else { return None };
        let file = match &namespace.path[..] {
            [] if self.visible.captured.contains(name) => return None,
            [] => self.own,
            [only] if only.name == "global" => self.own,
            _ => self.file_at(namespace)?,
        };
        file.constants.get(name).cloned()
    }

    fn file_at(&self, namespace: &Namespace) -> Option<&TopLevel> {
        let (first, rest) = namespace.path.split_first()?;
        let mut file = Import::find(&self.visible.imports, &first.name)?;
        for alias in rest {
            file = Import::find(&file.imports, &alias.name)?;
        }
        Some(file)
    }

    /// Makes a path of aliases the name of the module that it leads to. Returns whether it leads to one.
    fn shorten(&self, namespace: &mut Namespace) -> bool {
        namespace.index = None;
        let Some(file) = self.file_at(namespace) else { return false };
        namespace.path.truncate(1);
        namespace.path[0].name = file.module.clone();
        true
    }

    fn only_looks_into_a_constant(&self, call: &FnCallExpr) -> bool {
        matches!(call.name.as_str(), "contains" | "len" | "get")
            && !call.is_qualified()
            && call.args.first().is_some_and(|first| self.constant(root_of(first)).is_some())
            && !self.program.iter_fn_def().any(|function| function.name == call.name)
    }

    /// Rhai makes a closure by sharing the `variables` that it mentions, and currying a function with them.
    fn capture(&mut self, variables: impl Iterator<Item = SharedVariable>, curry: &mut FnCallExpr) {
        let (closure, arguments) = curry.args.split_first_mut().expect("it is given the closure");
        let mut captured = Vec::new();
        for (variable, argument) in variables.zip(arguments) {
            if self.constant(argument).is_some() {
                // The closure will read the constant for itself.
                *argument = Expr::default();
            } else {
                captured.push(variable.0.name.clone());
                *argument = captured_variable(variable, argument.take());
            }
        }
        self.meet_closure(closure, captured);
    }

    fn meet_closure(&mut self, literal: &Expr, captured: Vec<ImmutableString>) {
        if let Expr::DynamicConstant(value, _) = literal
            && let Some(closure) =
                value.read_lock::<FnPtr>().and_then(|it| self.closures.remove(it.fn_name()))
        {
            let imports = [&self.own.imports[..], &self.visible.imports].concat();
            self.pending.push((closure, Visible { imports, captured }));
        }
    }
}

/// Its name and its index.
type SharedVariable = (Ident, Option<NonZeroUsize>);

/// What a closure gets for a variable. That is Rhai's own choice, except for a turn.
fn captured_variable(variable: SharedVariable, read: Expr) -> Expr {
    let name = variable.0.name.clone();
    let position = variable.0.pos;
    let share = block_of([Stmt::Share(Box::new([variable].into_iter().collect()))]);
    native(position, [share, read], move |context, inputs| {
        if let Some(turn) = capture_turn(context.scope_mut(), &name) {
            return Ok(turn);
        }
        let _ = context.eval_expression_tree(&inputs[0])?;
        context.eval_expression_tree(&inputs[1])
    })
}

/// `a` in `a.b[c]`, or in just `a`.
fn root_of(expression: &Expr) -> &Expr {
    match expression {
        Expr::Dot(chain, ..) | Expr::Index(chain, ..) => &chain.lhs,
        other => other,
    }
}

/// A chain nests to the right, and `BREAK` marks its end where the last index is itself a chain.
fn append_to_chain(chain: &mut Expr, method: Expr) {
    if let Expr::Dot(parts, flags, _) | Expr::Index(parts, flags, _) = chain {
        if !flags.contains(ASTFlags::BREAK) {
            return append_to_chain(&mut parts.rhs, method);
        }
        flags.remove(ASTFlags::BREAK);
        parts.rhs = dot(parts.rhs.take(), method);
    } else {
        *chain = dot(chain.take(), method);
    }
}

fn dot(lhs: Expr, rhs: Expr) -> Expr {
    let position = rhs.position();
    Expr::Dot(BinaryExpr { lhs, rhs }.into(), ASTFlags::empty(), position)
}

/// The hashes that the call would have after a single alias. Only Rhai's parser can work them out.
fn qualified_hashes(call: &FnCallExpr) -> FnCallHashes {
    let text = format!("alias::{}({})", call.name, "0,".repeat(call.args.len()));
    let parsed = plain_parser().compile_expression(text).expect("it has been parsed before");
    let [Stmt::Expr(only)] = parsed.statements() else { unreachable!("it is one expression") };
    let Expr::FnCall(parsed, _) = &**only else { unreachable!("it is a call") };
    parsed.hashes
}

/// Rhai refuses to change a constant map's field, but would let a new one be added.
fn refusal_to_change(name: ImmutableString, root: &Expr) -> Stmt {
    let position = root.start_position();
    let refuse = native(position, [], move |_, _| {
        Err(EvalAltResult::ErrorAssignmentToConstant(name.to_string(), position).into())
    });
    Stmt::Expr(refuse.into())
}

/// The `value` to assign to `target`, a part of `this`.
fn unless_this_is_constant(target: &Expr, value: Expr) -> Expr {
    let position = target.start_position();
    let is_constant = |this: &Dynamic| this.is_read_only() && (this.is_map() || this.is_array());
    native(position, [value], move |context, inputs| {
        if context.this_ptr().is_some_and(is_constant) {
            return Err(EvalAltResult::ErrorAssignmentToConstant("this".to_owned(), position).into());
        }
        context.eval_expression_tree(&inputs[0])
    })
}
