//! Environments, promises and data masks.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use hashbrown::HashMap;

use super::{Frame, Function, Value};
use crate::diagnostic::Span;
use crate::syntax::{Expr, Name, with_stack};

/// A scope of variables. Clones share it.
#[derive(Clone)]
pub struct Env(Rc<Scope>);

struct Scope {
    variables: RefCell<Variables>,
    parent: Option<Env>,
    mask: Option<Mask>,
}

/// A table whose columns are seen as variables. One kind serves dplyr, `aes`, formulas, `with` and `subset`.
#[derive(Clone)]
pub struct Mask {
    pub frame: Rc<Frame>,
    /// The rows of one group, or `None` for all. A column is only cut to them when it is used.
    pub rows: Option<super::Part>,
    /// Where the user named the table.
    pub span: Span,
}

impl Mask {
    pub fn whole(frame: Frame, span: Span) -> Self {
        Self { frame: Rc::new(frame), rows: None, span }
    }

    pub fn nrow(&self) -> usize {
        self.rows.as_ref().map_or(self.frame.nrow(), super::Part::size)
    }

    fn column(&self, name: &str) -> Option<Value> {
        let column = self.frame.column(name)?;
        Some(self.rows.as_ref().map_or_else(|| column.clone(), |part| column.take_rows(&part.rows())).into())
    }
}

/// An argument: evaluated when first needed, and only once. Clones share the result.
#[derive(Clone)]
pub struct Promise(Rc<Pending>);

struct Pending {
    expr: Option<Expr>,
    env: Option<Env>,
    value: OnceCell<Value>,
    is_running: Cell<bool>,
}

impl Promise {
    #[inline]
    pub fn new(expr: Expr, env: Env) -> Self {
        Self(Rc::new(Pending {
            expr: Some(expr),
            env: Some(env),
            value: OnceCell::new(),
            is_running: Cell::new(false),
        }))
    }

    /// An argument that was never source code.
    pub fn ready(value: impl Into<Value>) -> Self {
        Self(Rc::new(Pending { expr: None, env: None, value: value.into().into(), is_running: Cell::new(false) }))
    }

    /// The gap in `x[, 1]` or `f(a = )`.
    pub fn empty() -> Self {
        Self(Rc::new(Pending { expr: None, env: None, value: OnceCell::new(), is_running: Cell::new(false) }))
    }

    pub fn is_empty(&self) -> bool {
        self.expr().is_none() && self.value().is_none()
    }

    /// An argument whose value is known, and that messages and labels show as `expr`.
    pub fn evaluated(expr: Expr, env: Env, value: Value) -> Self {
        let promise = Self::new(expr, env);
        promise.fulfil(value);
        promise
    }

    pub fn expr(&self) -> Option<&Expr> {
        self.0.expr.as_ref()
    }

    pub fn env(&self) -> Option<&Env> {
        self.0.env.as_ref()
    }

    pub fn span(&self) -> Span {
        self.expr().map_or(Span::NONE, |expr| expr.span)
    }

    /// The value, if it has been worked out.
    #[inline]
    pub fn value(&self) -> Option<&Value> {
        self.0.value.get()
    }

    #[inline]
    pub fn fulfil(&self, value: Value) {
        let _ = self.0.value.set(value);
    }

    /// Marks the promise as being evaluated or not, and says whether it was.
    pub fn set_running(&self, is_running: bool) -> bool {
        self.0.is_running.replace(is_running)
    }
}

/// One argument of a call.
#[derive(Clone)]
pub struct Arg {
    pub name: Option<Name>,
    pub name_span: Span,
    pub promise: Promise,
}

impl Arg {
    pub fn positional(value: impl Into<Value>) -> Self {
        Promise::ready(value).into()
    }

    pub fn named(name: &str, value: impl Into<Value>) -> Self {
        Self { name: Some(Name::new(name)), ..Self::positional(value) }
    }

    /// Where its value was written.
    pub fn span(&self) -> Span {
        self.promise.span()
    }
}

