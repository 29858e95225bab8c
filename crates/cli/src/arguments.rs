use std::path::{Path, PathBuf};

use clap::{Args, Parser};
use reins_browser::{DebuggingAddress, ProfileName};
use reins_net::AllowedHost;
use reins_policy::{Allowance, Mode};
use reins_session::Launch;

use crate::schedule_arguments::{RoutineSchedule, Schedule, ScheduleAction, name_and_value};

/// An agent that works in a browser, within what you allow.
#[derive(Parser)]
#[command(name = "reins", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Subcommand,
}

#[derive(clap::Subcommand)]
pub enum Subcommand {
    /// Do a task. Whatever would need approval is denied, unless --allow covers it
    Run(Run),
    /// Offer the web and browser tools as an MCP server on standard input and output
    Serve(Grants),
    /// List, search, show, export, rename or delete sessions
    Sessions(Sessions),
    /// Add, list, remove or sign in to MCP servers
    Mcp(Mcp),
    /// Record a routine or save a session as one, and replay it with no model
    Routine(Routine),
    /// List, pause, resume, remove or run the schedules
    Schedule(Schedule),
    /// Open a window in which you sign in to a site, for later runs with that profile
    Login {
        url: String,
        /// The name to keep the sign-in under
        #[arg(long, value_name = "NAME")]
        profile: ProfileName,
    },
    /// Delete a profile, with all its sign-ins
    Logout {
        #[arg(long, value_name = "NAME")]
        profile: ProfileName,
    },
    /// Say what works on this computer, and what to do about the rest
    Doctor {
        /// Also send the model a first request, with tools and a picture
        #[arg(long)]
        model: bool,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Stop every run in every Reins process, and hold them
    TakeBack,
    /// End that hold. Nothing restarts
    Resume,
    /// Print the script that completes this command in a shell
    Completions { shell: clap_complete::Shell },
}

impl Subcommand {
    pub fn workspace(&self) -> Option<&Path> {
        match self {
            Self::Routine(Routine { action: RoutineAction::Record(record), .. }) => {
                record.workspace.as_deref()
            }
            Self::Routine(Routine { action: RoutineAction::Schedule(schedule), .. }) => {
                schedule.common.workspace.as_deref()
            }
            Self::Schedule(Schedule { action: ScheduleAction::Request(request), .. }) => {
                request.common.workspace.as_deref()
            }
            _ => self.grants()?.workspace.as_deref(),
        }
    }

