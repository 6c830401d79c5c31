//! Reads a file block by block, on several threads, and joins the blocks in order.
//!
//! A block is cut at a line end, on the guess that no quoted cell runs over it. Where one does, the block before
//! stops short, and the rest of it is parsed again with the block after. So the guess never changes the result.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::block::{Block, Gather, Plan, Stop};
use super::records::{Unclosed, next_line};
use crate::diagnostic::{Diagnostic, Result, count, thousands};
use crate::host::Monitor;
use crate::host::memory::{addressable, room_for_bytes};
use crate::table::Stream;
use crate::table::column::Column;
use crate::table::stream::{Reader, to_text, too_large, unreadable};

/// With its columns, a block fits a core's own cache.
const BLOCK_BYTES: usize = 256 << 10;
/// A file of ordinary size is one block: it needs no threads and is never opened twice.
pub const FIRST_BLOCK_BYTES: usize = 2 << 20;
const LONGEST_ROW: usize = 16 << 20;
const MOST_THREADS: usize = 8;

/// Whole lines of a file.
pub struct Lines {
    pub text: String,
    /// How many lines come before the first byte that was not valid.
    pub invalid_after: Option<usize>,
}

pub struct Cutter {
    name: String,
    reader: Reader,
    /// The start of a line that the last block did not end.
    rest: Vec<u8>,
    pub has_ended: bool,
    blocks_cut: usize,
}

impl Cutter {
    pub fn new(stream: Stream) -> Self {
        Self { name: stream.name, reader: stream.reader, rest: Vec::new(), has_ended: false, blocks_cut: 0 }
    }

    /// The next `size` bytes or so, ending with a line end.
    pub fn next(&mut self, size: usize) -> Result<Lines> {
        let mut bytes = Vec::with_capacity(self.rest.len() + size + 1);
        bytes.append(&mut self.rest);
        loop {
            let read = self.reader.by_ref().take(size as u64).read_to_end(&mut bytes);
            if read.map_err(|error| unreadable(&self.name, error))? < size {
                self.has_ended = true;
                bytes.extend(bytes.last().is_some_and(|last| *last != b'\n').then_some(b'\n'));
                break;
            }
            // A carriage return at the very end may be half of a line end.
            if let Some(end) = memchr::memrchr2(b'\n', b'\r', bytes.strip_suffix(b"\r").unwrap_or(&bytes)) {
                self.rest = bytes.split_off(end + 1);
                break;
            }
            if bytes.len() > LONGEST_ROW {
                let message = format!("`{}` has a line of more than 16 MiB, which is past lgr's limit.", self.name);
                return Err(Diagnostic::error("not-a-table", message).help("A table has one line for each row."));
            }
        }
        let (text, invalid_after) = to_text(bytes);
        Ok(Lines { text, invalid_after })
    }
}

/// The blocks that have been joined so far.
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: usize,
    pub empty_rows: usize,
    pub was_padded: bool,
    pub invalid_line: Option<usize>,
    lines: usize,
    /// A row whose quote was still open at the end of its block.
    unfinished: String,
    blocks_joined: usize,
    failure: Option<Diagnostic>,
}

struct Parsed {
    lines: Lines,
    block: Block,
    /// How much of the file had been read when the block was cut.
    fraction: Option<f64>,
}

pub struct Assembly<'a> {
    name: &'a str,
    plan: &'a Plan<'a>,
    most_rows: usize,
    gauge: crate::table::stream::Gauge,
    cutter: Mutex<Cutter>,
    gather: Mutex<Vec<Gather>>,
    waiting: Mutex<BTreeMap<usize, Result<Parsed>>>,
    table: Mutex<Table>,
    bytes_needed: AtomicUsize,
    is_over: AtomicBool,
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A file whose first block has been cut and looked at.
pub struct Opened {
    pub cutter: Cutter,
    pub gauge: crate::table::stream::Gauge,
    pub first: String,
    /// The lines before the first row of data.
    pub lines_before: usize,
}

