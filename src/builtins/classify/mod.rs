//! Turning probabilities into classes, and judging the result.

pub mod bootstrap;
pub mod caret;
pub mod coords;
mod outcomes;
pub mod preparing;
pub mod roc;
pub mod rocr;
pub mod splitting;
pub mod training;
pub mod validation;
pub mod verbs;
