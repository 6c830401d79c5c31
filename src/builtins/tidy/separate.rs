//! Cutting a column of text into several, and pasting several into one.

use super::columns::refuse_repeated_names;
use super::quoting::written_name;
use super::selection;
use super::table::{Table, flavoured_like, plain_tibble, take_rows};
use crate::builtins::text::matching::{compile, split};
use crate::diagnostic::count;
use crate::eval::prelude::*;
use crate::numeric::decimal;
use crate::value::{Dialect, NA_CODE, Pattern, parse_logical};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("separate(data, col, into, sep = \"[^[:alnum:]]+\", remove = TRUE, convert = FALSE, extra = \"warn\", fill = \"warn\")", |cx, call| {
        let mut splitter = Splitter::separator(cx, call, "sep")?;
        splitter.extra =
            call.choice(cx, "extra", &[("warn", Extra::Warn), ("drop", Extra::Drop), ("merge", Extra::Merge)])?;
        splitter.fill =
            call.choice(cx, "fill", &[("warn", Fill::Warn), ("right", Fill::Right), ("left", Fill::Left)])?;
        separate(cx, call, ["col", "into", "remove"], &splitter)
    })
    .masked("col", "data")
    .doc("Cut a column of text into several, at a pattern or at positions.")
    .example("separate(tibble(x = c(\"a_1\", \"b_2\")), x, c(\"group\", \"dose\"))"),
    Builtin::new("separate_wider_delim(data, cols, delim, names, too_few, too_many, cols_remove = TRUE)", |cx, call| {
        let pattern = Pattern::new(&call.get::<String>(cx, "delim")?, Dialect::Fixed, false)?;
        let mut splitter = Splitter { cut: Cut::At(pattern), extra: Extra::Refuse, fill: Fill::Refuse };
        if call.has("too_many") {
            splitter.extra = call.choice(
                cx,
                "too_many",
                &[("error", Extra::Refuse), ("drop", Extra::Drop), ("merge", Extra::Merge)],
            )?;
        }
        if call.has("too_few") {
            splitter.fill = call.choice(
                cx,
                "too_few",
                &[("error", Fill::Refuse), ("align_start", Fill::Right), ("align_end", Fill::Left)],
            )?;
        }
        let frame = separate(cx, call, ["cols", "names", "cols_remove"], &splitter)?.as_frame();
        Ok(frame.map_or(Value::Null, |frame| super::pivot::tibble_like(&frame.clone(), frame).into()))
    })
    .masked("cols", "data")
    .doc("Cut a column of text into several, at a delimiter.")
    .example("separate_wider_delim(tibble(x = \"a-1\"), x, \"-\", names = c(\"group\", \"dose\"))"),
    Builtin::new("extract(data, col, into, regex = \"([[:alnum:]]+)\", remove = TRUE, convert = FALSE)", |cx, call| {
        let parts = call.get::<Texts>(cx, "into")?.len();
        let splitter = Splitter::groups(cx, call, "regex", parts)?;
        separate(cx, call, ["col", "into", "remove"], &splitter)
    })
    .masked("col", "data")
    .doc("Make a column from each bracketed group of a pattern.")
    .example("extract(tibble(name = \"Braund, Mr. Owen\"), name, \"title\", \", (\\\\w+)\")"),
    Builtin::new("separate_rows(data, ..., sep = \"[^[:alnum:].]+\", convert = FALSE)", |cx, call| {
        let pattern = Pattern::new(&call.get::<String>(cx, "sep")?, Dialect::Perl, false).at(call.span_of("sep"))?;
        separate_rows(cx, call, "...", &pattern)
    })
    .masked("...", "data")
    .doc("Give each part of a cell a row of its own.")
    .example("separate_rows(tibble(id = 1, symptoms = \"cough,fever\"), symptoms)"),
    Builtin::new("separate_longer_delim(data, cols, delim)", |cx, call| {
        let pattern = Pattern::new(&call.get::<String>(cx, "delim")?, Dialect::Fixed, false)?;
        separate_rows(cx, call, "cols", &pattern)
    })
    .masked("cols", "data")
    .doc("Cut each cell at a delimiter, and give each part a row of its own.")
    .example("separate_longer_delim(tibble(id = 1, symptoms = \"cough,fever\"), symptoms, \",\")"),
    Builtin::new("unite(data, col, ..., sep = \"_\", remove = TRUE, na.rm = FALSE)", unite)
        .masked("...", "data")
        .quoting("col")
        .doc("Paste several columns into one.")
        .example("head(unite(mtcars, \"kind\", cyl, am))"),
    Builtin::new("type.convert(x, as.is = TRUE)", |cx, call| {
        let (x, keeps_text): (Vector, bool) = (call.get(cx, "x")?, call.get(cx, "as.is")?);
        let convert = |column: &Vector| match converted(&column.texts()) {
            text if text.type_of() == Type::Text && !keeps_text => Factor::of(&text).into(),
            other => other,
        };
        Ok(match Frame::of(&x) {
            Some(frame) => Frame { columns: frame.columns.iter().map(convert).collect(), ..frame }.into(),
            None => convert(&x).into(),
        })
    })
    .doc("Turn text into TRUE/FALSE values or numbers, where all of it can be.")
    .example("type.convert(c(\"1\", \"2\"), as.is = TRUE)"),
];

