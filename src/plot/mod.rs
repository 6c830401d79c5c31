//! Layers, statistics, scales, layout, and one scene for every output.
//!
//! A [`Plot`] says what to draw. [`Plot::build`] works out its numbers as a [`Chart`]. A [`Figure`] of charts is laid
//! out as a scene for the size and surface that the host asks for.

mod axis;
pub mod breaks;
mod build;
mod cells;
mod chart;
mod colour;
mod crowd;
pub mod distribution;
mod facet;
mod figure;
mod font;
mod geom;
mod guide;
mod layer;
mod layout;
mod legend;
mod mosaic;
mod outline;
pub mod palette;
mod pdf;
mod position;
mod raster;
mod ruler;
mod scale;
mod scene;
pub mod smooth;
mod stat;
mod svg;
mod symbol;
pub mod table;
pub mod theme;

pub use build::{Callback, Caller, Coordinates, Plot, Titles};
pub use chart::Chart;
pub use colour::{Colour, NUMBERED};
pub use facet::{Arrangement, Facets, StripText};
pub use figure::{Figure, Grid};
pub use geom::{Arrow, Geom, Step};
pub use layer::{Late, Layer, Mapped};
pub use legend::{Corner, Entry, Key, Legend};
pub use mosaic::mosaic_titles;
pub use position::Position;
pub use scale::{Breaks, Labels, Levels, Scale, Transform, Variable, is_discrete, literal_codes};
pub use scene::Dash;
pub use stat::{Method, Model, Smoother, Stat, Summary};
pub use table::{Aes, Look, Table};
