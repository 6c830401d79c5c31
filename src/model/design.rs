//! The columns that terms make of coded variables.

use std::ops::Range;
use std::rc::Rc;

use super::contrast::Contrast;
use super::frame::ModelFrame;
use super::schema::{Coding, Encoded, UnusedLevels};
use super::terms::{Terms, contains};
use crate::diagnostic::{Diagnostic, Result, count, thousands};
use crate::host::limits::MODEL_COLUMNS;
use crate::host::memory::room_for;
use crate::numeric::kernel::{Codes, Columns, Indicators, NO_COLUMN, Source};
use crate::value::{Axis, Texts, Vector};

pub const INTERCEPT: &str = "(Intercept)";

/// A variable's part in one term.
pub struct Part {
    pub variable: usize,
    pub width: usize,
    /// For a factor: its levels and how this term codes them.
    pub levels: Option<(Texts, Contrast)>,
    /// For a factor in a term whose columns are read one by one: each column's value at each level.
    tables: Vec<Vec<f64>>,
}

/// The columns of one term, the first part varying fastest.
pub struct TermColumns {
    pub positions: Range<usize>,
    pub parts: Vec<Part>,
    is_sparse: bool,
}

impl TermColumns {
    /// Each part, with which of its own columns goes into the design's column at `position`.
    pub fn parts_of(&self, position: usize) -> impl Iterator<Item = (&Part, usize)> {
        self.parts.iter().scan(position - self.positions.start, |rest, part| {
            let own = *rest % part.width;
            *rest /= part.width;
            Some((part, own))
        })
    }
}

/// All that is needed to make the same columns from other rows.
pub struct Layout {
    pub terms: Terms,
    /// For each variable that some term has.
    pub codings: Vec<Option<Coding>>,
    pub term_columns: Vec<TermColumns>,
    pub names: Texts,
}

/// Fewer indicators than this are quicker to treat as ordinary columns.
const FEWEST_SPARSE: usize = 3;
const MOST_CELLS: usize = 1 << 20;

impl Layout {
    fn new(terms: Terms, codings: Vec<Option<Coding>>) -> Result<Self> {
        let mut names: Vec<String> = terms.has_intercept.then(|| INTERCEPT.into()).into_iter().collect();
        let (mut lacks_baseline, mut term_columns) = (!terms.has_intercept, Vec::new());
        for (index, term) in terms.terms.iter().enumerate() {
            let mut part = |variable: &usize| {
                let (width, levels) = match codings[*variable].as_ref()? {
                    Coding::Numbers { labels, .. } => (labels.len(), None),
                    Coding::Levels { levels, contrast, .. } => {
                        // A factor needs every level unless an earlier term already spans the rest of this one.
                        let rest: Vec<usize> = term.iter().copied().filter(|other| other != variable).collect();
                        let is_spanned =
                            rest.is_empty() || terms.terms[..index].iter().any(|earlier| contains(earlier, &rest));
                        let is_full = std::mem::take(&mut lacks_baseline) || !is_spanned;
                        let contrast = if is_full { Contrast::Full } else { contrast.clone() };
                        (contrast.width(levels.len()), Some((levels.clone(), contrast)))
                    }
                };
                Some(Part { variable: *variable, width, levels, tables: Vec::new() })
            };
            let mut parts: Vec<Part> = term.iter().filter_map(&mut part).collect();
            let width = parts.iter().fold(1_usize, |width, part| width.saturating_mul(part.width));
            if width > MODEL_COLUMNS - names.len() {
                return Err(too_many_columns(&terms, &codings));
            }
            let cells = parts
                .iter()
                .filter_map(|part| part.levels.as_ref())
                .fold(1_usize, |cells, (levels, _)| cells.saturating_mul(levels.len()));
            let is_one_hot =
                |part: &Part| part.levels.as_ref().map_or(part.width == 1, |(_, contrast)| contrast.has_indicators());
            let is_sparse = width >= FEWEST_SPARSE && cells <= MOST_CELLS && parts.iter().all(is_one_hot);
            for part in parts.iter_mut().filter(|_| !is_sparse) {
                part.tables =
                    part.levels.as_ref().map(|(levels, contrast)| contrast.columns(levels.len())).unwrap_or_default();
            }
            let columns = TermColumns { positions: names.len()..names.len() + width, parts, is_sparse };
            for position in columns.positions.clone() {
                let pieces = columns.parts_of(position).map(|(part, own)| {
                    let suffix = match (&part.levels, &codings[part.variable]) {
                        (Some((levels, contrast)), _) => contrast.label(own, levels),
                        (_, Some(Coding::Numbers { labels, .. })) => labels[own].clone(),
                        _ => String::new(),
                    };
                    terms.variables[part.variable].label.clone() + &suffix
                });
                names.push(pieces.collect::<Vec<_>>().join(":"));
            }
            term_columns.push(columns);
        }
        Ok(Self { terms, codings, term_columns, names: Texts::of(names) })
    }