/// Text as the narrowest type that holds all of it.
pub fn converted(texts: &Texts) -> Vector {
    let texts = texts.map(|text| Some(text.to_owned()).filter(|text| text != "NA"));
    let all = |test: fn(&str) -> bool| texts.iter().flatten().all(|text| text.is_empty() || test(text.trim()));
    let narrowest = match () {
        _ if all(|text| parse_logical(text) != Logical::Na) => Type::Logical,
        _ if all(|text| text.parse::<i32>().is_ok()) => Type::Integer,
        _ if all(|text| decimal::parse(text).is_some()) => Type::Double,
        _ => Type::Text,
    };
    Data::Text(texts).cast(narrowest).into()
}

enum Cut {
    At(Pattern),
    Groups(Pattern),
    /// After so many characters, or that many from the end.
    Positions(Buffer<i32>),
}

/// What happens to text with too many parts.
#[derive(Clone, Copy, PartialEq)]
enum Extra {
    Refuse,
    Warn,
    Drop,
    Merge,
}

/// What happens to text with too few parts.
#[derive(Clone, Copy, PartialEq)]
enum Fill {
    Refuse,
    Warn,
    Right,
    Left,
}

pub struct Splitter {
    cut: Cut,
    extra: Extra,
    fill: Fill,
}

impl Splitter {
    pub fn separator(cx: &mut Cx, call: &Call, parameter: &str) -> Result<Self> {
        let cut = match call.get::<Vector>(cx, parameter)? {
            positions if positions.is_numeric() => Cut::Positions(positions.integers()),
            pattern => {
                let source = pattern.texts();
                crate::builtins::text::matching::check_literal(
                    cx,
                    source.str(0),
                    call.span_of(parameter),
                    "put it in square brackets: `sep = \"[.]\"`",
                );
                Cut::At(compile(cx, source.str(0), Dialect::Perl, false).at(call.span_of(parameter))?)
            }
        };
        Ok(Self { cut, extra: Extra::Warn, fill: Fill::Warn })
    }

    pub fn groups(cx: &mut Cx, call: &Call, parameter: &str, parts: usize) -> Result<Self> {
        let source: String = call.get(cx, parameter)?;
        let pattern = compile(cx, &source, Dialect::Perl, false).at(call.span_of(parameter))?;
        if pattern.groups() != parts {
            let message =
                format!("This pattern has {}, for {}.", count(pattern.groups(), "group"), count(parts, "column"));
            return Err(call.invalid(parameter, message).help("Put round brackets about the part for each column."));
        }
        Ok(Self { cut: Cut::Groups(pattern), extra: Extra::Drop, fill: Fill::Right })
    }

    fn parts<'a>(&self, text: &'a str, wanted: usize) -> Result<Vec<Option<&'a str>>> {
        Ok(match &self.cut {
            Cut::At(pattern) => {
                let most = if self.extra == Extra::Merge { wanted } else { usize::MAX };
                split(text, pattern, most)?.into_iter().map(Some).collect()
            }
            Cut::Groups(pattern) => {
                let found = pattern.find_groups(text, 1)?;
                found
                    .iter()
                    .flat_map(|places| places.iter().skip(1))
                    .map(|place| place.clone().map(|place| &text[place]))
                    .collect()
            }
            Cut::Positions(positions) => {
                let length = text.chars().count() as i64;
                let offset = |at: &i32| {
                    let characters = if *at < 0 { (length + i64::from(*at)).max(0) } else { i64::from(*at) };
                    text.char_indices().nth(characters as usize).map_or(text.len(), |(offset, _)| offset)
                };
                let ends: Vec<usize> =
                    [0].into_iter().chain(positions.iter().map(offset)).chain([text.len()]).collect();
                ends.windows(2).map(|pair| text.get(pair[0]..pair[1])).collect()
            }
        })
    }

    /// `wanted` columns of parts. Each distinct text is cut once.
    pub fn columns(&self, cx: &mut Cx, texts: &Texts, wanted: usize) -> Result<Vec<Texts>> {
        let texts = Texts::with_missing(texts.iter());
        let mut all = Vec::new();
        for text in texts.pool().iter() {
            let mut parts = self.parts(text, wanted)?;
            let (is_fatal, is_doubtful) = match parts.len().cmp(&wanted) {
                std::cmp::Ordering::Less => (self.fill == Fill::Refuse, self.fill == Fill::Warn),
                std::cmp::Ordering::Equal => (false, false),
                std::cmp::Ordering::Greater => (self.extra == Extra::Refuse, self.extra == Extra::Warn),
            };
            let message = || {
                format!(
                    "{} has {}, for {}.",
                    crate::syntax::quote(text),
                    count(parts.len(), "part"),
                    count(wanted, "column")
                )
            };
            if is_fatal {
                let help = "Check the delimiter, or say what should happen with `too_few =` or `too_many =`.";
                return Err(Diagnostic::error("uneven-parts", message()).help(help));
            }
            if is_doubtful && !all.iter().any(|(_, was_doubtful)| *was_doubtful) {
                let help = "Check `sep`. `extra = \"merge\"` keeps the parts that are left over, and `fill = \"right\"` allows too few.";
                cx.warn(Diagnostic::warning("uneven-parts", message()).help(help))?;
            }
            if self.fill == Fill::Left {
                parts.splice(0..0, vec![None; wanted.saturating_sub(parts.len())]);
            }
            all.push((parts, is_doubtful));
        }
        let sources: Vec<usize> =
            texts.codes().iter().map(|code| if *code == NA_CODE { MISSING } else { *code as usize }).collect();
        let column = |at: usize| {
            Texts::with_missing(all.iter().map(|(parts, _)| parts.get(at).copied().flatten())).take(&sources)
        };
        Ok((0..wanted).map(column).collect())
    }
}

