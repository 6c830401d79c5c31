//! Workbooks. A sheet is spelt out as delimited text, so that one reader types and checks every table.

use std::io::{Cursor, Read};

use calamine::{Data, Range, Reader, open_workbook_auto_from_rs};

use super::stream::damaged;
use super::{Choice, Loaded, Options, Origin, Separator, Stream, delimited};
use crate::diagnostic::{Diagnostic, Result, count, did_you_mean, list_some};
use crate::host::memory::{Charge, room_for_bytes};
use crate::host::{Input, Monitor};
use crate::numeric::decimal;
use crate::value::Frame;

#[derive(Clone, Debug, Default)]
pub enum Sheet {
    #[default]
    First,
    /// From 1.
    Number(usize),
    Named(String),
}

/// The corners of a block of cells: row and column, from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cells {
    first: (u32, u32),
    last: (u32, u32),
}

impl Cells {
    /// From text such as `B3:D87`.
    pub fn parse(text: &str) -> Option<Self> {
        let corner = |text: &str| {
            let text = text.replace('$', "").to_ascii_uppercase();
            let (letters, row) =
                text.split_at(text.find(|c: char| !c.is_ascii_uppercase()).filter(|at| (1..=3).contains(at))?);
            let column = letters.bytes().fold(0, |column, letter| 26 * column + u32::from(letter - b'A') + 1);
            Some((row.parse::<u32>().ok()?.checked_sub(1)?, column - 1))
        };
        let (first, last) = text.split_once(':')?;
        Some(Self { first: corner(first)?, last: corner(last)? })
            .filter(|cells| cells.first.0 <= cells.last.0 && cells.first.1 <= cells.last.1)
    }
}

/// A workbook or another zip archive, held in memory.
pub struct Archive {
    name: String,
    bytes: Vec<u8>,
    /// The position of the one file in an archive that is no workbook.
    only_file: Option<usize>,
}

/// Reads from memory, and leaves the rest to another monitor.
struct InMemory<'a>(std::sync::Arc<[u8]>, &'a mut dyn Monitor);

impl Monitor for InMemory<'_> {
    fn poll(&mut self) -> Result<()> {
        self.1.poll()
    }

    fn progress(&mut self, task: &str, done: u64, total: Option<u64>) {
        self.1.progress(task, done, total);
    }

    fn threads(&self) -> usize {
        self.1.threads()
    }
}

impl Origin for InMemory<'_> {
    fn reopen(&mut self) -> Result<Input> {
        Ok(Input::of_bytes(self.0.clone()))
    }
}

/// Reads delimited text that is already in memory.
pub fn read_text(name: &str, text: Vec<u8>, options: &Options, monitor: &mut dyn Monitor) -> Result<Loaded<Frame>> {
    let _held = Charge::new(text.len());
    let mut origin = InMemory(text.into(), monitor);
    delimited::read(Stream::new(name, origin.reopen()?)?, options, &mut origin)
}

impl Archive {
    pub fn open(stream: Stream, monitor: &mut dyn Monitor) -> Result<Self> {
        let mut archive = Self { name: stream.name.clone(), bytes: stream.into_bytes(monitor)?, only_file: None };
        if archive.bytes.starts_with(b"PK") {
            archive.only_file = archive.survey(monitor)?;
        }
        Ok(archive)
    }

    /// Refuses an archive that unpacks to more than memory holds, or to more than it says.
    fn survey(&self, monitor: &mut dyn Monitor) -> Result<Option<usize>> {
        let mut zip = zip::ZipArchive::new(Cursor::new(&self.bytes)).map_err(|error| damaged(&self.name, error))?;
        let (mut total, mut files) = (0_usize, Vec::new());
        for at in 0..zip.len() {
            let file = zip.by_index(at).map_err(|error| damaged(&self.name, error))?;
            let size = file.size();
            total = total.saturating_add(usize::try_from(size).unwrap_or(usize::MAX));
            room_for_bytes(total.saturating_mul(3))?;
            if file.is_file() && !file.name_raw().starts_with(b"__MACOSX") {
                files.push(at);
            }
            let unpacked = std::io::copy(&mut file.take(size.saturating_add(1)), &mut std::io::sink());
            if unpacked.map_err(|error| damaged(&self.name, error))? != size {
                return Err(damaged(&self.name, "a part of it is not the size that it states"));
            }
            monitor.poll()?;
        }
        Ok(if let [only] = files[..] { Some(only) } else { None })
    }

    pub fn is_workbook(&self) -> bool {
        self.only_file.is_none()
    }

    fn workbook(&self) -> Result<calamine::Sheets<Cursor<&[u8]>>> {
        open_workbook_auto_from_rs(Cursor::new(&self.bytes[..])).map_err(|_| {
            Diagnostic::error("not-a-table", format!("`{}` is not a workbook that I can open.", self.name)).help(
                "If it is a zip archive of several files, unpack it first. If it has a password, save it without.",
            )
        })
    }

