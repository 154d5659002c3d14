//! The grammars that a script can be parsed with, and which one a file name implies.

use swc_ecma_parser::{EsSyntax, Syntax, TsSyntax};

use crate::base::paths;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    TypeScript {
        jsx: bool,
        /// Whether the file is a `.d.ts` file.
        declarations: bool,
    },
    /// Standard JavaScript, as an ES module.
    Module {
        jsx: bool,
    },
    /// Any JavaScript that Node, Bun or a page would run.
    Lenient,
    Json,
}

impl Grammar {
    pub const PLAIN_TYPESCRIPT: Self = Self::TypeScript {
        jsx: false,
        declarations: false,
    };

    /// The grammar of the file at `path`, or `None` if it is not a script or JSON.
    pub fn of(path: &str) -> Option<Self> {
        let extension = paths::extension(path);
        match extension {
            "ts" | "mts" | "cts" | "tsx" => Some(Self::TypeScript {
                jsx: extension == "tsx",
                declarations: is_declaration_file(path),
            }),
            "js" | "mjs" | "cjs" | "jsx" => Some(Self::Module {
                jsx: extension == "jsx",
            }),
            "json" => Some(Self::Json),
            _ => None,
        }
    }

    pub(super) fn swc_syntax(self) -> Syntax {
        let standard = EsSyntax {
            import_attributes: true,
            explicit_resource_management: true,
            ..EsSyntax::default()
        };

        match self {
            Self::TypeScript { jsx, declarations } => Syntax::Typescript(TsSyntax {
                tsx: jsx,
                dts: declarations,
                decorators: true,
                ..TsSyntax::default()
            }),
            Self::Module { jsx } => Syntax::Es(EsSyntax { jsx, ..standard }),
            Self::Lenient => Syntax::Es(EsSyntax {
                jsx: true,
                decorators: true,
                decorators_before_export: true,
                auto_accessors: true,
                allow_return_outside_function: true,
                ..standard
            }),
            Self::Json => Syntax::Es(standard),
        }
    }
}

pub fn is_declaration_file(path: &str) -> bool {
    [".d.ts", ".d.mts", ".d.cts"]
        .iter()
        .any(|ending| path.ends_with(ending))
}
