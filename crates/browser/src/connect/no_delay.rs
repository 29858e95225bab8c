//! Turns off Nagle's algorithm on the DevTools socket.
//!
//! With it on, a command waits for the one before it to be acknowledged: a press waits a frame
//! behind its mouse move, and anything waits 40 ms behind a slow call. `Connection` neither sets
//! the option nor lends its socket, but its `Debug` text names the descriptor.

use std::fmt::Debug;

pub(super) fn set(connection: &impl Debug) {
    let label = if cfg!(windows) { " socket: " } else { " fd: " };
    let text = format!("{connection:?}");
    let digits = text
        .split_once("TcpStream {")
        .and_then(|(_, stream)| stream.split_once(label))
        .map(|(_, rest)| rest);
    let descriptor =
        digits.and_then(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok());
    #[expect(unsafe_code, reason = "the socket can only be reached by its descriptor")]
    let set = descriptor.map(|descriptor| {
        // SAFETY: `connection` owns this descriptor and stays borrowed, so it stays open.
        #[cfg(unix)]
        let socket = unsafe { std::os::fd::BorrowedFd::borrow_raw(descriptor) };
        // SAFETY: as above.
        #[cfg(windows)]
        let socket = unsafe { std::os::windows::io::BorrowedSocket::borrow_raw(descriptor) };
        socket2::SockRef::from(&socket).set_tcp_nodelay(true)
    });
    if !matches!(set, Some(Ok(()))) {
        tracing::warn!("the browser's socket keeps its send delay, so actions will be slower");
    }
}

#[cfg(test)]
mod tests {
    #[tokio::test]
    async fn the_option_reaches_the_socket() {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let stream = tokio::net::TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        assert!(!stream.nodelay().unwrap());
        super::set(&("wrapped", &stream));
        assert!(stream.nodelay().unwrap());
    }
}
