//! The first-run tour: bundled routines that drive a real browser on a bundled practice site.

use std::{
    net::{Ipv4Addr, SocketAddr},
    time::Duration,
};

use reins_host::{Result, locked};
use reins_policy::Mode;
use reins_protocol::{Lesson, TourView};
use reins_replay::Job;
use reins_routine::Routine;
use reins_runtime::runs::RoutineRun;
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

/// A name, a routine, and a pause between its steps that lets the eye follow.
fn bundled(lesson: Lesson) -> (&'static str, &'static str, Duration) {
    match lesson {
        Lesson::Approval => {
            ("Practice order", include_str!("tour/order.json"), Duration::from_millis(700))
        }
        Lesson::TakeBack => {
            ("Practice tidy-up", include_str!("tour/tidy.json"), Duration::from_secs(8))
        }
    }
}

impl App {
    pub(crate) async fn start_lesson(&self, lesson: Lesson) -> Result<()> {
        self.end_tour().await?;
        let (address, site) = open_practice_site()
            .await
            .map_err(|error| format!("The practice site could not be opened: {error}."))?;
        let (name, file, pace) = bundled(lesson);
        let routine = Routine::parse(&file.replace(STAND_IN, &address.to_string()))?;
        let mut job = Job::once(name, routine, &[])?;
        job.pace = pace;
        let allowed_hosts = vec![address.to_string().parse()?];
        let launch = Launch {
            browser: true,
            practice: true,
            mode: Some(Mode::Edits),
            allowed_hosts,
            ..Launch::attended()
        };
        let permissions = self.supervisor.permissions(launch);
        let run = RoutineRun::new(job, &permissions)?;
        let title = format!("Tour: the bundled routine “{name}”, with no model");
        let session = self.supervisor.start_run(permissions, title, run).await?;
        *locked(&self.tour) = Some(Tour { session: session.clone(), lesson, _site: site });
        self.shown.switch_to(&session).await;
        Ok(())
    }

    pub(crate) async fn end_tour(&self) -> Result<()> {
        let Some(Tour { session, _site, .. }) = locked(&self.tour).take() else { return Ok(()) };
        // Its session has the browser on and a private host allowed, which must not outlast the tour.
        let closing = async {
            self.supervisor.close(&session).await;
            Ok(())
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
