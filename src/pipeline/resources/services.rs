//! The files in which `ServiceLoader` finds providers.

use super::{internal_name, new_class};
use crate::Result;
use crate::weave::{EntryPoint, Program};

pub fn renamed(program: &Program<'_>, content: &[u8]) -> Result<Option<Vec<u8>>> {
    let mut lines = Vec::new();
    for line in lines_of(content) {
        let text = String::from_utf8_lossy(line);
        let provider = provider_in(&text);
        match new_class(program, provider)? {
            Some(new) => lines.extend(text.replacen(provider, &new, 1).bytes()),
            None => lines.extend(line),
        }
    }
    Ok(Some(lines))
}

pub fn entry_points<'s>(service: &'s [u8], content: &[u8]) -> Vec<(Vec<u8>, EntryPoint<'s>)> {
    let lines = lines_of(content).map(String::from_utf8_lossy);
    lines.map(|line| (internal_name(provider_in(&line)), EntryPoint::Provider(service))).collect()
}

fn lines_of(content: &[u8]) -> impl Iterator<Item = &[u8]> {
    content.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'))
}

fn provider_in(line: &str) -> &str {
    line.split('#').next().unwrap_or_default().trim()
}
