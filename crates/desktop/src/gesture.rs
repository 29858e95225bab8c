//! The events of each action. The leash is checked before every one.

use std::time::{Duration, Instant};

use reins_tool::{ErrorKind, Permit, ToolError};

use crate::{
    Button, Chord, Computer, Hands, Key, Modifier, Point, Result, Rules, Scope, Window, WindowKind,
    aim::FOCUS_TIME, apps::own_window, input::Aim, input::Gesture, shared::Leash,
};

/// Apps ignore a press that comes with the motion, and a drop where the pointer never rested.
const DWELL: Duration = Duration::from_millis(40);
const STEP: Duration = Duration::from_millis(12);
const DRAG_STEP_PIXELS: u32 = 8;
const RESPONSE_TIME: Duration = Duration::from_secs(10);
const CROWD_TIME: Duration = Duration::from_secs(3);
const LEAVING: Duration = Duration::from_secs(1);
const PASSWORD_SEARCH_TIME: Duration = Duration::from_secs(8);
const APPEARING: Duration = Duration::from_secs(1);
/// Keys that an app has yet to handle cannot be taken back.
const BACKLOG_KEYS: usize = 32;
const FOCUS_CHECK_INTERVAL: Duration = Duration::from_millis(20);

struct Performer<'a> {
    computer: &'a Computer,
    hands: Box<dyn Hands>,
    leash: &'a Leash,
    aim: &'a Aim,
    rules: Rules,
    /// The windows from before the action. Keys never follow the focus to a newer one, which nobody has seen.
    earlier: Vec<Window>,
}

impl Gesture {
    pub fn text(&self) -> Option<&str> {
        if let Self::Type { text, .. } = self { Some(text) } else { None }
    }

    pub fn perform(
        &self,
        computer: &Computer,
        aims: &[Aim],
        leash: &Leash,
        permit: &Permit,
    ) -> Result<()> {
        let hands = computer.machine().hands()?;
        let earlier = computer.machine().windows()?;
        let rules = (computer.rules)()?;
        let mut performer = Performer { computer, hands, leash, aim: &aims[0], rules, earlier };
        performer.wait_for_free_keyboard()?;
        permit.begin_effect();
        if let Some(point) = aims[0].point {
            performer.hands.move_to(point)?;
            leash.pause(DWELL)?;
            if matches!(self, Self::Type { .. } | Self::Press(_)) {
                performer.click(Button::Left, 1)?;
            }
        }
        match self {
            Self::Move | Self::Focus => Ok(()),
            Self::Click { button, clicks, hold } => performer.hold(hold)?.click(*button, *clicks),
            Self::Drag { hold } => performer.hold(hold)?.drag(&aims[1]),
            Self::Scroll { dx, dy } => performer.scroll(*dx, *dy),
            Self::Type { text, is_exact, replaces } => {
                if *replaces {
                    let command =
                        if cfg!(target_os = "macos") { Modifier::Meta } else { Modifier::Ctrl };
                    performer
                        .press(&Chord { modifiers: [command].into(), key: Key::Character('a') })?;
                }
                if *is_exact { performer.insert(text) } else { performer.write(text) }
            }
            Self::Press(chord) => performer.press(chord),
        }
    }
}