impl From<Promise> for Arg {
    fn from(promise: Promise) -> Self {
        Self { name: None, name_span: Span::NONE, promise }
    }
}

#[derive(Clone)]
pub enum Binding {
    Value(Value),
    Promise(Promise),
    /// A parameter's default, which is evaluated in the scope that holds it.
    Default(Expr),
    /// A default that has been evaluated: `missing()` is still true of it.
    Defaulted(Value),
    /// A parameter that has neither an argument nor a default.
    Missing,
    Dots(Rc<[Arg]>),
}

/// A scan by pointer is fastest for a function's few variables; a long script gets an index.
#[derive(Default)]
struct Variables {
    bindings: Vec<(Name, Binding)>,
    index: Option<Box<HashMap<Name, usize>>>,
    journal: Option<Box<Journal>>,
}

#[derive(Default)]
struct Journal {
    before: HashMap<Name, Before>,
    /// By position, whether a variable is known to be in `before`: a loop then hashes it only once.
    is_noted: Vec<bool>,
}

/// What a variable was when the journal was started.
enum Before {
    Bound(Binding),
    Unbound,
    /// Not kept, so that its value stays unshared and can be changed in place.
    Unrecorded,
}

impl Variables {
    const SCANNED: usize = 24;

    #[inline(always)]
    fn position(&self, name: Name) -> Option<usize> {
        /// Out of line, it leaves the scan few registers to save.
        #[inline(never)]
        fn look_up(index: &HashMap<Name, usize>, name: Name) -> Option<usize> {
            index.get(&name).copied()
        }
        match &self.index {
            Some(index) => look_up(index, name),
            None => self.bindings.iter().position(|(known, _)| *known == name),
        }
    }

    /// The position of a variable that is about to change.
    #[inline]
    fn position_to_write(&mut self, name: Name) -> Option<usize> {
        let at = self.position(name);
        if self.journal.as_ref().is_some_and(|journal| at.and_then(|at| journal.is_noted.get(at)) != Some(&true)) {
            self.note(name, at);
        }
        at
    }

    #[cold]
    fn note(&mut self, name: Name, at: Option<usize>) {
        let Some(journal) = &mut self.journal else { return };
        journal
            .before
            .entry(name)
            .or_insert_with(|| at.map_or(Before::Unbound, |at| Before::Bound(self.bindings[at].1.clone())));
        if let Some(at) = at {
            journal.is_noted.resize(journal.is_noted.len().max(at + 1), false);
            journal.is_noted[at] = true;
        }
    }

    fn reindex(&mut self) {
        let entries = self.bindings.iter().enumerate().map(|(at, (name, _))| (*name, at));
        self.index = (self.bindings.len() > Self::SCANNED).then(|| Box::new(entries.collect()));
    }
}

impl Env {
    #[inline]
    pub fn new(parent: Option<Env>, bindings: Vec<(Name, Binding)>) -> Self {
        Self(Rc::new(Scope {
            variables: RefCell::new(Variables { bindings, index: None, journal: None }),
            parent,
            mask: None,
        }))
    }

    pub fn child(&self) -> Self {
        Self::new(Some(self.clone()), Vec::new())
    }

    /// A scope in which the mask's columns hide this scope's variables.
    pub fn masked(&self, mask: Mask) -> Self {
        Self(Rc::new(Scope { variables: RefCell::default(), parent: Some(self.clone()), mask: Some(mask) }))
    }

    #[inline]
    pub fn parent(&self) -> Option<&Env> {
        self.0.parent.as_ref()
    }

    /// This scope and those around it, innermost first.
    #[inline]
    pub fn ancestry(&self) -> impl Iterator<Item = &Env> {
        std::iter::successors(Some(self), |env| env.parent())
    }

    #[inline]
    pub fn own_mask(&self) -> Option<&Mask> {
        self.0.mask.as_ref()
    }

    /// The innermost data mask.
    pub fn mask(&self) -> Option<&Mask> {
        self.ancestry().find_map(Env::own_mask)
    }

