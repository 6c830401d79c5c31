//! Drawing: ggplot2, base graphics, and the plots of models, all as bindings over [`crate::plot`].

pub mod base;
pub mod colours;
pub mod device;
pub mod gg;
mod interpreter;
mod mistakes;
pub mod models;
mod options;
mod words;
