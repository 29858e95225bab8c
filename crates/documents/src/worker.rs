//! The process that parses documents. It ends itself at a cap, and when its input closes.

use std::{
    io::{self, Read, Write},
    process::{self, ChildStdin, ChildStdout, ExitStatus, Stdio},
    sync::{
        Mutex,
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use reins_host::locked;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::Result;

const ARGUMENT: &str = "--document-worker";
/// It is kept for this long, since the next part of a document is usually wanted too.
const KEPT: Duration = Duration::from_secs(60);
const LOOK_INTERVAL: Duration = Duration::from_millis(20);
const STACK_BYTES: usize = 32 << 20;

static IDLE: Mutex<Option<(Worker, Instant)>> = Mutex::new(None);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Caps {
    pub seconds: u64,
    pub megabytes: u64,
}

/// Why a worker ended, as its exit code.
#[derive(Debug, PartialEq)]
enum Ending {
    OutOfTime = 10,
    OutOfMemory,
    Crashed,
}

/// A value as JSON, and a file's bytes.
type Message = [Vec<u8>; 2];

fn send(mut to: impl Write, parts: [&[u8]; 2]) -> io::Result<()> {
    for part in parts {
        to.write_all(&(part.len() as u64).to_le_bytes())?;
        to.write_all(part)?;
    }
    to.flush()
}

fn receive(mut from: impl Read) -> io::Result<Message> {
    let mut part = || {
        let mut length = [0; 8];
        from.read_exact(&mut length)?;
        let mut bytes = vec![0; u64::from_le_bytes(length) as usize];
        from.read_exact(&mut bytes).map(|()| bytes)
    };
    Ok([part()?, part()?])
}

struct Worker {
    input: ChildStdin,
    output: ChildStdout,
    exit: JoinHandle<io::Result<ExitStatus>>,
}

impl Worker {
    fn start() -> io::Result<Self> {
        let mut command = reins_host::own_command()?;
        let mut child =
            command.arg(ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (input, output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self { input, output, exit: thread::spawn(move || child.wait()) })
    }

    fn cause_of_death(self, Caps { seconds, megabytes }: Caps) -> String {
        drop(self.input);
        match self.exit.join().ok().and_then(|status| status.ok()?.code()) {
            Some(code) if code == Ending::OutOfTime as i32 => {
                format!("It takes over {seconds} s, which is the limit. It may be damaged.")
            }
            Some(code) if code == Ending::OutOfMemory as i32 => format!(
                "It needs over {megabytes} MB of memory, which is the limit. It may be damaged, or made to unpack without end."
            ),
            _ => "It is damaged, or nested too deeply to be read.".into(),
        }
    }
}

pub(crate) fn ask<R: DeserializeOwned>(
    request: &impl Serialize,
    file: &[u8],
    caps: Caps,
) -> Result<(R, Vec<u8>)> {
    let request = serde_json::to_vec(&(caps, request)).map_err(|error| error.to_string())?;
    // Half the time, so that it is never asked just as it leaves.
    let idle = locked(&IDLE)
        .take()
        .filter(|(worker, since)| since.elapsed() < KEPT / 2 && !worker.exit.is_finished());
    let mut worker = idle
        .map_or_else(Worker::start, |(worker, _)| Ok(worker))
        .map_err(|error| format!("The process that reads documents did not start: {error}."))?;
    let answer =
        send(&mut worker.input, [&request, file]).and_then(|()| receive(&mut worker.output));
    let Ok([reply, bytes]) = answer else { return Err(worker.cause_of_death(caps)) };
    *locked(&IDLE) = Some((worker, Instant::now()));
    let reply: Result<R> = serde_json::from_slice(&reply).map_err(|error| error.to_string())?;
    Ok((reply?, bytes))
}

enum Event {
    Began(Caps),
    Answered,
    Ended,
}

/// `answerer` makes the function that answers, on the thread that will call it.
pub(crate) fn serve_if_asked<Q: DeserializeOwned + Send + 'static, A>(answerer: fn() -> A)
where
    A: FnMut(Q, Vec<u8>) -> Message + 'static,
{
    if std::env::args_os().nth(1).is_none_or(|argument| argument != ARGUMENT) {
        return;
    }
    std::panic::set_hook(Box::new(|_| process::exit(Ending::Crashed as i32)));
    let (events, seen) = mpsc::channel();
    let (requests, asked) = mpsc::channel();
    let answered = events.clone();
    thread::spawn(move || {
        while let Ok([request, file]) = receive(io::stdin().lock())
            && let Ok((caps, request)) = serde_json::from_slice::<(Caps, Q)>(&request)
        {
            let _ = events.send(Event::Began(caps));
            let _ = requests.send((request, file));
        }
        events.send(Event::Ended)
    });
    let working = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let mut answer = answerer();
        for (request, file) in asked {
            let [reply, bytes] = answer(request, file);
            let _ = answered.send(Event::Answered);
            let _ = send(io::stdout().lock(), [&reply, &bytes]);
        }
    });
    working.expect("a thread starts");
    process::exit(watch(&seen, reins_host::process::own_memory).map_or(0, |ending| ending as i32));
}

fn watch(events: &Receiver<Event>, memory: impl Fn() -> u64) -> Option<Ending> {
    while let Ok(Event::Began(Caps { seconds, megabytes })) = events.recv_timeout(KEPT) {
        let deadline = Instant::now() + Duration::from_secs(seconds);
        loop {
            match events.recv_timeout(LOOK_INTERVAL) {
                Ok(Event::Answered) => break,
                Ok(_) | Err(RecvTimeoutError::Disconnected) => return None,
                Err(_) if Instant::now() > deadline => return Some(Ending::OutOfTime),
                Err(_) if memory() > megabytes * 1_000_000 => return Some(Ending::OutOfMemory),
                Err(_) => {}
            }
        }
    }
    None
}

#[test]
fn work_that_passes_a_cap_is_ended() {
    let ending = |seconds, memory| {
        let (events, seen) = mpsc::channel();
        events.send(Event::Began(Caps { seconds, megabytes: 1 })).unwrap();
        watch(&seen, || memory)
    };
    assert_eq!(ending(0, 0), Some(Ending::OutOfTime));
    assert_eq!(ending(600, 2_000_000), Some(Ending::OutOfMemory));
}
