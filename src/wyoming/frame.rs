//! An event on the wire: a line of JSON, perhaps more JSON, and perhaps a payload.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use crate::audio::raw::{self, Decoder, Format};

/// Of each of its three parts.
const MOST_BYTES: usize = 1 << 20;
const SAMPLES_IN_A_CHUNK: usize = 2048;

#[derive(Debug, PartialEq)]
pub struct Frame {
    pub kind: String,
    /// An object.
    pub data: Value,
    pub payload: Vec<u8>,
}

#[derive(Deserialize)]
struct Header {
    #[serde(rename = "type")]
    kind: String,
    data: Option<Map<String, Value>>,
    data_length: Option<usize>,
    payload_length: Option<usize>,
}

impl Frame {
    pub fn new(kind: &str, data: Value) -> Self {
        Self { kind: kind.into(), data, payload: vec![] }
    }

    /// There is none if the peer has hung up between two.
    pub async fn read(input: &mut (impl AsyncBufRead + Unpin)) -> Result<Option<Self>> {
        let mut line = Vec::new();
        if (&mut *input).take(MOST_BYTES as u64).read_until(b'\n', &mut line).await? == 0 {
            return Ok(None);
        }
        let header: Header = serde_json::from_slice(&line).context("that is no Wyoming event")?;
        let lengths = [header.data_length, header.payload_length].map(Option::unwrap_or_default);
        ensure!(lengths.iter().all(|&length| length <= MOST_BYTES), "an event is over 1 MiB");
        let [mut more, mut payload] = lengths.map(|length| vec![0; length]);
        for part in [&mut more, &mut payload] {
            input.read_exact(part).await.context("an event was cut short")?;
        }
        let mut data = header.data.unwrap_or_default();
        if !more.is_empty() {
            data.append(&mut serde_json::from_slice(&more).context("an event's data is damaged")?);
        }
        Ok(Some(Self { kind: header.kind, data: data.into(), payload }))
    }

    pub async fn write(&self, output: &mut (impl AsyncWrite + Unpin)) -> Result<()> {
        let (data, payload) = (self.data.to_string(), &self.payload);
        let header =
            json!({"type": self.kind, "data_length": data.len(), "payload_length": payload.len()});
        Ok(output.write_all(&[format!("{header}\n{data}").as_bytes(), payload].concat()).await?)
    }

    /// The events that carry mono `samples`, from `audio-start` to `audio-stop`.
    pub fn of_audio(samples: &[f32], rate: u32) -> Vec<Self> {
        let format = json!(Format::mono(rate));
        let chunk =
            |part| Self { payload: raw::encode(part), ..Self::new("audio-chunk", format.clone()) };
        let (start, stop) =
            (Self::new("audio-start", format.clone()), Self::new("audio-stop", json!({})));
        [start]
            .into_iter()
            .chain(samples.chunks(SAMPLES_IN_A_CHUNK).map(chunk))
            .chain([stop])
            .collect()
    }

    /// The sound in an `audio-chunk`, at `rate`. The `decoder` is kept from one to the next.
    pub fn samples(&self, decoder: &mut Option<Decoder>, rate: u32) -> Result<Vec<f32>> {
        let format = Format::deserialize(&self.data).context("a chunk has no format")?;
        let decoder = match decoder {
            Some(decoder) => decoder,
            None => decoder.insert(Decoder::new(format, rate)?),
        };
        ensure!(decoder.format == format, "the format changed within the sound");
        Ok(decoder.push(&self.payload))
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use proptest::prelude::*;

    use super::*;

    fn read(mut bytes: &[u8]) -> Result<Option<Frame>> {
        Frame::read(&mut bytes).now_or_never().unwrap()
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_frame_comes_back_whole_or_not_at_all(
            (kind, text, payload) in (".*", "(?s).*", any::<Vec<u8>>()),
            cut: prop::sample::Index,
        ) {
            let (frame, mut bytes) = (Frame { kind, data: json!({"text": text}), payload }, vec![]);
            frame.write(&mut bytes).now_or_never().unwrap().unwrap();
            prop_assert!(!matches!(read(&bytes[..cut.index(bytes.len())]), Ok(Some(_))));
            prop_assert_eq!(read(&bytes).unwrap(), Some(frame));
        }
    }
}
