//! Predictions and their standard errors, for the fitted rows or for new ones.

use super::classify::{Event, Scored};
use super::design::Design;
use super::fit::Fit;
use super::response::Outcome;
use super::schema::Coding;
use super::wording::{join, plain};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::numeric::kernel::Extent;
use crate::syntax::{Expr, Name, quote};
use crate::value::{Buffer, Logical, NA_REAL, RowNames, Type, Vector};

/// Rows to predict for.
#[derive(Clone)]
pub struct Rows {
    pub design: Design,
    pub offset: Option<Buffer<f64>>,
    pub names: RowNames,
    /// The value of each variable that some term has.
    pub values: Vec<Option<Vector>>,
}

impl Fit {
    pub fn own_rows(&self) -> Rows {
        let values = self.frame.columns.iter().zip(&self.layout().codings);
        Rows {
            design: self.design.clone(),
            offset: self.response.offset.clone(),
            names: self.frame.rows.clone(),
            values: values.map(|(column, coding)| coding.as_ref().map(|_| column.values.clone())).collect(),
        }
    }

    /// The columns of the model frame that a prediction needs.
    pub fn inputs(&self) -> impl Iterator<Item = usize> {
        let predictors = (0..self.layout().codings.len()).filter(|at| self.layout().codings[*at].is_some());
        predictors.chain(self.terms().offsets.iter().copied()).chain(self.frame.offset)
    }

    /// Codes new rows. `evaluate` gives the value of a piece of the formula in them.
    pub fn new_rows(&self, names: RowNames, evaluate: &mut dyn FnMut(&Expr) -> Result<Vector>) -> Result<Rows> {
        let mut values = vec![None; self.layout().codings.len()];
        let mut offset: Option<Vec<f64>> = None;
        for at in self.inputs() {
            let column = &self.frame.columns[at];
            let value = evaluate(&column.for_new_rows)?;
            if value.row_count() != names.len() || value.is_list() {
                let (name, rows) = (column.variable.name(), crate::diagnostic::count(names.len(), "new row"));
                let message = format!(
                    "There {} {rows}, but `{name}` is {}.",
                    if names.len() == 1 { "is" } else { "are" },
                    value.describe()
                );
                return Err(Diagnostic::error("wrong-length", message)
                    .context(column.variable.span(), "this must have a value for each new row")
                    .help(
                        "Fit the model with plain column names and `data = `, and give `newdata` the same columns.",
                    ));
            }
            if self.layout().codings.get(at).is_some_and(Option::is_some) {
                values[at] = Some(value);
            } else {
                let sums = offset.get_or_insert_with(|| vec![0.0; names.len()]);
                sums.iter_mut().zip(value.doubles().iter()).for_each(|(sum, value)| *sum += value);
            }
        }
        Ok(Rows {
            design: self.design.for_rows(names.len(), &values)?,
            offset: offset.map(Buffer::from),
            names,
            values,
        })
    }

    pub(super) fn predict_at(
        &self,
        coefficients: &[f64],
        design: &Design,
        offset: Option<&[f64]>,
        as_means: bool,
    ) -> Vec<f64> {
        let link = self.family().link;
        design.columns().map_rows(50, &|block, results| {
            offset.inspect(|offset| results.copy_from_slice(&offset[block.rows()]));
            block.add_times(coefficients, results);
            if as_means {
                link.to_means(results);
            }
            results.iter_mut().for_each(|result| *result = if result.is_nan() { NA_REAL } else { *result });
        })
    }

    /// On the scale of the link: log-odds, for a logistic model. NA where a predictor is missing.
    pub fn predict_link(&self, design: &Design, offset: Option<&[f64]>) -> Vec<f64> {
        self.predict_at(&self.estimate.coefficients, design, offset, false)
    }

    /// On the scale of the outcome: probabilities, for a binomial model.
    pub fn predict_means(&self, design: &Design, offset: Option<&[f64]>) -> Vec<f64> {
        self.predict_at(&self.estimate.coefficients, design, offset, true)
    }

    /// The standard error of each prediction on the scale of the link.
    pub fn link_errors(&self, design: &Design) -> Vec<f64> {
        let lengths = design.columns().select(self.kept()).squared_lengths(self.inverse_root());
        let dispersion = self.dispersion();
        lengths.into_iter().map(|length| if length.is_nan() { NA_REAL } else { (length * dispersion).sqrt() }).collect()
    }

    /// Each term's part in the linear predictor, measured from its mean in the fitted rows, and what is left over.
    pub fn term_shares(&self, design: &Design) -> (Vec<Vec<f64>>, f64) {
        let (coefficients, has_intercept) = (&self.estimate.coefficients, self.terms().has_intercept);
        let mut constant = if has_intercept { coefficients[0] } else { 0.0 };
        let shares = self.layout().term_columns.iter().map(|term| {
            let positions: Vec<usize> = term.positions.clone().collect();
            let (shares, mean) = self.centred_share(design, &positions, &coefficients[term.positions.clone()]);
            constant += mean;
            shares
        });
        (shares.collect(), constant)
    }

    /// A sum of some columns, less its mean in the fitted rows if there is an intercept; and that mean.
    pub(super) fn centred_share(&self, design: &Design, positions: &[usize], factors: &[f64]) -> (Vec<f64>, f64) {
        let share = |design: &Design| design.columns().select(positions).times(factors);
        let mean = if self.terms().has_intercept { crate::numeric::describe::mean(&share(&self.design)) } else { 0.0 };
        (share(design).into_iter().map(|value| value - mean).collect(), mean)
    }