    pub fn width(&self) -> usize {
        self.names.len()
    }

    /// The term that a column belongs to; `None` for the intercept.
    pub fn term_of(&self, position: usize) -> Option<usize> {
        let index = self.term_columns.partition_point(|term| term.positions.end <= position);
        self.term_columns.get(index).filter(|term| term.positions.contains(&position)).map(|_| index)
    }

    /// As R's `assign`: each column's term from 1, and 0 for the intercept.
    pub fn assign(&self) -> Vector {
        (0..self.width()).map(|position| self.term_of(position).map_or(0, |term| term as i32 + 1)).collect()
    }

    /// The columns of the intercept and of the terms that `is_wanted` picks.
    pub fn columns_of(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..self.width()).filter(|position| self.term_of(*position).is_none_or(&is_wanted)).collect()
    }

    /// No value of the column in the fitted rows is larger than this.
    pub fn bound(&self, position: usize) -> f64 {
        let Some(term) = self.term_of(position) else { return 1.0 };
        let bound = |(part, own): (&Part, usize)| match &self.codings[part.variable] {
            Some(Coding::Numbers { extent, .. }) => extent.largest_size(),
            _ => part.tables.get(own).map_or(1.0, |table| table.iter().fold(0.0, |most, value| value.abs().max(most))),
        };
        self.term_columns[term].parts_of(position).map(bound).product()
    }
}

fn too_many_columns(terms: &Terms, codings: &[Option<Coding>]) -> Diagnostic {
    let error = Diagnostic::error(
        "too-many-columns",
        format!("This model would have more than {} coefficients, which is the limit.", thousands(MODEL_COLUMNS)),
    );
    let factors = terms
        .variables
        .iter()
        .zip(codings)
        .filter_map(|(variable, coding)| Some((variable, coding.as_ref()?.levels()?.len())));
    match factors.max_by_key(|(_, levels)| *levels) {
        Some((variable, levels)) => error
            .label(variable.span(), format!("`{}` has {}", variable.name(), count(levels, "different value")))
            .help(format!("Each value gets a coefficient. If `{0}` holds numbers, convert it with `as.numeric()`; if it only identifies rows, leave it out with `- {0}`.", variable.label)),
        None => error.help("Use fewer predictors or fewer interactions."),
    }
}

/// Some rows under a layout.
#[derive(Clone)]
pub struct Design {
    pub layout: Rc<Layout>,
    /// For each variable that some term has.
    pub values: Vec<Option<Encoded>>,
    pub rows: usize,
    pub threads: usize,
}

impl Design {
    /// Learns the layout from complete rows. `contrasts` replaces those of some variables.
    pub fn learn(
        terms: Terms,
        frame: &ModelFrame,
        contrasts: Option<&Vector>,
        unused: UnusedLevels,
        threads: usize,
    ) -> Result<Self> {
        let (mut codings, mut values) = (Vec::new(), Vec::new());
        for (column, is_used) in frame.columns.iter().zip(terms.predictors()) {
            let (mut coding, encoded) = is_used.then(|| Coding::learn(column, unused)).transpose()?.unzip();
            let given = contrasts.and_then(|all| all.field(column.variable.name()));
            if let (Some(Coding::Levels { levels, contrast, .. }), Some(given)) = (&mut coding, given) {
                *contrast = Contrast::of(&given, levels.len())?;
            }
            codings.push(coding);
            values.push(encoded);
        }
        let is_factor = |name: &str| {
            terms.variables.iter().zip(&codings).any(|(variable, coding)| {
                variable.name() == name && coding.as_ref().is_none_or(|coding| coding.levels().is_some())
            })
        };
        if let Some(name) =
            contrasts.and_then(Vector::names).and_then(|names| names.strs().find(|name| !is_factor(name)))
        {
            return Err(Diagnostic::error(
                "bad-argument",
                format!("`{name}` has contrasts, but is not a factor in this formula."),
            ));
        }
        Ok(Self { layout: Rc::new(Layout::new(terms, codings)?), values, rows: frame.nrow(), threads })
    }

