//! The arguments of `reins schedule` and `reins routine schedule`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use reins_browser::ProfileName;
use reins_net::AllowedHost;
use reins_policy::Allowance;

#[derive(Args)]
pub struct Schedule {
    #[command(subcommand)]
    pub action: ScheduleAction,
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(clap::Subcommand)]
pub enum ScheduleAction {
    /// List the schedules, with their next time and their last run
    List,
    /// Show what became of a schedule's times or files, newest first
    History {
        name: String,
        /// How many to show
        #[arg(long, value_name = "N", default_value_t = 50)]
        limit: u32,
    },
    /// Send a request to the model at set times
    Request(Box<Request>),
    /// Approve a schedule again, as its routine is now
    Approve {
        name: String,
        /// Once for each of the routine's sites, such as control@shop.example
        #[arg(long, value_name = "TIER[@SITE]")]
        allow: Vec<Allowance>,
    },
    /// Start no more of its runs
    Pause(Which),
    /// Go on with it. The times that came while it was paused are skipped
    Resume(Which),
    /// Remove a schedule, with its approval and its history
    Remove { name: String },
    /// Run the schedules until Ctrl+C, with no window
    Run {
        /// Do what is due now, and exit
        #[arg(long)]
        once: bool,
    },
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Which {
    pub name: Option<String>,
    /// Use the switch for all schedules, which the app's tray has too
    #[arg(long)]
    pub all: bool,
}

#[derive(Args)]
pub struct Request {
    pub name: String,
    /// What to do
    pub task: String,
    /// When: the minute, hour, day, month and weekday, such as "0 9 * * MON-FRI"
    #[arg(long, value_name = "EXPR")]
    pub cron: String,
    /// The most that one run may cost, in dollars
    #[arg(long, value_name = "DOLLARS")]
    pub max_spend: f64,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("trigger").required(true))]
pub struct RoutineSchedule {
    pub routine: String,
    /// When: the minute, hour, day, month and weekday, such as "0 9 * * MON-FRI"
    #[arg(long, value_name = "EXPR", group = "trigger")]
    pub cron: Option<String>,
    /// Run it for each file of rows that arrives in this folder
    #[arg(long, value_name = "DIR", group = "trigger", conflicts_with = "missed")]
    pub watch: Option<String>,
    /// A file with more new rows than this is not run
    #[arg(long, value_name = "N", default_value_t = 100, conflicts_with = "cron")]
    pub max_rows: u32,
    /// A parameter's value. It may hold {{date}}, {{date-1}}, {{date:%d.%m.%Y}} or {{time}}
    #[arg(long, value_name = "K=V", value_parser = name_and_value)]
    pub param: Vec<(String, String)>,
    /// The schedule's name [default: the routine's]
    #[arg(long)]
    pub name: Option<String>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Common {
    /// What it does after times that it missed
    #[arg(long, value_enum, default_value_t = Missed::Once)]
    pub missed: Missed,
    /// Take the place of the schedule of that name, and keep its history
    #[arg(long)]
    pub replace: bool,
    /// What it may do, such as control@shop.example
    #[arg(long, value_name = "TIER[@SITE]", value_parser = allowance)]
    pub allow: Vec<String>,
    /// Allow a private host, such as localhost or 127.0.0.1:3000
    #[arg(long, value_name = "HOST")]
    pub allow_host: Vec<AllowedHost>,
    /// Use the browser profile of that name, with what `reins login` signed in to
    #[arg(long, value_name = "NAME")]
    pub profile: Option<ProfileName>,
    /// The folder that uploads come from and downloads go to [default: the current one]
    #[arg(long, value_name = "DIR")]
    pub workspace: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Missed {
    /// Run once, however many were missed
    Once,
    /// Wait for the next time
    Skip,
}

/// It is stored as it was written.
fn allowance(text: &str) -> Result<String, reins_policy::ParseError> {
    text.parse::<Allowance>().map(|_| text.into())
}

pub fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as name=value")?;
    Ok((name.trim().into(), value.into()))
}
