//! Numerics that know nothing of the language's values.

pub mod decimal;
pub mod describe;
pub mod dist;
pub mod kernel;
pub mod polynomials;
pub mod random;
pub mod root;
pub mod spline;
pub mod basis;
pub mod eigen;
pub mod optimum;
