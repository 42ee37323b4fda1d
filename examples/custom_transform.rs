//! Makes the selected methods announce themselves, over whole jars and directories. A second run redoes only what has
//! changed: `cargo run --example custom_transform INPUT OUTPUT SELECTOR WORD`

use classweave::{ClassEdit, Context, Pipeline, Result, Transform, mutf8, op};

struct Announce {
    word: String,
}

impl Transform for Announce {
    fn settings(&self) -> String {
        self.word.clone()
    }

    fn transform(&self, class: &mut ClassEdit<'_>, context: &Context<'_>) -> Result<()> {
        for &method in context.methods.iter().filter(|&&method| context.class.methods[method].has_code()) {
            let line = format!("{} {}", self.word, mutf8::text(context.class.methods[method].name));
            let mut code = class.code(method)?;
            code.advise(&mut class.pool)
                .entry()
                .member(op::GETSTATIC, "java/lang/System", "out", "Ljava/io/PrintStream;")
                .text(&line)
                .member(op::INVOKEVIRTUAL, "java/io/PrintStream", "println", "(Ljava/lang/String;)V");
            class.set_code(method, code)?;
        }
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, input, output, selector, word] = &Vec::from_iter(std::env::args())[..] else {
        Err("usage: INPUT OUTPUT SELECTOR WORD")?
    };
    let report = Pipeline::new([input], output).transform_methods(selector, Announce { word: word.clone() })?.run()?;
    report.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    println!("{} changed, {} worked on in this run", report.classes.changed, report.classes.transformed);
    Ok(())
}
