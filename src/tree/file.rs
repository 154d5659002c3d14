//! One file of a skill: its bytes, and its text if it has any.

use std::sync::{Arc, OnceLock};

#[derive(Clone, Debug)]
pub struct File {
    pub size: u64,
    /// `None` where the source does not record it.
    pub executable: Option<bool>,
    /// `None` if the file was not read.
    content: Option<Arc<Content>>,
}

#[derive(Debug)]
enum Content {
    Utf8(String),
    Other {
        bytes: Vec<u8>,
        /// The bytes as text, with the invalid ones replaced.
        lossy: OnceLock<String>,
    },
}

impl File {
    pub fn new(bytes: Vec<u8>, executable: Option<bool>) -> Self {
        Self {
            size: bytes.len() as u64,
            executable,
            content: Some(Arc::new(Content::new(bytes))),
        }
    }

    /// A file that no rule looks into.
    pub fn unread(size: u64, executable: Option<bool>) -> Self {
        Self {
            size,
            executable,
            content: None,
        }
    }

    /// Where the source records no executable bit, as on Windows and in a browser, a `#!` line stands for it.
    pub fn is_executable(&self) -> bool {
        match self.executable {
            Some(is_executable) => is_executable,
            None => self.bytes().is_some_and(|bytes| bytes.starts_with(b"#!")),
        }
    }

    pub fn bytes(&self) -> Option<&[u8]> {
        match self.content.as_deref()? {
            Content::Utf8(text) => Some(text.as_bytes()),
            Content::Other { bytes, .. } => Some(bytes),
        }
    }

    /// The content, if it is valid UTF-8.
    pub fn utf8(&self) -> Option<&str> {
        match self.content.as_deref()? {
            Content::Utf8(text) => Some(text),
            Content::Other { .. } => None,
        }
    }

    /// The content with invalid bytes replaced, as lenient hosts read it. Binary data and UTF-16 have none.
    pub fn text(&self) -> Option<&str> {
        match self.content.as_deref()? {
            Content::Utf8(text) => Some(text),
            Content::Other { bytes, .. } if bytes.contains(&0) => None,
            Content::Other { bytes, lossy } => {
                Some(lossy.get_or_init(|| String::from_utf8_lossy(bytes).into_owned()))
            }
        }
    }
}

impl Content {
    fn new(bytes: Vec<u8>) -> Self {
        let other = |bytes| Self::Other {
            bytes,
            lossy: OnceLock::new(),
        };

        // ASCII in UTF-16 without a byte order mark is valid UTF-8, but its first character has a zero byte.
        if bytes.iter().take(2).any(|&byte| byte == 0) {
            return other(bytes);
        }
        match String::from_utf8(bytes) {
            Ok(text) => Self::Utf8(text),
            Err(error) => other(error.into_bytes()),
        }
    }
}