impl<'a> Assembly<'a> {
    pub fn run(
        name: &'a str,
        opened: Opened,
        plan: &'a Plan,
        gather: Vec<Gather>,
        most_rows: Option<usize>,
        monitor: &mut dyn Monitor,
    ) -> Result<Table> {
        let table = Table {
            columns: Vec::new(),
            rows: 0,
            empty_rows: 0,
            was_padded: false,
            invalid_line: None,
            lines: opened.lines_before,
            unfinished: String::new(),
            blocks_joined: 0,
            failure: None,
        };
        let is_whole = opened.cutter.has_ended;
        let assembly = Self {
            name,
            plan,
            most_rows: most_rows.unwrap_or(usize::MAX),
            gauge: opened.gauge,
            cutter: opened.cutter.into(),
            gather: gather.into(),
            waiting: Mutex::default(),
            table: table.into(),
            bytes_needed: 0.into(),
            is_over: false.into(),
        };
        let first = assembly.parse(Lines { text: opened.first, invalid_after: None }, None);
        assembly.join(&mut lock(&assembly.table), first)?;
        if !is_whole {
            assembly.read_on(monitor)?;
        }
        let mut table = assembly.table.into_inner().unwrap_or_else(PoisonError::into_inner);
        if let Some(failure) = table.failure.take() {
            return Err(failure);
        }
        if !table.unfinished.is_empty() {
            return Err(fault(name, Stop::Unclosed(Unclosed::AtEnd), table.lines, &table.unfinished, plan));
        }
        room_for_bytes(assembly.bytes_needed.into_inner().min(16 << 20))?;
        addressable(table.rows).map(|()| table)
    }

    /// This thread works too, and between its blocks it does what only it can: it watches the limits.
    fn read_on(&self, monitor: &mut dyn Monitor) -> Result<()> {
        let mut next_check = 16 << 20;
        let mut watch = |monitor: &mut dyn Monitor| {
            let needed = self.bytes_needed.load(Relaxed);
            if needed >= next_check {
                // A small file that unpacks to more than the machine holds is refused at the start.
                let at_end = self.gauge.fraction().map_or(0, |part| (needed as f64 / part) as usize);
                room_for_bytes(at_end.saturating_sub(needed).max(needed / 2))?;
                next_check = needed + needed / 2;
            }
            self.gauge.report(self.name, monitor)
        };
        let outcome = std::thread::scope(|scope| {
            for _ in 1..monitor.threads().min(MOST_THREADS) {
                // Where no thread can be had, this one does all the work.
                let _ = std::thread::Builder::new().spawn_scoped(scope, || while self.step() {});
            }
            let mut outcome = Ok(());
            while outcome.is_ok() && self.step() {
                outcome = watch(monitor);
            }
            self.is_over.fetch_or(outcome.is_err(), Relaxed);
            outcome
        });
        self.join_waiting(&mut lock(&self.table));
        outcome.and_then(|()| self.gauge.report(self.name, monitor))
    }

    /// Cuts and parses one block. False when there are no more.
    fn step(&self) -> bool {
        const MOST_WAITING: usize = 32;
        let (index, lines, fraction) = {
            let mut cutter = lock(&self.cutter);
            if cutter.has_ended || self.is_over.load(Relaxed) {
                return false;
            }
            // Wide tables get larger blocks, so that the work for each column of a block stays small.
            let lines = cutter.next(BLOCK_BYTES.max(self.plan.layout.width << 11).min(8 << 20));
            cutter.has_ended |= lines.is_err();
            cutter.blocks_cut += 1;
            (cutter.blocks_cut - 1, lines, self.gauge.fraction())
        };
        let parsed = lines.map(|lines| self.parse(lines, fraction));
        let backlog = {
            let mut waiting = lock(&self.waiting);
            waiting.insert(index, parsed);
            waiting.len()
        };
        let table = if backlog > MOST_WAITING { Some(lock(&self.table)) } else { self.table.try_lock().ok() };
        if let Some(mut table) = table {
            self.join_waiting(&mut table);
        }
        true
    }

    fn parse(&self, lines: Lines, fraction: Option<f64>) -> Parsed {
        let gather = lock(&self.gather).clone();
        Parsed { block: Block::parse(&lines.text, self.plan, &gather, self.most_rows), lines, fraction }
    }

