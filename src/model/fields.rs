//! Fits, families and terms as a script sees them through `$`.

use super::family::{Family, Link};
use super::fit::{Fit, Method};
use super::influence::ResidualKind;
use super::schema::Coding;
use super::terms::Terms;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::value::{Axis, Formula, NA_REAL, Native, Object, Prediction, Scale, Texts, Value, Vector};

/// From its cells, column after column.
pub fn matrix(cells: Vec<f64>, rows: Texts, columns: Texts) -> Vector {
    Vector::from(cells).with_axes(vec![Axis::labelled(rows), Axis::labelled(columns)])
}

impl Fit {
    pub fn kept_names(&self) -> Texts {
        self.names().take(self.kept())
    }

    pub fn named_coefficients(&self) -> Vector {
        Vector::from(self.coefficients()).with_names(self.names().clone())
    }

    /// R does not iterate for a model with no coefficients.
    pub fn iterations(&self) -> usize {
        if self.names().is_empty() { 0 } else { self.estimate.iterations }
    }

    /// Marks predictions on a binomial model's scales, so that using them on the wrong one can be noticed.
    pub fn marked(&self, mut predictions: Vector, scale: Scale, origin: Span) -> Vector {
        if self.family().is_binomial() && (scale == Scale::Probability || self.family().link == Link::Logit) {
            predictions.attributes_mut().prediction = Some(Prediction { scale, origin });
        }
        predictions
    }

    pub fn prior_weights(&self) -> Vector {
        self.response.weights.clone().map_or_else(|| vec![1.0; self.frame.nrow()].into(), Vector::from)
    }

    /// Whether a field that only some fits have is there.
    pub(super) fn has_field(&self, name: &str) -> bool {
        match name {
            "na.action" => self.frame.omitted.is_some(),
            "anova" => self.path.is_some(),
            "x" => self.origin.argument(name).is_some(),
            "y" if self.is_linear() => self.origin.argument(name).is_some(),
            "weights" if self.is_linear() => self.response.weights.is_some(),
            "offset" if self.is_linear() => self.response.offset.is_some(),
            "contrasts" if self.is_linear() => !contrasts_used(self.layout()).is_null(),
            _ => true,
        }
    }
}

/// The name or matrix of each factor's contrasts, or NULL if there is no factor.
pub fn contrasts_used(layout: &super::Layout) -> Value {
    let each = layout.terms.variables.iter().zip(&layout.codings).filter_map(|(variable, coding)| {
        let Some(Coding::Levels { levels, contrast, .. }) = coding else { return None };
        Some((variable.name(), contrast.name().map_or_else(|| contrast.to_matrix(levels).into(), Value::from)))
    });
    Some(Vector::record(each)).filter(|list| !list.is_empty()).map_or(Value::Null, Value::from)
}

