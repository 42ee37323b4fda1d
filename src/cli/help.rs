//! The description and the examples that `--help` shows for each command.

pub const MAIN: &str = "\
Instrument JVM bytecode at build time with a few lines of TOML

classweave reads jars and class directories (the inputs), changes their classes as your rules
say, and writes the result to a new place. This is called weaving. A rule selects classes,
methods or calls, and says what to do with them: log or time them, call a method of yours,
redirect, patch, rename or remove them. Rules are read from classweave.toml.

A selector names what a rule applies to. 'com.example.Shop::checkout' is one method, and
'com.example.**' is everything in a package and its subpackages.";

pub const MAIN_EXAMPLES: &str = "\
Examples:
  Profile a program without rebuilding it:
    classweave exec --time 'com.example.**' --html profile.html -- java -jar app.jar
  Create a rule file, and then apply it:
    classweave init app.jar
    classweave run app.jar -o traced.jar

Run `classweave help COMMAND` for the options and examples of a command.";

pub const EXPLAIN: &str = "\
Show what each rule matches and skips, without writing anything

Use it while you write rules, or when a rule does not do what you expect. The exit status is 1 if
`classweave run` would fail with the same rules and inputs.";

pub const EXPLAIN_EXAMPLES: &str = "\
Examples:
  List the matches of each rule in classweave.toml:
    classweave explain app.jar
  Find out why a method is or is not matched:
    classweave explain app.jar --why 'com.example.Shop::checkout'
  Preview the changes to the bytecode:
    classweave explain app.jar --diff";

pub const RUN: &str = "\
Apply the rules to jars, class files and directories, and write the result

The inputs are never changed. If the run fails, the output is not changed either. Results are
cached, so a second run redoes only the work for what has changed.";

pub const RUN_EXAMPLES: &str = "\
Examples:
  Apply the rules in classweave.toml:
    classweave run app.jar -o traced.jar
  Time every method of a package, without a rule file:
    classweave run app.jar -o traced.jar --time 'com.example.**'
  Instrument a class directory that depends on a library:
    classweave run build/classes -o build/woven --classpath lib/library.jar";

pub const EXEC: &str = "\
Run a Java program with the rules applied, without rebuilding it

Write your usual java command after `--`. classweave makes instrumented copies of the jars and
class directories that the command would load, and starts the program on those copies. The
originals are not changed. Once the program has started, the exit status is the program's own.";

pub const EXEC_EXAMPLES: &str = "\
Examples:
  Profile a program, and write a flame graph when it ends:
    classweave exec --time 'com.example.**' --html profile.html -- java -jar app.jar
  Print each call of one method:
    classweave exec --log 'com.example.Shop::checkout' -- java -cp classes com.example.Main";

pub const CHECK: &str = "\
Check that a run would succeed, without writing its output

It prints the same warnings and errors as `classweave run`, and has the same exit status. Use it
in continuous integration, for example to enforce `forbid` rules.";

pub const CHECK_EXAMPLES: &str = "\
Examples:
  Check a jar against classweave.toml:
    classweave check app.jar
  Use another rule file, and treat warnings as errors:
    classweave check app.jar --rules banned.toml --strict";

pub const WATCH: &str = "\
Apply the rules again whenever an input, the class path or a rule file changes

It does what `classweave run` does, and then waits for changes until you press Ctrl-C.";

pub const WATCH_EXAMPLES: &str = "\
Examples:
  Keep an instrumented copy of a class directory up to date:
    classweave watch build/classes -o build/woven
  Also restart the program after each successful build:
    classweave watch app.jar -o traced.jar --restart --exec 'java -jar traced.jar'";

pub const VERIFY: &str = "\
Check that class files are valid, without starting a JVM

It checks the structure of each class and the types in its code, as the JVM does when it loads
the class. No rules are read. The exit status is 1 if a class is invalid.";

pub const VERIFY_EXAMPLES: &str = "\
Examples:
  Verify a jar:
    classweave verify app.jar
  Supply its dependencies, and fail if a class that a check needs is still missing:
    classweave verify app.jar --classpath 'lib/*' --strict";

pub const DUMP: &str = "\
Print the bytecode of classes as text

You can edit the text, and turn it back into class files with `classweave assemble`.";

pub const DUMP_EXAMPLES: &str = "\
Examples:
  Print one method:
    classweave dump app.jar 'com.example.Shop::checkout'
  Save a class for editing:
    classweave dump app.jar com.example.Shop > Shop.cw";

pub const ASSEMBLE: &str = "\
Turn the text that `dump` prints into class files

Each class is verified before it is written.";

pub const ASSEMBLE_EXAMPLES: &str = "\
Examples:
  Assemble an edited class, and put it into a copy of its jar:
    classweave assemble Shop.cw -o edited
    classweave run app.jar --overlay edited -o patched.jar";

pub const DIFF: &str = "\
Show how two class files, archives or directories differ

Classes are compared as the text that `classweave dump` prints. The exit status is 1 if there is
a difference.";

pub const DIFF_EXAMPLES: &str = "\
Examples:
  See what a run changed:
    classweave diff app.jar traced.jar
  Compare only one class:
    classweave diff app.jar traced.jar com.example.Shop";

pub const REPORT: &str = "\
Show a timing profile as a table, a flame graph or folded stacks

To record a profile, instrument a program with `--time` or a `time` rule, and run it with
-Dclassweave.profile=profile.json.";

pub const REPORT_EXAMPLES: &str = "\
Examples:
  List the ten methods with the longest total time:
    classweave report profile.json --sort total --top 10
  Write a flame graph to open in a browser:
    classweave report profile.json --html profile.html";

pub const INIT: &str = "\
Create a classweave.toml with example rules

The file is written to the current directory, and an existing one is never overwritten. If you
name your jars or class directories, the rules are written for their main package.";

pub const INIT_EXAMPLES: &str = "\
Examples:
  Create a rule file for a jar, and then apply it:
    classweave init app.jar
    classweave run";

pub const SCHEMA: &str = "\
Print the JSON Schema of rule files, for completion and checking in editors

Editors that use Taplo, such as VS Code with Even Better TOML, apply the schema to a rule file
whose first line is `#:schema ./classweave.schema.json`.";

pub const SCHEMA_EXAMPLES: &str = "\
Examples:
  Save the schema beside your rule file:
    classweave schema > classweave.schema.json";

pub const COMPLETIONS: &str = "\
Print a tab completion script for a shell

Save the script where your shell looks for completions.";

pub const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  Install completions for bash:
    classweave completions bash > ~/.local/share/bash-completion/completions/classweave";

pub const RUNTIME: &str = "\
Write the jar of the small runtime library that instrumented code calls

`classweave run` normally adds the runtime to its output. You need this jar to compile an `around`
hook, or to put the runtime on the class path yourself after `classweave run --runtime none`.";

pub const RUNTIME_EXAMPLES: &str = "\
Examples:
  Write the jar into a library directory:
    classweave runtime -o lib/classweave-runtime.jar";

pub const DESCRIBE: &str = "\
List the rule files that are read and the actions that they use, for build tools

The Gradle and Maven plugins use it to learn which files a build depends on. Each line is a
keyword and a value, such as `file classweave.toml` or `action time`.";

pub const DESCRIBE_EXAMPLES: &str = "\
Examples:
  Describe the rules of a production build:
    classweave describe --rules classweave.toml --production";
