//! What a change in each predictor does to the average prediction.

use super::variables;
use crate::eval::prelude::*;
use crate::model::{Coding, Design, Fit};
use crate::numeric::kernel::Extent;
use crate::syntax::{ExprKind, Name};
use crate::value::Mask;

/// How a number that is not 0 or 1 is changed.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Slope,
    Unit,
}

pub struct Effect {
    pub term: String,
    pub contrast: String,
    pub estimate: f64,
    pub error: f64,
}

/// A fit's predictors as the data has them: `age`, and not `age` and `I(age^2)`.
pub struct Predictors<'a> {
    fit: &'a Fit,
    pub rows: Frame,
    pub all: Vec<Predictor>,
}

pub struct Predictor {
    pub name: String,
    form: Form,
}

enum Form {
    Levels { variable: usize, levels: Texts },
    Numbers(Source),
}

/// A number in the data, and the model's variables that are made from it.
struct Source {
    values: Buffer<f64>,
    variables: Vec<usize>,
    /// Whether the one variable is this very number.
    is_plain: bool,
}

impl Predictor {
    /// Its levels, or 0 and 1 if it has no other values.
    pub fn levels(&self) -> Option<Texts> {
        match &self.form {
            Form::Levels { levels, .. } => Some(levels.clone()),
            Form::Numbers(source) => {
                source.values.iter().all(|x| *x == 0.0 || *x == 1.0).then(|| Texts::of(["0", "1"]))
            }
        }
    }
}

impl<'a> Predictors<'a> {
    pub fn of(cx: &mut Cx, fit: &'a Fit) -> Self {
        let (rows, mut all) = (variables::fitted_rows(cx, fit), Vec::<Predictor>::new());
        let (codings, variables) = (&fit.layout().codings, &fit.terms().variables);
        let names_in = |variable: usize| -> Vec<Name> {
            let names = variables[variable].expr.variables().into_iter().map(|(name, _)| name);
            names.filter(|name| rows.names.contains(name)).collect()
        };
        let is_number = |variable: &usize| matches!(codings[*variable], Some(Coding::Numbers { .. }));
        for (variable, coding) in codings.iter().enumerate().filter_map(|(at, coding)| Some((at, coding.as_ref()?))) {
            let (names, own) = (names_in(variable), &variables[variable]);
            if let Some(levels) = coding.levels() {
                let is_recoded =
                    ["factor", "as.factor", "relevel", "ordered"].iter().any(|function| own.is_call_to(function));
                let name = names.first().filter(|_| is_recoded).map_or(own.name(), |name| name.as_str());
                all.push(Predictor { name: name.into(), form: Form::Levels { variable, levels: levels.clone() } });
                continue;
            }
            let from_data = |name: &Name| {
                let column = rows.column(name).filter(|column| column.is_number_like() && column.len() == rows.nrow());
                let made: Vec<usize> =
                    (0..variables.len()).filter(is_number).filter(|other| names_in(*other).contains(name)).collect();
                let is_plain = made.len() == 1 && matches!(own.expr.kind, ExprKind::Name(_));
                Some((name.as_str(), Source { values: column?.doubles(), variables: made, is_plain }))
            };
            let mut sources: Vec<(&str, Source)> = names.iter().filter_map(from_data).collect();
            let values = &fit.frame.columns[variable].values;
            if sources.is_empty() && values.len() == fit.frame.nrow() {
                sources
                    .push((own.name(), Source { values: values.doubles(), variables: vec![variable], is_plain: true }));
            }
            for (name, source) in sources {
                if !all.iter().any(|done| done.name == name && matches!(done.form, Form::Numbers(_))) {
                    all.push(Predictor { name: name.into(), form: Form::Numbers(source) });
                }
            }
        }
        Self { fit, rows, all }
    }

    fn with_numbers(&self, cx: &mut Cx, name: &str, source: &Source, change: impl Fn(f64) -> f64) -> Result<Design> {
        let (fit, values) = (self.fit, Vector::from(source.values.map(change)));
        if source.is_plain {
            return fit.with_values(&[(source.variables[0], values)]);
        }
        let mut rows = self.rows.clone();
        rows.set(name, values);
        let env = fit.origin.formula.env.masked(Mask::whole(rows, Span::NONE));
        let evaluate = |variable: &usize| {
            let value = cx.quietly(|cx| cx.eval(&fit.frame.columns[*variable].for_new_rows, &env))?;
            let values = Vector::from_value(&value).filter(|values| values.row_count() == fit.frame.nrow());
            let name = &fit.terms().variables[*variable];
            values.map(|values| (*variable, values)).ok_or_else(|| {
                let message = format!("`{}` cannot be worked out again for the fitted rows.", name.label);
                Diagnostic::error("wrong-length", message).at(name.span())
            })
        };
        fit.with_values(&source.variables.iter().map(evaluate).collect::<Result<Vec<_>>>()?)
    }

    /// The fitted rows, all at one of [`Predictor::levels`].
    pub fn at_level(&self, cx: &mut Cx, predictor: &Predictor, level: usize) -> Result<Design> {
        match &predictor.form {
            Form::Levels { variable, .. } => Ok(self.fit.at_level(*variable, level)),
            Form::Numbers(source) => self.with_numbers(cx, &predictor.name, source, |_| level as f64),
        }
    }

    /// Of each level against the first, or of the change in a number. Each row counts by its weight.
    pub fn effects(
        &self,
        cx: &mut Cx,
        predictor: &Predictor,
        change: Change,
        weights: Option<&[f64]>,
    ) -> Result<Vec<Effect>> {
        let fit = self.fit;
        let effect =
            |contrast: String, (estimate, error)| Effect { term: predictor.name.clone(), contrast, estimate, error };
        if let (Form::Numbers(source), None) = (&predictor.form, predictor.levels()) {
            let extent = Extent::of(&source.values);
            let small = 1e-6 * (extent.greatest - extent.least).max(1e-3 * extent.largest_size());
            let (contrast, from, step) =
                if change == Change::Slope { ("dY/dX", -small / 2.0, small) } else { ("+1", 0.0, 1.0) };
            let mut moved =
                |by: f64| fit.average(&self.with_numbers(cx, &predictor.name, source, |x| x + by)?, weights, cx);
            return Ok(vec![effect(contrast.into(), fit.effect(&moved(from)?, &moved(from + step)?, step))]);
        }
        let Some(levels) = predictor.levels() else { return Ok(Vec::new()) };
        let mut at = |level| fit.average(&self.at_level(cx, predictor, level)?, weights, cx);
        let first = at(0)?;
        let against_first = |level| {
            Ok(effect(format!("{} - {}", levels.str(level), levels.str(0)), fit.effect(&first, &at(level)?, 1.0)))
        };
        (1..levels.len()).map(against_first).collect()
    }
}