    /// The binding in this scope alone.
    #[inline]
    pub fn get(&self, name: Name) -> Option<Binding> {
        let variables = self.0.variables.borrow();
        if let Some(at) = variables.position(name) {
            return Some(variables.bindings[at].1.clone());
        }
        drop(variables);
        let column = self.own_mask()?.column(&name)?;
        self.set(name, column.clone());
        Some(Binding::Value(column))
    }

    /// Looks at a variable of this scope alone without cloning it. `read` must not touch the scope.
    #[inline]
    pub fn peek<R>(&self, name: Name, read: impl FnOnce(&Binding) -> R) -> Option<R> {
        let variables = self.0.variables.borrow();
        variables.position(name).map(|at| read(&variables.bindings[at].1))
    }

    /// Changes a variable of this scope alone where it lies. `change` must not touch the scope.
    #[inline]
    pub fn update<R>(&self, name: Name, change: impl FnOnce(&mut Binding) -> R) -> Option<R> {
        let mut variables = self.0.variables.borrow_mut();
        variables.position_to_write(name).map(|at| change(&mut variables.bindings[at].1))
    }

    #[inline]
    pub fn set(&self, name: Name, value: Value) {
        self.bind(name, Binding::Value(value));
    }

    /// Gives the binding that it replaces.
    #[inline]
    pub fn bind(&self, name: Name, binding: Binding) -> Option<Binding> {
        let mut variables = self.0.variables.borrow_mut();
        if let Some(at) = variables.position_to_write(name) {
            return Some(std::mem::replace(&mut variables.bindings[at].1, binding));
        }
        let at = variables.bindings.len();
        variables.bindings.push((name, binding));
        match &mut variables.index {
            Some(index) => drop(index.insert(name, at)),
            None => variables.reindex(),
        }
        None
    }

    pub fn remove(&self, name: Name) -> Option<Binding> {
        let mut variables = self.0.variables.borrow_mut();
        let at = variables.position_to_write(name)?;
        let (_, removed) = variables.bindings.remove(at);
        variables.journal.iter_mut().for_each(|journal| journal.is_noted.clear());
        variables.reindex();
        Some(removed)
    }

    /// The variables of this scope alone, oldest first.
    pub fn names(&self) -> Vec<Name> {
        self.0.variables.borrow().bindings.iter().map(|(name, _)| *name).collect()
    }

    /// Runs `work`, and puts this scope's variables back as they were if it fails. `unrecorded` is left out: the
    /// caller changes it last, and whole or not at all.
    pub fn undoing_on_failure<T, E>(
        &self,
        unrecorded: Option<Name>,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let before = unrecorded.into_iter().map(|name| (name, Before::Unrecorded)).collect();
        self.0.variables.borrow_mut().journal = Some(Box::new(Journal { before, ..Journal::default() }));
        let result = work();
        let journal = self.0.variables.borrow_mut().journal.take();
        for (name, before) in journal.into_iter().filter(|_| result.is_err()).flat_map(|journal| journal.before) {
            match before {
                Before::Bound(binding) => drop(self.bind(name, binding)),
                Before::Unbound => drop(self.remove(name)),
                Before::Unrecorded => {}
            }
        }
        result
    }

    pub fn clear(&self) {
        drop(self.0.variables.take());
    }

    /// Drops a finished call's scope, also where only its own local functions still point at it.
    #[inline]
    pub fn release(self) {
        if Rc::strong_count(&self.0) == 1 {
            return;
        }
        let is_own = |binding: &Binding| {
            matches!(binding, Binding::Value(Value::Function(Function::Closure(closure)))
                if Rc::strong_count(closure) == 1 && closure.env == self)
        };
        let own = self.0.variables.borrow().bindings.iter().filter(|(_, binding)| is_own(binding)).count();
        if Rc::strong_count(&self.0) == own + 1 {
            self.clear();
        }
    }
}

impl PartialEq for Env {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        with_stack(|| {
            self.variables.get_mut().bindings.clear();
            self.parent = None;
        });
    }
}