    pub fn sheet_names(&self) -> Result<Vec<String>> {
        Ok(self.workbook()?.sheet_names())
    }

    /// A sheet of a workbook, or the one file of another archive.
    pub fn read(
        &self,
        sheet: &Sheet,
        cells: Option<Cells>,
        options: &Options,
        monitor: &mut dyn Monitor,
    ) -> Result<Loaded<Frame>> {
        if let Some(at) = self.only_file {
            let mut text = Vec::new();
            let unpacked = zip::ZipArchive::new(Cursor::new(&self.bytes))
                .and_then(|mut zip| Ok(zip.by_index(at)?.read_to_end(&mut text)?));
            unpacked.map_err(|error| damaged(&self.name, error))?;
            return read_text(&self.name, text, options, monitor);
        }
        let mut workbook = self.workbook()?;
        let names = workbook.sheet_names();
        let chosen = self.find_sheet(&names, sheet)?;
        let range = workbook.worksheet_range(chosen).map_err(|error| damaged(&self.name, error))?;
        let options = Options {
            separator: Choice::Given(Separator::Byte(b',')),
            decimal: Choice::Detected(b'.'),
            skip: if cells.is_some() { Some(0) } else { options.skip },
            encoding: None,
            ..options.clone()
        };
        let text = spell_out(&range, cells).map_err(|error| damaged(&self.name, error))?;
        let others = list_some(&names, 6);
        let mut loaded = read_text(&self.name, text, &options, monitor).map_err(|error| match error.code {
            "not-a-table" if names.len() > 1 => {
                Diagnostic::error("not-a-table", format!("Sheet `{chosen}` of `{}` holds no table.", self.name))
                    .help(format!("Choose one of {others} with `sheet`."))
            }
            _ => error,
        })?;
        if matches!(sheet, Sheet::First) && names.len() > 1 {
            let message = format!("`{}` has {}. I read the first, `{chosen}`.", self.name, count(names.len(), "sheet"));
            loaded.remarks.insert(
                0,
                Diagnostic::note("file-layout", message).help(format!("Choose one of {others} with `sheet`.")),
            );
        }
        Ok(loaded)
    }

    fn find_sheet<'n>(&self, names: &'n [String], sheet: &Sheet) -> Result<&'n str> {
        let (found, wanted) = match sheet {
            Sheet::First => (names.first(), "1".into()),
            Sheet::Number(number) => (names.get(number.wrapping_sub(1)), number.to_string()),
            Sheet::Named(name) => (names.iter().find(|known| *known == name), name.clone()),
        };
        found.map(String::as_str).ok_or_else(|| {
            let help = did_you_mean(&wanted, names.iter().map(String::as_str));
            Diagnostic::error("bad-argument", format!("`{}` has no sheet `{wanted}`.", self.name))
                .help(help.unwrap_or_else(|| format!("Its sheets are {}.", list_some(names, 10))))
        })
    }
}

/// Each row of the sheet is a line, so that `skip` and messages count as the spreadsheet does.
fn spell_out(range: &Range<Data>, cells: Option<Cells>) -> csv::Result<Vec<u8>> {
    let (Some(start), Some(end)) = (range.start(), range.end()) else { return Ok(Vec::new()) };
    let Cells { first, last } = cells.unwrap_or(Cells { first: start, last: end });
    let blank_lines = if cells.is_some() { 0 } else { start.0 as usize };
    let mut writer = csv::Writer::from_writer(vec![b'\n'; blank_lines.min(1 << 20)]);
    let mut spelling = String::new();
    for row in first.0..=last.0.min(end.0) {
        for column in first.1..=last.1.min(end.1) {
            spelling.clear();
            spell(range.get_value((row, column)).unwrap_or(&Data::Empty), &mut spelling);
            writer.write_field(&spelling)?;
        }
        writer.write_record(None::<&[u8]>)?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

fn spell(cell: &Data, out: &mut String) {
    use std::fmt::Write;
    let _ = match cell {
        Data::Bool(value) => out.write_str(if *value { "TRUE" } else { "FALSE" }),
        Data::DateTime(moment) if moment.is_datetime() => match moment.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => write!(out, "{year:04}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                write!(out, "{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        Data::DateTime(duration) => write!(out, "{}", duration.as_f64()),
        Data::DateTimeIso(moment) => out.write_str(moment.trim_end_matches("T00:00:00")),
        Data::Float(number) if number.abs() >= 1e-4 && number.abs() < 1e15 => {
            decimal::with_exact(*number, |digits| out.write_str(digits))
        }
        Data::String(text) => out.write_str(text),
        other => write!(out, "{other}"),
    };
}
