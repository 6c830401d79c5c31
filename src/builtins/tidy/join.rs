//! dplyr's joins.

use super::mistakes;
use super::table::{flavoured_like, frame_argument, take_rows};
use crate::eval::prelude::*;
use crate::syntax::{BinaryOp, Comparison, Expr, ExprKind, backtick};
use crate::value::RowNames;
use crate::wrangle::{Keep, Partners, SharedKeys, complete_rows, contents, fits_beside};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("left_join(x, y, by = NULL, suffix = c(\".x\", \".y\"), keep = FALSE, na_matches = \"na\", multiple = \"all\", \
         relationship = NULL)", join)
        .also(&["inner_join", "right_join", "full_join"])
        .doc("Add the columns of `y` to the rows of `x` with the same keys. The name says which rows without a partner stay: those of `x`, none, those of `y`, or all.")
        .example("left_join(tibble(id = 1:3), tibble(id = 2:4, ill = TRUE), by = \"id\")"),
    Builtin::new("semi_join(x, y, by = NULL, na_matches = \"na\")", |cx, call| {
        let joint = Joint::of(cx, call)?;
        Ok(take_rows(&joint.x, &joint.keys.left_rows(call.name == "semi_join")).into())
    })
    .also(&["anti_join"])
    .doc("Keep the rows of `x` that have a partner in `y`, or with `anti_join()` those that have none.")
    .example("anti_join(tibble(id = 1:3), tibble(id = 2), by = \"id\")"),
    Builtin::new("cross_join(x, y, suffix = c(\".x\", \".y\"))", join)
        .doc("Pair every row of `x` with every row of `y`.")
        .example("cross_join(tibble(age = c(20, 60)), tibble(sex = c(\"F\", \"M\")))"),
    Builtin::new("join_by(...)", join_by)
        .quoting("...")
        .doc("The keys of a join, without quotes: `id`, or `id == person` where their names differ.")
        .example("inner_join(tibble(id = 1:3), tibble(person = 2), by = join_by(id == person))"),
];

fn join_by(cx: &mut Cx, call: &Call) -> Result<Value> {
    fn key(expr: &Expr) -> Option<&str> {
        match &expr.kind {
            ExprKind::Name(name) | ExprKind::Field { name, .. } => Some(name.as_str()),
            _ => expr.as_text(),
        }
    }
    let terms = super::quoting::terms(cx, call, "...")?;
    let mut pairs = Vec::new();
    for term in &terms {
        mistakes::refuse_named_condition(call, term)?;
        let pair = term.expr().and_then(|expr| match &expr.kind {
            ExprKind::Binary { op: BinaryOp::Comparison(Comparison::Equal), left, right, .. } => {
                key(left).zip(key(right))
            }
            _ => key(expr).zip(key(expr)),
        });
        pairs.push(pair.ok_or_else(|| {
            Diagnostic::error("unsupported", "lgr joins only on keys that are equal.")
                .at(term.span())
                .help("Join on the other keys, or use `cross_join()`, and then `filter()`.")
        })?);
    }
    let (left, right): (Vec<&str>, Vec<&str>) = pairs.into_iter().unzip();
    Ok(Vector::from(Texts::of(right)).with_names(Texts::of(left)).into())
}

/// Two tables, the positions of their keys, and which of their rows agree.
struct Joint {
    x: Frame,
    y: Frame,
    x_keys: Vec<usize>,
    y_keys: Vec<usize>,
    keys: SharedKeys,
}

impl Joint {
    fn of(cx: &mut Cx, call: &Call) -> Result<Self> {
        let (x, y): (Frame, Frame) = (frame_argument(cx, call)?, call.get(cx, "y")?);
        let (x_names, y_names) = key_names(cx, call, &x, &y)?;
        let find = |frame: &Frame, names: &Texts, table: &str| {
            let found = names.strs().map(|name| frame.find(name)).collect::<Result<Vec<_>>>();
            found.map_err(|error| {
                let is_guess = error.help.as_ref().is_some_and(|help| help.starts_with("Did you mean"));
                let help = format!(
                    "{} Where a key's names differ, write `by = c(\"name in x\" = \"name in y\")`.",
                    error.help.as_deref().unwrap_or_default()
                );
                error
                    .at(call.span_of("by"))
                    .context(call.span_of(table), "I looked in this data frame")
                    .maybe_help((!is_guess).then_some(help))
            })
        };
        let (x_keys, y_keys) = (find(&x, &x_names, "x")?, find(&y, &y_names, "y")?);
        let columns: Vec<_> = x_keys.iter().zip(&y_keys).map(|(a, b)| (&x.columns[*a], &y.columns[*b])).collect();
        if let Some((name, (a, b))) = x_names.strs().zip(&columns).find(|(_, (a, b))| !fits_beside(a, b)) {
            let message =
                format!("The key `{name}` holds {} in one table and {} in the other.", contents(a), contents(b));
            return Err(Diagnostic::error("mixed-types", message)
                .label(call.span_of("y"), contents(b))
                .context(call.span_of("x"), contents(a))
                .help(format!(
                    "Give both one type first, as with `mutate({0} = as.character({0}))`.",
                    backtick(name)
                )));
        }
        let mut keys = SharedKeys::new(&columns, x.nrow(), y.nrow())?;
        if call.has("na_matches") && call.choice(cx, "na_matches", &[("na", false), ("never", true)])? {
            keys.match_only(&complete_rows(columns.iter().map(|(_, right)| *right), y.nrow()));
        }
        if !["anti_join", "semi_join", "full_join"].contains(&call.name.as_str()) {
            mistakes::check_some_match(cx, &keys, &x_names);
        }
        Ok(Self { x, y, x_keys, y_keys, keys })
    }
}

