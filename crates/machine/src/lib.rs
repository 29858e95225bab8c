//! This computer's screen, keyboard, mouse, accessibility tree and apps. It makes no decisions.

mod fault;
mod hands;
mod screen;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "native/mod.rs")]
mod system;

use std::{path::Path, sync::Arc, time::Duration};

use reins_desktop::{
    Access, Display, Elements, Hands, Machine, Pixels, Point, Program, Result, Scope, Window,
};
use screen::Screen;
pub use system::{KeyWatch, can_keep_aside, keep_aside};

pub struct ThisMachine {
    screen: Box<dyn Screen>,
    tree: Arc<system::Tree>,
}

impl Default for ThisMachine {
    fn default() -> Self {
        let (screen, tree) = system::choose();
        Self { screen, tree }
    }
}

impl Machine for ThisMachine {
    fn displays(&self) -> Result<Vec<Display>> {
        self.screen.displays()
    }

    fn capture(&self, display: &Display) -> Result<Pixels> {
        self.screen.capture(display)
    }

    fn windows(&self) -> Result<Vec<Window>> {
        self.screen.windows()
    }

    fn hides_menus(&self) -> bool {
        self.screen.hides_menus()
    }

    fn hides_places(&self) -> bool {
        self.screen.hides_places()
    }

    fn may_show_pointer(&self) -> bool {
        self.screen.may_show_pointer()
    }

    fn access(&self) -> Access {
        self.screen.access()
    }

    fn request_access(&self) -> Result<()> {
        self.screen.request_access()
    }

    fn would_hit(&self, point: Point, window: &Window) -> bool {
        self.screen.would_hit(point, window)
    }

    fn focused(&self) -> Result<Option<Window>> {
        self.screen.focused()
    }

    fn focus(&self, window: &Window) -> Result<()> {
        self.screen.focus(window)
    }

    fn hands(&self) -> Result<Box<dyn Hands>> {
        self.screen.hands()
    }

    fn prove_input(&self) -> Option<Result<()>> {
        self.screen.prove_input()
    }

    fn elements(&self, window: &Window, scope: Scope, patience: Duration) -> Result<Elements> {
        self.tree.read(window, scope, patience)
    }

    fn insert_text(&self, window: &Window, text: &str) -> Result<bool> {
        self.tree.insert_text(window, text)
    }

    fn inspectable_apps(&self) -> Result<usize> {
        self.tree.count_apps()
    }

    fn programs(&self) -> Vec<Program> {
        system::programs()
    }

    fn program_for(&self, file: &Path) -> Option<Program> {
        system::program_for(file)
    }

    fn start(&self, program: &Program, file: Option<&Path>) -> Result<()> {
        system::start(program, file)
    }
}
