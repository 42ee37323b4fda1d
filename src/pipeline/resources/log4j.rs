//! Log4j's cache of plugins, which `DataOutputStream` wrote: categories, each with its plugins.

use crate::classfile::{Cursor, Put};
use crate::weave::Program;
use crate::{Error, Result};

struct Category {
    name: Vec<u8>,
    plugins: Vec<Plugin>,
}

struct Plugin {
    key: Vec<u8>,
    class: Vec<u8>,
    name: Vec<u8>,
    flags: Vec<u8>,
}

pub fn renamed(program: &Program<'_>, content: &[u8]) -> Result<Option<Vec<u8>>> {
    let (mut categories, mut is_changed) = (read(content)?, false);
    for plugin in categories.iter_mut().flat_map(|category| &mut category.plugins) {
        if let Some(new) = program.new_binary_name(&plugin.class)? {
            (plugin.class, is_changed) = (new, true);
        }
    }
    is_changed.then(|| write(&categories)).transpose()
}

/// As in Log4j, the first plugin with a key wins.
pub fn join(parts: &[&[u8]]) -> Result<Vec<u8>> {
    let mut joined = Vec::<Category>::new();
    for part in parts {
        for mut category in read(part)? {
            let Some(known) = joined.iter_mut().find(|known| known.name.eq_ignore_ascii_case(&category.name)) else {
                joined.push(category);
                continue;
            };
            category.plugins.retain(|plugin| known.plugins.iter().all(|first| first.key != plugin.key));
            known.plugins.extend(category.plugins);
        }
    }
    write(&joined)
}

fn read(content: &[u8]) -> Result<Vec<Category>> {
    fn text(cursor: &mut Cursor<'_>) -> Result<Vec<u8>> {
        let length = cursor.u16()?;
        Ok(cursor.take(length.into())?.to_vec())
    }
    fn plugin(cursor: &mut Cursor<'_>) -> Result<Plugin> {
        Ok(Plugin { key: text(cursor)?, class: text(cursor)?, name: text(cursor)?, flags: cursor.take(2)?.to_vec() })
    }
    fn category(cursor: &mut Cursor<'_>) -> Result<Category> {
        Ok(Category {
            name: text(cursor)?,
            plugins: (0..cursor.u32()?).map(|_| plugin(cursor)).collect::<Result<_>>()?,
        })
    }
    let cursor = &mut Cursor::new(content);
    let categories = cursor.u32().and_then(|count| (0..count).map(|_| category(cursor)).collect());
    categories.map_err(|_| Error::malformed("this is not a valid Log4j plugin cache"))
}

fn write(categories: &[Category]) -> Result<Vec<u8>> {
    fn put_text(out: &mut Vec<u8>, text: &[u8]) -> Result<()> {
        out.put_count(text.len(), "bytes in a name")?;
        out.extend(text);
        Ok(())
    }
    let mut out = Vec::from((categories.len() as u32).to_be_bytes());
    for Category { name, plugins } in categories {
        put_text(&mut out, name)?;
        out.extend((plugins.len() as u32).to_be_bytes());
        for Plugin { key, class, name, flags } in plugins {
            [key, class, name].into_iter().try_for_each(|text| put_text(&mut out, text))?;
            out.extend(flags);
        }
    }
    Ok(out)
}
