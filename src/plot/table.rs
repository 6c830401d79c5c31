//! A layer's data: a column of numbers for each aesthetic. Levels, colours and labels are kept as codes.

use super::colour::Colour;
use super::scene::{Dash, Dot, Point, Stroke, TextStyle};

macro_rules! aesthetics {
    ($($variant:ident $name:literal),* $(,)?) => {
        /// What a column is for: an aesthetic, or something that a statistic works out.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Aes { $($variant,)* /** A mosaic's variables, outermost first. */ Part(u8) }

        impl Aes {
            const NAMED: &[(Aes, &str)] = &[$((Aes::$variant, $name)),*];
        }
    };
}

aesthetics! {
    X "x", Y "y", Xmin "xmin", Xmax "xmax", Ymin "ymin", Ymax "ymax", Xend "xend", Yend "yend",
    Xintercept "xintercept", Yintercept "yintercept", Lower "lower", Middle "middle", Upper "upper",
    Slope "slope", Intercept "intercept", Colour "colour", Fill "fill", Alpha "alpha", Size "size",
    Linewidth "linewidth", Shape "shape", Linetype "linetype", Stroke "stroke", Hjust "hjust", Vjust "vjust",
    Angle "angle", Fontface "fontface", Label "label", Group "group", Weight "weight", Sample "sample", Conds "conds",
    Width "width", Height "height",
    Count "count", Prop "prop", Density "density", Ncount "ncount", Ndensity "ndensity", Scaled "scaled", N "n",
    Se "se", Violinwidth "violinwidth", Outliers "outliers",
}

impl Aes {
    /// Those that a legend can explain.
    pub const STYLES: [Aes; 7] =
        [Aes::Colour, Aes::Fill, Aes::Shape, Aes::Linetype, Aes::Size, Aes::Linewidth, Aes::Alpha];

    pub fn name(self) -> &'static str {
        Self::NAMED.iter().find(|(aes, _)| *aes == self).map_or("", |(_, name)| name)
    }

    /// The aesthetics that a user can map or set.
    pub fn settable() -> impl Iterator<Item = &'static str> {
        Self::NAMED.iter().filter(|(aes, _)| *aes < Aes::Count).map(|(_, name)| *name)
    }

    pub fn parse(name: &str) -> Option<Self> {
        let name = match name {
            "color" | "col" | "fg" => "colour",
            "bg" => "fill",
            "pch" => "shape",
            "cex" => "size",
            "lty" => "linetype",
            "lwd" => "linewidth",
            "srt" => "angle",
            other => other,
        };
        Self::NAMED.iter().find(|(aes, known)| *known == name && *aes < Aes::Count).map(|(aes, _)| *aes)
    }

    /// 0 for a position along x, 1 along y.
    pub fn axis(self) -> Option<usize> {
        match self {
            Self::X | Self::Xmin | Self::Xmax | Self::Xend | Self::Xintercept => Some(0),
            Self::Y | Self::Ymin | Self::Ymax | Self::Yend | Self::Yintercept => Some(1),
            Self::Lower | Self::Middle | Self::Upper => Some(1),
            _ => None,
        }
    }

    /// Its twin on the other axis.
    pub fn flipped(self) -> Self {
        const TWINS: [(Aes, Aes); 4] =
            [(Aes::X, Aes::Y), (Aes::Xmin, Aes::Ymin), (Aes::Xmax, Aes::Ymax), (Aes::Xend, Aes::Yend)];
        let twin = |(a, b): (Aes, Aes)| if self == a { Some(b) } else { (self == b).then_some(a) };
        TWINS.into_iter().find_map(twin).unwrap_or(self)
    }

    pub fn is_look(self) -> bool {
        (Self::Colour..=Self::Fontface).contains(&self)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub columns: Vec<(Aes, Vec<f64>)>,
}

