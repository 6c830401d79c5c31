//! Sorting, grouping and matching. Base and tidy spellings all come down to the dense codes made here.

use std::cmp::Ordering;
use std::sync::OnceLock;

use hashbrown::HashMap;
use icu_collator::CollatorBorrowed;

use super::{Data, Element, Frame, MISSING, NA_CODE, Texts, Vector, is_na_real};

/// How text is ordered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collation {
    /// As in an en_US dictionary: `sort`, `factor` and `<`.
    Dictionary,
    /// By bytes: dplyr.
    Bytes,
}

impl Collation {
    pub fn compare(self, a: &str, b: &str) -> Ordering {
        match (self, collator()) {
            (Self::Dictionary, Some(collator)) => collator.compare(a, b).then_with(|| a.cmp(b)),
            _ => a.cmp(b),
        }
    }

    /// The codes of the pool's strings, in order.
    pub(super) fn sorted_codes(self, texts: &Texts) -> Vec<u32> {
        let strings = texts.pool().iter().zip(0_u32..);
        match (self, collator()) {
            (Self::Dictionary, Some(collator)) => {
                let with_key = |(text, code)| {
                    let mut key = Vec::new();
                    let Ok(()) = collator.write_sort_key_to(text, &mut key);
                    (key, text, code)
                };
                let mut keyed: Vec<(Vec<u8>, &str, u32)> = strings.map(with_key).collect();
                keyed.sort_unstable();
                keyed.into_iter().map(|(_, _, code)| code).collect()
            }
            _ => {
                let mut keyed: Vec<(&str, u32)> = strings.collect();
                keyed.sort_unstable();
                keyed.into_iter().map(|(_, code)| code).collect()
            }
        }
    }
}

fn collator() -> Option<&'static CollatorBorrowed<'static>> {
    static COLLATOR: OnceLock<Option<CollatorBorrowed>> = OnceLock::new();
    COLLATOR.get_or_init(|| CollatorBorrowed::try_new(Default::default(), Default::default()).ok()).as_ref()
}

/// The order in which distinct values are numbered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyOrder {
    FirstSeen,
    /// Ascending, with NA last. A factor goes by its levels.
    Sorted(Collation),
}

/// A code from 0 for each row, equal exactly where the rows are. Every code below `count` occurs.
#[derive(Clone, Debug)]
pub struct Keys {
    pub codes: Vec<u32>,
    pub count: usize,
}

/// Bits that order as the numbers do, with NaN and then NA last.
#[inline]
fn ordered_bits(number: f64) -> u64 {
    if number.is_nan() {
        return u64::MAX - u64::from(!is_na_real(number));
    }
    let bits = (number + 0.0).to_bits();
    if bits >> 63 == 1 { !bits } else { bits | 1 << 63 }
}

impl Keys {
    pub fn of(vector: &Vector, order: KeyOrder) -> Self {
        match &vector.data {
            Data::Logical(items) => Self::of_small(items.iter().map(|item| *item as u32).collect(), 3, order),
            Data::Integer(items) => {
                let known = items.iter().filter(|item| !item.is_na());
                let (low, high) =
                    known.fold((i32::MAX, i32::MIN), |(low, high), &item| (low.min(item), high.max(item)));
                let na = if low > high { 0 } else { high.abs_diff(low) + 1 };
                let shifted = items.iter().map(|item| if item.is_na() { na } else { item.abs_diff(low) });
                if Self::is_small(u64::from(na), items.len()) {
                    Self::of_small(shifted.collect(), na as usize + 1, order)
                } else {
                    Self::of_wide(shifted.map(u64::from), order)
                }
            }
            Data::Double(items) => Self::of_wide(items.iter().map(|item| ordered_bits(*item)), order),
            Data::Text(items) => {
                let na = items.pool().len() as u32;
                let mut rank: Vec<u32> = (0..=na).collect();
                if let KeyOrder::Sorted(collation) = order {
                    collation
                        .sorted_codes(items)
                        .into_iter()
                        .zip(0..)
                        .for_each(|(code, place)| rank[code as usize] = place);
                }
                let (mut pass, mut codes) = (items.codes().pass(), Vec::with_capacity(items.len()));
                for run in super::runs(items.len()) {
                    codes.extend(pass.read(run).iter().map(|code| rank[na.min(*code) as usize]));
                }
                Self::of_small(codes, rank.len(), order)
            }
            Data::List(items) => {
                Self::of(&Texts::of(items.iter().map(|item| item.to_expr().to_string())).into(), order)
            }
        }
    }

