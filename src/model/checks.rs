//! What can be wrong with a model although it can be fitted, and what keeps it from being fitted at all.

use super::family::{Distribution, Family};
use super::fit::{Fit, Method, Origin};
use super::frame::{Column, ModelFrame};
use super::irls::{Control, Problem};
use super::response::Outcome;
use super::schema::Coding;
use super::terms::Terms;
use super::wording::{join, plain};
use crate::diagnostic::{Diagnostic, Result, count, list_some, thousands};
use crate::host::Monitor;
use crate::numeric::decimal;
use crate::syntax::quote;
use crate::value::{Element, KeyOrder, Keys};

/// A warning or note about a fit.
pub struct Concern {
    pub diagnostic: Diagnostic,
    /// Whether R warns here too, so that `tryCatch` should see it.
    pub is_catchable: bool,
}

pub(super) fn refuse_no_rows(frame: &ModelFrame, origin: &Origin) -> Result<()> {
    if frame.nrow() > 0 {
        return Ok(());
    }
    let by_subset = origin.data.as_ref().is_some_and(|data| data.nrow() > 0) && frame.source_rows.is_some();
    let message = if by_subset { "`subset` leaves no rows to fit." } else { "The data has no rows to fit." };
    Err(Diagnostic::error("no-rows", message)
        .at(origin.data_span)
        .help("Look at the condition that picked the rows: a misspelt value matches nothing."))
}

pub(super) fn refuse_infinite(frame: &ModelFrame, terms: &Terms) -> Result<()> {
    let used = terms.predictors();
    let matters = |at: usize| at == 0 || used.get(at).is_none_or(|used| *used) || terms.offsets.contains(&at);
    let is_infinite = |column: &Column| column.extent.is_some_and(|extent| extent.largest_size().is_infinite());
    let Some((_, column)) = frame.columns.iter().enumerate().find(|(at, column)| matters(*at) && is_infinite(column))
    else {
        return Ok(());
    };
    let (variable, values) = (&column.variable, column.values.doubles());
    let rows = count(values.iter().filter(|value| value.is_infinite()).count(), "row");
    let logarithm = variable.expr.descendants().find_map(|part| {
        let (function, arguments) =
            part.as_call().filter(|(name, _)| ["log", "log2", "log10"].contains(&name.as_str()))?;
        Some((function, arguments.first()?.value.as_ref()?))
    });
    let error = Diagnostic::error("infinite-values", format!("`{}` is infinite in {rows}.", variable.name()));
    Err(match logarithm.filter(|_| values.contains(&f64::NEG_INFINITY)) {
        Some((function, inner)) => error.label(variable.span(), format!("`{inner}` is zero there")).help(format!(
            "Zero has no logarithm. Use `{function}({inner} + 1)`, or keep the other rows with `subset = {inner} > 0`."
        )),
        None => error.label(variable.span(), "this has Inf or -Inf").help(format!(
            "Look for a division by zero, or keep the other rows with `subset = is.finite({})`.",
            variable.label
        )),
    })
}

impl Fit {
    /// It costs next to nothing where all is well.
    pub fn concerns(&self, monitor: &mut dyn Monitor) -> Result<Vec<Concern>> {
        let mut concerns = Vec::new();
        let mut add = |found: Option<Diagnostic>, is_catchable: bool| {
            concerns.extend(found.map(|diagnostic| Concern { diagnostic, is_catchable }))
        };
        self.terms().doubts.iter().for_each(|doubt| add(Some(doubt.clone()), false));
        add(self.dropped_rows(), false);
        add(self.many_classes(), false);
        add(self.fractional_counts(), true);
        let estimate = &self.estimate;
        let r_warns = !self.is_linear() && (!estimate.converged || estimate.is_extreme || estimate.hit_boundary);
        let columns = || {
            self.frame
                .columns
                .iter()
                .zip(&self.layout().codings)
                .filter_map(|(column, coding)| Some((column, coding.as_ref()?)))
        };
        // One cause explains all that follows from it.
        let cause = self.one_class().or_else(|| columns().find_map(|(column, coding)| self.miscoded(column, coding)));
        if let Some(cause) = cause.or_else(|| self.too_few_rows()) {
            add(Some(cause), r_warns);
            return Ok(concerns);
        }
        add(columns().find_map(|(column, _)| self.row_numbers(column)), false);
        add(self.aliasing(monitor)?, false);
        add(self.separation().or_else(|| r_warns.then(|| self.instability())), r_warns);
        Ok(concerns)
    }

