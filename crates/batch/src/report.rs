//! One report for all the steps: what each did, and the page as the last one left it.

use reins_gate::{Setback, unfence};
use reins_journal::{Outcome, Status};
use reins_page::{Changes, Done, Element, Node, Pending, Report, Trouble};
use reins_tool::{ErrorKind, Output, ToolError};

pub(crate) enum Ending {
    Whole,
    /// The last outcome says why.
    NotDone,
    Surprised(Setback),
    Stopped,
    Interrupted,
}

/// "Steps 3 to 5 did not run."
fn rest(taken: usize, of: usize) -> String {
    match of - taken {
        0 => String::new(),
        1 => format!(" Step {of} did not run."),
        _ => format!(" Steps {} to {of} did not run.", taken + 1),
    }
}

fn headline(outcomes: &[Outcome], of: usize, ending: &Ending) -> String {
    let taken = outcomes.len();
    let done = outcomes.iter().filter(|outcome| outcome.status == Status::Done).count();
    let cause = match (ending, outcomes.last().map(|last| last.status)) {
        (Ending::Whole, _) => String::new(),
        (Ending::Surprised(setback), _) => format!(" Step {taken} was taken, and {setback}."),
        (Ending::NotDone, Some(Status::Unknown)) => {
            format!(" Step {taken} may or may not have been done.")
        }
        (Ending::NotDone, Some(Status::Failed)) => format!(" Step {taken} failed."),
        (Ending::NotDone, _) => format!(" Step {taken} was not done."),
        (Ending::Stopped, _) => " The run was stopped.".into(),
        (Ending::Interrupted, _) => " The user sent a new message.".into(),
    };
    format!("Did {done} of {of} steps.{cause}{}", rest(taken, of))
}

/// A step that was there to look is shown whole, whatever follows it.
fn is_read(outcome: &Outcome) -> bool {
    ["browser.get_content", "browser.extract"].contains(&outcome.call.tool.as_str())
}

/// Takes out of each report what a later step has outdated.
fn reports(outcomes: &[Outcome]) -> Vec<Option<Report>> {
    let mut reports: Vec<_> = outcomes.iter().map(|it| it.report.as_deref().cloned()).collect();
    let is_arrival = |index: &usize| {
        let seen = reports[*index].as_ref().map(|report| &report.seen);
        let is_page = seen.is_some_and(|seen| seen.page.is_some() && !seen.outline.is_empty());
        is_page && !is_read(&outcomes[*index])
    };
    let arrival = (0..outcomes.len()).rfind(is_arrival).unwrap_or_default();
    // A caller that reads what it wants at the end needs no other view of the page.
    let shown_from =
        match outcomes.last().is_some_and(|it| is_read(it) && it.status == Status::Done) {
            true => outcomes.len(),
            false => arrival,
        };
    let last = outcomes.len().saturating_sub(1);
    for (index, report) in reports.iter_mut().enumerate() {
        let Some(Report { seen, .. }) = report.as_mut().filter(|_| index < last) else { continue };
        seen.pending.retain(|pending| matches!(pending, Pending::Request(it) if it.is_write()));
        seen.dialog = None;
        if index < shown_from && !is_read(&outcomes[index]) {
            (seen.outline, seen.changes, seen.console) = Default::default();
            seen.requests.retain(|request| request.is_write());
        }
    }
    let mut changes: Vec<&mut Changes> =
        reports.iter_mut().flatten().flat_map(|report| &mut report.seen.changes).collect();
    cancel_out(&mut changes);
    reports
}

/// A menu that one step opened and a later one closed is no change.
fn cancel_out(changes: &mut [&mut Changes]) {
    let plain = |node: &Node| match node {
        Node::Element(Element { role, name, .. }) => {
            Node::Element(Element { role: role.clone(), name: name.clone(), ..Element::default() })
        }
        node => node.clone(),
    };
    for index in 1..changes.len() {
        let (earlier, [now, ..]) = changes.split_at_mut(index) else { continue };
        let frame = now.frame.clone();
        now.removed.retain(|gone| {
            let mut earlier = earlier.iter_mut().rev().filter(|it| it.frame == frame);
            !earlier.any(|Changes { added, .. }| {
                // Of two lines that look the same, there is no telling which one has gone.
                let alike: Vec<_> =
                    (0..added.len()).filter(|at| plain(&added[*at]) == plain(gone)).collect();
                alike.first().filter(|_| alike.len() == 1).map(|only| added.remove(*only)).is_some()
            })
        });
    }
}

fn step(number: usize, outcome: &Outcome, report: Option<&Report>, is_last: bool) -> String {
    let lines = match report {
        Some(report) if is_last => report.to_string(),
        Some(report) => report.lines().join("\n"),
        None if is_fenced(outcome) => unfence(&outcome.text),
        None => outcome.call.title.clone(),
    };
    format!("{number}. {}", if lines.is_empty() { &outcome.call.title } else { &lines })
}

/// Any other text is the gate's own, and may hold a note of the user's.
fn is_fenced(outcome: &Outcome) -> bool {
    !matches!(outcome.status, Status::Denied | Status::Pending)
}

pub(crate) fn tell(outcomes: &[Outcome], of: usize, ending: Ending) -> Result<Output, ToolError> {
    let headline = headline(outcomes, of, &ending);
    let reports = reports(outcomes);
    let steps = outcomes.iter().zip(&reports).enumerate().map(|(index, (outcome, report))| {
        step(index + 1, outcome, report.as_ref(), index + 1 == outcomes.len())
    });
    let text = [headline.clone()].into_iter().chain(steps).collect::<Vec<_>>().join("\n");
    let last = outcomes.last();
    if matches!(ending, Ending::Whole) {
        // Calls that follow the batch are judged by its last step.
        let surprise = last.and_then(|it| it.report.as_ref()).filter(|it| it.surprise().is_some());
        return Ok(Output { report: surprise.cloned(), ..text.into() });
    }
    let trouble = Some(Trouble::new(headline, ""));
    Err(ToolError {
        kind: match last.map(|last| last.status) {
            Some(Status::Unknown) => ErrorKind::Lost,
            _ => ErrorKind::Refused,
        },
        message: text,
        refused_host: last.and_then(|last| last.refused_host.clone()),
        afterword: last.filter(|last| !is_fenced(last)).map(|last| last.text.as_str().into()),
        report: Some(Report { done: vec![Done::CutShort], trouble, ..Report::default() }.into()),
    })
}
