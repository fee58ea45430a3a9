//! The debugger's actions, as commands and as the bar above the graph.

use eframe::egui::{self, Align, Key, Layout, Modifiers, RichText, Ui, WidgetInfo, WidgetType};
use mlirscope_core::eval::{Command as Go, NonFinite, NonFiniteKind};
use mlirscope_core::wording::grouped;

use super::Debugger;
use super::driver::RunOrder;
use super::state::RunState;
use super::wording;
use crate::window::context::command::{Menu, RUN, UiCommand};
use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::icon::Icon;
use crate::window::context::icon::IconPart::{Dot, Filled, Line};
use crate::window::widgets;
use crate::window::widgets::banner::Banner;
use crate::window::widgets::theme::UiPalette;

pub(super) const PLAY: Icon = &[Filled(&[(4.5, 3.), (13., 8.), (4.5, 13.)])];
pub(super) const BREAKPOINT: Icon = &[Dot(8., 8., 5.)];
const PAUSE: Icon =
    &[Filled(&[(4., 3.), (6.7, 3.), (6.7, 13.), (4., 13.)]), Filled(&[(9.3, 3.), (12., 3.), (12., 13.), (9.3, 13.)])];
const STOP: Icon = &[Filled(&[(4., 4.), (12., 4.), (12., 12.), (4., 12.)])];
const RESTART: Icon = &[Line(&[(4., 3.5), (4., 12.5)]), Filled(&[(12.5, 3.5), (12.5, 12.5), (5.5, 8.)])];
const ARC: &[(f32, f32)] = &[(2.5, 8.), (3.6, 5.4), (5.6, 3.8), (8., 3.3), (10.4, 3.8), (12.4, 5.4), (13.5, 8.)];
const OVER: Icon = &[Line(ARC), Line(&[(10.2, 7.6), (13.5, 8.), (14.4, 4.6)]), Dot(8., 12., 1.7)];
const BACK: Icon = &[Line(ARC), Line(&[(5.8, 7.6), (2.5, 8.), (1.6, 4.6)]), Dot(8., 12., 1.7)];
const INTO: Icon = &[Line(&[(8., 1.5), (8., 9.)]), Line(&[(4.8, 6.), (8., 9.), (11.2, 6.)]), Dot(8., 13., 1.7)];
const OUT: Icon = &[Line(&[(8., 9.5), (8., 2.)]), Line(&[(4.8, 5.), (8., 2.), (11.2, 5.)]), Dot(8., 13., 1.7)];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum DebugAction {
    Run,
    Pause,
    Back,
    Over,
    Into,
    Out,
    Restart,
    Stop,
}

impl DebugAction {
    const ALL: [Self; 8] =
        [Self::Run, Self::Pause, Self::Back, Self::Over, Self::Into, Self::Out, Self::Restart, Self::Stop];

    fn looks(self) -> (&'static str, Icon, Modifiers, Key) {
        match self {
            Self::Run => (RUN, PLAY, Modifiers::NONE, Key::F5),
            Self::Pause => ("Pause", PAUSE, Modifiers::NONE, Key::F6),
            Self::Back => ("Step back", BACK, Modifiers::SHIFT, Key::F10),
            Self::Over => ("Step over", OVER, Modifiers::NONE, Key::F10),
            Self::Into => ("Step into", INTO, Modifiers::NONE, Key::F11),
            Self::Out => ("Step out", OUT, Modifiers::SHIFT, Key::F11),
            Self::Restart => ("Restart", RESTART, Modifiers::COMMAND | Modifiers::SHIFT, Key::F5),
            Self::Stop => ("Stop", STOP, Modifiers::SHIFT, Key::F5),
        }
    }
}

/// Says that values rest on something made up, if they do.
pub(super) fn caveat(state: &RunState, ui: &mut Ui) {
    if let Some((label, details)) = &state.caveat {
        widgets::chip(ui, label, UiPalette::of(ui).warning).on_hover_text(details);
    }
}

impl Debugger {
    fn can(&self, action: DebugAction) -> bool {
        let Some(run) = &self.run else {
            return matches!(action, DebugAction::Run | DebugAction::Over | DebugAction::Into);
        };
        match action {
            DebugAction::Restart | DebugAction::Stop => true,
            DebugAction::Pause => run.is_moving(),
            _ if run.is_running_freely() => false,
            DebugAction::Run => true,
            DebugAction::Back => self.state().is_some_and(|state| state.machine.steps() > 0),
            DebugAction::Over | DebugAction::Into | DebugAction::Out => {
                !self.state().is_some_and(|state| state.is_over())
            }
        }
    }

    pub(super) fn act(&mut self, action: DebugAction, document: &mut Document, host: &mut Host) {
        let is_under_way = self.run.is_some() && !self.state().is_some_and(|state| state.is_over());
        let command = match action {
            DebugAction::Pause => return self.run.iter_mut().for_each(|run| run.pause()),
            DebugAction::Stop => return self.stop(),
            DebugAction::Run if !is_under_way => return self.start(RunOrder::Go(Go::Run), document, host),
            DebugAction::Over | DebugAction::Into if !is_under_way => {
                return self.start(RunOrder::Begin, document, host);
            }
            DebugAction::Restart => return self.start(RunOrder::Begin, document, host),
            DebugAction::Run => Go::Run,
            DebugAction::Back => Go::StepBack,
            DebugAction::Over => Go::StepOver,
            DebugAction::Into => Go::StepInto,
            DebugAction::Out => Go::StepOut,
        };
        self.order(RunOrder::Go(command), document);
    }

