//! Flat storage that is shared until someone writes to it.

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use crate::host::memory::Charge;

/// The elements of a vector. It derefs to a slice; a single element needs no allocation.
#[derive(Clone)]
pub struct Buffer<T>(Storage<T>);

#[derive(Clone)]
enum Storage<T> {
    One(T),
    Shared(Rc<Block<T>>),
    Computed(Rc<Computed<T>>),
}

#[derive(Clone)]
struct Block<T> {
    items: Vec<T>,
    charge: Charge,
}

struct Computed<T> {
    length: usize,
    /// Let go of once the elements are stored.
    recipe: RefCell<Option<Recipe<T>>>,
    stored: OnceCell<Block<T>>,
    was_passed_over: Cell<bool>,
}

enum Recipe<T> {
    Formula(Box<dyn Fn(usize) -> T>),
    /// The elements count against the memory limit from the start, so that storing them cannot pass it.
    Picked {
        source: Buffer<T>,
        positions: Buffer<u32>,
        missing: T,
        _charge: Charge,
    },
}

/// Up to this many elements are picked through a recipe. For more, it is quicker to store all of them first.
const FEW: usize = 64;

impl<T: Copy> Computed<T> {
    #[inline(never)]
    fn at(&self, index: usize) -> Option<T> {
        match &*self.recipe.borrow() {
            Some(Recipe::Formula(element)) => (index < self.length).then(|| element(index)),
            Some(Recipe::Picked { source, positions, missing, .. }) => {
                Some(source.get(*positions.get(index)? as usize).copied().unwrap_or(*missing))
            }
            None => self.stored.get()?.items.get(index).copied(),
        }
    }

    #[inline(never)]
    fn items(&self) -> &[T] {
        let make = || match self.recipe.take() {
            Some(Recipe::Formula(element)) => (0..self.length).map(element).collect(),
            Some(Recipe::Picked { source, positions, missing, .. }) => {
                pick(&source, positions.iter().map(|at| *at as usize), missing)
            }
            None => Vec::new(),
        };
        &self.stored.get_or_init(|| Block::new(make())).items
    }
}

/// The items at `positions`, with `missing` for a position past the end.
#[inline]
pub(super) fn pick<T: Copy>(items: &[T], positions: impl Iterator<Item = usize>, missing: T) -> Vec<T> {
    positions.map(|at| items.get(at).copied().unwrap_or(missing)).collect()
}

impl<T> Block<T> {
    fn new(items: Vec<T>) -> Self {
        Self { charge: Charge::new(size_of_val(items.as_slice())), items }
    }
}

impl<T: Copy> Buffer<T> {
    #[inline]
    pub fn one(item: T) -> Self {
        Self(Storage::One(item))
    }

    /// Elements that are only stored once something needs them as a slice.
    pub fn computed(length: usize, element: impl Fn(usize) -> T + 'static) -> Self {
        Self::deferred(length, Recipe::Formula(Box::new(element)))
    }

    fn deferred(length: usize, recipe: Recipe<T>) -> Self {
        Self(Storage::Computed(Rc::new(Computed {
            length,
            recipe: Some(recipe).into(),
            stored: OnceCell::new(),
            was_passed_over: false.into(),
        })))
    }

    /// As [`Buffer::take`], but nothing is copied until something needs the result as a slice.
    pub(super) fn take_later(&self, positions: &Buffer<u32>, missing: T) -> Self {
        // Reading the source stores it, so recipes never form a chain.
        let _stored: &[T] = self;
        let _charge = Charge::new(positions.len() * size_of::<T>());
        let recipe = Recipe::Picked { source: self.clone(), positions: positions.clone(), missing, _charge };
        Self::deferred(positions.len(), recipe)
    }