impl Object for Fit {
    fn class(&self) -> &'static [&'static str] {
        if self.is_linear() { &["lm"] } else { &["glm", "lm"] }
    }

    fn describe(&self) -> String {
        "a fitted model".into()
    }

    fn field_names(&self) -> Vec<&'static str> {
        let all = match (self.is_linear(), &self.response.weights) {
            (true, None) => {
                "coefficients residuals effects rank fitted.values assign qr df.residual na.action offset contrasts xlevels call terms model x y anova"
            }
            (true, _) => {
                "coefficients residuals fitted.values effects weights rank assign qr df.residual na.action offset contrasts xlevels call terms model x y anova"
            }
            (false, _) => {
                "coefficients residuals fitted.values effects R rank qr family linear.predictors deviance aic null.deviance iter \
                 weights prior.weights df.residual df.null y converged boundary model x na.action call formula terms data offset \
                 control method contrasts xlevels anova"
            }
        };
        all.split(' ').filter(|name| self.has_field(name)).collect()
    }

    fn field(&self, name: &str) -> Result<Value> {
        let (origin, control) = (&self.origin, self.settings.control);
        Ok(match name {
            "coefficients" => self.named_coefficients().into(),
            "residuals" => self.by_row(self.residuals(ResidualKind::Working)).into(),
            "fitted.values" => {
                self.marked(self.by_row(self.fitted().clone()), Scale::Probability, origin.call.span).into()
            }
            "linear.predictors" => {
                self.marked(self.by_row(self.linear_predictors().clone()), Scale::LogOdds, origin.call.span).into()
            }
            "rank" => self.rank().into(),
            "anova" => self.path.clone().map_or(Value::Null, Value::from),
            "assign" => self.layout().assign().into(),
            "family" => Value::object(self.family()),
            "deviance" => self.deviance().into(),
            "aic" => self.aic().into(),
            "null.deviance" => self.null_deviance().into(),
            "iter" => self.iterations().into(),
            "weights" if self.is_linear() => self.prior_weights().into(),
            "weights" => self.by_row(self.working_weights()).into(),
            "prior.weights" => self.by_row(self.prior_weights()).into(),
            "df.residual" => self.residual_df().into(),
            "df.null" => self.null_df().into(),
            "y" => self.by_row(self.response.y.clone()).into(),
            "x" => self.design.to_matrix(self.frame.rows.texts())?.into(),
            "converged" => self.estimate.converged.into(),
            "boundary" => self.estimate.hit_boundary.into(),
            "model" => self.frame.to_frame().into(),
            "na.action" => self.frame.omitted.as_ref().map_or(Value::Null, |omitted| {
                let positions: Vector = omitted.positions.iter().map(|row| *row as i32 + 1).collect();
                let class: &[&str] = if omitted.keeps_places { &["exclude"] } else { &["omit"] };
                positions.with_names(omitted.all_rows.texts().take(&omitted.positions)).with_class(class).into()
            }),
            "call" => Value::Language(origin.call.clone()),
            "formula" => Value::Formula(origin.formula.clone()),
            "terms" => Value::object(FormulaTerms { formula: self.formula(), terms: self.terms().clone() }),
            "data" => origin.data.clone().map_or(Value::Null, Value::from),
            "offset" => self.response.offset.clone().map_or(Value::Null, Value::from),
            "control" => control_list(control.epsilon, control.most_iterations),
            "method" => if self.settings.method == Method::Firth { "firth" } else { "glm.fit" }.into(),
            "contrasts" => contrasts_used(self.layout()),
            "xlevels" => {
                let factors =
                    self.terms().variables.iter().zip(&self.layout().codings).filter_map(|(variable, coding)| {
                        match coding {
                            Some(Coding::Levels { levels, is_logical: false, .. }) => {
                                Some((variable.name(), levels.clone().into()))
                            }
                            _ => None,
                        }
                    });
                Vector::record(factors).into()
            }
            _ => {
                return Err(Diagnostic::error(
                    "unsupported",
                    format!("lgr does not keep a fit's `${name}`, which comes from R's way of solving."),
                )
                .help("What is usually wanted from it is in `vcov()`, `hatvalues()` or `anova()`."));
            }
        })
    }
}

pub fn control_list(epsilon: f64, most_iterations: usize) -> Value {
    Vector::record([("epsilon", epsilon.into()), ("maxit", (most_iterations as f64).into()), ("trace", false.into())])
        .into()
}

impl Object for Family {
    fn class(&self) -> &'static [&'static str] {
        &["family"]
    }

    fn describe(&self) -> String {
        "a family".into()
    }

    fn field_names(&self) -> Vec<&'static str> {
        vec!["family", "link", "linkfun", "linkinv", "variance", "mu.eta", "dispersion"]
    }

    fn field(&self, name: &str) -> Result<Value> {
        let family = *self;
        let each: fn(Family, f64) -> f64 = match name {
            "family" => return Ok(self.name().into()),
            "link" => return Ok(self.link.name().into()),
            "dispersion" => return Ok(if self.estimates_dispersion() { NA_REAL } else { 1.0 }.into()),
            "linkfun" => |family, mean| family.link.apply(mean),
            "linkinv" => |family, eta| family.link.invert(eta).0,
            "mu.eta" => |family, eta| family.link.invert(eta).1,
            _ => |family, mean| family.distribution.variance(mean),
        };
        let refusal = format!("`{name}()` takes one vector of numbers.");
        let body = move |arguments: &[Value]| match arguments {
            [Value::Vector(x)] if x.is_number_like() => {
                Ok(Vector::from(x.doubles().map(|x| if x.is_nan() { x } else { each(family, x) }))
                    .with_shape_of(x)
                    .into())
            }
            _ => Err(Diagnostic::error("wrong-type", refusal.clone())),
        };
        Ok(Native::function(name, body))
    }
}

/// What `terms` gives.
pub struct FormulaTerms {
    pub formula: Formula,
    pub terms: Terms,
}

impl Object for FormulaTerms {
    fn class(&self) -> &'static [&'static str] {
        &["terms", "formula"]
    }

    fn describe(&self) -> String {
        "the terms of a formula".into()
    }

    fn field_names(&self) -> Vec<&'static str> {
        vec!["term.labels", "order", "intercept", "response"]
    }

    fn field(&self, name: &str) -> Result<Value> {
        Ok(match name {
            "term.labels" => Texts::of(self.terms.labels()).into(),
            "order" => self.terms.terms.iter().map(|term| term.len() as i32).collect::<Vector>().into(),
            "intercept" => i32::from(self.terms.has_intercept).into(),
            _ => i32::from(self.terms.has_response).into(),
        })
    }
}
