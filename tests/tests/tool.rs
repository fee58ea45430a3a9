//! Running a program of the user's.
#![cfg(unix)]

use std::path::Path;
use std::time::Duration;

use mlirscope_core::Progress;
use mlirscope_core::tool::{Tool, ToolError, ToolRun};
use mlirscope_tests::Scratch;

fn run(line: &str, file: &str, limit: Option<Duration>, progress: &Progress) -> Result<ToolRun, ToolError> {
    line.parse::<Tool>()?.run(Path::new(file), limit, progress)
}

#[test]
fn a_name_stays_one_argument_and_nothing_in_it_is_run() {
    let name = "/a b; $(echo c) '%s'.mlir";
    let printed = |line| String::from_utf8(run(line, name, None, &Progress::default()).unwrap().out).unwrap();
    assert_eq!(printed("printf '[%b]' 'x y' $HOME"), format!("[x y][$HOME][{name}]"));
    assert_eq!(printed("printf [%b] --input=%s last"), format!("[--input={name}][last]"));
    let tool: Tool = "opt --pass=a,b 'c d'".parse().unwrap();
    assert_eq!(tool.line_for(Path::new("a;b.mlir")), "opt --pass=a,b 'c d' 'a;b.mlir'");
}

#[test]
fn both_streams_and_the_status_come_back() {
    let done = run("sh -c 'head -c 300000 /dev/zero; echo bad >&2; exit 3'", "f", None, &Progress::default()).unwrap();
    assert_eq!((done.status.code(), done.out.len(), &*done.err), (Some(3), 300_000, "bad\n"));
}

#[test]
fn a_line_that_cannot_be_run_says_why() {
    let refusal = |line| run(line, "f", None, &Progress::default()).unwrap_err().to_string();
    assert!(refusal(" ").contains("empty"));
    assert!(refusal("opt 'a").contains("quote"));
    assert!(refusal("opt %s | FileCheck %s").contains("without a shell"));
    assert!(refusal("no-such-program-at-all").contains("cannot run no-such-program-at-all"));
}

#[test]
fn a_program_that_hangs_is_stopped_by_the_limit_and_by_cancelling() {
    let hung = run("sh -c 'sleep 100'", "f", Some(Duration::from_millis(50)), &Progress::default());
    assert!(matches!(hung, Err(ToolError::PastTimeLimit { .. })));

    let scratch = Scratch::default();
    let mark = scratch.path("started");
    let progress = Progress::default();
    std::thread::scope(|scope| {
        let running = scope.spawn(|| run("sh -c 'touch \"$0\"; sleep 100'", &mark, None, &progress));
        while !Path::new(&mark).exists() {
            std::thread::sleep(Duration::from_millis(5));
        }
        progress.cancel();
        assert!(matches!(running.join().unwrap(), Err(ToolError::Cancelled(_))));
    });
}
