//! The one reader of delimited text, behind `load`, `read.csv`, `read_csv` and their siblings.

mod assemble;
mod block;
mod layout;
mod records;

use assemble::{Assembly, Cutter, FIRST_BLOCK_BYTES, Opened, Table};
use block::{Gather, Plan};
use layout::Layout;
use records::next_line;

use super::column::{Column, Rules};
use super::stream::{count_lines, damaged, invalid_text};
use super::typing::Typing;
use super::{Choice, ColumnType, Family, Format, Loaded, Options, Origin, Separator, Stream, checks, names};
use crate::diagnostic::{Diagnostic, Result, count, list_some};
use crate::host::Monitor;
use crate::value::{Factor, Flavor, Frame, RowNames, Texts, Type, Vector, unknown_column};

const MOST_COLUMNS: usize = 200_000;

/// The start of a line of data, for a message.
fn excerpt(line: &str) -> String {
    line.char_indices().nth(70).map_or_else(|| line.into(), |(end, _)| format!("{}…", &line[..end]))
}

/// Reads a whole table.
pub fn read(stream: Stream, options: &Options, origin: &mut dyn Origin) -> Result<Loaded<Frame>> {
    let name = stream.name.clone();
    let (mut layout, opened, invalid_line) = open(stream, options, FIRST_BLOCK_BYTES, origin)?;
    let mut remarks = std::mem::take(&mut layout.notes);
    let names = column_names_of(&layout, options)?;
    let types = column_types(&names, &layout, options)?;
    let rules = Rules::new(&options.missing, layout.decimal, options.family == Family::Readr);
    let plan = Plan { layout: &layout, rules: &rules, fill: options.fill, keep_empty_rows: options.keep_empty_rows };
    let first_guess = types.iter().map(|wanted| match wanted {
        ColumnType::Guess | ColumnType::Double => Gather::Numbers,
        ColumnType::Skip => Gather::Nothing,
        _ => Gather::Text,
    });
    let mut table = Assembly::run(&name, opened, &plan, first_guess.clone().collect(), options.most_rows, origin)?;
    if table.columns.iter().any(|column| matches!(column, Column::Spoilt)) {
        let known =
            first_guess.zip(table.columns).map(|(guess, column)| if column.is_text() { Gather::Text } else { guess });
        let (known, rows) = (known.collect(), table.rows);
        let (_, opened, _) = open(Stream::new(&name, origin.reopen()?)?, options, FIRST_BLOCK_BYTES, origin)?;
        table = Assembly::run(&name, opened, &plan, known, options.most_rows, origin)?;
        if table.rows != rows || table.columns.iter().any(|column| matches!(column, Column::Spoilt)) {
            return Err(damaged(&name, "it changed while I was reading it"));
        }
    }
    let example = options.family.encoding_example("latin1");
    remarks.extend(invalid_line.or(table.invalid_line).map(|line| invalid_text(&name, line, &example)));
    remarks.extend(tidying_notes(&name, &table, options));
    remarks.extend(header_of_numbers(&name, &layout, options));

    let commas_are_decimal = layout.dialect.separator == Separator::Byte(b';');
    let mut typing = Typing { options, rules: &rules, commas_are_decimal, remarks: &mut remarks };
    let mut columns = Vec::with_capacity(names.len());
    for (at, (column, wanted)) in table.columns.into_iter().zip(&types).enumerate() {
        columns.extend(typing.finish(names.str(at), column, wanted)?.map(|column| (at, column)));
    }
    let is_leftover = |(at, column): &mut (usize, Vector)| {
        *at >= layout.needed && options.names.is_none() && layout.header.is_some() && is_all_missing(column)
    };
    let leftovers = std::iter::from_fn(|| columns.pop_if(is_leftover)).count();
    if leftovers > 0 {
        let message =
            format!("I left out {} with no name and no values at the end of `{name}`.", count(leftovers, "column"));
        remarks.push(Diagnostic::note("file-layout", message));
    }
    let guessed = columns.iter().filter(|(at, _)| types[*at] == ColumnType::Guess);
    let guessed: Vec<(&str, &Vector)> = guessed.map(|(at, column)| (names.str(*at), column)).collect();
    remarks.extend(checks::review(&guessed, &rules, options, layout.header.is_some()));

    let named = columns.into_iter().map(|(at, column)| {
        let is_factor = options.text_as_factors && types[at] == ColumnType::Guess && column.type_of() == Type::Text;
        (names.str(at), if is_factor { Factor::of(&column).into() } else { column })
    });
    let mut frame = Frame::new(named, if options.family == Family::Readr { Flavor::Tibble } else { Flavor::Base });
    if takes_row_names(&layout, options) {
        frame = with_row_names(&frame, 0)
            .map_err(|error| error.help("The header is one cell shorter than the rows, so the first column was taken for row names. Add the missing name."))?;
    }
    Ok(Loaded { value: frame, remarks })
}

