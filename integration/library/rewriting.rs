//! Reading and writing real classes, as a tree and as a stream.

use std::path::{Path, PathBuf};

use classweave::parts::{Constants, Instruction};
use classweave::{ClassEdit, ClassView, Flags, MemberVisit, Result, Visitor, op};

use crate::support::*;

/// The jar's entries, with each class as `change` gives it.
fn rewritten(input: &Path, change: impl Fn(&ClassView<'_>) -> Result<Vec<u8>>) -> Entries {
    let mut all = entries(input);
    for (name, bytes) in all.iter_mut().filter(|(name, _)| name.ends_with(".class")) {
        *bytes =
            ClassView::parse(bytes).and_then(|class| change(&class)).unwrap_or_else(|error| panic!("{name}: {error}"));
    }
    all
}

/// Decodes every instruction, and changes none.
struct Onlooker;

impl Visitor for Onlooker {
    fn method(&mut self, method: &mut MemberVisit<'_, '_>) -> Result<()> {
        method.replace_instructions(|_, _| Ok(()))
    }
}

/// Returns the number of classes.
fn assert_unchanged(jars: &[PathBuf]) -> usize {
    let count = std::cell::Cell::new(0);
    for jar in jars {
        rewritten(jar, |class| {
            assert!(ClassEdit::of(class).write()? == class.bytes && class.rewrite(&mut Onlooker)? == class.bytes);
            count.update(|count| count + 1);
            Ok(Vec::new())
        });
    }
    count.get()
}

/// Decodes and encodes every method, and returns the number of classes that link.
fn assert_reencoded_code_links(jars: &[PathBuf]) -> usize {
    let sandbox = Sandbox::new();
    for jar in jars {
        let reencoded = rewritten(jar, |class| {
            let mut edit = ClassEdit::of(class);
            for method in (0..class.methods.len()).filter(|&method| class.methods[method].has_code()) {
                let mut code = edit.code(method)?;
                code.body(&mut edit.pool)?;
                edit.set_code(method, code)?;
            }
            edit.write()
        });
        let name = Path::new(jar.file_name().unwrap());
        sandbox.copy(jar, Path::new("before").join(name));
        write_jar(sandbox.path("after").join(name), reencoded);
    }
    link_check(sandbox.path("before"), sandbox.path("after"), &[])
}

fn slice() -> [PathBuf; 4] {
    ["guava", "failureaccess", "kotlin-stdlib", "commons-lang3"].map(corpus_jar)
}

#[test]
fn reading_and_writing_gives_the_same_bytes() {
    assert!(assert_unchanged(&slice()) > 3000);
}

#[test]
fn code_that_is_decoded_and_encoded_links() {
    assert!(assert_reencoded_code_links(&slice()) > 3000);
}

#[test]
#[ignore = "the whole corpus takes a minute"]
fn the_whole_corpus_is_written_as_it_was_read_and_links_when_encoded_anew() {
    let (same, linked) = (assert_unchanged(&corpus_jars()), assert_reencoded_code_links(&corpus_jars()));
    println!("{same} classes are the same, and {linked} link");
    assert!(same > 57_000 && linked > 50_000);
}

/// Opens the fields, shouts the name and inflates the age.
struct Mischief;

impl Visitor for Mischief {
    fn field(&mut self, field: &mut MemberVisit<'_, '_>) -> Result<()> {
        field.access = field.access.without(Flags::PRIVATE).with(Flags::PROTECTED);
        Ok(())
    }

    fn method(&mut self, method: &mut MemberVisit<'_, '_>) -> Result<()> {
        method.replace_instructions(|instruction, code| {
            if let &Instruction::Field(op::GETFIELD, field) = instruction
                && code.pool.member(field)?.name == b"name"
            {
                code.instruction(instruction.clone());
                code.member(op::INVOKEVIRTUAL, "java/lang/String", "toUpperCase", "()Ljava/lang/String;");
            }
            Ok(())
        })?;
        if method.member.name == b"birthday" {
            method.advise()?.on_return().int(100_000).op(op::IADD);
        }
        Ok(())
    }
}

#[test]
fn a_visitor_changes_flags_instructions_and_results() {
    let (sandbox, classes) = (Sandbox::new(), person_classes());
    write_jar(sandbox.path("app.jar"), rewritten(&classes, |class| class.rewrite(&mut Mischief)));
    assert_eq!(sandbox.java("-cp app.jar example.Main").succeeds().stdout, "ANN is 100030\nPerson.age is protected\n");
}