impl Table {
    pub fn of<const N: usize>(columns: [(Aes, Vec<f64>); N]) -> Self {
        Self { columns: columns.into() }
    }

    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |(_, values)| values.len())
    }

    pub fn has(&self, aes: Aes) -> bool {
        self.get(aes).is_some()
    }

    pub fn get(&self, aes: Aes) -> Option<&[f64]> {
        self.columns.iter().find(|(known, _)| *known == aes).map(|(_, values)| values.as_slice())
    }

    /// Empty if there is no such column.
    pub fn column(&self, aes: Aes) -> &[f64] {
        self.get(aes).unwrap_or_default()
    }

    pub fn column_mut(&mut self, aes: Aes) -> &mut [f64] {
        self.columns.iter_mut().find(|(known, _)| *known == aes).map_or(&mut [], |(_, values)| values)
    }

    /// NaN if there is no such column.
    pub fn at(&self, aes: Aes, row: usize) -> f64 {
        self.column(aes).get(row).copied().unwrap_or(f64::NAN)
    }

    pub fn set(&mut self, aes: Aes, values: Vec<f64>) {
        match self.columns.iter_mut().find(|(known, _)| *known == aes) {
            Some((_, old)) => *old = values,
            None => self.columns.push((aes, values)),
        }
    }

    /// Sets a column from the others, row by row.
    pub fn derive(&mut self, aes: Aes, value: impl Fn(&Table, usize) -> f64) {
        self.set(aes, (0..self.rows()).map(|row| value(self, row)).collect());
    }

    pub fn take(&self, rows: &[usize]) -> Self {
        let take = |values: &[f64]| rows.iter().map(|row| values[*row]).collect();
        Self { columns: self.columns.iter().map(|(aes, values)| (*aes, take(values))).collect() }
    }

    /// A column that only one side has is filled with NaN.
    pub fn append(&mut self, more: Table) {
        let (before, after) = (self.rows(), self.rows() + more.rows());
        for (aes, values) in more.columns {
            match self.columns.iter_mut().find(|(known, _)| *known == aes) {
                Some((_, own)) => own.extend(values),
                None => self.columns.push((aes, [vec![f64::NAN; before], values].concat())),
            }
        }
        self.columns.iter_mut().for_each(|(_, values)| values.resize(after, f64::NAN));
    }

    pub fn flip(&mut self) {
        self.columns.iter_mut().for_each(|(aes, _)| *aes = aes.flipped());
    }

    /// The rows that share each value of a column, in the order of the values. With no such column, all rows.
    pub fn split(&self, by: Aes) -> Vec<Vec<usize>> {
        let (keys, mut rows) = (self.column(by), (0..self.rows()).collect::<Vec<_>>());
        if keys.iter().all(|key| *key == keys[0]) {
            return if rows.is_empty() { Vec::new() } else { vec![rows] };
        }
        rows.sort_by(|a, b| keys[*a].total_cmp(&keys[*b]));
        rows.chunk_by(|a, b| keys[*a].total_cmp(&keys[*b]).is_eq()).map(<[usize]>::to_vec).collect()
    }

    /// Drops the rows where one of these columns fails the test, and says how many went.
    pub fn retain(&mut self, columns: &[Aes], keeps: impl Fn(f64) -> bool) -> usize {
        let columns: Vec<&[f64]> = columns.iter().filter_map(|aes| self.get(*aes)).collect();
        if columns.iter().all(|values| values.iter().all(|value| keeps(*value))) {
            return 0;
        }
        let kept: Vec<usize> =
            (0..self.rows()).filter(|row| columns.iter().all(|values| keeps(values[*row]))).collect();
        let dropped = self.rows() - kept.len();
        *self = self.take(&kept);
        dropped
    }
}

/// The least and greatest finite values.
pub fn extent(values: &[f64]) -> Option<[f64; 2]> {
    let finite = values.iter().filter(|value| value.is_finite());
    let [low, high] = finite.fold([f64::MAX, f64::MIN], |[low, high], value| {
        [if *value < low { *value } else { low }, if *value > high { *value } else { high }]
    });
    (low <= high).then_some([low, high])
}

