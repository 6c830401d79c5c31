//! `plot_model`.

use super::{COLOURS, finished, own_plot};
use crate::builtins::models::variables::is_per_row;
use crate::builtins::models::{model, share};
use crate::builtins::plots::gg::mapping;
use crate::builtins::plots::interpreter::fitted_curve;
use crate::builtins::plots::options::Options;
use crate::diagnostic::{did_you_mean, list_some};
use crate::eval::prelude::*;
use crate::model::Fit;
use crate::model::wording::join;
use crate::numeric::{decimal, describe};
use crate::plot::palette::spaced;
use crate::plot::table::extent;
use crate::plot::{Aes, Colour, Geom, Layer, Position, is_discrete};
use crate::syntax::{Expr, Name};
use crate::value::{Mask, Promise};

pub static BUILTINS: &[Builtin] =
    &[Builtin::new("plot_model(model, x, by, level = 0.95, ..., main, xlab, ylab)", plot_model)
        .quoting("x by")
        .doc("The fitted probability against the predictor `x`, with its confidence band, over the data. There is a curve for each level of `by`. \
         They default to the first number and the first category in the formula; `by = NULL` gives one curve. Other predictors are held at their \
         mean or commonest level. The result is a ggplot.")
        .example("plot_model(glm(survived ~ sex + age, data = Donner, family = binomial))")];

/// A predictor as it is in the data, before the formula transforms it.
struct Predictor {
    name: Name,
    values: Vector,
    /// If it is categorical.
    factor: Option<Factor>,
}

impl Predictor {
    fn of(cx: &mut Cx, fit: &Fit, name: Name) -> Result<Self> {
        let table = fit.origin.data.clone().map(|data| Mask::whole(data, fit.origin.data_span));
        let code = Promise::new(Expr::name(&name), fit.origin.formula.env.clone()).into();
        let values = mapping::column(cx, &code, table.as_ref())
            .map_err(|error| error.help("Fit the model with plain column names and `data =`."))?;
        let values = fit
            .frame
            .source_rows
            .as_ref()
            .map_or_else(|| values.recycled(fit.frame.nrow()), |rows| values.take_unnamed(rows));
        let is_made_factor = fit.frame.columns.iter().any(|column| {
            let is_plain = ["factor", "as.factor", "ordered", "relevel", "as.character"]
                .iter()
                .any(|function| column.variable.is_call_to(function));
            is_plain && column.variable.expr.variables().iter().any(|(used, _)| *used == name)
        });
        let is_categorical = is_discrete(&values)
            || is_made_factor
            || values.doubles().iter().all(|value| *value == 0.0 || *value == 1.0);
        Ok(Self { name, factor: is_categorical.then(|| Factor::of(&values).without_unused_levels()), values })
    }

    /// One of its own values for each level, so that the formula sees the type that it was fitted with.
    fn at_levels(&self, factor: &Factor, levels: impl Iterator<Item = usize>) -> Vector {
        let mut firsts = vec![MISSING; factor.levels.len()];
        factor
            .codes
            .iter()
            .enumerate()
            .rev()
            .for_each(|(row, code)| firsts.get_mut(Factor::position(*code)).into_iter().for_each(|first| *first = row));
        self.values.take_unnamed(&levels.map(|level| firsts.get(level).copied().unwrap_or(MISSING)).collect::<Vec<_>>())
    }

    /// Its commonest level or its mean, and that in words.
    fn typical(&self) -> (Vector, String) {
        let Some(factor) = &self.factor else {
            let mean = describe::mean(&self.values.doubles());
            return (mean.into(), format!("{} = {}", self.name, decimal::shortest(mean, 3)));
        };
        let commonest =
            factor.counts().into_iter().enumerate().rev().max_by_key(|(_, count)| *count).map_or(0, |(level, _)| level);
        (self.at_levels(factor, [commonest].into_iter()), format!("{} = {}", self.name, factor.levels.str(commonest)))
    }
}

/// The predictor that an argument names, with or without quotes.
fn chosen(options: &mut Options, parameter: &'static str, predictors: &[Predictor]) -> Result<Option<usize>> {
    let find = |name: &str| predictors.iter().position(|predictor| predictor.name == name);
    let written = options.arg(parameter).and_then(|arg| arg.promise.expr()?.as_name());
    if let Some(found) = written.and_then(|name| find(&name)) {
        return Ok(Some(found));
    }
    let name = match (options.get::<String>(parameter), written) {
        (Err(_), Some(name)) => name.to_string(),
        (given, _) => match given? {
            Some(name) => name,
            None => return Ok(None),
        },
    };
    find(&name).map(Some).ok_or_else(|| {
        let names = predictors.iter().map(|predictor| predictor.name.as_str());
        let help = did_you_mean(&name, names.clone())
            .unwrap_or_else(|| format!("Its predictors are {}.", list_some(names, 10)));
        Diagnostic::error("unknown-column", format!("`{name}` is not a predictor in this model."))
            .at(options.span_of(parameter))
            .help(help)
    })
}

/// The positions of the predictors that go along x and into colours.
fn roles(options: &mut Options, predictors: &[Predictor]) -> Result<(usize, Option<usize>)> {
    let (x, by) = (chosen(options, "x", predictors)?, chosen(options, "by", predictors)?);
    let others = |taken: Option<usize>| (0..predictors.len()).filter(move |at| Some(*at) != taken);
    let x = x.or_else(|| others(by).find(|at| predictors[*at].factor.is_none())).or(others(by).next());
    let x = x.ok_or_else(|| options.invalid("model", "This model has no predictor to draw the curve against."))?;
    let has_few_levels =
        |at: &usize| predictors[*at].factor.as_ref().is_some_and(|factor| factor.levels.len() <= COLOURS.len());
    match by {
        Some(by) if by == x || !has_few_levels(&by) => Err(options.invalid(
            "by",
            format!("`by` needs a predictor other than `x`, with at most {} categories.", COLOURS.len()),
        )),
        None if !options.has("by") => Ok((x, others(Some(x)).find(has_few_levels))),
        _ => Ok((x, by)),
    }
}

