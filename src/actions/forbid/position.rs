//! Where in the source a use is, as `app/Shop.java:12`, which terminals and editors turn into a link.

use crate::classfile::view::package_of;
use crate::classfile::{ClassView, Constants, Cursor, Index, Instruction, Member, mutf8, op};
use crate::error::one_line;
use crate::source::Definition;
use crate::weave::MixinMark;

/// A class file has no line for a declaration, so that gets the nearest line of code. With no `SourceFile`, the class
/// file is named instead.
pub fn position(class: &ClassView<'_>, holder: Definition, offset: Option<u32>) -> String {
    let method = if let Definition::Method(method) = holder { Some(&class.methods[method]) } else { None };
    let line = match (holder, method, offset) {
        (_, Some(method), Some(offset)) => class.source_line(method, offset),
        (_, Some(method), None) => class.first_line(method).or_else(|| lowest_line(class)),
        (Definition::Field(field), ..) => {
            line_of_assignment(class, &class.fields[field]).or_else(|| lowest_line(class))
        }
        _ => lowest_line(class),
    };
    let of_patch = method.map(|method| method.attributes).into_iter().chain([class.attributes]);
    let of_patch = of_patch.filter_map(|attributes| MixinMark::find(MixinMark::COPIED, attributes, &class.pool)).next();
    let (path, line) = match of_patch {
        Some((patch, b"")) => ([patch, b".class"].concat(), line),
        Some((_, path)) => (path.to_vec(), line),
        None => (source_path(class), line.map(|line| line_of_inline_call(class, line).unwrap_or(line))),
    };
    let line = line.map(|line| format!(":{line}")).unwrap_or_default();
    format!("{}{line}", one_line(&mutf8::text(&path)))
}

fn source_path(class: &ClassView<'_>) -> Vec<u8> {
    let file =
        class.attribute("SourceFile").and_then(|data| class.pool.utf8(Index::read(&mut Cursor::new(data)).ok()?).ok());
    match (package_of(class.name), file) {
        (_, None) => [class.name, b".class"].concat(),
        (b"", Some(file)) => file.to_vec(),
        (package, Some(file)) => [package, b"/", file].concat(),
    }
}

fn lowest_line(class: &ClassView<'_>) -> Option<u16> {
    let is_own = |method: &&Member<'_>| MixinMark::find(MixinMark::COPIED, method.attributes, &class.pool).is_none();
    class.methods.iter().filter(is_own).filter_map(|method| class.first_line(method)).min()
}

fn line_of_assignment(class: &ClassView<'_>, field: &Member<'_>) -> Option<u16> {
    let assigns = |instruction: &Instruction| match *instruction {
        Instruction::Field(op::PUTFIELD | op::PUTSTATIC, index) => {
            class.pool.member(index).is_ok_and(|it| (it.owner, it.name) == (class.name, field.name))
        }
        _ => false,
    };
    class.methods.iter().filter(|method| method.name.starts_with(b"<")).find_map(|method| {
        let (offset, _) = class.code(method).ok()??.instructions().flatten().find(|(_, it)| assigns(it))?;
        class.source_line(method, offset.0)
    })
}

/// kotlinc numbers the lines of inlined code past the end of the file, and its source map leads back to the call.
fn line_of_inline_call(class: &ClassView<'_>, line: u16) -> Option<u16> {
    call_in_source_map(str::from_utf8(class.attribute("SourceDebugExtension")?).ok()?, line)
}

/// A row is `INPUT#FILE,REPEAT:OUTPUT,INCREMENT`, in which each part after `#` or `,` may be left out (JSR 45).
fn call_in_source_map(map: &str, line: u16) -> Option<u16> {
    let rows = map.lines().skip_while(|row| *row != "*S KotlinDebug").skip_while(|row| *row != "*L").skip(1);
    let with_count = |text: &str| -> Option<(u32, u32)> {
        let (first, count) = text.split_once(',').unwrap_or((text, "1"));
        Some((first.split('#').next()?.parse().ok()?, count.parse().ok()?))
    };
    rows.take_while(|row| !row.starts_with('*')).find_map(|row| {
        let (input, output) = row.split_once(':')?;
        let ((input, repeat), (output, increment)) = (with_count(input)?, with_count(output)?);
        let step = u32::from(line).checked_sub(output)?.checked_div(increment).filter(|&step| step < repeat)?;
        u16::try_from(input.checked_add(step)?).ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inlined_line_leads_to_its_call() {
        let map =
            "SMAP\nA.kt\nKotlin\n*S Kotlin\n*F\n*L\n1#1,20:1\n7#2,3:21\n*S KotlinDebug\n*F\n*L\n4#1:21,3\n9#1:24\n*E\n";
        let calls = [20, 21, 23, 24, 25].map(|line| call_in_source_map(map, line));
        assert_eq!(calls, [None, Some(4), Some(4), Some(9), None]);
    }
}
