//! Kotlin's metadata and Scala's signatures, which are each one long string among a class's constants.
//!
//! An input's first line names a class and the index of that constant, and the rest takes the constant's place. In a
//! whole class file, most changes would miss the string or spoil its length.

use std::fs;
use std::path::Path;
use std::slice;
use std::sync::LazyLock;

use super::world::{self, WORLD};
use crate::classfile::{ClassView, Index, mutf8};
use crate::weave::{Change, Weaver};

const RULES: [&str; 3] = [
    "rule = [{ method = '**', log = { args = true, result = true }, time = true }]",
    "rule = [
        { class = '**', method = '**::*', field = '**::*', access = 'public' },
        { class = 'lib.Client', access = '!final' },
        { class = 'lib.Event', access = '!sealed' },
        { method = 'lib.Client::{debug,dump,getDebugInfo,setPort,trial}', remove = true },
        { class = 'lib.{Client.Spare,Unused}', remove = true },
    ]",
    world::SHADING,
];

static WEAVERS: LazyLock<[Weaver; 3]> = LazyLock::new(|| RULES.map(world::weaver));

pub fn fuzz(file: &Path) {
    let Some(bytes) = with_constant_replaced(&fs::read(file).unwrap()) else { return };
    let Ok(class) = ClassView::parse(&bytes) else { return };
    let hierarchy = world::hierarchy_with_resources(slice::from_ref(&class));
    for weaver in &*WEAVERS {
        if let Change::Rewritten(woven) = world::weave(weaver, &class, &hierarchy).change {
            ClassView::parse(&woven).expect("a woven class can be read");
        }
    }
}

fn with_constant_replaced(input: &[u8]) -> Option<Vec<u8>> {
    let (line, content) = world::split_first_line(input)?;
    let (name, index) = line.split_once(' ')?;
    let host = WORLD.classes.get(name.as_bytes())?;
    let class = ClassView::parse(host).unwrap();
    let old = class.pool.utf8(Index(index.parse().ok()?)).ok()?;
    let start = old.as_ptr().addr() - host.as_ptr().addr();
    // Both compilers store one byte in each character.
    let text = String::from_iter(content.iter().copied().map(char::from));
    let new = mutf8::encode(&text);
    let length = u16::try_from(new.len()).ok()?.to_be_bytes();
    Some([&host[..start - length.len()], &length, &new, &host[start + old.len()..]].concat())
}
