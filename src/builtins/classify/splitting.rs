//! Splitting rows into training and test sets, and into folds.

use crate::builtins::models::share;
use crate::builtins::random::rng;
use crate::diagnostic::count;
use crate::eval::prelude::*;
use crate::numeric::describe::quantiles;
use crate::value::{Collation, KeyOrder, Keys};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("sample.split(Y, SplitRatio = 2/3)", sample_split)
        .doc("TRUE for a random share of the rows of each outcome in `Y`, so that training and test rows have the same mix.")
        .example("set.seed(1)\ntraining <- sample.split(mtcars$am, SplitRatio = 0.75)\ntable(training, mtcars$am)"),
    Builtin::new("createDataPartition(y, times = 1, p = 0.5, list = TRUE)", partition)
        .doc("The numbers of a random share `p` of the rows of each class, or of each quarter of a number's range. `list = FALSE` gives a matrix.")
        .example("set.seed(1)\ntraining <- mtcars[createDataPartition(factor(mtcars$am), p = 0.75, list = FALSE), ]"),
    Builtin::new("createFolds(y, k = 10, list = TRUE, returnTrain = FALSE)", folds)
        .doc("Deal the rows of each class at random into `k` folds: a list of row numbers, or with `list = FALSE` each row's fold.")
        .example("set.seed(1)\ncreateFolds(factor(mtcars$am), k = 4)"),
];

fn sample_split(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (outcomes, ratio): (Vector, _) = (call.get(cx, "Y")?, share(cx, call, "SplitRatio")?);
    if ratio == 0.0 || ratio == 1.0 {
        return Err(call
            .invalid("SplitRatio", "This leaves no rows on one side.")
            .help("A usual share for training is 0.7."));
    }
    if outcomes.is_frame() {
        let message = format!(
            "This splits the table's {}, not its rows, so the same pattern repeats down the table.",
            count(outcomes.len(), "column")
        );
        cx.advise(
            Diagnostic::warning("bad-outcome", message)
                .at(call.span_of("Y"))
                .help(format!("Give the outcome's column: `{}$outcome`.", call.code("Y"))),
        );
    }
    let rows = outcomes.len();
    let classes = (!outcomes.is_list())
        .then(|| Keys::of(&outcomes, KeyOrder::FirstSeen))
        .filter(|classes| classes.count > 1 && 2 * classes.count <= rows);
    let mut chosen = vec![Logical::False; rows];
    let mut choose = |group: &[usize], size: f64| {
        let mut draws: Vec<(f64, usize)> = group.iter().map(|row| (rng(cx).uniform(), *row)).collect();
        draws.sort_by(|a, b| a.0.total_cmp(&b.0));
        draws.iter().take((size as usize).max(1)).for_each(|(_, row)| chosen[*row] = Logical::True);
    };
    match classes {
        Some(classes) => classes
            .groups()
            .iter()
            .filter(|group| !outcomes.data.is_na(group[0]))
            .for_each(|group| choose(group, (group.len() as f64 * ratio).round_ties_even())),
        None => choose(&Vec::from_iter(0..rows), ratio * rows as f64 + 1e-10),
    }
    Ok(chosen.into())
}

/// Numbers cut at evenly spaced quantiles into at most that many groups.
pub fn quantile_groups(cx: &mut Cx, call: &Call, numbers: &Buffer<f64>, groups: usize) -> Result<Factor> {
    let shares: Vec<f64> = (0..=groups).map(|at| (at as f64 * (1.0 / groups as f64)).min(1.0)).collect();
    let mut breaks = quantiles(&mut numbers.to_vec(), &shares, 7);
    breaks.dedup();
    if breaks.len() < 2 {
        return Ok(Factor::of(&numbers.clone().into()));
    }
    let lowest = Arg { name: Some(crate::syntax::Name::new("include.lowest")), ..Arg::positional(true) };
    let groups = call.builtin(cx, "cut", &[Arg::positional(numbers.clone()), Arg::positional(breaks), lowest])?;
    Ok(Factor::of(&Vector::from_value(&groups).unwrap_or_else(|| numbers.clone().into())))
}

