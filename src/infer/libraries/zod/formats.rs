//! The formats of strings, such as `z.email()`. Each gets a `pattern`, since validators may ignore `format`.
//!
//! The patterns follow those of zod (MIT licence, Colin McDonnell).

use crate::infer::constants::value::{Constant, Value};
use crate::infer::libraries::Call;
use crate::infer::libraries::imports::Library;
use crate::infer::libraries::model::SchemaId;
use crate::infer::libraries::patterns::escaped;
use crate::infer::site::Exact;

const HEX: &str = "[0-9a-fA-F]";
const EMAIL: &str = r"(?:[A-Za-z0-9_'+\-]+\.)*[A-Za-z0-9_'+\-]*[A-Za-z0-9_+-]@(?:[A-Za-z0-9][A-Za-z0-9\-]*\.)+[A-Za-z]{2,}";
const OCTET: &str = "(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])";
const DATE: &str = concat!(
    r"(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29",
    r"|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)",
    r"|02-(?:0[1-9]|1\d|2[0-8])))",
);
const HOURS_AND_MINUTES: &str = r"(?:[01]\d|2[0-3]):[0-5]\d";
const DURATION: &str = r"P(?:\d+W|(?=\d|T\d)(?:\d+Y)?(?:\d+M)?(?:\d+D)?(?:T(?=\d)(?:\d+H)?(?:\d+M)?(?:\d+(?:[.,]\d+)?S)?)?)";
const DURATION_OF_ZOD_3: &str = concat!(
    r"[-+]?P(?!$)(?:[-+]?\d+(?:Y|[.,]\d+Y$))?(?:[-+]?\d+(?:M|[.,]\d+M$))?(?:[-+]?\d+(?:W|[.,]\d+W$))?",
    r"(?:[-+]?\d+(?:D|[.,]\d+D$))?(?:T(?=[\d+-])(?:[-+]?\d+(?:H|[.,]\d+H$))?(?:[-+]?\d+(?:M|[.,]\d+M$))?",
    r"(?:[-+]?\d+(?:[.,]\d+)?S)?)?",
);
const HOSTNAME: &str = r"(?=.{1,253}\.?$)[a-zA-Z0-9](?:[a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?(?:\.[a-zA-Z0-9](?:[a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?)*\.?";

/// zod checks these with code. The patterns only refuse what is sure to fail.
const IPV6_CHARACTERS: &str = "[0-9a-fA-F.]*:[0-9a-fA-F:.]+(?:%[0-9a-zA-Z]+)?";
const URL_SCHEME: &str = r"^\s*[A-Za-z][A-Za-z0-9+.-]*:";
const HTTP_SCHEME: &str = r"^\s*[hH][tT][tT][pP][sS]?:";

/// Adds the keywords of the format `name` to the string schema `id`.
pub fn constrain(call: &mut Call<'_, '_>, id: SchemaId, name: &str) -> Exact<()> {
    let pattern = match name {
        "url" => Some(URL_SCHEME.to_owned()),
        "httpUrl" => Some(HTTP_SCHEME.to_owned()),
        // Its pattern needs `\p{…}`, which some model APIs refuse.
        "emoji" => None,
        "stringFormat" => match call.argument(1)? {
            check if matches!(check.value, Value::Function(_)) => None,
            check => Some(call.pattern(&check)?),
        },
        "email" if let Some(own) = option_unless_message(call, "pattern")? => {
            Some(call.pattern(&own)?)
        }
        _ => Some(format!("^{}$", whole_pattern(call, name)?)),
    };

    if let Some(format) = standard_format(call, name)? {
        call.node(id).constrain("format", format);
    }
    if let Some(pattern) = pattern {
        call.node(id).constrain("pattern", pattern);
    }
    Ok(())
}

/// The `format` of JSON Schema that takes all the values of zod's.
fn standard_format(call: &mut Call<'_, '_>, name: &str) -> Exact<Option<&'static str>> {
    Ok(Some(match name {
        "email" => "email",
        "url" | "httpUrl" => "uri",
        "uuid" | "guid" | "uuidv4" | "uuidv6" | "uuidv7" => "uuid",
        "date" => "date",
        "datetime" if !call.flag(0, "local")? && precision(call)? != Some(-1) => "date-time",
        "duration" => "duration",
        "ipv4" => "ipv4",
        "ipv6" => "ipv6",
        "hostname" => "hostname",
        _ => return Ok(None),
    }))
}

