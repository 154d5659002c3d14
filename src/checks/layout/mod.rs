//! What lies around skills and decides whether they load: the manifests of plugins, and the hosts' own folders.

mod host_folders;
mod manifests;
mod marketplace;
mod shape;
mod shapes;
mod skill_entries;

pub use self::host_folders::{broken_host_folder, loose_skill_file};
pub use self::manifests::{ManifestFinding, invalid_manifest};
