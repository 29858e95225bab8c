//! The comment by which Reins knows an archive as its own. Any program that saves it again leaves
//! the comment out.

const MARK: &[u8] = b"Written by Reins";

/// An archive ends in the length of its comment.
pub(crate) fn marked(mut archive: Vec<u8>) -> Vec<u8> {
    archive.truncate(archive.len() - 2);
    [&archive[..], &(MARK.len() as u16).to_le_bytes(), MARK].concat()
}

pub(crate) fn is_marked(archive: &[u8]) -> bool {
    archive.ends_with(MARK)
}
