//! Numerics that know nothing of the language's values.

pub mod basis;
pub mod decimal;
pub mod describe;
pub mod dist;
pub mod eigen;
pub mod kernel;
pub mod optimum;
pub mod polynomials;
pub mod random;
pub mod root;
pub mod spline;
