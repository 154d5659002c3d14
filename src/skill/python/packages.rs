//! What is known of popular Python packages. `build.rs` makes it from `rules/python-packages.toml`.

pub struct Package {
    /// On PyPI, normalised.
    pub name: &'static str,
    /// The names that are imported.
    pub modules: &'static [&'static str],
    /// The packages of this list that are installed with it.
    pub brings: &'static [&'static str],
}

include!(concat!(env!("OUT_DIR"), "/python_packages.rs"));

/// The packages that have a module of this name.
pub fn providers(module: &str) -> impl Iterator<Item = &'static Package> {
    PACKAGES
        .iter()
        .filter(move |package| package.modules.contains(&module))
}

/// The packages that come with a module of this name, through one that they depend on.
pub fn bringers(module: &str) -> impl Iterator<Item = &'static Package> {
    let provided: Vec<&str> = providers(module).map(|package| package.name).collect();
    PACKAGES
        .iter()
        .filter(move |package| package.brings.iter().any(|name| provided.contains(name)))
}

/// Whether `name` is that of a listed package, or of one of its modules.
pub fn is_known(name: &str) -> bool {
    let normalized = normalize(name);
    providers(name).next().is_some() || PACKAGES.iter().any(|package| package.name == normalized)
}

pub fn is_common_word(name: &str) -> bool {
    COMMON_WORDS
        .iter()
        .any(|word| word.eq_ignore_ascii_case(name))
}

/// `Ruamel.YAML` and `ruamel-yaml` are one package.
pub fn normalize(name: &str) -> String {
    normalized_characters(name).collect()
}

pub fn normalized_characters(name: &str) -> impl Iterator<Item = char> {
    name.chars().map(|character| match character {
        '_' | '.' => '-',
        _ => character.to_ascii_lowercase(),
    })
}