    /// Keys for the rows of several columns, the first weighing most. No columns make one group.
    pub fn of_columns<'a>(columns: impl IntoIterator<Item = &'a Vector>, rows: usize, order: KeyOrder) -> Self {
        let each = columns.into_iter().map(|column| Self::of_rows(column, order));
        each.reduce(|outer, inner| outer.then(&inner, order))
            .unwrap_or_else(|| Self { codes: vec![0; rows], count: rows.min(1) })
    }

    /// A table's column may be a matrix, or a table itself.
    fn of_rows(column: &Vector, order: KeyOrder) -> Self {
        let rows = column.row_count();
        let parts = match Frame::of(column) {
            Some(frame) => frame.columns,
            None if column.len() == rows => return Self::of(column, order),
            None => {
                let part = |start: usize| column.take_unnamed(&(start..start + rows).collect::<Vec<_>>());
                (0..column.len()).step_by(rows.max(1)).map(part).collect()
            }
        };
        crate::syntax::with_stack(|| Self::of_columns(&parts, rows, order))
    }

    /// Breaks ties by `inner`.
    pub fn then(mut self, inner: &Keys, order: KeyOrder) -> Self {
        let (width, range) = (inner.count as u64, self.count as u64 * inner.count as u64);
        if Self::is_small(range, self.codes.len()) {
            for (outer, inner) in self.codes.iter_mut().zip(&inner.codes) {
                *outer = *outer * width as u32 + inner;
            }
            return Self::of_small(self.codes, range as usize, order);
        }
        Self::of_wide(self.codes.iter().zip(&inner.codes).map(|(a, b)| u64::from(*a) * width + u64::from(*b)), order)
    }

    /// Whether a table with a slot for every possible key costs no more than the rows do.
    fn is_small(range: u64, rows: usize) -> bool {
        range <= (2 * rows as u64 + 256).min(1 << 31)
    }

    fn of_small(mut codes: Vec<u32>, range: usize, order: KeyOrder) -> Self {
        let mut dense = vec![NA_CODE; range];
        let mut count = 0;
        let mut number = |slot: &mut u32| {
            *slot = count;
            count += 1;
        };
        if order == KeyOrder::FirstSeen {
            for code in &mut codes {
                let slot = &mut dense[*code as usize];
                if *slot == NA_CODE {
                    number(slot);
                }
                *code = *slot;
            }
        } else {
            for code in &codes {
                // A load that is nearly always predicted costs less than a store.
                if dense[*code as usize] != 0 {
                    dense[*code as usize] = 0;
                }
            }
            dense.iter_mut().filter(|slot| **slot == 0).for_each(&mut number);
            if count.checked_sub(1).is_some_and(|last| dense[last as usize] != last) {
                codes.iter_mut().for_each(|code| *code = dense[*code as usize]);
            }
        }
        Self { codes, count: count as usize }
    }

    fn of_wide(keys: impl ExactSizeIterator<Item = u64> + Clone, order: KeyOrder) -> Self {
        const FITS_IN_CACHE: usize = 1 << 16;
        let mut seen: HashMap<u64, u32> = HashMap::new();
        let mut codes = Vec::with_capacity(keys.len());
        for key in keys.clone() {
            let next = seen.len();
            if next > FITS_IN_CACHE && order != KeyOrder::FirstSeen {
                return Self::by_sorting(&keys.collect::<Vec<_>>());
            }
            codes.push(*seen.entry(key).or_insert(next as u32));
        }
        let count = seen.len();
        if order != KeyOrder::FirstSeen {
            let mut distinct = vec![0; count];
            seen.into_iter().for_each(|(key, code)| distinct[code as usize] = key);
            let rank = Self::by_sorting(&distinct).codes;
            codes.iter_mut().for_each(|code| *code = rank[*code as usize]);
        }
        Self { codes, count }
    }

    fn by_sorting(wide: &[u64]) -> Self {
        let mut keys = Self { codes: vec![0; wide.len()], count: 0 };
        for equal in sorted_rows(wide).chunk_by(|a, b| wide[*a] == wide[*b]) {
            equal.iter().for_each(|row| keys.codes[*row] = keys.count as u32);
            keys.count += 1;
        }
        keys
    }

    /// The first row that has each code.
    pub fn first_rows(&self) -> Vec<usize> {
        let (mut first, mut unseen) = (vec![MISSING; self.count], self.count);
        for (row, code) in self.codes.iter().enumerate() {
            if first[*code as usize] == MISSING {
                first[*code as usize] = row;
                unseen -= 1;
                if unseen == 0 {
                    break;
                }
            }
        }
        first
    }

    /// How many rows have each code.
    pub fn sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.count];
        self.codes.iter().for_each(|code| sizes[*code as usize] += 1);
        sizes
    }

    pub fn groups(&self) -> Groups {
        let mut ends = self.sizes();
        ends.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
        let mut rows = vec![0; self.codes.len()];
        for (row, code) in self.codes.iter().enumerate() {
            let next = &mut ends[*code as usize];
            rows[*next] = row;
            *next += 1;
        }
        Groups { rows, ends }
    }
}