    fn dropped_rows(&self) -> Option<Diagnostic> {
        let omitted = self.frame.omitted.as_ref()?;
        let (dropped, all) = (thousands(omitted.positions.len()), count(omitted.all_rows.len(), "row"));
        let message = format!("The fit leaves out {dropped} of {all} for missing values in {}.", omitted.reasons());
        Some(Diagnostic::note("dropped-rows", message).label(omitted.culprits[0].0.span(), "has missing values"))
    }

    fn many_classes(&self) -> Option<Diagnostic> {
        let (Outcome::Levels(levels), outcome) = (&self.response.outcome, self.outcome_variable()) else { return None };
        let [first, last] =
            [0, levels.len().checked_sub(1).filter(|last| *last > 1)?].map(|level| quote(levels.str(level)));
        let others = join(levels.strs().skip(1).map(quote), 4);
        let message = format!(
            "The outcome has {} levels, so the model compares {first} with all the others together: {others}.",
            levels.len()
        );
        let help = format!(
            "Say which level is the event, as in `{} == {last} ~ ...`, or keep the rows of two levels.",
            outcome.label
        );
        Some(Diagnostic::warning("many-classes", message).label(outcome.span(), "more than two levels").help(help))
    }

    fn fractional_counts(&self) -> Option<Diagnostic> {
        let (response, family, outcome) = (&self.response, self.family(), self.outcome_variable());
        if family.is_quasi
            || family.distribution == Distribution::Gaussian
            || response.is_binary && response.weights.is_none()
        {
            return None;
        }
        let events = |row: usize| response.y[row] * if family.is_binomial() { response.weight(row) } else { 1.0 };
        let odd = (0..response.y.len()).map(events).find(|events| (events - events.round()).abs() > 1e-3)?;
        let (name, odd) = (outcome.name(), plain(odd));
        let (message, help) = match (family.is_binomial(), &response.weights) {
            (true, None) => (
                format!("`{name}` is a proportion, and without the number of trials each row counts as one trial."),
                "Give the number of trials as `weights = `, or write the outcome as `cbind(successes, failures)`.",
            ),
            (true, _) => (
                format!("With these weights a row has {odd} successes, which is not a whole number."),
                "In a binomial model `weights` are numbers of trials. For survey weights, use `family = quasibinomial`.",
            ),
            (false, _) => (
                format!("A Poisson outcome is a count, but `{name}` has the value {odd}."),
                "For a rate, model the count with `offset(log(exposure))`; otherwise use `family = quasipoisson`.",
            ),
        };
        Some(Diagnostic::warning("fractional-counts", message).label(outcome.span(), "the outcome").help(help))
    }

    fn one_class(&self) -> Option<Diagnostic> {
        let (response, outcome) = (&self.response, self.outcome_variable());
        let mut counted = (0..response.y.len()).filter(|row| response.weight(*row) > 0.0).map(|row| response.y[row]);
        let only = counted.next().filter(|y| self.family().is_binomial() && (*y == 0.0 || *y == 1.0))?;
        counted.all(|y| y == only).then(|| {
            let value = self.class_name(only == 1.0);
            Diagnostic::warning(
                "one-class",
                format!("The outcome is {value} in every row, so the estimates mean nothing."),
            )
            .label(outcome.span(), "only one value")
            .help(format!(
                "Look at `table({})`: a filter or a comparison may have lost the other value.",
                outcome.label
            ))
        })
    }

    /// One of the two outcomes, as a script would write it.
    pub fn class_name(&self, is_event: bool) -> String {
        let name = self.response.outcome.class_names()[usize::from(is_event)].clone();
        match &self.response.outcome {
            Outcome::Levels(levels) if levels.len() > 2 && is_event => format!("not {}", quote(levels.str(0))),
            Outcome::Levels(_) => quote(&name),
            _ => name,
        }
    }

