//! Makes public methods private by editing a tree: `cargo run --example make_private_tree IN.class OUT.class`

use classweave::{ClassEdit, ClassView, Flags};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, input, output] = &Vec::from_iter(std::env::args_os())[..] else { Err("usage: IN.class OUT.class")? };
    let bytes = std::fs::read(input)?;
    let class = ClassView::parse(&bytes)?;

    let mut edit = ClassEdit::of(&class);
    for method in &mut edit.methods {
        // An abstract method cannot be private.
        if method.access.has(Flags::PUBLIC) && !method.access.has(Flags::ABSTRACT) {
            method.access = method.access.without(Flags::PUBLIC).with(Flags::PRIVATE);
        }
    }
    Ok(std::fs::write(output, edit.write()?)?)
}