impl Performer<'_> {
    fn hold(&mut self, modifiers: &[Modifier]) -> Result<&mut Self> {
        modifiers.iter().try_for_each(|modifier| self.hands.modifier(*modifier, true))?;
        Ok(self)
    }

    /// Just before a press: the user's hand may be on the mouse, and a window may have opened.
    fn take_aim(&mut self) -> Result<Point> {
        let is_in_reach = self.computer.is_in_reach(self.aim)?;
        let point = self.aim.point.filter(|_| is_in_reach).ok_or_else(|| {
            ToolError::refused("Another window came over the point, so the rest was not sent.")
        })?;
        self.keep_off_reins(point)?;
        self.hands.move_to(point).map(|()| point)
    }

    /// The pointer may have just left one of Reins's windows, which takes a moment to hear of it.
    fn keep_off_reins(&mut self, point: Point) -> Result<()> {
        let is_clear = || {
            let is_over = self.hands.is_over_reins();
            if is_over {
                // Otherwise the user's own move out of the window would pass for that.
                self.hands.move_to(point)?;
                self.leash.pause(DWELL)?;
            }
            Ok(!is_over)
        };
        match self.leash.wait(LEAVING, is_clear)? {
            true => Ok(()),
            false => Err(own_window()),
        }
    }

    fn click(&mut self, button: Button, clicks: u8) -> Result<()> {
        for _ in 0..clicks {
            self.take_aim()?;
            self.hands.button(button, true)?;
            self.leash.pause(STEP)?;
            self.hands.button(button, false)?;
            self.leash.pause(STEP)?;
        }
        Ok(())
    }

    fn drag(&mut self, end: &Aim) -> Result<()> {
        let (from, to) = (self.take_aim()?, end.point.expect("a drag has two points"));
        let steps = (from.x.abs_diff(to.x).max(from.y.abs_diff(to.y)) / DRAG_STEP_PIXELS)
            .clamp(8, 100) as i32;
        self.hands.button(Button::Left, true)?;
        let moved = (1..=steps).try_for_each(|step| {
            self.leash.pause(if step == 1 { DWELL } else { STEP })?;
            let along = |from: i32, to: i32| from + (to - from) * step / steps;
            self.hands.move_to(Point { x: along(from.x, to.x), y: along(from.y, to.y) })
        });
        let arrived = moved.and_then(|()| self.leash.pause(DWELL * 2)).and_then(|()| {
            match self.computer.is_in_reach(end)? || self.computer.has_followed(self.aim, end)? {
                true => self.hands.move_to(to),
                false => Err(ToolError::refused(
                    "Another window came over the end, so the drag was taken back to its start.",
                )),
            }
        });
        if let Err(stopped) = arrived {
            // Letting go here would drop the thing somewhere that nobody approved.
            return self.hands.move_to(from).and(Err(stopped));
        }
        self.hands.button(Button::Left, false)
    }

    fn scroll(&mut self, dx: i32, dy: i32) -> Result<()> {
        for step in 0..dx.abs().max(dy.abs()) {
            let one = |steps: i32| if step < steps.abs() { steps.signum() } else { 0 };
            self.wait_for_free_keyboard()?;
            self.take_aim()?;
            self.hands.scroll(one(dx), one(dy))?;
            self.leash.pause(STEP)?;
        }
        Ok(())
    }

    fn press(&mut self, chord: &Chord) -> Result<()> {
        self.await_focus()?;
        let pastes = chord.key == Key::Character('v');
        let writes = matches!(chord.key, Key::Character(_) | Key::Space) && !chord.is_command();
        if writes || pastes {
            self.refuse_password_field()?;
        }
        self.wait_for_free_keyboard()?;
        self.focused()?.ok_or_else(lost_focus)?;
        self.leash.check()?;
        self.hands.press(chord)?;
        // The key may have closed the window, which then never answers.
        self.leash.wait(FOCUS_TIME, || self.hands.has_caught_up()).map(drop)
    }

    fn write(&mut self, text: &str) -> Result<()> {
        let mut sent = 0;
        self.write_counting(text, &mut sent).map_err(|error| {
            let kind = if error.kind == ErrorKind::Lost { error.kind } else { ErrorKind::Failed };
            ToolError {
                kind,
                message: format!(
                    "{sent} of {} characters were sent. {error}",
                    text.chars().count()
                ),
                ..error
            }
        })
    }

    fn insert(&mut self, text: &str) -> Result<()> {
        let window = self.await_focus()?;
        self.refuse_password_field()?;
        let machine = self.computer.machine();
        self.leash.check()?;
        if machine.insert_text(&window, text)? {
            return Ok(());
        }
        let controls = machine.elements(&window, Scope::Controls, PASSWORD_SEARCH_TIME)?.found;
        if !controls.iter().any(|control| control.role == Some("grid") && control.has("focused")) {
            return Err(ToolError::failed(
                "What has the focus takes no text that way, so none was entered. Type it without `exact`.",
            ));
        } else if text.contains(['\n', '\t']) {
            return Err(ToolError::failed(
                "With `exact`, give the text of one cell. None was entered.",
            ));
        }
        // A cell has a field only while it is being edited, which its first key begins.
        let (first, rest) = text.split_at(text.ceil_char_boundary(1));
        self.write(first)?;
        match self
            .leash
            .wait(FOCUS_TIME, || Ok(rest.is_empty() || machine.insert_text(&window, rest)?))?
        {
            true => Ok(()),
            false => Err(ToolError::failed(
                "Only the first character was entered. Type the rest without `exact`.",
            )),
        }
    }

    fn write_counting(&mut self, text: &str, sent: &mut usize) -> Result<()> {
        let mut focused = self.await_focus()?;
        let mut fields = self.refuse_password_field()?;
        let mut checked = None::<Instant>;
        let mut may_have_moved = false;
        let (mut rest, mut handled) = (text, 0);
        while !rest.is_empty() {
            if may_have_moved || *sent - handled >= BACKLOG_KEYS {
                self.catch_up()?;
                handled = *sent;
            }
            self.wait_for_free_keyboard()?;
            // After every wait, and again after a search for password fields, which is one.
            while may_have_moved || checked.is_none_or(|time| time.elapsed() > FOCUS_CHECK_INTERVAL)
            {
                let now = self.focused()?.ok_or_else(lost_focus)?;
                checked = Some(Instant::now());
                if now.id != focused.id || may_have_moved && fields.may_meet_password {
                    (fields, checked) = (self.refuse_next_password_field(fields)?, None);
                }
                (focused, may_have_moved) = (now, false);
            }
            self.leash.check()?;
            let typed;
            (typed, rest) = rest.split_at(self.hands.type_some(rest)?);
            if typed.is_empty() {
                self.catch_up()?;
                checked = None;
            }
            *sent += typed.chars().count();
            may_have_moved = typed.ends_with(['\n', '\t']);
        }
        self.catch_up()
    }

    fn catch_up(&mut self) -> Result<()> {
        match self.leash.wait(RESPONSE_TIME, || self.hands.has_caught_up())? {
            true => Ok(()),
            false => Err(ToolError::lost("The app has stopped responding.")),
        }
    }

    fn wait_for_free_keyboard(&mut self) -> Result<()> {
        match self.leash.wait(CROWD_TIME, || Ok(!self.hands.is_crowded()?))? {
            true => Ok(()),
            false => Err(ToolError::refused(
                "A modifier key is being held down. Try again when the user has let go.",
            )),
        }
    }

    /// The focused window, if it is the approved one, or the one that the approved menu belongs to.
    fn focused(&self) -> Result<Option<Window>> {
        let Some((now, aimed)) = self.computer.machine().focused()?.zip(self.aim.window.as_ref())
        else {
            return Ok(None);
        };
        let is_another = now.id != aimed.id
            && (aimed.kind == WindowKind::Ordinary
                || self.earlier.iter().all(|earlier| earlier.id != now.id));
        Ok((!now.is_reins() && now.goes_with(aimed, &self.rules) && !is_another).then_some(now))
    }

    fn await_focus(&mut self) -> Result<Window> {
        self.leash.wait(FOCUS_TIME, || Ok(self.focused()?.is_some()))?;
        self.catch_up()?;
        self.focused()?.ok_or_else(lost_focus)
    }

    /// An app with no tree cannot be asked.
    fn refuse_password_field(&self) -> Result<Fields> {
        let window = self.focused()?.ok_or_else(lost_focus)?;
        let read = self.computer.machine().elements(&window, Scope::Controls, PASSWORD_SEARCH_TIME);
        let is_cut_short = read.as_ref().is_ok_and(|read| !read.is_whole);
        let elements = read.unwrap_or_default().found;
        let focused = || elements.iter().filter(|it| it.has("focused"));
        if focused().any(|it| it.has("password")) {
            return Err(password_field());
        } else if is_cut_short && focused().next().is_none() {
            return Err(ToolError::refused(
                "The app was too slow to tell whether a password field has the focus. Try again.",
            ));
        }
        let is_in_sheet = focused().any(|it| it.role == Some("grid"));
        Ok(Fields {
            may_meet_password: elements.iter().any(|it| it.has("password") || !is_in_sheet),
            shows_focus: focused().next().is_some(),
        })
    }

    /// A field that has just appeared takes keys before the app tells of it.
    fn refuse_next_password_field(&self, before: Fields) -> Result<Fields> {
        let mut now = before;
        self.leash.wait(APPEARING, || {
            now = self.refuse_password_field()?;
            Ok(now.shows_focus || !before.shows_focus)
        })?;
        Ok(now)
    }
}

#[derive(Clone, Copy)]
struct Fields {
    /// A Tab or an Enter could lead to a password field, which it cannot within a sheet.
    may_meet_password: bool,
    shows_focus: bool,
}

pub(crate) fn password_field() -> ToolError {
    ToolError::refused(
        "That is a password field, and Reins never types in one. Ask the user to fill it in.",
    )
}

fn lost_focus() -> ToolError {
    ToolError::failed(
        "The keyboard focus is not in the approved window, so no more keys were sent. Take a screenshot.",
    )
}
