//! How large a study must be.

use crate::builtins::models::{check_share, show};
use crate::eval::prelude::*;
use crate::format::{escape, format_numbers};
use crate::numeric::dist::{Distribution, Normal, Tail};
use crate::numeric::root::{COARSE_TOLERANCE, brent};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("power.prop.test(n, p1, p2, sig.level = 0.05, power, alternative = \"two.sided\")", two_proportions)
        .doc("The power of a test between two proportions with `n` in each group, or whichever of those numbers is left out.")
        .example("power.prop.test(p1 = 0.2, p2 = 0.3, power = 0.8)"),
    Builtin::new("print.power.htest(x)", |cx, call| {
        let plan: Vector = call.get(cx, "x")?;
        let shown = |name: &str| match plan.part(name) {
            Some(numbers) if numbers.is_numeric() => format_numbers(&numbers.doubles(), cx.options, 0).join(", "),
            words => words.map(|words| escape(words.texts().str(0)).into_owned()).unwrap_or_default(),
        };
        let lines: String =
            NUMBERS.iter().chain(&["alternative"]).map(|name| format!("{name:>15} = {}\n", shown(name))).collect();
        let text = format!("\n     {} \n\n{lines}\nNOTE: {}\n\n", shown("method"), shown("note"));
        show(cx, call, &text)
    })
    .invisible()
    .doc("Print a calculation of power.")
    .example("power.prop.test(n = 100, p1 = 0.2, p2 = 0.3)"),
];

const NUMBERS: [&str; 5] = ["n", "p1", "p2", "sig.level", "power"];

fn two_proportions(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (side, tails) =
        call.choice(cx, "alternative", &[("two.sided", ("two.sided", 2.0)), ("one.sided", ("one.sided", 1.0))])?;
    let power = |[n, p1, p2, level, _]: [f64; 5]| {
        let reach =
            Normal::STANDARD.quantile(level / tails, Tail::Upper) * ((p1 + p2) * (1.0 - (p1 + p2) / 2.0)).sqrt();
        Normal::STANDARD
            .probability((n.sqrt() * (p1 - p2).abs() - reach) / (p1 * (1.0 - p1) + p2 * (1.0 - p2)).sqrt(), Tail::Lower)
    };
    let mut given = NUMBERS.iter().map(|name| call.get(cx, name)).collect::<Result<Vec<Option<Buffer<f64>>>>>()?;
    let [unknown] = (0..given.len()).filter(|at| given[*at].is_none()).collect::<Vec<_>>()[..] else {
        return Err(Diagnostic::error(
            "missing-argument",
            "Leave out exactly one of `n`, `p1`, `p2` and `power`: that one is worked out.",
        ));
    };
    for (name, shares) in NUMBERS.iter().zip(&given).skip(1) {
        shares.iter().flat_map(|all| all.iter()).try_for_each(|share| check_share(call, name, *share))?;
    }
    let solve = |case: usize| {
        let mut numbers = [0, 1, 2, 3, 4]
            .map(|at| given[at].as_ref().and_then(|all| all.at(case % all.len().max(1))).unwrap_or(NA_REAL));
        let Some([low, high]) =
            [[1.0, 1e7], [0.0, numbers[2]], [numbers[1], 1.0], [1e-10, 1.0 - 1e-10]].get(unknown).copied()
        else {
            return Ok(power(numbers));
        };
        let shortfall = |tried: f64| {
            numbers[unknown] = tried;
            power(numbers) - numbers[4]
        };
        let none = || call.invalid("power", format!("No value of `{}` gives this power.", NUMBERS[unknown]));
        brent(shortfall, low, high, COARSE_TOLERANCE).map(|root| root.at).ok_or_else(none)
    };
    let cases = given.iter().flatten().map(Buffer::len).max().unwrap_or(0);
    given[unknown] = Some((0..cases).map(solve).collect::<Result<_>>()?);
    let words = [
        ("alternative", side),
        ("note", "n is number in *each* group"),
        ("method", "Two-sample comparison of proportions power calculation"),
    ];
    let parts = NUMBERS.into_iter().zip(given.into_iter().flatten().map(Value::from));
    Ok(Vector::record(parts.chain(words.map(|(name, text)| (name, text.into())))).with_class(&["power.htest"]).into())
}
