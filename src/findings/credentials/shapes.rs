//! The shapes of tokens. A shape is listed only if its prefix and length leave no room for chance.

use std::ops::RangeInclusive;

pub struct Shape {
    pub kind: &'static str,
    pub prefixes: &'static [&'static str],
    pub alphabet: Alphabet,
    /// Of the part after the prefix.
    pub length: RangeInclusive<usize>,
    /// Text that the vendor puts inside each secret.
    pub marker: &'static str,
}

#[derive(Clone, Copy)]
pub enum Alphabet {
    /// Letters of both cases, digits, and these symbols.
    MixedCase(&'static str),
    /// Capital letters and digits.
    UpperCase,
    /// Hexadecimal digits, and these symbols.
    Hexadecimal(&'static str),
}

use Alphabet::{Hexadecimal, MixedCase, UpperCase};

const fn shape(
    kind: &'static str,
    prefixes: &'static [&'static str],
    alphabet: Alphabet,
    length: RangeInclusive<usize>,
) -> Shape {
    Shape {
        kind,
        prefixes,
        alphabet,
        length,
        marker: "",
    }
}

impl Shape {
    const fn containing(mut self, marker: &'static str) -> Self {
        self.marker = marker;
        self
    }
}

/// How RSA, EC and PKCS #8 keys start once their PEM form is encoded again, as it is in a kubeconfig.
const BASE64_KEY_HEADERS: &[&str] = &[
    "LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBLRVk",
    "LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS",
    "LS0tLS1CRUdJTiBQUklWQVRFIEtFWS",
];

const OPENAI_MARKER: &str = "T3BlbkFJ";

#[rustfmt::skip]
pub const SHAPES: &[Shape] = &[
    shape("a 1Password token", &["ops_eyJ"], MixedCase("+/_-"), 250..=2000),
    shape("an age secret key", &["AGE-SECRET-KEY-1"], UpperCase, 58..=58),
    shape("an Alibaba Cloud access key", &["LTAI5t"], MixedCase(""), 18..=18),
    shape("an Anthropic API key", &["sk-ant-api03-", "sk-ant-admin01-"], MixedCase("_-"), 80..=120),
    shape("an Anthropic OAuth token", &["sk-ant-oat01-", "sk-ant-ort01-"], MixedCase("_-"), 80..=120),
    shape("an Artifactory key", &["AKCp"], MixedCase(""), 69..=69),
    shape("an Atlassian token", &["ATATT3"], MixedCase("_-="), 186..=186),
    shape("an AWS access key", &["AKIA"], UpperCase, 16..=16),
    shape("a temporary AWS access key", &["ASIA"], UpperCase, 16..=16),
    shape("an AWS Bedrock key", &["ABSKQmVkcm9ja0FQSUtleS"], MixedCase("+/"), 80..=260),
    shape("a Brevo key", &["xkeysib-"], MixedCase("-"), 81..=81),
    shape("a Databricks token", &["dapi"], Hexadecimal(""), 32..=32),
    shape("a DigitalOcean token", &["dop_v1_", "doo_v1_", "dor_v1_"], Hexadecimal(""), 64..=64),
    shape("a Docker Hub token", &["dckr_pat_"], MixedCase("_-"), 27..=27),
    shape("a Doppler token", &["dp.pt."], MixedCase(""), 43..=43),
    shape("a Fly.io token", &["fm2_", "fm1a_", "fm1r_"], MixedCase("+/"), 100..=2000),
    shape("a GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], MixedCase(""), 36..=36),
    shape("a GitHub token", &["github_pat_"], MixedCase("_"), 82..=82),
    shape("a GitLab token", &["glpat-", "gldt-", "glrt-", "glsoat-", "glagent-"], MixedCase("_-."), 20..=320),
    shape("a Google API key", &["AIza"], MixedCase("_-"), 35..=35),
    shape("a Google OAuth access token", &["ya29."], MixedCase("_-."), 80..=2000),
    shape("a Google OAuth client secret", &["GOCSPX-"], MixedCase("_-"), 28..=28),
    shape("a Google OAuth refresh token", &["1//0"], MixedCase("_-"), 90..=130),
    shape("a Grafana token", &["glc_eyJ"], MixedCase("+/"), 60..=400),
    shape("a Grafana token", &["glsa_"], MixedCase("_"), 41..=41),
    shape("a Groq API key", &["gsk_"], MixedCase(""), 52..=52),
    shape("a Heroku key", &["HRKU-AA"], MixedCase("_-"), 58..=58),
    shape("a Hugging Face token", &["hf_", "api_org_"], MixedCase(""), 34..=34),
    shape("a Linear API key", &["lin_api_"], MixedCase(""), 40..=40),
    shape("a Notion token", &["ntn_"], MixedCase(""), 46..=46),
    shape("an npm token", &["npm_"], MixedCase(""), 36..=36),
    shape("an OpenAI API key", &["sk-proj-", "sk-svcacct-", "sk-admin-"], MixedCase("_-"), 48..=200)
        .containing(OPENAI_MARKER),
    shape("an OpenAI API key", &["sk-"], MixedCase(""), 48..=48).containing(OPENAI_MARKER),
    shape("an OpenRouter API key", &["sk-or-v1-"], Hexadecimal(""), 64..=64),
    shape("a Perplexity API key", &["pplx-"], MixedCase(""), 48..=48),
    shape("a PlanetScale credential", &["pscale_tkn_", "pscale_pw_", "pscale_oauth_"], MixedCase("_-"), 32..=64),
    shape("a Postman API key", &["PMAK-"], Hexadecimal("-"), 59..=59),
    shape("a Pulumi token", &["pul-"], Hexadecimal(""), 40..=40),
    shape("a private key in base64", BASE64_KEY_HEADERS, MixedCase("+/"), 100..=8000),
    shape("a PyPI token", &["pypi-AgEIcHlwaS5vcmc"], MixedCase("_-"), 50..=1000),
    shape("a RubyGems key", &["rubygems_"], Hexadecimal(""), 48..=48),
    shape("a SendGrid API key", &["SG."], MixedCase("_-."), 66..=66),
    shape("a Sentry token", &["sntrys_eyJ"], MixedCase("+/=_"), 80..=500),
    shape("a Sentry token", &["sntryu_"], Hexadecimal(""), 64..=64),
    shape("a Shopify token", &["shpat_", "shpca_", "shppa_", "shpss_"], Hexadecimal(""), 32..=32),
    shape("a Slack token", &["xoxb-", "xoxp-"], MixedCase("-"), 45..=100).containing("-"),
    shape("a Slack token", &["xoxp-"], Hexadecimal("-"), 60..=100).containing("-"),
    shape("a Slack app token", &["xapp-1-"], MixedCase("-"), 80..=100).containing("-"),
    shape("a Slack webhook", &["hooks.slack.com/services/"], MixedCase("/"), 43..=56).containing("/"),
    shape("a Stripe live key", &["sk_live_", "rk_live_"], MixedCase(""), 24..=110),
    shape("a Vault token", &["hvs.", "hvb."], MixedCase("_-"), 90..=300),
];

/// This one has no prefix, and is known by the name that it is assigned to.
pub const AWS_SECRET: Shape = shape("an AWS secret key", &[], MixedCase("+/"), 40..=40);
pub const AWS_SECRET_NAMES: &[&str] = &["aws_secret_access_key", "AWS_SECRET_ACCESS_KEY"];

impl Alphabet {
    pub fn contains(self, byte: u8) -> bool {
        match self {
            MixedCase(symbols) | Hexadecimal(symbols) if symbols.as_bytes().contains(&byte) => true,
            _ => byte.is_ascii_alphanumeric(),
        }
    }

    /// Whether the letters of a secret are those that a random one would have.
    pub fn has_expected_letters(self, secret: &str) -> bool {
        let mut letters = secret.bytes().filter(u8::is_ascii_alphabetic);
        match self {
            MixedCase(_) => {
                letters.clone().any(|letter| letter.is_ascii_lowercase())
                    && letters.any(|letter| letter.is_ascii_uppercase())
            }
            UpperCase => letters.all(|letter| letter.is_ascii_uppercase()),
            Hexadecimal(_) => letters.all(|letter| letter.is_ascii_hexdigit()),
        }
    }
}
