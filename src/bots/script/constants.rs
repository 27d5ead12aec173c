//! The values of top-level constants, kept so that reading a part of one copies only that part.

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::rc::Rc;

use rhai::{Dynamic, Engine, EvalAltResult, Expr, ImmutableString, Namespace, Position};

use super::convert::Fallible;
use super::syntax::native;

/// A variable's index is its depth in the scope, which is far less than this. From here up, it names a constant.
const FIRST_INDEX: usize = 1 << 24;

pub struct Constant {
    name: ImmutableString,
    /// `None` until the top level has reached it.
    value: RefCell<Option<Dynamic>>,
    /// Read-only copies. Rhai locks one while it is in use, so `W.map(|x| W[x])` needs two.
    copies: RefCell<Vec<Rc<RefCell<Dynamic>>>>,
}

impl Constant {
    pub fn new(name: &str, value: Option<Dynamic>) -> Rc<Self> {
        Rc::new(Self { name: name.into(), value: RefCell::new(value), copies: RefCell::default() })
    }

    pub fn is_such_that(&self, is_so: impl Fn(&Dynamic) -> bool) -> bool {
        self.value.borrow().as_ref().is_some_and(is_so)
    }

    /// An expression that evaluates `value`, and makes that the constant's.
    pub fn defined_as(self: Rc<Self>, value: Expr) -> Expr {
        native(value.start_position(), [value], move |context, inputs| {
            let value = context.eval_expression_tree(&inputs[0])?.flatten();
            self.value.replace(Some(value.clone()));
            self.copies.take();
            Ok(value)
        })
    }

    /// An expression that gives a copy of the whole value.
    pub fn copied(self: Rc<Self>, position: Position) -> Expr {
        native(position, [], move |_, _| self.copy(position))
    }

    fn copy(&self, position: Position) -> Fallible<Dynamic> {
        let undefined = || EvalAltResult::ErrorVariableNotFound(self.name.to_string(), position).into();
        self.value.borrow().clone().ok_or_else(undefined)
    }

    fn lend(&self) -> Fallible<Dynamic> {
        let mut copies = self.copies.borrow_mut();
        if let Some(idle) = copies.iter().find(|copy| Rc::strong_count(copy) == 1) {
            return Ok(Rc::clone(idle).into());
        }
        let copy = Rc::new(RefCell::new(self.copy(Position::NONE)?.into_read_only()));
        copies.push(Rc::clone(&copy));
        Ok(copy.into())
    }
}

/// The constants that begin a chain such as `W[i].len()`. Rhai copies whatever begins one, unless it is a variable.
#[derive(Clone, Default)]
pub struct Lender(Rc<RefCell<Vec<Rc<Constant>>>>);

impl Lender {
    /// A variable that stands for the constant.
    pub fn variable_for(&self, constant: Rc<Constant>, position: Position) -> Expr {
        let mut lent = self.0.borrow_mut();
        let index = NonZeroUsize::new(FIRST_INDEX + lent.len());
        // The optimizer knows variables by name, and must not take this for a local one.
        let name = format!("global::{}", constant.name).into();
        lent.push(constant);
        Expr::Variable((index, name, Namespace::default(), 0).into(), None, position)
    }

    /// Lets the engine read those variables. That slows every other a little, so it is done only if there are some.
    pub fn serve(&self, engine: &mut Engine) {
        if self.0.borrow().is_empty() {
            return;
        }
        let lent = Rc::clone(&self.0);
        #[allow(deprecated, reason = "Rhai's mark for an API that may change; it is not going away")]
        engine.on_var(move |_, index, _| match index.checked_sub(FIRST_INDEX) {
            Some(index) => lent.borrow()[index].lend().map(Some),
            None => Ok(None),
        });
    }
}