/// The classes of `y`, or some bands of its numbers.
fn strata(cx: &mut Cx, call: &Call, bands: impl Fn(usize) -> usize) -> Result<Vector> {
    let mut outcomes = super::outcomes::column(cx, call, "y")?;
    if outcomes.data.has_na() || outcomes.len() < 2 {
        let message = format!("`{}()` needs two or more outcomes, and none missing.", call.name);
        return Err(Diagnostic::error("missing-values", message)
            .at(call.span_of("y"))
            .help("Leave out incomplete rows first, with `na.omit()` or `drop_na()`."));
    }
    if outcomes.is_numeric() {
        outcomes = quantile_groups(cx, call, &outcomes.doubles(), bands(outcomes.len()))?.into();
    }
    Ok(outcomes)
}

fn rows_of_each(classes: &Vector) -> Vec<Vec<usize>> {
    Keys::of(classes, KeyOrder::Sorted(Collation::Dictionary)).groups().iter().map(<[usize]>::to_vec).collect()
}

/// "Fold01" to "Fold10".
pub fn numbered(prefix: &str, count: usize) -> Texts {
    let width = count.to_string().len();
    Texts::of((1..=count).map(|number| format!("{prefix}{number:0width$}")))
}

fn partition(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (times, share): (usize, _) = (call.get(cx, "times")?, share(cx, call, "p")?);
    if times == 0 {
        return Err(call
            .invalid("times", "`times` must be 1 or more.")
            .help("For the share of rows, name it: `p = 0.7`."));
    }
    let strata = rows_of_each(&strata(cx, call, |rows| rows.min(5) - 1)?);
    room_for::<f64>(times.saturating_mul(strata.iter().map(Vec::len).sum()))?;
    let mut samples = vec![Vec::new(); times];
    for sample in &mut samples {
        for rows in &strata {
            let picks = if rows.len() == 1 {
                vec![0]
            } else {
                rng(cx).sample(rows.len(), (rows.len() as f64 * share).ceil() as usize)
            };
            sample.extend(picks.into_iter().map(|pick| rows[pick] as i32 + 1));
        }
        sample.sort_unstable();
    }
    let names = numbered("Resample", times);
    Ok(match call.get(cx, "list")? {
        true => Vector::list(samples.into_iter().map(Value::from).collect()).with_names(names),
        false => {
            Vector::from(samples.concat()).with_axes(vec![Axis::new(samples[0].len(), None), Axis::labelled(names)])
        }
    }
    .into())
}

fn folds(cx: &mut Cx, call: &Call) -> Result<Value> {
    let wanted: usize = call.get(cx, "k")?;
    if wanted < 2 {
        return Err(call.invalid("k", "There must be 2 or more folds."));
    }
    // caret deals to the classes in the order of their labels, not of their levels.
    let strata = rows_of_each(&strata(cx, call, |rows| (rows / wanted).clamp(2, 5) - 1)?.texts().into());
    let mut folds = Vec::from_iter(0..strata.iter().map(Vec::len).sum());
    let is_dealt = wanted < folds.len();
    for rows in strata.iter().filter(|_| is_dealt) {
        let mut hand: Vec<usize> = (0..wanted).cycle().take(rows.len() / wanted * wanted).collect();
        hand.extend(rng(cx).sample(wanted, rows.len() % wanted));
        let order =
            if rows.len() < wanted { Vec::from_iter(0..rows.len()) } else { rng(cx).sample(rows.len(), rows.len()) };
        rows.iter().zip(order).for_each(|(row, at)| folds[*row] = hand[at]);
    }
    let folds: Vector = folds.into_iter().map(Factor::code).collect();
    if !call.get::<bool>(cx, "list")? {
        return Ok(folds.into());
    }
    let (groups, is_training): (_, bool) =
        (Keys::of(&folds, KeyOrder::Sorted(Collation::Dictionary)).groups(), call.get(cx, "returnTrain")?);
    room_for::<i32>(if is_training { folds.len().saturating_mul(groups.iter().len()) } else { 0 })?;
    let numbers = |own: &[usize]| -> Vector {
        match is_training {
            true => (0..folds.len()).filter(|row| own.binary_search(row).is_err()).map(Factor::code).collect(),
            false => own.iter().copied().map(Factor::code).collect(),
        }
    };
    Ok(Vector::list(groups.iter().map(|own| numbers(own).into()).collect())
        .with_names(numbered("Fold", groups.iter().len()))
        .into())
}
