//! A builtin is declared once, as constant data. Calls, help, completion, `check` and the reference all read it.
//!
//! ```text
//! pub static BUILTINS: &[Builtin] = &[
//!     Builtin::new("rev(x)", |cx, call| ...).doc("Reverse a vector.").example("rev(1:3)"),
//!     Builtin::new("summary(object, ...)", summary).generic().doc(...).example(...),
//!     Builtin::new("summary.glm(object)", summary_glm).doc(...).example(...),
//!     Builtin::new("names<-(x, value)", set_names), // serves `names(x) <- value`
//! ];
//! ```

use std::cmp::Ordering;

use super::{Call, Cx};
use crate::diagnostic::{Result, Span};
use crate::syntax::{ExprKind, Parameter, parse};
use crate::value::Value;

pub struct Builtin {
    /// R source, parsed on first use. It lists only what is implemented: any other argument is refused by name.
    pub signature: &'static str,
    pub body: Body,
    pub doc: &'static str,
    /// Code that the tests run.
    pub example: &'static str,
    /// Other names for it.
    pub aliases: &'static [&'static str],
    /// See [`Builtin::masked`].
    pub mask: Option<(&'static str, &'static str)>,
    /// See [`Builtin::quoting`].
    pub quoted: &'static str,
    pub(super) short_cut: Option<ShortCut>,
    pub(super) reads_little: bool,
    pub(super) is_generic: bool,
    pub(super) names_in_dots: bool,
    pub(super) visibility: Visibility,
}

#[derive(Clone, Copy)]
pub enum Body {
    Function(fn(&mut Cx, &Call) -> Result<Value>),
    /// Applied to each element of its one argument.
    Math(fn(f64) -> f64),
    Constant(fn() -> Value),
}

/// What a call gives where its arguments are plain and have no names, so that loops need not make the call.
#[derive(Clone, Copy)]
pub enum ShortCut {
    /// This function of one double.
    Double(fn(f64) -> f64),
    /// The first of some single numbers that no other lies beyond in this direction.
    Extreme(Ordering),
    /// The length of a vector.
    Length,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Visibility {
    Shown,
    Hidden,
    Own,
}

impl Builtin {
    const fn with_body(signature: &'static str, body: Body) -> Self {
        Self {
            signature,
            body,
            doc: "",
            example: "",
            aliases: &[],
            mask: None,
            quoted: "",
            short_cut: None,
            reads_little: false,
            is_generic: false,
            names_in_dots: true,
            visibility: Visibility::Shown,
        }
    }

    pub const fn new(signature: &'static str, body: fn(&mut Cx, &Call) -> Result<Value>) -> Self {
        Self::with_body(signature, Body::Function(body))
    }

    pub const fn math(signature: &'static str, body: fn(f64) -> f64) -> Self {
        Self::with_body(signature, Body::Math(body)).short_cut(ShortCut::Double(body))
    }

    /// A value such as `pi`.
    pub const fn constant(name: &'static str, value: fn() -> Value) -> Self {
        Self::with_body(name, Body::Constant(value))
    }

    pub const fn doc(self, doc: &'static str) -> Self {
        Self { doc, ..self }
    }

    pub const fn example(self, example: &'static str) -> Self {
        Self { example, ..self }
    }

    pub const fn short_cut(self, short_cut: ShortCut) -> Self {
        Self { short_cut: Some(short_cut), ..self }
    }

    pub const fn also(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    /// Tells `check` and completion that names in `parameters` (separated by spaces) may be columns of the
    /// parameter `table`. An empty `table` means one that comes from elsewhere, as for `aes`.
    pub const fn masked(self, parameters: &'static str, table: &'static str) -> Self {
        Self { mask: Some((parameters, table)), ..self }
    }

    /// Tells `check` that names in `parameters` (separated by spaces) need not be variables, as in `library(x)`.
    pub const fn quoting(self, parameters: &'static str) -> Self {
        Self { quoted: parameters, ..self }
    }

    /// Evaluates the first argument and, if there is a builtin `name.class` for one of its classes, calls that
    /// in place of this one, with the same arguments matched to its own signature.
    pub const fn generic(self) -> Self {
        Self { is_generic: true, ..self }
    }

    /// Refuses a name in `...`, where it can only be a misspelt or missing option: `sum(x, na.rn = TRUE)`.
    pub const fn unnamed_dots(self) -> Self {
        Self { names_in_dots: false, ..self }
    }

    /// Says that it never goes through all of its first argument, which may then be a range too long to store.
    pub const fn reads_little(self) -> Self {
        Self { reads_little: true, ..self }
    }

    /// Its result does not print.
    pub const fn invisible(self) -> Self {
        Self { visibility: Visibility::Hidden, ..self }
    }

    /// Its result prints if `cx.visible` is true when it returns: it sets that, or passes on what it evaluated.
    pub const fn own_visibility(self) -> Self {
        Self { visibility: Visibility::Own, ..self }
    }

    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }

    /// Its name and aliases.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + Clone {
        std::iter::once(self.name()).chain(self.aliases.iter().copied())
    }

    pub fn is_generic(&self) -> bool {
        self.is_generic
    }

    fn is_named(&self, name: &str) -> bool {
        self.signature.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('('))
            || self.aliases.contains(&name)
    }
}

/// A builtin with its parameters parsed.
pub struct Signature {
    pub builtin: &'static Builtin,
    pub parameters: Vec<Parameter>,
}

impl Signature {
    /// A constant has no parameters.
    pub fn of(builtin: &'static Builtin) -> Result<Self> {
        let list = Some(&builtin.signature[builtin.name().len()..]).filter(|list| !list.is_empty()).unwrap_or("()");
        let parameters = match parse(&format!("\\{list}0"), Span::NONE)?.first().map(|expr| &expr.kind) {
            Some(ExprKind::Function(def)) => def.parameters.clone(),
            _ => Vec::new(),
        };
        Ok(Self { builtin, parameters })
    }

    pub fn takes_names_in_dots(&self) -> bool {
        self.builtin.names_in_dots
    }
}

/// The builtins of one file, under a heading of the reference.
pub struct Topic {
    pub title: &'static str,
    pub builtins: &'static [Builtin],
}

/// Everything that has a name before a script starts.
pub struct Library {
    pub topics: &'static [Topic],
    /// The built-in table of a name, given the package if it was written `package::name`.
    pub table: fn(package: Option<&str>, name: &str) -> Result<Option<Value>>,
    pub table_names: fn() -> Vec<&'static str>,
    /// Whether lgr has anything from a package.
    pub has_package: fn(&str) -> bool,
    /// For a name from R or another language that lgr lacks: why, and what to use.
    pub absence: fn(&str) -> Option<String>,
}

impl Library {
    pub fn builtins(&self) -> impl Iterator<Item = &'static Builtin> + Clone + use<> {
        self.topics.iter().flat_map(|topic| topic.builtins)
    }

    pub fn find(&self, name: &str) -> Option<&'static Builtin> {
        self.builtins().find(|builtin| builtin.is_named(name))
    }
}