    /// As [`Fit::term_shares`], each with the working residuals added.
    pub fn partial_residuals(&self) -> (Vec<Vec<f64>>, f64) {
        let ((mut columns, constant), left) =
            (self.term_shares(&self.design), self.residuals(super::ResidualKind::Working));
        for column in &mut columns {
            column.iter_mut().zip(&left).for_each(|(share, left)| *share += left);
        }
        (columns, constant)
    }

    /// The names that the predictors are made from, each once.
    pub fn predictor_names(&self) -> Vec<Name> {
        let mut names = Vec::new();
        for (name, _) in self.inputs().flat_map(|at| self.frame.columns[at].variable.expr.variables()) {
            names.extend((!names.contains(&name)).then_some(name));
        }
        names
    }

    pub fn event(&self) -> Event {
        Event {
            outcome: self.outcome_variable().name().into(),
            value: self.class_name(true),
            names: self.response.outcome.class_names(),
        }
    }

    /// Fails unless the model gives probabilities.
    pub fn require_binomial(&self) -> Result<()> {
        let span = self.origin.call.span;
        if !self.family().is_binomial() {
            let kind = if self.is_linear() {
                "comes from `lm()`".into()
            } else {
                format!("has the {} family", self.family().name())
            };
            return Err(Diagnostic::error(
                "not-logistic",
                format!("This needs a model of probabilities, and this one {kind}."),
            )
            .context(span, "fitted here")
            .help("Fit it with `glm(..., family = binomial)`."));
        }
        Ok(())
    }

    /// Fails unless the model gives the probability of a yes-or-no outcome.
    pub fn require_classifier(&self) -> Result<()> {
        let (span, name) = (self.origin.call.span, self.outcome_variable().name());
        self.require_binomial()?;
        if !self.response.is_binary || matches!(self.response.outcome, Outcome::Counts(_)) {
            return Err(Diagnostic::error(
                "not-logistic",
                format!("This needs one yes-or-no outcome in each row, but `{name}` sums up several."),
            )
            .context(span, "fitted here")
            .help("Fit the model to a table with one row for each trial."));
        }
        Ok(())
    }

    /// The fitted rows' outcomes and probabilities. Call [`Fit::require_classifier`] first.
    pub fn scored(&self) -> Scored {
        Scored { outcomes: self.response.y.iter().map(|y| *y == 1.0).collect(), scores: self.fitted().to_vec() }
    }

    /// Whether each of some outcomes in new rows is the fit's event, whatever levels they carry.
    pub fn events(&self, outcomes: &Vector) -> Result<Buffer<Logical>> {
        let name = self.outcome_variable().name();
        let unknown = |value: String, known: String| {
            let message =
                format!("In the new rows `{name}` has the value {value}, but the model was fitted to {known}.");
            Diagnostic::error("new-level", message).help("Code the outcome in the same way in both tables.")
        };
        if let Outcome::Levels(levels) = &self.response.outcome {
            let texts = outcomes.texts();
            let events = texts.map_to(Logical::Na, |text| levels.position(text).map(|level| level > 0).into());
            return match (0..texts.len()).find(|row| events[*row] == Logical::Na && texts.get(*row).is_some()) {
                Some(row) => Err(unknown(quote(texts.str(row)), join(levels.strs().map(quote), 5))),
                None => Ok(events),
            };
        }
        let numbers = if outcomes.is_number_like() { outcomes.clone() } else { outcomes.texts().into() };
        let (events, values) = (numbers.logicals(), numbers.doubles());
        let is_known = |row: usize| {
            values[row] == 0.0 || values[row] == 1.0 || numbers.type_of() == Type::Text && events[row] != Logical::Na
        };
        match (0..numbers.len()).find(|row| !is_known(*row) && !numbers.data.is_na(*row)) {
            Some(row) => {
                Err(unknown(numbers.texts().str(row).into(), self.response.outcome.class_names().join(" and ")))
            }
            None => Ok((0..numbers.len())
                .map(|row| if values[row].is_nan() { events[row] } else { (values[row] == 1.0).into() })
                .collect()),
        }
    }

    /// A note if a new value lies further outside the fitted range than half that range's width.
    pub fn extrapolation(&self, rows: &Rows, span: Span) -> Option<Diagnostic> {
        // Reading a large table once more would double the cost of predicting for it.
        const MOST_ROWS: usize = 10_000;
        let variables = self.terms().variables.iter().zip(&self.layout().codings).zip(&rows.values);
        variables.filter(|_| rows.names.len() <= MOST_ROWS).find_map(|((variable, coding), values)| {
            let Some(Coding::Numbers { extent: fitted, .. }) = coding else { return None };
            variable.expr.as_name()?;
            let (new, slack) = (Extent::of(&values.as_ref()?.doubles()), (fitted.greatest - fitted.least) / 2.0);
            let far = [(new.greatest, new.greatest - fitted.greatest), (new.least, fitted.least - new.least)];
            let (value, _) = far.into_iter().find(|(_, beyond)| *beyond > slack && !rows.names.is_empty())?;
            let (name, least, greatest) = (variable.name(), plain(fitted.least), plain(fitted.greatest));
            let message = format!(
                "`{name}` = {} is far outside the fitted rows, where it runs from {least} to {greatest}.",
                plain(value)
            );
            Some(
                Diagnostic::note("extrapolation", message)
                    .at(span)
                    .help("The data say little about such a case. Check the value and its units."),
            )
        })
    }
}
