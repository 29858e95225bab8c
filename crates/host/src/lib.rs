//! What Reins needs from the machine: folders, child processes, the keychain, and redaction.

mod child;
mod credentials;
mod draft;
mod environment;
mod error;
mod executed;
mod home;
mod id;
pub mod keychain;
mod lock;
#[cfg(unix)]
mod login_shell;
mod outputs;
mod pipes;
mod ports;
mod private;
pub mod process;
mod programs;
pub mod redact;
mod reveal;
mod secrets;
mod tail;
mod watch;
mod workspace;
mod writers;

pub use child::{Supervised, own_command};
pub use credentials::plain_name;
pub use draft::{rename_over, replace_with, synced_draft};
pub use environment::{env_var, start_again, withhold};
pub use error::{Error, Result, off_thread};
pub use executed::is_executed;
pub use home::{Home, typed_path};
pub use id::{is_id, new_id};
pub use lock::locked;
pub use outputs::{ignores_all, save_new_file};
pub use pipes::Pipes;
pub use ports::{Reservation, ReservedPorts};
pub use private::{create_privately, make_private, private_folder};
pub use programs::{find_command, find_program, run_installer, search_path};
pub use reveal::{is_document, open_file, open_page, reveal};
pub use secrets::{Secrets, is_secret_argument, secrets_in};
pub use tail::Tail;
pub use watch::FolderWatch;
pub use workspace::{Workspace, WorkspaceError};
pub use writers::is_open_for_writing;
