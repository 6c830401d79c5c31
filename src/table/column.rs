//! A column while it is being read. It holds numbers for as long as it can, and pooled text otherwise; every
//! other type is worked out afterwards from the distinct texts.

use std::collections::TryReserveError;

use crate::value::{NA_CODE, NA_REAL, Pool};

/// An empty cell that does not mean NA: it is NA among numbers, but `""` should the column be text.
pub const BLANK: f64 = f64::from_bits(0x7FF8_0000_0001_07A2);

/// How cells are understood.
#[derive(Clone)]
pub struct Rules {
    missing: Vec<String>,
    pub decimal: u8,
    /// Whether `007` is a label and not a number.
    keeps_leading_zeros: bool,
    /// Whether a code such as `-99` means NA.
    has_numeric_missing: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Number {
    pub value: f64,
    /// Written without a point or an exponent.
    pub is_whole: bool,
}

static POWERS_OF_TEN: [u32; 8] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000];

/// Repeats a byte across a word.
#[inline(always)]
pub const fn spread(byte: u8) -> u64 {
    byte as u64 * 0x0101_0101_0101_0101
}

/// Eight bytes as digits from 0 to 9, and a mark on the top bit of each that is no digit.
#[inline(always)]
fn digits_at(bytes: &[u8; 24], at: usize) -> (u64, u64) {
    let digits = bytes[at..].first_chunk().map_or(0, |eight| u64::from_le_bytes(*eight)) ^ spread(b'0');
    (digits, (digits.wrapping_add(spread(0x76)) | digits) & spread(0x80))
}

#[inline(always)]
fn first_marked(marks: u64) -> usize {
    marks.trailing_zeros() as usize / 8
}

