//! Makes public methods private in one pass: `cargo run --example make_private_streaming IN.class OUT.class`

use classweave::{ClassView, Flags, MemberVisit, Result, Visitor};

struct MakePrivate;

impl Visitor for MakePrivate {
    fn method(&mut self, method: &mut MemberVisit<'_, '_>) -> Result<()> {
        // An abstract method cannot be private.
        if method.access.has(Flags::PUBLIC) && !method.access.has(Flags::ABSTRACT) {
            method.access = method.access.without(Flags::PUBLIC).with(Flags::PRIVATE);
        }
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, input, output] = &Vec::from_iter(std::env::args_os())[..] else { Err("usage: IN.class OUT.class")? };
    let bytes = std::fs::read(input)?;
    Ok(std::fs::write(output, ClassView::parse(&bytes)?.rewrite(&mut MakePrivate)?)?)
}
