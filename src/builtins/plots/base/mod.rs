//! Base graphics. A statement starts a plot or adds to the last one, on the same layers that ggplot2 uses.

pub mod additions;
pub mod bars;
pub mod boxes;
pub mod distributions;
pub mod empirical;
pub mod frame;
pub mod legend;
pub mod means;
pub mod page;
pub mod pen;
pub mod scatter;
pub mod series;
pub mod sketch;
pub mod tables;
