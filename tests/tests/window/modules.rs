//! A file of several modules: one is on screen, and problems, searches and functions reach into the others.

use egui::{Key, Modifiers};

use crate::harness::Window;

const THREE: &str = r#"func.func @first() {
  %0 = "tf.Abs"() : () -> f32
  return
}
// -----
func.func @second() {
  %1 = "tf.Neg"() : () -> ]
  return
}
// -----
func.func @third() {
  %2 = "tf.Abs"() : () -> f32
  %3 = "tf.Neg"(%nowhere) : (f32) -> f32
  return
}
"#;

fn shown(window: &Window) -> &str {
    window.document().module().functions().next().unwrap().symbol_name().unwrap()
}

#[test]
fn each_can_be_chosen() {
    let mut window = Window::with_text(THREE);
    window.click("Choose a module");
    window.click("3");
    assert_eq!(shown(&window), "third");
    window.key(Modifiers::NONE, Key::PageUp);
    assert_eq!(shown(&window), "second");
}

#[test]
fn a_function_is_found_in_any_and_the_list_opens_at_the_one_on_screen() {
    let modules: Vec<_> = (1..=100).map(|number| format!("func.func private @f{number}()\n")).collect();
    let mut window = Window::with_text(&modules.join("// -----\n"));
    window.key(Modifiers::COMMAND, Key::G);
    window.type_text("f90");
    window.key(Modifiers::NONE, Key::Enter);
    assert_eq!(shown(&window), "f90");
    window.click("Choose a module");
    assert!(window.texts().contains(&"93  @f93".to_owned()));
}

#[test]
fn the_problems_of_all_are_listed_and_lead_there() {
    let mut window = Window::with_text(THREE);
    window.click("1 error");
    window.click("Error at line 7, @second");
    assert!(window.selected_text().starts_with("%1") && window.is_marked("Line 7:"));
    window.key(Modifiers::NONE, Key::F8);
    assert!(window.selected_text().starts_with("%3") && window.is_marked("Line 13:"));
}

#[test]
fn a_search_begins_in_the_one_on_screen_and_goes_on_through_the_others() {
    let mut window = Window::with_text(THREE);
    window.key(Modifiers::NONE, Key::PageDown);
    window.fill("Search field", "op:abs");
    window.assert_shows("2 in other modules");
    for reached in ["%2", "%0"] {
        window.key(Modifiers::NONE, Key::Enter);
        assert!(window.selected_text().starts_with(reached));
        assert_eq!(*window.canvas().look().matches, [window.op(reached).op()]);
        let function = window.canvas().screen_rect(window.op("func.func")).unwrap();
        assert!(function.center().distance(window.canvas().screen().center()) < 2.0);
    }
}