/// The pattern that the whole string must match.
fn whole_pattern(call: &mut Call<'_, '_>, name: &str) -> Exact<String> {
    let is_zod_3 = call.library == Library::Zod3;
    let ipv4 = format!(r"(?:{OCTET}\.){{3}}{OCTET}");

    let fixed = match name {
        "guid" => return Ok(any_uuid()),
        "uuid" if is_zod_3 => return Ok(any_uuid()),
        "uuid" => match text_option(call, "version")? {
            Some(version) => return versioned_uuid(call, &version),
            None => return Ok(standard_uuid()),
        },
        "uuidv4" | "uuidv6" | "uuidv7" => return versioned_uuid(call, &name["uuid".len()..]),
        "time" => return time(call, is_zod_3, Seconds::Optional),
        "datetime" => return date_time(call, is_zod_3),

        "ip" | "cidr" | "ipv4" | "ipv6" | "cidrv4" | "cidrv6" => return address(call, name, &ipv4),
        "mac" => {
            let delimiter = escaped(&text_option(call, "delimiter")?.unwrap_or(":".to_owned()));
            let [upper, lower] = ["[0-9A-F]{2}", "[0-9a-f]{2}"]
                .map(|byte| format!("(?:{byte}{delimiter}){{5}}{byte}"));
            return Ok(format!("(?:{upper}|{lower})"));
        }
        "nanoid" => {
            let length = text_option(call, "length")?.and_then(|text| text.parse::<u32>().ok());
            return Ok(format!("[a-zA-Z0-9_-]{{{}}}", length.unwrap_or(21)));
        }
        "hash" => return hash(call),
        "email" => EMAIL,
        "date" => DATE,
        "duration" if is_zod_3 => DURATION_OF_ZOD_3,
        "duration" => DURATION,
        "hostname" => HOSTNAME,
        "cuid" if is_zod_3 => r"[cC][^\s-]{8,}",
        "cuid" => "[cC][0-9a-z]{6,}",
        "cuid2" => "[0-9a-z]+",
        "ulid" if is_zod_3 => "[0-9A-HJKMNP-TV-Za-hjkmnp-tv-z]{26}",
        "ulid" => "[0-7][0-9A-HJKMNP-TV-Za-hjkmnp-tv-z]{25}",
        "xid" => "[0-9a-vA-V]{20}",
        "ksuid" => "[A-Za-z0-9]{27}",
        "hex" => "[0-9a-fA-F]*",
        "e164" => r"\+[1-9]\d{6,14}",
        "base64" => "(?:[0-9a-zA-Z+/]{4})*(?:[0-9a-zA-Z+/]{2}==|[0-9a-zA-Z+/]{3}=)?",
        "base64url" if is_zod_3 => {
            "(?:[A-Za-z0-9_-]{4})*(?:[A-Za-z0-9_-]{2}(?:==)?|[A-Za-z0-9_-]{3}=?)?"
        }
        "base64url" => "(?:[A-Za-z0-9_-]{4})*(?:[A-Za-z0-9_-]{2,3})?",
        "jwt" => r"[^.]+\.[^.]*\.[^.]*",
        "creditCard" => r"\d(?:[ -]?\d){11,18}",
        "iban" => r"[A-Z]{2}\d{2}[A-Z0-9]{11,30}",
        "currencyCode" => "[A-Z]{3}",
        _ => return Err(call.unknown()),
    };
    Ok(fixed.to_owned())
}

fn any_uuid() -> String {
    format!("{HEX}{{8}}(?:-{HEX}{{4}}){{3}}-{HEX}{{12}}")
}

fn uuid_with(version: &str) -> String {
    format!("{HEX}{{8}}-{HEX}{{4}}-{version}{HEX}{{3}}-[89abAB]{HEX}{{3}}-{HEX}{{12}}")
}

/// Any version, and the nil and the max UUID.
fn standard_uuid() -> String {
    let versioned = uuid_with("[1-8]");
    format!(
        "(?:{versioned}|0{{8}}(?:-0{{4}}){{3}}-0{{12}}|[fF]{{8}}(?:-[fF]{{4}}){{3}}-[fF]{{12}})"
    )
}