    /// Text that holds numbers, or that only names the rows.
    fn miscoded(&self, column: &Column, coding: &Coding) -> Option<Diagnostic> {
        let (levels, variable, rows) = (coding.levels()?, &column.variable, self.frame.nrow());
        let (name, label) = (variable.name(), &variable.label);
        let is_number =
            |level: &&str| decimal::parse(&level.replace([',', '$', '%'], "")).is_some_and(|number| !number.is_na());
        let is_band =
            |level: &str| level.contains(|c: char| c.is_ascii_digit()) && level.contains(['+', '<', '>', '-', ' ']);
        let others: Vec<&str> = levels.strs().filter(|level| !is_number(level)).collect();
        let numbers = levels.len() - others.len();
        let is_text = !column.values.is_factor();
        let has_strays = !others.is_empty() && numbers >= if is_text { 4 } else { 8 }.max(3 * others.len());
        if variable.expr.as_call().is_none()
            && (has_strays && !others.iter().any(|level| is_band(level))
                || is_text && others.is_empty() && numbers > 30)
        {
            let cause = if others.is_empty() {
                String::new()
            } else {
                format!(" because of {}", join(others.iter().map(|level| quote(level)), 3))
            };
            let message = format!(
                "`{name}` looks like numbers but is text{cause}, so each of its {} gets its own coefficient.",
                count(levels.len(), "value")
            );
            let plain_numbers = levels.strs().filter(is_number).all(|level| decimal::parse(level).is_some());
            let text = if is_text { label.clone() } else { format!("as.character({label})") };
            let help = format!(
                "For one slope, use `{}({text})`. To keep the groups, use `factor({label})`.",
                if plain_numbers { "as.numeric" } else { "parse_number" }
            );
            return Some(
                Diagnostic::warning("numbers-as-text", message).label(variable.span(), "this is text").help(help),
            );
        }
        (rows >= 8 && 3 * levels.len() > 2 * rows && self.response.weights.is_none()).then(|| {
            let message = format!(
                "`{name}` has {} in {}, so it identifies rows and cannot predict new ones.",
                count(levels.len(), "different value"),
                count(rows, "row")
            );
            Diagnostic::warning("identifier", message)
                .label(variable.span(), "a coefficient for nearly every row")
                .help(self.how_to_drop(column))
        })
    }

    fn is_from_dot(&self, column: &Column) -> bool {
        self.terms()
            .dot
            .iter()
            .any(|dotted| dotted.span == column.variable.span() && dotted.as_name() == column.variable.expr.as_name())
    }

    fn how_to_drop(&self, column: &Column) -> String {
        let label = &column.variable.label;
        if self.is_from_dot(column) {
            format!("Leave it out with `~ . - {label}`.")
        } else {
            format!("Take `{label}` out of the formula.")
        }
    }

    /// A numbering of the rows that `.` took in.
    fn row_numbers(&self, column: &Column) -> Option<Diagnostic> {
        let name = column.variable.name();
        let is_named_so = ["id", "...1", "rownames"].contains(&name.to_lowercase().as_str())
            || name == "X"
            || ["Id", "ID", "_id", ".id"].iter().any(|ending| name.ends_with(ending));
        let is_numbering = || {
            let is_whole = column.extent.is_some() && column.values.doubles().iter().all(|value| value.fract() == 0.0);
            is_whole && Keys::of(&column.values, KeyOrder::FirstSeen).count == self.frame.nrow()
        };
        (is_named_so && self.frame.nrow() >= 20 && self.is_from_dot(column) && is_numbering()).then(|| {
            Diagnostic::warning("identifier", format!("`.` takes in `{name}`, which only numbers the rows."))
                .label(column.variable.span(), "every other column")
                .help(self.how_to_drop(column))
        })
    }

    fn too_few_rows(&self) -> Option<Diagnostic> {
        let (width, rows) = (self.layout().width(), self.observations());
        (width > rows && self.response.weights.is_none()).then(|| {
            let message = format!(
                "The model has {} but only {}, so some are NA and the rest mean little.",
                count(width, "coefficient"),
                count(rows, "row")
            );
            Diagnostic::warning("too-few-rows", message)
                .at(self.origin.formula.span)
                .help("Use fewer predictors, or more rows.")
        })
    }

