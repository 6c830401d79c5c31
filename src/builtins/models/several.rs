//! Several models that are to be compared.

use std::rc::Rc;

use crate::diagnostic::{count, thousands};
use crate::eval::prelude::*;
use crate::model::Fit;

pub struct Models {
    pub fits: Vec<Rc<Fit>>,
    /// As the call wrote or named them.
    pub labels: Vec<String>,
    pub spans: Vec<Span>,
}

impl Models {
    /// Those given to these parameters: at least one.
    pub fn of(cx: &mut Cx, call: &Call, parameters: &[&str]) -> Result<Self> {
        let mut models = Self { fits: Vec::new(), labels: Vec::new(), spans: Vec::new() };
        for parameter in parameters {
            for arg in call.quoted(parameter) {
                let fit = if *parameter == "..." { call.convert(cx, arg) } else { super::model(cx, call, parameter) };
                let known = || call.signature.parameters.iter().map(|known| known.name.as_str());
                let near = arg.name.and_then(|name| crate::diagnostic::did_you_mean(&name, known()));
                let is_test = arg.promise.expr().is_some_and(|expr| expr.as_text().is_some())
                    && known().any(|name| name == "test");
                let near = near.or_else(|| {
                    arg.promise.expr().filter(|_| is_test).map(|test| format!("Name it: `test = {test}`."))
                });
                models.fits.push(fit.map_err(|error| error.maybe_help(near))?);
                let name = arg.name.filter(|_| *parameter == "...").map(|name| name.to_string());
                let label = name.or_else(|| arg.promise.expr().map(ToString::to_string));
                models.labels.push(label.unwrap_or_else(|| format!("model {}", models.fits.len())));
                models.spans.push(arg.span());
            }
        }
        if models.fits.is_empty() { Err(call.missing(parameters[0])) } else { Ok(models) }
    }

    /// A warning if the models do not describe the same outcomes.
    pub fn doubt(&self) -> Option<Diagnostic> {
        let first = &self.fits[0];
        let is_same = |fit: &Fit| fit.observations() == first.observations() && *fit.response.y == *first.response.y;
        let odd = self.fits.iter().position(|fit| !is_same(fit))?;
        let (other, [one, two]) = (&self.fits[odd], [0, odd].map(|at| &self.labels[at]));
        if other.observations() == first.observations() {
            let outcomes = [first, other].map(|fit| fit.outcome_variable().name());
            let message = match outcomes {
                [a, b] if a != b => {
                    format!("`{one}` models `{a}` and `{two}` models `{b}`, so their fits cannot be compared.")
                }
                _ => {
                    format!("`{one}` and `{two}` were fitted to different rows, or to the same rows in another order.")
                }
            };
            let warning = Diagnostic::warning("different-rows", message).at(self.spans[odd]);
            return Some(warning.help("Fit both to the same outcome in the same table."));
        }
        let message = format!(
            "`{one}` was fitted to {} and `{two}` to {}, so their fits cannot be compared.",
            count(first.observations(), "row"),
            thousands(other.observations())
        );
        let fewer = if other.observations() < first.observations() { other } else { first };
        let warning = Diagnostic::warning("different-rows", message).at(self.spans[odd]);
        Some(match &fewer.frame.omitted {
            Some(omitted) => warning.context(omitted.culprits[0].0.span(), "has missing values").help(format!(
                "Rows were left out for missing values in {}. Fit both to the complete rows, such as `drop_na(table, {})`.",
                omitted.reasons(),
                omitted
                    .culprits
                    .iter()
                    .flat_map(|(variable, _)| variable.expr.variables())
                    .map(|(name, _)| crate::syntax::backtick(&name))
                    .collect::<Vec<_>>()
                    .join(", ")
            )),
            None => warning.help("Fit both to the same rows."),
        })
    }

    /// A test between models needs the same number of rows, and each model to be a special case of its neighbour.
    pub fn require_nested(&self, cx: &mut Cx) -> Result<()> {
        self.fits.iter().try_for_each(|fit| fit.require_likelihood())?;
        match self.doubt() {
            Some(mut doubt) if self.fits.iter().any(|fit| fit.observations() != self.fits[0].observations()) => {
                doubt.severity = crate::diagnostic::Severity::Error;
                return Err(doubt);
            }
            Some(doubt) => cx.advise(doubt),
            None => {
                for (at, pair) in self.fits.windows(2).enumerate() {
                    let (smaller, larger) =
                        if pair[0].rank() <= pair[1].rank() { (&pair[0], &pair[1]) } else { (&pair[1], &pair[0]) };
                    if !larger.includes(smaller, cx)? {
                        let [one, other] = [at, at + 1].map(|at| &self.labels[at]);
                        let message = format!(
                            "Neither of `{one}` and `{other}` is a special case of the other, so a test between them means nothing."
                        );
                        cx.advise(
                            Diagnostic::warning("not-nested", message)
                                .at(self.spans[at + 1])
                                .help(format!("Compare them with `AIC({one}, {other})`.")),
                        );
                    }
                }
            }
        }
        Ok(())
    }
}