fn versioned_uuid(call: &Call<'_, '_>, version: &str) -> Exact<String> {
    match version.as_bytes() {
        [b'v', b'1'..=b'8'] => Ok(uuid_with(&version[1..])),
        _ => Err(call.throws("there is no such version", "Give one from `v1` to `v8`.")),
    }
}

fn address(call: &mut Call<'_, '_>, name: &str, ipv4: &str) -> Exact<String> {
    let (mut v4, mut v6) = (ipv4.to_owned(), IPV6_CHARACTERS.to_owned());
    if name.starts_with("cidr") {
        v4.push_str("/(?:3[0-2]|[12]?[0-9])");
        v6.push_str("/(?:12[0-8]|1[01][0-9]|[1-9]?[0-9])");
    }

    let version = text_option(call, "version")?.unwrap_or(name.to_owned());
    Ok(match version.chars().last() {
        Some('4') => v4,
        Some('6') => v6,
        _ => format!("(?:{v4}|{v6})"),
    })
}

fn hash(call: &mut Call<'_, '_>) -> Exact<String> {
    let bytes: usize = match &*call.text(0)? {
        "md5" => 16,
        "sha1" => 20,
        "sha256" => 32,
        "sha384" => 48,
        "sha512" => 64,
        _ => return Err(call.unknown()),
    };
    let letters = (bytes * 4).div_ceil(3);
    let padding = "=".repeat(letters.next_multiple_of(4) - letters);

    let encoding = call.option(1, "enc")?;
    Ok(
        match encoding.as_ref().and_then(|encoding| encoding.as_str()) {
            Some("base64") => format!("[A-Za-z0-9+/]{{{letters}}}{padding}"),
            Some("base64url") => format!("[A-Za-z0-9_-]{{{letters}}}"),
            _ => format!("{HEX}{{{}}}", bytes * 2),
        },
    )
}

/// Whether a time without a `precision` must have seconds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Seconds {
    Required,
    Optional,
}

fn time(call: &mut Call<'_, '_>, is_zod_3: bool, seconds: Seconds) -> Exact<String> {
    let rest = match precision(call)? {
        None if seconds == Seconds::Required => r":[0-5]\d(?:\.\d+)?".to_owned(),
        None => r"(?::[0-5]\d(?:\.\d+)?)?".to_owned(),
        Some(..0) => String::new(),
        Some(0) if is_zod_3 => r"(?::[0-5]\d)?".to_owned(),
        Some(0) => r":[0-5]\d".to_owned(),
        Some(digits) => format!(r":[0-5]\d\.\d{{{digits}}}"),
    };
    Ok(format!("{HOURS_AND_MINUTES}{rest}"))
}

fn date_time(call: &mut Call<'_, '_>, is_zod_3: bool) -> Exact<String> {
    let zone = match (call.flag(0, "offset")?, is_zod_3) {
        (false, _) => "Z".to_owned(),
        (true, true) => r"(?:Z|[+-]\d{2}:?\d{2})".to_owned(),
        (true, false) => format!("(?:Z|[+-]{HOURS_AND_MINUTES})"),
    };
    let local = time(call, is_zod_3, Seconds::Optional)?;
    let zoned = if is_zod_3 {
        local.clone()
    } else {
        time(call, is_zod_3, Seconds::Required)?
    };

    if call.flag(0, "local")? {
        return Ok(format!("{DATE}T(?:{zoned}{zone}|{local})"));
    }
    Ok(format!("{DATE}T{zoned}{zone}"))
}

fn precision(call: &mut Call<'_, '_>) -> Exact<Option<i64>> {
    match call.option(0, "precision")? {
        Some(digits) => Ok(digits.to_json()?.as_i64()),
        None => Ok(None),
    }
}

fn text_option(call: &mut Call<'_, '_>, key: &str) -> Exact<Option<String>> {
    let option = option_unless_message(call, key)?;
    Ok(option.and_then(|option| Some(option.value.text()?.to_string())))
}

/// An argument that is no constant is taken for an error message, as in `z.email(translate('invalid'))`.
fn option_unless_message<'a>(call: &mut Call<'_, 'a>, key: &str) -> Exact<Option<Constant<'a>>> {
    if call.argument(0).is_err() {
        return Ok(None);
    }
    call.option(0, key)
}