    fn aliasing(&self, monitor: &mut dyn Monitor) -> Result<Option<Diagnostic>> {
        let (layout, names) = (self.layout(), self.names());
        let aliased: Vec<usize> = (0..layout.width()).filter(|position| self.is_aliased(*position)).collect();
        let Some((first, term)) = aliased.first().and_then(|first| Some((*first, layout.term_of(*first)?))) else {
            return Ok(None);
        };
        let (columns, name) = (self.design.columns(), names.str(first));
        let earlier: Vec<usize> = self.kept().iter().copied().take_while(|position| *position < first).collect();
        let (y, selected) = (columns.column(first), columns.select(&earlier));
        let control = Control { rank_tolerance: self.settings.control.rank_tolerance, ..Control::LM };
        let copy = Problem {
            family: Family::GAUSSIAN,
            y: &y,
            is_binary: false,
            offset: None,
            control,
            ..self.problem(&selected)
        };
        let shares = earlier.iter().zip(copy.fit(None, monitor)?.coefficients);
        let sources =
            shares.filter(|(position, share)| share.abs() * layout.bound(**position) > 1e-6 * layout.bound(first));
        let sources: Vec<&str> = sources
            .filter(|(position, _)| layout.term_of(**position).is_some())
            .map(|(position, _)| names.str(*position))
            .collect();
        let parts = &layout.term_columns[term].parts;
        let is_empty_cell = parts.len() > 1 && y.iter().all(|value| *value == 0.0);
        let cause = match sources.len() {
            _ if is_empty_cell => "no row has that combination".into(),
            0 => "it is the same in every row".into(),
            _ => format!("it can be worked out from {}", list_some(&sources, 5)),
        };
        let more = match &aliased[1..] {
            [] => String::new(),
            rest => format!(" Also NA: {}.", list_some(rest.iter().map(|position| names.str(*position)), 4)),
        };
        let column = &self.frame.columns[parts[parts.len() - 1].variable];
        let help = match parts.len() {
            1 if layout.term_columns[term].positions.len() == 1 => {
                format!("{} The fit is the same without it.", self.how_to_drop(column))
            }
            1 => "The fit is the same without these columns. Merge levels, or drop a predictor that says the same.".into(),
            _ => "The fit is the same without these columns. To be rid of them, merge rare levels or drop the interaction.".into(),
        };
        let warning =
            Diagnostic::warning("aliased", format!("The coefficient of `{name}` is NA, because {cause}.{more}"));
        Ok(Some(warning.label(column.variable.span(), "adds nothing new").help(help)))
    }

    fn instability(&self) -> Diagnostic {
        let (estimate, span) = (&self.estimate, self.origin.formula.span);
        if self.terms().has_intercept && self.deviance() > 1.01 * self.null_deviance() {
            return Diagnostic::warning(
                "not-converged",
                "The iterations ran away: this fit is worse than one with no predictors, so its estimates mean nothing.",
            )
            .at(span)
            .help("The predictors probably separate the outcome. Use fewer of them, or `method = \"firth\"`.");
        }
        if !estimate.converged {
            let message = format!(
                "The fit did not converge in {}, so its estimates are not final.",
                count(estimate.iterations, "iteration")
            );
            let more = format!("Allow more with `maxit = {}`. If that fails, use", estimate.iterations.max(25) * 4);
            let start = if self.settings.method == Method::Firth { "Use".into() } else { more };
            return Diagnostic::warning("not-converged", message)
                .at(span)
                .help(format!("{start} fewer predictors, and look for extreme values."));
        }
        let is_vast =
            |row: &super::Coefficient| row.error * self.layout().bound(row.position) > 1_000.0 && row.p_value > 0.9;
        if self.family().is_binomial() && estimate.is_extreme && self.table().iter().any(is_vast) {
            return Diagnostic::warning(
                "extreme-fit",
                "Some fitted probabilities are numerically 0 or 1, and some standard errors are vast.",
            )
            .at(span)
            .help("The predictors may separate the outcome in some rows. Use fewer of them, or `family = binomial, method = \"firth\"`.");
        }
        let message = match self.family().is_binomial() {
            _ if estimate.hit_boundary && !estimate.is_extreme => {
                "The fit had to shorten a step to keep its means possible, so it may have stopped at the edge of their range."
            }
            true => "Some fitted probabilities are numerically 0 or 1.",
            false => "Some fitted rates are numerically 0.",
        };
        let help = "This is harmless if a predictor is simply very strong. Look for extreme values of the predictors with `summary()`.";
        Diagnostic::warning("extreme-fit", message).at(span).help(help)
    }
}
