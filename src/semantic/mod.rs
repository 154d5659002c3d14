//! What scripts mean: their scopes and imports, how they use names, and which code a Worker can reach.

pub mod functions;
pub mod globals;
pub mod guards;
pub mod modules;
pub mod probes;
pub mod program;
pub mod provided;
pub mod reachability;
pub mod scope;
pub mod usage;
