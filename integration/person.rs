//! The README's first command.

use crate::support::*;

#[test]
fn the_bundled_example_logs_times_and_opens() {
    let sandbox = Sandbox::new();
    let run = Process::new(project_path("examples/person/run")).env("CLASSWEAVE", env!("CARGO_BIN_EXE_classweave"));
    let output = run.env("BUILD", sandbox.root()).succeeds();
    assert_eq!(output.stdout, "Ann is 30\nPerson.age is public\n");
    output
        .stderr_has("[main] --> example.Person::birthday(gift=\"a kite\", candles=30)\n")
        .stderr_has("[main] <-- example.Person::birthday = 30\n")
        .stderr_has("someone asked for the name\n")
        .stderr_has("example.Person::birthday(String, int)");
}