    fn join_waiting(&self, table: &mut Table) {
        while !self.is_over.load(Relaxed) {
            let Some(parsed) = lock(&self.waiting).remove(&table.blocks_joined) else { return };
            table.blocks_joined += 1;
            table.failure = parsed.and_then(|parsed| self.join(table, parsed)).err();
            self.is_over.fetch_or(table.failure.is_some(), Relaxed);
        }
    }

    fn join(&self, table: &mut Table, Parsed { lines, mut block, fraction }: Parsed) -> Result<()> {
        let Lines { mut text, invalid_after } = lines;
        if let (None, Some(lines)) = (table.invalid_line, invalid_after) {
            let carried = crate::table::stream::count_lines(table.unfinished.as_bytes());
            table.invalid_line = Some(table.lines + carried + lines + 1);
        }
        let room = self.most_rows - table.rows;
        let mut pairs = table.columns.iter().zip(&block.columns);
        let is_outdated = pairs.any(|(own, new)| own.is_text() && new.has_number());
        if is_outdated
            || !table.unfinished.is_empty()
            || block.rows > room
            || block.rows == room && block.stop.is_some()
        {
            text.insert_str(0, &std::mem::take(&mut table.unfinished));
            block = Block::parse(&text, self.plan, &lock(&self.gather).clone(), room);
        }
        let rest = &text[block.length..];
        table.lines += block.lines;
        match block.stop {
            Some(Stop::Unclosed(Unclosed::AtEnd)) if rest.len() <= LONGEST_ROW => table.unfinished = rest.into(),
            Some(stop) => return Err(fault(self.name, stop, table.lines, rest, self.plan)),
            None => {}
        }
        table.rows += block.rows;
        table.empty_rows += block.empty_rows;
        table.was_padded |= block.was_padded;
        if table.columns.is_empty() {
            table.columns = block.columns;
        } else {
            // Room that is never touched costs nothing, where too little would mean moving every column.
            let expected = fraction.map_or(2 * table.rows, |part| (1.25 * table.rows as f64 / part) as usize);
            for (own, new) in table.columns.iter_mut().zip(block.columns) {
                own.append(new, expected.min(self.most_rows)).map_err(|_| too_large(self.name))?;
            }
        }
        for (gather, _) in lock(&self.gather).iter_mut().zip(&table.columns).filter(|(_, column)| column.is_text()) {
            *gather = Gather::Text;
        }
        self.bytes_needed.store(table.columns.iter().map(Column::bytes_needed).sum(), Relaxed);
        self.is_over.fetch_or(table.rows == self.most_rows, Relaxed);
        Ok(())
    }
}

/// The error for the row at the start of `rest`.
pub fn fault(name: &str, stop: Stop, lines_before: usize, rest: &str, plan: &Plan) -> Diagnostic {
    let Stop::Ragged { cells } = stop else { return unclosed_quote(name, lines_before, rest) };
    let layout = plan.layout;
    let model = if layout.header.is_some() { "the header has" } else { "the first row has" };
    let (line, shown) = (thousands(lines_before + 1), shown_line(lines_before, rest));
    let message =
        format!("Line {line} of `{name}` has {}, but {model} {}:{shown}", count(cells, "cell"), layout.needed);
    Diagnostic::error("ragged-row", message).help(if cells > layout.needed {
        "A cell that holds the separator needs double quotes around it. If the table starts lower down, give `skip`."
    } else {
        "Correct the line, or delete it if it is a footnote. `read.csv(file, fill = TRUE)` makes up short rows with NA."
    })
}

pub fn unclosed_quote(name: &str, lines_before: usize, rest: &str) -> Diagnostic {
    let (line, shown) = (thousands(lines_before + 1), shown_line(lines_before, rest));
    Diagnostic::error("unclosed-quote", format!("A quote opens on line {line} of `{name}` and is never closed:{shown}"))
        .help("Close the quote in the file. If quotes are ordinary characters there, add `quote = \"\"`.")
}

fn shown_line(lines_before: usize, rest: &str) -> String {
    format!("\n  {} | {}", lines_before + 1, super::excerpt(rest[..next_line(rest.as_bytes(), 0)].trim_end()))
}
