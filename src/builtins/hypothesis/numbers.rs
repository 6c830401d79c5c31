//! Tests on measurements.

use super::question;
use super::report::Report;
use crate::builtins::models::variables;
use crate::eval::prelude::*;
use crate::model::hypothesis::{self, Method, Sample, Spread};
use crate::model::wording::join;
use crate::model::{NaAction, Origin};
use crate::syntax::quote;

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("t.test(x, y, alternative = \"two.sided\", mu = 0, paired = FALSE, var.equal = FALSE, conf.level = 0.95, formula, data, subset)", t_test)
        .masked("x formula subset", "data")
        .doc("Test one mean against `mu`, or two means against each other. Two groups may be given as `measurement ~ group`.")
        .example("t.test(mpg ~ am, data = mtcars)"),
    Builtin::new("wilcox.test(x, y, alternative = \"two.sided\", mu = 0, paired = FALSE, exact, correct = TRUE, formula, data, subset)", wilcoxon)
        .masked("x formula subset", "data")
        .doc("Compare two groups by their ranks (the Mann-Whitney test), or one group or paired differences with `mu`.")
        .example("wilcox.test(mpg ~ am, data = mtcars, exact = FALSE)"),
    Builtin::new("var.test(x, y, ratio = 1, alternative = \"two.sided\", conf.level = 0.95, formula, data, subset)", |cx, call| {
        let samples = Samples::of(cx, call)?;
        let [x, y] = samples.two(call, 2)?.map(Sample::of);
        Report::new(hypothesis::variances(x, y, call.get(cx, "ratio")?, question(cx, call)?), samples.name).finish(cx)
    })
    .masked("x formula subset", "data")
    .doc("The F test that two groups have the same variance.")
    .example("var.test(mpg ~ am, data = mtcars)"),
    Builtin::new("kruskal.test(x, g, formula, data, subset)", |cx, call| {
        let samples = match Samples::of_formula(cx, call, "g")? {
            Some(samples) => samples,
            None => {
                let (values, groups): (Buffer<f64>, Vector) = (call.get(cx, "x")?, call.get(cx, "g")?);
                call.same_length(("x", values.len()), ("g", groups.len()))?;
                Samples::split(&values, &groups, format!("{} and {}", call.code("x"), call.code("g")))
            }
        };
        if samples.groups.len() < 2 {
            return Err(Diagnostic::error("one-level", "This needs two or more groups."));
        }
        Report::new(hypothesis::kruskal_wallis(&samples.groups), samples.name).finish(cx)
    })
    .masked("x formula subset", "data")
    .doc("Compare several groups by their ranks.")
    .example("kruskal.test(mpg ~ cyl, data = mtcars)"),
    Builtin::new("cor.test(x, y, alternative = \"two.sided\", method = \"pearson\", exact, conf.level = 0.95, formula, data, subset)", correlation)
        .masked("x formula subset", "data")
        .doc("Test that two measurements are uncorrelated. `method` may also be \"spearman\" or \"kendall\".")
        .example("cor.test(mtcars$mpg, mtcars$wt)"),
    Builtin::new("ks.test(x, y, ..., alternative = \"two.sided\", formula, data, subset)", distributions)
        .masked("x formula subset", "data")
        .doc("Compare the whole distributions of two groups, or of one with a function such as \"pnorm\".")
        .example("ks.test(mpg ~ am, data = mtcars)"),
    Builtin::new("shapiro.test(x)", |cx, call| {
        let numbers = known(&call.get::<Buffer<f64>>(cx, "x")?);
        if !((3..=5000).contains(&numbers.len()) && Sample::of(&numbers).squares > 0.0) {
            return Err(call.invalid("x", "This needs from 3 to 5,000 finite numbers that are not all the same."));
        }
        Report::new(hypothesis::shapiro_wilk(&numbers), call.code("x")).finish(cx)
    })
    .doc("Test that numbers come from a normal distribution.")
    .example("shapiro.test(mtcars$mpg)"),
];

fn known(numbers: &[f64]) -> Vec<f64> {
    numbers.iter().copied().filter(|number| !number.is_nan()).collect()
}

/// The complete rows of each variable, if the call gives a formula. Its table may stand in the place of `second`.
fn formula_columns(cx: &mut Cx, call: &Call, second: &str) -> Result<Option<Vec<crate::model::Column>>> {
    let Value::Formula(formula) = call.get(cx, if call.has("formula") { "formula" } else { "x" })? else {
        return Ok(None);
    };
    let mut origin = variables::origin(cx, call, &call.name, formula)?;
    if call.has(second) {
        origin = Origin { data: variables::table(cx, call, second)?, data_span: call.span_of(second), ..origin };
    }
    let mut frame = variables::model_frame(cx, &origin)?.1;
    frame.complete(NaAction::Omit, 1)?;
    Ok(Some(frame.columns))
}