/// `frame` with new columns from position `place` on, and without the `dropped` ones or any of the same names.
fn spliced(frame: &Frame, place: usize, added: Vec<(String, Vector)>, dropped: &[usize]) -> Result<Frame> {
    let is_kept = |at: &usize| !dropped.contains(at) && added.iter().all(|(name, _)| name != frame.names.str(*at));
    let old = |range: std::ops::Range<usize>| {
        range.filter(is_kept).map(|at| (frame.names.str(at).to_owned(), frame.columns[at].clone()))
    };
    let columns = old(0..place).chain(added.iter().cloned()).chain(old(place..frame.ncol()));
    let result = Frame { rows: frame.rows.clone(), ..Frame::new(columns, Flavor::Tibble) };
    refuse_repeated_names(&result.names)?;
    Ok(flavoured_like(frame, result))
}

fn separate(cx: &mut Cx, call: &Call, [column, into, remove]: [&str; 3], splitter: &Splitter) -> Result<Value> {
    let table = Table::whole(cx, call)?;
    let (at, names): (_, Texts) = (selection::position(cx, call, column, &table)?, call.get(cx, into)?);
    let converts = call.get::<Option<bool>>(cx, "convert")?.unwrap_or(false);
    let parts = splitter.columns(cx, &table.frame.columns[at].texts(), names.len())?;
    let typed = |part: Texts| if converts { converted(&part) } else { part.into() };
    let added = names.iter().zip(parts).filter_map(|(name, part)| Some((name?.to_owned(), typed(part)))).collect();
    let place = if call.name == "separate_wider_delim" { at } else { at + 1 };
    Ok(spliced(&table.frame, place, added, call.get::<bool>(cx, remove)?.then_some(at).as_slice())?.into())
}

fn separate_rows(cx: &mut Cx, call: &Call, parameter: &str, pattern: &Pattern) -> Result<Value> {
    let table = Table::whole(cx, call)?;
    let converts = call.get::<Option<bool>>(cx, "convert")?.unwrap_or(false);
    let (mut sources, mut columns): (Option<Vec<usize>>, _) = (None, Vec::new());
    for at in selection::positions(cx, call, parameter, &table)? {
        let (texts, mut rows, mut parts) = (table.frame.columns[at].texts(), Vec::new(), Vec::new());
        for (row, text) in texts.iter().enumerate() {
            match text {
                Some(text) => parts.extend(split(text, pattern, usize::MAX)?.into_iter().map(Some)),
                None => parts.push(None),
            }
            rows.resize(parts.len(), row);
        }
        if *sources.get_or_insert_with(|| rows.clone()) != rows {
            let error =
                Diagnostic::error("uneven-parts", "In some row, these columns have different numbers of parts.");
            return Err(error.help("Separate one column at a time."));
        }
        let parts = Texts::with_missing(parts);
        columns.push((at, if converts { converted(&parts) } else { parts.into() }));
    }
    let frame = if parameter == "..." && table.frame.grouping().is_none() {
        plain_tibble(table.to_frame())
    } else {
        table.to_frame()
    };
    let mut long = take_rows(&frame, &sources.ok_or_else(|| call.missing(parameter))?);
    columns.into_iter().for_each(|(at, column)| long.columns[at] = column);
    Ok(long.into())
}

fn unite(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (table, name) = (Table::whole(cx, call)?, written_name(cx, call, "col")?);
    let chosen = selection::positions_or_all(cx, call, "...", &table)?;
    let (separator, skips_na): (String, bool) = (call.get(cx, "sep")?, call.get(cx, "na.rm")?);
    let parts: Vec<Texts> = chosen.iter().map(|at| table.frame.columns[*at].texts()).collect();
    let cell = |row: usize| {
        let known = parts.iter().filter(|part| !skips_na || part.get(row).is_some());
        known.map(|part| part.str(row)).collect::<Vec<_>>().join(&separator)
    };
    let united = Texts::of((0..table.frame.nrow()).map(cell));
    let (place, dropped) =
        (chosen.iter().copied().min().unwrap_or(0), if call.get(cx, "remove")? { &chosen[..] } else { &[] });
    Ok(spliced(&table.frame, place, vec![(name, united.into())], dropped)?.into())
}
