//! The Passes menu, and its keys.

use eframe::egui::{Key, Modifiers};

use super::stage::DiffMode;
use super::{BISECT, OpenDump, TEXT, Timeline};
use crate::window::context::command::{Menu, UiCommand};
use crate::window::context::document::Document;
use crate::window::context::host::Host;

fn command(title: &str, action: impl Fn(&mut OpenDump, &mut Document, &mut Host) + 'static) -> UiCommand {
    UiCommand::new(Menu::Passes, title, move |timeline: &mut Timeline, document, host| {
        timeline.open.iter_mut().for_each(|open| action(open, document, host));
        host.ctx.request_repaint();
    })
}

pub(super) fn all(timeline: &Timeline, document: &Document) -> Vec<UiCommand> {
    let Some(open) = &timeline.open else {
        let ask = |timeline: &mut Timeline, _: &mut Document, host: &mut Host| {
            timeline.other_file = Some(host.ask_for_file("Diff with"));
        };
        return vec![
            UiCommand::new(Menu::Passes, "Diff with a file…", ask).enabled(!document.origin.files().is_empty()),
        ];
    };
    let plain = Modifiers::NONE;
    let has_changes = open.stage.has_changes();
    let mut commands = vec![
        command("Next pass", |open, _, _| open.step(true)).key(plain, Key::CloseBracket).key(plain, Key::Period),
        command("Previous pass", |open, _, _| open.step(false)).key(plain, Key::OpenBracket).key(plain, Key::Comma),
        command("First pass", |open, _, _| open.go(open.program().start, None)).key(plain, Key::Home),
        command("Last pass", |open, _, _| open.go(open.program().end - 1, None)).key(plain, Key::End),
        command("Hide passes that changed nothing", |open, _, _| open.hides_unchanged ^= true)
            .checked(open.hides_unchanged),
        command("Next change", |open, document, _| open.step_change(true, document))
            .key(plain, Key::N)
            .enabled(has_changes)
            .separated(),
        command("Previous change", |open, document, _| open.step_change(false, document))
            .key(plain, Key::P)
            .enabled(has_changes),
        command("Compare others with this snapshot", |open, _, _| open.pin(open.wanted.at))
            .checked(open.wanted.base == Some(open.wanted.at)),
    ];
    for (mode, key) in DiffMode::ALL.into_iter().zip([Key::Num1, Key::Num2, Key::Num3]) {
        let show = command(mode.title(), move |open, document, host| open.set_mode(mode, document, host));
        let show = show.key(plain, key).checked(open.wanted.mode == mode);
        commands.push(if mode == DiffMode::Snapshot { show.separated() } else { show });
    }
    commands.extend([
        command("Show the text diff", |_, _, host| host.show_pane(TEXT.id)).key(plain, Key::Num4),
        command("Fold unchanged ops", |open, _, _| open.wanted.folds = Some(!open.stage.is_folded))
            .checked(open.stage.is_folded),
        command("Bisect", |open, document, host| open.bisect(document, host)).key(plain, Key::B).separated(),
        command("Bisect settings", |_, _, host| host.show_pane(BISECT.id)),
        command("Reduce to a reproducer", |open, document, host| open.reduce(document, host))
            .enabled(open.bisector.found().is_some_and(|found| found.culprit.is_some())),
    ]);
    commands
}
