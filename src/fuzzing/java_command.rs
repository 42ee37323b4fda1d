//! The `java` command that `exec` is given: the input is an argument file, and its words are a command line.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use crate::cli::{JavaCommand, argfile};

const WOVEN: &str = "woven \"é\" #1\\app.jar";

pub fn fuzz(file: &Path) {
    let Ok(text) = fs::read_to_string(file) else { return };
    argfile::words_of_variable(&text);
    let Ok(words) = argfile::words(text.as_bytes()) else { return };
    assert_eq!(argfile::words(&argfile::render(&words)).as_ref(), Ok(&words));
    let words = Vec::from_iter(words.into_iter().map(|word| String::from_utf8(word).unwrap()));
    // These could name any file of this machine.
    if words.iter().any(|word| word.contains("VMOptionsFile")) {
        return;
    }
    replace_class_path([format!("@{}", file.display())]);
    if words.iter().all(|word| !word.starts_with('@') || word.starts_with("@@")) {
        replace_class_path(words);
    }
}

fn parse(arguments: impl IntoIterator<Item = OsString>) -> crate::Result<JavaCommand> {
    JavaCommand::parse([OsString::from("./java")].into_iter().chain(arguments).collect())
}

fn replace_class_path(arguments: impl IntoIterator<Item = String>) {
    let Ok(mut command) = parse(arguments.into_iter().map(OsString::from)) else { return };
    let old = command.class_path.clone();
    command.set("-cp", old.as_ref(), WOVEN.to_owned());
    let save = |text: &[u8]| {
        fs::write("saved", text).unwrap();
        Ok(PathBuf::from("saved"))
    };
    let again = parse(command.into_arguments(save).unwrap()).expect("a rewritten command can be read");
    assert_eq!(again.class_path.map(|setting| setting.value).as_deref(), Some(WOVEN));
}
