//! Regular expressions and Unicode data. A browser has both built in, which saves downloading their tables.

pub use own::{Regex, is_combining_mark, nfc, nfkc};

#[cfg(not(target_family = "wasm"))]
mod own {
    use unicode_normalization::UnicodeNormalization;
    pub use unicode_normalization::char::is_combining_mark;

    /// In the syntax of JavaScript.
    pub struct Regex(fancy_regex::Regex);

    impl Regex {
        pub fn new(pattern: &str) -> Option<Self> {
            fancy_regex::Regex::new(&jsonschema_regex::to_rust_regex(pattern).ok()?).ok().map(Self)
        }

        /// `None` if it would take too long.
        pub fn is_match(&self, text: &str) -> Option<bool> {
            self.0.is_match(text).ok()
        }
    }

    pub fn nfc(text: &str) -> String {
        text.nfc().collect()
    }

    pub fn nfkc(text: &str) -> String {
        text.nfkc().collect()
    }
}

#[cfg(target_family = "wasm")]
mod own {
    use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

    #[wasm_bindgen]
    extern "C" {
        type RegExp;

        #[wasm_bindgen(constructor, catch)]
        fn new(pattern: &str, flags: &str) -> Result<RegExp, JsValue>;

        #[wasm_bindgen(method, catch)]
        fn test(this: &RegExp, text: &str) -> Result<bool, JsValue>;

        #[wasm_bindgen(js_namespace = ["String", "prototype", "normalize"], js_name = call)]
        fn normalize(text: &str, form: &str) -> String;
    }

    pub struct Regex(RegExp);

    impl Regex {
        /// Unicode mode refuses needless escapes such as `\_`, which are common.
        pub fn new(pattern: &str) -> Option<Self> {
            RegExp::new(pattern, "u").or_else(|_| RegExp::new(pattern, "")).ok().map(Self)
        }

        pub fn is_match(&self, text: &str) -> Option<bool> {
            self.0.test(text).ok()
        }
    }

    pub fn is_combining_mark(character: char) -> bool {
        RegExp::new(r"\p{M}", "u").and_then(|mark| mark.test(&character.to_string())).unwrap_or(false)
    }

    pub fn nfc(text: &str) -> String {
        normalize(text, "NFC")
    }

    pub fn nfkc(text: &str) -> String {
        normalize(text, "NFKC")
    }
}
