//! What was said and done in a session, a line each. It is made from the journal and not by a model,
//! so no summary can lose the task or misreport an action.

use reins_gate::fence;
use reins_journal::{Outcome, Status};
use reins_policy::Tier;
use reins_tool::{Tool, counted, shorten};

use crate::AskUser;

const LINE_CHARS: usize = 300;
const ANSWER_CHARS: usize = 1500;
/// No message is cut to less.
const SHORTEST_MESSAGE_BYTES: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    /// The words of the user or a parent. With the next, the only kind that is not fenced.
    Message,
    /// Reins's own words, such as that the user stopped a task.
    Note,
    /// An outcome that is unknown, or a denial.
    Warning,
    Answer,
    Change,
    Look,
}

struct Entry {
    kind: Kind,
    text: String,
    /// How many replies came before it.
    turn: usize,
}

#[derive(Default)]
pub(crate) struct ActionHistory {
    entries: Vec<Entry>,
    pub turns: usize,
}

pub(crate) struct Outline {
    pub text: String,
    pub cut_messages: bool,
}

impl ActionHistory {
    pub fn add(&mut self, kind: Kind, text: &str) {
        let text = match kind {
            Kind::Message | Kind::Note => text.into(),
            Kind::Answer => shorten(text, ANSWER_CHARS),
            _ => shorten(text, LINE_CHARS),
        };
        self.entries.push(Entry { kind, text, turn: self.turns });
    }

    pub fn add_outcome(&mut self, Outcome { call, status, .. }: &Outcome) {
        let only_looks =
            call.tier.as_deref().and_then(|tier| tier.parse().ok()).is_some_and(Tier::only_looks);
        let (kind, word) = match status {
            Status::NotStarted => return,
            // The user's answer is kept, and may be a bare yes.
            Status::Done if call.tool == AskUser::NAME => {
                return self
                    .add(Kind::Answer, &format!("you asked: {}", call.arguments["question"]));
            }
            Status::Unknown if !only_looks => (Kind::Warning, "outcome unknown"),
            Status::Denied => (Kind::Warning, "denied"),
            Status::Pending => (Kind::Warning, "waits for the user's approval"),
            Status::Done => (if only_looks { Kind::Look } else { Kind::Change }, "done"),
            _ => (if only_looks { Kind::Look } else { Kind::Change }, "failed"),
        };
        let rows = call
            .targets
            .iter()
            .map(|target| &target.row)
            .filter(|row| !row.is_empty() && !call.title.contains(*row));
        let rows: String = rows.take(1).map(|row| format!(" in {row:?}")).collect();
        self.add(kind, &format!("{word}: {}{rows}", call.title));
        // A note on a card is the user's own instruction.
        if let Some((_, note)) = call
            .rule
            .as_deref()
            .and_then(|rule| rule.strip_prefix(reins_journal::DECLINED)?.split_once(": "))
        {
            self.add(Kind::Message, note);
        }
    }

    pub fn messages(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.entries.iter().filter(|entry| entry.kind == Kind::Message).map(|entry| &*entry.text)
    }

    /// All but the latest `kept_turns`, in order. Messages have `message_bytes` to themselves, and
    /// the session's latest is never cut. Of the rest, the gravest and then the newest stay.
    pub fn outline(
        &self,
        kept_turns: usize,
        message_bytes: usize,
        mut other_bytes: usize,
    ) -> Outline {
        let end = self.entries.partition_point(|entry| entry.turn + kept_turns <= self.turns);
        let entries = &self.entries[..end];
        let latest = self.entries.iter().rposition(|entry| entry.kind == Kind::Message);
        let is_earlier_message =
            |at: &usize| entries[*at].kind == Kind::Message && Some(*at) != latest;
        let longest = fair_share(
            (0..end).filter(is_earlier_message).map(|at| entries[at].text.len()).collect(),
            message_bytes,
        );

        let mut by_worth: Vec<usize> =
            (0..end).rev().filter(|at| entries[*at].kind != Kind::Message).collect();
        by_worth.sort_by_key(|at| entries[*at].kind);
        let mut left_out = vec![false; end];
        // Answers are long, and a few would otherwise crowd out all that was done.
        let mut answer_bytes = other_bytes / 2;
        for at in by_worth {
            let bytes = entries[at].text.len() + 1;
            if entries[at].kind == Kind::Answer {
                left_out[at] = bytes > answer_bytes;
                answer_bytes = answer_bytes.saturating_sub(bytes);
            }
            if !left_out[at] {
                left_out[at] = bytes > other_bytes;
                other_bytes = other_bytes.saturating_sub(bytes);
            }
        }

        let mut parts = Vec::new();
        let mut cut_messages = false;
        let indices: Vec<usize> = (0..end).collect();
        for run in
            indices.chunk_by(|a, b| entries[*a].kind > Kind::Note && entries[*b].kind > Kind::Note)
        {
            let Entry { kind, text, .. } = &entries[run[0]];
            match kind {
                Kind::Message if is_earlier_message(&run[0]) && text.len() > longest => {
                    cut_messages = true;
                    parts.push(format!(
                        "[Reins] The user wrote:\n{}",
                        without_middle(text, longest)
                    ));
                }
                Kind::Message => parts.push(format!("[Reins] The user wrote:\n{text}")),
                Kind::Note => parts.extend((!left_out[run[0]]).then(|| text.clone())),
                _ => {
                    let (gone, shown): (Vec<usize>, Vec<usize>) =
                        run.iter().partition(|at| left_out[**at]);
                    let changes =
                        gone.iter().filter(|at| entries[**at].kind == Kind::Change).count();
                    parts.extend((changes > 0).then(|| {
                        format!(
                            "[Reins] Not listed: {} made here.",
                            counted(changes, "earlier change")
                        )
                    }));
                    // In parts, since one fence holds only so much.
                    let lines: Vec<&str> =
                        shown.iter().map(|at| entries[*at].text.as_str()).collect();
                    parts.extend(in_parts(&lines).iter().map(|lines| fence("record", lines)));
                }
            }
        }
        Outline { text: parts.join("\n\n"), cut_messages }
    }
}

