//! Whether some program is still writing a file. These calls block for a few milliseconds.

use std::path::Path;

/// It sees only the processes that this user may inspect. `file` must have no link in it.
#[cfg(target_os = "linux")]
pub fn is_open_for_writing(file: &Path) -> bool {
    use procfs::process::{FDPermissions, FDTarget, all_processes};
    let processes = all_processes().into_iter().flatten().flatten();
    let mut open = processes.flat_map(|process| process.fd().into_iter().flatten().flatten());
    open.any(|open| {
        open.mode().contains(FDPermissions::WRITE)
            && matches!(&open.target, FDTarget::Path(path) if path == file)
    })
}

#[cfg(target_os = "macos")]
pub fn is_open_for_writing(file: &Path) -> bool {
    let listed =
        std::process::Command::new("/usr/sbin/lsof").arg("-Fa").arg("--").arg(file).output();
    // Each line is a field's letter and its value: `w` is for writing, and `u` for both.
    listed.is_ok_and(|listed| {
        listed.stdout.split(|byte| *byte == b'\n').any(|line| line == b"aw" || line == b"au")
    })
}

#[cfg(windows)]
pub fn is_open_for_writing(file: &Path) -> bool {
    use std::os::windows::fs::OpenOptionsExt;

    use windows_sys::Win32::Foundation::ERROR_SHARING_VIOLATION;
    const FILE_SHARE_READ: u32 = 1;
    let opened = std::fs::File::options().read(true).share_mode(FILE_SHARE_READ).open(file);
    opened.is_err_and(|error| error.raw_os_error() == Some(ERROR_SHARING_VIOLATION as i32))
}
