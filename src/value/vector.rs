//! Vectors and lists, with their attributes.

use std::rc::Rc;

use super::{Attributes, Axis, Buffer, Element, Flavor, Kind, Logical, NA_CODE, NA_INTEGER, NA_REAL, Texts, Value};
use crate::host::memory::Charge;
use crate::syntax::with_stack;

/// A position that is past the end of every vector, so that taking it gives NA.
pub const MISSING: usize = usize::MAX;

/// Cloning is cheap: the elements are shared until someone writes.
#[derive(Clone)]
pub struct Vector {
    pub data: Data,
    attributes: Option<Rc<Attributes>>,
}

#[derive(Clone)]
pub enum Data {
    Logical(Buffer<Logical>),
    Integer(Buffer<i32>),
    Double(Buffer<f64>),
    Text(Texts),
    List(List),
}

/// The types of [`Data`], in the order in which mixing them widens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    Logical,
    Integer,
    Double,
    Text,
    List,
}

impl Type {
    /// What `typeof` says.
    pub fn name(self) -> &'static str {
        ["logical", "integer", "double", "character", "list"][self as usize]
    }

    /// What `class` says.
    pub fn class(self) -> &'static str {
        if self == Self::Double { "numeric" } else { self.name() }
    }
}

/// The elements of a list.
#[derive(Clone)]
pub struct List(Rc<Items>);

#[derive(Clone)]
struct Items(Vec<Value>, Charge);

impl Drop for Items {
    fn drop(&mut self) {
        with_stack(|| self.0.clear());
    }
}

impl List {
    /// Changes the elements: in place, unless they are shared.
    pub fn edit<R>(&mut self, change: impl FnOnce(&mut Vec<Value>) -> R) -> R {
        let Items(items, charge) = Rc::make_mut(&mut self.0);
        let result = change(items);
        charge.set(size_of_val(items.as_slice()));
        result
    }
}

impl std::ops::Deref for List {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.0.0
    }
}

impl From<Vec<Value>> for List {
    fn from(items: Vec<Value>) -> Self {
        let charge = Charge::new(size_of_val(items.as_slice()) + size_of::<Items>());
        Self(Rc::new(Items(items, charge)))
    }
}

impl Data {
    /// NA throughout, or NULL for a list.
    pub fn missing(of: Type, length: usize) -> Self {
        match of {
            Type::Logical => Self::Logical(vec![Logical::Na; length].into()),
            Type::Integer => Self::Integer(vec![NA_INTEGER; length].into()),
            Type::Double => Self::Double(vec![NA_REAL; length].into()),
            Type::Text => Self::Text(Texts::repeat(None, length)),
            Type::List => Self::List(vec![Value::Null; length].into()),
        }
    }

