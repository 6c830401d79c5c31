//! Choosing columns by name, position, range or pattern. dplyr, tidyr and `subset` all use this.

use std::rc::Rc;

use super::across::as_function;
use super::quoting::{Term, terms};
use super::table::Table;
use crate::diagnostic::count;
use crate::eval::prelude::*;
use crate::syntax::{Arithmetic, BinaryOp, Expr, ExprKind, Logic, UnaryOp, with_stack};
use crate::value::{Dialect, Env, Pattern, unknown_column};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("everything()", |cx, call| Ok(numbered(0..columns(cx, call)?.ncol())))
        .doc("In a choice of columns: all of them, or all that have not been named yet.")
        .example("names(select(mtcars, wt, everything()))"),
    Builtin::new("last_col(offset = 0)", |cx, call| {
        let offset: usize = call.get(cx, "offset")?;
        Ok(numbered((0..columns(cx, call)?.ncol()).rev().nth(offset)))
    })
    .doc("In a choice of columns: the last one.")
    .example("names(select(mtcars, last_col()))"),
    Builtin::new("starts_with(match, ignore.case = TRUE)", |cx, call| by_text(cx, call, |a, b| a.starts_with(b)))
        .doc("In a choice of columns: those whose names start with this text.")
        .example("names(select(iris, starts_with(\"Sepal\")))"),
    Builtin::new("ends_with(match, ignore.case = TRUE)", |cx, call| by_text(cx, call, |a, b| a.ends_with(b)))
        .doc("In a choice of columns: those whose names end with this text.")
        .example("names(select(iris, ends_with(\"Width\")))"),
    Builtin::new("contains(match, ignore.case = TRUE)", |cx, call| by_text(cx, call, |a, b| a.contains(b)))
        .doc("In a choice of columns: those whose names contain this text.")
        .example("names(select(iris, contains(\"al.L\")))"),
    Builtin::new("matches(match, ignore.case = TRUE, perl = FALSE)", matches)
        .doc("In a choice of columns: those whose names match a regular expression.")
        .example("names(select(mtcars, matches(\"^d|t$\")))"),
    Builtin::new("num_range(prefix, range, suffix = \"\")", |cx, call| {
        let (prefix, suffix): (String, String) = (call.get(cx, "prefix")?, call.get(cx, "suffix")?);
        let (range, frame): (Texts, _) = (call.get(cx, "range")?, columns(cx, call)?);
        Ok(numbered(range.strs().filter_map(|number| frame.names.position(&format!("{prefix}{number}{suffix}")))))
    })
    .doc("In a choice of columns: numbered ones, such as x1, x2 and x3.")
    .example("select(tibble(x1 = 1, x2 = 2, x3 = 3), num_range(\"x\", 1:2))"),
    Builtin::new("all_of(x)", |cx, call| call.get(cx, "x"))
        .doc("In a choice of columns: those named in a variable. Each must exist.")
        .example("wanted <- c(\"mpg\", \"wt\")\nnames(select(mtcars, all_of(wanted)))"),
    Builtin::new("any_of(...)", |cx, call| {
        let (parts, frame) = (call.dots::<Vector>(cx)?.0, columns(cx, call)?);
        let wanted = crate::wrangle::combine(&parts, "The choice")?;
        let names = wanted.texts();
        let found: Vec<usize> = (0..names.len()).filter(|at| frame.names.contains(names.str(*at))).collect();
        Ok(if wanted.is_numeric() { wanted } else { wanted.take(&found) }.into())
    })
    .also(&["one_of"])
    .doc("In a choice of columns: those named in a variable, skipping any that do not exist.")
    .example("names(select(mtcars, any_of(c(\"mpg\", \"colour\"))))"),
    Builtin::new("where(fn)", |cx, call| {
        let (test, frame) = (as_function(cx, call, call.required("fn")?)?, columns(cx, call)?);
        Ok(numbered(passing(cx, call, &test, &frame)?))
    })
    .quoting("fn")
    .doc("In a choice of columns: those for which a function gives TRUE.")
    .example("names(select(iris, where(is.numeric)))"),
    Builtin::new("group_cols()", |cx, call| {
        let frame = columns(cx, call)?;
        Ok(numbered(frame.group_columns().iter().filter_map(|name| frame.names.position(name))))
    })
    .doc("In a choice of columns: those that the table is grouped by.")
    .example("mtcars %>% group_by(cyl) %>% select(group_cols()) %>% names()"),
];

/// The tables whose columns are being chosen, innermost last.
#[derive(Default)]
struct Choosing(Vec<Rc<Frame>>);