fn measurements(column: &crate::model::Column) -> Result<Buffer<f64>> {
    Buffer::from_value(&column.values.clone().into()).ok_or_else(|| {
        let message =
            format!("This test needs numbers, but `{}` is {}.", column.variable.name(), column.values.describe());
        Diagnostic::error("wrong-type", message)
            .at(column.variable.span())
            .help("The measurement comes before `~`, and the groups after it.")
    })
}

struct Samples {
    groups: Vec<Vec<f64>>,
    /// Of the groups, where a variable made them.
    levels: Option<Texts>,
    name: String,
}

impl Samples {
    fn split(values: &[f64], by: &Vector, name: String) -> Self {
        let complete: Vec<usize> =
            (0..values.len()).filter(|row| !values[*row].is_nan() && !by.data.is_na(*row)).collect();
        let factor = Factor::of(&by.take_unnamed(&complete)).without_unused_levels();
        let mut groups = vec![Vec::new(); factor.levels.len()];
        complete.iter().zip(factor.codes.iter()).for_each(|(row, code)| {
            groups.get_mut(Factor::position(*code)).into_iter().for_each(|group| group.push(values[*row]))
        });
        Self { groups, levels: Some(factor.levels), name }
    }

    fn of_formula(cx: &mut Cx, call: &Call, second: &str) -> Result<Option<Self>> {
        Ok(Some(match formula_columns(cx, call, second)?.as_deref() {
            None => return Ok(None),
            Some([only]) => {
                Self { groups: vec![measurements(only)?.to_vec()], levels: None, name: only.variable.name().into() }
            }
            Some([values, by]) if values.values.len() == by.values.len() => Self::split(
                &measurements(values)?,
                &by.values,
                format!("{} by {}", values.variable.name(), by.variable.name()),
            ),
            Some(_) => {
                return Err(Diagnostic::error(
                    "bad-formula",
                    "This test takes one measurement and one grouping: `y ~ group`.",
                )
                .at(call.span_of("x")));
            }
        }))
    }

    /// Paired samples become their differences.
    fn of(cx: &mut Cx, call: &Call) -> Result<Self> {
        let is_paired = call.get::<Option<bool>>(cx, "paired")?.unwrap_or(false);
        if let Some(samples) = Self::of_formula(cx, call, "y")? {
            let help = "Give the two measurements of each pair as `x` and `y`.";
            return if is_paired {
                Err(call.invalid("paired", "A formula does not say which rows are pairs.").help(help))
            } else {
                Ok(samples)
            };
        }
        let x: Buffer<f64> = call.get(cx, "x")?;
        if !call.has("y") && !is_paired {
            return Ok(Self { groups: vec![known(&x)], levels: None, name: call.code("x") });
        }
        let formula =
            format!("If it holds the groups, write `{}({} ~ {})`.", call.name, call.code("x"), call.code("y"));
        let y: Buffer<f64> =
            call.get(cx, "y").map_err(|error| if error.code == "wrong-type" { error.help(formula) } else { error })?;
        let groups = if is_paired {
            call.same_length(("x", x.len()), ("y", y.len()))?;
            vec![known(&x.iter().zip(y.iter()).map(|(x, y)| x - y).collect::<Vec<_>>())]
        } else {
            vec![known(&x), known(&y)]
        };
        Ok(Self { groups, levels: None, name: format!("{} and {}", call.code("x"), call.code("y")) })
    }

    fn require_size(&self, fewest: usize) -> Result<()> {
        match self.groups.iter().all(|group| group.len() >= fewest) {
            true => Ok(()),
            false => Err(Diagnostic::error(
                "too-few-rows",
                format!("This test needs at least {} in each group.", crate::diagnostic::count(fewest, "known value")),
            )),
        }
    }

    fn two(&self, call: &Call, fewest: usize) -> Result<[&[f64]; 2]> {
        match (&self.groups[..], &self.levels) {
            ([x, y], _) => self.require_size(fewest).map(|()| [&x[..], y]),
            (_, Some(levels)) => Err(call
                .invalid(
                    "x",
                    format!(
                        "This test compares two groups, but there are {}: {}.",
                        levels.len(),
                        join(levels.strs().map(quote), 4)
                    ),
                )
                .help("The measurement comes before `~`. For more than two groups, use `anova(lm(y ~ group))` or `kruskal.test()`.")),
            _ => Err(call.missing("y")),
        }
    }

    fn only(&self) -> Option<&[f64]> {
        if let ([only], None) = (&self.groups[..], &self.levels) { Some(only) } else { None }
    }
}

