//! Unicode data. A browser has it built in, which saves downloading the tables.

pub use own::{Property, is_combining_mark, nfc, nfkc};

#[cfg(not(target_family = "wasm"))]
mod own {
    use regex_syntax::hir::{Class, ClassUnicode, HirKind};
    use unicode_normalization::UnicodeNormalization;
    pub use unicode_normalization::char::is_combining_mark;

    /// What `\p{…}` names.
    pub struct Property(ClassUnicode);

    impl Property {
        pub fn named(name: &str) -> Option<Self> {
            // The complement is kept, since the library turns a class of one character into a literal.
            match regex_syntax::parse(&format!(r"[\P{{{name}}}]"))
                .ok()?
                .into_kind()
            {
                HirKind::Class(Class::Unicode(others)) => Some(Self(others)),
                _ => Some(Self(ClassUnicode::empty())),
            }
        }

        pub fn holds(&self, character: char) -> bool {
            let others = self.0.ranges();
            others
                .get(others.partition_point(|range| range.end() < character))
                .is_none_or(|range| range.start() > character)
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

        #[wasm_bindgen(method)]
        fn test(this: &RegExp, character: char) -> bool;

        #[wasm_bindgen(js_namespace = ["String", "prototype", "normalize"], js_name = call)]
        fn normalize(text: &str, form: &str) -> String;
    }

    pub struct Property(RegExp);

    impl Property {
        pub fn named(name: &str) -> Option<Self> {
            RegExp::new(&format!(r"\p{{{name}}}"), "u").ok().map(Self)
        }

        pub fn holds(&self, character: char) -> bool {
            self.0.test(character)
        }
    }

    pub fn is_combining_mark(character: char) -> bool {
        Property::named("M").is_some_and(|marks| marks.holds(character))
    }

    pub fn nfc(text: &str) -> String {
        normalize(text, "NFC")
    }

    pub fn nfkc(text: &str) -> String {
        normalize(text, "NFKC")
    }
}
