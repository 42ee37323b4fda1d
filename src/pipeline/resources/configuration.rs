//! The names in a text whose syntax does not matter: each word that is exactly a class's name or a resource's path.

use super::new_class;
use crate::Result;
use crate::store::has_extension;
use crate::weave::Program;

pub fn renamed(program: &Program<'_>, path: &str, content: &[u8]) -> Result<Vec<u8>> {
    map_words(content, |word| new_word(program, path, word))
}

/// The text with a new form for each word that has a dot or a slash, and for which `new_word` gives one.
pub fn map_words(content: &[u8], mut new_word: impl FnMut(&str) -> Result<Option<String>>) -> Result<Vec<u8>> {
    let is_of_word = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"_$./-".contains(byte);
    let mut renamed = Vec::with_capacity(content.len());
    for run in content.chunk_by(|one, other| is_of_word(one) == is_of_word(other)) {
        let word = str::from_utf8(run).ok().filter(|word| is_of_word(&run[0]) && word.contains(['.', '/']));
        let new = word.map(&mut new_word).transpose()?.flatten();
        renamed.extend(new.as_ref().map_or(run, String::as_bytes));
    }
    Ok(renamed)
}

fn new_word(program: &Program<'_>, path: &str, word: &str) -> Result<Option<String>> {
    if word.contains('/') {
        let name = word.trim_start_matches('/');
        return Ok(program
            .relocation()?
            .new_resource(name)
            .map(|new| format!("{}{new}", &word[..word.len() - name.len()])));
    }
    if let Some(new) = new_class(program, word)? {
        return Ok(Some(new));
    }
    // Each key of this file is a class and the name of one of its annotations.
    if path.ends_with("/spring-autoconfigure-metadata.properties")
        && let Some((class, annotation)) = word.rsplit_once('.')
    {
        return Ok(new_class(program, class)?.map(|new| format!("{new}.{annotation}")));
    }
    // In ProGuard's rules a wildcard follows.
    if has_extension(path.as_bytes(), "pro") && word.ends_with('.') {
        return Ok(program.relocation()?.new_folder(&word.replace('.', "/")).map(|new| new.replace('/', ".")));
    }
    Ok(None)
}