fn t_test(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (samples, null, question): (_, f64, _) = (Samples::of(cx, call)?, call.get(cx, "mu")?, question(cx, call)?);
    let mut test = match samples.only() {
        Some(only) => samples.require_size(2).map(|()| hypothesis::one_mean(Sample::of(only), null, question))?,
        None => {
            let (spread, fewest) = if call.get(cx, "var.equal")? { (Spread::Pooled, 1) } else { (Spread::Separate, 2) };
            let [x, y] = samples.two(call, fewest)?.map(Sample::of);
            hypothesis::two_means(x, y, null, spread, question)
        }
    };
    if !test
        .standard_error
        .is_some_and(|error| test.estimates.iter().all(|(_, mean)| error > 10.0 * f64::EPSILON * mean.abs()))
    {
        return Err(call.invalid("x", "A t test needs finite values that vary, and these do not."));
    }
    if call.get(cx, "paired")? {
        test.method = "Paired t-test".into();
        test.estimates.iter_mut().chain(&mut test.null_values).for_each(|(name, _)| *name = "mean difference".into());
    }
    if let Some(levels) = &samples.levels {
        test.estimates
            .iter_mut()
            .zip(levels.strs())
            .for_each(|((name, _), level)| *name = format!("mean in group {level}"));
        test.null_values =
            vec![(format!("difference in means between group {} and group {}", levels.str(0), levels.str(1)), null)];
    }
    Report::new(test, samples.name).finish(cx)
}

fn rank_method(cx: &mut Cx, call: &Call) -> Result<Method> {
    let correct = call.get::<Option<bool>>(cx, "correct")?.unwrap_or(false);
    Ok(Method { alternative: question(cx, call)?.alternative, exact: call.get(cx, "exact")?, correct })
}

fn wilcoxon(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (samples, null, method): (_, f64, _) = (Samples::of(cx, call)?, call.get(cx, "mu")?, rank_method(cx, call)?);
    if !null.is_finite() {
        return Err(call.invalid("mu", "`mu` must be a finite number."));
    }
    let mut test = match samples.only() {
        Some(only) => samples.require_size(1).map(|()| hypothesis::signed_rank(only, null, method))?,
        None => samples.two(call, 1).map(|[x, y]| hypothesis::rank_sum(x, y, null, method))?,
    };
    if call.get(cx, "paired")? {
        test.null_values = vec![("location shift".into(), null)];
    }
    Report::new(test, samples.name).finish(cx)
}

fn correlation(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (x, y, names): (Buffer<f64>, Buffer<f64>, _) = match formula_columns(cx, call, "y")?.as_deref() {
        Some([x, y]) => (measurements(x)?, measurements(y)?, [x, y].map(|column| column.variable.name().to_string())),
        Some(_) => {
            return Err(Diagnostic::error("bad-formula", "A correlation is between two variables: `~ a + b`.")
                .at(call.span_of("x")));
        }
        None => (call.get(cx, "x")?, call.get(cx, "y")?, ["x", "y"].map(|parameter| call.code(parameter))),
    };
    call.same_length(("x", x.len()), ("y", y.len()))?;
    let (x, y): (Vec<f64>, Vec<f64>) = x.iter().zip(y.iter()).filter(|(x, y)| !x.is_nan() && !y.is_nan()).unzip();
    if x.len() < 3 || [&x, &y].iter().any(|values| values.iter().all(|value| *value == values[0])) {
        return Err(Diagnostic::error(
            "too-few-rows",
            "A test of correlation needs three or more complete pairs, and both variables must vary.",
        ));
    }
    type ByRank = fn(&[f64], &[f64], Method) -> hypothesis::Test;
    let methods: [(&str, Option<ByRank>); 3] =
        [("pearson", None), ("spearman", Some(hypothesis::spearman)), ("kendall", Some(hypothesis::kendall))];
    let test = match call.choice(cx, "method", &methods)? {
        Some(by_rank) => by_rank(&x, &y, rank_method(cx, call)?),
        None => hypothesis::pearson(&x, &y, question(cx, call)?),
    };
    Report::new(test, names.join(" and ")).finish(cx)
}

fn distributions(cx: &mut Cx, call: &Call) -> Result<Value> {
    use hypothesis::Alternative;
    let alternative = question(cx, call)?.alternative;
    let names_function =
        call.get::<Option<Value>>(cx, "y")?.is_some_and(|y| y.as_str().is_some() || matches!(y, Value::Function(_)));
    let (test, name, other) = if names_function {
        let (x, function): (_, Function) =
            (crate::plot::table::sorted(&known(&call.get::<Buffer<f64>>(cx, "x")?)), call.get(cx, "y")?);
        let has_ties = x.windows(2).any(|pair| pair[0] == pair[1]);
        let chances = Buffer::<f64>::from_value(&call.apply_with_dots(cx, &function, [x.into()])?)
            .filter(|chances| !chances.is_empty() && chances.iter().all(|chance| (0.0..=1.0).contains(chance)))
            .ok_or_else(|| {
                call.invalid("y", "This needs known numbers, and a function that gives a probability for each.")
            })?;
        (hypothesis::one_distribution(&chances, has_ties, alternative), call.code("x"), "the null hypothesis")
    } else {
        let samples = Samples::of(cx, call)?;
        let [x, y] = samples.two(call, 1)?;
        (hypothesis::two_distributions(x, y, alternative), samples.name, "that of y")
    };
    let side = match alternative {
        Alternative::TwoSided => "two-sided".into(),
        Alternative::Less => format!("the CDF of x lies below {other}"),
        Alternative::Greater => format!("the CDF of x lies above {other}"),
    };
    Report { more: vec![("alternative", side.into())], ..Report::new(test, name) }.finish(cx)
}
