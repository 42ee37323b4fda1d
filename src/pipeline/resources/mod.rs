//! The resources that name classes, and those that a program reads from every input at once.
//!
//! [`Format`] tells them by their paths. Each of the other files knows one format: how its names follow a renaming,
//! and how several copies are joined. [`Embedded`] is for the files that only may name classes.

mod configuration;
mod embedded;
mod groovy;
mod log4j;
mod manifest;
mod properties;
mod services;

pub use embedded::Embedded;

use crate::classfile::mutf8;
use crate::jvm::Lookup;
use crate::source::kotlin::{join_module_files, rewrite_module_file};
use crate::store::manifest::is_manifest;
use crate::store::{has_extension, split_path, split_root};
use crate::weave::{Note, Program, Weaver};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Manifest,
    Services,
    /// Properties whose values are lists, as in `spring.factories`.
    Factories,
    GroovyExtensions,
    Log4jPlugins,
    KotlinModule,
    /// Text in which each line stands alone.
    List,
    /// Any other text that configures a framework or a tool.
    Configuration,
}

const LOG4J_PLUGINS: &str = "org/apache/logging/log4j/core/config/plugins/Log4j2Plugins.dat";
const GROOVY_EXTENSIONS: &str = "org.codehaus.groovy.runtime.ExtensionModule";
const NETTY_VERSIONS: &str = "io.netty.versions.properties";
/// How the names of licences and credits begin.
const LEGAL_TEXTS: [&str; 9] =
    ["LICENSE", "LICENCE", "NOTICE", "COPYING", "COPYRIGHT", "DEPENDENCIES", "THIRD-PARTY", "THIRD_PARTY", "README"];
const TEXT_EXTENSIONS: [&str; 7] = ["TXT", "MD", "MARKDOWN", "RST", "ADOC", "HTML", "HTM"];
/// What stands in place of an extension in names such as `LICENSE.MIT` and `COPYING.LESSER`.
const LICENCE_NAMES: [&str; 13] =
    ["APACHE", "ASL", "BSD", "CDDL", "EPL", "GPL", "ISC", "LESSER", "LGPL", "LIB", "MIT", "MPL", "ZLIB"];
const CONFIGURATION_EXTENSIONS: [&str; 5] = ["xml", "properties", "json", "tld", "pro"];

impl Format {
    pub fn of(path: &str) -> Option<Self> {
        if is_manifest(path.as_bytes()) {
            return Some(Self::Manifest);
        }
        let has_any = |extensions: &[&str]| extensions.iter().any(|it| has_extension(path.as_bytes(), it));
        let name = split_root(path).1;
        let Some(within) = name.strip_prefix("META-INF/").or_else(|| Some(name.split_once("/META-INF/")?.1)) else {
            let is_descriptor = name.starts_with("OSGI-INF/") || path.starts_with("WEB-INF/") && name == path;
            return (is_descriptor && has_any(&["xml", "tld"])).then_some(Self::Configuration);
        };
        Some(match split_path(within) {
            (_, "") => return None,
            ("groovy/" | "services/", GROOVY_EXTENSIONS) => Self::GroovyExtensions,
            ("services/", _) => Self::Services,
            ("", "spring.factories") | ("spring/", "aot.factories") => Self::Factories,
            ("", "spring.handlers" | "spring.schemas" | "spring.tooling" | "spring.components") => Self::List,
            ("", "spring-autoconfigure-metadata.properties") | ("groovy/" | "sisu/", _) => Self::List,
            ("spring/", _) if has_any(&["imports", "replacements"]) => Self::List,
            ("", _) if has_any(&["kotlin_module"]) => Self::KotlinModule,
            _ if within == LOG4J_PLUGINS => Self::Log4jPlugins,
            // The first describes how the jar was built, and the second holds files for the web.
            _ if within.starts_with("maven/") || within.starts_with("resources/") => return None,
            _ if has_any(&CONFIGURATION_EXTENSIONS) => Self::Configuration,
            _ => return None,
        })
    }

    /// Whether these rules give any cause to read such a file.
    pub fn concerns(self, weaver: &Weaver) -> bool {
        match self {
            Self::Manifest | Self::Services => true,
            Self::KotlinModule => weaver.reshapes(),
            _ => weaver.renames(),
        }
    }

