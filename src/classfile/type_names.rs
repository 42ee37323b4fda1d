//! Visiting and replacing the class names in descriptors and generic signatures (JVMS 4.3, 4.7.9.1).

use super::references::Usage;
use crate::Result;

/// `text` with each class's name replaced by what `new_name` gives for it; `None` if nothing changes.
/// What does not follow the grammar is copied, since the JVM does not check signatures.
pub fn map_type_names(
    text: &[u8],
    usage: Usage,
    mut new_name: impl FnMut(&[u8]) -> Result<Option<Vec<u8>>>,
) -> Result<Option<Vec<u8>>> {
    let name_ends: &[u8] = match usage {
        Usage::ClassName if !text.starts_with(b"[") => return new_name(text),
        Usage::ClassName | Usage::Descriptor | Usage::AnnotationType => b";",
        Usage::Signature => b";<.",
        _ => return Ok(None),
    };
    let (mut out, mut rest) = (Vec::with_capacity(text.len()), text);
    let mut declares_variables = text.starts_with(b"<");
    // The old and the new name of each class whose type has not yet ended.
    let mut open: Vec<(Vec<u8>, Vec<u8>)> = Vec::new();
    while let Some(&byte) = rest.split_off_first() {
        let follows_type = out == b"<" || out.ends_with(b";");
        out.push(byte);
        match byte {
            b'>' if open.is_empty() => declares_variables = false,
            b':' => {}
            _ if declares_variables && open.is_empty() && follows_type => out.extend(take_until(&mut rest, b":")),
            b'T' => {
                out.extend(take_until(&mut rest, b";"));
                out.extend(rest.split_off_first());
            }
            b'L' => {
                let old = take_until(&mut rest, name_ends);
                let new = new_name(old)?.unwrap_or_else(|| old.to_vec());
                out.extend(&new);
                open.push((old.to_vec(), new));
            }
            b'.' if let Some((outer, new_outer)) = open.pop() => {
                let simple = take_until(&mut rest, name_ends);
                let old = [&outer[..], b"$", simple].concat();
                let new = new_name(&old)?.unwrap_or_else(|| old.clone());
                out.extend(new.strip_prefix(&new_outer[..]).and_then(|it| it.strip_prefix(b"$")).unwrap_or(simple));
                open.push((old, new));
            }
            b';' => drop(open.pop()),
            _ => {}
        }
    }
    Ok((out != text).then_some(out))
}

fn take_until<'t>(rest: &mut &'t [u8], ends: &[u8]) -> &'t [u8] {
    let taken;
    (taken, *rest) = rest.split_at(rest.iter().position(|byte| ends.contains(byte)).unwrap_or(rest.len()));
    taken
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn mapped(text: &str, usage: Usage) -> String {
        let new_name = |name: &[u8]| {
            Ok(match name {
                b"a/Old" => Some(b"b/New".to_vec()),
                b"a/Old$In" => Some(b"b/New$Side".to_vec()),
                b"IST" | b"a/Odd<1>" => Some(b"Odd".to_vec()),
                _ => None,
            })
        };
        let new = map_type_names(text.as_bytes(), usage, new_name).unwrap();
        new.map_or(text.to_owned(), |new| String::from_utf8(new).unwrap())
    }

    #[test]
    fn replaces_classes_and_leaves_type_variables() {
        assert_eq!(mapped("(I[La/Old;La/Odd<1>;)La/Older;", Usage::Descriptor), "(I[Lb/New;LOdd;)La/Older;");
        assert_eq!(mapped("[[La/Old;", Usage::ClassName), "[[Lb/New;");
        assert_eq!(
            mapped(
                "<LIST:La/Old;T::La/Old<TLIST;>;:LIST;>(TLIST;)La/Old<+La/Old;*>.In<[TT;>;^La/Old;",
                Usage::Signature
            ),
            "<LIST:Lb/New;T::Lb/New<TLIST;>;:LOdd;>(TLIST;)Lb/New<+Lb/New;*>.Side<[TT;>;^Lb/New;"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_is_kept_when_no_name_changes(text in "[LT<>;:.$a(\\[]{0,16}") {
            prop_assert_eq!(map_type_names(text.as_bytes(), Usage::Signature, |_| Ok(None)).unwrap(), None);
        }
    }
}
