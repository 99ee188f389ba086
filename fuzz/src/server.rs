//! A web server on loopback.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{LazyLock, Mutex};

static RESPONSE: Mutex<Vec<u8>> = Mutex::new(Vec::new());
static ADDRESS: LazyLock<String> = LazyLock::new(|| {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for client in listener.incoming().flatten() {
            std::thread::spawn(move || serve(&client));
        }
    });
    address
});

/// Its address. It answers every request in this way from now on.
pub fn answering(status: u16, body: &[u8]) -> &'static str {
    let head = format!("HTTP/1.1 {status} \r\ncontent-length: {}\r\n\r\n", body.len());
    *RESPONSE.lock().unwrap() = [head.as_bytes(), body].concat();
    &ADDRESS
}

fn serve(mut client: &TcpStream) -> io::Result<()> {
    let mut input = BufReader::new(client);
    while !input.fill_buf()?.is_empty() {
        let head = (&mut input).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let lengths =
            head.filter_map(|line| line.strip_prefix("content-length: ")?.parse::<u64>().ok());
        let length = lengths.sum();
        io::copy(&mut (&mut input).take(length), &mut io::sink())?;
        let response = RESPONSE.lock().unwrap().clone();
        client.write_all(&response)?;
    }
    Ok(())
}