/// The rows of each key, in their original order.
#[derive(Clone, Debug)]
pub struct Groups {
    /// All rows, group after group.
    pub rows: Vec<usize>,
    pub ends: Vec<usize>,
}

impl Groups {
    pub fn get(&self, group: usize) -> &[usize] {
        &self.rows[group.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[group]]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[usize]> {
        (0..self.ends.len()).map(|group| self.get(group))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Ascending,
    Descending,
}

/// The rows in order of their keys, ties in their own order.
fn sorted_rows(keys: &[u64]) -> Vec<usize> {
    // One word holds a key's leading bits and its row, and words sort several times faster than pairs.
    let (low, high) = keys.iter().fold((u64::MAX, 0), |(low, high), key| (low.min(*key), high.max(*key)));
    let (row_bits, spare) =
        ((keys.len() as u64).next_power_of_two() - 1, (high.saturating_sub(low) | 1).leading_zeros());
    let mut words: Vec<u64> = keys.iter().zip(0..).map(|(key, row)| ((key - low) << spare) & !row_bits | row).collect();
    words.sort_unstable();
    for close in words.chunk_by_mut(|a, b| (*a ^ *b) <= row_bits).filter(|close| close.len() > 1) {
        close.sort_by_key(|word| keys[(word & row_bits) as usize]);
    }
    words.into_iter().map(|word| (word & row_bits) as usize).collect()
}

/// For each number, a key that is lower where it comes first. NA and NaN tie, and come last.
pub fn sort_keys(numbers: &[f64], direction: Direction) -> Vec<u64> {
    let sign = if direction == Direction::Descending { -1.0 } else { 1.0 };
    numbers.iter().map(|number| if number.is_nan() { u64::MAX } else { ordered_bits(sign * number) }).collect()
}

/// The rows in order of the columns. Ties keep their order, and NA goes last in either direction.
pub fn order(columns: &[(&Vector, Direction)], rows: usize, collation: Collation) -> Vec<usize> {
    if let [(Vector { data: Data::Double(numbers), .. }, direction)] = columns {
        return sorted_rows(&sort_keys(numbers, *direction));
    }
    let sorted = KeyOrder::Sorted(collation);
    let keys = columns.iter().map(|(column, direction)| {
        let mut keys = Keys::of(column, sorted);
        let known = if column.data.has_na() {
            keys.first_rows().iter().filter(|row| !column.data.is_na(**row)).count() as u32
        } else {
            keys.count as u32
        };
        for code in &mut keys.codes {
            *code =
                if *direction == Direction::Descending && *code < known { known - 1 - *code } else { known.min(*code) };
        }
        keys
    });
    keys.reduce(|outer, inner| outer.then(&inner, sorted))
        .map_or_else(|| (0..rows).collect(), |keys| keys.groups().rows)
}

/// For each element of `needles`, its first position in `table`, or [`MISSING`]. Factors go by their labels.
pub fn match_positions(needles: &Vector, table: &Vector) -> Vec<usize> {
    let is_text = |vector: &Vector| vector.is_factor() || matches!(vector.data, Data::Text(_) | Data::List(_));
    if is_text(needles) || is_text(table) {
        let table = table.texts();
        let na = table.pool().len();
        let mut first = vec![MISSING; na + 1];
        table.codes().iter().enumerate().rev().for_each(|(row, code)| first[na.min(*code as usize)] = row);
        let position = |text: &str| table.pool().find(text).map_or(MISSING, |code| first[code as usize]);
        return needles.texts().map_to(first[na], position).into_vec();
    }
    let first: HashMap<u64, usize> =
        table.doubles().iter().enumerate().rev().map(|(row, x)| (ordered_bits(*x), row)).collect();
    needles.doubles().iter().map(|needle| first.get(&ordered_bits(*needle)).copied().unwrap_or(MISSING)).collect()
}