/// The names of a file's columns, from its first lines alone.
pub fn column_names(stream: Stream, options: &Options, monitor: &mut dyn Monitor) -> Result<Texts> {
    let (layout, ..) = open(stream, options, 64 << 10, monitor)?;
    let names = column_names_of(&layout, options)?;
    Ok(names.take(&(usize::from(takes_row_names(&layout, options))..names.len()).collect::<Vec<_>>()))
}

/// Makes a column the row names.
pub fn with_row_names(frame: &Frame, column: usize) -> Result<Frame> {
    let labels = frame.columns[column].texts();
    let unique = labels.make_unique(".");
    if let Some(row) = (0..labels.len()).find(|row| labels.get(*row) != unique.get(*row)) {
        let fault = labels.get(row).map_or("has none".into(), |label| format!("repeats `{label}`"));
        return Err(Diagnostic::error(
            "bad-argument",
            format!("Row names must all differ, but row {} {fault}.", row + 1),
        ));
    }
    let rows = match frame.columns[column].type_of() {
        Type::Integer if !frame.columns[column].is_factor() => RowNames::Numbers(frame.columns[column].integers()),
        _ => RowNames::Labels(labels),
    };
    let others: Vec<usize> = (0..frame.ncol()).filter(|at| *at != column).collect();
    Ok(Frame { rows, ..frame.select(&others) })
}

fn takes_row_names(layout: &Layout, options: &Options) -> bool {
    layout.has_row_names && options.family == Family::Base
}

fn is_all_missing(column: &Vector) -> bool {
    (column.type_of() == Type::Logical || column.is_empty()) && (0..column.len()).all(|row| column.data.is_na(row))
}

fn not_a_table(name: &str, what: &str, help: &str) -> Diagnostic {
    Diagnostic::error("not-a-table", format!("`{name}` {what}.")).help(help)
}

pub fn web_page(name: &str) -> Diagnostic {
    let help = "Use the address of the file itself: on GitHub that is the Raw link, and on Dropbox it ends in `dl=1`. \
                If the site needs a login, download the file in a browser.";
    not_a_table(name, "is a web page, not a table of data", help)
}

fn refuse_other_formats(stream: &Stream) -> Result<()> {
    let (what, help) = match stream.format() {
        Format::Text => return Ok(()),
        Format::WebPage => return Err(web_page(&stream.name)),
        Format::Workbook => {
            ("is an Excel workbook or a zip archive, not text", "Read it with `load()` or `read_excel()`.")
        }
        Format::Rds => ("is an R data file, not text", "Read it with `readRDS()` or `load()`."),
        Format::RData => ("is an R workspace file, not text", "Read it with `load()`."),
    };
    Err(not_a_table(&stream.name, what, help))
}

/// Reads up to the first row of data. Also gives the first line so far that has invalid bytes.
fn open(
    stream: Stream,
    options: &Options,
    size: usize,
    monitor: &mut dyn Monitor,
) -> Result<(Layout, Opened, Option<usize>)> {
    refuse_other_formats(&stream)?;
    let (name, gauge) = (stream.name.clone(), stream.gauge.clone());
    let mut cutter = Cutter::new(stream.decoded(options.encoding));
    let (mut to_skip, mut lines_before) = (options.skip.unwrap_or(0), 0);
    loop {
        let lines = cutter.next(size)?;
        let (mut text, mut at) = (lines.text, 0);
        let start = &text.as_bytes()[..text.len().min(1024)];
        if 10 * start.iter().filter(|byte| **byte < b'\t').count() > start.len() {
            let help = format!(
                "lgr reads CSV and other delimited text, Excel, .rds and .RData files. If this is UTF-16 text, add `{}`.",
                options.family.encoding_example("UTF-16LE")
            );
            return Err(not_a_table(&name, "is not a text file", &help));
        }
        while to_skip > 0 && at < text.len() {
            (at, to_skip) = (next_line(text.as_bytes(), at), to_skip - 1);
        }
        if let Some(layout) = Layout::detect(&name, &text, at, options)? {
            if layout.width > MOST_COLUMNS {
                let what = format!("has {}; the limit is 200,000", count(layout.width, "column"));
                return Err(not_a_table(&name, &what, "A table has one line for each row."));
            }
            let invalid_line = lines.invalid_after.map(|lines| lines_before + lines + 1);
            lines_before += count_lines(&text.as_bytes()[..layout.start]);
            text.drain(..layout.start);
            return Ok((layout, Opened { cutter, gauge, first: text, lines_before }, invalid_line));
        }
        let is_quote = |c: char| u8::try_from(c).is_ok_and(|byte| options.quotes.contains(&byte));
        if let Some(quote) = text[at..].find(is_quote).filter(|_| text[at..].matches(is_quote).count() % 2 == 1) {
            let line = text[..at + quote].rfind(['\n', '\r']).map_or(0, |end| end + 1);
            return Err(assemble::unclosed_quote(
                &name,
                lines_before + count_lines(&text.as_bytes()[..line]),
                &text[line..],
            ));
        }
        lines_before += count_lines(text.as_bytes());
        if cutter.has_ended {
            return Err(match options.skip {
                Some(skip @ 1..) => not_a_table(
                    &name,
                    &format!("has nothing after its first {}", count(skip, "line")),
                    "Make `skip` smaller.",
                ),
                _ => not_a_table(&name, "is empty", "Export or download it again."),
            });
        }
        monitor.poll()?;
    }
}