    pub fn grants(&self) -> Option<&Grants> {
        match self {
            Self::Run(Run { grants, .. }) | Self::Serve(grants) => Some(grants),
            Self::Routine(Routine { action: RoutineAction::Run(run), .. }) => Some(&run.grants),
            _ => None,
        }
    }
}

#[derive(Args)]
pub struct Run {
    /// What to do
    #[arg(value_parser = not_blank, required_unless_present = "resume")]
    pub task: Option<String>,
    /// Print one JSON event a line
    #[arg(long)]
    pub json: bool,
    /// Turn the browser on for this run
    #[arg(long)]
    pub browser: bool,
    /// Go on with an earlier session or subagent: with no task, from where it was cut short
    #[arg(long, value_name = "ID")]
    pub resume: Option<String>,
    #[command(flatten)]
    pub grants: Grants,
}

#[derive(Args)]
pub struct Grants {
    /// plan-only, cautious, edits or auto [default: from the config]
    #[arg(long, value_name = "M")]
    mode: Option<Mode>,
    /// Allow command, edit, navigation or control, on one site or on all
    #[arg(long, value_name = "TIER[@SITE]")]
    allow: Vec<Allowance>,
    /// Allow a private host, such as localhost or 127.0.0.1:3000
    #[arg(long, value_name = "HOST")]
    allow_host: Vec<AllowedHost>,
    /// Drive the browser at this http or ws debugging address instead of starting one
    #[arg(long, value_name = "URL")]
    cdp: Option<DebuggingAddress>,
    /// Use the browser profile of that name, with what `reins login` signed in to
    #[arg(long, value_name = "NAME", conflicts_with = "cdp")]
    profile: Option<ProfileName>,
    /// The folder whose files the tools may use [default: the current one]
    #[arg(long, value_name = "DIR")]
    pub workspace: Option<PathBuf>,
    /// Trust the workspace for this run, so that its MCP and language servers may start
    #[arg(long)]
    pub trust: bool,
}

impl Grants {
    pub fn launch(self, browser: bool) -> Launch {
        let browser = browser || self.cdp.is_some() || self.profile.is_some();
        Launch {
            mode: self.mode,
            browser,
            profile: self.profile,
            allowances: self.allow,
            allowed_hosts: self.allow_host,
            cdp: self.cdp.map(|address| address.0),
            ..Launch::default()
        }
    }
}

#[derive(Args)]
pub struct Sessions {
    #[command(subcommand)]
    pub action: SessionsAction,
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(clap::Subcommand)]
pub enum SessionsAction {
    /// List the sessions, newest first
    List,
    /// Show a session's messages and actions
    Show { id: String },
    /// Print a session as Markdown, with each action's arguments and result
    Export { id: String },
    /// Find sessions by any words in them
    Search {
        #[arg(required = true)]
        words: Vec<String>,
    },
    /// Give a session another title
    Rename { id: String, title: String },
    /// Give up a run that was cut short. Its record stays
    Discard { id: String },
    /// Put back the files that a session and its subagents changed
    Undo {
        id: String,
        /// Only the latest change that has not been undone
        #[arg(long)]
        last: bool,
        /// Also a file that has changed since
        #[arg(long)]
        overwrite: bool,
    },
    /// Delete a session with its subagents and images
    Delete { id: String },
}

#[derive(Args)]
pub struct Mcp {
    #[command(subcommand)]
    pub action: McpAction,
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Trust the current folder for this command, so that its own servers may start
    #[arg(long, global = true)]
    pub trust: bool,
}

#[derive(clap::Subcommand)]
pub enum McpAction {
    /// Add a server: `add NAME URL`, or `add NAME -- COMMAND [ARGUMENT]...`
    Add {
        name: String,
        /// A variable for a command, as NAME=value
        #[arg(long, short)]
        env: Vec<String>,
        /// A header for an address, as "Name: value"
        #[arg(long, short = 'H')]
        header: Vec<String>,
        /// The server uses OAuth. Sign in with `reins mcp login NAME`
        #[arg(long)]
        oauth: bool,
        #[arg(required = true, value_name = "URL|COMMAND")]
        target: Vec<String>,
    },
    /// Add the servers in another client's file with an mcpServers map, or with -, in standard input
    Import { file: String },
    /// Connect to each server, and list it with its tools or its error
    List,
    /// Remove a server, with its secrets and tokens
    Remove { name: String },
    /// Sign in to a server in your browser
    Login { name: String },
    /// Forget a server's tokens
    Logout { name: String },
}

#[derive(Args)]
pub struct Routine {
    #[command(subcommand)]
    pub action: RoutineAction,
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(clap::Subcommand)]
pub enum RoutineAction {
    /// List the routines, with their parameters
    List,
    /// Open a tab, and save what you do there. Closing it, or Ctrl+C, ends the recording
    Record(Box<RoutineRecord>),
    /// Save what a session did in the browser
    Save {
        session: String,
        name: String,
        /// Take the place of the routine of that name
        #[arg(long)]
        replace: bool,
        /// Give a parameter another name
        #[arg(long, value_name = "OLD=NEW", value_parser = name_and_value)]
        rename: Vec<(String, String)>,
    },
    /// Show a routine's steps in plain words
    Show { name: String },
    /// Replay a routine. Whatever would need approval is denied, unless --allow covers it
    Run(Box<RoutineRun>),
    /// Have it run by itself: at set times, or for each file of rows that arrives in a folder
    Schedule(Box<RoutineSchedule>),
    /// Print the result of each row that it was given, as CSV
    Results {
        name: String,
        /// Write them to this file instead: a workbook if its name ends in .xlsx
        #[arg(long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Delete a routine, with the results of its rows
    Delete { name: String },
}

#[derive(Args)]
pub struct RoutineRecord {
    pub name: String,
    pub url: String,
    /// Take the place of the routine of that name
    #[arg(long)]
    pub replace: bool,
    /// The profile to record in, which the routine remembers [default: from the config, or "default"]
    #[arg(long, value_name = "NAME", group = "browser")]
    pub profile: Option<ProfileName>,
    /// Record in a new tab of your own Chrome
    #[arg(long, group = "browser")]
    pub chrome: bool,
    /// Record in the browser at this http or ws debugging address
    #[arg(long, value_name = "URL", group = "browser")]
    pub cdp: Option<DebuggingAddress>,
    /// Allow another private host than that of URL
    #[arg(long, value_name = "HOST")]
    pub allow_host: Vec<AllowedHost>,
    /// The folder that uploads come from and downloads go to [default: the current one]
    #[arg(long, value_name = "DIR")]
    pub workspace: Option<PathBuf>,
}

#[derive(Args)]
pub struct RoutineRun {
    pub name: String,
    /// A parameter's value. With --csv, it holds for every row
    #[arg(long, value_name = "K=V", value_parser = name_and_value)]
    pub param: Vec<(String, String)>,
    /// Run once for each row of this CSV file or workbook, whose header names the parameters
    #[arg(long, visible_alias = "rows", value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Skip the rows that an earlier run began
    #[arg(long, requires = "csv")]
    pub resume: bool,
    /// Run every row, even if it was done before
    #[arg(long, requires = "csv", conflicts_with_all = ["resume", "redo"])]
    pub again: bool,
    /// Resume, and also run the row at this line again
    #[arg(long, value_name = "LINE", requires = "csv")]
    pub redo: Vec<u32>,
    /// Run rows that have an empty cell where the recording had a value
    #[arg(long, requires = "csv")]
    pub allow_empty: bool,
    /// Go only as far as the first step that would change something
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    pub grants: Grants,
}

fn not_blank(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("say what you want done") } else { Ok(text.into()) }
}