    /// The same layout over other rows, with a value for each variable that some term has.
    pub fn for_rows(&self, rows: usize, values: &[Option<Vector>]) -> Result<Self> {
        let described = self.layout.terms.variables.iter().zip(&self.layout.codings);
        let encoded = described.zip(values).map(|((variable, coding), values)| {
            coding.as_ref().zip(values.as_ref()).map(|(coding, values)| coding.encode(variable, values)).transpose()
        });
        Ok(Self { layout: self.layout.clone(), values: encoded.collect::<Result<_>>()?, rows, threads: self.threads })
    }

    /// A factor's codes, or a variable's whole numbers, in fitted rows.
    pub fn codes(&self, variable: usize) -> &[i32] {
        if let Some(Encoded::Integers(codes)) = &self.values[variable] { codes } else { &[] }
    }

    fn levels(&self, variable: usize) -> Codes<'_> {
        match &self.values[variable] {
            Some(Encoded::Pooled(strings, levels)) => Codes::Indirect(strings, levels),
            _ => Codes::Levels(self.codes(variable)),
        }
    }

    fn source<'a>(&'a self, part: &'a Part, own: usize) -> Source<'a> {
        let rows = own * self.rows..(own + 1) * self.rows;
        match &self.values[part.variable] {
            _ if part.levels.is_some() => Source::Coded(self.levels(part.variable), &part.tables[own]),
            Some(Encoded::Doubles(values)) => Source::Doubles(&values[rows]),
            _ => Source::Integers(&self.codes(part.variable)[rows]),
        }
    }

    fn indicators<'a>(&'a self, term: &'a TermColumns) -> Indicators<'a> {
        let factors: Vec<_> = term
            .parts
            .iter()
            .filter_map(|part| Some((self.levels(part.variable), part.levels.as_ref()?.0.len())))
            .collect();
        let mut columns = vec![NO_COLUMN; factors.iter().map(|(_, levels)| levels).product()];
        for position in term.positions.clone() {
            let (mut cell, mut stride) = (0, 1);
            for (part, own) in term.parts_of(position) {
                if let Some((levels, contrast)) = &part.levels {
                    (cell, stride) = (cell + stride * contrast.level_of(own), stride * levels.len());
                }
            }
            columns[cell] = position as u32;
        }
        let sources = term.parts.iter().filter(|part| part.levels.is_none()).map(|part| self.source(part, 0)).collect();
        Indicators { factors, columns, sources }
    }

    pub fn columns(&self) -> Columns<'_> {
        let (mut dense, mut sparse) = (Vec::new(), Vec::new());
        dense.extend(self.layout.terms.has_intercept.then(|| (0, Vec::new())));
        for term in &self.layout.term_columns {
            if term.is_sparse {
                sparse.push(self.indicators(term));
            } else {
                let sources = |position| term.parts_of(position).map(|(part, own)| self.source(part, own)).collect();
                dense.extend(term.positions.clone().map(|position| (position, sources(position))));
            }
        }
        Columns { rows: self.rows, width: self.layout.width(), dense, sparse, threads: self.threads }
    }

    /// The whole matrix, for a script that asks to see it.
    pub fn to_matrix(&self, row_names: Texts) -> Result<Vector> {
        let columns = self.columns();
        room_for::<f64>(self.rows.saturating_mul(columns.width))?;
        let cells: Vector = (0..columns.width).flat_map(|position| columns.column(position)).collect();
        Ok(cells.with_axes(vec![Axis::labelled(row_names), Axis::labelled(self.layout.names.clone())]))
    }
}
