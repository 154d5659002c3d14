//! The engine for a browser, built as two WebAssembly modules. `web/src/engine/protocol.ts` types the other end.
//!
//! The Cargo feature `wasm-checker` chooses which requests a module answers, and the linker drops all code
//! that those do not reach. So nothing that `verifier` calls may lead to the script parser.

mod buffers;
mod checker;
mod failure;
mod metadata;
mod options;
mod ready;
mod report;
mod source;
mod tar_gz;
mod verifier;

use serde::Serialize;
use serde::de::DeserializeOwned;
#[cfg(target_family = "wasm")]
use wasm_bindgen::prelude::wasm_bindgen;

use self::buffers::{Buffers, Position};
use self::failure::Failure;

/// One request and its reply. Both are JSON, and refer to the bytes of files by position.
#[cfg_attr(target_family = "wasm", wasm_bindgen)]
#[derive(Default)]
pub struct Exchange {
    buffers: Buffers,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Reply<Answer> {
    Answer(Answer),
    Failure(Failure),
}

#[cfg_attr(target_family = "wasm", wasm_bindgen)]
impl Exchange {
    #[cfg_attr(target_family = "wasm", wasm_bindgen(constructor))]
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns `{"answer": …}` or `{"failure": …}`.
    pub fn run(&mut self, request: &str) -> String {
        if cfg!(feature = "wasm-checker") {
            reply(request, |request| {
                checker::answer(request, &mut self.buffers)
            })
        } else {
            reply(request, |request| {
                verifier::answer(request, &mut self.buffers)
            })
        }
    }

    /// Stores the bytes of a file, and returns their position.
    pub fn put(&mut self, bytes: Vec<u8>) -> Position {
        self.buffers.put(bytes)
    }

    pub fn take(&mut self, position: Position) -> Vec<u8> {
        self.buffers.take(position)
    }

    pub fn count(&self) -> usize {
        self.buffers.count()
    }
}

fn reply<Request: DeserializeOwned, Answer: Serialize>(
    request: &str,
    answer: impl FnOnce(Request) -> Result<Answer, Failure>,
) -> String {
    let request = serde_json::from_slice(request.as_bytes()).map_err(Failure::UnreadableRequest);
    let reply = match request.and_then(answer) {
        Ok(answer) => Reply::Answer(answer),
        Err(failure) => Reply::Failure(failure),
    };
    serde_json::to_string(&reply).expect("every map in a reply has strings as keys")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn a_failure_has_a_code_and_a_message() {
        let mut exchange = Exchange::new();
        let position = exchange.put(b"Hello".to_vec());
        let source = json!({ "name": "notes", "single": false, "files": [["SKILL.md", position]], "folders": [] });
        let request =
            json!({ "job": "verify", "source": source, "options": { "digest": "md5:0" } });

        let reply = reply(&request.to_string(), |request| {
            verifier::answer(request, &mut exchange.buffers)
        });

        let message = "`digest`: a digest is `sha256:` and 64 hexadecimal digits.";
        assert_eq!(
            serde_json::from_str::<Value>(&reply).unwrap(),
            json!({ "failure": { "code": "invalid-argument", "message": message } })
        );
    }

    #[test]
    fn a_request_without_a_job_is_an_invalid_argument() {
        let reply: Value = serde_json::from_str(&Exchange::new().run("{}")).unwrap();

        assert_eq!(reply["failure"]["code"], "invalid-argument");
    }

    #[test]
    fn bytes_can_be_taken_once() {
        let mut exchange = Exchange::new();
        let position = exchange.put(vec![1, 2]);

        assert_eq!(exchange.count(), 1);
        assert_eq!(exchange.take(position), [1, 2]);
        assert!(exchange.take(position).is_empty());
    }
}
