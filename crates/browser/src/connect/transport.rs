//! The two ways that DevTools messages travel: a pipe to a browser of our own, or a WebSocket.

use async_tungstenite::tungstenite::{self, Message, protocol::WebSocketConfig};
use futures_util::{StreamExt, future::ready, stream, stream::BoxStream};
use reins_host::Pipes;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
    sync::mpsc,
};
use url::Url;

const PIPE_BUFFER_BYTES: usize = 256 * 1024;

/// A task of its own does the writing, so a browser that is busy writing cannot deadlock with us.
pub(crate) struct Transport {
    pub outgoing: mpsc::UnboundedSender<String>,
    pub incoming: BoxStream<'static, String>,
}

impl Transport {
    /// Each message ends with a zero byte.
    pub fn over_pipes(Pipes { mut to_child, from_child }: Pipes) -> Self {
        let (outgoing, mut queue) = mpsc::unbounded_channel::<String>();
        tokio::spawn(async move {
            while let Some(message) = queue.recv().await {
                to_child.write_all((message + "\0").as_bytes()).await?;
                to_child.flush().await?;
            }
            std::io::Result::Ok(())
        });
        let messages = BufReader::with_capacity(PIPE_BUFFER_BYTES, from_child).split(0);
        let incoming = stream::unfold(messages, |mut messages| async {
            let message = messages.next_segment().await.ok()??;
            Some((String::from_utf8_lossy(&message).into_owned(), messages))
        });
        Self { outgoing, incoming: incoming.boxed() }
    }

    pub async fn over_web_socket(address: &Url) -> Result<Self, tungstenite::Error> {
        let host = address.host_str().unwrap_or_default().trim_matches(['[', ']']);
        let port = address.port_or_known_default().unwrap_or_default();
        let socket = TcpStream::connect((host, port)).await?;
        // Otherwise a press waits a frame behind its mouse move, and anything 40 ms behind a slow call.
        socket.set_nodelay(true)?;
        let unbounded = WebSocketConfig::default().max_message_size(None).max_frame_size(None);
        let (socket, _) = async_tungstenite::tokio::client_async_tls_with_connector_and_config(
            address.as_str(),
            socket,
            None,
            Some(unbounded),
        )
        .await?;
        let (mut writer, reader) = socket.split();
        let (outgoing, mut queue) = mpsc::unbounded_channel::<String>();
        tokio::spawn(async move {
            while let Some(message) = queue.recv().await {
                writer.send(Message::text(message)).await?;
            }
            writer.close(None).await
        });
        let incoming = reader.take_while(|message| ready(message.is_ok())).filter_map(|message| {
            ready(match message {
                Ok(Message::Text(text)) => Some(text.as_str().to_owned()),
                _ => None,
            })
        });
        Ok(Self { outgoing, incoming: incoming.boxed() })
    }
}
