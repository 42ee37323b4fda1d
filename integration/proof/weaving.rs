//! The ways in which a subject is woven, and the evidence that each took effect.

use serde_json::json;

use crate::support::{Profile, Sandbox};

pub const LOG: &str = "log = { args = true, result = true }";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weaving {
    Time,
    Log,
    Hooks,
    Frames,
}

impl Weaving {
    pub const ALL: [Self; 4] = [Self::Time, Self::Log, Self::Hooks, Self::Frames];

    /// `hot` selects the methods that are called so often that their lines would take many minutes to print.
    pub fn rules(self, hot: &[String]) -> String {
        match self {
            Self::Time => "[[rule]]\nmethod = '**'\ntime = true".to_owned(),
            Self::Log => format!("[[rule]]\nmethod = '**'\nexcept = {}\n{LOG}\ntime = true", json!(hot)),
            Self::Hooks => String::from(
                r#"
                [[rule]]
                method = "**"
                skip-if = "hook.Empty::never"
                guard = { catch = "java.util.TooManyListenersException" }
                returns = { zero = true, allow-null = true }
                before = "hook.Empty::before(args)"
                after = "hook.Empty::end(token, result, args)"
                thrown = "hook.Empty::end(token, thrown, args)"
                finally = "hook.Empty::nothing"

                [[rule]]
                method = "**::*"
                around = "hook.Empty::around"
                # These count frames on the stack, so `around` is refused for them.
                except = ["**.PrivateSecurityManagerStackTraceUtil", "**.slf4j.helpers.Util"]
                "#,
            ),
            Self::Frames => String::new(),
        }
    }

    /// What the weaving did to the run in this sandbox, as counts with their names.
    pub fn evidence(self, sandbox: &Sandbox) -> Vec<(u64, &'static str)> {
        let stderr = sandbox.read("stderr.txt");
        let count = |text| memchr::memmem::find_iter(&stderr, text).count() as u64;
        match self {
            Self::Time => {
                let methods = Profile::read(sandbox.path("profile.json")).methods;
                let calls = methods.iter().map(|method| method.calls).sum();
                vec![(methods.len() as u64, "methods timed"), (calls, "calls timed")]
            }
            Self::Log => {
                let methods = Profile::read(sandbox.path("profile.json")).methods.len() as u64;
                vec![(methods, "methods logged"), (count("] --> "), "entry lines"), (count("] <-- "), "exit lines")]
            }
            Self::Hooks => {
                let stderr = String::from_utf8_lossy(&stderr);
                let report =
                    stderr.lines().find(|line| line.starts_with("befores=")).expect("the hooks report at exit");
                let counts = Vec::from_iter(report.split(['=', ' ']).filter_map(|word| word.parse().ok()));
                let [befores, ends, arounds] = counts[..] else { panic!("{report}") };
                vec![(befores, "befores"), (ends, "ends"), (arounds, "arounds")]
            }
            Self::Frames => {
                vec![(sandbox.report()["methods"]["changed"].as_u64().unwrap(), "methods given new frames")]
            }
        }
    }
}
