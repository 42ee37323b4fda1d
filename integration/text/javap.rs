//! `dump` beside `javap -c -p`: the same instructions, with the same slots, numbers, targets and members.

use std::collections::HashMap;

use crate::support::*;

/// A method's instructions, each as its mnemonic and its operands. A jump's target is an instruction's position.
type Code = Vec<String>;

/// The instructions of one method, while it is read.
#[derive(Default)]
struct Reading<'t> {
    instructions: Vec<(String, Vec<&'t str>)>,
    places: HashMap<&'t str, usize>,
}

impl<'t> Reading<'t> {
    fn place(&mut self, name: &'t str) {
        self.places.insert(name, self.instructions.len());
    }

    fn add(&mut self, mnemonic: &str, operands: &'t str, member: Option<String>) {
        let is_jump = mnemonic.starts_with("if") || mnemonic.starts_with("goto") || mnemonic.starts_with("jsr");
        let is_plain = ["load", "store", "push", "iinc", "ret"].iter().any(|end| mnemonic.ends_with(end));
        let plain = is_plain.then(|| Vec::from_iter(operands.split([' ', ',']).filter(|it| !it.is_empty())).join(" "));
        let text = format!("{mnemonic} {}", member.or(plain).unwrap_or_default());
        self.instructions.push((text, Vec::from_iter(is_jump.then_some(operands))));
    }

    fn add_case(&mut self, line: &'t str) {
        let ((key, target), (text, targets)) = (line.split_once(": ").unwrap(), self.instructions.last_mut().unwrap());
        *text += &format!(" {key}");
        targets.push(target);
    }

    fn in_switch(&self) -> bool {
        self.instructions.last().is_some_and(|(text, _)| text.contains("switch ") && !text.ends_with("default"))
    }

    fn finish(&self) -> Code {
        let target = |name: &&str| self.places[name];
        self.instructions
            .iter()
            .map(|(text, targets)| format!("{text} {:?}", Vec::from_iter(targets.iter().map(target))))
            .collect()
    }
}

fn uses_member(mnemonic: &str) -> bool {
    mnemonic != "invokedynamic" && ["get", "put", "invoke"].iter().any(|start| mnemonic.starts_with(start))
}

fn read_javap(text: &str) -> Vec<Code> {
    let mut methods: Vec<Reading<'_>> = Vec::new();
    for line in text.lines().map(str::trim) {
        let numbered = line.split_once(": ").filter(|(offset, _)| offset.parse::<u16>().is_ok());
        match (methods.last_mut(), numbered) {
            _ if line == "Code:" => methods.push(Reading::default()),
            (Some(method), _) if method.in_switch() => method.add_case(line),
            (Some(method), Some((offset, instruction))) => {
                let (instruction, comment) = instruction.split_once("//").unwrap_or((instruction, ""));
                let (mnemonic, operands) = instruction.split_once(' ').unwrap_or((instruction, ""));
                // `Method java/lang/Object."<init>":()V`, with no owner if that is the class itself.
                let member = || comment.split(':').next().unwrap().rsplit([' ', '.']).next().unwrap().replace('"', "");
                let is_wide =
                    mnemonic.ends_with("_w") && !["ldc", "goto", "jsr"].iter().any(|it| mnemonic.starts_with(it));
                method.place(offset);
                let mnemonic = if is_wide { mnemonic.trim_end_matches("_w") } else { mnemonic };
                method.add(mnemonic, operands.trim(), uses_member(mnemonic).then(member));
            }
            _ => {}
        }
    }
    methods.iter().map(Reading::finish).collect()
}

fn read_dump(text: &str) -> Vec<Code> {
    const OTHER_LINES: [&str; 8] = ["line", "frame", "try", "local", "generic-local", "on-type", "invisible", "}"];
    let (mut methods, mut is_in_code): (Vec<Reading<'_>>, _) = (Vec::new(), false);
    for line in text.lines() {
        let (depth, line) = (line.len() - line.trim_start().len(), line.split("  // ").next().unwrap().trim());
        let line = line.strip_prefix("wide ").unwrap_or(line);
        let (word, operands) = line.split_once(' ').unwrap_or((line, ""));
        is_in_code = word == "max" || is_in_code && depth > 4;
        match methods.last_mut().filter(|_| is_in_code) {
            _ if word == "max" => methods.push(Reading::default()),
            Some(method) if method.in_switch() => method.add_case(line),
            Some(method) if depth == 6 => method.place(line.trim_end_matches(':')),
            Some(method) if depth == 8 && !OTHER_LINES.contains(&word) => {
                let member = || operands.split("::").nth(1).unwrap().split(['(', ':']).next().unwrap().replace('"', "");
                method.add(word, operands, uses_member(word).then(member));
            }
            _ => {}
        }
    }
    methods.iter().map(Reading::finish).collect()
}

#[test]
fn dump_and_javap_find_the_same_instructions() {
    let sandbox = Sandbox::new();
    let mut sample = Vec::from_iter(entries(corpus_jar("guava")).into_iter().step_by(2));
    sample.extend(entries(corpus_jar("kotlin-stdlib")).into_iter().step_by(8));
    sample.retain(|(name, bytes)| name.ends_with(".class") && bytes.len() < 100_000);
    assert!(sample.len() >= 1000, "{} classes", sample.len());
    write_jar(sandbox.path("sample.jar"), sample.iter().cloned());

    let files = sample
        .iter()
        .enumerate()
        .map(|(number, (_, bytes))| sandbox.write(format!("{number}.class"), bytes).file_name().unwrap().to_owned());
    let theirs =
        read_javap(&Jdk::V17.tool("javap").current_dir(sandbox.root()).words("-c -p").args(files).succeeds().stdout);
    let ours = read_dump(&sandbox.classweave("dump sample.jar").succeeds().stdout);

    assert_eq!(ours.len(), theirs.len());
    ours.iter().zip(&theirs).for_each(|(ours, theirs)| assert_eq!(ours, theirs));
    let instructions = ours.iter().map(Vec::len).sum::<usize>();
    println!("{} classes, {} methods, {instructions} instructions", sample.len(), ours.len());
    assert!(instructions > 50_000);
}
