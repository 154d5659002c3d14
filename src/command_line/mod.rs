//! A script's command-line interface, read without running the script.
//!
//! [`python`] and [`node`] read one into the [`model`]. [`judge`] tells whether it takes a command,
//! [`schema`] writes it as JSON Schema, and [`compare`] tells what a new version breaks.

pub mod compare;
pub mod judge;
pub mod model;
pub mod node;
pub mod python;
pub mod schema;