fn columns(cx: &mut Cx, call: &Call) -> Result<Rc<Frame>> {
    cx.state::<Choosing>().0.last().cloned().ok_or_else(|| {
        Diagnostic::error("outside-verb", format!("`{}()` only works where columns are chosen.", call.name)).help(
            "Use it in `select()`, or inside `across()`. To test text, use `str_detect()`; to pick rows, `filter()`.",
        )
    })
}

fn numbered(positions: impl IntoIterator<Item = usize>) -> Value {
    positions.into_iter().map(|at| at as i32 + 1).collect::<Vector>().into()
}

fn by_text(cx: &mut Cx, call: &Call, test: fn(&str, &str) -> bool) -> Result<Value> {
    let (frame, wanted, ignores_case): (_, Texts, bool) =
        (columns(cx, call)?, call.get(cx, "match")?, call.get(cx, "ignore.case")?);
    let fold = |text: &str| if ignores_case { text.to_lowercase() } else { text.into() };
    let names: Vec<String> = frame.names.strs().map(fold).collect();
    let found = |text: String| (0..names.len()).filter(|at| test(&names[*at], &text)).collect::<Vec<_>>();
    Ok(numbered(wanted.strs().map(fold).flat_map(found)))
}

fn matches(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (frame, mut found) = (columns(cx, call)?, Vec::new());
    let dialect = if call.get(cx, "perl")? { Dialect::Perl } else { Dialect::Extended };
    for source in call.get::<Texts>(cx, "match")?.strs() {
        let pattern = Pattern::new(source, dialect, call.get(cx, "ignore.case")?)?;
        for (at, name) in frame.names.strs().enumerate() {
            found.extend(pattern.is_match(name)?.then_some(at));
        }
    }
    Ok(numbered(found))
}

/// The columns for which `test` gives TRUE.
pub fn passing(cx: &mut Cx, call: &Call, test: &Function, frame: &Frame) -> Result<Vec<usize>> {
    let mut found = Vec::new();
    for (at, (name, column)) in frame.iter().enumerate() {
        let verdict = call.apply(cx, test, &[Arg::positional(column.clone())])?;
        let passes = bool::from_value(&verdict).ok_or_else(|| {
            let message =
                format!("The test must give one TRUE or FALSE, but gave {} for `{name}`.", verdict.describe());
            Diagnostic::error("wrong-type", message)
                .help("Use a test of the whole column: `is.numeric`, or `~ any(is.na(.x))`.")
        })?;
        found.extend(passes.then_some(at));
    }
    Ok(found)
}

/// A chosen column.
#[derive(Clone, Debug)]
pub struct Pick {
    pub at: usize,
    /// Its new name.
    pub name: Option<String>,
}

fn picks(positions: impl IntoIterator<Item = usize>) -> Vec<Pick> {
    positions.into_iter().map(|at| Pick { at, name: None }).collect()
}

fn marks(positions: impl IntoIterator<Item = usize>, length: usize) -> Vec<bool> {
    let mut marked = vec![false; length];
    positions.into_iter().for_each(|at| marked[at] = true);
    marked
}

/// The positions below `length` that are not among `positions`.
pub fn complement(positions: &[usize], length: usize) -> Vec<usize> {
    let marked = marks(positions.iter().copied(), length);
    (0..length).filter(|at| !marked[*at]).collect()
}

/// The columns that the arguments for a parameter choose.
pub fn positions(cx: &mut Cx, call: &Call, parameter: &str, table: &Table) -> Result<Vec<usize>> {
    let terms = terms(cx, call, parameter)?;
    Ok(choose(cx, &terms, table)?.into_iter().map(|pick| pick.at).collect())
}

/// As [`positions`], but all columns if there are no arguments.
pub fn positions_or_all(cx: &mut Cx, call: &Call, parameter: &str, table: &Table) -> Result<Vec<usize>> {
    if call.has(parameter) { positions(cx, call, parameter, table) } else { Ok((0..table.frame.ncol()).collect()) }
}

/// As [`positions`], where it must be just one column.
pub fn position(cx: &mut Cx, call: &Call, parameter: &str, table: &Table) -> Result<usize> {
    call.required(parameter)?;
    match positions(cx, call, parameter, table)?[..] {
        [only] => Ok(only),
        ref other => Err(call
            .invalid(parameter, format!("`{}()` needs one column here, not {}.", call.name, other.len()))
            .help("Name a single column.")),
    }
}

pub fn choose(cx: &mut Cx, terms: &[Term], table: &Table) -> Result<Vec<Pick>> {
    if terms.is_empty() {
        return Ok(Vec::new());
    }
    cx.state::<Choosing>().0.push(table.frame.clone());
    let chosen = Chooser { frame: &table.frame, span: table.span }.all(cx, terms);
    cx.state::<Choosing>().0.pop();
    chosen
}

