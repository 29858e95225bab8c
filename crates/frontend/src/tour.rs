//! The first-run tour: bundled routines that drive a real browser on a bundled practice site.

use std::{
    net::{Ipv4Addr, SocketAddr},
    time::Duration,
};

use reins_browser::Venue;
use reins_formats::delimited::to_csv;
use reins_host::{Result, bail, locked};
use reins_policy::Mode;
use reins_protocol::{EarlierRows, Lesson, TourView};
use reins_replay::{Job, Rows};
use reins_routine::{Routine, file::Parameter};
use reins_runtime::runs::{Recording, RoutineRun};
use reins_session::Launch;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
};
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::{App, app::Tour};

const PAGE: &str = include_str!("tour/practice.html");
/// What the bundled routines have in place of the practice site's address.
const STAND_IN: &str = "practice.invalid";
const MAX_REQUEST_BYTES: u64 = 16 << 10;
const REQUEST_TIME: Duration = Duration::from_secs(10);

/// A pause between steps that lets the eye follow.
const PACE: Duration = Duration::from_millis(700);
const RECORDED: &str = "Your practice order (tour)";
const BREADS: [&str; 3] = ["Baguette", "Seeded roll", "Rye loaf"];
const DAYS: [&str; 3] = ["Friday", "Saturday", "Friday"];
const GUESTS: [&str; 3] = ["First guest", "Second guest", "Third guest"];

/// A name, a routine and its pace. Nothing for the lesson in which the user records one.
fn bundled(lesson: Lesson) -> Option<(&'static str, &'static str, Duration)> {
    match lesson {
        Lesson::Approval => Some(("Practice order", include_str!("tour/order.json"), PACE)),
        Lesson::TakeBack => {
            Some(("Practice tidy-up", include_str!("tour/tidy.json"), Duration::from_secs(8)))
        }
        Lesson::Record => None,
    }
}

/// A header and three rows, with values of the sort that the user gave each parameter.
fn practice_rows(routine: &Routine) -> Vec<Vec<String>> {
    let column = |parameter: &Parameter| {
        let is_among = |values: &[&str; 3]| {
            parameter.default.as_deref().is_some_and(|own| values.contains(&own))
        };
        [BREADS, DAYS].into_iter().find(is_among).unwrap_or(GUESTS)
    };
    let row = |index: usize| routine.parameters.iter().map(|it| column(it)[index].into()).collect();
    let header = routine.parameters.iter().map(|parameter| parameter.name.clone()).collect();
    [header].into_iter().chain((0..3).map(row)).collect()
}

impl App {
    pub(crate) async fn start_lesson(&self, lesson: Lesson) -> Result<()> {
        self.end_tour().await?;
        let (address, site) = open_practice_site()
            .await
            .map_err(|error| format!("The practice site could not be opened: {error}."))?;
        let allowed_hosts = vec![address.to_string().parse()?];
        let launch = Launch {
            browser: true,
            practice: true,
            mode: Some(Mode::Edits),
            allowed_hosts,
            ..Launch::attended()
        };
        let permissions = self.supervisor.permissions(launch);
        let session = match bundled(lesson) {
            Some((name, file, pace)) => {
                let routine = Routine::parse(&file.replace(STAND_IN, &address.to_string()))?;
                let mut job = Job::once(name, routine, &[])?;
                job.pace = pace;
                let run = RoutineRun::new(job, &permissions)?;
                let title = format!("Tour: the bundled routine “{name}”, with no model");
                self.supervisor.start_run(permissions, title, run).await?
            }
            None => {
                let run =
                    Recording::new(&format!("http://{address}/order"), Venue::Isolated(None))?;
                self.supervisor.start_run(permissions, "Tour: record an order".into(), run).await?
            }
        };
        *locked(&self.tour) = Some(Tour { session: session.clone(), lesson, _site: site });
        self.shown.switch_to(&session).await;
        Ok(())
    }

    pub(crate) async fn run_practice_rows(&self) -> Result<()> {
        let session = locked(&self.tour).as_ref().map(|tour| tour.session.clone());
        let session = session.ok_or("The tour has ended.")?;
        let draft = self.supervisor.draft_routine(session.id()).await?.draft;
        let routine = Routine::parse(&draft.file)?;
        if routine.parameters.is_empty() {
            bail!("The recording has no value to vary. Record it again, and type a name.");
        }
        let folder = self.services.journal.folder_of(session.id());
        let file = folder.join("orders.csv");
        reins_host::create_privately(&folder)?;
        std::fs::write(&file, to_csv(practice_rows(&routine)))?;
        let rows = Rows { file, earlier: Some(EarlierRows::Repeat), ..Rows::default() };
        let mut job =
            Job::for_rows(RECORDED, routine, &[], rows, self.supervisor.archive()).await?;
        job.pace = PACE / 2;
        let run = RoutineRun::new(job, &session.permissions)?;
        session.start(Some(run.title()), run).await
    }

    pub(crate) async fn end_tour(&self) -> Result<()> {
        let Some(Tour { session, _site, .. }) = locked(&self.tour).take() else { return Ok(()) };
        // Its session has the browser on and a private host allowed, which must not outlast the tour.
        let closing = async {
            self.supervisor.close(&session).await;
            Ok(self.services.journal.take_batch(RECORDED).await?.delete().await?)
        };
        self.shown.leave(session.id(), closing).await
    }

    pub(crate) fn tour_view(&self) -> Option<TourView> {
        locked(&self.tour)
            .as_ref()
            .map(|tour| TourView { session_id: tour.session.id().into(), lesson: tour.lesson })
    }
}

async fn open_practice_site() -> std::io::Result<(SocketAddr, DropGuard)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let address = listener.local_addr()?;
    let open = CancellationToken::new();
    tokio::spawn(open.clone().run_until_cancelled_owned(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(tokio::time::timeout(REQUEST_TIME, answer(stream)));
        }
    }));
    Ok((address, open.drop_guard()))
}

/// The site is one page that keeps nothing, so every request gets the same answer.
async fn answer(mut stream: TcpStream) -> std::io::Result<()> {
    let mut lines = BufReader::new((&mut stream).take(MAX_REQUEST_BYTES)).lines();
    while lines.next_line().await?.is_some_and(|line| !line.is_empty()) {}
    let head = format!(
        "HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
        PAGE.len()
    );
    stream.write_all((head + PAGE).as_bytes()).await?;
    stream.shutdown().await
}
