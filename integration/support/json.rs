//! Reading profiles and reports by their documented format, without classweave's own types.

use std::path::Path;

use serde::Deserialize;

#[track_caller]
pub fn read_json(path: impl AsRef<Path>) -> serde_json::Value {
    let path = path.as_ref();
    let text = std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    serde_json::from_str(&text).unwrap_or_else(|error| panic!("{}: {error}\n{text}", path.display()))
}

#[derive(Debug, Deserialize)]
pub struct Profile {
    pub methods: Vec<ProfiledMethod>,
}

#[derive(Debug, Deserialize)]
pub struct ProfiledMethod {
    pub method: String,
    pub calls: u64,
    pub total_ns: u64,
    pub self_ns: u64,
    pub max_ns: u64,
    pub running_ns: Option<u64>,
    pub median_ns: Option<u64>,
    pub p99_ns: Option<u64>,
    #[serde(default)]
    pub muted: bool,
}

impl Profile {
    #[track_caller]
    pub fn read(path: impl AsRef<Path>) -> Self {
        serde_json::from_value(read_json(path)).unwrap()
    }

    /// The one method with this name, given as `app.Repo::save(int)` or without its parameters.
    #[track_caller]
    pub fn method(&self, name: &str) -> &ProfiledMethod {
        let is_named = |row: &&ProfiledMethod| row.method == name || row.method.split('(').next() == Some(name);
        match self.methods.iter().filter(is_named).collect::<Vec<_>>()[..] {
            [method] => method,
            ref found => panic!("{} methods are named {name} in {:#?}", found.len(), self.methods),
        }
    }
}
