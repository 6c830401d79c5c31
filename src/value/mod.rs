//! Vectors, attributes, frames, environments and coercion.

mod as_code;
mod attributes;
mod buffer;
mod coerce;
mod combine;
pub mod date;
mod element;
mod env;
mod factor;
mod frame;
mod keys;
mod partition;
mod pattern;
mod pool;
mod texts;
mod vector;

use std::any::Any;
use std::rc::Rc;

pub use attributes::{Attributes, Axis, Kind, Prediction, Scale};
pub use buffer::{Buffer, runs};
pub use coerce::parse_logical;
pub use combine::{concatenate, concatenate_data, is_unspecified};
pub use element::{Element, Logical, NA_INTEGER, NA_REAL, is_na_real};
pub use env::{Arg, Binding, Env, Mask, Promise};
pub use factor::Factor;
pub use frame::{Flavor, Frame, Grouping, RowNames, unknown_column};
pub use keys::{Collation, Direction, Groups, KeyOrder, Keys, match_positions, order, sort_keys};
pub use partition::{Division, Part, Partition};
pub use pattern::{Dialect, Pattern, Places};
pub use pool::{NA_CODE, Pool};
pub use texts::Texts;
pub use vector::{Data, List, MISSING, Type, Vector};

use crate::diagnostic::{Result, Span, count};
use crate::syntax::{Expr, ExprKind, FunctionDef, Name};

/// Anything that a variable can hold. Cloning is cheap.
#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Null,
    /// Also lists, factors, matrices, tables and data frames.
    Vector(Vector),
    Function(Function),
    Formula(Rc<Formula>),
    /// Code that is only shown, such as a fit's `$call`.
    Language(Expr),
    Object(Rc<dyn Object>),
}

#[derive(Clone)]
pub enum Function {
    Closure(Rc<Closure>),
    /// The entry of that name in the table of builtins.
    Builtin(Name),
    Native(Rc<Native>),
}

pub struct Closure {
    pub def: Rc<FunctionDef>,
    pub env: Env,
}

/// A function made by Rust code while the script runs. It takes its arguments evaluated, by position.
pub struct Native {
    pub name: String,
    pub body: Box<NativeBody>,
    /// What it was made from, where it has a class whose methods need that.
    pub source: Option<Vector>,
}

impl Native {
    pub fn function(name: &str, body: impl Fn(&[Value]) -> Result<Value> + 'static) -> Value {
        Self { name: name.into(), body: Box::new(body), source: None }.into()
    }
}

impl From<Native> for Value {
    fn from(native: Native) -> Self {
        Self::Function(Function::Native(native.into()))
    }
}

pub type NativeBody = dyn Fn(&[Value]) -> Result<Value>;

#[derive(Clone)]
pub struct Formula {
    pub left: Option<Expr>,
    pub right: Expr,
    /// Where names that are not columns are looked up.
    pub env: Env,
    pub span: Span,
}

impl Formula {
    pub fn to_expr(&self) -> Expr {
        Expr::new(ExprKind::Formula { left: self.left.clone(), right: self.right.clone() }, self.span)
    }
}

/// How later modules keep their own types in a value. What else an object does comes from builtins named for its
/// class: `print.glm`, `summary.glm`, `+.gg`.
pub trait Object: Any {
    fn class(&self) -> &'static [&'static str];

    /// What to call it in a message: "a fitted model".
    fn describe(&self) -> String;

    /// What `names()` gives, and `$` or `@` takes.
    fn field_names(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// The field with one of those names. Large fields should only be built here, when asked for.
    fn field(&self, _name: &str) -> Result<Value> {
        Ok(Value::Null)
    }
}

impl Value {
    pub fn object(object: impl Object) -> Self {
        Self::Object(Rc::new(object))
    }

    pub fn downcast<T: Object>(&self) -> Option<Rc<T>> {
        let Self::Object(object) = self else { return None };
        (object.clone() as Rc<dyn Any>).downcast().ok()
    }

    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    #[inline]
    pub fn as_vector(&self) -> Option<&Vector> {
        if let Self::Vector(vector) = self { Some(vector) } else { None }
    }