pub fn union(a: Option<[f64; 2]>, b: Option<[f64; 2]>) -> Option<[f64; 2]> {
    a.into_iter().chain(b).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

pub fn sorted(values: &[f64]) -> Vec<f64> {
    let mut values: Vec<f64> = values.iter().copied().filter(|value| value.is_finite()).collect();
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// The smallest gap between two values; 1 if there is none.
pub fn resolution(values: &[f64]) -> f64 {
    let gaps = sorted(values);
    gaps.windows(2).map(|pair| pair[1] - pair[0]).filter(|gap| *gap > 1.5e-8).reduce(f64::min).unwrap_or(1.0)
}

/// Points in a millimetre, the unit of ggplot2's sizes.
pub const MM: f64 = 72.27 / 25.4;

/// How one row is drawn, in ggplot2's units.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    pub colour: Colour,
    pub fill: Colour,
    /// NaN leaves the colours' own opacity.
    pub alpha: f64,
    pub size: f64,
    pub linewidth: f64,
    /// NaN draws nothing.
    pub shape: f64,
    pub dash: Dash,
    pub stroke: f64,
    pub anchor: Point,
    pub angle: f64,
    /// 1 plain, 2 bold, 3 italic, 4 both.
    pub face: u8,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            colour: Colour::BLACK,
            fill: Colour::NONE,
            alpha: f64::NAN,
            size: 1.5,
            linewidth: 0.5,
            shape: 19.0,
            dash: Dash::SOLID,
            stroke: 0.5,
            anchor: [0.5, 0.5],
            angle: 0.0,
            face: 1,
        }
    }
}

impl Look {
    pub fn set(&mut self, aes: Aes, code: f64) {
        let within = |limit: f64| if code.is_nan() { 0.0 } else { code.clamp(-limit, limit) };
        match aes {
            Aes::Colour => self.colour = Colour::of_code(code),
            Aes::Fill => self.fill = Colour::of_code(code),
            Aes::Alpha => self.alpha = code,
            Aes::Size => self.size = within(200.0).max(0.0),
            Aes::Linewidth => self.linewidth = within(200.0),
            Aes::Shape => self.shape = code,
            Aes::Linetype => self.dash = if code.is_nan() { Dash::BLANK } else { Dash(code as u32) },
            Aes::Stroke => self.stroke = within(200.0).max(0.0),
            Aes::Hjust => self.anchor[0] = within(100.0),
            Aes::Vjust => self.anchor[1] = within(100.0),
            Aes::Angle => self.angle = within(720.0),
            Aes::Fontface => self.face = code as u8,
            _ => {}
        }
    }

    pub fn of_row(mut self, table: &Table, row: usize) -> Self {
        table.columns.iter().filter(|(aes, _)| aes.is_look()).for_each(|(aes, codes)| self.set(*aes, codes[row]));
        self
    }

    /// The edge of an area, which `alpha` leaves alone.
    pub fn outline(&self) -> Stroke {
        Stroke { colour: self.colour, width: self.linewidth * MM * 0.75, dash: self.dash }
    }

    pub fn line(&self) -> Stroke {
        Stroke { colour: self.colour.with_opacity(self.alpha), ..self.outline() }
    }

    pub fn inside(&self) -> Colour {
        self.fill.with_opacity(self.alpha)
    }

    pub fn dot(&self, at: Point) -> Option<Dot> {
        (!self.shape.is_nan()).then(|| Dot {
            at: at.map(|value| value as f32),
            radius: (0.375 * (self.size * MM + self.stroke * 1.89)) as f32,
            line_width: (self.stroke * 1.89 * 0.75) as f32,
            colour: self.colour.with_opacity(self.alpha),
            fill: self.inside(),
            shape: self.shape as u32,
        })
    }

    pub fn text(&self) -> TextStyle {
        TextStyle {
            size: self.size * MM,
            colour: self.colour.with_opacity(self.alpha),
            bold: matches!(self.face, 2 | 4),
            italic: self.face > 2,
            angle: self.angle,
            anchor: self.anchor,
        }
    }
}