fn column_names_of(layout: &Layout, options: &Options) -> Result<Texts> {
    let unnamed = usize::from(takes_row_names(layout, options));
    let names: Vec<String> = match (&options.names, &layout.header) {
        (Some(given), _) if (layout.needed..=layout.width).contains(&(given.len() + unnamed)) => given
            .strs()
            .map(String::from)
            .chain(std::iter::repeat(String::new()))
            .take(layout.width - unnamed)
            .collect(),
        (Some(given), _) => {
            let (given, found) = (count(given.len(), "column name"), count(layout.width - unnamed, "column"));
            return Err(Diagnostic::error("wrong-length", format!("You gave {given}, but the file has {found}.")));
        }
        (None, Some(header)) => header[unnamed..].to_vec(),
        (None, None) => (0..layout.width).map(|at| names::automatic(at, options.family)).collect(),
    };
    let mended = names::mend(&names, options);
    Ok(Texts::of(std::iter::repeat_n("row.names", unnamed).chain(mended.strs())))
}

fn column_types(names: &Texts, layout: &Layout, options: &Options) -> Result<Vec<ColumnType>> {
    let wanted = &options.types;
    let given = wanted.by_position.len();
    let is_recycled = options.family == Family::Base && given <= names.len();
    if given > 0 && !is_recycled && !(layout.needed..=layout.width).contains(&given) {
        let (argument, found) = (options.family.types_argument(), count(layout.needed, "column"));
        let message = format!("`{argument}` gives {}, but the file has {found}.", count(given, "type"));
        return Err(
            Diagnostic::error("wrong-length", message).help(format!("They are {}.", list_some(names.strs(), 12)))
        );
    }
    let by_position =
        |at: usize| if is_recycled { wanted.by_position.get(at % given.max(1)) } else { wanted.by_position.get(at) };
    let mut types: Vec<ColumnType> =
        (0..names.len()).map(|at| by_position(at).unwrap_or(&wanted.otherwise).clone()).collect();
    for (name, wanted) in &wanted.by_name {
        types[names.position(name).ok_or_else(|| unknown_column(name, names))?] = wanted.clone();
    }
    if takes_row_names(layout, options) {
        types[0] = ColumnType::Text;
    }
    Ok(types)
}

fn tidying_notes(name: &str, table: &Table, options: &Options) -> impl Iterator<Item = Diagnostic> + use<> {
    let empty_rows = (table.empty_rows > 0).then(|| {
        Diagnostic::note("file-layout", format!("I left out {} of `{name}`.", count(table.empty_rows, "empty row")))
            .help(format!("To keep empty rows, add `{}`.", options.family.keep_empty_rows_example()))
    });
    let padding = (table.was_padded && matches!(options.trim, Choice::Expected(_))).then(|| {
        Diagnostic::note("file-layout", format!("I removed the spaces around some cells of `{name}`."))
            .help("To keep them, as R would, add `strip.white = FALSE`.")
    });
    empty_rows.into_iter().chain(padding)
}

/// A first row of data that was taken for the names. Years, doses and other whole numbers in order are real names.
fn header_of_numbers(name: &str, layout: &Layout, options: &Options) -> Option<Diagnostic> {
    let header = layout.header.as_ref().filter(|_| options.names.is_none())?;
    let rules = Rules::new(&[], layout.decimal, false);
    let numbers: Vec<f64> = header.iter().filter_map(|name| Some(rules.number(name)?.value)).collect();
    let are_names =
        numbers.len() > 1 && numbers.is_sorted_by(|a, b| a < b) && numbers.iter().all(|number| number.fract() == 0.0);
    (2 * numbers.len() > header.len() && !are_names).then(|| {
        let message = format!(
            "The first row of `{name}` looks like data, but it was taken for the column names: {}.",
            list_some(header, 4)
        );
        Diagnostic::warning("no-header", message).help(format!("Add `{} = FALSE`.", options.family.header_argument()))
    })
}