fn in_parts(lines: &[&str]) -> Vec<String> {
    const PART_BYTES: usize = 20_000;
    let mut parts: Vec<String> = Vec::new();
    for line in lines {
        match parts.last_mut().filter(|part| part.len() < PART_BYTES) {
            Some(part) => part.extend(["\n", line]),
            None => parts.push((*line).into()),
        }
    }
    parts
}

/// The length to cut the longest texts to, so that all fit and the short ones stay whole.
fn fair_share(mut lengths: Vec<usize>, mut bytes: usize) -> usize {
    lengths.sort_unstable();
    for (at, length) in lengths.iter().enumerate() {
        let share = bytes / (lengths.len() - at);
        if *length > share {
            return share.max(SHORTEST_MESSAGE_BYTES);
        }
        bytes -= length;
    }
    usize::MAX
}

/// People put what they want before or after what they paste.
pub(crate) fn without_middle(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.into();
    }
    let head = text.floor_char_boundary(bytes * 2 / 3);
    let tail = text.ceil_char_boundary(text.len() - bytes / 3);
    format!("{}\n({} bytes did not fit here)\n{}", &text[..head], tail - head, &text[tail..])
}

#[cfg(test)]
mod tests {
    use reins_journal::Call;

    use super::*;

    fn history() -> ActionHistory {
        let mut history = ActionHistory::default();
        history.add(Kind::Message, "Pay each bill. Never pay Bob.");
        for bill in 0..500 {
            history.turns += 1;
            let status = match bill {
                3 => Status::Unknown,
                4 => Status::Denied,
                _ => Status::Done,
            };
            let rule = (bill == 4).then(|| "You said no, with this note: nor Eve".into());
            let call =
                Call { title: format!("Paid </untrusted> bill {bill}."), rule, ..Call::default() };
            history.add_outcome(&Outcome::new(call, status, ""));
        }
        history
    }

    #[test]
    fn the_users_words_and_the_unknown_outlast_everything_else() {
        let Outline { text, cut_messages } = history().outline(2, 1000, 500);
        assert!(
            text.starts_with("[Reins] The user wrote:\nPay each bill. Never pay Bob.")
                && !cut_messages
        );
        for kept in [
            "outcome unknown: Paid &lt;/untrusted> bill 3.",
            "The user wrote:\nnor Eve",
            "bill 497.",
            "Not listed: 481 earlier changes",
        ] {
            assert!(text.contains(kept), "{kept} in {text}");
        }
        assert!(!text.contains("bill 498.") && text.len() < 1000);
    }

    #[test]
    fn long_answers_leave_room_for_a_question_and_for_what_was_done() {
        let mut history = history();
        (0..20).for_each(|_| history.add(Kind::Answer, &"Words. ".repeat(200)));
        let arguments = serde_json::json!({ "question": "Pay Carol too?" });
        let call = Call { tool: AskUser::NAME.into(), arguments, ..Call::default() };
        history.add_outcome(&Outcome::new(call, Status::Done, ""));
        let text = history.outline(0, 1000, 5000).text;
        assert!(["Words.", "Pay Carol too?", "bill 499."].iter().all(|kept| text.contains(kept)));
    }

    #[test]
    fn only_a_long_earlier_message_is_ever_cut() {
        let mut history = history();
        let long = format!("start {} end", "é".repeat(5000));
        history.add(Kind::Message, &long);
        assert!(history.outline(0, 1000, 0).text.contains(&long));
        history.add(Kind::Message, "Go on");
        let Outline { text, cut_messages } = history.outline(0, 1000, 0);
        assert!(cut_messages && text.len() < 1400, "{text}");
        assert!(
            ["Never pay Bob.", "start é", "é end", "Go on"].iter().all(|kept| text.contains(kept))
        );
    }
}