    #[inline]
    pub fn len(&self) -> usize {
        match &self.0 {
            Storage::One(_) => 1,
            Storage::Shared(block) => block.items.len(),
            Storage::Computed(computed) => computed.length,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// As [`Buffer::only`], but only where that takes no look at the heap.
    #[inline(always)]
    pub fn inline(&self) -> Option<T> {
        if let Storage::One(item) = self.0 { Some(item) } else { None }
    }

    /// The element, if there is just one.
    #[inline]
    pub fn only(&self) -> Option<T> {
        match &self.0 {
            Storage::One(item) => Some(*item),
            _ => self.at(0).filter(|_| self.len() == 1),
        }
    }

    /// Whether the elements are still to be picked from another buffer.
    #[inline]
    pub fn is_unpicked(&self) -> bool {
        matches!(&self.0, Storage::Computed(computed) if matches!(*computed.recipe.borrow(), Some(Recipe::Picked { .. })))
    }

    /// Whether reading it as a slice would take memory that is not yet counted.
    pub fn is_formula(&self) -> bool {
        matches!(&self.0, Storage::Computed(computed) if matches!(*computed.recipe.borrow(), Some(Recipe::Formula(_))))
    }

    /// One element, without storing the others.
    #[inline]
    pub fn at(&self, index: usize) -> Option<T> {
        match &self.0 {
            Storage::Computed(computed) => computed.at(index),
            _ => self.get(index).copied(),
        }
    }

    /// The elements at `positions`, with `missing` for a position past the end.
    pub fn take(&self, positions: &[usize], missing: T) -> Self {
        match positions {
            [only] => Self::one(self.at(*only).unwrap_or(missing)),
            _ if matches!(self.0, Storage::Computed(_)) && (positions.len() <= FEW || self.is_formula()) => {
                positions.iter().map(|&at| self.at(at).unwrap_or(missing)).collect()
            }
            _ => pick(self, positions.iter().copied(), missing).into(),
        }
    }

    /// For going through the elements once. The first time, those that are still to be picked are not stored.
    pub fn pass(&self) -> Pass<'_, T> {
        let is_first = matches!(&self.0, Storage::Computed(computed) if !computed.was_passed_over.replace(true));
        Pass { buffer: self, scratch: is_first.then(Vec::new) }
    }

    /// The elements of each group, given each one's group and the groups' sizes.
    pub(super) fn split(&self, groups: &[u32], sizes: &[usize]) -> Vec<Self> {
        let mut parts: Vec<Vec<T>> = sizes.iter().map(|size| Vec::with_capacity(*size)).collect();
        let mut pass = self.pass();
        for run in runs(self.len()) {
            for (item, group) in pass.read(run.clone()).iter().zip(&groups[run]) {
                parts[*group as usize].push(*item);
            }
        }
        parts.into_iter().map(Buffer::from).collect()
    }

    #[inline]
    pub fn map<U: Copy>(&self, change: impl Fn(T) -> U) -> Buffer<U> {
        match &self.0 {
            Storage::One(item) => Buffer::one(change(*item)),
            _ => self.iter().map(|item| change(*item)).collect(),
        }
    }

    /// Changes the elements: in place, unless they are shared.
    #[inline]
    pub fn edit<R>(&mut self, change: impl FnOnce(&mut Vec<T>) -> R) -> R {
        if let Storage::Shared(block) = &mut self.0 {
            let block = Rc::make_mut(block);
            let result = change(&mut block.items);
            block.charge.set(size_of_val(block.items.as_slice()));
            return result;
        }
        let mut items = self.to_vec();
        let result = change(&mut items);
        *self = items.into();
        result
    }

    /// The elements, without a copy unless they are shared.
    pub fn into_vec(mut self) -> Vec<T> {
        self.edit(std::mem::take)
    }
}

/// See [`Buffer::pass`].
pub struct Pass<'a, T> {
    buffer: &'a Buffer<T>,
    scratch: Option<Vec<T>>,
}

impl<T: Copy> Pass<'_, T> {
    /// The elements in one of the [`runs`].
    pub fn read(&mut self, run: Range<usize>) -> &[T] {
        if let (Storage::Computed(computed), Some(scratch)) = (&self.buffer.0, &mut self.scratch)
            && let Some(Recipe::Picked { source, positions, missing, .. }) = &*computed.recipe.borrow()
        {
            *scratch = pick(source, positions[run].iter().map(|at| *at as usize), *missing);
            return scratch;
        }
        &self.buffer[run]
    }
}

/// `0..length` in pieces that fit the cache.
pub fn runs(length: usize) -> impl Iterator<Item = Range<usize>> {
    const RUN: usize = 1024;
    (0..length).step_by(RUN).map(move |start| start..length.min(start + RUN))
}

impl<T: Copy> std::ops::Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match &self.0 {
            Storage::One(item) => std::slice::from_ref(item),
            Storage::Shared(block) => &block.items,
            Storage::Computed(computed) => computed.items(),
        }
    }
}

impl<T: Copy> From<Vec<T>> for Buffer<T> {
    fn from(items: Vec<T>) -> Self {
        match items[..] {
            [only] => Self::one(only),
            _ => Self(Storage::Shared(Rc::new(Block::new(items)))),
        }
    }
}

impl<T: Copy> FromIterator<T> for Buffer<T> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}
