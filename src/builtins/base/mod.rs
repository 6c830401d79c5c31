//! Base R: the language's own vocabulary.

pub mod algebra;
pub mod apply;
pub mod attributes;
pub mod bind;
pub mod code;
pub mod combine;
pub mod control;
pub mod correlation;
pub mod cut;
pub mod equality;
pub mod factors;
pub mod finding;
pub mod frames;
pub mod groups;
pub mod maths;
pub mod matrices;
pub mod operators;
pub mod optim;
pub mod ordering;
pub mod output;
pub mod sequences;
pub mod solving;
pub mod summaries;
pub mod tables;
pub mod types;
pub mod workspace;
