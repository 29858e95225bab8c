//! Going through a list's pages, by scrolling and by its control for more.

use std::{
    collections::HashSet,
    hash::{BuildHasher, RandomState},
    sync::Arc,
    time::Duration,
};

use reins_page::{
    Click, Done, Extraction, ListEnd, ListSource, Observation, Pending, Report, Request,
};
use reins_tool::off_thread;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::spool::{Column, Destination, Kind, Saved, Spool};
use crate::{Fault, Result, TabCall, document::Document, page::Element};

const MOST_ROWS: usize = 500_000;
const MOST_MEGABYTES: usize = 200;
const INTERVAL: Duration = Duration::from_millis(50);
/// A page may have a timer running at all times, which brings no rows.
const TIMER_WAIT: Duration = Duration::from_millis(1500);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stretch {
    columns: Vec<Column>,
    rows: Vec<Vec<String>>,
    is_new_page: bool,
    is_cut: bool,
    has_gap: bool,
    declared: usize,
    extent: f64,
    tail: Value,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Answer {
    Rows(Stretch),
    Rewound(#[expect(dead_code, reason = "only its shape counts")] String),
}

/// What a look at the list found.
#[derive(PartialEq)]
enum Look {
    Fresh,
    Same,
    Empty,
    Absent,
}

/// Why no more is taken.
enum Halt {
    End(ListEnd),
    Fault(Fault),
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

fn broken<T>(cause: impl Into<String>) -> Result<T, Halt> {
    Err(Halt::End(ListEnd::Broken(cause.into())))
}

pub(crate) struct Collection {
    call: TabCall,
    document: Arc<Document>,
    source: ListSource,
    most_pages: usize,
    /// For each page.
    timeout: Duration,
    spool: Spool,
    pages: usize,
    /// Where the frame's script left off.
    tail: Value,
    /// Of each stretch that a click brought, and of the first.
    prints: HashSet<u64>,
    hasher: RandomState,
    /// How many rows the page says that the list has.
    declared: usize,
    extent: f64,
    /// Unknown until the list has been scrolled.
    grows_on_scroll: Option<bool>,
    seen: Observation,
}

impl Collection {
    pub fn new(
        call: TabCall,
        document: Arc<Document>,
        source: ListSource,
        most_pages: usize,
    ) -> Result<Self> {
        Ok(Self {
            spool: Spool::new(call.driver.scratch())?,
            timeout: call.remaining(),
            call,
            document,
            source,
            most_pages,
            pages: 1,
            tail: Value::Null,
            prints: HashSet::new(),
            hasher: RandomState::new(),
            declared: 0,
            extent: 0.0,
            grows_on_scroll: None,
            seen: Observation::default(),
        })
    }

    /// Whatever ends it, the rows that it has by then are saved.
    pub async fn save_to(mut self, destination: Destination) -> Result<Report> {
        let mut end = match self.take_all().await {
            Ok(()) if self.spool.rows < self.declared => {
                ListEnd::Broken(format!("The page says that it has {} rows.", self.declared))
            }
            Ok(()) => ListEnd::Reached,
            Err(Halt::End(end)) => end,
            Err(Halt::Fault(fault)) if self.spool.rows == 0 => return Err(fault),
            Err(Halt::Fault(fault)) => {
                self.seen.dialog = fault.report().seen.dialog;
                ListEnd::Broken(fault.report().note().unwrap_or_default())
            }
        };
        let Self { call, spool, pages, source, mut seen, document, timeout, .. } = self;
        let call = TabCall { deadline: Instant::now() + timeout, ..call };
        if pages > 1 && call.may_show_frame(&document) {
            seen.page = call.page(&document).await.ok();
        }
        let (rows, wanted) = (spool.rows, source.columns.clone());
        if let Err(absent) = spool.chosen(&wanted) {
            let absent = reins_page::shorten(absent, 60);
            end = ListEnd::Broken(format!("No column is called “{absent}”, so all were kept."));
        }
        call.begin_effect();
        let Saved { path, columns, sample } =
            off_thread(move || Ok(spool.save(&destination, &wanted)?)).await?;
        let list = Extraction { rows, pages, path, columns, sample, end, source };
        Ok(Report { done: vec![Done::Extracted(list.into())], trouble: None, seen })
    }

    async fn take_all(&mut self) -> Result<(), Halt> {
        if self.look("nothing").await? == Look::Absent {
            return Err(Fault::Gone.into());
        }
        loop {
            self.scroll_through().await?;
            let ListSource { selector, next, .. } = &self.source;
            match self.call.find_pager(&self.document, selector, next.as_ref()).await? {
                None => return Ok(()),
                Some((other, false)) => return Err(Halt::End(ListEnd::More(other.mention()))),
                Some((control, true)) => self.turn_page(&control).await?,
            }
        }
    }

    fn renew_time(&mut self) {
        self.call.deadline = Instant::now() + self.timeout;
    }

    fn is_full(&self) -> bool {
        self.spool.rows >= MOST_ROWS || self.spool.bytes >= MOST_MEGABYTES * 1_000_000
    }

    fn check_room(&self) -> Result<(), Halt> {
        if self.is_full() {
            return broken(format!("The limit is {MOST_ROWS} rows, or {MOST_MEGABYTES} MB."));
        }
        match self.pages >= self.most_pages {
            true => Err(Halt::End(ListEnd::PageLimit)),
            false => Ok(()),
        }
    }

    /// Takes the rows that show and are new.
    async fn look(&mut self, mut after: &'static str) -> Result<Look, Halt> {
        let is_page = after != "scroll";
        let mut look = Look::Same;
        loop {
            let request =
                json!({ "selector": self.source.selector, "tail": self.tail, "after": after });
            let mut stretch = match self.call.ask(&self.document, "stretch", request).await? {
                None => return Ok(Look::Absent),
                Some(Answer::Rows(stretch)) => stretch,
                Some(Answer::Rewound(_)) => {
                    self.call.ask::<IgnoredAny>(&self.document, "rest", ()).await?;
                    self.call.let_page_react(&self.document).await?;
                    after = "rewinding";
                    continue;
                }
            };
            self.check_headers(&stretch.columns)?;
            if stretch.has_gap {
                return broken("The page did not draw some rows as they scrolled by.");
            }
            let is_first = is_page && look == Look::Same && !stretch.rows.is_empty();
            // Rows that were added to a list may well be like the last ones. A whole page is not.
            if is_first
                && !self.prints.insert(self.hasher.hash_one(&stretch.rows))
                && stretch.is_new_page
            {
                return Err(Halt::End(ListEnd::Loop));
            }
            look = match (stretch.rows.is_empty(), look) {
                (false, _) => Look::Fresh,
                (true, Look::Same) if stretch.is_new_page => Look::Empty,
                (true, look) => look,
            };
            self.spool.add(stretch.columns, std::mem::take(&mut stretch.rows))?;
            (self.tail, self.extent) = (stretch.tail, stretch.extent);
            self.declared = self.declared.max(stretch.declared);
            if !stretch.is_cut {
                return Ok(look);
            }
            self.renew_time();
            after = "nothing";
        }
    }

    /// Values are put in columns by their places, so every page must have the first one's.
    fn check_headers(&mut self, columns: &[Column]) -> Result<()> {
        let headers = columns.iter().filter(|column| column.kind == Kind::Header);
        let headers: Vec<String> = headers.map(|column| column.label.clone()).collect();
        let known = &mut self.source.headers;
        if known.is_empty() || headers.is_empty() && self.spool.rows > 0 {
            known.extend(headers);
        } else if *known != headers {
            let [now, then] =
                [&headers, known].map(|all| reins_page::shorten(&all.join(", "), 200));
            return Err(Fault::failed(format!(
                "The table's columns are “{now}”, and were “{then}”."
            )));
        }
        Ok(())
    }

    /// The first request of the page's own that has failed since the last time.
    async fn failure(&mut self) -> Option<Request> {
        let mut news = self.call.news().await;
        let failed = news.requests.iter().find(|it| it.has_failed() && !it.background).cloned();
        news.requests.retain(Request::is_write);
        news.requests.truncate(20_usize.saturating_sub(self.seen.requests.len()));
        (news.console, news.announcements) = Default::default();
        self.seen.extend(news);
        failed
    }

    async fn scroll_through(&mut self) -> Result<(), Halt> {
        // What failed before has nothing to do with scrolling.
        self.failure().await;
        let mut failed = None;
        let mut has_moved = false;
        while self.grows_on_scroll != Some(false) {
            self.renew_time();
            let cause = self.call.begin(&self.document)?;
            let request = json!({ "selector": self.source.selector });
            let moved: bool = self.call.ask(&self.document, "scrollList", request).await?;
            // A feed that is short, or already at its end, may be loading all the same.
            if !moved && !self.awaits_rows()? {
                break;
            }
            has_moved |= moved;
            let pending = self.call.settle(&cause).await?;
            let grew = self.take_scrolled(&pending).await?;
            let failure = self.failure().await.filter(|request| request.status != Some(404));
            failed = failure.or(failed.filter(|_| !grew));
            if !grew && !moved {
                break;
            }
        }
        let failed = failed.or(self.failure().await.filter(|it| it.status != Some(404)));
        if has_moved || self.grows_on_scroll == Some(true) {
            self.check_answered(failed)?;
        }
        self.grows_on_scroll = self.grows_on_scroll.or(has_moved.then_some(false));
        Ok(())
    }

    /// Returns whether scrolling has brought any rows.
    async fn take_scrolled(&mut self, pending: &[Pending]) -> Result<bool, Halt> {
        // An endless feed has no control, so each stretch that it loads counts as a page.
        let is_feed = self.grows_on_scroll == Some(true) && self.tail["isWindow"] != true;
        if is_feed || self.is_full() {
            self.check_room()?;
        }
        let extent = self.extent;
        let timers_end =
            self.call.within(if pending.is_empty() { Duration::ZERO } else { TIMER_WAIT });
        let requests_end = self.call.within(Duration::MAX);
        loop {
            let is_last =
                Instant::now() >= if self.awaits_rows()? { requests_end } else { timers_end };
            match self.look("scroll").await? {
                Look::Fresh => break,
                Look::Absent => return broken("The list went away while it was scrolled."),
                _ if is_last => return Ok(false),
                _ => tokio::time::sleep(INTERVAL).await,
            }
        }
        self.grows_on_scroll = Some(true);
        if self.tail["isWindow"] != true {
            self.pages += 1;
        } else if self.extent > extent * 1.02 + 1.0 {
            self.check_room()?;
            self.pages += 1;
        }
        Ok(true)
    }

    /// Whether a request that scrolling or a click has caused is still under way.
    fn awaits_rows(&self) -> Result<bool> {
        self.call.with_tab(|tab| tab.traffic.unanswered("").next().is_some())
    }

    fn check_answered(&self, failed: Option<Request>) -> Result<(), Halt> {
        match failed {
            Some(failed) => broken(format!("A request for more failed: {failed}")),
            None if self.awaits_rows()? => {
                broken("The site has not answered the request for more.")
            }
            None => Ok(()),
        }
    }

    async fn turn_page(&mut self, control: &Element) -> Result<(), Halt> {
        self.check_room()?;
        control.check_turns_page()?;
        self.renew_time();
        let (frame, serial) = (self.document.frame.clone(), self.document.serial);
        let cause = self.call.begin(&self.document)?;
        self.call.click(control, &Click::default()).await?;
        self.call.settle(&cause).await?;
        let mut until = self.call.within(Duration::MAX);
        let mut failed = None;
        loop {
            self.renew_time();
            failed = failed.or(self.failure().await);
            let look = match self.follow(&frame).await {
                Ok(()) => self.look("click").await,
                Err(fault) => Err(fault.into()),
            };
            let look = match look {
                Err(Halt::Fault(Fault::Gone | Fault::Navigating)) => Look::Absent,
                look => look?,
            };
            let is_other = self.document.serial != serial;
            match look {
                Look::Fresh => {
                    self.pages += 1;
                    return Ok(());
                }
                Look::Same if is_other => return Err(Halt::End(ListEnd::Loop)),
                _ if failed.is_some() => until = until.min(self.call.within(TIMER_WAIT)),
                _ => {}
            }
            if Instant::now() >= until {
                return self.end_without_rows(look, failed).await;
            }
            tokio::time::sleep(INTERVAL).await;
        }
    }

    /// Moves on to the frame's present document, if that is still of the site that was approved.
    async fn follow(&mut self, frame: &str) -> Result<()> {
        let now =
            self.call.with_tab(|tab| tab.document(frame).filter(|_| !tab.load.provisional))?;
        let now = now.ok_or(Fault::Navigating)?;
        let site = self.call.admit(frame).await?;
        if self.call.approved.as_ref() != Some(&site) {
            return Err(Fault::failed(format!("The next page is on another site, {site}.")));
        }
        self.document = now;
        Ok(())
    }

    async fn end_without_rows(&mut self, look: Look, failed: Option<Request>) -> Result<(), Halt> {
        self.check_answered(failed)?;
        if look == Look::Absent {
            return broken("The next page has no such list, or did not arrive in time.");
        }
        let ListSource { selector, next, .. } = &self.source;
        match self.call.find_pager(&self.document, selector, next.as_ref()).await? {
            None => Err(Halt::End(ListEnd::Reached)),
            Some(_) if look == Look::Same => Err(Halt::End(ListEnd::Loop)),
            Some(_) => broken("The next page has no rows."),
        }
    }
}