struct Chooser<'a> {
    frame: &'a Frame,
    span: Span,
}

enum Choice {
    Add(Vec<Pick>),
    Remove(Vec<Pick>),
}

impl Chooser<'_> {
    fn others(&self, chosen: &[Pick]) -> Vec<Pick> {
        picks(complement(&chosen.iter().map(|pick| pick.at).collect::<Vec<_>>(), self.frame.ncol()))
    }

    fn all(&self, cx: &mut Cx, terms: &[Term]) -> Result<Vec<Pick>> {
        let mut chosen = Vec::new();
        for (place, term) in terms.iter().enumerate() {
            let choice = match (term.expr(), term.arg.promise.env()) {
                (Some(expr), Some(env)) => with_stack(|| self.choice(cx, expr, env)).at(expr.span)?,
                _ => self.of_value(&cx.force(&term.arg.promise)?)?,
            };
            match choice {
                Choice::Remove(removed) if place == 0 => chosen = self.others(&removed),
                Choice::Remove(removed) => chosen = self.those(chosen, &removed, false),
                Choice::Add(mut added) => {
                    let several = added.len() > 1;
                    for (number, pick) in added.iter_mut().enumerate().filter(|_| term.name.is_some()) {
                        pick.name =
                            Some(if several { format!("{}{}", term.label(), number + 1) } else { term.label() });
                    }
                    self.join(&mut chosen, added);
                }
            }
        }
        Ok(chosen)
    }

    /// A column is chosen once, unless it is given two names.
    fn join(&self, chosen: &mut Vec<Pick>, added: Vec<Pick>) {
        let mut places = vec![MISSING; self.frame.ncol()];
        chosen.iter().enumerate().for_each(|(place, pick)| places[pick.at] = place);
        for pick in added {
            match chosen.get_mut(places[pick.at]) {
                Some(known) if known.name.is_none() => known.name = pick.name,
                Some(known) if pick.name.is_none() || pick.name == known.name => {}
                _ => {
                    places[pick.at] = chosen.len();
                    chosen.push(pick);
                }
            }
        }
    }

    fn those(&self, mut chosen: Vec<Pick>, others: &[Pick], among: bool) -> Vec<Pick> {
        let marked = marks(others.iter().map(|pick| pick.at), self.frame.ncol());
        chosen.retain(|pick| marked[pick.at] == among);
        chosen
    }

    fn set(&self, cx: &mut Cx, expr: &Expr, env: &Env) -> Result<Vec<Pick>> {
        Ok(match with_stack(|| self.choice(cx, expr, env)).at(expr.span)? {
            Choice::Add(added) => added,
            Choice::Remove(removed) => self.others(&removed),
        })
    }

    fn choice(&self, cx: &mut Cx, expr: &Expr, env: &Env) -> Result<Choice> {
        Ok(Choice::Add(match &expr.kind {
            ExprKind::Paren(inner) => self.set(cx, inner, env)?,
            ExprKind::Unary { op: UnaryOp::Minus, operand } => return Ok(Choice::Remove(self.set(cx, operand, env)?)),
            ExprKind::Unary { op: UnaryOp::Not, operand } => self.others(&self.set(cx, operand, env)?),
            ExprKind::Binary { op: BinaryOp::Logic(logic), left, right, .. } => {
                let (mut left, right) = (self.set(cx, left, env)?, self.set(cx, right, env)?);
                if *logic == Logic::And {
                    return Ok(Choice::Add(self.those(left, &right, true)));
                }
                self.join(&mut left, right);
                left
            }
            ExprKind::Binary { op: BinaryOp::Colon, left, right, .. } => return self.range(cx, left, right, env),
            ExprKind::Binary { op: op @ (BinaryOp::Comparison(_) | BinaryOp::Arithmetic(_)), left, .. }
                if left.as_name().is_some_and(|name| self.frame.names.contains(&name)) =>
            {
                let help = match op {
                    BinaryOp::Comparison(_) => format!("To pick rows, use `filter({expr})`."),
                    BinaryOp::Arithmetic(Arithmetic::Subtract) => "Put a comma between columns: `-a, -b`.".into(),
                    _ => "Put commas between columns. To compute a new one, use `mutate()`.".into(),
                };
                return Err(
                    Diagnostic::error("wrong-type", "Columns are chosen here, and nothing is computed.").help(help)
                );
            }
            ExprKind::Name(name) if let Some(at) = self.frame.names.position(name) => picks([at]),
            ExprKind::Name(name) => match cx.lookup(*name, env) {
                Ok(Some(value @ (Value::Vector(_) | Value::Null))) if value.as_frame().is_none() => {
                    value.require_room()?;
                    return self.of_value(&value);
                }
                Ok(Some(Value::Function(_))) if name.starts_with("is.") => {
                    let test = Expr::call("where", vec![crate::syntax::Argument::new(None, expr.clone())]);
                    return self.choice(cx, &test, env);
                }
                Err(error)
                    if error.code == "unknown-name"
                        && self.frame.names.strs().any(|column| error.message.contains(&format!("`{column}`"))) =>
                {
                    return Err(error.help(format!("To pass a column on to a verb, write `{{{{ {name} }}}}`.")));
                }
                Err(error) => return Err(error),
                _ => return Err(self.unknown(name).label(expr.span, "this name")),
            },
            _ if let Some((_, arguments)) = expr.as_call().filter(|(name, _)| *name == "c" || *name == "vars") => {
                let args = cx.promises(arguments, env);
                let given = args.iter().filter(|arg| !arg.promise.is_empty());
                let terms = given.map(|arg| Term::of(cx, arg)).collect::<Result<Vec<_>>>()?;
                self.all(cx, &terms)?
            }
            ExprKind::Field { name, .. } if self.frame.names.contains(name) => {
                let help = format!("Name the column alone: `{}`.", crate::syntax::backtick(name));
                return self.of_value(&cx.eval(expr, env)?).map_err(|_| {
                    Diagnostic::error("wrong-type", "This gives the column's values, where its name is needed.")
                        .help(help)
                });
            }
            _ => return self.of_value(&cx.eval(expr, env)?),
        }))
    }

    /// `a:c`, and `-a:-c` to leave them out.
    fn range(&self, cx: &mut Cx, left: &Expr, right: &Expr, env: &Env) -> Result<Choice> {
        let mut end = |expr: &Expr| match self.choice(cx, expr, env).at(expr.span)? {
            Choice::Add(one) if one.len() == 1 => Ok((one[0].at, true)),
            Choice::Remove(one) if one.len() == 1 => Ok((one[0].at, false)),
            _ => Err(Diagnostic::error("wrong-length", "Each end of a range must be one column.").at(expr.span)),
        };
        let ((from, adds), (to, also_adds)) = (end(left)?, end(right)?);
        let range = if from <= to { picks(from..=to) } else { picks((to..=from).rev()) };
        match (adds, also_adds) {
            (true, true) => Ok(Choice::Add(range)),
            (false, false) => Ok(Choice::Remove(range)),
            _ => Err(Diagnostic::error("bad-argument", "Only one end of this range has a minus sign.")
                .help("To leave out a range, put it in brackets: `-(a:c)`.")),
        }
    }

    fn unknown(&self, name: &str) -> Diagnostic {
        unknown_column(name, &self.frame.names).context(self.span, "I looked in this data frame")
    }

    fn of_value(&self, value: &Value) -> Result<Choice> {
        let width = self.frame.ncol();
        let Some(index) = Vector::from_value(value).filter(|index| !index.is_list()) else {
            let error = Diagnostic::error("wrong-type", format!("Columns cannot be chosen with {}.", value.describe()));
            return Err(error.help("Give their names or positions, or a test in `where()`."));
        };
        let mut chosen = match index.type_of() {
            Type::Logical if index.len() == width || index.len() <= 1 => {
                let wanted = index.recycled(width).logicals();
                return Ok(Choice::Add(picks((0..width).filter(|at| wanted[*at].is_true()))));
            }
            _ if index.is_numeric() => {
                let numbers = index.doubles();
                if let Some(far) = numbers.iter().find(|at| at.is_nan() || at.abs() > width as f64) {
                    let (far, columns) = (Value::from(far.abs()).to_expr(), count(width, "column"));
                    let message = format!("There is no column {far}: the table has {columns}.");
                    return Err(Diagnostic::error("out-of-range", message).help("Name the column, without `table$`."));
                }
                let chosen = picks(numbers.iter().filter_map(|at| (at.abs() as usize).checked_sub(1)));
                if numbers.iter().any(|at| *at < 0.0) {
                    return Ok(Choice::Remove(chosen));
                }
                chosen
            }
            _ => {
                let find = |name: &str| self.frame.names.position(name).ok_or_else(|| self.unknown(name));
                picks(index.texts().strs().map(find).collect::<Result<Vec<_>>>()?)
            }
        };
        for (pick, name) in chosen.iter_mut().zip(index.names().iter().flat_map(|names| names.strs())) {
            pick.name = Some(name.to_owned()).filter(|name| !name.is_empty() && index.type_of() == Type::Text);
        }
        Ok(Choice::Add(chosen))
    }
}
