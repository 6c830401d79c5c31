//! The evaluator: calls, argument matching, dispatch, operators, indexing and data masks.

mod assign;
mod builtin;
mod call;
mod conditions;
mod convert;
mod cx;
mod evaluate;
pub mod index;
mod invoke;
mod lookup;
mod loops;
mod matching;
pub mod ops;
mod pipe;
mod registers;
mod scalar;

pub use builtin::{Body, Builtin, Library, ShortCut, Signature, Topic};
pub use call::Call;
pub use conditions::{Condition, ConditionKind, Handler};
pub use convert::FromValue;
pub use cx::Cx;
pub use invoke::Site;
pub use matching::{Slot, match_arguments};

/// What every file of builtins needs.
pub mod prelude {
    pub use super::{Builtin, Call, Cx, FromValue, ShortCut};
    pub use crate::diagnostic::{At, Diagnostic, Result, Span};
    pub use crate::host::memory::room_for;
    pub use crate::value::{
        Arg, Axis, Buffer, Data, Element, Factor, Flavor, Frame, Function, Kind, Logical, MISSING, NA_INTEGER, NA_REAL,
        Texts, Type, Value, Vector,
    };
}