    /// The file's path and content after the rules, if they change either.
    pub fn rewritten(self, program: &Program<'_>, path: &str, content: &[u8]) -> Result<Option<(String, Vec<u8>)>> {
        let new_content = match self {
            Self::Manifest => manifest::renamed(program, content)?,
            Self::Services => services::renamed(program, content)?,
            Self::Log4jPlugins => log4j::renamed(program, content)?,
            Self::KotlinModule => rewrite_module_file(content, |class| name_after(program, class))?,
            _ => Some(configuration::renamed(program, path, content)?),
        };
        // These are named after the interface or annotation whose classes they list.
        let (directory, name) = split_path(path);
        let stem = name.strip_suffix(".imports").or(name.strip_suffix(".replacements")).unwrap_or(name);
        let new_stem = if matches!(self, Self::Services | Self::List) { new_class(program, stem)? } else { None };
        let new_path = new_stem.map(|new| format!("{directory}{new}{}", &name[stem.len()..]));
        Ok(match (new_path, new_content.filter(|new| new != content)) {
            (None, None) => None,
            (new_path, new) => Some((new_path.unwrap_or(path.to_owned()), new.unwrap_or_else(|| content.to_vec()))),
        })
    }

    /// The errors for the classes that the file names, if the rules leave them unfit for that.
    pub fn broken_links(self, weaver: &Weaver, lookup: &Lookup<'_>, path: &str, content: &[u8]) -> Result<Vec<Note>> {
        let service = internal_name(split_path(path).1);
        let entries = match self {
            Self::Manifest => manifest::entry_points(content),
            Self::Services => services::entry_points(&service, content),
            _ => Vec::new(),
        };
        let named = entries.into_iter().filter(|(class, _)| !class.is_empty());
        named.filter_map(|(class, entry)| weaver.check_entry_point(path, &class, entry, lookup).transpose()).collect()
    }
}

fn name_after(program: &Program<'_>, class: &[u8]) -> Result<Option<Vec<u8>>> {
    if program.remover(class)?.is_some() {
        return Ok(None);
    }
    Ok(Some(program.new_name(class)?.unwrap_or_else(|| class.to_vec())))
}

fn new_class(program: &Program<'_>, dotted: &str) -> Result<Option<String>> {
    Ok(program.new_name(&internal_name(dotted))?.map(|new| mutf8::dotted(&new)))
}

fn internal_name(dotted: &str) -> Vec<u8> {
    mutf8::encode(&dotted.replace('.', "/")).into_owned()
}

/// Whether a program reads the copies of `path` in all inputs, so that one file must stand for them.
pub fn is_joinable(path: &str) -> bool {
    let (directory, name) = split_path(split_root(path).1);
    is_legal_text(path)
        || matches!((directory, name), ("", "reference.conf" | "about.html") | ("META-INF/", NETTY_VERSIONS))
        || directory.starts_with("META-INF/") && has_extension(name.as_bytes(), "pro")
        || Format::of(path).is_some_and(|it| !matches!(it, Format::Manifest | Format::Configuration))
}

/// Whether `path` is a licence or the like, and not a file of data such as `dependencies.yml`.
pub fn is_legal_text(path: &str) -> bool {
    let (directory, name) = split_path(split_root(path).1);
    let name = name.to_ascii_uppercase();
    let is_text = |end: &str| {
        // `LICENSE-2.0` and `LICENSE.APACHE2` end in a version.
        let word = end.trim_end_matches(|it: char| it.is_ascii_digit() || it == '-');
        TEXT_EXTENSIONS.contains(&end) || word.is_empty() || LICENCE_NAMES.contains(&word)
    };
    ["", "META-INF/"].contains(&directory)
        && LEGAL_TEXTS.iter().any(|stem| name.starts_with(stem))
        && name.rsplit_once('.').is_none_or(|(_, end)| is_text(end))
}

/// One file that means what all the copies of a file that [`is_joinable`] meant.
pub fn join(path: &str, copies: &[Vec<u8>]) -> Result<Vec<u8>> {
    let distinct = copies.iter().enumerate().filter(|(index, copy)| !copies[..*index].contains(copy));
    let parts = Vec::from_iter(distinct.map(|(_, copy)| &copy[..]));
    let joined = match (&parts[..], Format::of(path)) {
        ([only], _) => Ok(only.to_vec()),
        (_, Some(Format::Factories)) => properties::join_lists(&parts),
        (_, Some(Format::GroovyExtensions)) => properties::join_groovy_modules(&parts),
        (_, Some(Format::Log4jPlugins)) => log4j::join(&parts),
        (_, Some(Format::KotlinModule)) => join_module_files(&parts),
        _ => Ok(join_lines(&parts)),
    };
    joined.map_err(|cause| Error::refused(format!("the inputs' copies of {path} cannot be merged: {cause}")))
}

fn join_lines(parts: &[&[u8]]) -> Vec<u8> {
    let mut joined = Vec::new();
    for part in parts {
        if !joined.is_empty() && !joined.ends_with(b"\n") {
            joined.push(b'\n');
        }
        joined.extend(*part);
    }
    joined
}
