//! A table's rows divided into groups.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{Collation, Data, Factor, Flavor, Frame, Grouping, KeyOrder, Keys, MISSING, RowNames, Vector, concatenate};
use crate::diagnostic::Result;
use crate::host::memory;

pub struct Partition {
    /// The group of each row. A group may have no rows.
    pub keys: Keys,
    /// A row for each group, with the values that define it.
    pub labels: Frame,
}

impl Partition {
    /// A group for each distinct row of `by`. With no columns there is one group, even of no rows.
    pub fn new(by: &Frame, order: KeyOrder) -> Self {
        let by = Frame { flavor: Flavor::Tibble, class: &[], other: Vec::new(), ..by.clone() };
        if by.ncol() == 0 {
            let keys = Keys { codes: vec![0; by.nrow()], count: 1 };
            return Self { keys, labels: Frame { rows: RowNames::Automatic(1), ..by } };
        }
        let keys = Keys::of_columns(&by.columns, by.nrow(), order);
        Self { labels: by.take(&keys.first_rows()), keys }
    }

    pub fn count(&self) -> usize {
        self.keys.count
    }

    /// Adds a group for each level of a factor that has no rows, within each group of the columns before it.
    fn with_empty_groups(self) -> Result<Self> {
        let (mut labels, seen) = (self.labels.columns.clone(), self.count());
        for at in 0..labels.len() {
            let rows = labels[at].len();
            let outer = Keys::of_columns(&labels[..at], rows, KeyOrder::FirstSeen).first_rows();
            let Some(levels) = labels[at].levels().map(|levels| levels.len()) else { continue };
            let outer = if at == 0 { vec![MISSING] } else { outer };
            memory::room_for::<f64>(outer.len().saturating_mul(levels))?;
            let present = Keys::of_columns(&labels[..=at], rows, KeyOrder::FirstSeen).first_rows().len();
            let source: Vec<usize> = outer.iter().flat_map(|row| std::iter::repeat_n(*row, levels)).collect();
            let codes = (0..source.len()).map(|row| Factor::code(row % levels)).collect();
            let every_level = Vector::from(Factor { codes, ..Factor::of(&labels[at]) });
            for (other, column) in labels.iter_mut().enumerate() {
                let more = match other.cmp(&at) {
                    std::cmp::Ordering::Less => column.take_unnamed(&source),
                    std::cmp::Ordering::Equal => every_level.clone(),
                    std::cmp::Ordering::Greater => column.take_unnamed(&vec![MISSING; source.len()]),
                };
                *column = concatenate(&[column.clone(), more])?;
            }
            let firsts = Keys::of_columns(&labels[..=at], rows + source.len(), KeyOrder::FirstSeen).first_rows();
            let kept: Vec<usize> = (0..rows).chain(firsts[present..].iter().copied()).collect();
            labels.iter_mut().for_each(|column| *column = column.take_unnamed(&kept));
            labels = Self::without_placeholders(labels, at, seen);
        }
        let all = Self::new(&Frame::new(self.labels.names.strs().zip(labels), Flavor::Tibble), DPLYR_ORDER);
        let codes = self.keys.codes.iter().map(|code| all.keys.codes[*code as usize]).collect();
        Ok(Self { keys: Keys { codes, count: all.count() }, labels: all.labels })
    }

    /// Drops the added groups that stood in with NA for column `at`, now that they have its levels.
    fn without_placeholders(labels: Vec<Vector>, at: usize, seen: usize) -> Vec<Vector> {
        let kept: Vec<usize> =
            (0..labels[at].len()).filter(|row| *row < seen || !labels[at].data.is_na(*row)).collect();
        labels.iter().map(|column| column.take_unnamed(&kept)).collect()
    }
}

const DPLYR_ORDER: KeyOrder = KeyOrder::Sorted(Collation::Bytes);

impl Frame {
    pub fn grouping(&self) -> Option<&Grouping> {
        if let Flavor::Grouped(grouping) = &self.flavor { Some(grouping) } else { None }
    }

    /// The groups that `group_by` or `rowwise` asked for, in dplyr's order.
    pub fn partition(&self) -> Result<Partition> {
        let columns: Vec<usize> = self.group_columns().iter().filter_map(|name| self.names.position(name)).collect();
        let by = self.select(&columns);
        match self.grouping() {
            Some(grouping) if grouping.rowwise => Ok(Partition {
                keys: Keys { codes: (0..self.nrow() as u32).collect(), count: self.nrow() },
                labels: Frame { flavor: Flavor::Tibble, ..by },
            }),
            Some(grouping) if grouping.keeps_empty => Partition::new(&by, DPLYR_ORDER).with_empty_groups(),
            _ => Ok(Partition::new(&by, DPLYR_ORDER)),
        }
    }
}

/// A partition, with what is worked out from it on demand.
pub struct Division {
    pub partition: Partition,
    sizes: OnceCell<Vec<usize>>,
    rows: OnceCell<Vec<Rc<[usize]>>>,
}

impl Division {
    pub fn new(partition: Partition) -> Self {
        Self { partition, sizes: OnceCell::new(), rows: OnceCell::new() }
    }

    fn sizes(&self) -> &[usize] {
        self.sizes.get_or_init(|| self.partition.keys.sizes())
    }

    pub fn size(&self, group: usize) -> usize {
        self.sizes().get(group).copied().unwrap_or(0)
    }

    pub fn rows(&self) -> &[Rc<[usize]>] {
        self.rows.get_or_init(|| self.partition.keys.groups().iter().map(Rc::from).collect())
    }

    /// A column's values in each group, in one pass. `None` where picking each group's rows is as quick.
    pub fn split(&self, column: &Vector) -> Option<Vec<Vector>> {
        const LEAST_MEAN_SIZE: usize = 32;
        let groups = &self.partition.keys.codes;
        if !column.is_flat() || !(1..=groups.len() / LEAST_MEAN_SIZE).contains(&self.partition.count()) {
            return None;
        }
        let parts: Vec<Data> = match &column.data {
            Data::Logical(items) => items.split(groups, self.sizes()).into_iter().map(Data::Logical).collect(),
            Data::Integer(items) => items.split(groups, self.sizes()).into_iter().map(Data::Integer).collect(),
            Data::Text(items) => {
                let parts = items.codes().split(groups, self.sizes());
                parts.into_iter().map(|codes| Data::Text(items.with_codes(codes))).collect()
            }
            numbers => numbers.doubles().split(groups, self.sizes()).into_iter().map(Data::Double).collect(),
        };
        Some(parts.into_iter().map(|part| column.with_elements(part)).collect())
    }
}

/// Some of a table's rows.
#[derive(Clone)]
pub enum Part {
    Rows(Rc<[usize]>),
    Group(Rc<Division>, usize),
}

impl Part {
    pub fn size(&self) -> usize {
        match self {
            Self::Rows(rows) => rows.len(),
            Self::Group(division, group) => division.size(*group),
        }
    }

    pub fn rows(&self) -> Rc<[usize]> {
        match self {
            Self::Rows(rows) => rows.clone(),
            Self::Group(division, group) => division.rows().get(*group).cloned().unwrap_or_default(),
        }
    }
}