    pub fn as_frame(&self) -> Option<Frame> {
        Frame::of(self.as_vector()?)
    }

    /// The string, if this is one and is not NA.
    pub fn as_str(&self) -> Option<&str> {
        match &self.as_vector()?.data {
            Data::Text(texts) if texts.len() == 1 => texts.get(0),
            _ => None,
        }
    }

    /// The number, if this is one number or logical. NA comes as [`NA_REAL`].
    pub fn as_f64(&self) -> Option<f64> {
        self.as_vector().filter(|vector| vector.len() == 1 && vector.is_number_like()).map(|vector| vector.doubles()[0])
    }

    /// Fails for a range such as `1:2e9`, which takes no memory yet, if there is no room to work on its elements.
    #[inline]
    pub fn require_room(&self) -> Result<()> {
        /// The elements, their copy as doubles, and a position for each.
        const BYTES_EACH: usize = 24;
        match self.as_vector().map(|vector| &vector.data) {
            Some(Data::Integer(range)) if range.is_formula() => {
                crate::host::memory::room_for_bytes(range.len().saturating_mul(BYTES_EACH))
            }
            _ => Ok(()),
        }
    }

    /// What `length` says.
    pub fn length(&self) -> usize {
        match self {
            Self::Null => 0,
            Self::Vector(vector) => vector.len(),
            Self::Function(_) => 1,
            Self::Formula(formula) => 2 + usize::from(formula.left.is_some()),
            Self::Language(expr) => expr.as_call().map_or(1, |(_, arguments)| arguments.len() + 1),
            Self::Object(object) => object.field_names().len(),
        }
    }

    /// What `class` says.
    pub fn class(&self) -> Vec<&'static str> {
        match self {
            Self::Null => vec!["NULL"],
            Self::Vector(vector) => vector.class(),
            Self::Function(Function::Native(native)) if let Some(source) = &native.source => source.class(),
            Self::Function(_) => vec!["function"],
            Self::Formula(_) => vec!["formula"],
            Self::Language(expr) => vec![if expr.as_name().is_some() { "name" } else { "call" }],
            Self::Object(object) => object.class().to_vec(),
        }
    }

    pub fn inherits(&self, class: &str) -> bool {
        self.class().contains(&class)
    }

    /// What to call the value in a message: "a number", "text (3 values)", "a data frame".
    pub fn describe(&self) -> String {
        match self {
            Self::Null => "NULL".into(),
            Self::Vector(vector) => vector.describe(),
            Self::Function(_) => "a function".into(),
            Self::Formula(_) => "a formula".into(),
            Self::Language(_) => "a piece of code".into(),
            Self::Object(object) => object.describe(),
        }
    }
}

impl Vector {
    /// As [`Value::describe`].
    pub fn describe(&self) -> String {
        match (self.kind(), self.type_of(), self.len()) {
            (Kind::Frame { .. }, ..) => "a data frame".into(),
            (Kind::Factor { .. }, ..) => "a factor".into(),
            (Kind::Table, ..) => "a table of counts".into(),
            (Kind::Date, _, 1) => "a date".into(),
            (Kind::Date, _, length) => count(length, "date"),
            (_, Type::List, _) => "a list".into(),
            _ if self.as_matrix().is_some() => "a matrix".into(),
            (_, _, 0) => "an empty vector".into(),
            (_, _, 1) if self.data.is_na(0) => "NA".into(),
            (_, Type::Text, 1) => "text".into(),
            (_, Type::Text, length) => format!("text ({})", count(length, "value")),
            (_, Type::Logical, 1) => self.texts().str(0).into(),
            (_, Type::Logical, length) => count(length, "TRUE/FALSE value"),
            (_, _, 1) => "a number".into(),
            (_, _, length) => count(length, "number"),
        }
    }
}

impl<T: Into<Vector>> From<T> for Value {
    #[inline]
    fn from(vector: T) -> Self {
        Self::Vector(vector.into())
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}", self.to_expr())
    }
}