    #[inline]
    pub fn type_of(&self) -> Type {
        match self {
            Self::Logical(_) => Type::Logical,
            Self::Integer(_) => Type::Integer,
            Self::Double(_) => Type::Double,
            Self::Text(_) => Type::Text,
            Self::List(_) => Type::List,
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Logical(items) => items.len(),
            Self::Integer(items) => items.len(),
            Self::Double(items) => items.len(),
            Self::Text(items) => items.len(),
            Self::List(items) => items.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The elements at `positions`, from 0. A position past the end, such as [`MISSING`], gives NA.
    #[inline]
    pub fn take(&self, positions: &[usize]) -> Self {
        match self {
            Self::Logical(items) => Self::Logical(items.take(positions, Logical::Na)),
            Self::Integer(items) => Self::Integer(items.take(positions, NA_INTEGER)),
            Self::Double(items) => Self::Double(items.take(positions, NA_REAL)),
            Self::Text(items) => Self::Text(items.take(positions)),
            Self::List(items) => Self::List(
                positions.iter().map(|&at| items.get(at).cloned().unwrap_or_default()).collect::<Vec<_>>().into(),
            ),
        }
    }

    /// Whether one element is NA or NaN.
    pub fn is_na(&self, index: usize) -> bool {
        match self {
            Self::Logical(items) => items.at(index).is_none_or(Element::is_na),
            Self::Integer(items) => items.at(index).is_none_or(Element::is_na),
            Self::Double(items) => items.at(index).is_none_or(Element::is_na),
            Self::Text(items) => items.get(index).is_none(),
            Self::List(items) => match items.get(index) {
                Some(Value::Vector(item)) => item.len() == 1 && !item.is_list() && item.data.is_na(0),
                other => other.is_none(),
            },
        }
    }

    /// For each element, whether it is NA or NaN.
    pub fn na_mask(&self) -> Buffer<Logical> {
        match self {
            Self::Logical(items) => items.map(|item| item.is_na().into()),
            Self::Integer(items) => items.map(|item| item.is_na().into()),
            Self::Double(items) => items.map(|item| item.is_na().into()),
            Self::Text(items) => items.codes().map(|code| (code == NA_CODE).into()),
            Self::List(items) => (0..items.len()).map(|index| self.is_na(index).into()).collect(),
        }
    }

    pub fn has_na(&self) -> bool {
        // No early exit within a chunk, so that the loop vectorises.
        fn any<T: Copy>(items: &[T], test: impl Fn(T) -> bool) -> bool {
            items.chunks(1024).any(|chunk| chunk.iter().fold(false, |found, item| found | test(*item)))
        }
        match self {
            Self::Logical(items) => any(items, Element::is_na),
            Self::Integer(items) => any(items, Element::is_na),
            Self::Double(items) => any(items, Element::is_na),
            Self::Text(items) => any(items.codes(), |code| code == NA_CODE),
            Self::List(items) => (0..items.len()).any(|index| self.is_na(index)),
        }
    }

    /// Writes `values`, recycled, at `positions`, skipping [`MISSING`]. It widens the type, and grows with NA,
    /// as needed, and works in place unless the elements are shared.
    pub fn put(&mut self, positions: &[usize], values: &Data) {
        fn write<T: Clone>(items: &mut Vec<T>, positions: &[usize], values: &[T], missing: T) {
            for (&at, value) in positions.iter().zip(values.iter().cycle()).filter(|(at, _)| **at != MISSING) {
                if at >= items.len() {
                    items.resize(at + 1, missing.clone());
                }
                items[at] = value.clone();
            }
        }
        if values.type_of() > self.type_of() {
            *self = self.cast(values.type_of());
        }
        match self {
            Self::Logical(own) => own.edit(|items| write(items, positions, &values.logicals(), Logical::Na)),
            Self::Integer(own) => own.edit(|items| write(items, positions, &values.integers(), NA_INTEGER)),
            Self::Double(own) => own.edit(|items| write(items, positions, &values.doubles(), NA_REAL)),
            Self::Text(own) => own.edit(&values.texts(), |items, codes| write(items, positions, codes, NA_CODE)),
            Self::List(own) => own.edit(|items| write(items, positions, &values.values(), Value::Null)),
        }
    }

    /// Adds elements at the end, widening the type as needed.
    pub fn extend(&mut self, more: &Data) {
        if more.type_of() > self.type_of() {
            *self = self.cast(more.type_of());
        }
        match self {
            Self::Logical(own) => own.edit(|items| items.extend_from_slice(&more.logicals())),
            Self::Integer(own) => own.edit(|items| items.extend_from_slice(&more.integers())),
            Self::Double(own) => own.edit(|items| items.extend_from_slice(&more.doubles())),
            Self::Text(own) => own.extend(&more.texts()),
            Self::List(own) => own.edit(|items| items.extend_from_slice(&more.values())),
        }
    }
}

impl Vector {
    pub fn list(items: Vec<Value>) -> Self {
        Data::List(items.into()).into()
    }

    /// A list with names.
    pub fn record<S: AsRef<str>>(fields: impl IntoIterator<Item = (S, Value)>) -> Self {
        let (names, items): (Vec<S>, Vec<Value>) = fields.into_iter().unzip();
        Self::list(items).with_names(Texts::of(names))
    }

    /// `length` integers from `first` in steps of `step`, not stored until something needs them.
    pub fn range(first: i32, step: i32, length: usize) -> Self {
        let element = move |index: usize| first.wrapping_add((index as i32).wrapping_mul(step));
        if length <= 256 { (0..length).map(element).collect() } else { Buffer::computed(length, element).into() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.data.len()
    }

    pub fn is_empty(&self) -> bool {
        self.data.is_empty()
    }

    #[inline]
    pub fn type_of(&self) -> Type {
        self.data.type_of()
    }

    #[inline]
    pub fn attributes(&self) -> Option<&Attributes> {
        self.attributes.as_deref()
    }

    pub fn attributes_mut(&mut self) -> &mut Attributes {
        Rc::make_mut(self.attributes.get_or_insert_default())
    }

    pub fn with_attributes(self, attributes: Option<Attributes>) -> Self {
        Self { data: self.data, attributes: attributes.map(Rc::new) }
    }

    /// Other elements under the same attributes, but for the unseen ones.
    pub fn with_data(&self, data: Data) -> Self {
        let mut result = Self { data, attributes: self.attributes.clone() };
        if self.attributes().is_some_and(|known| known.prediction.is_some() || known.provenance.is_some()) {
            let attributes = result.attributes_mut();
            (attributes.prediction, attributes.provenance) = (None, None);
        }
        result
    }

    /// Other elements under the same names and dimensions, and nothing else.
    pub fn with_shape_of(self, model: &Vector) -> Self {
        let shape = model.attributes().filter(|known| known.names.is_some() || !known.axes.is_empty());
        let shape = shape.map(|known| Attributes {
            names: known.names.clone(),
            axes: known.axes.clone(),
            ..Default::default()
        });
        self.with_attributes(shape)
    }

    /// The names of the elements, which a table of one dimension keeps as its labels.
    pub fn names(&self) -> Option<&Texts> {
        let attributes = self.attributes()?;
        match &attributes.axes[..] {
            [only] => only.labels.as_ref(),
            _ => attributes.names.as_ref(),
        }
    }

    pub fn with_names(mut self, names: impl Into<Option<Texts>>) -> Self {
        let names = names.into();
        if names.is_some() || self.names().is_some() {
            let attributes = self.attributes_mut();
            match &mut attributes.axes[..] {
                [only] => only.labels = names,
                _ => attributes.names = names,
            }
        }
        self
    }

    /// The dimensions of a matrix, array or table. A data frame has none.
    pub fn axes(&self) -> &[Axis] {
        self.attributes().map_or(&[], |attributes| &attributes.axes)
    }

    pub fn with_axes(mut self, axes: Vec<Axis>) -> Self {
        let attributes = self.attributes_mut();
        (attributes.axes, attributes.names) = (axes, None);
        self
    }

    /// The rows and columns, if this is a matrix or a two-way table.
    pub fn as_matrix(&self) -> Option<(&Axis, &Axis)> {
        if let [rows, columns] = self.axes() { Some((rows, columns)) } else { None }
    }

    pub fn kind(&self) -> &Kind {
        self.attributes().map_or(&Kind::Plain, |attributes| &attributes.kind)
    }

    pub fn with_kind(mut self, kind: Kind) -> Self {
        if self.attributes.is_some() || !matches!(kind, Kind::Plain) {
            self.attributes_mut().kind = kind;
        }
        self
    }

    pub fn with_class(mut self, class: &'static [&'static str]) -> Self {
        self.attributes_mut().class = class;
        self
    }

    pub fn attribute(&self, name: &str) -> Option<&Value> {
        self.attributes()?.get(name)
    }

    pub fn with_attribute(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.attributes_mut().set(name, value.into());
        self
    }

    pub fn levels(&self) -> Option<&Texts> {
        if let Kind::Factor { levels, .. } = self.kind() { Some(levels) } else { None }
    }

    pub fn is_factor(&self) -> bool {
        self.levels().is_some()
    }

    pub fn is_frame(&self) -> bool {
        matches!(self.kind(), Kind::Frame { .. })
    }

    /// True for a data frame too.
    pub fn is_list(&self) -> bool {
        self.type_of() == Type::List
    }

    /// As `is.numeric`: integers or doubles that are not a factor or dates.
    pub fn is_numeric(&self) -> bool {
        matches!(self.type_of(), Type::Integer | Type::Double) && matches!(self.kind(), Kind::Plain | Kind::Table)
    }

    /// Whether arithmetic works on it: numbers and logicals.
    pub fn is_number_like(&self) -> bool {
        self.is_numeric() || self.type_of() == Type::Logical
    }

    /// As `NROW`.
    pub fn row_count(&self) -> usize {
        match (self.kind(), self.axes()) {
            (Kind::Frame { rows, .. }, _) => rows.len(),
            (_, [rows, ..]) => rows.length,
            _ => self.len(),
        }
    }

    /// The elements at `positions`, from 0, with their names. A position past the end gives NA.
    pub fn take(&self, positions: &[usize]) -> Self {
        self.take_unnamed(positions).with_names(self.names().map(|names| names.take(positions)))
    }

    #[inline]
    pub fn take_unnamed(&self, positions: &[usize]) -> Self {
        self.with_elements(self.data.take(positions))
    }

    /// Other elements of the same kind, such as a factor's or dates, in any number.
    #[inline]
    pub fn with_elements(&self, data: Data) -> Self {
        Self::from(data).with_attributes(self.attributes().and_then(Attributes::of_elements))
    }

    /// As `x[[i]]`, from 0: a list's element, or a vector of one.
    #[inline]
    pub fn element(&self, index: usize) -> Value {
        match &self.data {
            Data::List(items) => items.get(index).cloned().unwrap_or_default(),
            Data::Double(items) if self.attributes.is_none() => items.at(index).unwrap_or(NA_REAL).into(),
            _ => self.take_unnamed(&[index]).into(),
        }
    }

    pub fn elements(&self) -> impl ExactSizeIterator<Item = Value> {
        (0..self.len()).map(|index| self.element(index))
    }

    /// The element with exactly this name.
    pub fn field(&self, name: &str) -> Option<Value> {
        Some(self.element(self.names()?.position(name)?))
    }

    /// As [`Vector::field`], where that is a vector.
    pub fn part(&self, name: &str) -> Option<Vector> {
        self.field(name)?.as_vector().cloned()
    }

    /// Repeated or cut to `length` elements, without names.
    pub fn recycled(&self, length: usize) -> Self {
        if self.len() == length {
            return self.with_elements(self.data.clone());
        }
        self.take_unnamed(&(0..self.len().max(1)).cycle().take(length).collect::<Vec<_>>())
    }

    /// What `class` says.
    pub fn class(&self) -> Vec<&'static str> {
        let given = self.attributes().map_or(&[][..], |attributes| attributes.class);
        let implied: &[&str] = match self.kind() {
            Kind::Factor { ordered: true, .. } => &["ordered", "factor"],
            Kind::Factor { .. } => &["factor"],
            Kind::Date => &["Date"],
            Kind::Days => &["difftime"],
            Kind::Table => &["table"],
            Kind::Frame { flavor: Flavor::Base, .. } => &["data.frame"],
            Kind::Frame { flavor: Flavor::Tibble, .. } => &["tbl_df", "tbl", "data.frame"],
            Kind::Frame { flavor: Flavor::Grouped(by), .. } if by.rowwise => {
                &["rowwise_df", "tbl_df", "tbl", "data.frame"]
            }
            Kind::Frame { flavor: Flavor::Grouped(_), .. } => &["grouped_df", "tbl_df", "tbl", "data.frame"],
            Kind::Plain if !given.is_empty() => &[],
            Kind::Plain => match self.axes().len() {
                0 => &[self.type_of().class()],
                2 => &["matrix", "array"],
                _ => &["array"],
            },
        };
        [given, implied].concat()
    }
}

impl From<Data> for Vector {
    #[inline]
    fn from(data: Data) -> Self {
        Self { data, attributes: None }
    }
}

impl<T: Element> From<Buffer<T>> for Vector {
    #[inline]
    fn from(items: Buffer<T>) -> Self {
        T::into_data(items).into()
    }
}

impl<T: Element> From<Vec<T>> for Vector {
    fn from(items: Vec<T>) -> Self {
        Buffer::from(items).into()
    }
}

impl<T: Element> FromIterator<T> for Vector {
    #[inline]
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Buffer::from_iter(items).into()
    }
}

impl<T: Element> From<T> for Vector {
    #[inline]
    fn from(item: T) -> Self {
        Buffer::one(item).into()
    }
}

impl From<bool> for Vector {
    #[inline]
    fn from(item: bool) -> Self {
        Logical::from(item).into()
    }
}

/// A count: an integer where it fits.
impl From<usize> for Vector {
    fn from(count: usize) -> Self {
        i32::try_from(count).map_or_else(|_| (count as f64).into(), Self::from)
    }
}

impl From<Texts> for Vector {
    fn from(items: Texts) -> Self {
        Data::Text(items).into()
    }
}

impl From<&str> for Vector {
    fn from(text: &str) -> Self {
        Texts::repeat(Some(text), 1).into()
    }
}

impl From<String> for Vector {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}
