//! A sentence for each coefficient.

use super::cases::Setting;
use super::{Explainer, Reading, number};
use crate::model::Coding;
use crate::model::design::{Part, TermColumns};
use crate::model::wording::{join, plain};
use crate::numeric::decimal;
use crate::syntax::{Expr, ExprKind, Name};

/// Two kinds of rows that a coefficient compares.
struct Comparison {
    /// `where sex is "Male"`.
    one: String,
    /// `where it is "Female"`, or nothing for a step in a number.
    other: Option<String>,
    /// The change in the column from the other to the one.
    size: f64,
}

impl Explainer<'_> {
    fn sources(&self, variable: usize) -> Vec<Name> {
        let expr = &self.fit.terms().variables[variable].expr;
        let field = |part: &Expr| if let ExprKind::Field { name, .. } = part.kind { Some(name) } else { None };
        let fields: Vec<Name> = expr.descendants().filter_map(field).collect();
        if fields.is_empty() { expr.variables().into_iter().map(|(name, _)| name).collect() } else { fields }
    }

    fn predictors(&self) -> impl Iterator<Item = usize> {
        (0..self.fit.terms().variables.len()).filter(|variable| self.coding(*variable).is_some())
    }

    /// The other predictors that are made from the same columns, and so cannot be held fixed.
    fn siblings(&self, variable: usize) -> Vec<usize> {
        let own = self.sources(variable);
        self.predictors()
            .filter(|other| *other != variable && self.sources(*other).iter().any(|name| own.contains(name)))
            .collect()
    }

    /// Whether one column of the data goes into several of the model's.
    pub(super) fn is_curved(&self, variable: usize) -> bool {
        matches!(self.coding(variable), Some(Coding::Numbers { labels, .. }) if labels.len() > 1)
            || !self.siblings(variable).is_empty()
    }

    /// How a variable stands where all its columns are zero.
    fn baseline(&self, variable: usize) -> String {
        let (source, expr) = (self.sources(variable), &self.fit.terms().variables[variable].expr);
        let inner = || {
            expr.as_call()
                .and_then(|(_, arguments)| arguments.first()?.value.as_ref().map(ToString::to_string))
                .unwrap_or_default()
        };
        match (self.coding(variable), self.reference(variable), expr.as_call()) {
            (_, Some(level), _) => self.setting((variable, Setting::Level(level))),
            (Some(Coding::Levels { .. }), ..) => format!("the levels of {} are averaged", self.name(variable)),
            (_, _, Some((function, [_]))) if function == "scale" && source.len() == 1 => {
                format!("{} is at its mean", inner())
            }
            (_, _, Some((function, [_]))) if ["log", "log2", "log10"].contains(&function.as_str()) => {
                format!("{} is 1", inner())
            }
            (Some(Coding::Numbers { labels, .. }), ..) if labels.len() > 1 => {
                format!("every column of {} is 0", self.name(variable))
            }
            _ => format!("{} is 0", self.name(variable)),
        }
    }

    /// A warning where one of these variables is never zero.
    fn outside(&self, variables: &[usize]) -> String {
        let found = variables.iter().find_map(|variable| match self.coding(*variable)? {
            Coding::Numbers { extent, .. } if extent.least > 0.0 || extent.greatest < 0.0 => Some((variable, extent)),
            _ => None,
        });
        found.map_or_else(String::new, |(variable, extent)| {
            format!(
                " That lies outside the data, where {} runs from {} to {}.",
                self.name(*variable),
                plain(extent.least),
                plain(extent.greatest)
            )
        })
    }

    /// "the odds that … are 4.9", for a value of the linear predictor.
    fn level_of_outcome(&self, eta: f64) -> String {
        let mean = self.mean_at(eta);
        let offset = if self.fit.response.offset.is_some() { ", before the offset" } else { "" };
        match self.reading {
            Reading::Odds => format!(
                "the estimated odds that {} are exp({}) = {}, a probability of {mean}{offset}",
                self.event(),
                number(eta),
                number(eta.exp())
            ),
            _ => format!("{} is estimated at {mean}{offset}", self.mean()),
        }
    }

    fn interval(&self, limits: [f64; 2], size: f64) -> String {
        let is_ratio = matches!(self.reading, Reading::Odds | Reading::Ratio);
        let shown = limits.map(|limit| {
            if limit.is_nan() {
                "no limit".into()
            } else {
                number(if is_ratio { (limit * size).exp() } else { limit * size })
            }
        });
        format!("95% interval {} to {}", shown[0], shown[1])
    }

    fn compared(&self, comparison: &Comparison, estimate: f64, limits: [f64; 2]) -> String {
        let Comparison { one, other, size } = comparison;
        let (change, interval) = (estimate * size, self.interval(limits, *size));
        let direction = if change < 0.0 { "lower" } else { "higher" };
        let than = other.as_ref().map(|other| format!(" than {other}")).unwrap_or_default();
        let percent = match 100.0 * change.exp_m1().abs() {
            percent if percent < 99.5 => format!("{}% {direction}; ", decimal::shortest_with_penalty(percent, 3, 5)),
            _ => String::new(),
        };
        let ratio = format!("exp({}) = {}", number(change), number(change.exp()));
        let effect = match (self.reading, other) {
            (Reading::Odds, Some(other)) => {
                format!("the odds that {} {one} are {ratio} times the odds {other} ({percent}{interval})", self.event())
            }
            (Reading::Odds, None) => {
                format!("the odds that {} are multiplied by {ratio} {one} ({percent}{interval})", self.event())
            }
            (Reading::Ratio, Some(other)) => {
                format!("{} {one} is {ratio} times that {other} ({percent}{interval})", self.mean())
            }
            (Reading::Ratio, None) => format!("{} is multiplied by {ratio} {one} ({percent}{interval})", self.mean()),
            (Reading::Difference, _) => {
                format!("{} is {} {direction} {one}{than} ({interval})", self.mean(), number(change.abs()))
            }
            (Reading::Direction, _) => {
                format!("{} is {} {direction} {one}{than} ({interval})", self.link_name(), number(change.abs()))
            }
        };
        let doubt =
            if limits[0] < 0.0 && limits[1] > 0.0 { " The data are also consistent with no difference." } else { "" };
        format!("{effect}.{doubt}")
    }

    fn comparison(&self, part: &Part, own: usize) -> Option<Comparison> {
        let (variable, name) = (part.variable, self.name(part.variable));
        let between = |one: String, other: String| Comparison {
            one: format!("where {name} is {one}"),
            other: Some(format!("where it is {other}")),
            size: 1.0,
        };
        let step = |one: String, size: f64| Comparison { one, other: None, size };
        if let Some((_, contrast)) = &part.levels {
            let reference = self.reference(variable).filter(|_| contrast.has_indicators())?;
            return Some(between(self.level(variable, contrast.level_of(own)), self.level(variable, reference)));
        }
        let call = self.fit.terms().variables[variable].expr.as_call();
        let call =
            call.and_then(
                |(function, arguments)| {
                    if let [only] = arguments { Some((function.as_str(), only.value.as_ref()?)) } else { None }
                },
            );
        Some(match call {
            _ if self.is_binary(variable) => between("1".into(), "0".into()),
            Some(("log", inner)) => step(format!("for each doubling of {inner}"), std::f64::consts::LN_2),
            Some(("log2", inner)) => step(format!("for each doubling of {inner}"), 1.0),
            Some(("log10", inner)) => step(format!("for each tenfold rise in {inner}"), 1.0),
            Some(("scale", inner)) => step(format!("for each rise of one standard deviation in {inner}"), 1.0),
            _ => step(format!("for each rise of 1 in {name}"), 1.0),
        })
    }

    /// "with age and sex held fixed, ".
    fn held_fixed(&self, changing: &[usize]) -> String {
        let mut names: Vec<String> = Vec::new();
        for name in self.predictors().filter(|other| !changing.contains(other)).flat_map(|other| self.sources(other)) {
            names.extend((!names.contains(&name.to_string())).then(|| name.to_string()));
        }
        match names.len() {
            0 => String::new(),
            1..=4 => format!("with {} held fixed, ", join(names, 4)),
            _ => "with the other predictors held fixed, ".into(),
        }
    }

    fn main_effect(&self, part: &Part, own: usize, estimate: f64, limits: [f64; 2]) -> String {
        let (variable, partners) = (part.variable, self.partners(part.variable));
        if let Some((_, crate::model::Contrast::Full)) = &part.levels {
            let others: Vec<usize> = self.predictors().filter(|other| *other != variable).collect();
            let conditions = [self.setting((variable, Setting::Level(own)))]
                .into_iter()
                .chain(others.iter().map(|other| self.baseline(*other)));
            return format!(
                "with no intercept, this is a level and not a comparison: where {}, {}.{}",
                join(conditions, 6),
                self.level_of_outcome(estimate),
                self.outside(&others)
            );
        }
        let Some(comparison) = self.comparison(part, own) else { return String::new() };
        let fixed = self.held_fixed(&[&[variable], &partners[..]].concat());
        let effect = self.compared(&comparison, estimate, limits);
        let is_transformed = self.fit.terms().variables[variable].expr.as_call().is_some_and(|(function, _)| {
            ["sqrt", "exp", "log1p"].contains(&function.as_str()) || self.name(variable).contains('^')
        });
        let sources = join(self.sources(variable).iter().map(ToString::to_string), 3);
        let remark = if is_transformed {
            format!(" That is a step in {}: a step of 1 in {sources} itself has no single effect.", self.name(variable))
        } else {
            String::new()
        };
        if partners.is_empty() {
            return format!("{fixed}{effect}{remark}");
        }
        let conditions = join(partners.iter().map(|partner| self.baseline(*partner)), 6);
        let with = join(partners.iter().map(|partner| self.name(*partner).into()), 4);
        format!(
            "only where {conditions}: {fixed}{effect}{} Elsewhere the effect differs, because {} interacts with {with}.{remark}",
            self.outside(&partners).replace("That lies", "That case lies"),
            self.name(variable)
        )
    }

    fn interaction(&self, parts: &[(&Part, usize)], estimate: f64, limits: [f64; 2]) -> String {
        let (interval, size) = (self.interval(limits, 1.0), number(estimate.exp()));
        let is_full = |part: &Part| matches!(part.levels, Some((_, crate::model::Contrast::Full)));
        let (within, changing): (Vec<_>, Vec<_>) = parts.iter().copied().partition(|(part, _)| is_full(part));
        let conditions = join(within.iter().map(|(part, own)| self.setting((part.variable, Setting::Level(*own)))), 6);
        let place = if within.is_empty() { String::new() } else { format!("only where {conditions}: ") };
        let comparisons: Option<Vec<Comparison>> = changing
            .iter()
            .map(|(part, own)| self.comparison(part, *own).filter(|_| !self.is_curved(part.variable)))
            .collect();
        let phrase = |comparison: &Comparison| {
            format!(
                "{}{}",
                comparison.one,
                comparison.other.as_ref().map(|other| format!(", against {other},")).unwrap_or_default()
            )
        };
        let (measure, change) = match self.reading {
            Reading::Odds => ("odds ratio", format!("is multiplied by exp({}) = {size}", number(estimate))),
            Reading::Ratio => ("ratio", format!("is multiplied by exp({}) = {size}", number(estimate))),
            _ => ("difference", format!("changes by {}", number(estimate))),
        };
        match comparisons.as_deref() {
            Some([only]) => place + &self.compared(only, estimate, limits),
            Some([first, second]) if first.size == 1.0 && second.size == 1.0 => {
                // "The odds ratio for a rise in age is multiplied where sex is Male" reads better than the reverse.
                let (effect, moderator) =
                    if first.other.is_some() && second.other.is_none() { (1, first) } else { (0, second) };
                let variables: Vec<usize> = parts.iter().map(|(part, _)| part.variable).collect();
                let is_nested = self.fit.terms().is_marginal(&variables);
                format!(
                    "{place}this is how much one effect depends on another. The {measure} for {} {change} {} ({interval}).{}",
                    self.name(changing[effect].0.variable).to_string()
                        + &changing[effect]
                            .0
                            .levels
                            .as_ref()
                            .map(|(_, contrast)| format!(
                                " {}",
                                self.level(changing[effect].0.variable, contrast.level_of(changing[effect].1))
                            ))
                            .unwrap_or_default(),
                    phrase(moderator).trim_end_matches(','),
                    if is_nested {
                        " That holds only where the rest of the higher interaction is at 0 or its reference level."
                    } else {
                        ""
                    }
                )
            }
            _ => format!("{place}this adjusts the terms that it is made of, and has no plain {measure} of its own."),
        }
    }

    fn heading(&mut self, positions: impl Iterator<Item = usize>) {
        self.text.push('\n');
        for position in positions {
            let shown = if self.fit.is_aliased(position) {
                "NA".into()
            } else {
                number(self.fit.estimate.coefficients[position])
            };
            self.paragraph("", &format!("{} = {shown}", self.fit.names().str(position)));
        }
    }

    fn sentence(&mut self, text: &str) {
        let mut letters = text.chars();
        let is_word =
            ["the ", "with ", "where ", "only ", "this ", "these ", "on "].iter().any(|word| text.starts_with(word));
        let first: String = letters
            .next()
            .into_iter()
            .map(|letter| if is_word { letter.to_ascii_uppercase() } else { letter })
            .collect();
        self.paragraph("  ", &(first + letters.as_str()));
    }

    /// A main effect whose coefficients only mean something together.
    fn as_a_whole(&mut self, term: &TermColumns) -> bool {
        let [part] = &term.parts[..] else { return false };
        let (variable, siblings) = (part.variable, self.siblings(part.variable));
        let measure = if self.reading == Reading::Odds { "odds ratio" } else { "effect" };
        if self.is_curved(variable) {
            let is_main = |other: &&TermColumns| matches!(&other.parts[..], [only] if only.variable == variable || siblings.contains(&only.variable));
            let terms: Vec<&TermColumns> = self.fit.layout().term_columns.iter().filter(is_main).collect();
            if terms[0].positions == term.positions {
                let source = join(self.sources(variable).iter().take(1).map(ToString::to_string), 1);
                self.heading(terms.iter().flat_map(|term| term.positions.clone()));
                self.sentence(&format!("these change together when {source} does, so none is a plain {measure}: the effect of {source} depends on where it starts. See it with plot_model(), or average it with margins()."));
            }
            return true;
        }
        let Some((levels, _)) = part.levels.as_ref().filter(|(_, contrast)| !contrast.has_indicators()) else {
            return false;
        };
        self.heading(term.positions.clone());
        self.sentence(&format!(
            "these are contrasts over the levels of {}, so none is a plain {measure}. Together they compare the levels.",
            self.name(variable)
        ));
        for level in (1..levels.len()).filter(|_| self.partners(variable).is_empty()).collect::<Vec<_>>() {
            let one = format!("where {}", self.setting((variable, Setting::Level(level))));
            let comparison =
                Comparison { one, other: Some(format!("where it is {}", self.level(variable, 0))), size: 1.0 };
            if let Some((estimate, limits)) =
                self.change(&Vec::new(), variable, Setting::Level(0), Setting::Level(level))
            {
                self.sentence(&(self.held_fixed(&[variable]) + &self.compared(&comparison, estimate, limits)));
            }
        }
        true
    }

    pub(super) fn coefficients(&mut self, limits: &[[f64; 2]]) {
        let fit = self.fit;
        let estimates = &fit.estimate.coefficients;
        if fit.terms().has_intercept {
            let predictors: Vec<usize> = self.predictors().collect();
            let place = match predictors.len() {
                0 => "with no predictors, ".into(),
                1..=6 => format!("where {}, ", join(predictors.iter().map(|variable| self.baseline(*variable)), 6)),
                _ => "where every number is 0 and every factor is at its reference level, ".into(),
            };
            let outside = Some(self.outside(&predictors))
                .filter(|outside| !outside.is_empty())
                .map(|outside| outside + " So the intercept only anchors the equation.");
            self.heading(0..1);
            self.sentence(&format!("{place}{}.{}", self.level_of_outcome(estimates[0]), outside.unwrap_or_default()));
        } else if self
            .predictors()
            .all(|variable| self.coding(variable).is_some_and(|coding| coding.levels().is_none()))
        {
            self.text.push('\n');
            self.paragraph(
                "",
                &format!(
                    "There is no intercept, so where every predictor is 0, {} is fixed at {}.",
                    self.mean(),
                    number(fit.family().link.invert(0.0).0)
                ),
            );
        }
        for term in &fit.layout().term_columns {
            if self.as_a_whole(term) {
                continue;
            }
            for position in term.positions.clone() {
                let parts: Vec<(&Part, usize)> = term.parts_of(position).collect();
                let text = match parts[..] {
                    _ if fit.is_aliased(position) => {
                        "this could not be estimated, because it can be worked out from the terms before it.".into()
                    }
                    [(part, own)] => self.main_effect(part, own, estimates[position], limits[position]),
                    _ => self.interaction(&parts, estimates[position], limits[position]),
                };
                self.heading(position..position + 1);
                self.sentence(&text);
            }
        }
    }
}