fn plot_model(cx: &mut Cx, call: &Call) -> Result<Value> {
    const POINTS: usize = 101;
    let (fit, level) = (model(cx, call, "model")?, share(cx, call, "level")?);
    let names: Vec<Name> = fit
        .predictor_names()
        .into_iter()
        .filter(|name| {
            is_per_row(cx, &fit, *name)
                || cx
                    .lookup(*name, &fit.origin.formula.env)
                    .is_ok_and(|value| value.is_some_and(|value| value.as_frame().is_some()))
        })
        .collect();
    let predictors = names
        .into_iter()
        .map(|name| Predictor::of(cx, &fit, name))
        .collect::<Result<Vec<_>>>()
        .at(call.span_of("model"))?;
    let mut options = Options::of(cx, call);
    ["model", "level"].into_iter().for_each(|name| _ = options.arg(name));
    let (along, by) = roles(&mut options, &predictors)?;
    let (x, groups) = (&predictors[along], by.and_then(|by| Some((&predictors[by], predictors[by].factor.as_ref()?))));

    let steps = x.factor.as_ref().map_or(POINTS, |factor| factor.levels.len());
    let rows = steps * groups.map_or(1, |(_, factor)| factor.levels.len());
    let labelled = |factor: &Factor, level: &dyn Fn(usize) -> usize| {
        Vector::from(Factor { codes: (0..rows).map(|row| Factor::code(level(row))).collect(), ..factor.clone() })
    };
    let (grid, places) = match &x.factor {
        Some(factor) => (x.at_levels(factor, (0..rows).map(|row| row % steps)), labelled(factor, &|row| row % steps)),
        None => {
            let [low, high] = extent(&x.values.doubles()).unwrap_or_default();
            let grid = spaced(low, high, steps).collect::<Vector>().with_kind(x.values.kind().clone()).recycled(rows);
            (grid.clone(), grid)
        }
    };
    let (mut new, mut held) = (Frame::new([(x.name.as_str(), grid)], Flavor::Base), Vec::new());
    groups
        .into_iter()
        .for_each(|(by, factor)| new.set(&by.name, by.at_levels(factor, (0..rows).map(|row| row / steps))));
    for (_, other) in predictors.iter().enumerate().filter(|(at, _)| *at != along && Some(*at) != by) {
        let (value, words) = other.typical();
        new.set(&other.name, value.recycled(rows));
        held.push(words);
    }
    let table = fitted_curve(options.cx, &fit, new, vec![0.0; rows], Some(level))?;

    let geom = if x.factor.is_some() { Geom::Pointrange } else { Geom::Smooth { has_band: true } };
    let curve = [Aes::Y, Aes::Ymin, Aes::Ymax]
        .into_iter()
        .fold(Layer::new(geom).map(Aes::X, places), |layer, aes| layer.map(aes, table.column(aes).to_vec()));
    let (mut data, mut curve) =
        (observations(&fit, x), if x.factor.is_some() { curve } else { curve.set(Aes::Alpha, 0.15) });
    match groups {
        Some((by, factor)) => {
            data = data.map_titled(Aes::Colour, factor.clone(), &by.name);
            curve = [Aes::Colour, Aes::Fill]
                .into_iter()
                .fold(curve, |layer, aes| layer.map_titled(aes, labelled(factor, &|row| row / steps), &by.name));
            curve.position = if x.factor.is_some() {
                Position::Dodge { width: Some(0.4), padding: 0.0, reversed: false }
            } else {
                Position::Identity
            };
        }
        None => {
            (data, curve) = (
                data.set(Aes::Colour, Colour::grey(30).code()),
                curve.set(Aes::Colour, COLOURS[0].code()).set(Aes::Fill, COLOURS[0].code()),
            )
        }
    }
    let title = match fit.family().is_binomial() {
        true if fit.require_classifier().is_ok() => format!("Probability that {}", fit.event()),
        true => "Probability".into(),
        false => fit.outcome_variable().name().into(),
    };
    let mut plot = own_plot(vec![data, curve], [&x.name, &title]);
    let band = format!(
        "{}% confidence {}",
        decimal::shortest(100.0 * level, 4),
        if x.factor.is_some() { "intervals" } else { "band" }
    );
    plot.titles.caption = if held.is_empty() { band } else { format!("{band}, at {}", join(held, 8)) };
    finished(options, plot)
}

/// The fitted rows, moved apart a little where they would lie on one another.
fn observations(fit: &Fit, x: &Predictor) -> Layer {
    let places = x.factor.clone().map_or_else(|| x.values.clone(), Vector::from);
    let amounts =
        [if x.factor.is_some() { 0.25 } else { 0.0 }, if fit.response.is_binary { 0.025 } else { 0.0 }].map(Some);
    let opacity = (6.0 / (fit.frame.nrow() as f64).sqrt()).clamp(0.03, 0.6);
    Layer {
        position: Position::Jitter { amounts, seed: Some(1), dodge: None },
        in_legend: false,
        ..Layer::new(Geom::Point)
    }
    .map(Aes::X, places)
    .map(Aes::Y, fit.response.y.clone())
    .set(Aes::Shape, 16.0)
    .set(Aes::Alpha, opacity)
}
