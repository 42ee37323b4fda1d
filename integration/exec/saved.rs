//! What a program does to the files around its woven copies is carried over, or else kept and reported.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use super::*;

/// Its arguments are steps such as `move,from,to`, with paths that start from its own jar's directory.
const TOOL: &str = r#"package a; import java.nio.file.*; import java.nio.file.attribute.*; public class Tool {
    public static void main(String[] args) throws Exception {
        Path own = Path.of(Tool.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        Path home = Files.isDirectory(own) ? own : own.getParent();
        for (String arg : args) {
            String[] step = arg.split(",");
            Path file = home.resolve(step.length > 1 ? step[1] : "");
            switch (step[0]) {
                case "count" -> {
                    Files.createDirectories(file.getParent());
                    Files.writeString(file, "+", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
                    System.out.print(Files.readString(file));
                }
                case "replace" -> Files.move(Files.writeString(home.resolve("draft"), step[2]), file,
                        StandardCopyOption.ATOMIC_MOVE);
                case "delete" -> Files.delete(file);
                case "copy" -> Files.copy(file, home.resolve(step[2]));
                case "move" -> Files.move(file, home.resolve(step[2]), StandardCopyOption.REPLACE_EXISTING);
                case "link" -> Files.createSymbolicLink(file, Path.of(step[2]));
                case "link-absolute" -> Files.createSymbolicLink(file, home.resolve(step[2]));
                case "private" -> Files.setPosixFilePermissions(
                        Files.createDirectories(file), PosixFilePermissions.fromString("rwx------"));
                case "read-only" -> Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r-xr-xr-x"));
                case "date" -> Files.setLastModifiedTime(file, FileTime.fromMillis(1000));
                case "wait" -> {
                    ProcessHandle exec = ProcessHandle.current().parent().get();
                    System.out.println();
                    exec.children().forEach(it -> System.out.print(it.pid() + " "));
                    System.out.println(exec.pid());
                    System.in.read();
                }
                default -> throw new IllegalArgumentException(arg);
            }
        } } }"#;

const JAR: &str = "-jar home/lib/app.jar";
const CLASSES: &str = "-cp in a.Tool";

fn tool(sandbox: &Sandbox, program: &str, steps: &str) -> Process {
    exec(sandbox, "-q --time a.**", "-Dclassweave.enabled=false").words(program).words(steps)
}

fn installed() -> Sandbox {
    let sandbox = Sandbox::with_java(&[TOOL]);
    sandbox.jar("home/lib/app.jar", "in", Some("a.Tool"));
    sandbox
}

/// Where the program's version of `file` is, by the message about it.
fn kept(stderr: &str, file: &str) -> PathBuf {
    let start = format!("{file}: the program saved this file, but it is kept as ");
    let rest = stderr.split_once(&start).unwrap_or_else(|| panic!("{file} was not kept:\n{stderr}")).1;
    rest.split_once(" instead").unwrap().0.into()
}

fn text(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

/// A program that has come to its step `wait`.
struct Waiting {
    exec: Child,
    /// The ids of `exec`'s children, and then its own.
    processes: String,
}

impl Waiting {
    fn start(tool: Process) -> Self {
        let mut command = tool.into_command();
        let mut exec = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let processes = BufReader::new(exec.stdout.as_mut().unwrap()).lines().nth(1).unwrap().unwrap();
        Self { exec, processes }
    }

    /// Gives what it printed to standard error.
    fn finish(self) -> String {
        let output = self.exec.wait_with_output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{stderr}");
        stderr
    }

    /// As when a container is killed or the power fails. All are stopped first, so that none sees another end.
    fn kill(mut self, sandbox: &Sandbox) {
        let script = format!("kill -STOP {0}; kill -KILL {0} || true", self.processes);
        Process::new("sh").args(["-c", &script]).succeeds();
        self.exec.wait().unwrap();
        for user in found_in_cache(sandbox, "*/users/*") {
            fs::File::open(user).unwrap().lock().unwrap();
        }
    }
}

fn found_in_cache(sandbox: &Sandbox, pattern: &str) -> Vec<PathBuf> {
    let find = Process::new("find").arg(sandbox.path("the cache")).args(["-path", pattern]);
    find.succeeds().stdout.lines().map(PathBuf::from).collect()
}

#[test]
fn a_directory_that_the_program_made_has_its_files_at_the_next_start() {
    let sandbox = installed();
    for expected in ["+", "++"] {
        assert_eq!(tool(&sandbox, JAR, "count,data/deep/n").succeeds().stdout, expected);
        assert_eq!(sandbox.text("home/lib/data/deep/n"), expected);
    }
}

#[test]
fn links_permissions_and_dates_arrive_also_from_another_file_system() {
    let elsewhere = tempfile::tempdir_in(if cfg!(target_os = "linux") { "/dev/shm" } else { "/tmp" }).unwrap();
    for is_elsewhere in [false, true] {
        let sandbox = installed();
        if is_elsewhere {
            symlink(elsewhere.path(), sandbox.path("the cache")).unwrap();
        }
        sandbox.write("home/lib/v1", "one");
        symlink("v1", sandbox.path("home/lib/current")).unwrap();
        let steps = "private,keys private,keys/empty count,keys/v2 date,keys/v2 link-absolute,keys/old,v1 \
            link,dangling,absent delete,current link,current,keys/v2";
        assert_eq!(tool(&sandbox, JAR, steps).succeeds().stderr, "");

        let path = |name: &str| sandbox.path("home/lib").join(name);
        let targets = ["keys/old", "dangling", "current"].map(|link| fs::read_link(path(link)).unwrap());
        assert_eq!(targets, [path("v1"), "absent".into(), "keys/v2".into()]);
        for folder in ["keys", "keys/empty"] {
            assert_eq!(path(folder).metadata().unwrap().permissions().mode() & 0o777, 0o700);
        }
        let date = path("keys/v2").metadata().unwrap().modified().unwrap();
        assert_eq!(date.duration_since(std::time::UNIX_EPOCH).unwrap().as_secs(), 1);
        assert_eq!(tool(&sandbox, JAR, "count,current count,v1").succeeds().stdout, "++one+");
    }
}

#[test]
fn a_deleted_neighbour_stays_and_is_reported() {
    let sandbox = installed();
    sandbox.write("home/lib/job", "+");
    tool(&sandbox, JAR, "delete,job").succeeds().stderr_has("home/lib/job: the link or copy");
    assert_eq!(tool(&sandbox, JAR, "count,job").succeeds().stdout, "++");
}

#[test]
fn a_log_that_is_rotated_into_a_real_directory_keeps_its_content() {
    let sandbox = installed();
    sandbox.write("home/lib/log", "old");
    sandbox.write("home/logs/other", "");
    symlink(sandbox.path("home/lib/log"), sandbox.path("home/logs/latest")).unwrap();
    assert_eq!(tool(&sandbox, JAR, "count,log move,log,../logs/1 count,log").succeeds().stderr, "");
    assert_eq!(["lib/log", "logs/1", "logs/latest"].map(|it| sandbox.text(format!("home/{it}"))), ["+", "old+", "+"]);
}

#[test]
fn a_file_that_was_moved_far_away_is_not_overwritten() {
    let sandbox = installed();
    sandbox.write("home/lib/log", "old");
    let archived = sandbox.write("archive/1", "");
    let step = format!("move,log,{}", archived.display());
    let output = tool(&sandbox, JAR, "").arg(step).arg("count,log").succeeds();
    assert_eq!([text(archived), text(kept(&output.stderr, "lib/log"))], ["old", "+"]);
}

#[test]
fn a_new_directory_is_not_mixed_with_the_one_that_it_replaces() {
    let sandbox = installed();
    sandbox.write("home/lib/world/old", "");
    let output = tool(&sandbox, JAR, "move,world,backup count,world/new").succeeds().stderr_has("program renamed");
    assert_eq!(text(kept(&output.stderr, "lib/world").join("new")), "+");
    assert_eq!(entries(sandbox.path("home/lib/world")).len(), 1);
}

#[test]
fn a_directory_out_of_sight_gains_all_of_the_new_files_or_none() {
    let sandbox = installed();
    sandbox.write("far/old", "old");
    assert_eq!(tool(&sandbox, JAR, "count,../../far/a").succeeds().stderr, "");
    let output = tool(&sandbox, JAR, "count,../../far/b count,../../far/old").succeeds();
    assert_eq!(entries(kept(&output.stderr, "far")).len(), 2);
    assert_eq!([sandbox.text("far/a"), sandbox.text("far/old")], ["+", "old"]);
    assert!(!sandbox.path("far/b").exists());
}

#[test]
fn no_woven_jar_reaches_the_originals_and_an_update_is_kept() {
    for name in ["app.jar", "app"] {
        let sandbox = Sandbox::with_java(&[TOOL]);
        let built = sandbox.jar("built.jar", "in", Some("a.Tool"));
        let original = sandbox.copy(&built, format!("home/lib/{name}"));
        let run =
            |steps: &str| tool(&sandbox, &format!("-jar home/lib/{name}"), &steps.replace("JAR", name)).succeeds();
        run("copy,JAR,backup").stderr_has("home/lib/backup: the program saved");
        run("date,JAR").stderr_has("the program changed an instrumented copy");
        let output = run("move,JAR,app.bak replace,JAR,version-2");
        run("count,../n");
        assert_eq!(text(kept(&output.stderr, &format!("lib/{name}"))), "version-2");
        assert_eq!(entries(sandbox.path("home/lib")).len(), 1);
        assert_eq!(fs::read(original).unwrap(), fs::read(built).unwrap());
    }
}

#[test]
fn an_edited_resource_keeps_its_links() {
    let sandbox = installed();
    let shared = sandbox.write("shared", "+");
    symlink(&shared, sandbox.path("in/soft")).unwrap();
    fs::hard_link(&shared, sandbox.path("in/hard")).unwrap();
    for (name, expected) in [("soft", "++"), ("hard", "+++")] {
        tool(&sandbox, CLASSES, &format!("count,{name}")).succeeds();
        assert_eq!(sandbox.text("shared"), expected);
    }
}

#[test]
fn an_edit_that_the_program_never_saw_is_not_overwritten() {
    let sandbox = installed();
    sandbox.write("in/n", "old");
    let running = Waiting::start(tool(&sandbox, CLASSES, "wait count,n"));
    sandbox.write("in/n", "edited");
    assert_eq!([text(kept(&running.finish(), "in/n")), sandbox.text("in/n")], ["old+", "edited"]);

    let sandbox = installed();
    sandbox.write("home/lib/n", "old");
    let running = Waiting::start(tool(&sandbox, JAR, "replace,n,first wait replace,n,second"));
    sandbox.write("home/lib/n", "edited");
    let stderr = running.finish();
    // Which of the two is kept aside depends on whether the file system's clock has ticked in between.
    let mut versions = [sandbox.text("home/lib/n"), text(&found_in_cache(&sandbox, "*/kept-*/n")[0])];
    versions.sort();
    assert!(stderr.contains("home/lib/n: the program"), "{stderr}");
    assert_eq!(versions, ["edited", "second"]);
}

#[test]
fn a_second_start_leaves_the_edits_of_a_running_program() {
    let sandbox = installed();
    sandbox.write("in/n", "+");
    sandbox.write("in/other", "old");
    let running = Waiting::start(tool(&sandbox, CLASSES, "count,n wait"));
    let count = || tool(&sandbox, CLASSES, "count,n");
    assert_eq!(count().succeeds().stderr_has("in/n: this and any other saved files stay in the cache").stdout, "+++");
    sandbox.write("in/other", "new");
    count().exits_with(1).stderr_has("still running").stderr_has("in/other has changed");
    running.finish();
    assert_eq!(sandbox.text("in/n"), "+++");
}

#[test]
fn a_second_start_leaves_the_links_of_a_running_program() {
    let sandbox = installed();
    let running = Waiting::start(tool(&sandbox, JAR, "link,current,v2 wait"));
    sandbox.write("home/lib/v2", "two");
    assert_eq!(tool(&sandbox, JAR, "count,current").succeeds().stdout, "two+");
    running.finish();
    assert_eq!(sandbox.text("home/lib/current"), "two+");
}

#[test]
fn the_files_of_a_killed_run_arrive_at_the_next_start_under_any_rules() {
    let sandbox = installed();
    sandbox.write("in/edited", "+");
    Waiting::start(tool(&sandbox, CLASSES, "count,edited count,new wait")).kill(&sandbox);
    assert!(!sandbox.path("in/new").exists());
    let next = exec(&sandbox, "--log a.**", CLASSES).words("count,edited count,new");
    assert_eq!(next.succeeds().stdout, "+++++");
}

#[test]
fn a_cache_cleaner_costs_no_file() {
    let sandbox = installed();
    sandbox.write("home/lib/n", "+");
    let clean = |pattern| fs::remove_file(&found_in_cache(&sandbox, pattern)[0]).unwrap();
    tool(&sandbox, JAR, "").succeeds();
    clean("*/lib/n");
    assert_eq!(tool(&sandbox, JAR, "count,n").succeeds().stdout, "++");

    let running = Waiting::start(tool(&sandbox, JAR, "count,new wait"));
    clean("*/.classweave-files");
    assert!(running.finish().contains("part of the cache was deleted"));
    assert_eq!(text(&found_in_cache(&sandbox, "*/kept-*/new")[0]), "+");
    assert_eq!(tool(&sandbox, JAR, "count,n").succeeds().stdout, "+++");
}

/// Root may write to any directory, unless it gives up that power.
fn bound_by_permissions(sandbox: &Sandbox, tool: Process) -> Process {
    if Process::new("id").arg("-u").succeeds().stdout.trim() != "0" {
        return tool;
    }
    let tool = tool.into_command();
    let limited = Process::new("setpriv").words("--inh-caps=-all --bounding-set=-dac_override,-dac_read_search");
    limited.current_dir(sandbox.root()).arg(tool.get_program()).args(tool.get_args())
}

#[test]
fn a_read_only_directory_arrives_or_is_kept() {
    let elsewhere = tempfile::tempdir_in(if cfg!(target_os = "linux") { "/dev/shm" } else { "/tmp" }).unwrap();
    for is_elsewhere in [false, true] {
        let sandbox = installed();
        if is_elsewhere {
            symlink(elsewhere.path(), sandbox.path("the cache")).unwrap();
        }
        sandbox.write("far/n", "old");
        let run = |steps| bound_by_permissions(&sandbox, tool(&sandbox, JAR, steps)).succeeds();
        let output = run("count,a/b/n read-only,a/b read-only,a count,../../far/n read-only,../../far count,z");
        let kept = kept(&output.stderr, "far");
        assert_eq!(run("count,a/b/n count,z").stdout, "++++");
        assert_eq!(text(kept.join("n")), "+");
        for folder in [sandbox.path("home/lib/a"), sandbox.path("home/lib/a/b"), kept] {
            assert_eq!(folder.metadata().unwrap().permissions().mode() & 0o777, 0o555);
            fs::set_permissions(folder, fs::Permissions::from_mode(0o755)).unwrap();
        }
    }
}

#[test]
fn a_file_that_is_moved_onto_itself_is_restored_or_reported() {
    let sandbox = installed();
    let real = sandbox.write("home/lib/conf", "old").canonicalize().unwrap();
    let step = format!("move,conf,{}", real.display());
    let output = tool(&sandbox, JAR, "count,conf").arg(&step).succeeds().stderr_has("has been restored");
    assert_eq!((output.stderr.lines().count(), text(&real)), (1, "old+".to_owned()));

    Waiting::start(tool(&sandbox, JAR, "").arg(&step).arg("wait")).kill(&sandbox);
    tool(&sandbox, JAR, "").succeeds().stderr_has("it is now a link to itself");
}

#[test]
fn a_running_program_is_known_after_a_cache_cleaner_took_its_file() {
    let sandbox = installed();
    sandbox.write("in/n", "+");
    let running = Waiting::start(tool(&sandbox, CLASSES, "wait count,n"));
    fs::remove_file(&found_in_cache(&sandbox, "*/users/*")[0]).unwrap();
    tool(&sandbox, CLASSES, "").succeeds();
    running.finish();
    assert_eq!(sandbox.text("in/n"), "++");
}

#[test]
fn a_directory_that_is_made_afresh_arrives_once_the_old_one_has_gone() {
    let sandbox = installed();
    sandbox.write("home/lib/out/old", "");
    let output = tool(&sandbox, JAR, "delete,out count,out/new").succeeds();
    assert_eq!(text(kept(&output.stderr, "lib/out").join("new")), "+");
    fs::remove_dir_all(sandbox.path("home/lib/out")).unwrap();
    tool(&sandbox, JAR, "count,out/new").succeeds();
    assert_eq!(sandbox.text("home/lib/out/new"), "+");
}