    pub(super) fn menu(&self, document: &Document) -> Vec<UiCommand> {
        let of_action = |action: DebugAction| {
            let (title, _, modifiers, key) = action.looks();
            let command =
                UiCommand::new(Menu::Run, title, move |me: &mut Self, document, host| me.act(action, document, host));
            let command = command.key(modifiers, key).enabled(self.can(action));
            if matches!(action, DebugAction::Back | DebugAction::Restart) { command.separated() } else { command }
        };
        let selected = document.selected_op().and_then(super::stopping_place);
        let command = |title, action: fn(&mut Self, &mut Document, &mut Host)| UiCommand::new(Menu::Run, title, action);
        let on_selected = |title, action: fn(&mut Self, _, &mut Document, &mut Host)| {
            let action = move |me: &mut Self, document: &mut Document, host: &mut Host| {
                selected.into_iter().for_each(|op| action(me, op, document, host));
            };
            UiCommand::new(Menu::Run, title, action).enabled(selected.is_some())
        };
        let others = [
            on_selected("Run to the selected op", Self::run_to).key(Modifiers::COMMAND, Key::F10).separated(),
            on_selected("Toggle breakpoint", |me, op, document, _| me.toggle_breakpoint(op, document))
                .key(Modifiers::NONE, Key::F9),
            command("Remove all breakpoints", |me, document, _| {
                me.change_breaks(document, |breaks| breaks.ops.clear())
            })
            .enabled(!self.breaks.ops.is_empty()),
            command("Break at NaN or infinity", |me, document, _| {
                me.change_breaks(document, |breaks| breaks.at_non_finite ^= true)
            })
            .checked(self.breaks.at_non_finite),
            command("Make a reproducer of the NaN", |me, document, host| me.reproduce(document, host))
                .enabled(self.non_finite_beginning().is_some()),
        ];
        DebugAction::ALL.map(of_action).into_iter().chain(others).chain(self.precision_commands()).collect()
    }

    pub(super) fn button(&mut self, action: DebugAction, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        let (title, icon, modifiers, key) = action.looks();
        let label = format!("{title} ({})", ui.ctx().format_shortcut(&egui::KeyboardShortcut::new(modifiers, key)));
        let is_main = matches!(action, DebugAction::Run | DebugAction::Pause);
        if ui.add_enabled_ui(self.can(action), |ui| widgets::icon_toggle(ui, icon, &label, is_main)).inner.clicked() {
            self.act(action, document, host);
        }
    }

    fn non_finite_beginning(&self) -> Option<&NonFinite> {
        self.state()?.beginning().filter(|it| it.kind() != NonFiniteKind::Meant)
    }

    fn reproduce(&self, document: &mut Document, host: &Host) {
        if let (Some(run), Some(runnable), Some(beginning)) = (&self.run, &self.runnable, self.non_finite_beginning()) {
            document.ask_for_reproducer(run.setup.clone().request(runnable.clone(), beginning.clone()), host);
        }
    }

    /// Under the bar: where a NaN began, or why the run stopped.
    pub(super) fn banner(&self, ui: &mut Ui, document: &mut Document, host: &Host) {
        let Some(run) = &self.run else { return };
        let Some(state) = run.state.as_ref().filter(|_| !run.is_running_freely()) else { return };
        let Some((tone, text)) = wording::status(state).0.zip(wording::trouble(state)) else { return };
        Banner { tone, text: &text, code: None }.show(ui, &mut |ui| {
            if self.non_finite_beginning().is_some()
                && ui.button("Make a reproducer").on_hover_text("These ops as a module, with a report").clicked()
            {
                self.reproduce(document, host);
            }
        });
    }

    /// The buttons, where the run is, and a slider over the steps taken so far.
    pub(super) fn bar(&mut self, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        let Some(run) = &self.run else { return };
        let is_free = run.is_running_freely();
        let furthest = run.furthest;
        let palette = UiPalette::of(ui);
        ui.spacing_mut().item_spacing.x = 2.0;
        for action in DebugAction::ALL
            .into_iter()
            .filter(|&action| action != if is_free { DebugAction::Run } else { DebugAction::Pause })
        {
            ui.add_space(if matches!(action, DebugAction::Back | DebugAction::Restart) { 8.0 } else { 0.0 });
            self.button(action, ui, document, host);
        }
        ui.spacing_mut().item_spacing.x = 8.0;
        ui.add_space(10.0);
        let Some(state) = self.state().filter(|_| !is_free).cloned() else { return drop(ui.weak("Running…")) };
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.available_width() > 480.0 {
                let mut step = self.scrubbed.unwrap_or(state.machine.steps());
                let text = RichText::new(format!("step {}", grouped(step as usize))).size(12.0).weak();
                ui.add_sized(
                    [28.0 + 8.0 * grouped(furthest as usize).len() as f32, 20.0],
                    egui::Label::new(text).extend(),
                );
                ui.spacing_mut().slider_width = 110.0;
                let slider =
                    ui.add_enabled(furthest > 0, egui::Slider::new(&mut step, 0..=furthest.max(1)).show_value(false));
                slider.widget_info(|| WidgetInfo::labeled(WidgetType::Slider, true, "Go to a step"));
                if slider.changed() {
                    self.order(RunOrder::Go(Go::GoTo(step)), document);
                }
                self.scrubbed = slider.dragged().then_some(step);
            }
            caveat(&state, ui);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let (tone, status) = wording::status(&state);
                let colour = tone.map_or(palette.text, |tone| palette.tone(tone));
                let label = egui::Label::new(RichText::new(status).size(12.5).color(colour));
                if let (true, Some(op)) = (ui.add(label.truncate().sense(egui::Sense::click())).clicked(), state.spot())
                {
                    document.reveal(op);
                }
            });
        });
    }
}
