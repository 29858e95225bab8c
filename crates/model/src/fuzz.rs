//! What must hold for any input, for the fuzzer.

use crate::{ModelError, Provider, api::Reader, retry::Advice};

/// The first byte chooses the provider.
pub fn stream(bytes: &[u8]) {
    let Some((first, bytes)) = bytes.split_first() else { return };
    let provider = Provider::ALL[usize::from(*first) % Provider::ALL.len()];
    let read = |chunk_bytes: usize| {
        let mut reader = Reader::new(provider.api());
        let mut shown = String::new();
        let mut show = |text: &str| shown.push_str(text);
        let pushed = bytes.chunks(chunk_bytes).try_for_each(|chunk| reader.push(chunk, &mut show));
        let reply = pushed.and_then(|()| reader.finish(&mut show));
        (reply.map_err(|error| error.headline()), shown)
    };
    assert_eq!(read(usize::MAX), read(3));

    let body = String::from_utf8_lossy(bytes);
    Advice::of(&Default::default(), &body).delay(&ModelError::of_status(429, &body), 0, true);
}
