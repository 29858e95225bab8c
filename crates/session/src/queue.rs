//! Which subagents of this process may run now. The rest wait, in the order that they came.

use tokio::sync::watch;

#[derive(Default)]
pub(crate) struct Queue(watch::Sender<Vec<Ticket>>);

pub(crate) struct Ticket {
    id: String,
    pane: String,
    per_pane: usize,
    per_process: usize,
    is_admitted: bool,
}

/// Leaves the queue when it is dropped.
pub(crate) struct QueuePlace {
    queue: watch::Sender<Vec<Ticket>>,
    id: String,
}

impl Queue {
    pub fn join(&self, pane: &str, per_pane: u32, per_process: u32) -> QueuePlace {
        let place = QueuePlace { queue: self.0.clone(), id: reins_host::new_id() };
        self.0.send_modify(|tickets| {
            tickets.push(Ticket {
                id: place.id.clone(),
                pane: pane.into(),
                per_pane: per_pane as usize,
                per_process: per_process as usize,
                is_admitted: false,
            });
            admit(tickets);
        });
        place
    }
}

/// A pane that is at its own limit does not hold up the others.
fn admit(tickets: &mut [Ticket]) {
    for index in 0..tickets.len() {
        let ticket = &tickets[index];
        let running = || tickets.iter().filter(|other| other.is_admitted);
        let fits = running().count() < ticket.per_process
            && running().filter(|other| other.pane == ticket.pane).count() < ticket.per_pane;
        tickets[index].is_admitted |= fits;
    }
}

impl QueuePlace {
    pub fn is_admitted(&self) -> bool {
        self.is_admitted_in(&self.queue.borrow())
    }

    pub async fn admitted(&self) {
        let _ = self.queue.subscribe().wait_for(|tickets| self.is_admitted_in(tickets)).await;
    }

    pub fn leave(&self) {
        self.queue.send_modify(|tickets| {
            tickets.retain(|ticket| ticket.id != self.id);
            admit(tickets);
        });
    }

    fn is_admitted_in(&self, tickets: &[Ticket]) -> bool {
        tickets.iter().all(|ticket| ticket.id != self.id || ticket.is_admitted)
    }
}

impl Drop for QueuePlace {
    fn drop(&mut self) {
        self.leave();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_limits_hold_and_the_longest_waiting_goes_first() {
        let queue = Queue::default();
        let mut places: Vec<QueuePlace> =
            "aaabbb".chars().map(|pane| queue.join(&pane.to_string(), 2, 3)).collect();
        let admitted = |places: &[QueuePlace]| {
            places.iter().map(|place| u8::from(place.is_admitted())).collect::<Vec<_>>()
        };
        assert_eq!(admitted(&places), [1, 1, 0, 1, 0, 0]);
        places.remove(3);
        assert_eq!(admitted(&places), [1, 1, 0, 1, 0]);
        places.remove(0);
        assert_eq!(admitted(&places), [1, 1, 1, 0]);
        places.remove(0);
        assert_eq!(admitted(&places), [1, 1, 1]);
    }
}