/// The value of the first `count` digits. It takes no branch on the count, which no processor can predict.
#[inline(always)]
fn value_of(digits: u64, count: usize) -> u64 {
    let aligned = digits.checked_shl(64 - 8 * count as u32).unwrap_or(0);
    let pairs = (aligned.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// A number with up to seven digits on each side of the point, and its length. Both its digits and the power of
/// ten are exact doubles, so their quotient is rounded correctly.
#[inline(always)]
fn short_number(bytes: &[u8; 24], decimal: u8) -> Option<(Number, usize)> {
    let sign = usize::from(bytes[0] == b'-');
    let (word, marks) = digits_at(bytes, sign);
    let (before, end) = (first_marked(marks), first_marked(marks & marks.wrapping_sub(1)));
    if !(1..8).contains(&before) {
        return None;
    }
    let is_whole = bytes[sign + before] != decimal;
    let (digits, after, length) = if is_whole {
        (value_of(word, before), 0, before)
    } else if !bytes[sign + end].is_ascii_digit() {
        // It all lies in one word, so the digits after the point move up over it.
        let kept = (marks ^ (marks - 1)) >> 8;
        (value_of(word & kept | word >> 8 & !kept, end - 1), end - 1 - before, end)
    } else {
        let (fraction, marks) = digits_at(bytes, sign + before + 1);
        let after = first_marked(marks);
        let whole = value_of(word, before) * u64::from(*POWERS_OF_TEN.get(after)?);
        (whole + value_of(fraction, after), after, before + 1 + after)
    };
    let scale = f64::from_bits(f64::from(*POWERS_OF_TEN.get(after)?).to_bits() | (sign as u64) << 63);
    Some((Number { value: digits as i64 as f64 / scale, is_whole }, sign + length))
}

impl Rules {
    pub fn new(missing: &[String], decimal: u8, keeps_leading_zeros: bool) -> Self {
        let rules = Self { missing: missing.to_vec(), decimal, keeps_leading_zeros, has_numeric_missing: false };
        Self { has_numeric_missing: missing.iter().any(|code| rules.number(code).is_some()), ..rules }
    }

    pub fn with_decimal(&self, decimal: u8) -> Self {
        Self { decimal, ..self.clone() }
    }

    pub fn taking_leading_zeros(&self) -> Self {
        Self { keeps_leading_zeros: false, ..self.clone() }
    }

    fn is_missing(&self, cell: &[u8]) -> bool {
        self.missing.iter().any(|code| code.as_bytes() == cell)
    }

    #[inline(always)]
    fn is_label(&self, cell: &[u8]) -> bool {
        self.keeps_leading_zeros && matches!(cell, [b'0', b'0'..=b'9', ..])
    }

    /// The number that a whole cell spells.
    pub fn number(&self, cell: &str) -> Option<Number> {
        let cell = cell.trim_ascii();
        if self.is_label(cell.as_bytes()) || self.decimal != b'.' && cell.contains('.') {
            return None;
        }
        let value = match self.decimal {
            b'.' => crate::numeric::decimal::parse(cell)?,
            mark => crate::numeric::decimal::parse(&cell.replace(char::from(mark), "."))?,
        };
        Some(Number { value, is_whole: is_whole(cell.as_bytes()) })
    }

    /// The number at the start of `bytes`, and its length, if `ends_cell` holds of the byte after it.
    #[inline(always)]
    pub fn leading_number(&self, bytes: &[u8], ends_cell: impl Fn(u8) -> bool) -> Option<(Number, usize)> {
        let fits = |(_, length): &(Number, usize)| bytes.get(*length).is_some_and(|next| ends_cell(*next));
        let short = bytes.first_chunk().and_then(|start| short_number(start, self.decimal)).filter(fits);
        let (number, length) = short.or_else(|| self.long_number(bytes).filter(fits))?;
        let is_code = self.has_numeric_missing && self.is_missing(&bytes[..length]);
        (!is_code && !self.is_label(bytes)).then_some((number, length))
    }

    #[inline(never)]
    fn long_number(&self, bytes: &[u8]) -> Option<(Number, usize)> {
        let (value, length) = fast_float2::parse_partial(bytes).ok().filter(|_| self.decimal == b'.')?;
        Some((Number { value, is_whole: is_whole(&bytes[..length]) }, length))
    }
}

fn is_whole(number: &[u8]) -> bool {
    number.iter().all(|byte| byte.is_ascii_digit() || matches!(byte, b'-' | b'+'))
}

pub enum Column {
    Numbers(Numbers),
    Labels(Labels),
    /// Text came after numbers, whose spelling is gone: the column has to be read again, as text.
    Spoilt,
    Skipped,
}

#[derive(Default)]
pub struct Numbers {
    pub values: Vec<f64>,
    /// Whether any cell was a number, and not just missing or blank.
    pub has_number: bool,
    pub has_fraction: bool,
    pub has_blank: bool,
}

impl Numbers {
    #[inline(always)]
    pub fn push(&mut self, number: Number) {
        self.values.push(number.value);
        self.has_number = true;
        self.has_fraction |= !number.is_whole;
    }

    /// For a column that has held no number.
    fn to_labels(&self, capacity: usize) -> Labels {
        let mut labels = Labels::with_capacity(capacity);
        let blank = if self.has_blank { labels.pool.intern("") } else { NA_CODE };
        let code = |value: &f64| if value.to_bits() == BLANK.to_bits() { blank } else { NA_CODE };
        labels.codes.extend(self.values.iter().map(code));
        labels
    }
}

pub struct Labels {
    pub codes: Vec<u32>,
    pub pool: Pool,
    /// The codes of short texts seen lately, which saves most of the hashing and comparing.
    recent: Vec<(Key, u32)>,
}

/// A text of 1 to 16 bytes: its two ends, which may overlap, and its length.
#[derive(Clone, Copy, Default, PartialEq)]
struct Key(u64, u64, u32);

impl Key {
    #[inline(always)]
    fn of(bytes: &[u8]) -> Option<Self> {
        let (first, last) = match bytes.len() {
            8..=16 => (u64::from_le_bytes(*bytes.first_chunk()?), u64::from_le_bytes(*bytes.last_chunk()?)),
            4..8 => (u32::from_le_bytes(*bytes.first_chunk()?).into(), u32::from_le_bytes(*bytes.last_chunk()?).into()),
            1..4 => (u64::from(bytes[0]) << 8 | u64::from(bytes[bytes.len() / 2]), bytes[bytes.len() - 1].into()),
            _ => return None,
        };
        Some(Self(first, last, bytes.len() as u32))
    }

    #[inline(always)]
    fn hash(self) -> usize {
        let product = u128::from(self.0 ^ 0x243F_6A88_85A3_08D3) * u128::from(self.1 ^ 0x9E37_79B9_7F4A_7C15);
        let folded = (product >> 64) as u64 ^ product as u64;
        (folded.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as usize
    }
}

impl Labels {
    pub fn with_capacity(rows: usize) -> Self {
        let recent = vec![Default::default(); (rows / 8).clamp(1, 512).next_power_of_two()];
        Self { codes: Vec::with_capacity(rows), pool: Pool::default(), recent }
    }

    #[inline(always)]
    pub fn push(&mut self, cell: &str, rules: &Rules) {
        let code = match Key::of(cell.as_bytes()) {
            Some(key) => {
                let slot = key.hash() & (self.recent.len() - 1);
                if self.recent[slot].0 != key {
                    self.recent[slot] = (key, self.code(cell, rules));
                }
                self.recent[slot].1
            }
            None => self.code(cell, rules),
        };
        self.codes.push(code);
    }

    #[inline(never)]
    fn code(&mut self, cell: &str, rules: &Rules) -> u32 {
        if rules.is_missing(cell.as_bytes()) { NA_CODE } else { self.pool.intern(cell) }
    }
}

impl Column {
    #[inline(always)]
    pub fn push(&mut self, cell: &str, rules: &Rules) {
        match self {
            Self::Labels(labels) => labels.push(cell, rules),
            _ => self.push_to_numbers(cell, rules),
        }
    }

    #[inline(never)]
    fn push_to_numbers(&mut self, cell: &str, rules: &Rules) {
        let Self::Numbers(numbers) = self else { return };
        if rules.is_missing(cell.as_bytes()) {
            numbers.values.push(NA_REAL);
        } else if cell.is_empty() {
            numbers.values.push(BLANK);
            numbers.has_blank = true;
        } else if let Some(number) = rules.number(cell) {
            numbers.push(number);
        } else if numbers.has_number {
            *self = Self::Spoilt;
        } else {
            let mut labels = numbers.to_labels(numbers.values.capacity());
            labels.push(cell, rules);
            *self = Self::Labels(labels);
        }
    }

    pub fn truncate(&mut self, rows: usize) {
        match self {
            Self::Numbers(numbers) => numbers.values.truncate(rows),
            Self::Labels(labels) => labels.codes.truncate(rows),
            Self::Spoilt | Self::Skipped => {}
        }
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::Labels(_) | Self::Spoilt)
    }

    pub fn has_number(&self) -> bool {
        matches!(self, Self::Numbers(numbers) if numbers.has_number)
    }

    /// With room for the pool to move as it grows.
    pub fn bytes_needed(&self) -> usize {
        match self {
            Self::Numbers(numbers) => size_of_val(numbers.values.as_slice()),
            Self::Labels(labels) => size_of_val(labels.codes.as_slice()) + 2 * labels.pool.bytes_held(),
            Self::Spoilt | Self::Skipped => 0,
        }
    }

    /// Adds the rows of a later block. Room for `expected` rows in all is asked for once, so that nothing moves.
    pub fn append(&mut self, more: Column, expected: usize) -> Result<(), TryReserveError> {
        fn make_room<T>(items: &mut Vec<T>, more: usize, expected: usize) -> Result<(), TryReserveError> {
            let wanted = expected.max(items.len() + items.len() / 4).saturating_sub(items.len()).max(more);
            if items.capacity() - items.len() >= more || items.try_reserve_exact(wanted).is_ok() {
                return Ok(());
            }
            items.try_reserve(more)
        }
        match (&mut *self, more) {
            (Self::Numbers(own), Self::Numbers(more)) => {
                make_room(&mut own.values, more.values.len(), expected)?;
                own.values.extend_from_slice(&more.values);
                own.has_number |= more.has_number;
                own.has_fraction |= more.has_fraction;
                own.has_blank |= more.has_blank;
            }
            (Self::Labels(own), Self::Labels(more)) => {
                make_room(&mut own.codes, more.codes.len(), expected)?;
                let codes: Vec<u32> = more.pool.iter().map(|text| own.pool.intern(text)).collect();
                own.codes.extend(more.codes.iter().map(|code| codes.get(*code as usize).copied().unwrap_or(NA_CODE)));
            }
            (Self::Numbers(own), more @ Self::Labels(_)) if !own.has_number => {
                *self = Self::Labels(own.to_labels(0));
                self.append(more, expected)?;
            }
            (Self::Labels(_), Self::Numbers(more)) if !more.has_number => {
                self.append(Self::Labels(more.to_labels(0)), expected)?;
            }
            (Self::Skipped, _) => {}
            _ => *self = Self::Spoilt,
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_length_read_as_the_standard_library_reads_them() {
        let rules = Rules::new(&[], b'.', false);
        for (sign, before, after) in
            (0..2).flat_map(|sign| (1..11).flat_map(move |at| (0..12).map(move |to| (sign, at, to))))
        {
            let cell = format!("{}{}{}", &"-"[..sign], &"9081726354"[..before], &".0918273645"[..after]);
            let row = format!("{cell},1234567,1234567,1234567,");
            let (number, length) = rules.leading_number(row.as_bytes(), |byte| byte == b',').unwrap();
            assert_eq!((number.value, number.is_whole, length), (cell.parse().unwrap(), after == 0, cell.len()));
        }
    }
}
