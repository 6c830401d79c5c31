//! One fit of `train`, to a table of predictors, and its predictions.

use std::rc::Rc;

use crate::builtins::classify::preparing::{Balancing, Preparation, Step};
use crate::builtins::models::fitting;
use crate::builtins::models::variables::NewData;
use crate::eval::prelude::*;
use crate::model::{Fit, Origin, Settings};
use crate::syntax::{Argument, Expr, ExprKind, Literal, Name};
use crate::value::{Env, Formula};

pub const OUTCOME: &str = ".outcome";

pub struct Learner {
    pub settings: Settings,
    pub steps: Vec<Step>,
    pub balancing: Option<Balancing>,
    pub env: Env,
}

pub struct Learnt {
    pub fit: Rc<Fit>,
    pub preparation: Option<Rc<Preparation>>,
    pub classes: Option<Texts>,
}

/// `.outcome ~ .` on a table of predictors.
pub fn origin(mut predictors: Frame, outcomes: Vector, settings: &Settings, env: &Env) -> Origin {
    predictors.set(OUTCOME, outcomes);
    let name = |name: &str| Expr::new(ExprKind::Name(Name::new(name)), Span::NONE);
    let formula = Formula { left: Some(name(OUTCOME)), right: name("."), env: env.clone(), span: Span::NONE };
    let call = if settings.method == crate::model::Method::LeastSquares {
        let arguments = [("formula", formula.to_expr()), ("data", name("dat"))];
        Expr::call("lm", arguments.into_iter().map(|(name, code)| Argument::new(Some(Name::new(name)), code)).collect())
    } else {
        Expr::new(ExprKind::Literal(Literal::Null), Span::NONE)
    };
    Origin { call, formula: formula.into(), data: Some(predictors), data_span: Span::NONE, env: env.clone() }
}

impl Learner {
    pub fn learn(&self, cx: &mut Cx, mut predictors: Frame, mut outcomes: Vector) -> Result<Learnt> {
        if let Some(balancing) = self.balancing {
            let rows = balancing.rows(cx, &outcomes)?;
            (predictors, outcomes) = (take(&predictors, &rows), outcomes.take(&rows));
        }
        let preparation =
            (!self.steps.is_empty()).then(|| Rc::new(Preparation::learn(&predictors, self.steps.clone())));
        if let Some(preparation) = &preparation {
            predictors = preparation.apply(predictors)?;
        }
        let classes = outcomes.levels().cloned();
        let fit = fitting::fit(cx, origin(predictors, outcomes, &self.settings, &self.env), self.settings.clone())?;
        Ok(Learnt { fit: fit.into(), preparation, classes })
    }
}

/// Those rows, numbered afresh.
pub fn take(table: &Frame, rows: &[usize]) -> Frame {
    Frame { columns: table.take_columns(rows), rows: crate::value::RowNames::Automatic(rows.len()), ..table.clone() }
}

impl Learnt {
    /// Probabilities of the second class, or else numbers.
    pub fn means(&self, cx: &mut Cx, mut predictors: Frame, span: Span) -> Result<Vector> {
        if let Some(preparation) = &self.preparation {
            predictors = preparation.apply(predictors)?;
        }
        cx.quietly(|cx| NewData::new(&self.fit, predictors, span).probabilities(cx, &self.fit))
    }

    /// The likelier class, or else the numbers as they are.
    pub fn outcomes(&self, means: &Vector) -> Vector {
        let Some(levels) = self.classes.clone() else { return means.clone() };
        let class = |mean: &f64| if mean.is_nan() { NA_INTEGER } else { 1 + i32::from(*mean >= 0.5) };
        Factor { codes: means.doubles().iter().map(class).collect(), levels, ordered: false }.into()
    }

    /// A column for each class.
    pub fn probabilities(&self, means: &Vector) -> Vec<(&str, Vector)> {
        let others = means.with_data(means.doubles().iter().map(|mean| 1.0 - mean).collect::<Vector>().data);
        self.classes.iter().flat_map(Texts::strs).zip([others, means.clone()]).collect()
    }
}
