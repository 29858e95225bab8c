//! MCP's messages on standard input and output. The library passes over a line that is not JSON,
//! which would leave its sender waiting for ever.

use std::sync::Arc;

use rmcp::{
    RoleServer,
    model::{ClientJsonRpcMessage, ErrorData, RequestId, ServerJsonRpcMessage},
    transport::{Transport, async_rw::AsyncRwTransport},
};
use serde::Deserialize;
use serde_json::json;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream, Stdout},
    sync::Mutex,
};

const MAX_LINE_MB: u64 = 16;

pub struct Stdio {
    messages: AsyncRwTransport<RoleServer, DuplexStream, Stdout>,
    /// The library holds it while it writes too, so that no refusal falls inside a message.
    output: Arc<Mutex<Stdout>>,
}

impl Stdio {
    pub fn open() -> Self {
        let (sifted, input) = tokio::io::duplex(1 << 16);
        let output = Arc::new(Mutex::new(tokio::io::stdout()));
        tokio::spawn(sift(sifted, output.clone()));
        Self { messages: AsyncRwTransport::new_server(input, tokio::io::stdout()), output }
    }
}

async fn sift(mut sifted: DuplexStream, output: Arc<Mutex<Stdout>>) -> Option<()> {
    let mut input = BufReader::new(tokio::io::stdin());
    let mut is_mid_line = false;
    loop {
        let mut line = Vec::new();
        let read = (&mut input).take(MAX_LINE_MB << 20).read_until(b'\n', &mut line).await;
        let is_cut = read.ok().filter(|count| *count > 0)? as u64 == MAX_LINE_MB << 20;
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
        if std::mem::replace(&mut is_mid_line, is_cut) || text.trim_ascii().is_empty() {
            continue;
        }
        let cause = match serde_json::from_slice::<serde_json::Value>(text) {
            Ok(_) => {
                sifted.write_all(text).await.ok()?;
                continue;
            }
            Err(_) if is_cut => format!("The message is over {MAX_LINE_MB} MB."),
            Err(error) => {
                format!("The message is not valid JSON, or has text that is not Unicode: {error}.")
            }
        };
        let error = ErrorData::parse_error(cause, None);
        let refusal = json!({ "jsonrpc": "2.0", "id": id_in(text), "error": error });
        let mut output = output.lock().await;
        output.write_all(format!("{refusal}\n").as_bytes()).await.ok()?;
        output.flush().await.ok()?;
    }
}

/// Passing over the rest, it finds the id of a request that has half of a surrogate pair in a text.
fn id_in(line: &[u8]) -> Option<RequestId> {
    #[derive(Deserialize)]
    struct Head {
        id: RequestId,
    }
    Some(serde_json::from_slice::<Head>(line).ok()?.id)
}

impl Transport<RoleServer> for Stdio {
    type Error = std::io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = std::io::Result<()>> + Send + 'static {
        let sending = self.messages.send(message);
        let output = self.output.clone();
        async move {
            let _turn = output.lock().await;
            sending.await
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.messages.receive().await
    }

    async fn close(&mut self) -> std::io::Result<()> {
        self.messages.close().await
    }
}
