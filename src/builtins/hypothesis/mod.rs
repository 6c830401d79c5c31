//! The classical tests that come before a regression.

pub mod adjust;
pub mod counts;
pub mod numbers;
pub mod planning;
pub mod report;

use crate::eval::prelude::*;
use crate::model::hypothesis::{Alternative, Question};

/// A call's `alternative`, and its `conf.level` if it has that parameter.
pub fn question(cx: &mut Cx, call: &Call) -> Result<Question> {
    let choices =
        [("two.sided", Alternative::TwoSided), ("less", Alternative::Less), ("greater", Alternative::Greater)];
    let level = if call.has("conf.level") { super::models::share(cx, call, "conf.level")? } else { 0.95 };
    Ok(Question { alternative: call.choice(cx, "alternative", &choices)?, level })
}