fn key_names(cx: &mut Cx, call: &Call, x: &Frame, y: &Frame) -> Result<(Texts, Texts)> {
    let by =
        call.get::<Option<Vector>>(cx, "by").map_err(|error| mistakes::key_needs_quotes(error, call.expr("by"), x))?;
    match by {
        Some(by) if by.type_of() != Type::Text => Err(mistakes::key_needs_quotes(
            call.wrong_type("by", "the names of columns", &by.into()),
            call.expr("by"),
            x,
        )),
        Some(by) => {
            let right = by.texts();
            let left =
                |at| by.names().map(|names| names.str(at)).filter(|name| !name.is_empty()).unwrap_or(right.str(at));
            Ok((Texts::of((0..by.len()).map(left)), right.clone()))
        }
        None if call.name == "cross_join" => Ok(Default::default()),
        None => {
            let shared = Texts::of(x.names.strs().filter(|name| y.names.contains(name)));
            if shared.is_empty() {
                return Err(Diagnostic::error(
                    "join-keys",
                    "These tables share no column name, so there is nothing to join on.",
                )
                .help("Name the keys: `by = c(\"name in x\" = \"name in y\")`. To put tables side by side, use `bind_cols()`."));
            }
            let names: Vec<_> = shared.strs().map(backtick).collect();
            cx.message(&format!("Joining with `by = join_by({})`\n", names.join(", ")))?;
            Ok((shared.clone(), shared))
        }
    }
}

fn check_relationship(cx: &mut Cx, call: &Call, keys: &SharedKeys) -> Result<()> {
    let help = "Look for repeated keys with `count()`, and drop them with `distinct()`, or name more keys in `by =`.";
    let (many_left, many_right) = keys.repeats();
    if call.get::<Option<Value>>(cx, "relationship")?.is_none() {
        if many_left && many_right && !keys.columns.is_empty() {
            let message = "Keys are repeated in both tables, so the join multiplies rows.";
            let help = format!("{help} If it is meant, add `relationship = \"many-to-many\"`.");
            cx.warn(Diagnostic::warning("join-keys", message).help(help))?;
        }
        return Ok(());
    }
    let choices = [
        ("one-to-one", many_left || many_right),
        ("one-to-many", many_left),
        ("many-to-one", many_right),
        ("many-to-many", false),
    ];
    match call.choice(cx, "relationship", &choices)? {
        true => Err(Diagnostic::error("join-keys", "A key is repeated, which this relationship does not allow.")
            .at(call.span_of("relationship"))
            .help(help)),
        false => Ok(()),
    }
}

fn join(cx: &mut Cx, call: &Call) -> Result<Value> {
    let Joint { x, y, x_keys, y_keys, keys } = Joint::of(cx, call)?;
    let keep = Keep {
        left: call.name == "left_join" || call.name == "full_join",
        right: call.name == "right_join" || call.name == "full_join",
    };
    let partners =
        [("all", Partners::All), ("any", Partners::First), ("first", Partners::First), ("last", Partners::Last)];
    let partners = if call.has("multiple") { call.choice(cx, "multiple", &partners)? } else { Partners::All };
    if partners == Partners::All {
        check_relationship(cx, call, &keys)?;
    }
    let pairs = keys.pairs(keep, partners)?;
    room_for::<f64>(pairs.left.len().saturating_mul(x.ncol() + y.ncol()))?;
    let keeps_keys = call.get::<Option<bool>>(cx, "keep")?.unwrap_or(false);
    let suffixes: Texts = call.get(cx, "suffix")?;
    let is_unmoved = pairs.left.iter().copied().eq(0..x.nrow());
    let added: Vec<usize> = (0..y.ncol()).filter(|at| keeps_keys || !y_keys.contains(at)).collect();
    let added = y.select(&added);
    let mut columns = Vec::new();
    let own = if is_unmoved { x.columns.clone() } else { x.take_columns(&pairs.left) };
    for (at, (name, column)) in x.names.strs().zip(own).enumerate() {
        let key = x_keys.iter().position(|key| *key == at).filter(|_| !keeps_keys).map(|key| &keys.columns[key]);
        let column = key.map_or(column, |stacked| stacked.take(&pairs.key_rows(x.nrow())));
        let suffix = if key.is_none() && added.names.contains(name) { suffixes.str(0) } else { "" };
        columns.push((format!("{name}{suffix}"), column));
    }
    for (name, column) in added.names.strs().zip(added.take_columns(&pairs.right)) {
        let suffix = if x.names.contains(name) { suffixes.str(1) } else { "" };
        columns.push((format!("{name}{suffix}"), column));
    }
    let joined = Frame { rows: RowNames::Automatic(pairs.left.len()), ..Frame::new(columns, Flavor::Tibble) };
    Ok(flavoured_like(&x, joined).into())
}
